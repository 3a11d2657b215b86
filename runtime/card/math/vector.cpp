#include "card/math/vector.hpp"

#include <numeric>

#include "card/math/lane.hpp"
#include "card/math/simd.hpp"

namespace km::math {

using abi::VectorOp;

namespace function {

#define KM_VECTOR_OPERATION(name, inputs, cost, init, constants, ...) \
    template <>                                                       \
    inline uint32_t Lane::result<VectorOp::name>() const {            \
        return __VA_ARGS__;                                           \
    }
#include "include/komorebi/virtual/vector/operations.h"

}  // namespace function

namespace {

using function::Lane;
using Face = std::array<uint32_t, kFaceValues>;

struct Operands {
    const uint32_t *a, *b, *c;
    uint32_t first_position;
};

constexpr uint32_t (Lane::* kResults[])() const = {
#define KM_VECTOR_OPERATION(name, ...) &Lane::result<VectorOp::name>,
#include "include/komorebi/virtual/vector/operations.h"
};

Lane lane_of(const VectorWork& work, bool wide, bool approximate) {
    return {work.flags, work.scalar, work.second_scalar, work.b, work.given,
            work.turn,  wide,        approximate};
}

void one_by_one(const VectorWork& work, Operands in, Face& out) {
    Lane lane = lane_of(work, work.wide_dest, work.flags & abi::kApproximate);
    const auto result = kResults[size_t(work.op)];
    for (uint32_t i = 0; i < kFaceValues; ++i) {
        lane.load(in.first_position + i, in.a[i], in.b[i], in.c[i]);
        out[i] = (lane.*result)();
    }
}

template <VectorOp kOp, bool kWide, bool kApproximate = false>
void all_at_once(const VectorWork& work, Operands in, Face& out) {
    Face results;
    vectorised([&] {
        Lane lane = lane_of(work, kWide, kApproximate);
        for (uint32_t i = 0; i < kFaceValues; ++i) {
            lane.load(0, in.a[i], in.b[i], 0);
            results[i] = lane.result<kOp>();
        }
    });
    out = results;
}

using Method = void (*)(const VectorWork&, Operands, Face&);

template <VectorOp... kOps>
Method quick_for(const VectorWork& work) {
    Method found = one_by_one;
    const auto offer = [&](VectorOp op, Method narrow, Method wide) {
        if (op == work.op) found = work.wide_dest ? wide : narrow;
    };
    (offer(kOps, all_at_once<kOps, false>, all_at_once<kOps, true>), ...);
    return found;
}

// The host's own vector instructions take long to compile, so only the commonest operations get
// them.
Method method_for(const VectorWork& work) {
    using enum VectorOp;
    if (!(work.flags & abi::kApproximate)) {
        return quick_for<kCopy, kFill, kAbs, kNegative, kSquare, kRelu, kAddScalar, kMulScalar,
                         kAdd, kSub, kMul, kDiv, kMax, kExp, kRecip, kSqrt, kSigmoid, kSilu>(work);
    }
    if (work.op != kExp) return one_by_one;
    return work.wide_dest ? all_at_once<kExp, true, true> : all_at_once<kExp, false, true>;
}

}  // namespace

void apply(const VectorWork& work, const Tile& a, const Tile& b, const Tile& c, Tile& out) {
    const Method method = method_for(work);
    for (uint32_t face = 0; face < 4; ++face) {
        if (!(work.flags >> face & 1)) continue;
        Face results;
        method(work, {a.face(face), b.face(face), c.face(face), face * uint32_t{kFaceValues}},
               results);
        std::ranges::copy(results, out.face(face));
    }
}

bool chooses(VectorOp op) { return op == VectorOp::kWhere || op == VectorOp::kMask; }

size_t chooser_of(VectorOp op) { return op == VectorOp::kMask; }

size_t operand_chosen(VectorOp op, uint32_t chooser) {
    return op == VectorOp::kMask ? !chooser : chooser ? 1 : 2;
}

}  // namespace km::math
