// A circular buffer as an object, for all three kernels.
#pragma once

#include "komorebi/virtual/buffer_object.h"

class CircularBuffer : public km::detail::BufferObject {
public:
    enum class AddrSelector { WRITE_PTR, READ_PTR };

    constexpr explicit CircularBuffer(uint32_t cb) : BufferObject(cb) {}

    constexpr uint32_t get_cb_id() const { return cb_; }
    [[nodiscard]] km::detail::UnenforcedLock scoped_lock() { return {}; }

    KM_MOVERS_ONLY("a compile-time argument")
    uint32_t get_tile_size() const { return ::get_tile_size(cb_); }
    KM_MOVERS_ONLY("a compile-time argument")
    uint32_t get_tile_hw() const { return ::get_tile_hw(cb_); }
    KM_MOVERS_ONLY("a compile-time argument")
    DataFormat get_dataformat() const { return ::get_dataformat(cb_); }
};

#if !defined(COMPILE_FOR_TRISC)

// `use<...>(cb)` has a transfer use that pointer, whichever way it goes.
template <CircularBuffer::AddrSelector kPointer>
struct CircularBufferView {
    constexpr explicit CircularBufferView(const CircularBuffer& buffer) : cb(buffer) {}
    const CircularBuffer& cb;

private:
    friend km::detail::BufferEndpoint;
    uint32_t get_read_ptr() const {
        constexpr bool kAtFront = kPointer == CircularBuffer::AddrSelector::READ_PTR;
        return kAtFront ? cb.get_read_ptr() : cb.get_write_ptr();
    }
    uint32_t get_write_ptr() const { return get_read_ptr(); }
};

template <CircularBuffer::AddrSelector kPointer>
constexpr auto use(const CircularBuffer& cb) {
    return CircularBufferView<kPointer>(cb);
}

template <CircularBuffer::AddrSelector kPointer>
struct noc_traits_t<CircularBufferView<kPointer>> : km::detail::BufferEndpoint {};
template <>
struct noc_traits_t<CircularBuffer> : km::detail::BufferEndpoint {};

#endif
