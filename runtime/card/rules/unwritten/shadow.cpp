#include "card/rules/unwritten/shadow.hpp"

#include <algorithm>

namespace km::unwritten {

Shadow::Run Shadow::run_of(Range part, Mark mark) {
    const uint16_t begin = part.begin % Pages::kPageBytes;
    return {begin, uint16_t(begin + part.size()), mark};
}

std::span<const Shadow::Run> Shadow::overlapping(const Page& page, Run run) {
    const auto first = std::ranges::upper_bound(page, run.begin, {}, &Run::end);
    return {first, std::ranges::lower_bound(first, page.end(), run.end, {}, &Run::begin)};
}

bool Shadow::any_in_pages(Range range) const {
    bool found = false;
    Pages::for_each_part(range, [&](Range part) {
        const Page* page = pages_.find(part.begin);
        found |= page && !overlapping(*page, run_of(part, {})).empty();
    });
    return found;
}

bool Shadow::covers(Range range) const {
    for (uint64_t at = range.begin; at < range.end;) {
        const Page* page = pages_.find(at);
        const auto runs =
            page ? overlapping(*page, run_of(Range::at(at, 1), {})) : std::span<const Run>{};
        if (runs.empty()) return false;
        at = Pages::page_around(at).begin + runs.front().end;
    }
    return true;
}

Stretches Shadow::in(Range range) const {
    Stretches found;
    if (empty()) return found;
    Pages::for_each_part(range, [&](Range part) {
        const Page* page = pages_.find(part.begin);
        if (!page) return;
        const uint64_t base = Pages::page_around(part.begin).begin;
        for (const Run& run : overlapping(*page, run_of(part, {}))) {
            found.push_back({part.common({base + run.begin, base + run.end}), run.mark});
        }
    });
    return found;
}

void Shadow::set(Range range, Mark mark) {
    Pages::for_each_part(range, [&](Range part) {
        Page* page = pages_.find(part.begin);
        if (!page) {
            if (!mark.bits) return;
            page = &pages_.touch(part.begin);
            ++pages_used_;
        }
        put(*page, run_of(part, mark));
        if (page->empty()) {
            pages_.drop(part.begin);
            --pages_used_;
        }
    });
}

void Shadow::put(Page& page, Run run) {
    const std::span<const Run> old = overlapping(page, run);
    auto at = page.begin() + (old.data() - page.data());
    if (!run.mark.bits && old.empty()) return;
    // A loop that fills a page word by word only ever shortens one run.
    if (!run.mark.bits && at->begin >= run.begin && at->end > run.end) {
        at->begin = run.end;
        return;
    }
    std::array<Run, 3> pieces;
    size_t count = 0;
    if (!old.empty() && old.front().begin < run.begin) {
        pieces[count++] = {old.front().begin, run.begin, old.front().mark};
    }
    if (run.mark.bits) pieces[count++] = run;
    if (!old.empty() && old.back().end > run.end) {
        pieces[count++] = {run.end, old.back().end, old.back().mark};
    }
    at = page.erase(at, at + old.size());
    const size_t first = at - page.begin();
    page.insert(at, pieces.begin(), pieces.begin() + count);

    // Like neighbours become one, so that a copy word by word leaves one run.
    for (size_t i = std::min(first + count + 1, page.size()); i > std::max<size_t>(first, 1); --i) {
        Run &before = page[i - 2], &after = page[i - 1];
        if (before.end != after.begin || before.mark != after.mark) continue;
        before.end = after.end;
        page.erase(page.begin() + (i - 1));
    }
}

}  // namespace km::unwritten
