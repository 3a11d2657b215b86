#include "card/rules/races/polls.hpp"

#include <bit>
#include <cmath>
#include <set>
#include <unordered_map>

#include "card/x280/threads.hpp"
#include "include/komorebi/virtual/zone_abi.h"

namespace km::races {
namespace {

// What a trial makes of a call, which it never really makes.
struct Pretence {
    enum Kind : uint8_t { kIdle, kActs, kEnds } kind;
    uint64_t answer = 0;
};

Pretence pretend(const Cpu& cpu, const Hart<uint32_t>& copy) {
    const uint32_t index = copy.x[10];
    const BufferSpec* buffer = cpu.part().buffer(index);
    using enum Pretence::Kind;
    switch (copy.x[17]) {
        case abi::kReturn:
        case abi::kAssertFailed:
        case abi::kFinishCommand:
        case abi::kGiveUp: return {kEnds};
        case abi::kClock: return {kIdle, copy.time};
        case abi::kWritePointer:
            return {kIdle, buffer ? buffer->address + cpu.write_offset[index] : 0};
        case abi::kReadPointer:
            return {kIdle, buffer ? buffer->address + cpu.read_offset[index] : 0};
        case abi::kBufferField:
            if (!buffer) return {kIdle};
            return {kIdle,
                    std::array{buffer->address, buffer->page_bytes, buffer->pages}[copy.x[11] % 3]};
        case abi::kZoneBegin:
        case abi::kZoneEnd:
        case abi::kSpin:
        case abi::kPrint:
        case abi::kHasRoom:
        case abi::kHasData:
        case abi::kBarrier:
        case abi::kIdBarrier:
        case abi::kSetReadId:
        case abi::kSetWriteId:
        case abi::kPageAddress: return {kIdle};
        default: return {kActs, 1};
    }
}

Pretence pretend(const x280::Core& core, const Hart<uint64_t>& copy) {
    const x280::ClusterMemory& memory = core.cluster->memory;
    const x280::Area* region = memory.region(copy.x[10]);
    using enum Pretence::Kind;
    switch (copy.x[17]) {
        case kKmxReturn:
        case kKmxJoin: return {kEnds};
        case kKmxTime: return {kIdle, copy.time / x280::kCyclesPerTick};
        case kKmxArgs: return {kIdle, memory.arguments()};
        case kKmxRegion: return {kIdle, region ? region->bytes.begin : 0};
        case kKmxCluster: return {kIdle, core.cluster->number};
        case kKmxPortOpen: return {kIdle, 1};
        case kKmxPoll:
        case kKmxPortTold:
        case kKmxPortAsked: return {kIdle, KMX_NONE};
        case kKmxStopRequested:
        case kKmxProgress:
        case kKmxSweep: return {kIdle};
        default: return {kActs, KMX_OK};
    }
}

uint64_t digest(uint64_t so_far, uint64_t more) {
    return std::rotl(so_far ^ more, 23) * 0x9E37'79B9'7F4A'7C15;
}

// Runs a copy of a CPU with some words held at a value. Nothing outside the copy changes.
template <typename AnyCpu>
class Trial final : public Bus {
public:
    enum Outcome : uint8_t {
        kLeaves,
        kComesBack,  // with other work in between
        kSpins,
        kStandsStill,  // it spins, and not even a register changes
    };

    // With a `read`, it is that call which has to come again, and not a load.
    Trial(Machine& machine, const AnyCpu& cpu, Range held, uint32_t value, const Transfer* read)
        : machine_(machine), cpu_(cpu), copy_(cpu), held_(held), value_(value), read_(read) {
        copy_.shared_until = kNever;
        if constexpr (kOnGrid) {
            copy_.readable = copy_.writable = {};
        } else {
            copy_.shared_bytes = 0;
            copy_.unshared = {0, kNever};
        }
    }

    Outcome run(Cycle cycles) {
        const Cycle end = copy_.time + cycles;
        while (!is_over_ && copy_.time < end) {
            const Stop stop = copy_.run(*this, end);
            if (stop == Stop::kTimeUp) break;
            is_over_ = stop != Stop::kEcall || !call() || acts_ >= kMostActs;
            copy_.pc += 4;
            ++copy_.time;
        }
        return looks_ < kLooks ? kLeaves : last_turn_;
    }

    bool has_done_the_same_as(const Trial& other) const {
        return std::tie(effects_, copy_.pc, copy_.time) ==
               std::tie(other.effects_, other.copy_.pc, other.copy_.time);
    }
    bool will_do_the_same_as(const Trial& other) const {
        if (has_ended_) return true;
        if constexpr (kOnGrid) {
            if (copy_.local != other.copy_.local) return false;
        }
        return std::ranges::equal(std::span(copy_.x).first(kDiscard),
                                  std::span(other.copy_.x).first(kDiscard));
    }

    uint8_t* resolve(const BusRequest& request) override {
        const uint64_t first = request.address / 8 * 8;
        if (request.address % request.bytes || touched_.size() == kMostTouched) return nullptr;
        const auto [entry, is_new] = touched_.try_emplace(first);
        auto& words = entry->second;
        for (const uint64_t word : {first, first + 4}) {
            if (is_new) words[word / 4 % 2] = word_seen_by(cpu_, word);
            if (held_.contains(word)) words[word / 4 % 2] = value_;
        }
        const bool is_held = held_.overlaps(Range::at(request.address, request.bytes));
        if (request.writes) {
            effects_ = digest(digest(effects_, request.address), request.value);
            acts_ += !(read_ && is_held) && !is_on_stack(request.address);
        } else if (is_held && !read_ && !look()) {
            return nullptr;
        }
        return reinterpret_cast<uint8_t*>(words.data()) + request.address % 8;
    }
    bool show(const BusRequest&) override { return true; }

private:
    static constexpr bool kOnGrid = std::is_same_v<AnyCpu, Cpu>;
    static constexpr uint32_t kLooks = 4, kMostActs = 64, kMostTouched = 300;
    using Copy = Hart<std::conditional_t<kOnGrid, uint32_t, uint64_t>>;

    bool is_on_stack(uint64_t address) const {
        if constexpr (!kOnGrid) return Range{cpu_.stack_floor, cpu_.stack_top}.contains(address);
        return false;
    }

    // False once it has looked often enough.
    bool look() {
        const uint64_t progress = acts_ + touched_.size();
        last_turn_ = progress != progress_   ? kComesBack
                     : copy_.x != registers_ ? kSpins
                                             : kStandsStill;
        progress_ = progress;
        registers_ = copy_.x;
        return ++looks_ < kLooks;
    }

    bool call() {
        Pretence pretence = pretend(cpu_, copy_);
        const auto arguments = std::span(copy_.x).subspan(10, 8);
        const bool is_transfer =
            kOnGrid && arguments[7] >= abi::kRead && arguments[7] <= abi::kAtomicAdd;
        effects_ = digest(effects_, arguments[7]);
        if (read_ && arguments[7] == abi::kRead &&
            std::ranges::equal(arguments.first(4), std::span(cpu_.x).subspan(10, 4))) {
            return look();
        }
        if (read_ && read_->page && arguments[7] == abi::kPageAddress &&
            arguments[0] == read_->page->tensor_address && arguments[1] == read_->page->page) {
            pretence.answer = read_->page->noc_address;
        }
        has_ended_ = pretence.kind == Pretence::kEnds;
        if (pretence.kind != Pretence::kIdle) {
            for (const auto argument : arguments.first(is_transfer ? 4 : 2)) {
                effects_ = digest(effects_, argument);
            }
            ++acts_;
        }
        arguments[0] = pretence.answer;
        if (kOnGrid) arguments[1] = pretence.answer >> 32;
        return !has_ended_;
    }

    Machine& machine_;
    const AnyCpu& cpu_;
    Copy copy_;
    const Range held_;
    const uint32_t value_;
    const Transfer* const read_;

    std::unordered_map<uint64_t, std::array<uint32_t, 2>> touched_;
    uint32_t looks_ = 0, acts_ = 0;
    uint64_t progress_ = 0, effects_ = 0;
    decltype(Copy::x) registers_{};
    Outcome last_turn_ = kLeaves;
    bool has_ended_ = false, is_over_ = false;
};

template <typename AnyCpu>
bool tries_again(Machine& machine, const AnyCpu& cpu, Range held, uint32_t now,
                 const Transfer* read, std::span<const uint32_t> telling = {}) {
    constexpr Cycle kLongestTrial = 20'000;
    using Tried = Trial<AnyCpu>;
    std::set<uint32_t> tried;
    bool spins = false, leaves = false, goes_on = false, awaits_a_stop = false;
    const auto settles_it = [&](uint32_t value) {
        if (!tried.insert(value).second) return false;
        const auto outcome = Tried(machine, cpu, held, value, read).run(kLongestTrial);
        spins |= outcome == Tried::kSpins;
        leaves |= outcome == Tried::kLeaves;
        goes_on |= outcome < Tried::kSpins;
        // A loop that a larger value keeps going is counting up to it.
        awaits_a_stop |= outcome == Tried::kComesBack && value <= 1;
        return outcome == Tried::kStandsStill || (spins && goes_on) || (awaits_a_stop && leaves);
    };
    if (std::ranges::any_of(std::array{now, 0u, 1u, now - 1, ~0u}, settles_it)) return true;
    if (std::ranges::any_of(telling, settles_it)) return true;
    // It may be waiting for a particular value, which it then has at hand.
    return spins && std::ranges::any_of(cpu.x, settles_it);
}

constexpr int kHowSoon = 32;  // instructions

bool branches(const Instruction& one) { return one.op >= Op::kBeq && one.op <= Op::kBgeu; }
bool stores(const Instruction& one) {
    return (one.op >= Op::kSb && one.op <= Op::kSw) || one.op == Op::kSd;
}

// The same load again, if nothing but a branch on this one's value lies between the two.
std::optional<size_t> next_look(const Code& code, size_t at) {
    const auto& all = code.instructions;
    const auto past_idle = [&](size_t from) {
        for (int step = 0; step < kHowSoon && from < all.size(); ++step) {
            if (all[from].op != Op::kNothing && all[from].op != Op::kJump) return from;
            from += all[from].op == Op::kJump ? all[from].value : 1;
        }
        return at;
    };
    const Instruction& load = all[at];
    const size_t fork = past_idle(at + 1);
    const Instruction& test = all[fork];
    if (load.rd == load.rs1 || !branches(test) || (test.rs1 != load.rd && test.rs2 != load.rd)) {
        return std::nullopt;
    }
    for (const size_t next : {past_idle(fork + test.value), past_idle(fork + 1)}) {
        if (std::tie(all[next].op, all[next].rs1, all[next].value) ==
            std::tie(load.op, load.rs1, load.value)) {
            return next;
        }
    }
    return std::nullopt;
}

// No trial shows `while (*flag < 0u)` to be a poll. The compiler may have set its first turn apart.
bool is_in_an_empty_loop(const Code& code, uint64_t pc) {
    const std::optional<size_t> second = next_look(code, (pc - code.base) / 4);
    return second && next_look(code, *second) == second;
}

// What the load would have to give for the next branch on it to compare equals. It is a guess,
// which follows only sums and shifts.
template <typename AnyCpu>
std::optional<int64_t> turning_value(const AnyCpu& cpu) {
    struct Linear {
        double slope = 0, base = 0;
    };
    std::array<Linear, kDiscard + 1> x;
    for (uint32_t at = 1; at < kDiscard; ++at) x[at].base = static_cast<int32_t>(cpu.x[at]);
    const auto& code = cpu.code->instructions;
    size_t at = (cpu.pc - cpu.code->base) / 4;
    x[code[at++].rd] = {1, 0};
    for (int step = 0; step < kHowSoon && at < code.size(); ++step) {
        const Instruction& next = code[at];
        const Linear a = x[next.rs1], b = x[next.rs2];
        const Linear difference{a.slope - b.slope, a.base - b.base};
        const double scale = uint64_t{1} << (next.value & 63);
        if (branches(next) && difference.slope != 0) {
            const double value = -difference.base / difference.slope;
            return std::abs(value) < 0x1p40 ? std::optional(int64_t(value)) : std::nullopt;
        }
        Linear& result = x[branches(next) || stores(next) ? kDiscard : next.rd];
        switch (next.op) {
            case Op::kConstant: result = {0, double(next.value)}; break;
            case Op::kAddi:
            case Op::kAddiw: result = {a.slope, a.base + next.value}; break;
            case Op::kAdd:
            case Op::kAddw: result = {a.slope + b.slope, a.base + b.base}; break;
            case Op::kSub:
            case Op::kSubw: result = difference; break;
            case Op::kSlli:
            case Op::kSlliw: result = {a.slope * scale, a.base * scale}; break;
            case Op::kSrli:
            case Op::kSrliw: result = {a.slope / scale, a.base / scale}; break;
            case Op::kLw:
            case Op::kLwu:
            case Op::kLd: {
                const bool is_address = a.base >= 0 && a.base < 0x1p31;
                const uint64_t word = is_address ? (uint64_t(a.base) + next.value) / 4 * 4 : 0;
                result = {0, double(static_cast<int32_t>(word_seen_by(cpu, word)))};
                break;
            }
            default: result = next.op == Op::kAnd && b.slope != 0 ? b : a;
        }
        at += next.op == Op::kJump ? next.value : 1;
    }
    return std::nullopt;
}

template <typename AnyCpu>
bool is_polling_load(Machine& machine, const AnyCpu& cpu, const BusRequest& load) {
    const bool by_library = cpu.code->instructions[(cpu.pc - cpu.code->base) / 4].op == Op::kEcall;
    if (by_library || !may_decide_a_branch(*cpu.code, cpu.pc, true)) return false;
    if (is_in_an_empty_loop(*cpu.code, cpu.pc)) return true;
    const uint64_t word = load.address / 4 * 4;
    const Range held{word, round_up(load.address + load.bytes, 4)};
    std::vector<uint32_t> telling;
    if (const auto turning = turning_value(cpu)) {
        for (const int64_t value : {*turning, *turning - 1, *turning + 1}) {
            telling.push_back(uint32_t(value) << load.address % 4 * 8);
        }
    }
    return tries_again(machine, cpu, held, word_seen_by(cpu, word), nullptr, telling);
}

template <typename AnyCpu>
bool goes_on_alike(Machine& machine, const AnyCpu& cpu, uint64_t word, uint32_t value) {
    constexpr Cycle kStep = 100;
    constexpr int kMostSteps = 50;
    Trial real(machine, cpu, Range::at(word, 4), word_seen_by(cpu, word), nullptr);
    Trial other(machine, cpu, Range::at(word, 4), value, nullptr);
    // The value may linger in a register for a while, unused.
    for (int step = 0; step < kMostSteps; ++step) {
        real.run(kStep);
        other.run(kStep);
        if (!real.has_done_the_same_as(other)) return false;
        if (real.will_do_the_same_as(other)) return true;
    }
    return false;
}

}  // namespace

bool may_decide_a_branch(const Code& code, uint64_t pc, bool even_in_the_caller) {
    constexpr uint64_t kAnswerRegisters = 3 << 10;
    size_t at = (pc - code.base) / 4;
    uint64_t tainted = uint64_t{1} << code.instructions[at++].rd;
    for (int step = 0; step < kHowSoon && tainted && at < code.instructions.size(); ++step) {
        const Instruction& next = code.instructions[at];
        const bool uses = (tainted >> next.rs1 | tainted >> next.rs2) & 1;
        if (branches(next) && uses) return true;
        if (next.op == Op::kReturn) return even_in_the_caller;
        if (next.op == Op::kEcall) tainted &= ~kAnswerRegisters;
        if (!branches(next) && !stores(next)) {
            tainted = (tainted & ~(uint64_t{1} << next.rd)) | uint64_t{uses} << next.rd;
        }
        at += next.op == Op::kJump ? next.value : 1;
    }
    return false;
}

bool is_poll(Machine& machine, const Cpu& cpu, const BusRequest& load) {
    return is_polling_load(machine, cpu, load);
}
bool is_poll(Machine& machine, const x280::Core& core, const BusRequest& load) {
    return is_polling_load(machine, core, load);
}
bool is_poll(Machine& machine, const Transfer& read) {
    const Backing source = machine.memory->backing({read.nodes.front(), read.remote}, 4);
    const uint32_t now = source ? source.bytes->word(source.offset) : 0;
    return tries_again(machine, *read.cpu, read.local_bytes(), now, &read);
}

bool would_do(Machine& machine, const Cpu& cpu, uint64_t word, uint32_t value) {
    return goes_on_alike(machine, cpu, word, value);
}
bool would_do(Machine& machine, const x280::Core& core, uint64_t word, uint32_t value) {
    return goes_on_alike(machine, core, word, value);
}

uint32_t word_seen_by(const Cpu& cpu, uint64_t word) {
    return kL1.contains(word) ? cpu.core->word(word) : 0;
}
uint32_t word_seen_by(const x280::Core& core, uint64_t word) {
    uint32_t value = 0;
    if (Range::at(x280::kImageBase, core.cluster->memory.size()).contains(word)) {
        std::memcpy(&value, core.shared + (word - x280::kImageBase), sizeof value);
    }
    return value;
}

}  // namespace km::races
