#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        // TODO: answer with the sum or the count of the readings that are at most a limit.
        return true;
    });
}
