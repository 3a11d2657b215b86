// A typed pointer into the core's own L1.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "komorebi/virtual/unenforced_lock.h"

template <typename T, typename Address = uintptr_t>
class CoreLocalMem {
public:
    CoreLocalMem(Address address) : pointer_(reinterpret_cast<T*>(address)) {}
    CoreLocalMem(T* pointer) : pointer_(pointer) {}

    T* get_unsafe_ptr() const { return pointer_; }
    Address get_address() const { return reinterpret_cast<Address>(pointer_); }
    [[nodiscard]] km::detail::UnenforcedLock scoped_lock(size_t /*values*/) const { return {}; }

    T& operator[](uint32_t index) const { return pointer_[index]; }
    T& operator*() const { return *pointer_; }
    T* operator->() const { return pointer_; }
    explicit operator bool() const { return pointer_ != nullptr; }

    CoreLocalMem operator+(ptrdiff_t count) const { return pointer_ + count; }
    CoreLocalMem operator-(ptrdiff_t count) const { return pointer_ - count; }
    ptrdiff_t operator-(const CoreLocalMem& other) const { return pointer_ - other.pointer_; }
    CoreLocalMem& operator+=(ptrdiff_t count) { return *this = *this + count; }
    CoreLocalMem& operator-=(ptrdiff_t count) { return *this = *this - count; }
    CoreLocalMem& operator++() { return *this += 1; }
    CoreLocalMem& operator--() { return *this -= 1; }
    CoreLocalMem operator++(int) { return pointer_++; }
    CoreLocalMem operator--(int) { return pointer_--; }

    bool operator==(const CoreLocalMem& other) const { return pointer_ == other.pointer_; }
    bool operator<(const CoreLocalMem& other) const { return pointer_ < other.pointer_; }
    bool operator>(const CoreLocalMem& other) const { return other < *this; }
    bool operator<=(const CoreLocalMem& other) const { return !(other < *this); }
    bool operator>=(const CoreLocalMem& other) const { return !(*this < other); }

private:
    T* pointer_;
};

#if !defined(COMPILE_FOR_TRISC)
#include "api/tensor/noc_traits.h"

template <typename T, typename Address>
struct noc_traits_t<CoreLocalMem<T, Address>> : km::detail::Endpoint<km::detail::OffsetArguments> {
    template <Noc::AddressType kType>
    static uint32_t address(const CoreLocalMem<T, Address>& memory, const src_args_type& at) {
        return km::detail::local_only<kType>(memory.get_address() + at.offset_bytes);
    }
};
#endif
