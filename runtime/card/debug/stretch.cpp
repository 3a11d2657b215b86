#include "card/debug/stretch.hpp"

#include "include/komorebi/virtual/abi.h"

namespace km::debug {
namespace {

uint64_t bits_of(uint8_t bytes) {
    uint64_t bits = 0;
    for (int index = 0; index < 8; ++index)
        bits |= uint64_t(bytes >> index & 1) * 0xFF << index * 8;
    return bits;
}

}  // namespace

void Stretch::Stored::put(Range part, uint64_t given) {
    std::memcpy(Past::byte_of(value, part.begin), &given, part.size());
    bytes |= Past::mask_of(part);
}

uint64_t Stretch::Stored::over(uint64_t word) const { return (word & ~bits_of(bytes)) | value; }

Stretch::Stretch(const History& history, size_t track, size_t first, size_t last)
    : shared_(history.shared),
      track_(history.tracks[track]),
      own_mark_(1 << track),
      first_(first),
      last_(last),
      step_(first) {
    // What a call is given belongs to the stretch after it.
    const bool ends_in_call = std::ranges::binary_search(track_.calls, last);
    const auto from = [&](size_t step) {
        return std::ranges::lower_bound(track_.exchanges, step, {}, &Exchange::step);
    };
    exchanges_ = {from(first), from(last + !ends_in_call)};
    next_alike_.resize(exchanges_.size());
    for (size_t index = exchanges_.size(); index-- > 0;) {
        const Exchange& one = exchanges_[index];
        const uint64_t key = key_of(one.bytes, one.kind == Exchange::kStore);
        next_alike_[index] = std::exchange(unmatched_.try_emplace(key, kNone).first->second, index);
    }
}

bool Stretch::is_upset() const {
    return std::ranges::any_of(exchanges_,
                               [](const Exchange& one) { return one.kind > Exchange::kStore; });
}

const Exchange* Stretch::match(Range bytes, bool writes) {
    const auto found = unmatched_.find(key_of(bytes, writes));
    if (found == unmatched_.end() || found->second == kNone) return nullptr;
    const Exchange& real = exchanges_[std::exchange(found->second, next_alike_[found->second])];
    step_ = std::min(std::max<size_t>(step_, real.step + 1), last_);
    has_matched_last_ |= &real == &exchanges_.back();
    return &real;
}

bool Stretch::is_contended(uint64_t word) const {
    const auto versions = shared_.versions(word, moment_of(first_) + 1, moment_of(last_));
    if (versions.empty()) return false;
    const auto [known, is_new] = contended_.try_emplace(word);
    const auto is_anothers = [&](const Past::Version& one) { return one.marks != own_mark_; };
    if (is_new) known->second = std::ranges::any_of(versions, is_anothers);
    return known->second;
}

uint64_t Stretch::load(Range bytes) {
    const uint64_t word = word_around(bytes);
    const Exchange* real = match(bytes, false);
    if (real && abi::is_wall_clock(bytes.begin)) return real->value;
    const bool contended = is_contended(word);
    if (contended && real && real->bytes.end == bytes.end) return real->value;
    uint64_t value = shared_.word_at(word, moment_of(contended ? step_ : first_));
    if (const auto own = stored_.find(word); own != stored_.end()) value = own->second.over(value);
    return value >> (bytes.begin - word) * 8;
}

std::optional<uint64_t> Stretch::store(Range bytes, uint64_t value, bool comparable) {
    const uint64_t word = word_around(bytes);
    match(bytes, true);
    Stored& own = stored_[word];
    own.put(bytes, value);
    own.incomparable &= ~Past::mask_of(bytes);
    if (!comparable) own.incomparable |= Past::mask_of(bytes);
    if (is_contended(word)) return std::nullopt;
    return own.over(shared_.word_at(word, moment_of(first_)));
}

bool Stretch::has_stored_alike() const {
    std::unordered_map<uint64_t, std::array<Stored, 2>> both;
    for (const auto& [word, own] : stored_) both[word][0] = own;
    for (const Exchange& real : exchanges_) {
        if (real.kind != Exchange::kStore) continue;
        both[word_around(real.bytes)][1].put(real.bytes, real.value);
    }
    return std::ranges::all_of(both, [&](const auto& entry) {
        const auto& [own, real] = entry.second;
        const uint64_t before = shared_.word_at(entry.first, moment_of(first_));
        return !((own.over(before) ^ real.over(before)) & ~bits_of(own.incomparable));
    });
}

bool Stretch::ends_at(Range bytes, bool writes) {
    if (is_used_up()) return true;
    const auto found = unmatched_.find(key_of(bytes, writes));
    const bool is_the_last = found != unmatched_.end() && found->second == exchanges_.size() - 1;
    return is_the_last && exchanges_.back().step == last_ && match(bytes, writes);
}

}  // namespace km::debug
