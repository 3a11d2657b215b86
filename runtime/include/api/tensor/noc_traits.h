// Lets `Noc` read and write a TensorAccessor's pages.
#pragma once

#include "api/dataflow/endpoints.h"
#include "api/dataflow/noc.h"

namespace km::detail {

struct PageArguments {
    uint32_t page_id{}, offset_bytes{};
};

}  // namespace km::detail

template <typename Placement>
struct noc_traits_t<TensorAccessor<Placement>> : km::detail::Endpoint<km::detail::PageArguments> {
    template <Noc::AddressType kType>
    static FORCE_INLINE uint64_t address(const TensorAccessor<Placement>& tensor,
                                         const src_args_type& at) {
        const uint64_t found = tensor.get_noc_addr(at.page_id, at.offset_bytes);
        if constexpr (kType == Noc::AddressType::LOCAL_L1) ASSERT(tensor.is_local_addr(found));
        return found;
    }
};
