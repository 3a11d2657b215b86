// Tensors for the movers, with page ranges that are checked.
#pragma once

#include "komorebi/device/km_worker.hpp"

#if !defined(COMPILE_FOR_TRISC)
#include "api/dataflow/dataflow_api.h"

namespace km {

// A tensor whose `tensor_args()` start at this offset of the compile-time arguments.
template <uint32_t kOffset>
struct Tensor {
    static constexpr auto kArguments = TensorAccessorArgs<kOffset>();
    static constexpr uint32_t page_size = kArguments.get_aligned_page_size();

    constexpr explicit Tensor(uint32_t tensor_address) : address(tensor_address) {}

    FORCE_INLINE uint64_t get_noc_addr(uint32_t page, uint32_t offset = 0,
                                       uint8_t noc = noc_index) const {
        return TensorAccessor(kArguments, address).get_noc_addr(page, offset, noc);
    }

    uint32_t address;
};

namespace detail {

FORCE_INLINE bool holds_pages(uint32_t address, uint32_t first_page, uint32_t pages) {
    return uint64_t{first_page} + pages <= platform::tensor_pages(address) ||
           platform::give_up("pagerange", address, first_page, pages);
}

}  // namespace detail

// These start the copies, and the caller issues the barrier. If the range passes the tensor's
// end they give up, and move nothing.

template <uint32_t kOffset>
bool read_pages(detail::Worker&, const km_command_t&, const Tensor<kOffset>& tensor,
                uint32_t first_page, uint32_t pages, uint32_t to) {
    if (!detail::holds_pages(tensor.address, first_page, pages)) return false;
    for (uint32_t page = 0; page < pages; ++page) {
        noc_async_read_page(first_page + page, tensor, to + page * tensor.page_size);
    }
    return true;
}

template <uint32_t kOffset>
bool write_pages(detail::Worker&, const km_command_t&, const Tensor<kOffset>& tensor,
                 uint32_t first_page, uint32_t pages, uint32_t from) {
    if (!detail::holds_pages(tensor.address, first_page, pages)) return false;
    for (uint32_t page = 0; page < pages; ++page) {
        noc_async_write_page(first_page + page, tensor, from + page * tensor.page_size);
    }
    return true;
}

}  // namespace km
#endif
