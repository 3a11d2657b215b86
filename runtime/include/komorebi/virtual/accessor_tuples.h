// Accessors for several tensors whose descriptions follow each other.
#pragma once

#include <array>
#include <tuple>

#include "api/tensor/tensor_accessor.h"

class AbstractTensorAccessorWrapper;

namespace tensor_accessor::detail {

// Where the compile-time arguments go on after that many descriptions.
template <uint32_t kTensors, uint32_t kOffset>
constexpr uint32_t get_tensor_accessor_args_cta_offset() {
    if constexpr (kTensors == 0) {
        return kOffset;
    } else {
        constexpr uint32_t kNext = TensorAccessorArgs<kOffset>::next_compile_time_args_offset();
        return get_tensor_accessor_args_cta_offset<kTensors - 1, kNext>();
    }
}

}  // namespace tensor_accessor::detail

template <uint32_t kTensors, uint32_t kOffset>
constexpr auto make_tensor_accessor_args_tuple() {
    using tensor_accessor::detail::get_tensor_accessor_args_cta_offset;
    return []<uint32_t... kIndex>(std::integer_sequence<uint32_t, kIndex...>) {
        return std::make_tuple(
            TensorAccessorArgs<get_tensor_accessor_args_cta_offset<kIndex, kOffset>()>()...);
    }(std::make_integer_sequence<uint32_t, kTensors>());
}

// The tensors' addresses are the runtime arguments from `first` on.
template <typename... Descriptions>
auto make_tensor_accessor_tuple(const std::tuple<Descriptions...>& descriptions, uint32_t first) {
    return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
        return std::make_tuple(TensorAccessor(std::get<kIndex>(descriptions),
                                              get_arg_val<uint32_t>(first + kIndex))...);
    }(std::index_sequence_for<Descriptions...>());
}

template <typename Wrapper = AbstractTensorAccessorWrapper, typename... Accessors>
auto make_abstract_tensor_accessor_wrappers(const std::tuple<Accessors...>& accessors) {
    const auto wrap = [](const Accessors&... each) {
        return std::array<Wrapper, sizeof...(Accessors)>{Wrapper(each)...};
    };
    return std::apply(wrap, accessors);
}
