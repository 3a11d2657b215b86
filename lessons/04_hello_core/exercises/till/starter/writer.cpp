#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    // TODO: keep the number of this core's sales in display[1].
}
