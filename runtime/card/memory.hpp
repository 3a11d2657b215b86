// L1 and DRAM, and the tensors in them. They outlive runs.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "card/chip.hpp"
#include "card/format.hpp"
#include "card/paged_bytes.hpp"

namespace km {

class Journal;

struct Location {
    Node node;
    uint64_t address = 0;
};

// Where the host keeps the bytes at a location.
struct Backing {
    PagedBytes* bytes = nullptr;
    uint64_t offset = 0;

    explicit operator bool() const { return bytes != nullptr; }
    void read(std::span<uint8_t> target) const { bytes->read(offset, target); }
    void write(std::span<const uint8_t> source) const { bytes->write(offset, source); }
};

// A tensor in L1, as a matrix of pages that is cut into equal shards. Those at its edges may not
// be full.
struct Sharding {
    std::vector<uint32_t> cores;  // one for each shard, row by row
    uint32_t across = 1;          // the pages in a row of the tensor
    uint32_t shard_down = 1, shard_across = 1;
    uint32_t mark = 0;  // as in `PageRequest`

    uint32_t shards_across() const { return (across + shard_across - 1) / shard_across; }
};

struct TensorSpec {
    Format format;
    bool tiled;
    uint32_t pages;
    uint32_t page_bytes;
    Sharding sharding;  // with no cores, it is in DRAM
    std::string name;   // such as "64 x 32 bfloat16 tensor"
    // Set for an X280 thread's region: one page of bytes with no format, in this bank alone.
    std::optional<uint32_t> bank;
};

struct Tensor : TensorSpec {
    uint32_t address = 0;
    bool freed = false;
    mutable PagedBytes banks;  // one bank's share after another
    std::bitset<kCores> is_on;

    bool in_dram() const { return sharding.cores.empty(); }
    uint32_t holders() const { return bank ? 1 : in_dram() ? kBanks : sharding.cores.size(); }
    uint64_t stride() const {
        return round_up(page_bytes, in_dram() ? kDramAlignment : kL1Alignment);
    }
    uint64_t pages_per_holder() const {
        if (!in_dram()) return uint64_t{sharding.shard_down} * sharding.shard_across;
        return (uint64_t{pages} + holders() - 1) / holders();
    }
    // The addresses it takes, in every bank or every core.
    Range extent() const { return Range::at(address, pages_per_holder() * stride()); }
    // What may be read beyond them. ttnn's kernels read an uneven row with a block to spare.
    uint64_t spare_bytes() const {
        return in_dram() && !bank && page_bytes % kDramAlignment ? kDramAlignment : 0;
    }
    // The part of those that holds pages on this node.
    Range held_by(Node node) const;
    Location locate(uint32_t page) const;
    // The other way. None in the padding of a shard.
    std::optional<uint32_t> page_at(Location location) const;
};

// A copy is cheap, for it shares every page until one of the two writes it.
class Memory {
public:
    PagedBytes& l1(uint32_t core) { return l1_[core]; }

    // Null when there is no room. L1 tensors are placed from the top, and never below `l1_floor`.
    const Tensor* allocate(const TensorSpec& spec, uint32_t l1_floor);
    void free(uint32_t address);
    void write(const Tensor& tensor, const uint8_t* pages);
    void read(const Tensor& tensor, uint8_t* pages);

    // Freed tensors are found too, until their place is taken.
    const Tensor* tensor_at(uint64_t address) const;
    const Tensor* tensor_around(uint64_t address) const;
    uint32_t lowest_l1_tensor() const;
    // Of the host's memory. What has never been written takes none.
    uint64_t held_bytes() const;

    // None unless memory backs all of those bytes.
    Backing backing(Location location, uint64_t count);

    std::weak_ptr<Journal> journal;  // of the run that was loaded last

private:
    std::optional<uint64_t> room_in_dram(uint64_t bytes, uint64_t from) const;
    std::optional<uint64_t> room_in_l1(uint64_t bytes, uint32_t floor) const;

    std::array<PagedBytes, kCores> l1_;
    std::map<uint32_t, Tensor> tensors_;  // DRAM's addresses start above L1's
    uint64_t next_dram_ = 0;
};

}  // namespace km
