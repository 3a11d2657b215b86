// What CircularBuffer and DataflowBuffer have in common.
#pragma once

#include "komorebi/virtual/unenforced_lock.h"
#if defined(COMPILE_FOR_TRISC)
#include "api/compute/cb_api.h"
#else
#include "api/tensor/noc_traits.h"
#endif

namespace km::detail {

class BufferObject {
public:
    void reserve_back(int32_t pages) { cb_reserve_back(cb_, pages); }
    void push_back(int32_t pages) { cb_push_back(cb_, pages); }
    void wait_front(int32_t pages) { cb_wait_front(cb_, pages); }
    void pop_front(int32_t pages) { cb_pop_front(cb_, pages); }

#if defined(COMPILE_FOR_TRISC)
    uint32_t get_write_ptr() const { return get_local_cb_interface(cb_).fifo_wr_ptr; }
    uint32_t get_read_ptr() const { return get_local_cb_interface(cb_).fifo_rd_ptr; }
    uint32_t get_tile_address(uint32_t page) { return ckernel::get_tile_address(cb_, page); }
    template <typename Value = uint32_t>
    Value read_tile_value(uint32_t page, uint32_t index) {
        return ckernel::detail::value_at_front<Value>(cb_, page, index);
    }
#else
    uint32_t get_write_ptr() const { return ::get_write_ptr(cb_); }
    uint32_t get_read_ptr() const { return ::get_read_ptr(cb_); }
    bool pages_reservable_at_back(int32_t pages) const {
        return cb_pages_reservable_at_back(cb_, pages);
    }
    bool pages_available_at_front(int32_t pages) const {
        return cb_pages_available_at_front(cb_, pages);
    }
#endif

protected:
    constexpr explicit BufferObject(uint32_t cb) : cb_(cb) {}

    uint32_t cb_;
};

#if !defined(COMPILE_FOR_TRISC)

// A buffer is read at its front and written at its back, here or on the cores of a multicast.
struct BufferEndpoint {
    using src_args_type = OffsetArguments;
    using dst_args_type = OffsetArguments;
    struct dst_args_mcast_type {
        uint32_t noc_x_start{}, noc_y_start{}, noc_x_end{}, noc_y_end{}, offset_bytes{};
    };

    template <Noc::AddressType kType, typename Buffer>
    static uint32_t src_addr(const Buffer& buffer, const Noc&, const src_args_type& from) {
        return local_only<kType>(buffer.get_read_ptr() + from.offset_bytes);
    }
    template <Noc::AddressType kType, typename Buffer>
    static uint32_t dst_addr(const Buffer& buffer, const Noc&, const dst_args_type& to) {
        return local_only<kType>(buffer.get_write_ptr() + to.offset_bytes);
    }
    template <Noc::AddressType, typename Buffer>
    static uint64_t dst_addr_mcast(const Buffer& buffer, const Noc&,
                                   const dst_args_mcast_type& to) {
        return get_noc_multicast_addr(to.noc_x_start, to.noc_y_start, to.noc_x_end, to.noc_y_end,
                                      buffer.get_write_ptr() + to.offset_bytes);
    }
};

#endif

}  // namespace km::detail
