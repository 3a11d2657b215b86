#include "card/rules/races/command_order.hpp"

#include <utility>

namespace km::races {

const Clock& CommandOrder::Knower::tell() {
    if (!std::exchange(is_told_, true)) {
        ++last_.count;
        counts_.raise(last_);
        told_ = Clock(counts_, last_);
    }
    return told_;
}

void CommandOrder::issued(const Command& command) {
    if (const auto submitter = submitters_.extract(command.handle)) {
        const Clock& known = submitter.mapped();
        if (command.cluster != 0 || !dispatcher_.has_heard(known)) dispatcher_.add(known);
    }
    const bool takes_turns = std::ranges::count(options_.one_at_a_time, command.handler) > 0;
    const bool needs_free_cores = command.exclusive || command.queued;
    const auto had_to_complete = [&](const Unsettled& earlier) {
        return (needs_free_cores && earlier.cores.overlaps(command.cores())) ||
               (takes_turns && earlier.takes_turns) || earlier.behind + 1 >= options_.depth ||
               unsettled_.size() > kMostUnawaited;
    };
    for (auto earlier = unsettled_.begin(); earlier != unsettled_.end();) {
        if (earlier->complete && had_to_complete(*earlier)) {
            dispatcher_.add(*earlier->outcome);
            earlier = unsettled_.erase(earlier);
        } else {
            earlier->behind += command.cores().contains(earlier->cores);
            ++earlier;
        }
    }
    const auto outcome = std::make_shared<Counts>();
    running_[command.handle] = {dispatcher_.tell(), outcome};
    unsettled_.push_back({command.handle, command.cores(), takes_turns, outcome});
}

void CommandOrder::completed(const Command& command) {
    std::ranges::find(unsettled_.rbegin(), unsettled_.rend(), command.handle, &Unsettled::handle)
        ->complete = true;
    auto& unseen = command.cluster == 0 ? unseen_by_host_ : unseen_by_threads_;
    unseen[command.handle] = running_.extract(command.handle).mapped().outcome;
    if (unseen.size() <= kMostUnawaited) return;
    (command.cluster == 0 ? host_ : dispatcher_).add(*unseen.begin()->second);
    unseen.erase(unseen.begin());
}

void CommandOrder::host_saw(uint64_t handle) {
    submitters_.erase(handle);  // it was rejected
    if (const auto seen = unseen_by_host_.extract(handle)) host_.add(*seen.mapped());
}

Clock CommandOrder::thread_saw(uint64_t handle) {
    submitters_.erase(handle);
    const auto seen = unseen_by_threads_.extract(handle);
    return seen ? Clock(*seen.mapped(), std::nullopt) : Clock();
}

const Clock& CommandOrder::all_over() {
    for (; !unsettled_.empty() && unsettled_.front().complete; unsettled_.pop_front()) {
        dispatcher_.add(*unsettled_.front().outcome);
    }
    return dispatcher_.tell();
}

}  // namespace km::races
