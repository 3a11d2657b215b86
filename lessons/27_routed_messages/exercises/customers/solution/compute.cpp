#include "api/compute/common.h"
#include "komorebi/device/km_messages.hpp"

constexpr uint32_t kCustomer = 1;  // a word of the message

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        const auto visits = km::l1(command.a0);
        const auto different = km::l1(command.a1);
        const auto seen = km::l1(command.a2);
        const uint32_t each = command.a3;
        km::Messages m(compute, command);
        uint32_t message[16] = {};

        if (m.seeding()) {
            for (uint32_t i = 0; i < each; ++i) {
                const uint32_t customer = visits[i];
                message[kCustomer] = customer;
                m.send_or_give_up(customer % m.count(), message);
            }
        }
        while (const km::Packet packet = m.next()) {
            for (uint32_t i = 0; i < packet.count; ++i) {
                const uint32_t customer = packet[i][kCustomer];
                UNPACK(({
                    if (seen[customer] == 0) different[0] += 1;
                    seen[customer] = 1;
                }));
                m.consume();
            }
            m.done(packet);
        }
    });
}
