#include "api/compute/common.h"
#include "komorebi/device/km_messages.hpp"

constexpr uint32_t kIsCounted = 1, kProduct = 2, kSender = 3;  // a message's words

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        const auto receipts = km::l1(command.a0);
        const auto sold = km::l1(command.a2);
        const uint32_t each = command.a3;
        km::Messages m(compute, command);
        uint32_t sale[16] = {};
        uint32_t thanks[16] = {};
        thanks[kIsCounted] = 1;

        uint32_t sent = 0;
        const auto top_up = [&] {
            while (sent < each) {
                const uint32_t product = receipts[sent];
                sale[kProduct] = product;
                sale[kSender] = m.rank();
                if (!m.send(product % m.count(), sale)) break;
                ++sent;
            }
        };

        if (m.seeding()) top_up();
        while (const km::Packet packet = m.next()) {
            for (uint32_t i = 0; i < packet.count; ++i) {
                const auto came = packet[i];
                if (came[kIsCounted]) {
                    m.consume();
                } else {
                    UNPACK(({ sold[came[kProduct] / m.count()] += 1; }));
                    m.forward(came[kSender], thanks);
                }
            }
            m.done(packet);
            top_up();
        }
    });
}
