#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    // TODO: the votes, and the four handlers.
}
