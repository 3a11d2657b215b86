// Which bytes of a memory hold garbage: what nobody wrote, or what was made from that.
#pragma once

#include "card/paged_bytes.hpp"

namespace km::unwritten {

// A number in `Garbage`'s table of origins.
using OriginId = uint16_t;
constexpr OriginId kClean = 0;

// Of one byte.
struct Mark {
    OriginId origin = kClean;
    uint8_t bits = 0;  // those that are garbage

    static constexpr Mark whole(OriginId origin) { return {origin, uint8_t(origin ? 0xFF : 0)}; }
    bool operator==(const Mark&) const = default;
};

struct Stretch {
    Range bytes;
    Mark mark;
};
using Stretches = std::vector<Stretch>;

// Runs of like bytes, a page at a time. A clean page takes no room, and one look-up.
class Shadow {
public:
    bool empty() const { return pages_used_ == 0; }
    bool any(Range range) const { return !empty() && any_in_pages(range); }
    // For a load or a store, which lies in one page. False is certain.
    bool may_hold(uint64_t address) const { return pages_.find(address) != nullptr; }
    bool covers(Range range) const;
    // In order, and cut to the range.
    Stretches in(Range range) const;

    void set(Range range, Mark mark);
    void clear(Range range) {
        if (!empty()) set(range, {});
    }

private:
    struct Run {
        uint16_t begin, end;  // in its page
        Mark mark;
    };
    using Page = std::vector<Run>;
    using Pages = PageTable<Page>;

    bool any_in_pages(Range range) const;
    static Run run_of(Range part, Mark mark);
    static std::span<const Run> overlapping(const Page& page, Run run);
    static void put(Page& page, Run run);

    Pages pages_;
    size_t pages_used_ = 0;
};

}  // namespace km::unwritten
