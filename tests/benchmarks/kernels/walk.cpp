// a0 messages start out spread over the ranks, and each is forwarded a1 times to a random rank.
#include "api/compute/common.h"
#include "komorebi/device/km_messages.hpp"

enum Word : uint32_t { kLeft = 1, kRandom };

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        km::Messages m(compute, command);
        uint32_t message[16] = {0, command.a1};
        for (uint32_t walker = m.rank(); m.seeding() && walker < command.a0; walker += m.count()) {
            message[kRandom] = walker;
            m.send_or_give_up(m.rank(), message);
        }
        while (const km::Packet packet = m.next()) {
            for (uint32_t index = 0; index < packet.count; ++index) {
                const uint32_t left = packet[index][kLeft];
                message[kLeft] = left - 1;
                message[kRandom] = packet[index][kRandom] * 747796405u + 2891336453u;
                left ? m.forward((message[kRandom] >> 16) * m.count() >> 16, message) : m.consume();
            }
            m.done(packet);
        }
    });
}
