#include "steps.h"

constexpr uint32_t kPiece = 32;

// For each piece of 32 tiles, makes one tile with the sums of its rows' exponentials.
void kernel_main() {
    const uint32_t tiles = get_arg_val<uint32_t>(0);

    compute_kernel_hw_startup(kIn, kOnes, kOut);
    for (uint32_t done = 0; done < tiles; done += kPiece) {
        exponentiate(kPiece);
        sum_rows(kExp, kPiece, kOut);
        pack_into(kOut, 1);
        reduce_uninit();
    }
}
