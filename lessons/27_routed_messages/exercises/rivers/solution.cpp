#include "api/compute/common.h"
#include "komorebi/device/km_messages.hpp"

constexpr uint32_t kField = 1;  // where the drop is

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        const auto downhill = km::l1(command.a0);
        const auto flow = km::l1(command.a1);
        const uint32_t each = command.a2;
        km::Messages m(compute, command);
        uint32_t message[16] = {};

        if (m.seeding()) {
            for (uint32_t i = 0; i < each; ++i) {
                message[kField] = i * m.count() + m.rank();
                m.send_or_give_up(m.rank(), message);
            }
        }
        while (const km::Packet packet = m.next()) {
            for (uint32_t i = 0; i < packet.count; ++i) {
                const uint32_t field = packet[i][kField];
                const uint32_t word = field / m.count();
                const uint32_t next = downhill[word];
                UNPACK(({ flow[word] += 1; }));
                if (next == field) {
                    m.consume();
                } else {
                    message[kField] = next;
                    m.forward(next % m.count(), message);
                }
            }
            m.done(packet);
        }
    });
}
