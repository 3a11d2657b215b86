// Routed messages: any rank sends to any other, and the command ends when none is left.
//
// Compute queues a message in its own L1. The writer copies it into the slot that the receiver
// keeps for this sender, and rings. The reader there moves it to compute's queue, or to an inbox
// in DRAM if that is full, and answers. So nobody ever waits for another core's compute.
#pragma once

#include "komorebi/device/messages/post.hpp"

#if defined(COMPILE_FOR_TRISC)
#include "komorebi/device/messages/handler.hpp"
#else
#include "komorebi/device/messages/counting.hpp"
#include "komorebi/device/messages/receiving.hpp"
#include "komorebi/device/messages/sending.hpp"

namespace km {

// A mover's part in a dynamic command, to its end. For any other command it only returns true.
template <typename Role>
bool carry_messages(Role&, const km_command_t& command) {
    using namespace detail::post;
    if (!is_dynamic(handler(command))) return true;
    const Team team(command);
    if constexpr (detail::kThisCpu == detail::kMoverB) {
        return team.counts() || Sender().run(team);
    } else {
        return team.counts() ? Counter(team).run() : Receiver(team).run();
    }
}

}  // namespace km
#endif
