#include "card/paged_bytes.hpp"

#include <algorithm>
#include <cstring>

namespace km {

const PagedBytes::Page* PagedBytes::find(uint64_t address) const {
    const uint64_t book = address / kBookBytes;
    if (book >= books_.size() || !books_[book]) return nullptr;
    return (*books_[book])[address / sizeof(Page) % kBookPages].get();
}

void PagedBytes::read(uint64_t address, std::span<uint8_t> target) const {
    Pages::for_each_part(Range::at(address, target.size()), [&](Range part) {
        uint8_t* const to = &target[part.begin - address];
        if (const Page* page = find(part.begin)) {
            std::memcpy(to, &(*page)[part.begin % sizeof(Page)], part.size());
        } else {
            std::memset(to, 0, part.size());
        }
    });
}

void PagedBytes::write(uint64_t address, std::span<const uint8_t> source) {
    static constexpr Page kZeros{};
    if (written) written->push_back(Range::at(address, source.size()));
    Pages::for_each_part(Range::at(address, source.size()), [&](Range part) {
        const uint8_t* const from = &source[part.begin - address];
        if (find(part.begin) || std::memcmp(from, kZeros.data(), part.size()) != 0) {
            std::memcpy(touch(part.begin), from, part.size());
        }
    });
}

std::vector<uint8_t> PagedBytes::copy_of(Range range) const {
    std::vector<uint8_t> bytes(range.size());
    read(range.begin, bytes);
    return bytes;
}

uint32_t PagedBytes::word(uint64_t address) const {
    uint32_t value;
    read(address, {reinterpret_cast<uint8_t*>(&value), sizeof value});
    return value;
}

void PagedBytes::set_word(uint64_t address, uint32_t value) {
    write(address, {reinterpret_cast<const uint8_t*>(&value), sizeof value});
}

uint64_t PagedBytes::held_bytes() const {
    uint64_t pages = 0;
    for (const std::shared_ptr<Book>& book : books_) {
        if (book) pages += kBookPages - std::count(book->begin(), book->end(), nullptr);
    }
    return pages * sizeof(Page);
}

void PagedBytes::clear(Range range) {
    if (written) written->push_back(range);
    Pages::for_each_part(range, [&](Range part) {
        if (find(part.begin)) std::memset(touch(part.begin), 0, part.size());
    });
}

void PagedBytes::release_below(uint64_t end) {
    const uint64_t whole = page_around(end).begin;
    for (uint64_t book = 0; book < books_.size() && book * kBookBytes < whole; ++book) {
        const uint64_t pages = (whole - book * kBookBytes) / sizeof(Page);
        if (pages >= kBookPages) books_[book].reset();
        if (books_[book]) std::fill_n(own(books_[book]).begin(), pages, nullptr);
    }
    clear({whole, end});
}

}  // namespace km
