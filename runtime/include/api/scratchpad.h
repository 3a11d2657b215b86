// An array in the core's L1 that the host has set aside for a kernel, under a `scratch::` name.
#pragma once

#include "api/core_local_mem.h"
#include "api/scratchpad_binding_token.h"
#include "experimental/kernel_args.h"

template <typename T>
class Scratchpad {
public:
    using element_type = T;
    using value_type = __remove_cv(T);
    using size_type = uint32_t;
    using pointer = CoreLocalMem<T>;
    using const_pointer = CoreLocalMem<const T>;
    using iterator = pointer;
    using reference = T&;
    using const_reference = const T&;

    explicit Scratchpad(const ScratchpadBindingToken& token)
        : address_(get_common_arg_val<uint32_t>(token.crta_offset_)),
          bytes_(token.size_in_bytes_),
          format_(DataFormat{token.llk_metadata_.format}) {
        ASSERT(bytes_ % sizeof(T) == 0);
    }

    uint32_t size() const { return bytes_ / sizeof(T); }
    uint32_t size_in_bytes() const { return bytes_; }
    uint32_t get_base_address() const { return address_; }
    constexpr DataFormat get_dataformat() const { return format_; }

    pointer local_mem() const { return pointer(address_); }
    iterator begin() const { return local_mem(); }
    iterator end() const { return begin() + size(); }
    T& operator[](uint32_t index) const {
        ASSERT(index < bytes_ / sizeof(T));
        return begin()[index];
    }
    [[nodiscard]] auto scoped_lock(uint32_t first, uint32_t values) const {
        ASSERT(first + values <= bytes_ / sizeof(T));
        return (begin() + first).scoped_lock(values);
    }

private:
    uint32_t address_, bytes_;
    DataFormat format_;
};

#if !defined(COMPILE_FOR_TRISC)
template <typename T>
struct noc_traits_t<Scratchpad<T>> : km::detail::Endpoint<km::detail::OffsetArguments> {
    template <Noc::AddressType kType>
    static uint32_t address(const Scratchpad<T>& pad, const src_args_type& at) {
        const uint32_t bytes = pad.size_in_bytes();
        ASSERT(at.offset_bytes < bytes);
        return km::detail::local_only<kType>(pad.get_base_address() + at.offset_bytes);
    }
};
#endif
