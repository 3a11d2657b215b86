#include "card/math/sfpi/batch.hpp"

#include <algorithm>

namespace km::math::sfpi {
namespace {

// For each instruction, how often those that matter use its result.
std::vector<uint32_t> count_uses(Batch& batch) {
    std::vector<uint32_t> uses(batch.instructions.size());
    for (size_t at = uses.size(); at-- > 0;) {
        Instruction& one = batch.instructions[at];
        one.matters = uses[at] || one.op == Sfpi::kStore || one.op == Sfpi::kSetConstant;
        for (const Handle input : one.inputs()) {
            if (one.matters && batch.maker_of(input)) ++uses[input - batch.first];
        }
    }
    return uses;
}

// Constants can be loaded again, and conditions have a stack of their own.
bool needs_register(Sfpi op) {
    const bool is_condition = op >= Sfpi::kIsSame && op <= Sfpi::kAreBoth;
    return op == Sfpi::kAssign || op == Sfpi::kSecondOfTwo ||
           (facts_of(op).cycles && !is_condition && op != Sfpi::kConstant &&
            op != Sfpi::kSetConstant);
}

}  // namespace

// A sum takes in a product, and a change of sign takes in either, if that has no other use and was
// made under the same condition.
void Batch::optimise() {
    const std::vector<uint32_t> uses = count_uses(*this);
    for (Instruction& one : instructions) {
        const auto only_for_this = [&](Handle input) -> const Instruction* {
            const Instruction* maker = maker_of(input);
            return maker && uses[input - first] == 1 && maker->block == one.block ? maker : nullptr;
        };
        for (size_t side = 0; one.matters && one.op == Sfpi::kAdd && side < 2; ++side) {
            const Instruction* product = only_for_this(one.operands[side]);
            if (!product || product->op != Sfpi::kMultiply) continue;
            one.op = Sfpi::kMultiplyAdd;
            one.given = product->given;
            one.operands = {product->operands[0], product->operands[1], one.operands[!side]};
        }
        const Instruction* inner =
            one.matters && one.op == Sfpi::kNegate ? only_for_this(one.operands[0]) : nullptr;
        if (!inner || inner->op < Sfpi::kAdd || inner->op > Sfpi::kMultiplyAdd) continue;
        one.op = inner->op;
        one.operands = inner->operands;
        one.given = inner->given ^ abi::kNegatedProduct;
        if (one.op != Sfpi::kMultiply) one.given ^= abi::kNegatedAddend;
    }
    count_uses(*this);
}

std::vector<const Instruction*> Batch::first_loads() const {
    std::vector<const Instruction*> loads;
    std::vector<uint32_t> touched;
    for (const Instruction& one : instructions) {
        if (!one.matters || one.op < Sfpi::kLoad || std::ranges::count(touched, one.dest()))
            continue;
        touched.push_back(one.dest());
        if (one.op == Sfpi::kLoad) loads.push_back(&one);
    }
    return loads;
}

// Backwards, so that a value is needed from its last use up to where it is made. What is assigned
// under a condition is made in its variable's register.
const Instruction* Batch::first_to_hold_more_than(uint32_t registers) const {
    const Instruction* found = nullptr;
    std::vector<bool> is_needed(instructions.size());
    uint32_t held = 0;
    for (size_t at = instructions.size(); at-- > 0;) {
        const Instruction& one = instructions[at];
        if (!one.matters) continue;
        if (held > registers) found = &one;
        held -= is_needed[at];
        for (const Handle input :
             one.inputs().first(one.op == Sfpi::kAssign ? 1 : one.inputs().size())) {
            const Instruction* maker = maker_of(input);
            if (!maker || !needs_register(maker->op) || is_needed[input - first]) continue;
            is_needed[input - first] = true;
            ++held;
        }
    }
    return found;
}

}  // namespace km::math::sfpi
