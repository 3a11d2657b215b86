// This core's part of a tensor in L1, as an array.
#pragma once

#include "api/core_local_mem.h"
#include "api/tensor/tensor_binding_token.h"

template <typename T>
class LocalTensorAccessor {
public:
    explicit LocalTensorAccessor(uint32_t address) : values_(address) {
        ASSERT(address % alignof(T) == 0);
    }
    template <uint32_t kCompileArgument, uint32_t kCommonByte>
    explicit LocalTensorAccessor(
        tensor_accessor::TensorBindingToken<kCompileArgument, kCommonByte> token)
        : LocalTensorAccessor(get_common_arg_val<uint32_t>(kCommonByte / 4)) {
        static_assert(!decltype(token)::args_t::is_dram,
                      "this tensor is in DRAM, so it needs a TensorAccessor");
    }
    explicit LocalTensorAccessor(const tensor_accessor::NullTensorBindingToken&)
        : LocalTensorAccessor(0u) {}

    T& operator[](uint32_t index) const { return values_[index]; }
    uint32_t get_bank_base_address() const { return values_.get_address(); }
    CoreLocalMem<T> local_mem() const { return values_; }
    [[nodiscard]] auto scoped_lock(uint32_t first, uint32_t values) const {
        return (values_ + first).scoped_lock(values);
    }

private:
    CoreLocalMem<T> values_;
};

#if !defined(COMPILE_FOR_TRISC)
template <typename T>
struct noc_traits_t<LocalTensorAccessor<T>> : km::detail::Endpoint<km::detail::OffsetArguments> {
    template <Noc::AddressType kType>
    static uint32_t address(const LocalTensorAccessor<T>& tensor, const src_args_type& at) {
        return km::detail::local_only<kType>(tensor.get_bank_base_address() + at.offset_bytes);
    }
};
#endif
