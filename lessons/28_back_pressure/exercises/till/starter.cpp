#include "api/compute/common.h"
#include "komorebi/device/km_messages.hpp"

enum Word : uint32_t { kProduct = 1, kAsker, kPrice };

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        const auto basket = km::l1(command.a0), prices = km::l1(command.a1);
        km::Messages m(compute, command);

        uint32_t asked = 0;
        const auto top_up = [&] {
            while (asked < command.a3) {
                const uint32_t question[16] = {0, basket[asked++], m.rank()};
                if (!m.send(question[kProduct] % m.count(), question)) break;
            }
        };

        if (m.seeding()) top_up();
        while (const km::Packet packet = m.next()) {
            for (uint32_t i = 0; i < packet.count; ++i) {
                if (packet[i][kPrice] == 0) {
                    const uint32_t answer[16] = {0, 0, 0, prices[packet[i][kProduct] / m.count()]};
                    m.forward(packet[i][kAsker], answer);
                } else {
                    UNPACK(({ km::l1(command.a2)[0] += packet[i][kPrice]; }));
                    m.consume();
                }
            }
            m.done(packet);
        }
    });
}
