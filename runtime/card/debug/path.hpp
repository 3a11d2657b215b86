// One CPU's steps through a chapter, and its state at each.
#pragma once

#include <optional>

#include "card/debug/history.hpp"

namespace km::debug {

// As the card ran it. `Twin` makes the other kind.
class Path {
public:
    Path(std::shared_ptr<const History> of, size_t number)
        : history(std::move(of)), track(history->tracks.at(number)) {}
    Path(const Path&) = delete;
    virtual ~Path() = default;

    virtual const std::vector<Pace>& steps() const { return track.steps; }
    virtual const CallLists& callers() const { return history->callers; }
    virtual uint64_t register_at(size_t step, uint32_t index) const {
        return track.register_at(index, steps().at(step).moment);
    }
    // `moment` is the step's, or a later one at which the CPU has got no further.
    virtual void read(size_t /*step*/, Moment moment, uint64_t address,
                      std::span<uint8_t> target) const {
        history->memory_of(track, address).read(address, target, moment);
    }
    // Clears the flag of each byte that is known to have had no store between those steps.
    virtual void find_unset(size_t /*since*/, size_t /*step*/, uint64_t /*address*/,
                            std::span<uint8_t> /*flags*/) const {}

    const std::shared_ptr<const History> history;
    const Track& track;
    std::vector<uint32_t> stops;  // among its steps
};

}  // namespace km::debug
