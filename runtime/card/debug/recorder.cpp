#include "card/debug/recorder.hpp"

#include "card/compute/sfpi_unit.hpp"
#include "include/komorebi/device/km_command.hpp"

namespace km::debug {
namespace {

// Work is counted in cycles of running, each of which takes at most some 50 bytes to keep.
constexpr uint64_t kChapterWork = 3'000'000;
constexpr uint64_t kMathCallWork = 150, kBytesOfWork = 16;
constexpr uint64_t kRecordingEffort = 40;

size_t track_of(const Cpu& cpu) { return cpu.role; }
size_t track_of(const x280::Core& core) { return core.index; }
Cycle card_time(const Cpu&, Cycle time) { return time; }
Cycle card_time(const x280::Core&, Cycle time) { return x280::to_card(time); }
Range own_memory(const Cpu& cpu) { return Range::at(cpu.local_base, cpu.local.size()); }
Range own_memory(const x280::Core& core) { return {core.stack_floor, core.stack_top}; }

template <typename Value>
std::span<const uint8_t> bytes_of(const Value& value) {
    return {reinterpret_cast<const uint8_t*>(&value), sizeof value};
}

struct MemoryUse {
    Range bytes;
    bool loads = false, stores = false;
};

template <typename Word>
MemoryUse memory_use(const Hart<Word>& hart) {
    const Instruction& next = next_instruction(hart);
    const auto use = [&](uint64_t size, bool loads, bool stores) {
        const Word address = hart.x[next.rs1] + (loads && stores ? 0 : next.value);
        return MemoryUse{Range::at(address & ~(size - 1), size), loads, stores};
    };
    // clang-format off
    switch (next.op) {
        case Op::kLb: case Op::kLbu: return use(1, true, false);
        case Op::kLh: case Op::kLhu: return use(2, true, false);
        case Op::kLw: case Op::kLwu: case Op::kFlw: return use(4, true, false);
        case Op::kLd: case Op::kFld: return use(8, true, false);
        case Op::kSb: return use(1, false, true);
        case Op::kSh: return use(2, false, true);
        case Op::kSw: case Op::kFsw: return use(4, false, true);
        case Op::kSd: case Op::kFsd: return use(8, false, true);
        case Op::kAtomic: case Op::kAtomicWord: return use(4, true, true);
        case Op::kAtomicDouble: return use(8, true, true);
        default: return {};
    }
    // clang-format on
}

template <typename Word>
void note_register(Track& track, const Hart<Word>& hart, uint32_t index, Moment moment) {
    track.registers.note_word(index * Past::kWordBytes, hart.x[index], moment);
    if constexpr (sizeof(Word) == 8) {
        track.registers.note_word((32 + index) * Past::kWordBytes, hart.floats.f[index], moment);
    }
}

void add_exchange(Track& track, Exchange::Kind kind, Range bytes = {}, uint64_t value = 0) {
    if (!track.steps.empty()) {
        track.exchanges.push_back({uint32_t(track.steps.size() - 1), kind, bytes, value});
    }
}

}  // namespace

Recorder::Recorder(const Journal& journal, uint32_t core_or_cluster, bool threads)
    : replay(journal), number_(core_or_cluster), threads_(threads) {
    replay.machine.unit<Stepper>().attendant = this;
    followers_.resize(threads ? x280::kClusterCores : kRoles);
    if (threads) return;  // they are started by a call of the host's
    core_ = &replay.machine.cores.at(number_);
    core_->l1->written = &written_;
    for (const Cpu& cpu : core_->cpus) followers_[cpu.role].code = cpu.code;
}

bool Recorder::advance(uint64_t effort, size_t wanted) {
    Machine& machine = replay.machine;
    wanted_ = wanted;
    const uint64_t enough = machine.effort_spent() + effort;
    while (!is_over && chapters.size() <= wanted) {
        if (machine.effort_spent() >= enough) return true;
        if (!chapter_ && (core_ || cluster_)) begin_chapter();
        is_over = !replay.take_turn();
        if (is_over) written_.clear();  // the host has taken the threads' regions back
        note_writes();
        while (found.size() < machine.findings.size()) {
            const auto moment = history_ ? std::optional(history_->end) : std::nullopt;
            found.emplace_back(chapters.size(), moment);
        }
        if (chapter_ && (is_over || work_ >= kChapterWork)) end_chapter();
    }
    return false;
}

template <typename Visit>
void Recorder::for_each_cpu(Visit visit) {
    for (size_t index = 0; index < followers_.size(); ++index) {
        if (cluster_) visit(cluster_->cores[index]);
        if (core_ && core_->cpus[index].code) visit(core_->cpus[index]);
    }
}

void Recorder::begin_chapter() {
    work_ = 0;
    chapter_ = Chapter{std::vector<std::vector<uint8_t>>(followers_.size())};
    for_each_cpu([&](const auto& cpu) {
        Follower& follower = followers_[track_of(cpu)];
        follower.unreached = *follower.code;
        std::ranges::fill(follower.unreached.instructions, kBreakInstruction);
        chapter_->reached[track_of(cpu)].resize(follower.code->instructions.size());
    });
    if (chapters.size() != wanted_) return;

    history_ = std::make_shared<History>();
    history_->of_threads = threads_;
    history_->tracks.resize(followers_.size());
    const Range all = threads_ ? Range::at(x280::kImageBase, cluster_->memory.size()) : kL1;
    history_->shared_bytes = all.size();
    std::array<uint8_t, 4096> page;
    for (uint64_t at = all.begin; at < all.end; at += page.size()) {
        peek(at, page);
        history_->shared.at_first.write(at, page);
    }
    dest_.clear();
    units_may_differ_ = true;
    for_each_cpu([&](auto& cpu) {
        Follower& follower = followers_[track_of(cpu)];
        history_->tracks[track_of(cpu)].own = own_memory(cpu);
        follower.is_calling = false;
        catch_up(cpu);
        // It may go on waiting in this call for the whole chapter.
        if (cpu.pc && next_instruction(cpu).op == Op::kEcall) {
            add_step(cpu, cpu.pc, cpu.time, cpu.callers.size());
            follower.is_calling = true;
        }
    });
}

void Recorder::end_chapter() {
    for (size_t role = 0; history_ && core_ && role < kRoles; ++role) {
        if (core_->cpus[role].has_sfpi_batch) preview_sfpi_batch(replay.machine, core_->cpus[role]);
    }
    if (history_ && is_over) {
        history_->ends_run = true;
        for_each_cpu([&](auto& cpu) { add_last_step(cpu); });
    }
    chapter_->end = replay.machine.now();
    chapters.push_back(std::move(*std::exchange(chapter_, std::nullopt)));
    if (history_) finished_ = std::exchange(history_, nullptr);
}

Stop Recorder::run(Cpu& cpu, Bus& bus, Cycle until) {
    return cpu.core == core_ ? attend(cpu, bus, until) : cpu.run(bus, until);
}

Stop Recorder::run(x280::Core& core, Bus& bus, Cycle until) {
    if (!threads_ || core.cluster->number != number_) return core.run(bus, until);
    if (!cluster_) {
        cluster_ = core.cluster;
        cluster_->memory.written = &written_;
        for (Follower& follower : followers_) follower.code = &cluster_->code;
        begin_chapter();
    }
    return attend(core, bus, until);
}

void Recorder::on_sfpi_issued(const Cpu& cpu, Cycle, const math::sfpi::Batch& batch) {
    if (history_ && cpu.core == core_) followers_[cpu.role].vectors.issued(*history_, batch);
}

void Recorder::on_sfpi_run(const Cpu& cpu, const math::sfpi::Batch& batch,
                           std::span<const math::sfpi::Vector> made) {
    if (!history_ || cpu.core != core_) return;
    const Dest& dest = engine_of(replay.machine, *core_).dest;
    const uint32_t turn = cpu.role == kPack ? dest.releases : dest.commits;
    const uint32_t each = dest.registers_per_part();
    followers_[cpu.role].vectors.ran(*history_, batch, made, turn * each, dest.parts * each);
}

template <typename AnyCpu>
Stop Recorder::attend(AnyCpu& cpu, Bus& bus, Cycle until) {
    note_writes();
    const Cycle before = cpu.time;
    const Stop stop = history_ ? record(cpu, bus, until) : skim(cpu, bus, until);
    work_ += cpu.time - before;
    if (stop == Stop::kEcall && !threads_ && track_of(cpu) >= kMath) work_ += kMathCallWork;
    return stop;
}

// At full speed, but for the first time at each instruction.
template <typename AnyCpu>
Stop Recorder::skim(AnyCpu& cpu, Bus& bus, Cycle until) {
    Follower& follower = followers_[track_of(cpu)];
    const auto go = [&](Bus& through) { return cpu.run(through, until); };
    for (;;) {
        const size_t index = next_index(cpu);
        chapter_->reached[track_of(cpu)][index] = true;
        if (cpu.code != follower.code) return go(bus);  // a rule is stepping it
        follower.unreached.instructions[index] = next_instruction(cpu);
        const Stop stop = with_code(cpu, follower.unreached, bus, go);
        if (stop != Stop::kBreak || next_instruction(cpu).op == Op::kBreak) return stop;
    }
}

template <typename AnyCpu>
Stop Recorder::record(AnyCpu& cpu, Bus& bus, Cycle until) {
    const size_t number = track_of(cpu);
    Follower& follower = followers_[number];
    Track& track = history_->tracks[number];
    if (follower.is_calling && next_instruction(cpu).op == Op::kEcall &&
        cpu.pc == track.steps.back().pc) {
        units_may_differ_ = true;
        return cpu.run(bus, until);  // another try of the same call
    }
    catch_up(cpu);
    for (;;) {
        const Instruction instruction = next_instruction(cpu);
        const uint32_t pc = cpu.pc;
        const Cycle time = cpu.time;
        const size_t depth = cpu.callers.size();
        const MemoryUse use = memory_use(cpu);
        const bool is_exchange = !use.bytes.empty() && !track.own.contains(use.bytes);
        const uint64_t loaded = is_exchange && use.loads ? peek(use.bytes) : 0;
        chapter_->reached[number][next_index(cpu)] = true;

        const std::optional<Stop> stop = follower.step(cpu, bus, until);
        if (stop && stop != Stop::kTimeUp && stop != Stop::kEcall) return *stop;
        add_step(cpu, pc, time, depth);
        replay.machine.spend(kRecordingEffort);
        if (stop == Stop::kEcall) {
            follower.is_calling = units_may_differ_ = true;
            return *stop;
        }
        const Moment after = history_->end;
        note_register(track, cpu, instruction.rd % kDiscard, after);
        if (instruction.op == Op::kFloat)
            note_register(track, cpu, instruction.value >> 7 & 31, after);
        if (instruction.op == Op::kControlRegister) {
            note_register(track, cpu, instruction.value >> 7 & 31, after);
            add_exchange(track, Exchange::kUpset);
        }
        const bool reads_clock = !threads_ && abi::is_wall_clock(use.bytes.begin);
        if (is_exchange && use.loads) {
            add_exchange(track, Exchange::kLoad, use.bytes,
                         reads_clock ? cpu.x[instruction.rd] : loaded);
        }
        // An atomic instruction that changes nothing may have stored nothing.
        if (is_exchange && use.stores && !(use.loads && peek(use.bytes) == loaded)) {
            add_exchange(track, Exchange::kStore, use.bytes, peek(use.bytes));
            for (Track& other : history_->tracks) {
                if (other.own.overlaps(use.bytes)) add_exchange(other, Exchange::kUpset);
            }
        }
        if (use.stores && (threads_ || is_exchange)) note_shared(use.bytes, 1 << number);
        if constexpr (std::is_same_v<AnyCpu, Cpu>) {
            if (use.stores && !is_exchange) {
                const size_t size = use.bytes.size();
                track.local.note(use.bytes.begin, {cpu.local_at(use.bytes.begin, size), size},
                                 after);
            }
        }
        if (!written_.empty()) note_writes();
        if (stop) return *stop;
    }
}

// Notes what has been done to a CPU since it last ran.
template <typename AnyCpu>
void Recorder::catch_up(AnyCpu& cpu) {
    Follower& follower = followers_[track_of(cpu)];
    Track& track = history_->tracks[track_of(cpu)];
    const bool has_called = std::exchange(follower.is_calling, false);
    const bool starts = track.steps.empty() || (has_called && cpu.pc != track.steps.back().pc + 4);
    for (uint32_t index = 0; index < 32; ++index) {
        const bool is_answer = has_called && (index == 10 || index == 11);
        if (!starts && !is_answer && cpu.x[index] != track.register_at(index, history_->end)) {
            add_exchange(track, Exchange::kUpset);  // the turns of a parked loop were skipped
        } else if (!starts && !is_answer) {
            continue;
        }
        note_register(track, cpu, index, history_->end);
    }
    if (starts) follower.callers = history_->callers.of(cpu.callers);
    if constexpr (std::is_same_v<AnyCpu, Cpu>) {
        if (starts) track.local.note(cpu.local_base, cpu.local, history_->end);
        if (has_called && !starts) note_call(cpu);
    }
}

// Two calls write into a Tensix CPU's own memory.
void Recorder::note_call(Cpu& cpu) {
    Track& track = history_->tracks[cpu.role];
    const auto argument = [&](uint32_t index) {
        return track.register_at(10 + index, track.steps.back().moment);
    };
    Range given;
    if (argument(7) == abi::kTakeCommand) given = Range::at(argument(0), sizeof(km_command_t));
    if (argument(7) == kPortReceive) given = Range::at(argument(2), sizeof(x280::Message));
    if (given.empty() || !cpu.argument(0)) return;
    track.local.note(given.begin, {cpu.local_at(given.begin, given.size()), size_t(given.size())},
                     history_->end);
    add_exchange(track, Exchange::kGiven, given);
}

// `depth` is as it was before the instruction, which may have been a call or a return.
template <typename AnyCpu>
void Recorder::add_step(const AnyCpu& cpu, uint32_t pc, Cycle time, size_t depth) {
    uint32_t& callers = followers_[track_of(cpu)].callers;
    Track& track = history_->tracks[track_of(cpu)];
    const Code& code = *followers_[track_of(cpu)].code;
    if (code.instructions[(pc - code.base) / 4].op == Op::kEcall) {
        track.calls.push_back(track.steps.size());
    }
    track.steps.push_back({pc, callers, uint32_t(depth), history_->end++, card_time(cpu, time)});
    if (cpu.callers.size() > depth) callers = history_->callers.with(callers, pc);
    if (cpu.callers.size() < depth) callers = history_->callers.without_last(callers);
}

// Where the run left it.
template <typename AnyCpu>
void Recorder::add_last_step(AnyCpu& cpu) {
    Track& track = history_->tracks[track_of(cpu)];
    if (!cpu.pc || (followers_[track_of(cpu)].is_calling && cpu.pc == track.steps.back().pc))
        return;
    catch_up(cpu);
    add_step(cpu, cpu.pc, cpu.time, cpu.callers.size());
    const MemoryUse use = memory_use(cpu);
    if (!use.bytes.empty() && !track.own.contains(use.bytes)) {
        add_exchange(track, use.loads ? Exchange::kLoad : Exchange::kStore, use.bytes);
    }
}

void Recorder::peek(uint64_t address, std::span<uint8_t> target) {
    threads_ ? cluster_->memory.peek(address, target) : core_->l1->read(address, target);
}

uint64_t Recorder::peek(Range bytes) {
    uint64_t value = 0;
    peek(bytes.begin, {Past::byte_of(value, 0), size_t(bytes.size())});
    return value;
}

void Recorder::note_shared(Range bytes, uint8_t marks) {
    std::array<uint8_t, 4096> page;
    PageTable<int>::for_each_part(bytes, [&](Range part) {
        const std::span<uint8_t> held(page.data(), part.size());
        peek(part.begin, held);
        history_->shared.note(part.begin, held, history_->end, marks);
    });
}

// Notes what the hardware has done since.
void Recorder::note_writes() {
    for (const Range bytes : written_) {
        work_ += bytes.size() / kBytesOfWork;
        if (!history_) continue;
        note_shared(bytes, History::kFromOutside);
        for (Track& track : history_->tracks) {
            if (track.own.overlaps(bytes)) add_exchange(track, Exchange::kGiven, bytes);
        }
    }
    written_.clear();
    if (history_ && core_ && std::exchange(units_may_differ_, false)) {
        note_buffers();
        if (core_->cpus[kMath].code) note_dest();
    }
}

void Recorder::note_buffers() {
    history_->units.note(units::kPushed, bytes_of(core_->pushed), history_->end);
    history_->units.note(units::kPopped, bytes_of(core_->popped), history_->end);
}

void Recorder::note_dest() {
    Engine& engine = engine_of(replay.machine, *core_);
    Dest& dest = engine.dest;
    const uint32_t each = dest.registers_per_part(), count = each * dest.parts;
    const uint32_t first = dest.commits % dest.parts * each;
    const auto format_for = [&](Role role) {
        std::optional<Format> format = engine.format_of(abi::Port::kSourceA);
        for (uint32_t index = 0; index < each; ++index) {
            if (const auto cast = dest.of(core_->cpus[role], index).cast_to) format = cast;
        }
        return uint32_t(format.value_or(Format::kFloat32));
    };
    const units::DestState state{first,
                                 dest.releases % dest.parts * each,
                                 each,
                                 {format_for(kMath), format_for(kPack)},
                                 core_->part->compute.fp32_dest_acc_en};
    history_->units.note(units::kDestState, bytes_of(state), history_->end);
    dest_.resize(count * sizeof(math::Tile));
    for (uint32_t index = 0; index < count; ++index) {
        const std::span<const uint8_t> tile = bytes_of(dest.of_math(index).tile);
        const size_t offset = (first + index) % count * tile.size();
        if (std::memcmp(&dest_[offset], tile.data(), tile.size()) == 0) continue;
        std::ranges::copy(tile, &dest_[offset]);
        history_->units.note(units::kDest + offset, tile, history_->end);
    }
}

}  // namespace km::debug
