#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/matmul.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup<SrcOrder::Reverse>(kLeft, kRight, kOut);
    matmul_init(kLeft, kRight);
    compute.run([&](const km_command_t& command) {
        const uint32_t rows = command.a3;
        const uint32_t inner = command.a4;
        const uint32_t columns = command.a5;

        // TODO: put the tiles of the product in kOut, row after row.
    });
}
