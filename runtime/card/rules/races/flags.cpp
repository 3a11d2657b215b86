#include "card/rules/races/flags.hpp"

namespace km::races {
namespace {

// A write lands from its first byte to its last, so a word near its end vouches for all of it.
Count vouched_for(Count number, Range written, uint64_t word) {
    return word + Causality::kMostSignalBytes >= written.end ? number : number - 1;
}

}  // namespace

Flag& Flags::add(Space space, uint64_t word) {
    Flag& flag = flags_[space.index][word];
    shadow_.set_flag(space, word, flag);
    std::map<uint64_t, Candidate>::node_type noted;
    if (space.is_l1()) noted = candidates_[space.index].extract(word);
    bool is_as_noted = !noted.empty();
    shadow_.update(space, Range::at(word, 4), [&](History history, Range) {
        const Deed* write = histories_.last_write(history);
        if (write && write->is_on_its_way()) write = histories_.write_before_last(history);
        // If that one is on its way too, it stands in for any that has landed before it.
        if (write) recall(flag, *write, word);
        is_as_noted =
            is_as_noted && write && (write->is_on_its_way() || write->begun == noted.mapped().last);
        return kNoHistory;
    });
    if (is_as_noted) flag = std::move(noted.mapped().flag);
    return flag;
}

// The write came before anybody knew the word for a flag.
void Flags::recall(Flag& flag, const Deed& write, uint64_t word) {
    Signal signal{causality_.actor_at(write.place).as_of(write.begun.count)};
    if (write.kind == Deed::kDeliver) {
        causality_.has_roundabout_news |= write.bytes > Causality::kMostSignalBytes;
        const Lane& lane = causality_.lane_of(write.place.core, write.place.role, write.noc);
        signal = over_the_noc(
            signal.known, lane, write.stream,
            vouched_for(write.done.count, Range::at(write.address, write.bytes), word));
    }
    signal.is_recalled = true;
    flag.add(std::move(signal));
}

// Whoever sees it knows that the writes before it have left, and that those to this place have
// come.
Signal Flags::over_the_noc(Clock known, const Lane& lane, Stream* stream, Count vouched) {
    for (const Slot slot : {lane.sent, lane.posted_sent, lane.heard}) known.raise({slot, vouched});
    const bool has_data = stream && stream->last_data > known[lane.landed];
    return {std::move(known), has_data ? causality_.seen(*stream, vouched) : Moment{}};
}

Signal Flags::signal_of(const Transfer& write, Node node, uint64_t word) {
    const Range bytes = write.remote_bytes();
    const Lane& lane = causality_.lane_of(write);
    const Flight& flight = causality_.flight_of(write);
    const bool may_vouch = lane.has_writes_unknown_to(flight.carried);
    Stream* stream = may_vouch ? &causality_.stream_of(write, node) : nullptr;
    Signal signal =
        over_the_noc(flight.carried, lane, stream, vouched_for(flight.number, bytes, word));
    signal.replaces = write.kind == Transfer::kWrite && bytes.contains(Range::at(word, 4));
    if (node.kind == Node::kCore) signal.value_before = machine_.cores[node.index].word(word);
    return signal;
}

// A poll that comes late must learn no more than one that had come early.
void Flags::note_candidate(const Transfer& write, Node node) {
    constexpr size_t kMostCandidates = 8;
    auto& candidates = candidates_[node.index];
    if (candidates.size() == kMostCandidates && !candidates.contains(write.remote)) {
        candidates.erase(std::ranges::min_element(
            candidates, {}, [](const auto& entry) { return entry.second.flag.signals(); }));
    }
    Candidate& candidate = candidates[write.remote];
    candidate.flag.add(signal_of(write, node, write.remote));
    candidate.last = causality_.flight_of(write).issued;
}

void Flags::land(const Transfer& transfer, Node node) {
    const Range bytes = transfer.remote_bytes();
    const Space space = Space::of(node);
    if (!machine_.memory->backing({node, bytes.begin}, bytes.size())) return;
    const bool sets_a_word =
        transfer.kind == Transfer::kWrite && bytes.size() == 4 && bytes.begin % 4 == 0;
    if (sets_a_word && space.is_l1() && !has(space, bytes.begin)) {
        return note_candidate(transfer, node);
    }
    for_each(space, bytes, [&](uint64_t word, Flag& flag) {
        causality_.has_roundabout_news |=
            transfer.kind == Transfer::kRead || transfer.bytes > Causality::kMostSignalBytes;
        if (transfer.kind == Transfer::kRead) {
            return flag.add_all_to(causality_.flight_of(transfer).tagged->fetched);
        }
        Signal signal = signal_of(transfer, node, word);
        if (space.is_l1()) doubts_.signalled(node.index, flag, signal, transfer.value);
        flag.add(std::move(signal));
    });
}

}  // namespace km::races
