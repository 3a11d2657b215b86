// L1 and DRAM, and the tensors in them. They outlive runs.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "card/chip.hpp"
#include "card/format.hpp"

namespace km {

// Zeroed bytes, which take host memory only where they are touched.
class LazyBytes {
public:
    LazyBytes() = default;
    explicit LazyBytes(uint64_t count);
    uint8_t* data() const { return bytes_.get(); }

private:
    struct Free {
        void operator()(uint8_t* bytes) const { std::free(bytes); }
    };
    std::unique_ptr<uint8_t, Free> bytes_;
};

struct Location {
    Node node;
    uint64_t address = 0;
};

struct TensorSpec {
    Format format;
    bool tiled;
    uint32_t pages;
    uint32_t page_bytes;
    // The cores that share its pages, in runs. With no columns it is in DRAM.
    uint32_t shard_columns;
    uint32_t shard_rows;
    std::string name;  // such as "64 x 32 bfloat16 tensor"
    // Set for an X280 thread's region: one page of bytes with no format, in this bank alone.
    std::optional<uint32_t> bank;
};

struct Tensor : TensorSpec {
    uint32_t address = 0;
    bool freed = false;
    LazyBytes banks;

    bool in_dram() const { return shard_columns == 0; }
    uint32_t holders() const { return bank ? 1 : in_dram() ? kBanks : shard_columns * shard_rows; }
    uint64_t stride() const {
        return round_up(page_bytes, in_dram() ? kDramAlignment : kL1Alignment);
    }
    uint64_t pages_per_holder() const { return (uint64_t{pages} + holders() - 1) / holders(); }
    // The addresses it takes, in every bank or every core.
    Range extent() const { return Range::at(address, pages_per_holder() * stride()); }
    // The part of those that holds pages on this node.
    Range held_by(Node node) const;
    Location locate(uint32_t page) const;
};

class Memory {
public:
    uint8_t* l1(uint32_t core) const { return l1_.data() + size_t{core} * kL1Bytes; }

    // Null when there is no room. L1 tensors are placed from the top, and never below `l1_floor`.
    const Tensor* allocate(const TensorSpec& spec, uint32_t l1_floor);
    void free(uint32_t address);
    void write(const Tensor& tensor, const uint8_t* pages);
    void read(const Tensor& tensor, uint8_t* pages) const;

    // Freed tensors are found too, until their place is taken.
    const Tensor* tensor_at(uint64_t address) const;
    const Tensor* tensor_around(uint64_t address) const;
    uint32_t lowest_l1_tensor() const;

    // Whether a run may have left something in a core's L1.
    std::array<bool, kCores> l1_used{};

    // Null where no memory backs all of those bytes.
    uint8_t* bytes_at(Location location, uint64_t count) const;

private:
    std::optional<uint64_t> room_in_dram(uint64_t bytes, uint64_t from) const;
    std::optional<uint64_t> room_in_l1(uint64_t bytes, uint32_t floor) const;

    LazyBytes l1_{uint64_t{kCores} * kL1Bytes};
    std::map<uint32_t, Tensor> tensors_;  // DRAM's addresses start above L1's
    uint64_t next_dram_ = 0;
};

}  // namespace km
