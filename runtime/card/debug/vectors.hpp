// Notes a CPU's SFPI vectors in a history. They are worked out later than the CPU asks for them, so
// each store is dated back to its own instruction.
#pragma once

#include "card/compute/engine.hpp"
#include "card/debug/history.hpp"

namespace km::debug {

class VectorNotes {
public:
    void issued(const History& history, const math::sfpi::Batch& batch) {
        if (!batch.instructions.empty() && batch.instructions.back().op == abi::Sfpi::kStore) {
            stored_at_.try_emplace(batch.instructions.size() - 1, history.end);
        }
    }

    // `first` is the number in all of dest of the CPU's register 0, and `count` how many dest has.
    void ran(History& history, const math::sfpi::Batch& batch,
             std::span<const math::sfpi::Vector> made, uint32_t first, uint32_t count) {
        for (const auto& [handle, vector] : batch.earlier) {
            history.vectors[handle] = {vector.words, vector.unset};
        }
        for (size_t at = 0; at < made.size(); ++at) {
            history.vectors[batch.first + at] = {made[at].words, made[at].unset};
        }
        for (const auto& [at, moment] : std::exchange(stored_at_, {})) {
            const math::sfpi::Instruction& store = batch.instructions[at];
            const uint64_t tile =
                units::kDest + (first + store.dest()) % count * sizeof(math::Tile);
            for (size_t lane = 0; lane < math::kLanes; ++lane) {
                history.units.note(tile + 4 * store.position(lane),
                                   {reinterpret_cast<const uint8_t*>(&made[at].words[lane]), 4},
                                   moment);
            }
        }
    }

private:
    std::map<size_t, Moment> stored_at_;  // by a store's place in its batch
};

}  // namespace km::debug
