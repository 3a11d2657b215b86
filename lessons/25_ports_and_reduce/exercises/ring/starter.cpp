#include "api/dataflow/dataflow_api.h"
#include "stack.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const km::Group group = km::group_of(command, writer.me());
        const auto result = TensorAccessor(TensorAccessorArgs<0>(), command.a1);

        // TODO: emit, take, write, untake.
        return true;
    });
}
