#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    // TODO: a role, a variable that lasts, and the loop.
}
