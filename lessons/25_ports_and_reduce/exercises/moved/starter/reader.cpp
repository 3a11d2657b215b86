#include "api/dataflow/dataflow_api.h"
#include "stack.h"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto frames = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const km::Group group = km::group_of(command, reader.me());

        // TODO: fetch this rank's exposure. One of each pair must also receive.
    });
}
