#include "api/dataflow/dataflow_api.h"
#include "stack.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto result = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const km::Group group = km::group_of(command, writer.me());

        // TODO: emit, take, write, untake.
        return true;
    });
}
