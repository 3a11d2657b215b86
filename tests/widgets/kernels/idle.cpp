// </script><img src="missing" onerror="window.ran = true"> costs $1 or $2
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Compute compute;
    compute.run([](const km_command_t&) {});
}
