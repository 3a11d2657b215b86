// Ranges of addresses.
#pragma once

#include <algorithm>
#include <cstdint>

namespace km {

// Half open. Wider than an address, so that no sum of a kernel's numbers can wrap.
struct Range {
    uint64_t begin = 0;
    uint64_t end = 0;

    static constexpr Range at(uint64_t address, uint64_t bytes) {
        return {address, address + bytes};
    }
    constexpr uint64_t size() const { return end - begin; }
    constexpr bool empty() const { return end <= begin; }
    constexpr bool contains(uint64_t address) const { return begin <= address && address < end; }
    constexpr bool contains(Range other) const { return begin <= other.begin && other.end <= end; }
    constexpr bool overlaps(Range other) const { return !common(other).empty(); }
    constexpr Range common(Range other) const {
        return {std::max(begin, other.begin), std::min(end, other.end)};
    }
    constexpr Range hull(Range other) const {
        return empty() ? other : Range{std::min(begin, other.begin), std::max(end, other.end)};
    }
};

constexpr uint64_t round_up(uint64_t value, uint64_t step) {
    return (value + step - 1) / step * step;
}

}  // namespace km
