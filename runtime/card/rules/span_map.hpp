// A value for each of some ranges of addresses.
#pragma once

#include <iterator>
#include <limits>
#include <map>

#include "card/range.hpp"

namespace km {

template <typename Value>
class SpanMap {
public:
    struct Span {
        Range range;
        Value value;
    };

    bool empty() const { return spans_.empty(); }

    // Replaces whatever was there.
    void assign(Range range, const Value& value) {
        if (range.empty()) return;
        auto next = first_after(range.begin);
        while (next != spans_.end() && next->second.range.begin < range.end) {
            const Span old = next->second;
            next = spans_.erase(next);
            if (old.range.begin < range.begin) put({{old.range.begin, range.begin}, old.value});
            if (old.range.end > range.end) next = put({{range.end, old.range.end}, old.value});
        }
        put({range, value});
    }

    // The first span that overlaps the range and passes the test, or null.
    template <typename Test>
    const Span* find(Range range, Test test) const {
        for (auto next = first_after(range.begin);
             next != spans_.end() && next->second.range.begin < range.end; ++next) {
            if (test(next->second)) return &next->second;
        }
        return nullptr;
    }
    const Span* find(Range range) const {
        return find(range, [](const Span&) { return true; });
    }

    // The span that holds this address, or else the gap that does.
    Range around(uint64_t address) const {
        const auto next = first_after(address);
        if (next != spans_.end() && next->second.range.contains(address)) return next->second.range;
        return {
            next == spans_.begin() ? 0 : std::prev(next)->first,
            next == spans_.end() ? std::numeric_limits<uint64_t>::max() : next->second.range.begin};
    }

    template <typename Test>
    void erase(Range range, Test test) {
        for (auto next = first_after(range.begin);
             next != spans_.end() && next->second.range.begin < range.end;) {
            next = test(next->second.value) ? spans_.erase(next) : std::next(next);
        }
    }

private:
    auto first_after(uint64_t address) const { return spans_.upper_bound(address); }
    auto put(const Span& span) { return spans_.emplace(span.range.end, span).first; }

    std::map<uint64_t, Span> spans_;  // by their ends
};

}  // namespace km
