#include "api/compute/common.h"
#include "komorebi/device/km_messages.hpp"

constexpr uint32_t kProduct = 1;

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        const auto receipts = km::l1(command.a0), takings = km::l1(command.a1);
        km::Messages m(compute, command);
        uint32_t message[16] = {};

        for (uint32_t i = 0; m.seeding() && i < command.a2; ++i) {
            message[kProduct] = receipts[2 * i];
            // TODO: the price must travel too.
            m.send_or_give_up(message[kProduct] % m.count(), message);
        }
        while (const km::Packet packet = m.next()) {
            for (uint32_t i = 0; i < packet.count; ++i) {
                UNPACK(({ takings[packet[i][kProduct] / m.count()] += 1; }));
                m.consume();
            }
            m.done(packet);
        }
    });
}
