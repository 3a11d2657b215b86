#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/tile_move_copy.h"
#include "buffers.h"

#ifdef TRISC_MATH
inline void gate_face() {
    for (int turn = 0; turn < 8; ++turn) {
        vFloat gate = dst_reg[0];
        vFloat result = 0.0f;
        v_if(gate > 0.0f) { result = dst_reg[32]; }
        v_endif;
        dst_reg[0] = result;
        dst_reg++;
    }
}
#endif

void kernel_main() {
    const uint32_t tiles = get_arg_val<uint32_t>(0);
    compute_kernel_hw_startup(kGates, kOut);
    copy_init(kGates);

    for (uint32_t i = 0; i < tiles; ++i) {
        cb_wait_front(kGates, 1);
        cb_wait_front(kValues, 1);
        tile_regs_acquire();
        copy_tile(kGates, 0, 0);
        copy_tile(kValues, 0, 1);
        MATH((_llk_math_eltwise_unary_sfpu_params_(gate_face, 0, VectorMode::RC)));
        tile_regs_commit();
        cb_pop_front(kGates, 1);
        cb_pop_front(kValues, 1);

        cb_reserve_back(kOut, 1);
        tile_regs_wait();
        pack_tile(0, kOut);
        tile_regs_release();
        cb_push_back(kOut, 1);
    }
}
