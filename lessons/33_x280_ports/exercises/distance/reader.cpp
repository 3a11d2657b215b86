#include "komorebi/device/km_worker.hpp"
#include "komorebi/device/km_x280.hpp"

void kernel_main() {
    km::Reader reader;
    km::X280Port port(reader);
    reader.run([&](const km_command_t& command) {
        const auto points = km::l1(command.a0);  // four of them, each as x and y

        uint32_t sum = 0;
        for (uint32_t n = 0; n < 8; n += 2) {
            km::X280Msg answer;
            if (!port.call(points[n], points[n + 1], 0, answer)) return;
            sum += answer.w[0];
        }
        port.tell(sum, 0, 0);
    });
}
