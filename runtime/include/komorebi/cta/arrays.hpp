// Tiles, and the masked windows through which slices see them.
#pragma once

#include "komorebi/cta/functions.hpp"

namespace km::cta {

// `length` indices from `start`. Those outside `low <= index < high` are masked.
struct Axis {
    i32 start, length, low, high;

    KM_CTA_INLINE i32 index(i32 position) const { return i32(u32(start) + u32(position)); }
    KM_CTA_INLINE bool has(i32 position) const {
        const bool endless = __builtin_constant_p(high) && high == kMost;  // as @aligned makes it
        return index(position) >= low && (endless || index(position) < high);
    }
};

template <typename T, int kRank>
struct Array {
    T* data;
    i32 strides[kRank];

    template <typename... Index>
    KM_CTA_INLINE T& at(Index... index) const {
        i32 offset = 0, axis = 0;
        ((offset += index * strides[axis++]), ...);
        return data[offset];
    }
    template <typename... Index>
    KM_CTA_INLINE T operator()(Index... index) const {
        return at(index...);
    }
};

template <typename T, int kRank>
KM_CTA_INLINE Array<T, kRank> row_major(void* data, const i32 (&shape)[kRank]) {
    Array<T, kRank> made{static_cast<T*>(data), {}};
    made.strides[kRank - 1] = 1;
    for (int axis = kRank - 1; axis > 0; --axis) {
        made.strides[axis - 1] = made.strides[axis] * shape[axis];
    }
    return made;
}

// A masked element loads as 0, and is not stored.
template <typename T, int kRank>
struct Window {
    struct Element {
        T* address;
        bool exists;

        KM_CTA_INLINE void operator=(T value) const {
            if (exists) *address = value;
        }
    };

    Array<T, kRank> whole;
    Axis axes[kRank];

    template <typename... Position>
    KM_CTA_INLINE Element at(Position... position) const {
        u32 offset = 0, axis = 0;
        bool exists = true;
        ((offset += u32(axes[axis].index(position)) * whole.strides[axis],
          exists &= axes[axis].has(position), ++axis),
         ...);
        return {whole.data + i32(offset), exists};
    }
    template <typename... Position>
    KM_CTA_INLINE T operator()(Position... position) const {
        const Element element = at(position...);
        return element.exists ? *element.address : T{};
    }
};

template <typename T, int kRank>
KM_CTA_INLINE Window<T, kRank> window(const Array<T, kRank>& whole, const Axis (&axes)[kRank]) {
    Window<T, kRank> made{whole, {}};
    for (int axis = 0; axis < kRank; ++axis) made.axes[axis] = axes[axis];
    return made;
}

// Reductions go left to right on every target, so that all round alike.
template <typename Term>
KM_CTA_INLINE auto sum(i32 count, Term term) {
    decltype(term(0)) total = 0;
    for (i32 k = 0; k < count; ++k) total += term(k);
    return total;
}

template <typename T, typename Term>
KM_CTA_INLINE T largest(T best, i32 count, Term term) {
    for (i32 k = 0; k < count; ++k) best = max(best, term(k));
    return best;
}

// A loop's next counter, which must not wrap round past its end.
KM_CTA_INLINE i32 advanced(i32 counter, i32 step, i32 end) {
    return u32(end) - u32(counter) > u32(step) ? counter + step : end;
}

struct Triple {
    i32 x, y, z;
};

struct Context {
    Triple block, blocks;
};

}  // namespace km::cta
