#include "card/math/routines/workspace.hpp"

#include "card/math/routines/routines.hpp"

namespace km::math {

Workspace::Workspace(const VectorWork& call, Dest dest, const HeldWords& words, Follower* follower)
    : work(call), dest_(std::move(dest)), follower_(follower) {
    for (size_t one = 0; one < held.size(); ++one) {
        for (size_t lane = 0; lane < kLanes; ++lane) {
            held[one][lane] = {words[one][lane], follower ? follower->held_tags[one][lane] : 0};
        }
    }
    switch (work.op) {
#define KM_VECTOR_ROUTINE(name, cost, init, constants, function) \
    case abi::VectorOp::name: routine::function(*this); break;
#include "include/komorebi/virtual/vector/routines.h"
        default: break;
    }
    for (size_t one = 0; follower && one < held.size(); ++one) {
        std::ranges::transform(held[one], follower->held_tags[one].begin(), &Cell::tag);
    }
}

void Workspace::open(uint32_t index, bool to_read) {
    auto& slot = registers_[index % kSlots];
    slot.reset(new Register{index, dest_(index)});
    if (follower_) follower_->tag(index, slot->tags);
    if (to_read) inputs.push_back(index);
}

Cell Workspace::multiply_add(Cell a, Cell b, Cell c) {
    return joined(function::partly_fused(a.word, b.word, c.word), joined(0, a, b), c);
}

HeldWords Workspace::held_words() const {
    HeldWords words;
    for (size_t one = 0; one < held.size(); ++one) {
        std::ranges::transform(held[one], words[one].begin(), &Cell::word);
    }
    return words;
}

}  // namespace km::math
