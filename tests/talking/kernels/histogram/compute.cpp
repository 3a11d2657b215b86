// Key k is counted by rank k % count(). Each message also names itself, so that a rank can note
// exactly which ones it got.
// In L1, a0: how many keys this rank has, then the keys. a1: its counts. a2: how many messages it
// received, then their names, as far as a3 words go. a4: how often a message is forwarded first.
#include "api/compute/common.h"
#include "komorebi/device/km_messages.hpp"

enum Word : uint32_t { kKey = 1, kHops, kName = KM_MESSAGE_BYTES / 4 - 1 };

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        km::Messages m(compute, command);
        const auto keys = km::l1(command.a0), counts = km::l1(command.a1);
        const auto names = km::l1(command.a2);
        uint32_t message[KM_MESSAGE_BYTES / 4] = {};
        const auto rank_for = [&] { return (message[kKey] + message[kHops] * 7) % m.count(); };

        for (uint32_t index = 0; m.seeding() && index < keys[0]; ++index) {
            message[kKey] = keys[1 + index];
            message[kHops] = command.a4;
            message[kName] = m.rank() << 20 | index;
            m.send_or_give_up(rank_for(), message);
        }
        while (const km::Packet packet = m.next()) {
            for (uint32_t index = 0; index < packet.count; ++index) {
                message[kKey] = packet[index][kKey];
                message[kHops] = packet[index][kHops];
                message[kName] = packet[index][kName];
                if (message[kHops]-- > 0) {
                    m.forward(rank_for(), message);
                    continue;
                }
                UNPACK(({
                    counts[message[kKey] / m.count()] += 1;
                    const uint32_t place = names[0] + 1;
                    names[0] = place;
                    if (place < command.a3) names[place] = message[kName];
                }));
                m.consume();
            }
            m.done(packet);
        }
    });
}
