// Every operation of the vector unit. A row here is all that the virtual card needs of one, and a
// header under api/compute/ gives it tt-metal's name. Whoever includes this file defines
//
//   KM_VECTOR_OPERATION(name, inputs, cost, init, constants, arithmetic)
//
// inputs      How many dest registers it reads.
// cost        Its instructions for each 32 values, from card/costs.hpp.
// init        The init that it needs, as a report spells it.
// constants   Which constants that init loads, over those of the init before; "" if none.
// arithmetic  What it does, in the terms of `Lanes` in card/math/vector.cpp.

// clang-format off
KM_VECTOR_OPERATION(kExp, 1, kVectorFunction, "exp_tile_init", "exp",
    // The fast form is not arithmetic: its result may be any bit pattern.
    approximate ? moves([](uint32_t x, uint32_t) { return as_word(exp_approximate(as_float(x))); })
    : wide      ? of_one(kAway, [=](float x) { return function::exp(x * scalar); })
                : of_one(kAway, [=](float x) { return exp_for_bfloat16(x * scalar); }))
KM_VECTOR_OPERATION(kLog, 1, kVectorFunction, "log_tile_init", "log",
    of_one(kAway, [](double x) { return std::log(x); }))
KM_VECTOR_OPERATION(kRecip, 1, kVectorFunction, "recip_tile_init", "recip",
    approximate ? of_one(kCut, recip_approximate) : of_one(kAway, recip))
KM_VECTOR_OPERATION(kSqrt, 1, kVectorFunction, "sqrt_tile_init", "root",
    approximate ? of_one(kAway, sqrt_approximate)
                : of_one(kAway, [](float x) { return std::sqrt(x); }))
KM_VECTOR_OPERATION(kRsqrt, 1, kVectorFunction, "rsqrt_tile_init", "root",
    approximate ? of_one(kAway, rsqrt_approximate)
                : of_one(kAway, [](double x) { return 1 / std::sqrt(x); }))
KM_VECTOR_OPERATION(kGelu, 1, kVectorCompound, "gelu_tile_init", "gelu",
    approximate ? of_one(kCut, gelu_approximate) : of_one(kAway, gelu))
KM_VECTOR_OPERATION(kSigmoid, 1, kVectorCompound, "sigmoid_tile_init", "quotient",
    approximate ? of_one(kCut, sigmoid_approximate)
                : of_one(kAway, [=](float x) { return sigmoid(x, wide); }))
KM_VECTOR_OPERATION(kSilu, 1, kVectorCompound, "silu_tile_init", "quotient",
    of_one(kAway, [=](float x) { return x * sigmoid(x, wide); }))
KM_VECTOR_OPERATION(kTanh, 1, kVectorFunction, "tanh_tile_init", "tanh",
    approximate ? of_one(kCut, tanh_approximate)
                : of_one(kAway, [](double x) { return std::tanh(x); }))
KM_VECTOR_OPERATION(kAbs, 1, kVectorSimple, "abs_tile_init", "",
    moves([](uint32_t x, uint32_t) { return is_nan(x) ? x : x & ~kSignBit; }))
KM_VECTOR_OPERATION(kNegative, 1, kVectorSimple, "negative_tile_init", "",
    moves([](uint32_t x, uint32_t) { return x ^ kSignBit; }))
KM_VECTOR_OPERATION(kSquare, 1, kVectorSimple, "square_tile_init", "",
    of_one(kEven, [](float x) { return x * x; }))
KM_VECTOR_OPERATION(kCopy, 1, kVectorSimple, "copy_dest_values_init", "",
    words([](uint32_t x, uint32_t) { return x; }))

// These take a scalar too.
KM_VECTOR_OPERATION(kRelu, 1, kVectorSimple, "relu_tile_init", "",
    moves([=](uint32_t x, uint32_t) { return is_nan(x) ? x : larger(x, bits); }))
KM_VECTOR_OPERATION(kReluMax, 1, kVectorSimple, "relu_max_tile_init", "",
    moves([=](uint32_t x, uint32_t) { return larger(smaller(x, bits), 0); }))
KM_VECTOR_OPERATION(kLeakyRelu, 1, kVectorSimple, "leaky_relu_tile_init", "",
    of_one(kCut, [=](float x) { return x < 0 ? x * scalar : x; }))
KM_VECTOR_OPERATION(kFill, 0, kVectorSimple, "fill_tile_init", "",
    moves([=](uint32_t, uint32_t) { return bits; }))
KM_VECTOR_OPERATION(kFillInt, 0, kVectorSimple, "fill_tile_init", "",
    integers([=](uint32_t, uint32_t) { return bits; }))
KM_VECTOR_OPERATION(kAddScalar, 1, kVectorSimple, "binop_with_scalar_tile_init", "",
    of_one(kCut, [=](float x) { return x + scalar; }))
KM_VECTOR_OPERATION(kSubScalar, 1, kVectorSimple, "binop_with_scalar_tile_init", "",
    of_one(kCut, [=](float x) { return x - scalar; }))
KM_VECTOR_OPERATION(kMulScalar, 1, kVectorSimple, "binop_with_scalar_tile_init", "",
    of_one(kCut, [=](float x) { return times(x, scalar); }))
KM_VECTOR_OPERATION(kRsubScalar, 1, kVectorSimple, "binop_with_scalar_tile_init", "",
    of_one(kEven, [=](float x) { return scalar - x; }))
KM_VECTOR_OPERATION(kMaxScalar, 1, kVectorSimple, "unary_max_tile_init", "unary max",
    moves([=](uint32_t x, uint32_t) { return larger(x, bits); }))
KM_VECTOR_OPERATION(kMinScalar, 1, kVectorSimple, "unary_min_tile_init", "unary min",
    moves([=](uint32_t x, uint32_t) { return smaller(x, bits); }))
KM_VECTOR_OPERATION(kAddScalarInt, 1, kVectorSimple, "binop_with_scalar_tile_init", "",
    integers([=](uint32_t x, uint32_t) { return x + bits; }))

KM_VECTOR_OPERATION(kAdd, 2, kVectorPair, "add_binary_tile_init", "",
    floats(asked, [](float a, float b) { return a + b; }))
KM_VECTOR_OPERATION(kSub, 2, kVectorPair, "sub_binary_tile_init", "",
    floats(asked, [](float a, float b) { return a - b; }))
KM_VECTOR_OPERATION(kRsub, 2, kVectorPair, "rsub_binary_tile_init", "",
    floats(asked, [](float a, float b) { return b - a; }))
KM_VECTOR_OPERATION(kMul, 2, kVectorPair, "mul_binary_tile_init", "",
    floats(kEven, [=](float a, float b) {
        return wide || (as_word(a) && as_word(b)) ? times(a, b) : 0;
    }))
KM_VECTOR_OPERATION(kDiv, 2, kVectorFunction, "div_binary_tile_init", "quotient",
    floats(kEven, [](float a, float b) { return a / b; }))
KM_VECTOR_OPERATION(kMax, 2, kVectorPair, "binary_max_tile_init", "max", moves(larger))
KM_VECTOR_OPERATION(kMin, 2, kVectorPair, "binary_min_tile_init", "min", moves(smaller))
KM_VECTOR_OPERATION(kAddInt, 2, kVectorPair, "add_int_tile_init", "",
    integers([](uint32_t a, uint32_t b) { return a + b; }))
KM_VECTOR_OPERATION(kSubInt, 2, kVectorPair, "sub_int_tile_init", "",
    integers([](uint32_t a, uint32_t b) { return a - b; }))
KM_VECTOR_OPERATION(kMulInt, 2, kVectorPair, "mul_int_tile_init", "integer product",
    integers([](uint32_t a, uint32_t b) { return a * b; }))
// clang-format on

#undef KM_VECTOR_OPERATION
