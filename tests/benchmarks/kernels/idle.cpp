#include "komorebi/device/km_worker.hpp"

void kernel_main() {
#if defined(COMPILE_FOR_TRISC)
    km::Compute().run([](const km_command_t&) {});
#elif NOC_INDEX == 0
    km::Reader().run([](const km_command_t&) {});
#else
    km::Writer().run([](const km_command_t&) { return true; });
#endif
}
