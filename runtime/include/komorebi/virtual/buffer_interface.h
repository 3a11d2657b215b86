// A circular buffer's size and pointers: in bytes on a mover, and in 16-byte words on a compute
// CPU.
#pragma once

#include "komorebi/virtual/call.h"

#if defined(COMPILE_FOR_TRISC)
constexpr uint32_t cb_addr_shift = 4;
#else
constexpr uint32_t cb_addr_shift = 0;
#endif

// The card holds the pointers, so the fields are properties that ask it. What
// get_local_cb_interface gives has no bytes: its address stands for the buffer. A copy has bytes,
// and keeps the values of its moment.
struct LocalCBInterface {
    LocalCBInterface() = default;
    FORCE_INLINE LocalCBInterface(const LocalCBInterface& other) { *this = other; }
    FORCE_INLINE LocalCBInterface& operator=(const LocalCBInterface& other) {
        if (!is_live()) {
            page_size_ = other.fifo_page_size;
            pages_ = other.fifo_num_pages;
            limit_ = other.fifo_limit;
        }
        fifo_rd_ptr = other.fifo_rd_ptr;
        fifo_wr_ptr = other.fifo_wr_ptr;
        return *this;
    }

    __declspec(property(get = km_size, put = km_resize)) uint32_t fifo_size;
    __declspec(property(get = km_limit, put = km_resize)) uint32_t fifo_limit;
    __declspec(property(get = km_page_size, put = km_resize)) uint32_t fifo_page_size;
    __declspec(property(get = km_pages, put = km_resize)) uint32_t fifo_num_pages;
    __declspec(property(get = km_front, put = km_set_front)) uint32_t fifo_rd_ptr;
    __declspec(property(get = km_back, put = km_set_back)) uint32_t fifo_wr_ptr;

    static FORCE_INLINE LocalCBInterface& km_of(uint32_t cb) {
        return *reinterpret_cast<LocalCBInterface*>((cb % kIndices + 1) * 4);
    }
    FORCE_INLINE uint32_t km_size() const { return km_page_size() * km_pages(); }
    FORCE_INLINE uint32_t km_limit() const {
        if (!is_live()) return limit_;
        return (ask(km::abi::kBufferField, km::abi::kBufferAddress) >> cb_addr_shift) + km_size();
    }
    FORCE_INLINE uint32_t km_page_size() const {
        if (!is_live()) return page_size_;
        return ask(km::abi::kBufferField, km::abi::kBufferPageBytes) >> cb_addr_shift;
    }
    FORCE_INLINE uint32_t km_pages() const {
        return is_live() ? ask(km::abi::kBufferField, km::abi::kBufferPages) : +pages_;
    }
    FORCE_INLINE uint32_t km_front() const {
        return is_live() ? ask(km::abi::kReadPointer) >> cb_addr_shift : front_;
    }
    FORCE_INLINE uint32_t km_back() const {
        return is_live() ? ask(km::abi::kWritePointer) >> cb_addr_shift : back_;
    }
    FORCE_INLINE uint32_t km_set_front(uint32_t to) {
        return set(km::abi::kSetReadPointer, &LocalCBInterface::front_, to);
    }
    FORCE_INLINE uint32_t km_set_back(uint32_t to) {
        return set(km::abi::kSetWritePointer, &LocalCBInterface::back_, to);
    }
    template <typename T>
    void km_resize(T) {
        static_assert(sizeof(T) == 0, "changing a buffer's size is not on the virtual card");
    }

private:
    static constexpr uint32_t kIndices = 1 << 16;

    FORCE_INLINE uint32_t index() const { return reinterpret_cast<uintptr_t>(this) / 4 - 1; }
    FORCE_INLINE bool is_live() const { return index() < kIndices; }
    template <typename... More>
    FORCE_INLINE uint32_t ask(km::abi::Call what, More... more) const {
        return km::detail::call(what, index(), more...);
    }
    FORCE_INLINE uint32_t set(km::abi::Call what, volatile uint32_t LocalCBInterface::* kept,
                              uint32_t to) {
        if (is_live()) {
            ask(what, to << cb_addr_shift);
        } else {
            this->*kept = to;
        }
        return to;
    }

    // Volatile, so that none is loaded ahead of the test for having bytes.
    volatile uint32_t limit_, page_size_, pages_, front_, back_;
};

FORCE_INLINE LocalCBInterface& get_local_cb_interface(uint32_t cb) {
    return LocalCBInterface::km_of(cb);
}
