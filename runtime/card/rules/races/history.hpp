// The accesses to some bytes that a later one could race with: the last write, and the reads since.
// Histories never change, so bytes with the same past share one.
#pragma once

#include <functional>

#include "card/rules/races/deed.hpp"

namespace km::races {

using DeedId = uint32_t;
using History = uint32_t;
constexpr History kNoHistory = 0;

// Numbered things that are reused once a sweep finds them unmarked. Number 0 is nothing.
template <typename Item>
class Pool {
public:
    Item& operator[](uint32_t id) { return items_[id]; }
    size_t live() const { return items_.size() - free_.size(); }

    uint32_t add(const Item& item) {
        if (free_.empty()) {
            items_.push_back(item);
            return items_.size() - 1;
        }
        const uint32_t id = free_.back();
        free_.pop_back();
        items_[id] = item;
        return id;
    }
    void release(uint32_t id) { free_.push_back(id); }

    void unmark_all() { marks_.assign(items_.size(), false); }
    // False if there was nothing to do.
    bool mark(uint32_t id) { return id != 0 && !std::exchange(marks_[id], true); }
    void sweep() {
        free_.clear();
        for (uint32_t id = items_.size() - 1; id > 0; --id) {
            if (!marks_[id]) free_.push_back(id);
        }
    }

private:
    std::vector<Item> items_{1};
    std::vector<uint32_t> free_;
    std::vector<uint8_t> marks_;
};

class Histories {
public:
    // What is to be made of each earlier access that the new one meets.
    class Judge {
    public:
        virtual void ordered(const Deed& earlier) = 0;
        virtual void unordered(const Deed& earlier) = 0;
        // Whether the new write puts there what that one did.
        virtual bool agrees_with(const Deed& write) = 0;
        virtual bool stores_what_is_there() = 0;

    protected:
        ~Judge() = default;
    };
    struct Change {
        History history;
        bool depends_on_values = false;
    };

    DeedId add(const Deed& deed) {
        ++made_;
        return deeds_.add(deed);
    }
    Deed& operator[](DeedId id) { return deeds_[id]; }

    History after_read(History before, DeedId read, const Clock& known, Judge& judge);
    Change after_write(History before, DeedId write, const Clock& known, Judge& judge);
    History after_flush(History before, DeedId flush);

    // Null if there is none.
    Deed* last_write(History history) { return deed_at(entries_[entries_[history].writes].deed); }
    Deed* write_before_last(History history) {
        return deed_at(entries_[entries_[history].writes].replaced);
    }
    Deed* find(History history, const std::function<bool(const Deed&)>& test);

    size_t made() const { return made_; }
    // Forgets whatever `visit_all` does not show to its argument. Returns how much is left.
    size_t collect(const std::function<void(const std::function<void(History)>&)>& visit_all);

private:
    // Reads come first. There are several writes only if they were unordered and alike.
    struct Entry {
        DeedId deed = 0;
        History next = kNoHistory;
        History writes = kNoHistory;
        DeedId replaced = 0;  // by this write
        uint16_t reads = 0, reads_when_thinned = 0;
    };

    Deed* deed_at(DeedId id) { return id ? &deeds_[id] : nullptr; }
    History entered(const Entry& entry);
    History with_read(History rest, DeedId read);
    History with_write(History rest, DeedId write, DeedId replaced);
    History thinned(History history, const Clock& known);

    Pool<Deed> deeds_;
    Pool<Entry> entries_;
    std::array<History, 32> recent_{};
    size_t made_ = 0;  // since the last collection
};

}  // namespace km::races
