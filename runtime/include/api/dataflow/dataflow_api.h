// tt-metal's calls for the reader and the writer.
#pragma once

#if defined(COMPILE_FOR_TRISC)
#error \
    "the compute kernel cannot use the NoC or api/dataflow/: that is for the reader and the writer"
#else

#include "api/alignment.h"
#include "api/tensor/tensor_accessor.h"
#include "hostdevcommon/common_values.hpp"

namespace km::detail {

constexpr uint32_t transfer_flags(uint8_t noc, uint8_t channel, bool posted = false) {
    return (noc & 1) | channel << 8 | (posted ? abi::kPosted : 0);
}

// With a promise of no more than this many bytes, tt-metal sends one packet whatever the length.
constexpr uint32_t packet_flags(uint32_t most_bytes) {
    return most_bytes <= NOC_MAX_BURST_SIZE ? abi::kOnePacket : 0;
}

constexpr uint32_t multicast_flags(uint8_t noc, uint8_t channel, bool linked) {
    return transfer_flags(noc, channel) | abi::kMulticast | (linked ? abi::kLinked : 0);
}

FORCE_INLINE void transfer(abi::Call what, uint64_t remote, uint32_t local, uint32_t bytes,
                           uint32_t flags, uint32_t destinations = 1) {
    call(what, remote, remote >> 32, local, bytes, flags, destinations);
}

FORCE_INLINE void set_state(abi::Call what, uint64_t remote, uint32_t bytes, uint32_t flags) {
    call(abi::kSetState, remote, remote >> 32, what == abi::kWrite, bytes, flags);
}

// The state has the far end's place and the channel, and for one packet the length too.
FORCE_INLINE void with_state(abi::Call what, uint32_t remote, uint32_t local, uint32_t bytes,
                             uint32_t flags) {
    transfer(what, remote, local, bytes, flags | abi::kWithState);
}

FORCE_INLINE void id_barrier(abi::IdBarrier which, uint32_t id, uint8_t noc) {
    call(abi::kIdBarrier, id, which * 2 + (noc & 1));
}

// Of a mover's four sets of NoC registers, the one that plain writes use.
constexpr uint8_t kWriteRegisters = 0;
FORCE_INLINE void require_write_registers(uint32_t registers) {
    if (registers != kWriteRegisters) stop_for_want_of("A write through another command buffer");
}

template <typename Accessor>
FORCE_INLINE uint32_t page_bytes_of(const Accessor& accessor) {
    if constexpr (has_get_aligned_page_size_v<Accessor>) {
        return accessor.get_aligned_page_size();
    } else if constexpr (has_page_size_v<Accessor>) {
        return accessor.page_size;
    } else {
        return 1 << accessor.log_base_2_of_page_size;
    }
}

}  // namespace km::detail

// Circular buffers.

FORCE_INLINE void cb_reserve_back(int32_t cb, int32_t pages) {
    km::detail::call(km::abi::kReserve, cb, pages, 0);
}
FORCE_INLINE void cb_push_back(int32_t cb, int32_t pages) {
    km::detail::call(km::abi::kPush, cb, pages);
}
FORCE_INLINE void cb_wait_front(int32_t cb, int32_t pages) {
    km::detail::call(km::abi::kWaitFront, cb, pages, 0);
}
FORCE_INLINE void cb_pop_front(int32_t cb, int32_t pages) {
    km::detail::call(km::abi::kPop, cb, pages);
}
FORCE_INLINE bool cb_pages_reservable_at_back(int32_t cb, int32_t pages) {
    return km::detail::call(km::abi::kHasRoom, cb, pages);
}
FORCE_INLINE bool cb_pages_available_at_front(int32_t cb, int32_t pages) {
    return km::detail::call(km::abi::kHasData, cb, pages);
}
FORCE_INLINE uint32_t get_write_ptr(uint32_t cb) {
    return km::detail::call(km::abi::kWritePointer, cb);
}
FORCE_INLINE uint32_t get_read_ptr(uint32_t cb) {
    return km::detail::call(km::abi::kReadPointer, cb);
}

// Reads.

template <uint32_t kMostBytes = NOC_MAX_BURST_SIZE + 1, bool kTraced = true>
FORCE_INLINE void noc_async_read(uint64_t source, uint32_t destination, uint32_t bytes,
                                 uint8_t noc = noc_index, uint32_t vc = NOC_UNICAST_WRITE_VC) {
    km::detail::transfer(
        km::abi::kRead, source, destination, bytes,
        km::detail::transfer_flags(noc, vc) | km::detail::packet_flags(kMostBytes));
}

template <bool kTraced = true>
FORCE_INLINE void noc_async_read_one_packet(uint64_t source, uint32_t destination, uint32_t bytes,
                                            uint8_t noc = noc_index,
                                            uint32_t vc = NOC_UNICAST_WRITE_VC) {
    noc_async_read<NOC_MAX_BURST_SIZE>(source, destination, bytes, noc, vc);
}

template <typename Accessor, bool kTraced = true>
FORCE_INLINE void noc_async_read_page(uint32_t page, const Accessor& accessor, uint32_t destination,
                                      uint32_t offset = 0, uint8_t noc = noc_index) {
    noc_async_read(accessor.get_noc_addr(page, offset, noc), destination,
                   km::detail::page_bytes_of(accessor), noc);
}

template <typename Accessor>
FORCE_INLINE void noc_async_read_tile(uint32_t page, const Accessor& accessor, uint32_t destination,
                                      uint32_t offset = 0, uint8_t noc = noc_index) {
    noc_async_read_page(page, accessor, destination, offset, noc);
}

template <typename Placement>
FORCE_INLINE void noc_async_read_shard(uint32_t shard, const TensorAccessor<Placement>& tensor,
                                       uint32_t destination, uint8_t noc = noc_index) {
    noc_async_read(tensor.get_shard_noc_addr(shard), destination,
                   tensor.get_aligned_page_size() * Placement::shard_volume(), noc);
}

template <bool kUsesChannel = false>
FORCE_INLINE void noc_async_read_one_packet_set_state(uint64_t source, uint32_t bytes,
                                                      uint32_t /*vc*/ = 0,
                                                      uint8_t noc = noc_index) {
    km::detail::set_state(
        km::abi::kRead, source, bytes,
        km::detail::transfer_flags(noc, NOC_UNICAST_WRITE_VC) | km::abi::kOnePacket);
}

FORCE_INLINE void noc_async_read_set_state(uint64_t source, uint8_t noc = noc_index) {
    km::detail::set_state(km::abi::kRead, source, 0,
                          km::detail::transfer_flags(noc, NOC_UNICAST_WRITE_VC));
}

template <bool kCounted = true, bool kSkipsCheck = false>
FORCE_INLINE void noc_async_read_with_state(uint32_t source, uint32_t destination, uint32_t bytes,
                                            uint8_t noc = noc_index) {
    static_assert(kCounted, "reads that the barrier does not count are not on the virtual card");
    km::detail::with_state(km::abi::kRead, source, destination, bytes,
                           km::detail::transfer_flags(noc, 0));
}

template <bool kCounted = true, bool kUsesChannel = false>
FORCE_INLINE void noc_async_read_one_packet_with_state(uint32_t source, uint32_t destination,
                                                       uint32_t /*vc*/ = 0,
                                                       uint8_t noc = noc_index) {
    static_assert(kCounted, "reads that the barrier does not count are not on the virtual card");
    km::detail::with_state(km::abi::kRead, source, destination, 0,
                           km::detail::transfer_flags(noc, 0) | km::abi::kOnePacket);
}

// Writes.

template <uint32_t kMostBytes = NOC_MAX_BURST_SIZE + 1, bool kTraced = true, bool kPosted = false>
FORCE_INLINE void noc_async_write(uint32_t source, uint64_t destination, uint32_t bytes,
                                  uint8_t noc = noc_index, uint32_t vc = NOC_UNICAST_WRITE_VC) {
    km::detail::transfer(
        km::abi::kWrite, destination, source, bytes,
        km::detail::transfer_flags(noc, vc, kPosted) | km::detail::packet_flags(kMostBytes));
}

template <bool kTraced = true, bool kPosted = false>
FORCE_INLINE void noc_async_write_one_packet(uint32_t source, uint64_t destination, uint32_t bytes,
                                             uint8_t noc = noc_index,
                                             uint32_t vc = NOC_UNICAST_WRITE_VC) {
    noc_async_write<NOC_MAX_BURST_SIZE, kTraced, kPosted>(source, destination, bytes, noc, vc);
}

template <typename Accessor, bool kTraced = true, bool kPosted = false>
FORCE_INLINE void noc_async_write_page(uint32_t page, const Accessor& accessor, uint32_t source,
                                       uint32_t bytes = 0, uint32_t offset = 0,
                                       uint8_t noc = noc_index) {
    noc_async_write<NOC_MAX_BURST_SIZE + 1, kTraced, kPosted>(
        source, accessor.get_noc_addr(page, offset, noc),
        bytes ? bytes : km::detail::page_bytes_of(accessor), noc);
}

template <typename Accessor>
FORCE_INLINE void noc_async_write_tile(uint32_t page, const Accessor& accessor, uint32_t source,
                                       uint8_t noc = noc_index) {
    noc_async_write_page(page, accessor, source, 0, 0, noc);
}

template <typename Placement, bool kPosted = false>
FORCE_INLINE void noc_async_write_shard(uint32_t shard, const TensorAccessor<Placement>& tensor,
                                        uint32_t source, uint8_t noc = noc_index) {
    noc_async_write<NOC_MAX_BURST_SIZE + 1, true, kPosted>(
        source, tensor.get_shard_noc_addr(shard),
        tensor.get_aligned_page_size() * Placement::shard_volume(), noc);
}

template <bool kPosted = false>
FORCE_INLINE void noc_async_write_one_packet_set_state(uint64_t destination, uint32_t bytes,
                                                       uint8_t noc = noc_index,
                                                       uint8_t vc = NOC_UNICAST_WRITE_VC) {
    km::detail::set_state(km::abi::kWrite, destination, bytes,
                          km::detail::transfer_flags(noc, vc, kPosted) | km::abi::kOnePacket);
}

template <bool kPosted = false>
FORCE_INLINE void noc_async_write_one_packet_with_state(uint32_t source, uint32_t destination,
                                                        uint8_t noc = noc_index) {
    km::detail::with_state(km::abi::kWrite, destination, source, 0,
                           km::detail::transfer_flags(noc, 0, kPosted) | km::abi::kOnePacket);
}

template <bool kPosted = false>
FORCE_INLINE void noc_async_write_set_state(uint64_t destination, uint8_t noc = noc_index,
                                            uint8_t vc = NOC_UNICAST_WRITE_VC) {
    km::detail::set_state(km::abi::kWrite, destination, 0,
                          km::detail::transfer_flags(noc, vc, kPosted));
}

template <bool kPosted = false, bool kCounted = true, bool kSkipsCheck = false>
FORCE_INLINE void noc_async_write_with_state(uint32_t source, uint32_t destination, uint32_t bytes,
                                             uint8_t noc = noc_index) {
    static_assert(kCounted, "writes that the barrier does not count are not on the virtual card");
    km::detail::with_state(km::abi::kWrite, destination, source, bytes,
                           km::detail::transfer_flags(noc, 0, kPosted));
}

enum class InlineWriteDst : uint8_t { DEFAULT, L1, REG };

template <InlineWriteDst kWhere = InlineWriteDst::DEFAULT, bool kPosted = false, bool kFlush = true>
FORCE_INLINE void noc_inline_dw_write(uint64_t destination, uint32_t value,
                                      uint8_t byte_enables = 0xF, uint8_t noc = noc_index,
                                      uint8_t vc = NOC_UNICAST_WRITE_VC) {
    static_assert(kWhere != InlineWriteDst::REG, "NoC registers are not on the virtual card");
    km::detail::transfer(km::abi::kWriteWord, destination, value, byte_enables,
                         km::detail::transfer_flags(noc, vc, kPosted));
}

// Multicast. A `linked` one holds its path for the next, which must go the same way.

template <uint32_t kMostBytes = NOC_MAX_BURST_SIZE + 1>
FORCE_INLINE void noc_async_write_multicast(uint32_t source, uint64_t destinations, uint32_t bytes,
                                            uint32_t num_dests, bool linked = false,
                                            uint8_t noc = noc_index,
                                            uint8_t vc = NOC_MULTICAST_WRITE_VC) {
    km::detail::transfer(
        km::abi::kWrite, destinations, source, bytes,
        km::detail::multicast_flags(noc, vc, linked) | km::detail::packet_flags(kMostBytes),
        num_dests);
}

template <bool kTraced = true>
FORCE_INLINE void noc_async_write_multicast_one_packet(uint32_t source, uint64_t destinations,
                                                       uint32_t bytes, uint32_t num_dests,
                                                       bool linked = false,
                                                       uint8_t noc = noc_index) {
    noc_async_write_multicast<NOC_MAX_BURST_SIZE>(source, destinations, bytes, num_dests, linked,
                                                  noc);
}

FORCE_INLINE void noc_async_write_multicast_loopback_src(uint32_t source, uint64_t destinations,
                                                         uint32_t bytes, uint32_t num_dests,
                                                         bool linked = false,
                                                         uint8_t noc = noc_index) {
    const uint32_t flags = km::detail::multicast_flags(noc, NOC_MULTICAST_WRITE_VC, linked);
    km::detail::transfer(km::abi::kWrite, destinations, source, bytes, flags | km::abi::kLoopback,
                         num_dests);
}

// Barriers.

FORCE_INLINE void noc_async_read_barrier(uint8_t noc = noc_index) {
    km::detail::call(km::abi::kBarrier, km::abi::kReads, noc);
}
FORCE_INLINE void noc_async_write_barrier(uint8_t noc = noc_index) {
    km::detail::call(km::abi::kBarrier, km::abi::kWrites, noc);
}
FORCE_INLINE void noc_async_writes_flushed(uint8_t noc = noc_index) {
    km::detail::call(km::abi::kBarrier, km::abi::kFlush, noc);
}
FORCE_INLINE void noc_async_posted_writes_flushed(uint8_t noc = noc_index) {
    km::detail::call(km::abi::kBarrier, km::abi::kPostedFlush, noc);
}
FORCE_INLINE void noc_async_atomic_barrier(uint8_t noc = noc_index) {
    km::detail::call(km::abi::kBarrier, km::abi::kAtomics, noc);
}
FORCE_INLINE void noc_async_full_barrier(uint8_t noc = noc_index) {
    noc_async_read_barrier(noc);
    km::detail::call(km::abi::kBarrier, km::abi::kBothFlushes, noc);
    noc_async_write_barrier(noc);
    noc_async_atomic_barrier(noc);
}

// Transaction ids. An id stays set for every later read, or write, and a barrier on it waits for
// no other.

FORCE_INLINE void noc_async_read_set_trid(uint32_t id = 0, uint8_t noc = noc_index) {
    km::detail::call(km::abi::kSetReadId, id, noc);
}
FORCE_INLINE void noc_async_write_set_trid(uint32_t id = 0, uint8_t noc = noc_index) {
    km::detail::call(km::abi::kSetWriteId, id, noc);
}
FORCE_INLINE void noc_async_read_barrier_with_trid(uint32_t id, uint8_t noc = noc_index) {
    km::detail::id_barrier(km::abi::kOfReads, id, noc);
}
FORCE_INLINE void noc_async_write_barrier_with_trid(uint32_t id, uint8_t noc = noc_index) {
    km::detail::id_barrier(km::abi::kOfWrites, id, noc);
}
FORCE_INLINE void noc_async_write_flushed_with_trid(uint32_t id, uint8_t noc = noc_index) {
    km::detail::id_barrier(km::abi::kUntilSent, id, noc);
}

// As on a card, the read gets the id that was last set, and not this argument.
template <bool kUncounted = false, bool kSkipsCheck = false>
FORCE_INLINE void noc_async_read_one_packet_with_state_with_trid(uint32_t base, uint32_t offset,
                                                                 uint32_t destination,
                                                                 uint32_t /*id*/ = 0,
                                                                 uint8_t noc = noc_index) {
    noc_async_read_one_packet_with_state<!kUncounted>(base + offset, destination, 0, noc);
}

template <bool kCounted = true, bool kPosted = false>
FORCE_INLINE void noc_async_write_one_packet_with_trid(
    uint32_t source, uint64_t destination, uint32_t bytes, uint32_t id,
    uint8_t registers = km::detail::kWriteRegisters, uint8_t noc = noc_index,
    uint8_t vc = NOC_UNICAST_WRITE_VC) {
    static_assert(kCounted, "writes that the barrier does not count are not on the virtual card");
    km::detail::require_write_registers(registers);
    noc_async_write_set_trid(id, noc);
    noc_async_write_one_packet<true, kPosted>(source, destination, bytes, noc, vc);
}

template <bool kPosted = false>
FORCE_INLINE void noc_async_write_one_packet_with_trid_set_state(
    uint64_t destination, uint8_t registers = km::detail::kWriteRegisters, uint8_t noc = noc_index,
    uint8_t vc = NOC_UNICAST_WRITE_VC) {
    km::detail::require_write_registers(registers);
    noc_async_write_set_state<kPosted>(destination, noc, vc);
}

// Blackhole counts these writes whatever it is asked.
template <bool kCounted = true, bool kPosted = false>
FORCE_INLINE void noc_async_write_one_packet_with_trid_with_state(
    uint32_t source, uint32_t destination, uint32_t bytes, uint32_t id,
    uint8_t registers = km::detail::kWriteRegisters, uint8_t noc = noc_index) {
    km::detail::require_write_registers(registers);
    noc_async_write_set_trid(id, noc);
    noc_async_write_with_state<kPosted>(source, destination, bytes, noc);
}

// Semaphores.

enum class ProgrammableCoreType : uint8_t { TENSIX };

template <ProgrammableCoreType = ProgrammableCoreType::TENSIX>
FORCE_INLINE uintptr_t get_semaphore(uint32_t id) {
    // One past the last is no semaphore, so a larger number is named when it is used.
    const uint32_t slot = id < km::abi::kSemaphores ? id : km::abi::kSemaphores;
    return km::abi::kSemaphoreBase + slot * km::abi::kSemaphoreStride;
}

FORCE_INLINE void noc_semaphore_wait(volatile tt_l1_ptr uint32_t* semaphore, uint32_t value) {
    km::detail::call(km::abi::kWaitWord, reinterpret_cast<uintptr_t>(semaphore), value,
                     km::abi::kEquals, 0);
}
FORCE_INLINE void noc_semaphore_wait_min(volatile tt_l1_ptr uint32_t* semaphore, uint32_t value) {
    km::detail::call(km::abi::kWaitWord, reinterpret_cast<uintptr_t>(semaphore), value,
                     km::abi::kAtLeast, 0);
}
FORCE_INLINE void noc_semaphore_set(volatile tt_l1_ptr uint32_t* semaphore, uint32_t value) {
    km::detail::call(km::abi::kSetWord, reinterpret_cast<uintptr_t>(semaphore), value);
}

template <bool kPosted = false>
FORCE_INLINE void noc_semaphore_inc(uint64_t semaphore, uint32_t amount, uint8_t noc = noc_index,
                                    uint8_t vc = NOC_UNICAST_WRITE_VC) {
    km::detail::transfer(km::abi::kAtomicAdd, semaphore, amount, 4,
                         km::detail::transfer_flags(noc, vc, kPosted));
}

template <bool kPosted = false>
FORCE_INLINE void noc_semaphore_inc_multicast(uint64_t semaphores, uint32_t amount,
                                              uint32_t num_dests, uint8_t noc = noc_index,
                                              uint8_t vc = NOC_MULTICAST_WRITE_VC) {
    km::detail::transfer(km::abi::kAtomicAdd, semaphores, amount, 4,
                         km::detail::transfer_flags(noc, vc, kPosted) | km::abi::kMulticast,
                         num_dests);
}

FORCE_INLINE void noc_semaphore_set_remote(uint32_t source, uint64_t semaphore,
                                           uint8_t noc = noc_index) {
    km::detail::transfer(
        km::abi::kWrite, semaphore, source, 4,
        km::detail::transfer_flags(noc, NOC_UNICAST_WRITE_VC) | km::abi::kOfSemaphore);
}
FORCE_INLINE void noc_semaphore_set_multicast(uint32_t source, uint64_t semaphores,
                                              uint32_t num_dests, bool linked = false,
                                              uint8_t noc = noc_index,
                                              uint8_t vc = NOC_MULTICAST_WRITE_VC) {
    km::detail::transfer(km::abi::kWrite, semaphores, source, 4,
                         km::detail::multicast_flags(noc, vc, linked) | km::abi::kOfSemaphore,
                         num_dests);
}
FORCE_INLINE void noc_semaphore_set_multicast_loopback_src(uint32_t source, uint64_t semaphores,
                                                           uint32_t num_dests, bool linked = false,
                                                           uint8_t noc = noc_index) {
    const uint32_t flags = km::detail::multicast_flags(noc, NOC_MULTICAST_WRITE_VC, linked);
    km::detail::transfer(km::abi::kWrite, semaphores, source, 4,
                         flags | km::abi::kLoopback | km::abi::kOfSemaphore, num_dests);
}

#endif
