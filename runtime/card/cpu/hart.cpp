#include "card/cpu/hart.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <type_traits>

#include "card/costs.hpp"

namespace km {
namespace {

// No frame is smaller than 16 bytes, so only hand-written code can get this deep.
constexpr size_t kMostCallers = 1 << 16;

template <typename Word>
Word combine(Atomic kind, Word old, Word value) {
    using Signed = std::make_signed_t<Word>;
    switch (kind) {
        case Atomic::kAdd: return old + value;
        case Atomic::kLoadReserved: return old;
        case Atomic::kStoreConditional:
        case Atomic::kSwap: return value;
        case Atomic::kXor: return old ^ value;
        case Atomic::kOr: return old | value;
        case Atomic::kAnd: return old & value;
        case Atomic::kMin: return std::min<Signed>(old, value);
        case Atomic::kMax: return std::max<Signed>(old, value);
        case Atomic::kMinu: return std::min(old, value);
        case Atomic::kMaxu: return std::max(old, value);
    }
    return old;
}

template <typename Word>
Word map_bytes(Word word, bool reverse) {
    Word mapped = 0;
    for (size_t index = 0; index < sizeof(Word); ++index) {
        const Word byte = word >> index * 8 & 0xFF;
        mapped |=
            reverse ? byte << (sizeof(Word) - 1 - index) * 8 : Word(byte ? 0xFF : 0) << index * 8;
    }
    return mapped;
}

int32_t divide_words(Op op, uint32_t a, uint32_t b) {
    const int64_t top = int32_t(a), bottom = int32_t(b);  // wide, so that nothing overflows
    switch (op) {
        case Op::kDivw: return b == 0 ? -1 : top / bottom;
        case Op::kDivuw: return b == 0 ? -1 : a / b;
        case Op::kRemw: return b == 0 ? top : top % bottom;
        default: return b == 0 ? a : a % b;
    }
}

// The register's old value; none if it is not there, or cannot be written.
std::optional<uint64_t> swap_control_register(FloatUnit& floats, uint32_t word, uint64_t source,
                                              Cycle clock) {
    const uint32_t number = word >> 20, field = word >> 15 & 31, kind = word >> 12 & 3;
    if (number == kCycles || number == kMachineCycles) {
        return kind != 1 && field == 0 ? std::optional(clock) : std::nullopt;
    }
    if (number < kFloatFlags || number > kFloatControl) return std::nullopt;
    const uint64_t given = word >> 14 & 1 ? field : source;
    const uint64_t old = number == kFloatFlags      ? floats.flags
                         : number == kFloatRounding ? floats.rounding
                                                    : floats.rounding << 5 | floats.flags;
    const uint64_t value = kind == 1 ? given : kind == 2 ? old | given : old & ~given;
    if (number != kFloatRounding) floats.flags = value & 31;
    if (number != kFloatFlags) floats.rounding = (number == kFloatControl ? value >> 5 : value) & 7;
    return old;
}

template <typename Word>
Word high_product(Word a, Word b, bool a_is_signed, bool b_is_signed) {
    using Signed = std::make_signed_t<Word>;
    using Wide = std::conditional_t<sizeof(Word) == 4, uint64_t, unsigned __int128>;
    const Wide left = a_is_signed ? Wide(Signed(a)) : a, right = b_is_signed ? Wide(Signed(b)) : b;
    return left * right >> sizeof(Word) * 8;
}

template <typename Word>
Word signed_quotient(Word a, Word b) {
    using Signed = std::make_signed_t<Word>;
    return b == 0 ? ~Word(0) : Signed(b) == -1 ? -a : Word(Signed(a) / Signed(b));
}

template <typename Word>
Word signed_remainder(Word a, Word b) {
    using Signed = std::make_signed_t<Word>;
    return b == 0 ? a : Signed(b) == -1 ? 0 : Word(Signed(a) % Signed(b));
}

template <typename Word>
struct OwnMemory {
    uint8_t* first;
    Word base, bytes, top_of_stack;
};

OwnMemory<uint32_t> own_memory_of(Hart<uint32_t>& hart) {
    const uint32_t bytes = hart.local.size();
    return {hart.local.data(), hart.local_base, bytes, hart.local_base + bytes};
}

OwnMemory<uint64_t> own_memory_of(Hart<uint64_t>& hart) {
    return {hart.shared, hart.shared_base, hart.shared_bytes, hart.stack_top};
}

// Where an access goes that the CPU is not free to make. Null if the bus refuses it.
template <typename Word>
[[gnu::noinline]] uint8_t* find_shared(Hart<Word>& hart, Bus& bus, const BusRequest& request) {
    const Word address = request.address, aligned = address & ~Word(request.bytes - 1);
    uint8_t* place;
    if constexpr (sizeof(Word) == 8) {
        const Word offset = address - hart.shared_base;
        const uint8_t right = request.writes ? hart.kMayStore : hart.kMayLoad;
        const bool cleared =
            offset < hart.shared_bytes && hart.rights[offset / hart.kLineBytes] & right;
        place = cleared ? hart.shared + offset : nullptr;
    } else {
        place = (request.writes ? hart.writable : hart.readable).find(address);
    }
    if (!place || aligned != address) {
        place = bus.resolve({address, request.bytes, request.writes, request.value});
    }
    if constexpr (sizeof(Word) == 8) {
        if (hart.unshared.contains(address)) return place;
    }
    const BusRequest shown{aligned, request.bytes, request.writes, request.value, request.atomic};
    return place && bus.show(shown) ? place : nullptr;
}

#define KM_INLINE [[gnu::always_inline]]

// The steps that the ops are made of. Its members are meant for the host's registers, so nothing
// may take its address: every function is inlined. Those that give a bool say whether to carry on.
template <typename Word>
struct Steps {
    static constexpr bool kWide = sizeof(Word) == 8;

    Hart<Word>& hart;
    Bus& bus;
    const Cycle until;
    // Copies, because a store through a byte pointer could change any member of the hart.
    const Instruction* const first = hart.code->instructions.data();
    const Word code_base = hart.code->base;
    const Word count = hart.code->instructions.size() - 1;
    const OwnMemory<Word> own = own_memory_of(hart);
    const Instruction* at = first + (hart.pc - code_base) / 4;
    Cycle clock = hart.time;
    Stop stop = Stop::kTimeUp;

    KM_INLINE Word a() const { return hart.x[at->rs1]; }
    KM_INLINE Word b() const { return hart.x[at->rs2]; }
    KM_INLINE Word immediate() const { return std::make_signed_t<Word>(at->value); }
    KM_INLINE Word address_of(const Instruction* one) const {
        return code_base + (one - first) * 4;
    }

    KM_INLINE bool leave(Stop why) {
        hart.pc = address_of(at);
        hart.time = clock;
        stop = why;
        return false;
    }
    // The costs that the ops name are a Tensix CPU's. An X280's depend on an op's neighbours.
    KM_INLINE static Cycle cost_of(const Instruction* one, Cycle on_tensix) {
        return kWide ? one->cycles : on_tensix;
    }
    KM_INLINE bool pass(Cycle cycles = cost::kInstruction) {
        clock += cost_of(at, cycles);
        ++at;
        return true;
    }
    KM_INLINE bool give(Word result, Cycle cycles = cost::kInstruction) {
        hart.x[at->rd] = result;
        return pass(cycles);
    }

    // Points `place` at the bytes. L1 costs a Tensix CPU `shared_extra` more than its own memory.
    KM_INLINE bool locate(uint8_t*& place, const BusRequest& request, Cycle shared_extra) {
        const Word offset = request.address - own.base;
        if (offset < own.bytes && offset % request.bytes == 0 && is_free(request)) [[likely]] {
            place = own.first + offset;
            return true;
        }
        if (clock > hart.shared_until) return leave(Stop::kAhead);
        leave(Stop::kRefused);
        place = find_shared(hart, bus, BusRequest(request));
        clock = kWide ? hart.time : clock + shared_extra;  // a cache miss takes a while
        return place;
    }
    // An X280's own memory is its cluster's, so it is free to use only some of it unseen.
    KM_INLINE bool is_free(const BusRequest& request) const {
        if constexpr (kWide) {
            const uint8_t right = request.writes ? hart.kMayStore : hart.kMayLoad;
            return hart.unshared.contains(request.address) && clock <= hart.shared_until &&
                   hart.rights[(request.address - own.base) / hart.kLineBytes] & right;
        }
        return true;
    }
    template <typename Value>
    KM_INLINE bool fetch(Value& value) {
        uint8_t* place;
        const BusRequest request{Word(a() + immediate()), sizeof value, false, 0};
        if (!locate(place, request, cost::kL1Load - cost::kLocalLoad)) return false;
        std::memcpy(&value, place, sizeof value);
        return true;
    }
    template <typename Value>
    KM_INLINE bool load(Value value) {
        return fetch(value) && give(value, cost::kLocalLoad);
    }
    template <typename Value>
    KM_INLINE bool store(Value value) {
        uint8_t* place;
        if (!locate(place, {Word(a() + immediate()), sizeof value, true, value}, 0)) return false;
        std::memcpy(place, &value, sizeof value);
        return pass();
    }
    KM_INLINE bool tensix_atomic() {
        uint8_t* place;
        const Cycle extra = cost::kL1Atomic - cost::kLocalLoad;
        if (!locate(place, {a(), 4, true, b(), true}, extra)) return false;
        uint32_t old;
        std::memcpy(&old, place, 4);
        const uint32_t word = combine<uint32_t>(Atomic(at->value), old, b());
        std::memcpy(place, &word, 4);
        return give(int32_t(old), cost::kLocalLoad + cost::kInstruction);
    }

    KM_INLINE bool jump(const Instruction* target, bool may_loop) {
        const Instruction* from = at;
        at = target;
        clock += cost_of(from, cost::kJump);
        if (clock < until || !may_loop) [[likely]] {
            return true;
        }
        hart.last_jump = address_of(from);
        return leave(Stop::kTimeUp);
    }
    KM_INLINE bool branch(bool taken) {
        return taken ? jump(at + at->value, at->value <= 0) : pass();
    }
    KM_INLINE bool link_and_jump(const Instruction* target, bool may_loop) {
        hart.x[at->rd] = address_of(at + 1);
        return jump(target, may_loop);
    }
    KM_INLINE bool enter() {
        if (hart.callers.size() == kMostCallers) return leave(Stop::kStackOverflow);
        hart.callers.push_back(address_of(at));
        return true;
    }
    KM_INLINE bool jump_by_distance() { return link_and_jump(at + at->value, at->value <= 0); }
    KM_INLINE bool call() { return enter() && link_and_jump(at + at->value, true); }
    KM_INLINE bool jump_to_register() {
        const Word offset = ((a() + immediate()) & ~Word(1)) - code_base;
        if (offset % 4 != 0 || offset / 4 >= count) return leave(Stop::kWildJump);
        const bool returns = at->op == Op::kReturn && !hart.callers.empty();
        if (returns) hart.callers.pop_back();
        if (at->op == Op::kCallRegister && !enter()) return false;
        return link_and_jump(first + offset / 4, !returns);
    }
    KM_INLINE bool move_stack(Word top) {
        const bool fits = top >= hart.stack_floor && top <= own.top_of_stack;
        return fits ? give(top) : leave(Stop::kStackOverflow);
    }

    // The rest are an X280's alone, and a Tensix CPU's decoder never asks for them.
    template <typename Value>
    KM_INLINE bool load_float(Value value) {
        if (!kWide || !fetch(value)) return false;
        const uint64_t box = ~uint64_t(std::numeric_limits<Value>::max());
        if constexpr (kWide) hart.floats.f[at->rd % kDiscard] = box | value;
        return pass();
    }
    KM_INLINE uint64_t float_source() const {
        if constexpr (kWide) return hart.floats.f[at->rs2];
        return 0;
    }
    KM_INLINE bool compute_float() {
        if constexpr (kWide) {
            if (hart.floats.execute(at->value, hart.x, hart.code->reads_float_flags)) {
                return pass();
            }
        }
        return leave(Stop::kIllegal);
    }
    KM_INLINE bool use_control_register() {
        if constexpr (kWide) {
            const auto old = swap_control_register(hart.floats, at->value, a(), clock);
            if (old) return give(*old);
        }
        return leave(Stop::kIllegal);
    }
    // A load and then a store, so that the bus sees the value that is really stored.
    template <typename Value>
    KM_INLINE bool atomic(Value old) {
        if constexpr (kWide) {
            const Word address = a();
            const auto kind = Atomic(at->value);
            uint8_t* place;
            if (!locate(place, {address, sizeof old, false, 0, true}, 0)) return false;
            std::memcpy(&old, place, sizeof old);
            const std::array<uint64_t, 2> seen{address, old};
            const bool fails = kind == Atomic::kStoreConditional && hart.reserved != seen;
            if (kind != Atomic::kLoadReserved && !fails) {
                const Value value = combine<Value>(kind, old, b());
                if (!locate(place, {address, sizeof old, true, value, true}, 0)) return false;
                std::memcpy(place, &value, sizeof value);
            }
            if (kind == Atomic::kLoadReserved) hart.reserved = seen;
            if (kind == Atomic::kStoreConditional) hart.reserved.reset();
            const Word signed_old = std::make_signed_t<Value>(old);
            return give(kind == Atomic::kStoreConditional ? fails : signed_old);
        }
        return leave(Stop::kIllegal);
    }
};

#undef KM_INLINE

}  // namespace

template <typename Word>
Stop Hart<Word>::run(Bus& bus, Cycle until) {
    using Signed = std::make_signed_t<Word>;
    constexpr Word kShift = sizeof(Word) * 8 - 1;
    Steps<Word> now{*this, bus, until};

    // Each op ends in a jump of its own, which the host predicts far better than a shared one.
    // clang-format off
#define KM_LABEL(op) &&op,
#define KM_DO(step) \
    { \
        [[maybe_unused]] const Word a = now.a(), b = now.b(), value = now.immediate(); \
        if (!now.step) [[unlikely]] return now.stop; \
        goto* kLabels[size_t(now.at->op)]; \
    }
    static const void* const kLabels[] = {KM_EACH_OP(KM_LABEL)};
    goto* kLabels[size_t(now.at->op)];

    kConstant: KM_DO(give(value));
    kAddi: KM_DO(give(a + value));
    kSlti: KM_DO(give(Signed(a) < Signed(value)));
    kSltiu: KM_DO(give(a < value));
    kXori: KM_DO(give(a ^ value));
    kOri: KM_DO(give(a | value));
    kAndi: KM_DO(give(a & value));
    kSlli: KM_DO(give(a << (value & kShift)));
    kSrli: KM_DO(give(a >> (value & kShift)));
    kSrai: KM_DO(give(Signed(a) >> (value & kShift)));
    kAdd: KM_DO(give(a + b));
    kSub: KM_DO(give(a - b));
    kSll: KM_DO(give(a << (b & kShift)));
    kSlt: KM_DO(give(Signed(a) < Signed(b)));
    kSltu: KM_DO(give(a < b));
    kXor: KM_DO(give(a ^ b));
    kSrl: KM_DO(give(a >> (b & kShift)));
    kSra: KM_DO(give(Signed(a) >> (b & kShift)));
    kOr: KM_DO(give(a | b));
    kAnd: KM_DO(give(a & b));

    kMul: KM_DO(give(a * b, cost::kMultiply));
    kMulh: KM_DO(give(high_product(a, b, true, true), cost::kMultiply));
    kMulhsu: KM_DO(give(high_product(a, b, true, false), cost::kMultiply));
    kMulhu: KM_DO(give(high_product(a, b, false, false), cost::kMultiply));
    kDiv: KM_DO(give(signed_quotient(a, b), cost::kDivide));
    kRem: KM_DO(give(signed_remainder(a, b), cost::kDivide));
    kDivu: KM_DO(give(b == 0 ? ~Word(0) : a / b, cost::kDivide));
    kRemu: KM_DO(give(b == 0 ? a : a % b, cost::kDivide));

    kShiftAdd: KM_DO(give((a << value) + b));
    kAndn: KM_DO(give(a & ~b));
    kOrn: KM_DO(give(a | ~b));
    kXnor: KM_DO(give(~(a ^ b)));
    kMin: KM_DO(give(std::min<Signed>(a, b)));
    kMinu: KM_DO(give(std::min(a, b)));
    kMax: KM_DO(give(std::max<Signed>(a, b)));
    kMaxu: KM_DO(give(std::max(a, b)));
    kRol: KM_DO(give(std::rotl(a, b & kShift)));
    kRor: KM_DO(give(std::rotr(a, b & kShift)));
    kRori: KM_DO(give(std::rotr(a, value & kShift)));
    kClz: KM_DO(give(std::countl_zero(a)));
    kCtz: KM_DO(give(std::countr_zero(a)));
    kCpop: KM_DO(give(std::popcount(a)));
    kSextB: KM_DO(give(int8_t(a)));
    kSextH: KM_DO(give(int16_t(a)));
    kZextH: KM_DO(give(uint16_t(a)));
    kOrcB: KM_DO(give(map_bytes(a, false)));
    kRev8: KM_DO(give(map_bytes(a, true)));

    kLb: KM_DO(load(int8_t{}));
    kLh: KM_DO(load(int16_t{}));
    kLw: KM_DO(load(int32_t{}));
    kLbu: KM_DO(load(uint8_t{}));
    kLhu: KM_DO(load(uint16_t{}));
    kSb: KM_DO(store(uint8_t(b)));
    kSh: KM_DO(store(uint16_t(b)));
    kSw: KM_DO(store(uint32_t(b)));

    kAddiw: KM_DO(give(int32_t(a + value)));
    kSlliw: KM_DO(give(int32_t(a << (value & 31))));
    kSrliw: KM_DO(give(int32_t(uint32_t(a) >> (value & 31))));
    kSraiw: KM_DO(give(int32_t(a) >> (value & 31)));
    kAddw: KM_DO(give(int32_t(a + b)));
    kSubw: KM_DO(give(int32_t(a - b)));
    kSllw: KM_DO(give(int32_t(a << (b & 31))));
    kSrlw: KM_DO(give(int32_t(uint32_t(a) >> (b & 31))));
    kSraw: KM_DO(give(int32_t(a) >> (b & 31)));
    kMulw: KM_DO(give(int32_t(a * b), cost::kMultiply));
    kDivw: kDivuw: kRemw: kRemuw: KM_DO(give(divide_words(now.at->op, a, b), cost::kDivide));
    kLwu: KM_DO(load(uint32_t{}));
    kLd: KM_DO(load(Word{}));
    kSd: KM_DO(store(b));
    kFlw: KM_DO(load_float(uint32_t{}));
    kFld: KM_DO(load_float(uint64_t{}));
    kFsw: KM_DO(store(uint32_t(now.float_source())));
    kFsd: KM_DO(store(Word(now.float_source())));
    kAtomicWord: KM_DO(atomic(uint32_t{}));
    kAtomicDouble: KM_DO(atomic(uint64_t{}));

    kBeq: KM_DO(branch(a == b));
    kBne: KM_DO(branch(a != b));
    kBlt: KM_DO(branch(Signed(a) < Signed(b)));
    kBge: KM_DO(branch(Signed(a) >= Signed(b)));
    kBltu: KM_DO(branch(a < b));
    kBgeu: KM_DO(branch(a >= b));

    kJump: KM_DO(jump_by_distance());
    kCall: KM_DO(call());
    kJumpRegister: kCallRegister: kReturn: KM_DO(jump_to_register());

    kGrowStack: KM_DO(move_stack(a + value));
    kAddToStack: KM_DO(move_stack((a << value) + b));
    kSubtractFromStack: KM_DO(move_stack(a - b));

    kAtomic: KM_DO(tensix_atomic());
    kFloat: KM_DO(compute_float());
    kControlRegister: KM_DO(use_control_register());

    kNothing: KM_DO(pass());
    kEcall: KM_DO(leave(Stop::kEcall));
    kBreak: KM_DO(leave(Stop::kBreak));
    kPastTheEnd: KM_DO(leave(Stop::kWildJump));
    kIllegal: KM_DO(leave(Stop::kIllegal));
    // clang-format on
#undef KM_DO
#undef KM_LABEL
}

template struct Hart<uint32_t>;
template struct Hart<uint64_t>;

}  // namespace km
