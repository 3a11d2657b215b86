#include "card/cpu/clock_loop.hpp"

#include <algorithm>
#include <bitset>
#include <cstring>

namespace km {
namespace {

constexpr int kLongestTurn = 24;
constexpr uint8_t kResult = 10;
constexpr Cycle kWrap = Cycle{1} << 32;

// A register now, and how it moves with the clock.
struct Value {
    uint32_t now = 0;
    int slope = 0;
};

// For how many cycles the order of two unsigned numbers is sure to stay as it is.
Cycle order_lasts(Value a, Value b) {
    if (a.slope == 0) std::swap(a, b);
    if (a.slope == 0) return kWrap;
    if (b.slope != 0 || a.now == b.now || (a.slope != 1 && a.slope != -1)) return 0;
    if (a.slope < 0) return order_lasts({~a.now, 1}, {~b.now, 0});
    return (a.now < b.now ? b.now : kWrap) - a.now;
}

bool is_taken(Op op, uint32_t a, uint32_t b) {
    if (op == Op::kBeq || op == Op::kBne) return (a == b) == (op == Op::kBeq);
    return (a < b) == (op == Op::kBlt || op == Op::kBltu);
}

}  // namespace

Cycle idle_cycles_ahead(const Hart<uint32_t>& hart) {
    std::array<Value, kDiscard + 1> fresh;
    std::bitset<kDiscard + 1> written, carried;
    const auto read = [&](uint8_t index) {
        carried[index] = carried[index] || !written[index];
        return written[index] ? fresh[index] : Value{hart.x[index]};
    };
    const auto write = [&](uint8_t index, Value value) {
        written[index] = true;
        fresh[index] = value;
    };
    write(kResult, {uint32_t(hart.time), 1});
    write(kResult + 1, {uint32_t(hart.time >> 32), 2});  // a slope that no comparison accepts

    const Instruction* const call = &hart.code->instructions[(hart.pc - hart.code->base) / 4];
    const Instruction* at = call + 1;
    Cycle idle = kWrap;
    for (int step = 0; at != call; ++step, ++at) {
        if (step == kLongestTurn) return 0;
        const uint32_t immediate = at->value;
        if (at->op >= Op::kBeq && at->op <= Op::kBgeu) {
            Value a = read(at->rs1), b = read(at->rs2);
            const uint32_t bias = at->op == Op::kBlt || at->op == Op::kBge ? 1u << 31 : 0;
            a.now += bias;
            b.now += bias;
            idle = std::min(idle, order_lasts(a, b));
            if (is_taken(at->op, a.now, b.now)) at += at->value - 1;
        } else if (at->op == Op::kJump) {
            at += at->value - 1;
        } else if (at->op == Op::kConstant) {
            write(at->rd, {immediate});
        } else if (at->op == Op::kAddi) {
            const Value a = read(at->rs1);
            write(at->rd, {a.now + immediate, a.slope});
        } else if (at->op == Op::kAdd || at->op == Op::kSub) {
            const Value a = read(at->rs1), b = read(at->rs2);
            const int sign = at->op == Op::kAdd ? 1 : -1;
            write(at->rd, {a.now + sign * b.now, a.slope + sign * b.slope});
        } else if (at->op == Op::kLw) {
            const Value base = read(at->rs1);
            const uint64_t offset = base.now + immediate - hart.local_base;
            if (base.slope != 0 || offset + 4 > hart.local.size()) return 0;
            Value loaded;
            std::memcpy(&loaded.now, &hart.local[offset], 4);
            write(at->rd, loaded);
        } else if (at->op != Op::kNothing) {
            return 0;
        }
    }
    // What one turn hands to the next, such as a count of turns, would come out wrong.
    return (written & carried).any() ? 0 : idle;
}

}  // namespace km
