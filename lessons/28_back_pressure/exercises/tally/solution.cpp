#include "api/compute/common.h"
#include "komorebi/device/km_messages.hpp"

enum Word : uint32_t { kProduct = 1, kSender, kCounted };

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        const auto receipts = km::l1(command.a0), sold = km::l1(command.a2);
        km::Messages m(compute, command);

        uint32_t sent = 0;
        const auto top_up = [&] {
            for (; sent < command.a3; ++sent) {
                const uint32_t sale[16] = {0, receipts[sent], m.rank()};
                if (!m.send(sale[kProduct] % m.count(), sale)) break;
            }
        };

        if (m.seeding()) top_up();
        while (const km::Packet packet = m.next()) {
            for (uint32_t i = 0; i < packet.count; ++i) {
                if (packet[i][kCounted]) {
                    m.consume();
                } else {
                    UNPACK(({ sold[packet[i][kProduct] / m.count()] += 1; }));
                    const uint32_t thanks[16] = {0, 0, 0, 1};
                    m.forward(packet[i][kSender], thanks);
                }
            }
            m.done(packet);
            top_up();
        }
    });
}
