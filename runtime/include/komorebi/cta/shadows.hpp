// Following elements that have no value. komorebi/cta/_codegen/shadows.py says what a shadow is.
#pragma once

#include "komorebi/cta/tensix.hpp"

namespace km::cta {

// For an operand that can settle the result alone, as false does for `&&`. It is -1 if it does.
inline i32 settling(bool would_settle, i32 shadow) { return shadow ? shadow : -i32(would_settle); }

// The shadow of a result of two such operands.
inline i32 joined(i32 a, i32 b) { return a < 0 || b < 0 ? 0 : max(a, b); }

// Logs one CTA's first use of what each tile lacks, so that a loop cannot fill the log.
class Uses {
public:
    explicit Uses(Cta& cta) : cta_(cta) {}

    void note(uint32_t site, i32 shadow, i32 element = 0) {
        if (!shadow || (noted_ >> shadow & 1)) return;
        noted_ |= uint64_t{1} << shadow;
        cta_.fault(site, shadow, element);
    }

    // A masked element is not stored, so it needs no value.
    template <typename T, int kRank>
    void note_stored(uint32_t site, i32 shadow, const Tensor<T, kRank>& tensor,
                     const Staged<T, kRank>& slice, const i32 (&position)[kRank]) {
        if (!shadow) return;
        i32 element = 0;
        for (int axis = 0; axis < kRank; ++axis) {
            if (!slice.axes[axis].has(position[axis])) return;
            element = element * tensor.shape[axis] + slice.axes[axis].index(position[axis]);
        }
        note(site, shadow, element);
    }

private:
    Cta& cta_;
    uint64_t noted_ = 0;
};

}  // namespace km::cta
