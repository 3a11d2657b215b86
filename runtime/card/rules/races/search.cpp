// The search for races: every access meets the history of its bytes, and what its CPU knows.
#include "card/rules/races/accesses.hpp"
#include "card/rules/races/flags.hpp"
#include "card/rules/races/polls.hpp"
#include "card/rules/watch.hpp"
#include "card/x280/threads.hpp"

namespace km::races {
namespace {

class Search final : public Observer, public AccessObserver {
public:
    explicit Search(Machine& owner) : Observer(owner), causality_(owner.unit<Causality>()) {
        machine.access_observers.push_back(this);
    }

    void on_load_or_store(Cpu& cpu, const BusRequest& request) override {
        // Code and arguments never change.
        if (request.address < machine.program.data_base &&
            !Flags::kOfRuntime.contains(request.address)) {
            return;
        }
        use(cpu, {cpu.core->index}, request.address, request);
    }

    void on_load_or_store(x280::Core& core, const BusRequest& request) override {
        const uint32_t cluster = core.cluster->number;
        if (!area_ || !area_->bytes.contains(request.address) || area_cluster_ != cluster) {
            area_ = core.cluster->memory.area_at(request.address);
            area_cluster_ = cluster;
        }
        if (area_->kind == x280::Area::kRegion) {
            const uint64_t address = area_->dram_address + (request.address - area_->bytes.begin);
            use(core, Space::of(Node::bank(x280::bank_of(cluster))), address, request);
        } else if (area_->kind == x280::Area::kGlobals || area_->kind == x280::Area::kStack) {
            use(core, Space::of_cluster(cluster), request.address, request);
        }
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
        Actor& actor = causality_.actor_of(cpu);
        const uint64_t count = flag.needed_by(actor, [&](uint32_t value) {
            return test == abi::kEquals ? value == wanted : value >= wanted;
        });
        if (test == abi::kEquals) return flag.show(actor, count);
        doubts_.wait(machine.place_of(cpu), actor, flag, count, wanted, cpu.core->word(address));
    }

    void on_buffer_call(Cpu& cpu, BufferCall call, uint32_t index, uint32_t pages) override {
        const BufferSpec* buffer = machine.program.buffer(index);
        const bool pushes = call == BufferCall::kPush;
        if (!buffer || !is_mover(cpu.role) || (!pushes && call != BufferCall::kPop)) return;
        const Clock& known = causality_.actor_of(cpu).clock();
        const auto is_busy = [&](uint32_t noc) {
            const Lane& lane = causality_.lane_of(cpu.core->index, cpu.role, noc);
            if (pushes) return !known.knows({lane.read, lane.reads});
            return !known.knows({lane.sent, lane.writes}) ||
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
        accesses_.flush(space, bytes,
                        accesses_.histories.add(begin(Deed::kFlush, core, site_of(core), 0)));
        // A flag that the thread has stored reaches kernels only now.
        flags_.for_each(space, bytes, [&](uint64_t, Flag& flag) {
            if (std::exchange(flag.is_cached, false)) flag.add_from(actor, 0, false);
        });
    }

private:
    // What one CPU last did at one instruction.
    struct Seat {
        uint64_t key = 0;
        uint64_t stretch = 0;
        uint64_t address = 0;
        Site site = kNoSite;
        DeedId deed = 0;
    };
    using Seats = std::array<Seat, 256>;
    struct SiteFacts {
        bool polls = false;
        bool is_atomic = false;  // a load or a store, by the fence that goes with it
        uint64_t suspicions = 0;
    };

    Site site_of(const Cpu& cpu) { return machine.site_of(cpu); }
    Site site_of(const x280::Core& core) { return x280::Threads::of(machine)->site_of(core); }
    static Place place_of(const Cpu& cpu, Site site) {
        return {cpu.core->index, cpu.role, site, cpu.time};
    }
    static Place place_of(const x280::Core& core, Site site) {
        Place place = x280::Threads::place_of(core, site);
        place.time = core.now();
        return place;
    }

    SiteFacts& facts_of(Site site) {
        if (site >= site_facts_.size()) site_facts_.resize(site + 1);
        return site_facts_[site];
    }

    // A trial takes a while, so a site that keeps failing it is tried ever more rarely.
    template <typename Trial>
    bool polls(Site site, Trial trial) {
        SiteFacts& facts = facts_of(site);
        if (!facts.polls && std::has_single_bit(++facts.suspicions)) facts.polls = trial();
        return facts.polls;
    }

    template <typename AnyCpu>
    Deed begin(Deed::Kind kind, const AnyCpu& cpu, Site site, uint32_t bytes) {
        Actor& actor = causality_.actor_of(cpu);
        Deed deed{
            .kind = kind, .bytes = bytes, .begun = actor.step(), .place = place_of(cpu, site)};
        deed.done = deed.begun;
        if constexpr (std::is_same_v<AnyCpu, Cpu>) deed.command = cpu.command;
        if (deed.writes()) actor.remember();
        return deed;
    }

    template <typename AnyCpu>
    Seat& seat_of(const AnyCpu& cpu, const Actor& actor, const BusRequest& request) {
        auto& seats = seats_[causality_.number_of(actor)];
        if (!seats) seats = std::make_unique<Seats>();
        uint64_t key = uint64_t{cpu.pc} << 1 | request.writes;
        const size_t depth = std::min<size_t>(cpu.callers.size(), 8);
        for (const auto caller : std::span(cpu.callers).last(depth)) key = key * 1'000'003 + caller;
        Seat& seat = (*seats)[cpu.pc / 4 % seats->size()];
        if (seat.key == key) return seat;
        seat = {.key = key, .site = site_of(cpu)};
        SiteFacts& facts = facts_of(seat.site);
        if constexpr (std::is_same_v<AnyCpu, x280::Core>) {
            const size_t next_to_it = (cpu.pc - cpu.code->base) / 4 + (request.writes ? -1 : 1);
            facts.is_atomic = next_to_it < cpu.code->instructions.size() &&
                              cpu.code->instructions[next_to_it].op == Op::kNothing;
        }
        if (facts.suspicions == 0) seat.address = request.address;  // so that it is tried now
        return seat;
    }

    template <typename AnyCpu>
    void use(AnyCpu& cpu, Space space, uint64_t address, const BusRequest& request) {
        Actor& actor = causality_.actor_of(cpu);
        if (request.atomic || (space.is_l1() && machine.program.signal_words.contains(address))) {
            return use_flag(cpu, space, address, request, false);
        }
        Seat& seat = seat_of(cpu, actor, request);
        const auto trial = [&] { return is_poll(machine, cpu, request); };
        if (!request.writes && std::exchange(seat.address, request.address) == request.address) {
            polls(seat.site, trial);
        }
        const SiteFacts& facts = site_facts_[seat.site];
        if (facts.is_atomic || flags_.has(space, address) ||
            (facts.polls && !is_filled_by(actor, space, address))) {
            return use_flag(cpu, space, address, request, facts.polls);
        }

        accesses_.tidy();
        if (seat.stretch != actor.stretch()) {
            const Deed::Kind kind = request.writes ? Deed::kStore : Deed::kLoad;
            seat.deed = accesses_.histories.add(begin(kind, cpu, seat.site, request.bytes));
            seat.stretch = actor.stretch();
        }
        const Range bytes = Range::at(address, request.bytes);
        if (request.writes) {
            // Should this word turn out to be a flag, it tells of everything up to now.
            Moment& begun = accesses_.histories[seat.deed].begun;
            begun.count = actor.clock()[begun.slot];
            const uint64_t first = request.address / 4 * 4;
            const uint64_t held = uint64_t{request.bytes == 8 ? word_seen_by(cpu, first + 4) : 0}
                                      << 32 |
                                  word_seen_by(cpu, first) >> request.address % 4 * 8;
            return accesses_.store(space, bytes, seat.deed, actor.clock(), request.value, held);
        }
        if (accesses_.load(space, bytes, seat.deed, actor.clock())) return;
        // Only a poll may look while somebody writes.
        if (!is_filled_by(actor, space, address) && polls(seat.site, trial)) {
            return use_flag(cpu, space, address, request, true);
        }
        accesses_.read(space, bytes, seat.deed, actor.clock());
    }

    // What a CPU has fetched for itself is a copy, even if it is a flag's.
    bool is_filled_by(Actor& actor, Space space, uint64_t address) {
        const Deed* write = accesses_.histories.last_write(accesses_.shadow.at(space, address));
        return write && write->kind == Deed::kFill && write->begun.slot == actor.slot();
    }

    template <typename AnyCpu>
    void use_flag(AnyCpu& cpu, Space space, uint64_t address, const BusRequest& request,
                  bool is_poll) {
        Actor& actor = causality_.actor_of(cpu);
        for (uint64_t offset = 0; offset < request.bytes; offset += 4) {
            Flag& flag = flags_.at(space, address + offset);
            const uint64_t word = (request.address + offset) / 4 * 4;
            if (is_poll && !request.writes && !request.atomic && request.bytes <= 4) {
                poll(cpu, flag, word);
            } else if (!request.writes || request.atomic) {
                flag.show(actor, flag.signals());
            }
            if (!request.writes) continue;
            const uint32_t before = word_seen_by(cpu, word);
            // After an atomic it knows all that the word could tell.
            flag.add_from(actor, before, request.bytes >= 4 && (!request.atomic || !space.is_l1()));
            flag.is_cached = space.is_dram();
            if constexpr (std::is_same_v<AnyCpu, Cpu>) {
                doubts_.signalled(space.index, flag, flag[flag.signals() - 1], request.value);
                const uint32_t held = before >> address % 4 * 8;
                if (request.atomic || std::memcmp(&held, &request.value, request.bytes) != 0) {
                    overwrite_flag(cpu, Range::at(address, request.bytes));
                }
            }
        }
    }

    // A poll learns only from the signals that it could not have done without.
    template <typename AnyCpu>
    void poll(AnyCpu& cpu, Flag& flag, uint64_t word) {
        constexpr int kMostTrials = 8;
        Actor& actor = causality_.actor_of(cpu);
        const uint64_t first = flag.first_unseen(actor);
        if (first == flag.signals()) return flag.show(actor, first);
        const uint32_t now = word_seen_by(cpu, word);
        int trials = 0;
        const uint64_t count = flag.needed_by_threshold(actor, now, [&](uint32_t value) {
            return ++trials <= kMostTrials && would_do(machine, cpu, word, value);
        });
        if constexpr (std::is_same_v<AnyCpu, Cpu>) {
            const uint32_t wanted = count < flag.signals() ? flag[count].value_before : now;
            return doubts_.wait(machine.place_of(cpu), actor, flag, count, wanted, now);
        }
        flag.show(actor, count);
    }

    // A flag that is being sent is data, as far as that write goes.
    void overwrite_flag(Cpu& cpu, Range bytes) {
        const Space space{cpu.core->index};
        if (accesses_.shadow.at(space, bytes.begin) == kNoHistory) return;
        const Clock& known = causality_.actor_of(cpu).clock();
        accesses_.shadow.update(space, bytes, [&](History history, Range part) {
            const Deed* write = accesses_.histories.find(history, [&](const Deed& deed) {
                return deed.kind == Deed::kSend && !deed.is_known_to(known);
            });
            if (write) {
                const Deed store = begin(Deed::kStore, cpu, site_of(cpu), bytes.size());
                reporter_.unordered({*write, store, space, part.begin}, known);
            }
            return kNoHistory;
        });
    }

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
        const DeedId deed =
            accesses_.histories.add(begin(kind, cpu, site_of(cpu), access.bytes.size()));
        if (!access.writes()) return accesses_.read(space, access.bytes, deed, actor.clock());
        around_flags(
            space, access.bytes,
            [&](Range part) { accesses_.write(space, part, deed, actor.clock()); },
            [&](uint64_t word, Flag& flag) { flag.add_from(actor, cpu.core->word(word), true); });
    }

    void start(const Transfer& transfer) {
        const Cpu& cpu = *transfer.cpu;
        const Flight& flight = causality_.flight_of(transfer);
        const Lane& lane = causality_.lane_of(transfer);
        const Clock& known = causality_.actor_of(cpu).clock();
        const bool reads = transfer.kind == Transfer::kRead;
        accesses_.tidy();
        const auto deed_of = [&](Deed::Kind kind, Slot slot, Stream* stream = nullptr) {
            return accesses_.histories.add({.kind = kind,
                                            .noc = uint8_t(transfer.noc),
                                            .bytes = transfer.bytes,
                                            .address = uint32_t(transfer.remote),
                                            .begun = flight.issued,
                                            .done = {slot, flight.number},
                                            .place = place_of(cpu, transfer.site),
                                            .command = cpu.command,
                                            .flight = &flight,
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
        if (transfer.local && !reads) {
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
                if (may_poll && polls(transfer.site, [&] { return is_poll(machine, transfer); })) {
                    flags_.make(there, remote);
                }
                accesses_.read(there, remote, deed_of(Deed::kFetch, lane.read), known);
                continue;
            }
            if (transfer.kind == Transfer::kAtomic) flags_.make(there, remote);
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

    std::array<std::unique_ptr<Seats>, Causality::kActors> seats_;
    std::vector<SiteFacts> site_facts_;
    const Transfer* transfer_ = nullptr;
    const x280::Area* area_ = nullptr;  // the last that a thread used
    uint32_t area_cluster_ = 0;
};

const Watch<Search> kWatch{Watcher::kRaces};

}  // namespace
}  // namespace km::races
