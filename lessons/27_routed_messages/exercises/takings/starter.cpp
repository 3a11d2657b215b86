#include "api/compute/common.h"
#include "komorebi/device/km_messages.hpp"

constexpr uint32_t kProduct = 1;

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        const auto receipts = km::l1(command.a0);
        const auto takings = km::l1(command.a1);
        const uint32_t each = command.a2;
        km::Messages m(compute, command);
        uint32_t message[16] = {};

        if (m.seeding()) {
            for (uint32_t i = 0; i < each; ++i) {
                const uint32_t product = receipts[2 * i];
                message[kProduct] = product;
                // TODO: the price must travel too.
                m.send_or_give_up(product % m.count(), message);
            }
        }
        while (const km::Packet packet = m.next()) {
            for (uint32_t i = 0; i < packet.count; ++i) {
                const uint32_t product = packet[i][kProduct];
                UNPACK(({ takings[product / m.count()] += 1; }));
                m.consume();
            }
            m.done(packet);
        }
    });
}
