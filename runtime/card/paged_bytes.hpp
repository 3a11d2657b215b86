// Memory that is zero at first, and takes the host's only a page at a time, as it is touched.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "card/range.hpp"

namespace km {

// A `Page` for each 4 KiB of addresses that has been touched. Finding one takes two look-ups, so
// that the table is sparse too.
template <typename Page>
class PageTable {
public:
    static constexpr uint64_t kPageBytes = 4096;

    static constexpr Range page_around(uint64_t address) {
        return Range::at(address / kPageBytes * kPageBytes, kPageBytes);
    }
    // Calls `visit(part)` for the part of the range in each page.
    template <typename Visit>
    static void for_each_part(Range range, Visit visit) {
        for (uint64_t at = range.begin; at < range.end; at = page_around(at).end) {
            visit(page_around(at).common(range));
        }
    }

    Page* find(uint64_t address) const {
        const uint64_t book = address / kBookBytes;
        return book < books_.size() && books_[book] ? entry(address).get() : nullptr;
    }
    Page& touch(uint64_t address) {
        if (Page* page = find(address)) return *page;
        const uint64_t book = address / kBookBytes;
        if (book >= books_.size()) books_.resize(book + 1);
        if (!books_[book]) books_[book] = std::make_unique<Book>();
        return *(entry(address) = std::make_unique<Page>());
    }
    void drop(uint64_t address) {
        if (find(address)) entry(address).reset();
    }
    // Calls `visit(first address, page)` for every page. It may drop that page.
    template <typename Visit>
    void for_each(Visit visit) {
        for (uint64_t book = 0; book < books_.size(); ++book) {
            for (uint64_t index = 0; books_[book] && index < kBookPages; ++index) {
                if (Page* page = (*books_[book])[index].get()) {
                    visit(book * kBookBytes + index * kPageBytes, *page);
                }
            }
        }
    }

private:
    static constexpr uint64_t kBookPages = 128;
    static constexpr uint64_t kBookBytes = kBookPages * kPageBytes;
    using Book = std::array<std::unique_ptr<Page>, kBookPages>;

    std::unique_ptr<Page>& entry(uint64_t address) const {
        return (*books_[address / kBookBytes])[address / kPageBytes % kBookPages];
    }

    std::vector<std::unique_ptr<Book>> books_;
};

// A copy shares each page with the original, until one of them touches it.
class PagedBytes {
public:
    static constexpr Range page_around(uint64_t address) { return Pages::page_around(address); }

    // Good as far as the end of that byte's page, until the page is released or this is copied.
    uint8_t* touch(uint64_t address) {
        const uint64_t book = address / kBookBytes;
        if (book >= books_.size()) books_.resize(book + 1);
        Page& page = own(own(books_[book])[address / sizeof(Page) % kBookPages]);
        return &page[address % sizeof(Page)];
    }
    void read(uint64_t address, std::span<uint8_t> target) const;
    // Zeros take no page.
    void write(uint64_t address, std::span<const uint8_t> source);
    std::vector<uint8_t> copy_of(Range range) const;
    uint32_t word(uint64_t address) const;
    void set_word(uint64_t address, uint32_t value);

    // Of the pages that it has, shared or not.
    uint64_t held_bytes() const;

    void clear(Range range);
    // The same, and gives whole pages back to the host.
    void release_below(uint64_t end);

    // If it is set, each `write` and `clear` adds its range.
    std::vector<Range>* written = nullptr;

private:
    static constexpr uint64_t kBookPages = 128;
    using Page = std::array<uint8_t, 4096>;
    using Pages = PageTable<Page>;
    using Book = std::array<std::shared_ptr<Page>, kBookPages>;
    static constexpr uint64_t kBookBytes = kBookPages * sizeof(Page);
    static_assert(sizeof(Page) == Pages::kPageBytes);

    template <typename Part>
    static Part& own(std::shared_ptr<Part>& part) {
        if (part.use_count() != 1) [[unlikely]] {
            part = part ? std::make_shared<Part>(*part) : std::make_shared<Part>();
        }
        return *part;
    }
    const Page* find(uint64_t address) const;

    std::vector<std::shared_ptr<Book>> books_;
};

}  // namespace km
