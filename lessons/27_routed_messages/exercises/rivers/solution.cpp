#include "api/compute/common.h"
#include "komorebi/device/km_messages.hpp"

constexpr uint32_t kField = 1;  // where the drop is

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        const auto downhill = km::l1(command.a0), flow = km::l1(command.a1);
        km::Messages m(compute, command);
        uint32_t message[16] = {};

        for (uint32_t i = 0; m.seeding() && i < command.a2; ++i) {
            message[kField] = i * m.count() + m.rank();
            m.send_or_give_up(m.rank(), message);
        }
        while (const km::Packet packet = m.next()) {
            for (uint32_t i = 0; i < packet.count; ++i) {
                const uint32_t field = packet[i][kField], word = field / m.count();
                UNPACK(({ flow[word] += 1; }));
                message[kField] = downhill[word];
                if (message[kField] == field) {
                    m.consume();
                } else {
                    m.forward(message[kField] % m.count(), message);
                }
            }
            m.done(packet);
        }
    });
}
