// A circular buffer as an object, for all three kernels.
#pragma once

#if defined(COMPILE_FOR_TRISC)
#include "api/compute/cb_api.h"
#else
#include "api/dataflow/noc.h"
#endif

class CircularBuffer {
public:
    enum class AddrSelector { WRITE_PTR, READ_PTR };

    constexpr explicit CircularBuffer(uint32_t cb) : cb_(cb) {}

    constexpr uint32_t get_cb_id() const { return cb_; }
    void reserve_back(int32_t pages) { cb_reserve_back(cb_, pages); }
    void push_back(int32_t pages) { cb_push_back(cb_, pages); }
    void wait_front(int32_t pages) { cb_wait_front(cb_, pages); }
    void pop_front(int32_t pages) { cb_pop_front(cb_, pages); }

    KM_MOVERS_ONLY("a compile-time argument")
    uint32_t get_tile_size() const { return ::get_tile_size(cb_); }
    KM_MOVERS_ONLY("a compile-time argument")
    uint32_t get_tile_hw() const { return ::get_tile_hw(cb_); }
    KM_MOVERS_ONLY("a compile-time argument")
    DataFormat get_dataformat() const { return ::get_dataformat(cb_); }

#if defined(COMPILE_FOR_TRISC)
    uint32_t get_write_ptr() const { return get_local_cb_interface(cb_).fifo_wr_ptr; }
    uint32_t get_read_ptr() const { return get_local_cb_interface(cb_).fifo_rd_ptr; }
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

private:
    uint32_t cb_;
};

#if !defined(COMPILE_FOR_TRISC)

// A buffer is read at its front and written at its back. `use<...>(cb)` chooses otherwise.
template <CircularBuffer::AddrSelector kPointer>
struct CircularBufferView {
    constexpr explicit CircularBufferView(const CircularBuffer& buffer) : cb(buffer) {}
    const CircularBuffer& cb;
};

template <CircularBuffer::AddrSelector kPointer>
constexpr auto use(const CircularBuffer& cb) {
    return CircularBufferView<kPointer>(cb);
}

template <CircularBuffer::AddrSelector kPointer>
struct noc_traits_t<CircularBufferView<kPointer>>
    : km::detail::Endpoint<km::detail::OffsetArguments> {
    struct dst_args_mcast_type {
        uint32_t noc_x_start{}, noc_y_start{}, noc_x_end{}, noc_y_end{}, offset_bytes{};
    };

    template <Noc::AddressType kType>
    static uint32_t address(const CircularBufferView<kPointer>& view, const src_args_type& at) {
        constexpr bool kAtFront = kPointer == CircularBuffer::AddrSelector::READ_PTR;
        const uint32_t pointer = kAtFront ? view.cb.get_read_ptr() : view.cb.get_write_ptr();
        return km::detail::local_only<kType>(pointer + at.offset_bytes);
    }
    template <Noc::AddressType>
    static uint64_t dst_addr_mcast(const CircularBufferView<kPointer>& view, const Noc&,
                                   const dst_args_mcast_type& to) {
        return get_noc_multicast_addr(to.noc_x_start, to.noc_y_start, to.noc_x_end, to.noc_y_end,
                                      address<Noc::AddressType::LOCAL_L1>(view, {to.offset_bytes}));
    }
};

template <>
struct noc_traits_t<CircularBuffer> {
    using Back = CircularBufferView<CircularBuffer::AddrSelector::WRITE_PTR>;
    using src_args_type = km::detail::OffsetArguments;
    using dst_args_type = km::detail::OffsetArguments;
    using dst_args_mcast_type = noc_traits_t<Back>::dst_args_mcast_type;

    template <Noc::AddressType kType>
    static uint32_t src_addr(const CircularBuffer& cb, const Noc&, const src_args_type& from) {
        return km::detail::local_only<kType>(cb.get_read_ptr() + from.offset_bytes);
    }
    template <Noc::AddressType kType>
    static uint32_t dst_addr(const CircularBuffer& cb, const Noc&, const dst_args_type& to) {
        return km::detail::local_only<kType>(cb.get_write_ptr() + to.offset_bytes);
    }
    template <Noc::AddressType kType>
    static uint64_t dst_addr_mcast(const CircularBuffer& cb, const Noc& noc,
                                   const dst_args_mcast_type& to) {
        return noc_traits_t<Back>::dst_addr_mcast<kType>(Back(cb), noc, to);
    }
};

#endif
