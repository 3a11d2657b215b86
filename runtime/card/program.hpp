// A compiled program, and how to run it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "card/chip.hpp"
#include "card/format.hpp"

namespace km {

struct Image {
    std::vector<uint8_t> code;  // linked at kCodeBase
    std::vector<uint8_t> globals;
    uint32_t entry = 0;
};

struct BufferSpec {
    uint32_t index = 0;
    Format format = Format::kUint8;
    uint32_t page_bytes = 0;
    uint32_t pages = 0;  // none if it is not declared
    uint32_t address = 0;
    // Its pages are a tensor's: they start filled, and other buffers may lie on them too.
    bool on_tensor = false;

    Range bytes() const { return Range::at(address, uint64_t{page_bytes} * pages); }
};

struct ComputeConfig {
    uint32_t math_fidelity = 4;  // as tt-metal numbers them: LoFi 0, HiFi2 2, HiFi3 3, HiFi4 4
    bool fp32_dest_acc_en = false;
    bool dst_full_sync_en = false;
    bool bfp8_pack_precise = false;
    uint64_t unpack_to_dest_fp32 = 0;  // a bit for each buffer
};

using KernelWords = std::array<std::vector<uint32_t>, kKernels>;

// The kernels, buffers and settings that some of the cores share.
struct Part {
    std::array<std::optional<Image>, kRoles> images;
    std::array<BufferSpec, kBuffers> buffers;
    ComputeConfig compute;
    KernelWords common_arguments;
    std::vector<uint32_t> semaphores;

    // The declared buffer with this index, or around this address; null if there is none.
    const BufferSpec* buffer(uint32_t index) const {
        return index < kBuffers && buffers[index].pages ? &buffers[index] : nullptr;
    }
    // Of buffers that share memory, it prefers one of that format.
    const BufferSpec* buffer_around(uint64_t address, std::optional<Format> format = {}) const {
        const BufferSpec* first = nullptr;
        for (const BufferSpec& spec : buffers) {
            if (!spec.pages || !spec.bytes().contains(address)) continue;
            if (spec.format == format.value_or(spec.format)) return &spec;
            if (!first) first = &spec;
        }
        return first;
    }
    // A string constant of a kernel; empty if the address is no global's.
    std::string_view constant(Role role, uint32_t address) const {
        const std::vector<uint8_t>& globals = images[role]->globals;
        const std::string_view all(reinterpret_cast<const char*>(globals.data()), globals.size());
        const std::string_view rest =
            all.substr(std::min<size_t>(address - kLocalBase, all.size()));
        return rest.substr(0, rest.find('\0'));
    }
};

struct Program {
    std::vector<Part> parts;
    std::array<uint8_t, kCores> part_of{};  // a core that does not run counts as the first part's
    std::array<KernelWords, kCores> arguments;
    Range signal_words;      // in every core's L1: what routed messages use as flags
    Range relay_bytes;       // likewise: where they are on their way, and no handler can see them
    uint32_t data_base = 0;  // where code ends in L1 and buffers begin

    const Part& on(uint32_t core) const { return parts[part_of[core]]; }
    uint32_t image_of(uint32_t core, Role role) const {
        return part_of[core] * kImagesOfPart + role;
    }
    uint32_t image_count() const { return parts.size() * kImagesOfPart; }
    // Every core has as many as the part that declares most.
    size_t semaphore_count() const {
        size_t most = 0;
        for (const Part& part : parts) most = std::max(most, part.semaphores.size());
        return most;
    }
};

struct RunOptions {
    std::vector<uint32_t> cores;
    bool plain = false;  // no commands: the run ends when the kernels return
    uint32_t depth = 4;
    Cycle deadline = kNever;
    Cycle wait_limit = kNever;
    Cycle idle_limit = kNever;
    uint64_t traced_commands = 0;  // whose pages' contents are kept, on each core
    bool carry_on = false;         // past mistakes, as the hardware would
    std::optional<uint64_t> seed;
    std::vector<uint32_t>
        one_at_a_time;  // handlers; a command waits while one of them is in flight
};

}  // namespace km
