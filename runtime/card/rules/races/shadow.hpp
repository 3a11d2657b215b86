// The history of every byte. A 64-byte line has one cell until its words differ, and a word has one
// until its bytes do.
#pragma once

#include "card/rules/races/history.hpp"

namespace km::races {

class Flag;

class Shadow {
public:
    static constexpr uint64_t kLineBytes = 64, kWords = kLineBytes / 4, kLines = 64;
    static constexpr uint64_t kPageBytes = kLines * kLineBytes;
    using Cell = uint32_t;  // a history, or with kSplit the number of its parts
    using PageFlags = std::array<Flag*, kPageBytes / 4>;
    struct Page {
        std::array<Cell, kLines> lines{};
        std::unique_ptr<PageFlags> flags;
    };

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
    // The same for a long range. `change` also says whether it will do alike to the next line,
    // if that has the same history.
    template <typename Change>
    void sweep(Space space, Range range, Change&& change) {
        std::optional<History> before;
        History after = kNoHistory;
        const auto step = [&](History history, Range part) {
            if (history == before) return after;
            const Histories::Change made = change(history, part);
            before = made.depends_on_values ? std::nullopt : std::optional(history);
            return after = made.history;
        };
        Pages::for_each_part(range, [&](Range part) {
            Page& page = touch(space, part.begin);
            for (uint64_t line = part.begin / kLineBytes; line * kLineBytes < part.end; ++line) {
                update<kLineBytes>(page.lines[line % kLines], line * kLineBytes, part, step);
                const Cell same = before.value_or(kSplit), changed = after;
                for (const uint64_t whole = part.end / kLineBytes;
                     line + 1 < whole && page.lines[(line + 1) % kLines] == same;) {
                    page.lines[++line % kLines] = changed;
                }
            }
        });
    }
    // The same, for bytes that have a history, and no others.
    template <typename Change>
    void revise(Space space, Range range, Change&& change) {
        Pages::for_each_part(range, [&](Range part) {
            if (pages_[space.index].find(part.begin)) sweep(space, part, change);
        });
    }

    // Makes a change that has been made before, if those words lie so that it takes no work.
    bool repeat(Page& page, uint64_t address, uint32_t bytes, History before, History after) {
        if (page.flags && (*page.flags)[address % kPageBytes / 4]) return false;
        const Cell line = page.lines[address / kLineBytes % kLines];
        if (!(line & kSplit)) return line == after;
        Cell* const word = &words_[line - kSplit][address % kLineBytes / 4];
        Cell* const last = word + (bytes == 8);
        if (*word != *last) return false;
        if (*word == after) return true;
        if (*word != before || bytes < 4 || (address + bytes) % kLineBytes == 0) return false;
        *word = *last = after;
        return true;
    }

    Page& touch(Space space, uint64_t address) {
        if (Page* page = pages_[space.index].find(address)) return *page;
        ++pages_made_;
        return pages_[space.index].touch(address);
    }

    // Null unless that word has been found to be a flag.
    Flag* flag_at(Space space, uint64_t address) const {
        const Page* page = pages_[space.index].find(address);
        return page && page->flags ? (*page->flags)[address % kPageBytes / 4] : nullptr;
    }
    void set_flag(Space space, uint64_t word, Flag& flag) {
        auto& flags = touch(space, word).flags;
        if (!flags) flags = std::make_unique<PageFlags>();
        (*flags)[word % kPageBytes / 4] = &flag;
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
    static constexpr Cell kSplit = 1u << 31;
    using Pages = PageTable<Page>;
    static_assert(kPageBytes == Pages::kPageBytes);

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
