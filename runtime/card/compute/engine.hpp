// The state of a core's compute units. Unpack and math meet only in the source registers, and
// math and pack only in dest.
#pragma once

#include "card/compute/steps.hpp"
#include "card/costs.hpp"
#include "card/machine.hpp"
#include "card/math/pack.hpp"
#include "card/math/reduce.hpp"
#include "card/math/routines/workspace.hpp"

namespace km {

// One bank of source A and source B.
struct SourceBank {
    math::Tile a, b;
    Format format_a{}, format_b{};
    bool whole = false;  // `a` is on its way straight to dest
    Cycle time = 0;      // when it was filled or, while it is empty, emptied
};

struct DestRegister {
    math::Tile tile{};
    math::Cleared cleared = math::Cleared::kAll;
    std::optional<Format> cast_to;  // for the debugger, if it no longer has source A's format

    bool written() const { return cleared != math::Cleared::kAll; }
};

// Dest is two halves that math and pack pass round, or one whole with dst_full_sync_en.
class Dest {
public:
    explicit Dest(const ComputeConfig& config)
        : parts(config.dst_full_sync_en ? 1 : 2), registers_(config.fp32_dest_acc_en ? 8 : 16) {}

    uint32_t registers_per_part() const { return registers_.size() / parts; }
    // An index that is too large runs into the other half.
    DestRegister& of_math(uint32_t index) { return at(commits, index); }
    DestRegister& of_pack(uint32_t index) { return at(releases, index); }
    DestRegister& of(const Cpu& cpu, uint32_t index) {
        return cpu.role == kPack ? of_pack(index) : of_math(index);
    }

    const uint32_t parts;
    uint32_t commits = 0, releases = 0;
    uint32_t committed = 0;  // the semaphore between math and pack
    // For each part: when it was last handed over, either way.
    std::array<Cycle, 2> handed_over{};

private:
    DestRegister& at(uint32_t turn, uint32_t index) {
        return registers_[(turn % parts * registers_per_part() + index) % registers_.size()];
    }

    std::vector<DestRegister> registers_;
};

// Follows a unit through the products of a matmul_block, which go row by row.
class BlockSteps {
public:
    struct Step {
        uint32_t row, column;
    };

    Step next(abi::Block block) {
        const uint32_t step = done_ % (block.rows * block.columns);
        done_ = (step + 1) % (block.rows * block.columns);
        return {step / block.columns, step % block.columns};
    }

private:
    uint32_t done_ = 0;
};

// What an init has left for one operation of the vector unit.
struct VectorSetup {
    std::array<uint32_t, 2> given{};
    uint32_t turns = 0;
};

struct Engine {
    explicit Engine(const ComputeConfig& config) : dest(config) {}

    // The format that a port is set up for. It is what counts, whatever a buffer holds.
    std::optional<Format>& format_of(abi::Port port) { return formats[static_cast<size_t>(port)]; }
    std::array<std::optional<Format>, 3> formats;

    abi::UnpackerMode unpacker_mode = abi::UnpackerMode::kTiles;
    uint32_t transposition = 0;  // of source A
    uint32_t unpacking = 0;      // of the operation whose init they had last
    uint32_t unpacker_row_tiles = 0;
    uint32_t copied_buffer = abi::kNoBuffer;  // the one that that init was given
    Cycle unpackers_free = 0;
    BlockSteps unpacked_steps, multiplied_steps;

    std::array<SourceBank, 2> banks;
    uint32_t banks_filled = 0, banks_emptied = 0;

    abi::Operation init;
    bool accumulates = false;
    uint32_t phases = 0;  // of the multiplier, if the init chose other than the program's
    bool dest_remapped = false;
    Cycle math_free = 0;  // the matrix and vector units, which take turns
    Dest dest;
    std::map<std::pair<Role, abi::VectorOp>, VectorSetup> vector_setups;
    math::HeldWords vector_held{};

    abi::PackerMode packer_mode = abi::PackerMode::kTiles;
    uint32_t packer_tiles = 0;  // in a row that it untilizes, or else in each pack; 0 is 1
    uint32_t packer_block = 0;  // the tiles that it untilizes at a time
    abi::Axis packer_mask = abi::Axis::kNone;
    math::Packing packing;
    struct PackPointer {
        uint32_t next_page = 0;
        uint32_t pushed = 0;  // the buffer's count when that was so; a push starts it again
    };
    std::array<PackPointer, kBuffers> pack_pointers;
};

// A T for each core, made from its part's settings when the core first computes.
template <typename T>
class PerComputeCore {
public:
    explicit PerComputeCore(const Machine&) {}

    T& operator[](const Core& core) {
        std::unique_ptr<T>& made = cores_[core.index];
        if (!made) made = std::make_unique<T>(core.part->compute);
        return *made;
    }

private:
    std::array<std::unique_ptr<T>, kCores> cores_;
};

inline Engine& engine_of(Machine& machine, const Core& core) {
    return machine.unit<PerComputeCore<Engine>>()[core];
}

// An init is instructions in the same stream as the operations, so it cannot overlap the last one.
inline void time_math_init(const Engine& engine, Cpu& cpu) {
    cpu.time = std::max(cpu.time, engine.math_free) + cost::kComputeInit;
}

// Wait::index of a WaitKind::kCompute.
constexpr uint32_t kOnSources = 0, kOnDest = 1, kOnSignal = 2;

inline bool waits_on(const Cpu& cpu, uint32_t what) {
    return cpu.wait.kind == WaitKind::kCompute && cpu.wait.index == what;
}

inline void wake_from(Machine& machine, Core& core, Role role, uint32_t what, Cycle time) {
    if (waits_on(core.cpus[role], what)) machine.wake(core.cpus[role], time);
}

// False when a handler runs again after its wait, so that the rules hear of a call once.
inline bool is_first_try(const Cpu& cpu) { return cpu.wait.kind == WaitKind::kNone; }

// Whether a buffer's tiles go past the source registers, straight to dest.
inline bool goes_whole(const Part& part, uint32_t buffer, Format format) {
    return format == Format::kInt32 || format == Format::kUint32 ||
           (format == Format::kFloat32 && part.compute.unpack_to_dest_fp32 >> buffer & 1);
}

// A page's values as the unpackers are set up to deliver them. Returns whether they go whole.
bool unpack_page(Machine&, const Cpu&, uint32_t buffer, Format, const uint8_t* page, math::Tile&);

// Where a tile's bytes lie, counted from a buffer's pointer.
struct TileSpan {
    uint64_t offset;
    uint64_t bytes;       // from its first byte to its last
    uint64_t row_stride;  // of row-major data
    uint64_t value_bytes;

    // Between L1 and a page in the order of faces. `address` is of the tile's first byte.
    void read(const PagedBytes& l1, uint64_t address, uint8_t* page) const;
    void write(PagedBytes& l1, uint64_t address, const uint8_t* page) const;
};

inline TileSpan span_of(const TilePlace& place, const BufferSpec& buffer, Format format) {
    const uint64_t value_bytes = std::max<uint64_t>(tile_bytes(format) / math::kTileValues, 1);
    if (!place.tiles_per_row) {
        return {uint64_t{place.page} * buffer.page_bytes, tile_bytes(format), 0, value_bytes};
    }
    // Far beyond L1 either way, and the products cannot overflow.
    const auto limited = [](uint32_t count) { return std::min<uint64_t>(count, 1 << 20); };
    const uint64_t row_bytes = 32 * value_bytes, stride = limited(place.tiles_per_row) * row_bytes;
    return {limited(place.page) * 32 * stride + place.column * row_bytes, 31 * stride + row_bytes,
            stride, value_bytes};
}

}  // namespace km
