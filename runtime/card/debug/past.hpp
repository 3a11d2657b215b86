// A memory as it was at every moment.
#pragma once

#include <cstring>
#include <utility>

#include "card/paged_bytes.hpp"

namespace km::debug {

using Moment = uint32_t;

class Past {
public:
    static constexpr uint64_t kWordBytes = 8;

    // A word from that moment on. What `marks` means is up to whoever notes it.
    struct Version {
        Moment moment;
        uint8_t marks;
        uint64_t value;
    };

    // Calls `visit(the word's address, the part of the range in it)`.
    template <typename Visit>
    static void for_each_word(Range range, Visit visit) {
        for (uint64_t at = range.begin / kWordBytes * kWordBytes; at < range.end;
             at += kWordBytes) {
            visit(at, range.common(Range::at(at, kWordBytes)));
        }
    }
    // A bit for each byte of a word's part.
    static uint8_t mask_of(Range part) {
        return ((1 << part.size()) - 1) << part.begin % kWordBytes;
    }
    static uint8_t* byte_of(uint64_t& word, uint64_t address) {
        return reinterpret_cast<uint8_t*>(&word) + address % kWordBytes;
    }

    // Moments never go back. `note` leaves out the words that do not change.
    void put(uint64_t word, Version version);
    void note(uint64_t address, std::span<const uint8_t> bytes, Moment moment, uint8_t marks = 0);
    void note_word(uint64_t word, uint64_t value, Moment moment);

    uint64_t word_at(uint64_t word, Moment moment) const;
    void read(uint64_t address, std::span<uint8_t> target, Moment moment) const;
    // Those from `first` to `last`, both included.
    std::span<const Version> versions(uint64_t word, Moment first, Moment last) const;

    PagedBytes at_first;

private:
    static constexpr Moment kLatest = ~Moment{0};
    using Page = std::array<std::vector<Version>, 4096 / kWordBytes>;

    PageTable<Page> pages_;
};

}  // namespace km::debug
