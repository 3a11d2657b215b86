// The memory through which a core's CPUs, and the cores, pass messages.
#pragma once

#include <stddef.h>

#include "komorebi/device/km_library.hpp"

// Program.dynamic defines these. Without it the headers still compile, and km::Messages refuses.
#if !defined(KM_DYNAMIC_HANDLERS)
#define KM_DYNAMIC_HANDLERS 0
#define KM_MESSAGE_BYTES 64
#define KM_MESSAGE_COUNTERS 1
#define KM_MESSAGES_ON_EVERY_CPU 0
#define KM_MESSAGE_ARGUMENTS 0
#endif

namespace km::detail::post {

constexpr uint32_t kHandlers = KM_DYNAMIC_HANDLERS;  // one in each byte
constexpr uint32_t kBytes = KM_MESSAGE_BYTES;
constexpr uint32_t kWords = kBytes / 4;
constexpr uint32_t kCounters = KM_MESSAGE_COUNTERS;

constexpr bool is_dynamic(uint32_t handler) {
    for (uint32_t left = kHandlers; left; left >>= 8) {
        if ((left & 0xFF) == handler) return true;
    }
    return false;
}

// The last of the kernels' common arguments. komorebi/_host/message_memory.py keeps the same order
// and sizes.
enum Setting : uint32_t {
    kSignalsAddress,
    kRoomAddress,
    kInboxAddress,
    kInboxMessages,
    kQuota,
    kBins,
    kIdleCycles,
    kSettings
};
FORCE_INLINE uint32_t setting(Setting which) {
    return get_common_arg_val<uint32_t>(KM_MESSAGE_ARGUMENTS + which);
}

constexpr uint32_t kGridCores = 120;
constexpr uint32_t kPacket = 32;
constexpr uint32_t kQueue = 2 * kPacket;
constexpr uint32_t kSignalBytes = 384;
constexpr uint32_t kSlotBytes = 1024;
constexpr uint32_t kSlot = kSlotBytes / kBytes;

// An L1 tensor: compute's two queues, then a slot for each core that may send here. A queue's
// positions count up for ever. In `outgoing`, word 0 of a message is the core that it is for; in
// a slot, word 0 of the first says how many there are.
class Room {
public:
    uint32_t incoming(uint32_t position) const { return base_ + position % kQueue * kBytes; }
    uint32_t outgoing(uint32_t position) const { return incoming(position) + kQueue * kBytes; }
    uint32_t slot_of(uint32_t core) const {
        return base_ + 2 * kQueue * kBytes + core * kSlotBytes;
    }

private:
    uint32_t base_ = setting(kRoomAddress);
};

constexpr uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

// All but word 0, which is the runtime's.
FORCE_INLINE void copy_message(const volatile uint32_t* from, volatile uint32_t* to) {
    for (uint32_t word = 1; word < kWords; ++word) to[word] = from[word];
}

// A bit for each core. A signal flips it, so nobody has to clear it, and no reset can race.
constexpr uint32_t kBitWords = 4;

// Another L1 tensor, zero at load. Each word has one CPU, or the NoC, that writes it, and what one
// wait watches lies together.
struct Signals {
    Signal slept;    // on a counter core: how often one of its ranks has reported idle,
    Signal woke;     // and busy again
    Signal verdict;  // from a counter core, or from a core that has given up

    // What a rank's reader watches besides; the later ones only when they can matter.
    Signal bells[kBitWords];    // flipped by a sender that has filled its slot here
    Signal incoming_taken;      // by compute
    Signal idle_at;             // compute waits in next(): see idle_token
    Signal answers[kBitWords];  // flipped by a receiver that has emptied this core's slot there
    Signal outgoing_taken;      // by the writer

    uint32_t rung[kBitWords];   // the writer's copy of its bit in each core's `bells`
    uint32_t outgoing_written;  // by compute
    uint32_t closed;            // the verdict, as the reader passes it on
    uint32_t incoming_written;  // by the reader

    // When math and pack follow unpack from packet to packet.
    uint32_t followed[2];
    uint32_t packet_end;
    uint32_t followers_closed;

    Signal verdict_to_send;
    Signal tallies[4];  // one count of each counter core, as last read
};
static_assert(sizeof(Signals) <= kSignalBytes);

FORCE_INLINE volatile Signals& signals() {
    return *reinterpret_cast<volatile Signals*>(setting(kSignalsAddress));
}

// The cores of one dynamic command.
struct Team {
    explicit Team(const km_command_t& command)
        : first(km::first(command)),
          ranks(km::count(command) - least(kCounters, km::count(command))),
          rank(platform::core() - first),
          sequence(command.sequence) {}

    bool counts() const { return rank >= ranks; }
    uint32_t counter_core(uint32_t counter) const { return first + ranks + counter; }

    // These hold the command's number, so what an earlier command left never matches.
    uint32_t ended() const { return sequence * 2; }
    uint32_t failed() const { return sequence * 2 + 1; }
    bool is_over(uint32_t verdict) const { return verdict == ended() || verdict == failed(); }
    uint32_t idle_token(uint32_t position) const { return position + sequence; }

    uint32_t first, ranks, rank, sequence;
};

#if !defined(COMPILE_FOR_TRISC)

FORCE_INLINE uint64_t word_on(uint32_t core, const volatile Signal* word) {
    return platform::noc_address(core, address_of(word));
}

// Flips this core's bit in another's `bits`, and that core's bit in our record of them. The NoC
// can only add, so the record says whether to add the bit or take it away.
inline void flip(uint32_t core, volatile Signal* bits, volatile uint32_t* record) {
    const uint32_t me = platform::core();
    const uint32_t mine = 1u << me % 32;
    const uint32_t theirs = 1u << core % 32;
    const uint32_t before = record[core / 32];
    record[core / 32] = before ^ theirs;
    noc_semaphore_inc(word_on(core, &bits[me / 32]), before & theirs ? -mine : mine);
}

// Tells every core of the team that the command is over.
inline void announce(const Team& team, uint32_t verdict) {
    volatile Signals& own = signals();
    store_for_noc(address_of(&own.verdict_to_send), verdict);
    for (uint32_t rank = 0; rank < team.ranks + kCounters; ++rank) {
        noc_semaphore_set_remote(address_of(&own.verdict_to_send),
                                 word_on(team.first + rank, &own.verdict));
    }
    noc_async_write_barrier();
}

#endif

}  // namespace km::detail::post
