// The history of every byte. A 64-byte line has one cell until its words differ, and a word has one
// until its bytes do.
#pragma once

#include <bitset>

#include "card/rules/races/history.hpp"

namespace km::races {

class Shadow {
public:
    History at(Space space, uint64_t address) {
        const Page* page = pages_[space.index].find(address);
        Cell cell = page ? page->lines[address / kLineBytes % kLines] : kNoHistory;
        if (cell & kSplit) cell = words_[cell - kSplit][address % kLineBytes / 4];
        return cell & kSplit ? bytes_[cell - kSplit][address % 4] : cell;
    }

    // Replaces each history in the range by `change(history, its bytes)`.
    template <typename Change>
    void update(Space space, Range range, Change&& change) {
        Pages::for_each_part(range, [&](Range part) {
            Page& page = touch(space, part.begin);
            for (uint64_t line = part.begin / kLineBytes; line * kLineBytes < part.end; ++line) {
                update<kLineBytes>(page.lines[line % kLines], line * kLineBytes, part, change);
            }
        });
    }
    // The same, for bytes that have a history, and no others.
    template <typename Change>
    void revise(Space space, Range range, Change&& change) {
        Pages::for_each_part(range, [&](Range part) {
            if (pages_[space.index].find(part.begin)) update(space, part, change);
        });
    }

    // Words that have been found to be flags.
    void mark(Space space, uint64_t word) {
        auto& marks = touch(space, word).marks;
        if (!marks) marks = std::make_unique<Marks>();
        marks->set(word % Pages::kPageBytes / 4);
    }
    bool is_marked(Space space, uint64_t address) const {
        const Page* page = pages_[space.index].find(address);
        return page && page->marks && (*page->marks)[address % Pages::kPageBytes / 4];
    }

    size_t cells() const {
        return pages_made_ * kLines + words_.live() * kWords + bytes_.live() * 4;
    }
    void visit_all(const std::function<void(History)>& visit) {
        for (Pages& pages : pages_) {
            pages.for_each([&](uint64_t, Page& page) {
                for (Cell& line : page.lines) {
                    update<kLineBytes>(line, 0, {0, kLineBytes}, [&](History history, Range) {
                        if (history != kNoHistory) visit(history);
                        return history;
                    });
                }
            });
        }
    }

private:
    using Cell = uint32_t;  // a history, or with kSplit the number of its parts
    static constexpr Cell kSplit = 1u << 31;
    static constexpr uint64_t kLineBytes = 64, kWords = kLineBytes / 4, kLines = 64;
    using Marks = std::bitset<kLines * kWords>;
    struct Page {
        std::array<Cell, kLines> lines{};
        std::unique_ptr<Marks> marks;
    };
    using Pages = PageTable<Page>;
    static_assert(kLines * kLineBytes == Pages::kPageBytes);

    Page& touch(Space space, uint64_t address) {
        if (Page* page = pages_[space.index].find(address)) return *page;
        ++pages_made_;
        return pages_[space.index].touch(address);
    }

    template <uint64_t kBytes>
    auto& parts_of() {
        if constexpr (kBytes == kLineBytes) {
            return words_;
        } else {
            return bytes_;
        }
    }

    template <uint64_t kBytes, typename Change>
    void update(Cell& cell, uint64_t first, Range range, Change&& change) {
        const Range own = Range::at(first, kBytes);
        const Range inside = own.common(range);
        if constexpr (kBytes == 1) {
            cell = change(cell, own);
        } else {
            constexpr uint64_t kPart = kBytes == kLineBytes ? 4 : 1;
            auto& pool = parts_of<kBytes>();
            if (!(cell & kSplit)) {
                if (inside.size() == kBytes) {
                    cell = change(cell, own);
                    return;
                }
                std::array<Cell, kBytes / kPart> parts;
                parts.fill(cell);
                cell = kSplit + pool.add(parts);
            }
            auto& parts = pool[cell - kSplit];
            for (uint64_t at = inside.begin / kPart * kPart; at < inside.end; at += kPart) {
                update<kPart>(parts[(at - first) / kPart], at, range, change);
            }
            // A sweep that has reached the end may have left them all alike.
            if (inside.end == own.end &&
                size_t(std::ranges::count(parts, parts[0])) == parts.size()) {
                pool.release(std::exchange(cell, parts[0]) - kSplit);
            }
        }
    }

    std::array<Pages, Space::kAll> pages_;
    size_t pages_made_ = 0;
    Pool<std::array<Cell, kWords>> words_;
    Pool<std::array<Cell, 4>> bytes_;
};

}  // namespace km::races
