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
    shadow_.update(space, Range::at(word, 4), [&](History history, Range) {
        const Deed* write = histories_.last_write(history);
        if (write && write->is_on_its_way()) write = histories_.write_before_last(history);
        if (write && !write->is_on_its_way()) recall(flag, *write, word);
        return kNoHistory;
    });
    return flag;
}

// The write came before anybody knew the word for a flag.
void Flags::recall(Flag& flag, const Deed& write, uint64_t word) {
    Signal signal{causality_.actor_at(write.place).as_of(write.begun.count)};
    if (write.kind == Deed::kDeliver) {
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

void Flags::land(const Transfer& transfer, Node node) {
    const Range bytes = transfer.remote_bytes();
    if (!machine_.memory->backing({node, bytes.begin}, bytes.size())) return;
    for_each(Space::of(node), bytes, [&](uint64_t word, Flag& flag) {
        Lane& lane = causality_.lane_of(transfer);
        if (transfer.kind == Transfer::kRead) return flag.add_all_to(lane.fetched);
        const Flight& flight = causality_.flight_of(transfer);
        const bool may_vouch = lane.has_writes_unknown_to(flight.carried);
        Stream* stream = may_vouch ? &causality_.stream_of(transfer, node) : nullptr;
        Signal signal =
            over_the_noc(flight.carried, lane, stream, vouched_for(flight.number, bytes, word));
        signal.replaces = transfer.kind == Transfer::kWrite && bytes.contains(Range::at(word, 4));
        if (node.kind == Node::kCore) {
            signal.value_before = machine_.cores[node.index].word(word);
            doubts_.signalled(node.index, flag, signal, transfer.value);
        }
        flag.add(std::move(signal));
    });
}

}  // namespace km::races
