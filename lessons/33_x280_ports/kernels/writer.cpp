// Results leave through the reader's port, so the writer only reports each command.
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([](const km_command_t&) { return true; });
}
