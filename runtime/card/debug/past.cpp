#include "card/debug/past.hpp"

namespace km::debug {

void Past::put(uint64_t word, Version version) {
    std::vector<Version>& all = pages_.touch(word)[word % 4096 / kWordBytes];
    if (all.empty() || all.back().moment != version.moment) return all.push_back(version);
    all.back().value = version.value;
    all.back().marks |= version.marks;
}

void Past::note(uint64_t address, std::span<const uint8_t> bytes, Moment moment, uint8_t marks) {
    for_each_word(Range::at(address, bytes.size()), [&](uint64_t word, Range part) {
        const uint64_t before = word_at(word, kLatest);
        uint64_t value = before;
        std::memcpy(byte_of(value, part.begin), &bytes[part.begin - address], part.size());
        if (value != before) put(word, {moment, marks, value});
    });
}

void Past::note_word(uint64_t word, uint64_t value, Moment moment) {
    if (value != word_at(word, kLatest)) put(word, {moment, 0, value});
}

std::span<const Past::Version> Past::versions(uint64_t word, Moment first, Moment last) const {
    const Page* page = pages_.find(word);
    if (!page || first > last) return {};
    const std::vector<Version>& all = (*page)[word % 4096 / kWordBytes];
    const auto begin =
        first == 0 ? all.begin() : std::ranges::lower_bound(all, first, {}, &Version::moment);
    return {begin, last == kLatest ? all.end()
                                   : std::ranges::upper_bound(all, last, {}, &Version::moment)};
}

uint64_t Past::word_at(uint64_t word, Moment moment) const {
    const std::span<const Version> earlier = versions(word, 0, moment);
    if (!earlier.empty()) return earlier.back().value;
    uint64_t value;
    at_first.read(word, {byte_of(value, 0), sizeof value});
    return value;
}

void Past::read(uint64_t address, std::span<uint8_t> target, Moment moment) const {
    for_each_word(Range::at(address, target.size()), [&](uint64_t word, Range part) {
        uint64_t value = word_at(word, moment);
        std::memcpy(&target[part.begin - address], byte_of(value, part.begin), part.size());
    });
}

}  // namespace km::debug
