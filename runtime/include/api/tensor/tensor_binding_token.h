// What `tensor::name` is: where the host put a tensor's description, and where its address.
#pragma once

#include "api/tensor/tensor_accessor_args.h"
#include "internal/llk_metadata.h"

namespace tensor_accessor {

template <uint32_t kCompileArgument, uint32_t kCommonByte>
struct TensorBindingToken {
    using args_t = TensorAccessorArgs<kCompileArgument>;
    static constexpr args_t args{};
    static constexpr uint32_t addr_crta_offset = kCommonByte;

    constexpr explicit TensorBindingToken(binding_details::LLKMetadata) noexcept {}
};

// `tensor::get_token_if_present` gives a null pointer to this for a name that is not bound.
struct NullTensorBindingToken {
    NullTensorBindingToken() = delete;
    NullTensorBindingToken(const NullTensorBindingToken&) = delete;
};

}  // namespace tensor_accessor
