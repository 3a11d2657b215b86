// Works out a batch's vectors, and stores those that go to dest.
#include <utility>

#include "card/math/routines/routines.hpp"
#include "card/math/sfpi/lane.hpp"

namespace km::math {
namespace sfpi {

#define KM_SFPI_WORKS(name, operands, cycles, ...) \
    template <>                                    \
    inline auto Lane::result<Sfpi::name>() const { \
        return uint32_t(__VA_ARGS__);              \
    }
#define KM_SFPI_PICKS(name, operands, cycles, ...) \
    template <>                                    \
    inline auto Lane::result<Sfpi::name>() const { \
        return __VA_ARGS__;                        \
    }
#include "include/komorebi/virtual/sfpi/instructions.h"

namespace {

const Vector kNoValue{.unset = ~0u}, kUnused{};

struct Turn {
    Lane lane(uint32_t at) const {
        return {one.given,        handle,          at, in[0]->words[at], in[1]->words[at],
                in[2]->words[at], in[3]->words[at]};
    }
    Cell cell(size_t operand, size_t at) const {
        return {in[operand]->words[at], in[operand]->tags[at]};
    }

    Workspace& space;
    const Instruction& one;
    Handle handle;
    std::array<const Vector*, 4> in;
    Vector& out;
};

void carry_all(const Turn& turn) {
    for (size_t operand = 0; operand < turn.in.size(); ++operand) {
        turn.out.unset |= turn.in[operand]->unset;
        for (size_t at = 0; turn.in[operand]->is_tagged && at < kLanes; ++at) {
            uint32_t& tag = turn.out.tags[at];
            tag = turn.space.joined(0, {0, tag}, turn.cell(operand, at)).tag;
        }
    }
}

void carry_picked(const Turn& turn, uint32_t at, Pick pick) {
    Cell cell = turn.cell(pick.operand, pick.lane);
    uint32_t unset = turn.in[pick.operand]->unset >> pick.lane;
    for (size_t operand = 0; operand < turn.in.size(); ++operand) {
        if (!(pick.deciders >> operand & 1)) continue;
        cell = turn.space.compared(cell, turn.cell(operand, at));
        unset |= turn.in[operand]->unset >> at;
    }
    turn.out.words[at] = cell.word;
    turn.out.tags[at] = cell.tag;
    turn.out.unset |= (unset & 1) << at;
}

template <Sfpi kOp>
void work(const Turn& turn) {
    for (uint32_t at = 0; at < kLanes; ++at) turn.out.words[at] = turn.lane(at).result<kOp>();
    carry_all(turn);
}

template <Sfpi kOp>
void pick(const Turn& turn) {
    for (uint32_t at = 0; at < kLanes; ++at) carry_picked(turn, at, turn.lane(at).result<kOp>());
}

void load(const Turn& turn) {
    const bool is_uint16 = turn.one.layout == abi::Layout::kUint16;
    for (uint32_t at = 0; at < kLanes; ++at) {
        const Cell cell = turn.space.get(turn.one.dest(), turn.one.position(at));
        turn.out.words[at] = is_uint16 ? uint16_of_word(cell.word) : cell.word;
        turn.out.tags[at] = cell.tag;
    }
}

uint32_t as_stored(uint32_t word, abi::Layout layout, bool wide_dest) {
    using enum abi::Layout;
    if (layout == kUint16) return word_of_uint16(word);
    if (layout != kInt32 && layout != kUint32) word = flushed(word);
    return wide_dest && layout != kBfloat16 ? word : word & kBfloat16Bits;
}

// Its result is what those places of dest hold afterwards. Its `unset` is of the lanes it stored.
void store(const Turn& turn) {
    const Instruction& one = turn.one;
    for (uint32_t at = 0; at < kLanes; ++at) {
        const size_t position = one.position(at);
        if (!one.operands[1] || turn.in[1]->words[at]) {
            Cell cell = turn.space.compared(turn.cell(0, at), turn.cell(1, at));
            cell.word = as_stored(cell.word, one.layout, turn.space.work.wide_dest);
            turn.space.put(one.dest(), position, cell);
            turn.out.unset |= turn.in[0]->unset & 1u << at;
        }
        turn.out.words[at] = turn.space.get(one.dest(), position).word;
    }
    if (one.operands[1]) turn.out.unset |= turn.in[1]->unset;
}

constexpr void (*kMethods[])(const Turn&) = {
#define KM_SFPI_WORKS(name, ...) work<Sfpi::name>,
#define KM_SFPI_PICKS(name, ...) pick<Sfpi::name>,
#include "include/komorebi/virtual/sfpi/instructions.h"
    load, store};

}  // namespace
}  // namespace sfpi

// Even what does not matter is worked out, for the debugger and for later batches.
void routine::run_sfpi(Workspace& space) {
    const sfpi::Batch* batch = space.work.batch;
    if (!batch) return;
    space.made.reserve(batch->instructions.size());
    const auto vector_of = [&](sfpi::Handle handle) {
        if (handle - batch->first < space.made.size())
            return &std::as_const(space.made)[handle - batch->first];
        const auto found = batch->earlier.find(handle);
        return found == batch->earlier.end() ? &sfpi::kNoValue : &found->second;
    };
    for (const sfpi::Instruction& one : batch->instructions) {
        std::array<const sfpi::Vector*, 4> in;
        in.fill(&sfpi::kUnused);
        std::ranges::transform(one.inputs(), in.begin(), vector_of);
        const sfpi::Handle handle = batch->first + space.made.size();
        sfpi::Vector& out = space.made.emplace_back();
        sfpi::kMethods[size_t(one.op)]({space, one, handle, in, out});
        out.is_tagged = out.tags != sfpi::Lanes{};
    }
}

}  // namespace km::math
