// The enums that tt-metal's compute calls take. Movers may use them too.
#pragma once

#include <stdint.h>

namespace ckernel {

enum class MathFidelity : uint8_t { LoFi = 0, HiFi2 = 2, HiFi3 = 3, HiFi4 = 4 };
enum class DstSync { SyncHalf, SyncFull };
enum class DataCopyType : uint8_t { A2D, B2D };
enum class EltwiseBinaryType : uint8_t { ELWMUL, ELWDIV, ELWADD, ELWSUB, ELWLESS };
enum class EltwiseBinaryReuseDestType { NONE, DEST_TO_SRCA, DEST_TO_SRCB };
enum class BroadcastType : uint8_t { NONE, COL, ROW, SCALAR };
enum class Transpose : uint8_t { None, IntraFace, InterFace, Both };
enum class PoolType : uint8_t { SUM, AVG, MAX, MIN };
enum class ReduceDim : uint8_t { REDUCE_ROW, REDUCE_COL, REDUCE_SCALAR };
enum class VectorMode : uint8_t { None = 0, R = 1, C = 2, RC = 4, RC_custom = 6, Invalid = 0xFF };
// clang-format off
enum class InstrModLoadStore {
    DEFAULT, FP16A, FP16B, FP32, INT32, INT8, LO16, HI16,
    INT32_2S_COMP = 12, INT8_2S_COMP, LO16_ONLY, HI16_ONLY,
};
// clang-format on

constexpr bool UnpackToDestEn = true, UnpackToDestDis = false;

enum class ReluType : uint8_t { NO_RELU, ZERO_RELU, MIN_THRESHOLD_RELU, MAX_THRESHOLD_RELU };

// Thresholds are a bfloat16's bits.
class ReluConfig {
public:
    static constexpr ReluConfig none() { return from_packed(0); }
    static constexpr ReluConfig zero() { return from_packed(1); }
    static constexpr ReluConfig min_threshold(uint32_t bits) { return from_packed(bits << 16 | 2); }
    static constexpr ReluConfig max_threshold(uint32_t bits) { return from_packed(bits << 16 | 3); }
    static constexpr ReluConfig from_packed(uint32_t word) { return ReluConfig(word); }

    constexpr ReluType get_mode() const { return ReluType(word_ & 3); }
    constexpr uint32_t get_threshold() const { return word_ >> 16; }

private:
    constexpr explicit ReluConfig(uint32_t word) : word_(word) {}
    uint32_t word_;
};

}  // namespace ckernel
