// There are no tiles in this example.
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Compute compute;
    compute.run([](const km_command_t&) {});
}
