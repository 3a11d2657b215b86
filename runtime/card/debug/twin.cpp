#include "card/debug/twin.hpp"

#include "card/cpu/stepping.hpp"
#include "card/debug/stretch.hpp"

namespace km::debug {
namespace {

constexpr uint64_t kTwinStackBytes = 1 << 20;
// Past any of these, the rest is shown as the card ran it.
constexpr Cycle kMostTwinCycles = 200'000'000;
constexpr size_t kMostTwinSteps = 1'500'000, kMostTwinVersions = 6'000'000;
constexpr uint32_t kFramePointer = 8, kFirstArgument = 10, kCallNumber = 17;

bool is_a_call(Op op) { return op == Op::kCall || op == Op::kCallRegister; }

// With a break wherever `LineStops` must be told, and at the learner's calls.
Code with_breaks(const Code& code, const std::vector<InSource>& source) {
    Code marked = code;
    const auto mark = [&](size_t index) {
        const bool matters = index < source.size() && source[index].level;
        if (matters && code.instructions[index].op != Op::kEcall) {
            marked.instructions[index] = kBreakInstruction;
        }
    };
    for (size_t index = 0; index < source.size(); ++index) {
        const Instruction& instruction = code.instructions[index];
        const bool jumps = instruction.op >= Op::kBeq && instruction.op <= Op::kJump;
        if (jumps) mark(index + instruction.value);
        if (jumps || is_a_call(instruction.op) || index == 0 ||
            source[index] != source[index - 1]) {
            mark(index);
        }
    }
    return marked;
}

template <typename Word>
class Twin final : Bus {
public:
    static constexpr bool kOfThread = sizeof(Word) == 8;

    Twin(TwinPath& path, size_t number, const TwinImage& image)
        : path_(path),
          real_(path.track),
          number_(number),
          image_(image),
          code_(image.code, image.code_base, kOfThread ? Isa::kX280 : Isa::kTensix),
          marked_(with_breaks(code_, image.source)),
          memory_(image.memory) {
        memory_.resize(round_up(memory_.size(), 64) + kTwinStackBytes);
        stored_.resize(memory_.size() / Past::kWordBytes);
        path.own = Range::at(image.memory_base, memory_.size());
        path.aliases = image.aliases;
        path.memory.at_first.write(image.memory_base, image.memory);
        // It has no memory of its own to the interpreter, so that all goes through the bus.
        hart_.code = &code_;
        hart_.shared_until = kNever;
        hart_.stack_floor = path.own.end - kTwinStackBytes;
        if constexpr (kOfThread) {
            hart_.stack_top = path.own.end;
        } else {
            hart_.local_base = path.own.end;
        }
    }

    void run() {
        size_t first = 0;
        for (const uint32_t call : real_.calls) {
            if (!begin(first, call) || go_on() != Stop::kEcall || !makes_call(call) ||
                !stretch_->has_stored_alike()) {
                return;
            }
            path_.calls.push_back(path_.own_steps.size() - 1);
            path_.checked_steps = path_.own_steps.size();
            path_.real_steps = first = call + 1;
        }
        if (path_.history->ends_run && first < real_.steps.size() &&
            begin(first, real_.steps.size() - 1)) {
            is_last_ = true;
            const Stop stop = go_on();
            path_.arrives = !is_lost_ && stretch_->is_used_up() &&
                            (stop == Stop::kRefused || stop == Stop::kBreak ||
                             stop == Stop::kIllegal || stop == Stop::kEcall);
            if (stop != Stop::kEcall) add_step();
        }
    }

private:
    uint64_t real_register(size_t step, uint32_t index) const {
        return real_.register_at(index, real_.steps[step].moment);
    }

    // Of the real steps from one call to the next. False if the twin cannot follow them.
    bool begin(size_t first, size_t last) {
        if (first == 0 || real_.steps[first].pc != real_.steps[first - 1].pc + 4) {
            start(first);
        } else {
            hart_.pc += 4;
            if (!take_answer(first)) return false;
        }
        stretch_.emplace(*path_.history, number_, first, last);
        return !stretch_->is_upset();
    }

    void start(size_t step) {
        for (uint32_t index = 1; index < 32; ++index) hart_.x[index] = real_register(step, index);
        hart_.x[kStackPointer] = path_.own.end;
        hart_.pc = image_.entry;
        hart_.callers.clear();
    }

    bool take_answer(size_t step) {
        const auto of_call =
            std::ranges::equal_range(real_.exchanges, step - 1, {}, &Exchange::step);
        for (const Exchange& exchange : of_call) {
            if (exchange.kind != Exchange::kGiven || !take_given(step, exchange.bytes))
                return false;
        }
        hart_.x[kFirstArgument] = real_register(step, kFirstArgument);
        if (!kOfThread) hart_.x[kFirstArgument + 1] = real_register(step, kFirstArgument + 1);
        return true;
    }

    // They go where the twin's own argument points.
    bool take_given(size_t step, Range bytes) {
        for (uint32_t index = kFirstArgument; index < kFirstArgument + 5; ++index) {
            const Range own = Range::at(hart_.x[index], bytes.size());
            if (real_register(step - 1, index) != bytes.begin || !path_.own.contains(own)) continue;
            path_.history->memory_of(real_, bytes.begin)
                .read(bytes.begin, {store_own(own), size_t(own.size())}, real_.steps[step].moment);
            return true;
        }
        return false;
    }

    // To its next call, or to whatever else stops it.
    Stop go_on() {
        const auto go = [&](Bus& bus) { return hart_.run(bus, kMostTwinCycles); };
        for (;;) {
            Stop stop = with_code(hart_, marked_, *this, go);
            if (stop == Stop::kBreak && next_instruction(hart_).op != Op::kBreak) {
                visit();
                stop = step_(hart_, *this, kMostTwinCycles).value_or(Stop::kAhead);
            }
            if (stop == Stop::kEcall) visit();
            if (path_.own_steps.size() > kMostTwinSteps || versions_ > kMostTwinVersions) {
                return Stop::kTimeUp;
            }
            if (stop != Stop::kAhead && !(stop == Stop::kWildJump && redirects())) return stop;
        }
    }

    // A thread has been handed the real address of a function.
    bool redirects() {
        Word& target = hart_.x[next_instruction(hart_).rs1];
        const auto function = image_.functions.find(target);
        if (function != image_.functions.end()) target = function->second;
        return function != image_.functions.end();
    }

    void visit() {
        const InSource& place = image_.source[next_index(hart_)];
        const Op op = next_instruction(hart_).op;
        const bool stops = lines_.stops_at(place, hart_.pc, hart_.callers.size());
        if (stops) path_.stops.push_back(path_.own_steps.size());
        if (stops || place.is_entry || is_a_call(op) || op == Op::kEcall) add_step();
    }

    void add_step() {
        finish_store();
        const Moment step = path_.own_steps.size();
        for (const uint32_t index : stored_words_) {
            const uint64_t address = path_.own.begin + index * Past::kWordBytes;
            const uint8_t bytes = std::exchange(stored_[index], 0);
            const bool is_dead = address >= hart_.stack_floor && address < hart_.x[kStackPointer];
            if (is_dead) continue;
            uint64_t value;
            std::memcpy(&value, &memory_[index * Past::kWordBytes], sizeof value);
            path_.memory.put(address, {step, bytes, value});
            ++versions_;
        }
        stored_words_.clear();
        // Unoptimised code keeps its variables in memory, by these two.
        for (const uint32_t index : {uint32_t{kStackPointer}, kFramePointer}) {
            path_.registers.note_word(index * Past::kWordBytes, hart_.x[index], step);
        }
        const Pace& real = real_.steps[stretch_->step()];
        path_.own_steps.push_back({uint32_t(hart_.pc), path_.own_callers.of(hart_.callers),
                                   uint32_t(hart_.callers.size()), real.moment, real.time});
    }

    bool makes_call(size_t step) {
        // A Tensix twin says how many arguments it has. The thread library fills all five.
        const uint32_t number = hart_.x[kCallNumber] & 0xFFFF;
        const uint32_t count = kOfThread ? 5 : hart_.x[kCallNumber] >> 16;
        if (number != real_register(step, kCallNumber) || count > 7) return false;
        const Range strings = Range::at(image_.code_base, image_.code.size());
        for (uint32_t index = kFirstArgument; index < kFirstArgument + count; ++index) {
            const uint64_t real = real_register(step, index);
            const std::optional<uint64_t> own = path_.real_address(hart_.x[index]);
            if (own && *own != real && !(strings.contains(*own) && real >= strings.begin)) {
                return false;
            }
        }
        return true;
    }

    uint8_t* store_own(Range bytes) {
        Past::for_each_word(bytes, [&](uint64_t word, Range part) {
            const uint32_t index = (word - path_.own.begin) / Past::kWordBytes;
            if (!stored_[index]) stored_words_.push_back(index);
            stored_[index] |= Past::mask_of(part);
        });
        return &memory_[bytes.begin - path_.own.begin];
    }

    uint8_t* resolve(const BusRequest& request) override {
        finish_store();
        const Range bytes =
            Range::at(request.address & ~uint64_t(request.bytes - 1), request.bytes);
        const std::optional<uint64_t> real = path_.real_address(bytes.begin);
        if (!real) {
            return request.writes ? store_own(bytes) : &memory_[bytes.begin - path_.own.begin];
        }
        const Range shared = Range::at(*real, request.bytes);
        is_lost_ |= real_.own.overlaps(shared);  // it has a pointer into the real one's stack
        if (is_lost_ || (is_last_ && stretch_->ends_at(shared, request.writes))) return nullptr;
        const bool loads = !request.writes || next_instruction(hart_).op == Op::kAtomic;
        in_passing_ = loads ? stretch_->load(shared) : 0;
        if (request.writes) storing_ = shared;
        return Past::byte_of(in_passing_, 0);
    }
    bool show(const BusRequest&) override { return true; }

    // The interpreter has put the value in `in_passing_` by now.
    void finish_store() {
        if (storing_.empty()) return;
        const Range bytes = std::exchange(storing_, {});
        const auto real =
            bytes.size() == sizeof(Word) ? path_.real_address(in_passing_) : in_passing_;
        if (const auto word =
                stretch_->store(bytes, real.value_or(in_passing_), real.has_value())) {
            path_.stores.put(bytes.begin / Past::kWordBytes * Past::kWordBytes,
                             {Moment(path_.own_steps.size()), 0, *word});
            ++versions_;
        }
    }

    TwinPath& path_;
    const Track& real_;
    const size_t number_;
    const TwinImage& image_;
    const Code code_, marked_;
    Hart<Word> hart_;
    SingleStep step_;
    LineStops lines_;
    std::optional<Stretch> stretch_;
    std::vector<uint8_t> memory_;
    std::vector<uint8_t> stored_;  // for each word of that, its bytes since the last step
    std::vector<uint32_t> stored_words_;
    uint64_t in_passing_ = 0;
    Range storing_;
    size_t versions_ = 0;
    bool is_last_ = false, is_lost_ = false;
};

}  // namespace

std::optional<uint64_t> TwinPath::real_address(uint64_t address) const {
    if (!own.contains(address)) return address;
    if (address < own.end - kTwinStackBytes) {
        for (const auto& [bytes, real] : aliases) {
            if (bytes.contains(address)) return real + (address - bytes.begin);
        }
    }
    return std::nullopt;
}

void TwinPath::read(size_t step, Moment moment, uint64_t address, std::span<uint8_t> target) const {
    const std::optional<uint64_t> real = real_address(address);
    if (!real) return memory.read(address, target, step);
    Path::read(step, moment, *real, target);
    const auto next_call = std::ranges::lower_bound(calls, step);
    const Moment first = next_call == calls.begin() ? 0 : next_call[-1] + 1;
    Past::for_each_word(Range::at(*real, target.size()), [&](uint64_t word, Range part) {
        const std::span<const Past::Version> stored = stores.versions(word, first, step);
        if (stored.empty()) return;
        uint64_t value = stored.back().value;
        std::memcpy(&target[part.begin - *real], Past::byte_of(value, part.begin), part.size());
    });
}

void TwinPath::find_unset(size_t since, size_t step, uint64_t address,
                          std::span<uint8_t> flags) const {
    if (!Range{own.end - kTwinStackBytes, own.end}.contains(address)) return;
    Past::for_each_word(Range::at(address, flags.size()), [&](uint64_t word, Range part) {
        uint8_t unset = Past::mask_of(part);
        for (const Past::Version& version : memory.versions(word, since + 1, step)) {
            if (!(unset &= ~version.marks)) break;
        }
        for (uint64_t at = part.begin; at < part.end; ++at) {
            if (unset >> at % Past::kWordBytes & 1) flags[at - address] = false;
        }
    });
}

std::unique_ptr<TwinPath> follow_twin(std::shared_ptr<const History> history, size_t track,
                                      const TwinImage& image) {
    auto path = std::make_unique<TwinPath>(std::move(history), track);
    if (path->history->of_threads) {
        Twin<uint64_t>(*path, track, image).run();
    } else {
        Twin<uint32_t>(*path, track, image).run();
    }
    return path;
}

}  // namespace km::debug
