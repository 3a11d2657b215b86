#include "card/rules/races/accesses.hpp"

namespace km::races {
namespace {

uint64_t key_of(History history, DeedId deed) { return uint64_t{history} << 32 | deed; }

}  // namespace

// Judges what one access meets in one cell.
class Accesses::Judge final : public Histories::Judge {
public:
    Judge(Accesses& owner, Space space, Range part, DeedId deed, const Clock& known)
        : owner_(owner), space_(space), part_(part), later_(owner.histories[deed]), known_(known) {}

    void ordered(const Deed& earlier) override {
        if (earlier.place.core != later_.place.core)
            owner_.doubts_.relies(race_with(earlier), known_);
    }
    void unordered(const Deed& earlier) override {
        has_met_a_race = true;
        if (reports) owner_.reporter_.unordered(race_with(earlier), known_);
    }
    bool agrees_with(const Deed& write) override {
        if (later_.kind == Deed::kPack) return false;
        const Bytes ours = stored ? bytes_of(*stored) : carried_by(later_);
        if (write.is_on_its_way()) return ours == carried_by(write);
        if (held) return ours == bytes_of(held());
        // A thread's store may still be in its cache.
        return write.place.on_grid() && ours == bytes_at({space_.node(), part_.begin});
    }
    bool stores_what_is_there() override { return stored && bytes_of(*stored) == bytes_of(held()); }

    bool reports = true, has_met_a_race = false;
    // For a CPU's store: its bytes in this cell, and what the cell holds.
    std::optional<uint64_t> stored;
    std::function<uint32_t()> held;

private:
    using Bytes = std::array<uint8_t, 64>;

    Race race_with(const Deed& earlier) const { return {earlier, later_, space_, part_.begin}; }

    Bytes bytes_of(uint64_t value) const {
        Bytes bytes{};
        std::memcpy(bytes.data(), &value, part_.size());
        return bytes;
    }
    Bytes bytes_at(Location location) const {
        Bytes bytes{};
        const Backing backing = owner_.machine_.memory->backing(location, part_.size());
        if (backing) backing.read(std::span(bytes).first(part_.size()));
        return bytes;
    }
    // What a transfer will leave in this cell.
    Bytes carried_by(const Deed& deed) const {
        const Transfer& transfer = *deed.flight->transfer;
        if (transfer.kind == Transfer::kRead) {
            if (transfer.nodes.empty()) return {};
            return bytes_at(
                {transfer.nodes.front(), transfer.remote + part_.begin - *transfer.local});
        }
        const uint64_t offset = part_.begin - transfer.remote;
        if (!transfer.local) return bytes_of(transfer.value >> offset * 8);
        if (transfer.payload.empty()) {
            return bytes_at({Node::core(deed.place.core), *transfer.local + offset});
        }
        Bytes bytes{};
        std::memcpy(bytes.data(), &transfer.payload[offset], part_.size());
        return bytes;
    }

    Accesses& owner_;
    const Space space_;
    const Range part_;
    const Deed& later_;
    const Clock& known_;
};

void Accesses::read(Space space, Range bytes, DeedId deed, const Clock& known) {
    shadow.sweep(space, bytes, [&](History history, Range part) {
        Judge judge(*this, space, part, deed, known);
        return Histories::Change{histories.after_read(history, deed, known, judge)};
    });
}

void Accesses::write(Space space, Range bytes, DeedId deed, const Clock& known) {
    shadow.sweep(space, bytes, [&](History history, Range part) {
        Judge judge(*this, space, part, deed, known);
        return histories.after_write(history, deed, known, judge);
    });
}

void Accesses::use_counter(Space space, Range bytes, const Deed& deed, const Clock& known) {
    const Deed::Kind rival = deed.kind == Deed::kLoad ? Deed::kIncrement : Deed::kLoad;
    const Deed* earlier = histories.find(shadow.at(space, bytes.begin), [&](const Deed& other) {
        return other.kind == rival && !other.is_known_to(known);
    });
    if (earlier) reporter_.unordered({*earlier, deed, space, bytes.begin}, known);
    tidy();
    read(space, bytes, histories.add(deed), known);
}

void Accesses::flush(Space space, Range bytes, DeedId deed) {
    shadow.revise(space, bytes, [&](History history, Range) {
        return Histories::Change{histories.after_flush(history, deed)};
    });
}

std::optional<Accesses::Step> Accesses::load(Space space, Range bytes, DeedId deed,
                                             const Clock& known) {
    Step step;
    bool is_ordered = true;
    shadow.update(space, bytes, [&](History history, Range part) {
        const uint64_t key = key_of(history, deed);
        Memo& memo = memo_for(key);
        if (memo.key != key) {
            Judge judge(*this, space, part, deed, known);
            judge.reports = false;
            const History after = histories.after_read(history, deed, known, judge);
            is_ordered &= !judge.has_met_a_race;
            if (judge.has_met_a_race) return history;
            memo = {key, after};
        }
        step = {history, memo.after};
        return memo.after;
    });
    return is_ordered ? std::optional(step) : std::nullopt;
}

std::optional<Accesses::Step> Accesses::store(Space space, Range bytes, DeedId deed,
                                              const Clock& known, uint64_t value,
                                              const std::function<uint32_t(uint64_t)>& held) {
    std::optional<Step> step;
    shadow.update(space, bytes, [&](History history, Range part) {
        const uint64_t key = key_of(history, deed);
        Memo& memo = memo_for(key);
        if (memo.key != key) {
            const uint64_t offset = part.begin - bytes.begin;
            Judge judge(*this, space, part, deed, known);
            judge.stored = value >> offset * 8;
            judge.held = [&] { return held(offset); };
            const auto [after, depends_on_values] =
                histories.after_write(history, deed, known, judge);
            if (depends_on_values) return after;
            memo = {key, after};
        }
        step = {history, memo.after};
        return memo.after;
    });
    return step;
}

const Deed* Accesses::blame(Space space, Range bytes,
                            const std::function<bool(const Deed&)>& test) {
    const Deed* first = nullptr;
    shadow.revise(space, bytes, [&](History history, Range) {
        if (Deed* deed = histories.find(history, test)) {
            if (!first) first = deed;
            deed->is_blamed = true;
        }
        return Histories::Change{history};
    });
    return first;
}

// The work of a collection is spread over at least as many new entries as it had to visit.
void Accesses::collect() {
    const size_t live = histories.collect([&](const auto& visit) { shadow.visit_all(visit); });
    collect_after_ = kFewestToCollect + live + shadow.cells() / 4;
    std::ranges::fill(memos_, Memo{});
    causality_.end_all_stretches();
}

}  // namespace km::races
