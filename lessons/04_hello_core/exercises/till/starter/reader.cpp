#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    // TODO: keep the sum of this core's amounts in display[0].
}
