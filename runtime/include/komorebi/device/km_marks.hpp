// What the km:: libraries tell the virtual card's rules, so that a mistake is named in the
// library's terms. A mark changes nothing in a run, and on a real card it is no code at all.
#pragma once

#include <stdint.h>

namespace km::detail {

enum class Mark : uint32_t {
    kRefusal,  // a Refusal; the give-up follows

    kEmitBegins,  // core, port, slot
    kEmitWrites,  // the next write fills that slot
    kArrived,     // port, buffer; the push follows

    kBroadcastBegins,    // id, buffer
    kBroadcastFinished,  // id
    kBlockReceived,      // buffer, pages
    kBlocksEnd,          // buffer

    kMessagesBegin,
    kPacketTaken,
    kPacketReleased,
    kMessagesUnended,  // more have now been received than forwarded and consumed
    kMessagesOverEnded,
};

// Why a call gave up on its arguments, with the numbers that the give-up carries.
enum class Refusal : uint32_t {
    kNoSuchPort,      // port
    kNoSuchCore,      // core
    kTooFewSlots,     // buffer, slots, slots needed
    kSlotTooSmall,    // buffer, its slots' bytes, bytes to send
    kArrivalMoved,    // buffer, the Arrival's pages
    kNoSuchForm,      // form
    kRankNotInGroup,  // rank, size

    kBroadcastGroup,    // the planned group, the command's
    kBroadcastWords,    // id, rank, receivers
    kBroadcastNoc,      // the planned NoC
    kBroadcastBuffer,   // buffer, window, pages
    kBroadcastMoved,    // buffer
    kBroadcastRole,     // rank, whether the call is the sender's
    kBlockOrder,        // block, the block that is due
    kBlockNotReserved,  // block
    kBlockNotCast,      // block
    kBroadcastOver,

    kNotDynamic,   // handler
    kNoSuchRank,   // rank, count
    kNoQuota,      // the starting quota
    kPacketHeld,   // its messages
    kOnCounter,    // rank, count
    kLeftUnended,  // received, ended
    kInboxFull,    // its size
    kStopped,
};

}  // namespace km::detail
