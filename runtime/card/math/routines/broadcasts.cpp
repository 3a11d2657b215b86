// Arithmetic between a register and one column, row or value of another.
#include "card/math/routines/routines.hpp"

namespace km::math::routine {
namespace {

// The unit spreads a row's first value by adding 0 times the other even columns of its face, so an
// infinity or a NaN there spoils it.
Cell first_of_row(Workspace& space, uint32_t index, size_t row) {
    Cell first = space.add(space.get(index, position_of(row, 0)), {});
    for (size_t column = 2; column < kFaceSide; column += 2) {
        const Cell other = space.get(index, position_of(row, column));
        if (exponent_of(other.word) == 255) first = space.multiply_add(other, {}, first);
    }
    return first;
}

// In `a`, for a row at a time.
void change_row(Workspace& space, size_t row, auto changed) {
    for (size_t column = 0; column < kSide; ++column) {
        const size_t position = position_of(row, column);
        space.put_float(space.work.a, position, changed(space.get(space.work.a, position), column));
    }
}

Cell as_call_says(Workspace& space, Cell a, Cell b) {
    const abi::Combination how{space.work.scalar};
    return how == abi::Combination::kAdd   ? space.add(a, b)
           : how == abi::Combination::kSub ? space.sub(a, b)
                                           : space.mul(a, b);
}

}  // namespace

void with_column(Workspace& space) {
    for (size_t row = 0; row < kSide; ++row) {
        const Cell other = first_of_row(space, space.work.b, row);
        change_row(space, row, [&](Cell own, size_t) { return as_call_says(space, own, other); });
    }
}

void with_row(Workspace& space) {
    std::array<Cell, kSide> others;
    for (size_t column = 0; column < kSide; ++column) {
        others[column] = space.get(space.work.b, position_of(0, column));
    }
    for (size_t row = 0; row < kSide; ++row) {
        change_row(space, row,
                   [&](Cell own, size_t at) { return as_call_says(space, own, others[at]); });
    }
}

void normalise(Workspace& space) {
    const VectorWork& work = space.work;
    for (size_t row = 0; row < kSide; ++row) {
        const Cell mean = first_of_row(space, work.b, row);
        const Cell scale = first_of_row(space, work.second_scalar, row);
        change_row(space, row, [&](Cell own, size_t column) {
            if (work.flags & abi::kVariant) {
                own = space.add(own, space.get(work.scalar, position_of(row, column)));
            }
            return space.mul(space.sub(own, mean), scale);
        });
    }
}

void normalise_by_scalars(Workspace& space) {
    const Cell mean = space.get(space.work.b, 0), scale = space.get(space.work.second_scalar, 0);
    for (size_t row = 0; row < kSide; ++row) {
        change_row(space, row,
                   [&](Cell own, size_t) { return space.mul(space.sub(own, mean), scale); });
    }
}

}  // namespace km::math::routine
