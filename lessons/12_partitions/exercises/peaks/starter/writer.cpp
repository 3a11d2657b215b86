#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    // TODO: count the peaks in this core's share.
}
