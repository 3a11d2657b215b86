#include "api/compute/common.h"
#include "komorebi/device/km_messages.hpp"

constexpr uint32_t kIsAnswer = 1, kProduct = 2, kAsker = 3, kPrice = 4;  // a message's words

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        const auto basket = km::l1(command.a0);
        const auto prices = km::l1(command.a1);
        const auto total = km::l1(command.a2);
        const uint32_t each = command.a3;
        km::Messages m(compute, command);
        uint32_t question[16] = {};
        uint32_t answer[16] = {};

        uint32_t asked = 0;
        const auto top_up = [&] {
            while (asked < each) {
                const uint32_t product = basket[asked];
                question[kProduct] = product;
                question[kAsker] = m.rank();
                if (!m.send(product % m.count(), question)) break;
                ++asked;
            }
        };

        if (m.seeding()) top_up();
        while (const km::Packet packet = m.next()) {
            for (uint32_t i = 0; i < packet.count; ++i) {
                const auto came = packet[i];
                if (came[kIsAnswer]) {
                    UNPACK(({ total[0] += came[kPrice]; }));
                    m.consume();
                } else {
                    answer[kIsAnswer] = 1;
                    answer[kPrice] = prices[came[kProduct] / m.count()];
                    m.forward(came[kAsker], answer);
                }
            }
            m.done(packet);
            top_up();
        }
    });
}
