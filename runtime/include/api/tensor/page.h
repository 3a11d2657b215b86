// Walking a tensor's pages: `for (const auto& page : accessor.pages(first, end))`.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace tensor_accessor {

class Page {
public:
    Page(uint64_t noc_address, uint32_t page) : noc_address_(noc_address), page_(page) {}

    uint64_t noc_addr() const { return noc_address_; }
    uint32_t page_id() const { return page_; }

private:
    uint64_t noc_address_;
    uint32_t page_;
};

}  // namespace tensor_accessor

namespace km::detail {

// Positions are a tensor's pages, or with `kOfShard` the places in one shard. A shard at the
// tensor's edge has places with no page, and those are passed over.
template <typename Accessor, bool kOfShard>
class PageRange {
    using Page = tensor_accessor::Page;

public:
    class iterator;

    PageRange(const Accessor& accessor, uint32_t first, uint32_t end, uint32_t shard = 0)
        : accessor_(&accessor), first_(first), end_(end), shard_(shard) {}

    iterator begin() const { return {*this, first_}; }
    iterator end() const { return {*this, end_}; }

private:
    static constexpr uint32_t kNoPage = UINT32_MAX;

    uint32_t page_at(uint32_t position) const {
        if constexpr (kOfShard) {
            const auto& layout = accessor_->dspec();
            uint32_t page = 0, stride = 1, shard = shard_;
            for (uint32_t axis = layout.rank(); axis-- > 0;) {
                const uint32_t whole = layout.tensor_shape()[axis],
                               part = layout.shard_shape()[axis];
                const uint32_t shards = (whole + part - 1) / part;
                const uint32_t along = shard % shards * part + position % part;
                if (along >= whole) return kNoPage;
                page += along * stride;
                stride *= whole;
                shard /= shards;
                position /= part;
            }
            return page;
        }
        return position;
    }

    const Accessor* accessor_;
    uint32_t first_, end_, shard_;
};

template <typename Accessor, bool kOfShard>
class PageRange<Accessor, kOfShard>::iterator {
public:
    iterator(const PageRange& range, uint32_t position) : range_(range), position_(position) {
        settle(1);
    }

    const Page& operator*() const { return page_; }
    const Page* operator->() const { return &page_; }
    uint32_t page_id() const { return page_.page_id(); }
    bool operator==(const iterator& other) const { return position_ == other.position_; }
    bool operator<(const iterator& other) const { return position_ < other.position_; }

    iterator& operator+=(ptrdiff_t steps) {
        position_ += steps;
        settle(steps);
        return *this;
    }
    iterator operator+(ptrdiff_t steps) const { return iterator(*this) += steps; }
    iterator& operator++() { return *this += 1; }
    iterator operator++(int) {
        const iterator before = *this;
        ++*this;
        return before;
    }

private:
    void settle(uint32_t steps) {
        for (; position_ < range_.end_; position_ += steps) {
            const uint32_t page = range_.page_at(position_);
            if (page == kNoPage) continue;
            page_ = {range_.accessor_->get_noc_addr(page), page};
            return;
        }
        position_ = range_.end_;
    }

    PageRange range_;
    uint32_t position_;
    Page page_{0, 0};
};

}  // namespace km::detail
