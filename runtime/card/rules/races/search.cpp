// The search for races: every access meets the history of its bytes, and what its CPU knows.
#include "card/rules/races/deeds_of_cpus.hpp"
#include "card/rules/races/loads_and_stores.hpp"
#include "card/rules/races/polls.hpp"
#include "card/rules/watch.hpp"
#include "card/x280/threads.hpp"

namespace km::races {
namespace {

class Search final : public Observer {
public:
    explicit Search(Machine& owner) : Observer(owner), causality_(owner.unit<Causality>()) {
        machine.access_observers.push_back(&loads_and_stores_);
    }

    void on_access(Cpu& cpu, Access& access) override {
        if (cpu.halted()) return;
        const Space space{cpu.core->index};
        switch (access.means) {
            case Access::kAwait: return flags_.make(space, access.bytes);
            case Access::kNocRead:
            case Access::kNocWrite: return start(*transfer_);
            case Access::kUnpack:
            case Access::kPack: return use_tile(cpu, access);
            default: return;
        }
    }

    // The rules about addresses speak first, on the access to its local bytes.
    void on_transfer(const Transfer& transfer) override { transfer_ = &transfer; }
    void on_issued(const Transfer& transfer) override {
        if (!transfer.local) start(transfer);
    }
    void on_landing(const Transfer& transfer, Node node) override { flags_.land(transfer, node); }

    void on_word_set(Cpu& cpu, uint32_t address) override {
        if (kL1.contains(address)) flags_.at({cpu.core->index}, address);
    }

    void on_word_awaited(Cpu& cpu, uint32_t address, uint32_t wanted, abi::WordTest test) override {
        Flag& flag = flags_.at({cpu.core->index}, address);
        flag.is_looked_at = true;
        Actor& actor = causality_.actor_of(cpu);
        const uint64_t count = flag.needed_by(actor, [&](uint32_t value) {
            return test == abi::kEquals ? value == wanted : value >= wanted;
        });
        if (test == abi::kEquals) return doubts_.show(cpu.core->index, actor, flag, count);
        doubts_.wait(machine.place_of(cpu), actor, flag, count, wanted, cpu.core->word(address));
    }

    void on_buffer_call(Cpu& cpu, BufferCall call, uint32_t index, uint32_t pages) override {
        const BufferSpec* buffer = cpu.part().buffer(index);
        const bool pushes = call == BufferCall::kPush;
        if (!buffer || !is_mover(cpu.role) || (!pushes && call != BufferCall::kPop)) return;
        const Clock& known = causality_.actor_of(cpu).clock();
        const auto is_busy = [&](uint32_t noc) {
            const Lane& lane = causality_.lane_of(cpu.core->index, cpu.role, noc);
            if (pushes) return !known.knows({lane.read, lane.reads});
            return !known.knows({lane.sent, lane.last_unposted}) ||
                   lane.last_posted > known[lane.posted_sent];
        };
        if (!is_busy(0) && !is_busy(1)) return;
        const uint32_t offset = (pushes ? cpu.write_offset : cpu.read_offset)[index];
        const Range bytes =
            Range::at(buffer->address + offset, uint64_t{pages} * buffer->page_bytes);
        const Deed* pending =
            accesses_.blame({cpu.core->index}, bytes.common(kL1), [&](const Deed& deed) {
                return deed.kind == (pushes ? Deed::kFill : Deed::kSend) &&
                       deed.place.role == cpu.role && !deed.is_known_to(known);
            });
        if (pending) reporter_.handed_over(cpu, *pending, call, index, pages);
    }

    void on_flush(x280::Core& core, Range bytes) override {
        const Space space = Space::of(Node::bank(x280::bank_of(core.cluster->number)));
        Actor& actor = causality_.actor_of(core);
        accesses_.tidy();
        accesses_.flush(
            space, bytes,
            accesses_.histories.add(begin(Deed::kFlush, core, actor, site_of(machine, core), 0)));
        // A flag that the thread has stored reaches kernels only now.
        flags_.for_each(space, bytes, [&](uint64_t, Flag& flag) {
            if (std::exchange(flag.is_cached, false)) flag.add_from(actor, 0, false);
        });
    }

private:
    // Calls `visit(part)` for the bytes between the flags, and `visit_flag(word, flag)` for those.
    template <typename Visit, typename VisitFlag>
    void around_flags(Space space, Range bytes, Visit visit, VisitFlag visit_flag) {
        flags_.for_each(space, bytes, [&](uint64_t word, Flag& flag) {
            if (word > bytes.begin) visit(Range{bytes.begin, word});
            visit_flag(word, flag);
            bytes.begin = word + 4;
        });
        if (!bytes.empty()) visit(bytes);
    }

    void use_tile(Cpu& cpu, const Access& access) {
        const Space space{cpu.core->index};
        Actor& actor = causality_.actor_of(cpu);
        accesses_.tidy();
        const Deed::Kind kind = access.writes() ? Deed::kPack : Deed::kUnpack;
        const DeedId deed = accesses_.histories.add(
            begin(kind, cpu, actor, site_of(machine, cpu), access.bytes.size()));
        if (!access.writes()) return accesses_.read(space, access.bytes, deed, actor.clock());
        around_flags(
            space, access.bytes,
            [&](Range part) { accesses_.write(space, part, deed, actor.clock()); },
            [&](uint64_t word, Flag& flag) { flag.add_from(actor, cpu.core->word(word), true); });
    }

    void increment(const Transfer& transfer, Space space, const Clock& known) {
        const Range word = transfer.remote_bytes();
        if (flags_.is_declared(space, word.begin)) return;
        const Moment issued = causality_.flight_of(transfer).issued;
        const Deed deed{.kind = Deed::kIncrement,
                        .bytes = 4,
                        .begun = issued,
                        .done = issued,
                        .place = place_of(*transfer.cpu, transfer.site),
                        .command = transfer.cpu->command};
        // The first makes the word a flag, and must follow what its core did with it until then.
        if (!flags_.has(space, word.begin)) {
            const Deed* earlier = accesses_.histories.find(
                accesses_.shadow.at(space, word.begin), [&](const Deed& other) {
                    return (other.kind == Deed::kStore || other.kind == Deed::kLoad) &&
                           !other.is_known_to(known);
                });
            if (earlier) reporter_.unordered({*earlier, deed, space, word.begin}, known);
            flags_.make(space, word);
        }
        if (space.is_l1()) accesses_.use_counter(space, word, deed, known);
    }

    void start(const Transfer& transfer) {
        const Cpu& cpu = *transfer.cpu;
        const Flight& flight = causality_.flight_of(transfer);
        const Lane& lane = causality_.lane_of(transfer);
        const Clock& known = causality_.actor_of(cpu).clock();
        const bool reads = transfer.kind == Transfer::kRead;
        const Range relay = machine.program.relay_bytes;
        if (!reads && relay.contains(transfer.remote)) return;
        accesses_.tidy();
        const auto deed_of = [&](Deed::Kind kind, Slot slot, Stream* stream = nullptr) {
            return accesses_.histories.add({.kind = kind,
                                            .noc = uint8_t(transfer.noc),
                                            .is_posted = transfer.posted,
                                            .bytes = transfer.bytes,
                                            .address = uint32_t(transfer.remote),
                                            .begun = flight.issued,
                                            .done = {slot, flight.number},
                                            .place = place_of(cpu, transfer.site),
                                            .command = cpu.command,
                                            .flight = &flight,
                                            .tagged = flight.tagged,
                                            .stream = stream});
        };
        const auto write = [&](Space space, Range bytes, Deed::Kind kind, Slot slot,
                               Stream* stream) {
            DeedId deed = 0;
            const auto write_part = [&](Range part) {
                if (!deed) deed = deed_of(kind, slot, stream);
                accesses_.write(space, part, deed, known);
            };
            around_flags(space, bytes, write_part, [](uint64_t, Flag&) {});
            return deed != 0;
        };

        const Space here{cpu.core->index};
        if (transfer.local && !reads && !relay.contains(*transfer.local)) {
            const Slot slot = transfer.posted ? lane.posted_sent : lane.sent;
            accesses_.read(here, transfer.local_bytes(), deed_of(Deed::kSend, slot), known);
        }
        const Range remote = transfer.remote_bytes();
        const bool is_small = transfer.bytes <= Causality::kMostSignalBytes;
        for (const Node node : transfer.nodes) {
            if (!machine.memory->backing({node, remote.begin}, remote.size())) continue;
            const Space there = Space::of(node);
            if (reads) {
                const bool may_poll = is_small && !flags_.has(there, remote.begin);
                if (may_poll && polling_reads_.polls(transfer.site,
                                                     [&] { return is_poll(machine, transfer); })) {
                    flags_.make(there, remote);
                }
                accesses_.read(there, remote, deed_of(Deed::kFetch, lane.read), known);
                continue;
            }
            if (transfer.kind == Transfer::kAtomic) {
                increment(transfer, there, known);
                if (!lane.has_writes_unknown_to(known)) continue;
            }
            Stream& stream = causality_.stream_of(transfer, node);
            if (write(there, remote, Deed::kDeliver, lane.landed, &stream))
                stream.last_data = flight.number;
            if (is_small) stream.last_signal = flight.number;
        }
        if (reads) write(here, transfer.local_bytes(), Deed::kFill, lane.read, nullptr);
    }

    Causality& causality_;
    Reporter reporter_{machine, causality_};
    Doubts doubts_{reporter_};
    Accesses accesses_{machine, causality_, reporter_, doubts_};
    Flags flags_{machine, causality_, accesses_.histories, accesses_.shadow, doubts_};

    LoadsAndStores loads_and_stores_{machine, causality_, accesses_, flags_, doubts_, reporter_};
    PollingSites polling_reads_;
    const Transfer* transfer_ = nullptr;
};

const Watch<Search> kSearch{Watcher::kRaces};

}  // namespace
}  // namespace km::races
