// What the compute units tell the rules.
#pragma once

#include <optional>
#include <span>

#include "card/math/sfpi/batch.hpp"
#include "card/math/vector.hpp"
#include "include/komorebi/virtual/compute_abi.h"

namespace km {

enum class DestCall : uint8_t { kAcquire, kCommit, kWait, kRelease };
// What the three compute CPUs pass round.
enum class Registers : uint8_t { kFullSources, kEmptySources, kFullDest, kEmptyDest };
// Of mailboxes and Tensix semaphores, as signals.hpp numbers them.
constexpr uint32_t kSignalChannels = 32;
enum class SignalMisuse : uint8_t { kNoMailbox, kGetLost, kPostLost };
enum class Mode : uint8_t { kUnpacker, kPacker, kPackerMask };

// A tile in a circular buffer, counted from the front (unpack) or the first reserved page (pack).
struct TilePlace {
    uint32_t buffer = 0;
    uint32_t page = 0;
    // If not 0, the buffer holds row-major data that many tiles wide. `page` is then a row of
    // tiles, and `column` a tile in it.
    uint32_t tiles_per_row = 0;
    uint32_t column = 0;
};

struct Operand {
    abi::Port port;
    TilePlace place;
};

struct Unpacking {
    abi::Operation operation;
    std::span<const Operand> operands;  // in the order of the call's arguments
};

struct VectorStep {
    const math::VectorWork& work;
    std::span<const uint32_t> inputs, outputs;  // dest registers
    std::span<const math::sfpi::Vector> made;   // by each instruction of the work's batch
};

// An SFPI instruction that uses dest or one of the unit's constants.
struct SfpiStep {
    const math::sfpi::Instruction& instruction;
    bool reaches_dest;
    bool is_placed;  // a call has said where dst_reg starts
};

struct PackStep {
    abi::PackerMode mode;  // the one that the call is made for
    uint32_t dest;
    TilePlace place;
    bool mask_erases;  // the packer's mask turns values into zeros
};

}  // namespace km
