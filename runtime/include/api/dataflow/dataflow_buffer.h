// Metal 2.0's name for a circular buffer, for all three kernels. Its entries are the pages.
#pragma once

#include "api/core_local_mem.h"
#include "api/dataflow/dfb_binding_token.h"
#include "api/lock.h"
#include "komorebi/virtual/buffer_object.h"
#if defined(COMPILE_FOR_TRISC)
#include "api/compute/common_globals.h"
#endif

namespace km::detail {

template <bool kWritable>
class LockedEntries : UnenforcedLock {
public:
    explicit LockedEntries(uint32_t address) : address_(address) {}

    template <typename T = uint32_t>
    [[nodiscard]] auto get_ptr() const {
        if constexpr (kWritable) {
            return CoreLocalMem<T>(address_);
        } else {
            return CoreLocalMem<const T>(address_);
        }
    }

private:
    uint32_t address_;
};

}  // namespace km::detail

class DataflowBuffer : public km::detail::BufferObject {
public:
    using DFBInterface = LocalCBInterface;

    constexpr DataflowBuffer(uint16_t id) : BufferObject(id) {}
    template <dfb::AccessPattern kProducer, dfb::AccessPattern kConsumer>
    constexpr DataflowBuffer(DFBBindingToken<kProducer, kConsumer> token) : BufferObject(token) {}

    constexpr uint16_t get_id() const { return cb_; }

    uint32_t get_entry_size() const { return field(km::abi::kBufferPageBytes); }
    uint32_t get_total_num_entries() const { return field(km::abi::kBufferPages); }
    uint32_t get_total_size_bytes() const { return get_entry_size() * get_total_num_entries(); }
    uint32_t get_write_ptr() const { return kOnMath ? 0 : BufferObject::get_write_ptr(); }
    uint32_t get_read_ptr() const { return kOnMath ? 0 : BufferObject::get_read_ptr(); }
    void evil_set_write_ptr(uint32_t to) { get_local_cb_interface(cb_).fifo_wr_ptr = to; }
    void evil_set_read_ptr(uint32_t to) { get_local_cb_interface(cb_).fifo_rd_ptr = to; }

    // These differ from the above only on Quasar.
    uint32_t get_stride_size() const { return get_entry_size(); }
    uint32_t get_local_num_entries() const { return get_total_num_entries(); }
    uint32_t get_ring_span_num_entries() const { return get_total_num_entries(); }
    uint32_t get_local_size_bytes() const { return get_total_size_bytes(); }
    uint32_t get_ring_span_bytes() const { return get_total_size_bytes(); }
    uint16_t get_producer_share() const { return 1; }
    uint16_t get_consumer_share() const { return 1; }
    uint16_t get_producer_stride_tiles() const { return 1; }
    uint16_t get_consumer_stride_tiles() const { return 1; }
    void finish() {}

    // A card's compute kernel has these as members, though not as plain functions.
    constexpr uint32_t get_tile_size() const { return km::detail::tile_bytes_of(cb_); }
    constexpr DataFormat get_dataformat() const { return km::detail::format_of(cb_); }
    constexpr uint32_t get_tile_r_dim() const { return 32; }
    constexpr uint32_t get_tile_c_dim() const { return 32; }
    constexpr uint32_t get_tile_hw() const { return 1024; }
    constexpr uint32_t get_tile_num_faces() const { return 4; }
    constexpr uint32_t get_face_r_dim() const { return 16; }
    constexpr uint32_t get_num_faces_r_dim() const { return 2; }
    constexpr uint32_t get_num_faces_c_dim() const { return 2; }
    constexpr uint32_t get_partial_face() const { return 0; }
    constexpr uint32_t get_narrow_tile() const { return 0; }

    [[nodiscard]] auto scoped_write_lock(uint16_t /*entries*/ = 1) {
        return km::detail::LockedEntries<true>(kOnMover ? get_write_ptr() : 0);
    }
    [[nodiscard]] auto scoped_read_lock(uint16_t /*entries*/ = 1) {
        return km::detail::LockedEntries<false>(kOnMover ? get_read_ptr() : 0);
    }

#if !defined(COMPILE_FOR_TRISC)
    void write_barrier(const Noc& noc) const { noc.async_write_barrier(); }
#endif

private:
    static constexpr bool kOnMover = km::detail::kKernel < 2;
    // A card's math CPU knows nothing of a buffer's place or size.
#if defined(TRISC_MATH)
    static constexpr bool kOnMath = true;
#else
    static constexpr bool kOnMath = false;
#endif

    uint32_t field(km::abi::BufferField which) const {
        return kOnMath ? 0 : km::detail::call(km::abi::kBufferField, cb_, which);
    }
};

#if !defined(COMPILE_FOR_TRISC)
using DataflowBufferArgs = km::detail::OffsetArguments;

template <>
struct noc_traits_t<DataflowBuffer> : km::detail::BufferEndpoint {};
#endif
