// The macros, constants and enums that every compute header shares.
#pragma once

#include <stdint.h>

#ifdef TRISC_UNPACK
#define UNPACK(...) __VA_ARGS__
#else
#define UNPACK(...)
#endif
#ifdef TRISC_MATH
#define MATH(...) __VA_ARGS__
#else
#define MATH(...)
#endif
#ifdef TRISC_PACK
#define PACK(...) __VA_ARGS__
#else
#define PACK(...)
#endif

// A dynamic program is first built for unpack alone to get the packets. A kernel that has work for
// math or pack fails that build, here or in tile_regs_acquire, and is then built for all three.
#if defined(KM_MESSAGES_ON_EVERY_CPU) && KM_DYNAMIC_HANDLERS && !KM_MESSAGES_ON_EVERY_CPU
#define KM_UNPACK_ALONE
#pragma clang diagnostic error "-Wdeprecated-pragma"
#pragma clang deprecated(MATH)
#pragma clang deprecated(PACK)
#ifdef TRISC_MATH
#pragma clang deprecated(TRISC_MATH)
#elif defined(TRISC_PACK)
#pragma clang deprecated(TRISC_PACK)
#endif
#endif

namespace ckernel {

enum class MathFidelity : uint8_t { LoFi = 0, HiFi2 = 2, HiFi3 = 3, HiFi4 = 4 };
enum class DstSync { SyncHalf, SyncFull };
enum class SrcOrder : uint8_t { Regular, Reverse };
enum class EltwiseBinaryType : uint8_t { ELWMUL, ELWDIV, ELWADD, ELWSUB, ELWLESS };
enum class EltwiseBinaryReuseDestType { NONE, DEST_TO_SRCA, DEST_TO_SRCB };
enum class BroadcastType : uint8_t { NONE, COL, ROW, SCALAR };
enum class PoolType : uint8_t { SUM, AVG, MAX, MIN };
enum class ReduceDim : uint8_t { REDUCE_ROW, REDUCE_COL, REDUCE_SCALAR };
enum class VectorMode : uint8_t { None = 0, R = 1, C = 2, RC = 4 };
enum class RoundingMode : uint8_t { None, Trunc, Floor };
enum class DstRoundingMode : uint8_t { Default, NearestEven };

constexpr uint32_t FACE_R_DIM = 16, FACE_C_DIM = 16;
constexpr uint32_t TILE_R_DIM = 32, TILE_C_DIM = 32;
constexpr uint32_t FACE_HEIGHT = 16, FACE_WIDTH = 16;
constexpr uint32_t TILE_HEIGHT = 32, TILE_WIDTH = 32;

}  // namespace ckernel

using namespace ckernel;

constexpr bool DST_ACCUM_MODE = KM_FP32_DEST;
constexpr bool APPROX = KM_MATH_APPROX;
constexpr MathFidelity MATH_FIDELITY = MathFidelity{KM_MATH_FIDELITY};
constexpr DstSync DST_SYNC_MODE = KM_DST_FULL_SYNC ? DstSync::SyncFull : DstSync::SyncHalf;
