#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "stack.h"

void kernel_main() {
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        const km::Group group = km::group_of(command, compute.me());

        // TODO: subtract, on one core of each pair.
    });
}
