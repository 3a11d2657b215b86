#include "api/dataflow/dataflow_api.h"

void kernel_main() {
    // TODO: write this core's tiles of the result.
}
