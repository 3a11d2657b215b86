#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        auto* signal = km::l1(command.a0);
        auto* answer = km::l1(command.a1);
        const uint32_t samples = command.a2;

        // Only the samples between the first and the last are shared out.
        const km::Group group = km::group_of(command, writer.me());
        const auto [start, len] = km::partition(samples - 2, group.rank, group.size);

        uint32_t peaks = 0;
        for (uint32_t i = start + 1; i <= start + len; ++i) {
            if (signal[i] > signal[i - 1] && signal[i] > signal[i + 1]) ++peaks;
        }
        answer[0] = peaks;
        return true;
    });
}
