#include "card/rules/races/loads_and_stores.hpp"

#include "card/rules/races/deeds_of_cpus.hpp"

namespace km::races {

void LoadsAndStores::on_load_or_store(Cpu& cpu, const BusRequest& request) {
    if (machine_.program.relay_bytes.contains(request.address)) return;
    // All three compute CPUs make a load that only one of them has a use for.
    if (!is_mover(cpu.role) && !request.writes &&
        cpu.code->instructions[(cpu.pc - cpu.code->base) / 4].rd == kDiscard) {
        return;
    }
    const Space space{cpu.core->index};
    Actor& actor = causality_.actor_of(cpu);
    if (machine_.program.signal_words.contains(request.address)) {
        return use_flag(cpu, actor, space, request.address, request, false);
    }
    // Code and arguments never change.
    if (request.address >= machine_.program.data_base ||
        Flags::kOfRuntime.contains(request.address)) {
        use(cpu, actor, space, request.address, request);
    }
}

void LoadsAndStores::on_load_or_store(x280::Core& core, const BusRequest& request) {
    const uint32_t cluster = core.cluster->number;
    Actor& actor = causality_.actor_of_thread(cluster, core.index);
    const x280::Area*& area = last_areas_[cluster];
    if (!area || !area->bytes.contains(request.address))
        area = core.cluster->memory.area_at(request.address);
    if (area->kind == x280::Area::kRegion) {
        const uint64_t address = area->dram_address + (request.address - area->bytes.begin);
        use(core, actor, Space::of(Node::bank(x280::bank_of(cluster))), address, request);
    } else if (area->kind == x280::Area::kGlobals || area->kind == x280::Area::kStack) {
        use(core, actor, Space::of_cluster(cluster), request.address, request);
    }
}

template <typename AnyCpu>
[[gnu::always_inline]] inline void LoadsAndStores::use(AnyCpu& cpu, Actor& actor, Space space,
                                                       uint64_t address,
                                                       const BusRequest& request) {
    if (request.atomic) return use_flag(cpu, actor, space, address, request, false);
    auto& seats = seats_[causality_.number_of(actor)];
    if (!seats) seats = std::make_unique<Seats>();
    uint64_t key = uint64_t{cpu.pc} << 1 | request.writes;
    const size_t depth = std::min<size_t>(cpu.callers.size(), 8);
    for (const auto caller : std::span(cpu.callers).last(depth)) key = key * 1'000'003 + caller;
    Seat& seat = seats->by_pc[cpu.pc / 4 % seats->by_pc.size()];
    if (seat.key != key) take_seat(cpu, seat, key, request);

    const uint64_t last = std::exchange(seat.address, uint64_t{space.index} << 32 | address);
    if (last == seat.address && !request.writes && std::has_single_bit(++seat.repeats)) {
        if (sites_.polls(seat.site, [&] { return is_poll(machine_, cpu, request); }))
            seat.page = nullptr;
    }
    if (seat.is_in_run && (last ^ address) % Shadow::kLineBytes != 0) seat.stretch = 0;
    const bool is_routine = seat.page && seat.stretch == actor.stretch() &&
                            seat.steps == actor.steps() &&
                            (last ^ seat.address) < Shadow::kPageBytes;
    if (is_routine && accesses_.shadow.repeat(*seat.page, address, request.bytes, seat.step.before,
                                              seat.step.after)) {
        return;
    }
    use_afresh(cpu, actor, seat, space, address, request);
}

template <typename AnyCpu>
void LoadsAndStores::take_seat(const AnyCpu& cpu, Seat& seat, uint64_t key,
                               const BusRequest& request) {
    seat = {.key = key, .site = site_of(machine_, cpu)};
    if constexpr (std::is_same_v<AnyCpu, x280::Core>) {
        const size_t next_to_it = (cpu.pc - cpu.code->base) / 4 + (request.writes ? -1 : 1);
        seat.is_atomic = next_to_it < cpu.code->instructions.size() &&
                         cpu.code->instructions[next_to_it].op == Op::kNothing;
    }
    if (!request.writes && !sites_.has_tried(seat.site)) {
        sites_.polls(seat.site, [&] { return is_poll(machine_, cpu, request); });
    }
}

// A short run may be a flag beside its data, whose order matters. So only a longer one shares a
// deed.
template <typename AnyCpu>
void LoadsAndStores::find_deed(const AnyCpu& cpu, Actor& actor, Seat& seat, uint64_t address,
                               const BusRequest& request) {
    constexpr uint32_t kFirstShared = 3, kWidestSpacing = 16;
    Run& run = seats_[causality_.number_of(actor)]->runs[request.writes];
    const Site caller = machine_.sites.frames()[seat.site].caller;
    const uint64_t spacing = cpu.pc - run.pc;
    const bool goes_on = run.stretch == actor.stretch() && run.caller == caller &&
                         request.bytes == 4 && address == run.address + 4 &&
                         address % Shadow::kLineBytes != 0 && spacing <= kWidestSpacing &&
                         (run.length == 1 || spacing == run.spacing);
    run = {actor.stretch(), caller, cpu.pc, address, spacing, goes_on ? run.length + 1 : 1,
           run.deed};
    seat.stretch = actor.stretch();
    seat.is_in_run = run.length >= kFirstShared;
    if (run.length <= kFirstShared) {
        Deed deed = begin(request.writes ? Deed::kStore : Deed::kLoad, cpu, actor, seat.site,
                          request.bytes);
        deed.address = address;
        deed.spacing = seat.is_in_run ? spacing : 0;
        run.deed = accesses_.histories.add(deed);
    }
    seat.deed = run.deed;
}

template <typename AnyCpu>
void LoadsAndStores::use_afresh(AnyCpu& cpu, Actor& actor, Seat& seat, Space space,
                                uint64_t address, const BusRequest& request) {
    seat.page = nullptr;
    const bool polls = !request.writes && sites_.polls(seat.site);
    if (seat.is_atomic || flags_.has(space, address) ||
        (polls && !is_filled_by(actor, space, address))) {
        return use_flag(cpu, actor, space, address, request, polls);
    }
    accesses_.tidy();
    if (seat.stretch != actor.stretch()) find_deed(cpu, actor, seat, address, request);
    seat.steps = actor.steps();
    const Range bytes = Range::at(address, request.bytes);
    std::optional<Accesses::Step> step;
    if (request.writes) {
        // Should this word turn out to be a flag, it tells of everything up to now.
        accesses_.histories[seat.deed].begun.count = seat.steps;
        step = accesses_.store(space, bytes, seat.deed, actor.clock(), request.value,
                               [&](uint64_t offset) {
                                   const uint64_t at = request.address + offset;
                                   return word_seen_by(cpu, at / 4 * 4) >> at % 4 * 8;
                               });
    } else if (step = accesses_.load(space, bytes, seat.deed, actor.clock()); !step) {
        // Only a poll may look while somebody writes.
        const auto trial = [&] { return is_poll(machine_, cpu, request); };
        if (!is_filled_by(actor, space, address) && sites_.polls(seat.site, trial)) {
            return use_flag(cpu, actor, space, address, request, true);
        }
        accesses_.read(space, bytes, seat.deed, actor.clock());
    }
    if (!step || polls) return;
    seat.step = *step;
    seat.page = &accesses_.shadow.touch(space, address);
}

// What a CPU has fetched for itself is a copy, even if it is a flag's.
bool LoadsAndStores::is_filled_by(Actor& actor, Space space, uint64_t address) {
    const Deed* write = accesses_.histories.last_write(accesses_.shadow.at(space, address));
    return write && write->kind == Deed::kFill && write->begun.slot == actor.slot();
}

template <typename AnyCpu>
void LoadsAndStores::use_flag(AnyCpu& cpu, Actor& actor, Space space, uint64_t address,
                              const BusRequest& request, bool is_poll) {
    for (uint64_t offset = 0; offset < request.bytes; offset += 4) {
        Flag& flag = flags_.at(space, address + offset);
        const uint64_t word = (request.address + offset) / 4 * 4;
        if constexpr (std::is_same_v<AnyCpu, Cpu>) {
            if (!request.writes && !flag.is_looked_at && !flags_.is_declared(space, address)) {
                flag.is_looked_at = is_poll || may_decide_a_branch(*cpu.code, cpu.pc, false);
                if (!flag.is_looked_at) {
                    const Deed load =
                        begin(Deed::kLoad, cpu, actor, site_of(machine_, cpu), request.bytes);
                    accesses_.use_counter(space, Range::at(word, 4), load, actor.clock());
                }
            }
        }
        if (is_poll && !request.writes && !request.atomic && request.bytes <= 4) {
            poll(cpu, actor, flag, word);
        } else if (!request.writes || request.atomic) {
            space.is_l1() ? doubts_.show(space.index, actor, flag, flag.signals())
                          : flag.show(actor, flag.signals());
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
void LoadsAndStores::poll(AnyCpu& cpu, Actor& actor, Flag& flag, uint64_t word) {
    constexpr int kMostTrials = 8;
    const uint64_t first = flag.first_unseen(actor);
    if (first == flag.signals()) return flag.show(actor, first);
    const uint32_t now = word_seen_by(cpu, word);
    int trials = 0;
    const uint64_t count = flag.needed_by_threshold(actor, now, [&](uint32_t value) {
        return ++trials <= kMostTrials && would_do(machine_, cpu, word, value);
    });
    if constexpr (std::is_same_v<AnyCpu, Cpu>) {
        const uint32_t wanted = count < flag.signals() ? flag[count].value_before : now;
        return doubts_.wait(machine_.place_of(cpu), actor, flag, count, wanted, now);
    }
    flag.show(actor, count);
}

// A flag that is being sent is data, as far as that write goes.
void LoadsAndStores::overwrite_flag(Cpu& cpu, Range bytes) {
    const Space space{cpu.core->index};
    if (accesses_.shadow.at(space, bytes.begin) == kNoHistory) return;
    Actor& actor = causality_.actor_of(cpu);
    const Clock& known = actor.clock();
    accesses_.shadow.update(space, bytes, [&](History history, Range part) {
        const Deed* write = accesses_.histories.find(history, [&](const Deed& deed) {
            return deed.kind == Deed::kSend && !deed.is_known_to(known);
        });
        if (write) {
            const Deed store =
                begin(Deed::kStore, cpu, actor, site_of(machine_, cpu), bytes.size());
            reporter_.unordered({*write, store, space, part.begin}, known);
        }
        return kNoHistory;
    });
}

}  // namespace km::races
