#include "card/rules/races/history.hpp"

#include <set>

namespace km::races {
namespace {

constexpr uint32_t kFewReads = 8;

bool precedes(const Deed& earlier, const Deed& later, const Clock& known) {
    if (earlier.kind == Deed::kFlush && !later.place.on_grid()) return true;
    return (earlier.stream && earlier.stream == later.stream) || earlier.is_known_to(known);
}

}  // namespace

// Bytes whose pasts have come together again must get the very same history, to share a cell.
History Histories::entered(const Entry& entry) {
    History& recent = recent_[(entry.deed + entry.next * 5 + entry.replaced * 11) % recent_.size()];
    const Entry& old = entries_[recent];
    if (old.deed == entry.deed && old.next == entry.next && old.replaced == entry.replaced)
        return recent;
    ++made_;
    return recent = entries_.add(entry);
}

History Histories::with_read(History rest, DeedId read) {
    const Entry next = entries_[rest];
    return entered({read, rest, next.writes, 0, uint16_t(next.reads + 1), next.reads_when_thinned});
}

History Histories::with_write(History rest, DeedId write, DeedId replaced) {
    const History history = entered({write, rest, kNoHistory, replaced});
    return entries_[history].writes = history;
}

// Whatever follows a read also follows the reads that it knew of, and the earlier of its series.
History Histories::thinned(History history, const Clock& known) {
    const History writes = entries_[history].writes;
    std::vector<DeedId> kept;
    std::set<std::pair<uint32_t, const Tagged*>> series;
    for (History at = history; at != writes; at = entries_[at].next) {
        const Deed& read = deeds_[entries_[at].deed];
        if (read.kind == Deed::kFlush ||
            (!read.is_known_to(known) && series.insert(read.series()).second)) {
            kept.push_back(entries_[at].deed);
        }
    }
    History result = writes;
    for (auto read = kept.rbegin(); read != kept.rend(); ++read) result = with_read(result, *read);
    if (result != writes) entries_[result].reads_when_thinned = kept.size();
    return result;
}

History Histories::after_read(History before, DeedId read, const Clock& known, Judge& judge) {
    const Entry first = entries_[before];
    if (first.deed == read) return before;
    const Deed& later = deeds_[read];
    if (Deed* last = last_write(before)) {
        const auto is_before = [&](const Deed& write) { return precedes(write, later, known); };
        const Deed* seen = is_before(*last) ? last : find(first.writes, is_before);
        seen ? judge.ordered(*seen) : judge.unordered(*last);
        if (seen && later.kind == Deed::kFetch && !last->place.on_grid()) {
            Deed* flush = find(before, [](const Deed& deed) { return deed.kind == Deed::kFlush; });
            if (flush && !is_before(*flush)) judge.unordered(*flush);
        }
    }
    History rest = before;
    if (first.reads > 2 * first.reads_when_thinned + kFewReads) {
        rest = thinned(before, known);
    } else if (const Deed& other = deeds_[first.deed]; first.reads && other.kind != Deed::kFlush) {
        if (other.series() == later.series() || other.is_known_to(known)) rest = first.next;
    }
    return with_read(rest, read);
}

Histories::Change Histories::after_write(History before, DeedId write, const Clock& known,
                                         Judge& judge) {
    if (entries_[before].deed == write) return {before};
    const Deed& later = deeds_[write];
    const Entry last = entries_[entries_[before].writes];
    // Either order of two like writes gives the same bytes, unless one can be overtaken by what
    // the other replaced.
    const bool may_be_alike = !last.replaced || precedes(deeds_[last.replaced], later, known);
    std::vector<DeedId> alike;
    bool compared = false;
    // A line that stores again mostly stores the same.
    bool repeats = later.kind == Deed::kStore && deeds_[last.deed].place.site == later.place.site;
    for (History at = before; at != kNoHistory; at = entries_[at].next) {
        Deed& earlier = deeds_[entries_[at].deed];
        if (precedes(earlier, later, known)) {
            judge.ordered(earlier);
            continue;
        }
        if (earlier.kind == Deed::kSend && earlier.is_by(later.place) &&
            judge.stores_what_is_there()) {
            return {before, true};
        }
        compared |= earlier.writes();
        if (!earlier.writes() || !may_be_alike || !judge.agrees_with(earlier)) {
            judge.unordered(earlier);
        } else if (earlier.done.slot != later.done.slot) {
            alike.push_back(entries_[at].deed);
        } else {
            repeats = true;
        }
    }
    const DeedId replaced = repeats || !alike.empty() ? last.replaced : last.deed;
    History history = kNoHistory;
    for (const DeedId other : alike) history = with_write(history, other, replaced);
    return {with_write(history, write, replaced), compared};
}

History Histories::after_flush(History before, DeedId flush) {
    const Deed* last = last_write(before);
    const bool is_dirty = last && !last->place.on_grid() &&
                          !find(before, [](const Deed& deed) { return deed.kind == Deed::kFlush; });
    return is_dirty ? with_read(before, flush) : before;
}

Deed* Histories::find(History history, const std::function<bool(const Deed&)>& test) {
    for (History at = history; at != kNoHistory; at = entries_[at].next) {
        if (Deed& deed = deeds_[entries_[at].deed]; test(deed)) return &deed;
    }
    return nullptr;
}

size_t Histories::collect(
    const std::function<void(const std::function<void(History)>&)>& visit_all) {
    deeds_.unmark_all();
    entries_.unmark_all();
    visit_all([&](History history) {
        for (History at = history; entries_.mark(at); at = entries_[at].next) {
            deeds_.mark(entries_[at].deed);
            deeds_.mark(entries_[at].replaced);
        }
    });
    deeds_.sweep();
    entries_.sweep();
    recent_ = {};
    made_ = 0;
    return deeds_.live() + entries_.live();
}

}  // namespace km::races
