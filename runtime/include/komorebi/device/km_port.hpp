// Ports, by which one core hands pages to another, and the reduce that is built on them.
// Submit their commands with exclusive=True: a sender does not ask whether the receiver is ready.
#pragma once

#include "komorebi/device/km_group.hpp"
#include "komorebi/device/km_library.hpp"

#define KM_PORTS 8u

namespace km {

// Wait limits for whoever is behind a port, so that the port's own wait is the first to fail.
constexpr uint32_t kBehindPort = detail::kBehindAWait;

// The buffer that receives other cores' pages. It is only ever pushed and popped whole, so each
// slot has the same address on every core.
struct Arrival {
    uint32_t cb, pages, per = 1;
};

constexpr uint32_t slot_page(const Arrival& arrival, uint32_t slot) { return slot * arrival.per; }

namespace detail {

FORCE_INLINE bool has_slots(const char* where, const Arrival& arrival, uint64_t needed) {
    const uint32_t slots = arrival.per ? arrival.pages / arrival.per : 0;
    return needed <= slots || refuse(where, Refusal::kTooFewSlots, arrival.cb, slots, needed);
}

FORCE_INLINE bool can_reduce(const char* where, const Group& group, uint32_t form) {
    if (form > kReduceTree) return refuse(where, Refusal::kNoSuchForm, form);
    return group.rank < group.size ||
           refuse(where, Refusal::kRankNotInGroup, group.rank, group.size);
}

}  // namespace detail

// For the writer and compute.
template <typename Role>
bool reduce_result(Role& role, uint32_t cb, uint32_t pages) {
    return role.wait_front(cb, pages, kBehindPort);
}

template <typename Role>
bool take(Role& role, const Arrival& arrival) {
    return role.wait_front(arrival.cb, arrival.pages, kBehindPort);
}

FORCE_INLINE void untake(const Arrival& arrival) { cb_pop_front(arrival.cb, arrival.pages); }

// Calls `combine(slot)` for each rank that sends to this one, in order of rank.
template <typename Combine>
bool reduce(Compute& compute, const Arrival& arrival, const Group& group, uint32_t form,
            Combine&& combine) {
    if (form == kReduceTree) {
        for (uint32_t round = 0; round < detail::rounds_received(group); ++round) {
            if (!take(compute, arrival)) return false;
            combine(round);
            untake(arrival);
        }
    } else if (group.rank == 0 && group.size > 1) {
        if (!take(compute, arrival)) return false;
        for (uint32_t slot = 0; slot + 1 < group.size; ++slot) combine(slot);
        untake(arrival);
    }
    return true;
}

#if !defined(COMPILE_FOR_TRISC)

// Copies the front pages of `cb` into a slot of core `to`, then counts one at its port.
template <typename Role>
bool emit(Role& writer, const km_command_t&, const Arrival& arrival, uint32_t cb, uint32_t pages,
          uint32_t to, uint32_t port, uint32_t slot) {
    using detail::Mark, detail::Refusal, detail::refuse;
    if (port >= KM_PORTS) return refuse("emit", Refusal::kNoSuchPort, port);
    if (to >= platform::kCores) return refuse("emit", Refusal::kNoSuchCore, to);
    if (!detail::has_slots("emit", arrival, uint64_t{slot} + 1)) return false;
    const uint32_t bytes = pages * platform::buffer_page_bytes(cb);
    const uint32_t slot_bytes = arrival.per * platform::buffer_page_bytes(arrival.cb);
    if (bytes > slot_bytes) {
        return refuse("emit", Refusal::kSlotTooSmall, arrival.cb, slot_bytes, bytes);
    }
    platform::mark(Mark::kEmitBegins, to, port, slot);
    if (!writer.wait_front(cb, pages, kBehindPort)) return false;

    const uint32_t target = platform::buffer_address(arrival.cb) + slot * slot_bytes;
    platform::mark(Mark::kEmitWrites);
    noc_async_write(get_read_ptr(cb), platform::noc_address(to, target), bytes);
    noc_async_write_barrier();
    noc_semaphore_inc(platform::noc_address(to, platform::port_address(port)), 1);
    noc_async_atomic_barrier();
    cb_pop_front(cb, pages);
    return true;
}

// Waits until the port has counted `count` senders, then pushes the whole arrival buffer.
template <typename Role>
bool arrive(Role& reader, const km_command_t&, const Arrival& arrival, uint32_t port,
            uint32_t count) {
    using detail::Mark, detail::Refusal, detail::refuse;
    if (port >= KM_PORTS) return refuse("port", Refusal::kNoSuchPort, port);
    if (get_write_ptr(arrival.cb) != platform::buffer_address(arrival.cb)) {
        return refuse("port", Refusal::kArrivalMoved, arrival.cb, arrival.pages);
    }
    if (!platform::wait_at_least(platform::port_address(port), count, 1, "port")) return false;
    noc_semaphore_set(l1(platform::port_address(port)), 0);
    if (!reader.reserve(arrival.cb, arrival.pages)) return false;
    platform::mark(Mark::kArrived, port, arrival.cb);
    cb_push_back(arrival.cb, arrival.pages);
    return true;
}

template <typename Role>
bool reduce_arrive(Role& reader, const km_command_t& command, const Arrival& arrival,
                   const Group& group, uint32_t form) {
    if (!detail::can_reduce("port", group, form)) return false;
    if (form == kReduceOwner) {
        const uint32_t senders = group.rank == 0 ? group.size - 1 : 0;
        return senders == 0 || (detail::has_slots("port", arrival, senders) &&
                                arrive(reader, command, arrival, 0, senders));
    }
    const uint32_t rounds = detail::rounds_received(group);
    if (!detail::has_slots("port", arrival, rounds)) return false;
    for (uint32_t round = 0; round < rounds; ++round) {
        if (!arrive(reader, command, arrival, round, 1)) return false;
    }
    return true;
}

template <typename Role>
bool reduce_emit(Role& writer, const km_command_t& command, const Arrival& arrival,
                 const Group& group, uint32_t form, uint32_t cb, uint32_t pages) {
    if (!detail::can_reduce("emit", group, form)) return false;
    if (group.rank == 0) return true;
    if (form == kReduceOwner) {
        return emit(writer, command, arrival, cb, pages, group.base, 0, group.rank - 1);
    }
    const uint32_t round = __builtin_ctz(group.rank);
    const uint32_t to = group.base + (group.rank - (1u << round)) * group.stride;
    return emit(writer, command, arrival, cb, pages, to, round, round);
}

#endif

}  // namespace km
