#include "api/dataflow/dataflow_api.h"

void kernel_main() {
    // TODO: bring this core's tiles of both inputs.
}
