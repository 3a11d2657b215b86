// NoC addresses, as api/dataflow/dataflow_api.h offers them.
#pragma once

#include "komorebi/virtual/kernel_common.h"

constexpr uint8_t noc_index = NOC_INDEX;

#define NOC_UNICAST_WRITE_VC 1
#define NOC_MULTICAST_WRITE_VC 4
#define NUM_DRAM_BANKS 8
#define MEM_ZEROS_BASE km::abi::kZerosBase
#define MEM_ZEROS_SIZE km::abi::kZerosBytes

namespace km::detail {

constexpr uint64_t corner(uint32_t x, uint32_t y, int which) {
    return uint64_t{y << abi::kCoordinateBits | x}
           << (abi::kOffsetBits + which * 2 * abi::kCoordinateBits);
}

}  // namespace km::detail

FORCE_INLINE uint64_t get_noc_addr(uint32_t noc_x, uint32_t noc_y, uint32_t address,
                                   uint8_t /*noc*/ = noc_index) {
    return km::detail::corner(noc_x, noc_y, 0) | address;
}

FORCE_INLINE uint64_t get_noc_addr(uint32_t address, uint8_t noc = noc_index) {
    return get_noc_addr(my_x[noc], my_y[noc], address);
}

template <typename Accessor>
    requires(__is_class(Accessor))
FORCE_INLINE uint64_t get_noc_addr(uint32_t page, const Accessor& accessor, uint32_t offset = 0,
                                   uint8_t noc = noc_index) {
    return accessor.get_noc_addr(page, offset, noc);
}

FORCE_INLINE uint64_t get_noc_multicast_addr(uint32_t noc_x_start, uint32_t noc_y_start,
                                             uint32_t noc_x_end, uint32_t noc_y_end,
                                             uint32_t address, uint8_t /*noc*/ = noc_index) {
    return km::detail::corner(noc_x_start, noc_y_start, 1) |
           get_noc_addr(noc_x_end, noc_y_end, address);
}

template <bool kDram>
FORCE_INLINE uint64_t get_noc_addr_from_bank_id(uint32_t bank, uint32_t address,
                                                uint8_t /*noc*/ = noc_index) {
    static_assert(kDram, "L1 banks are not on the virtual card: use a core's coordinates");
    return get_noc_addr(km::abi::noc_x_of_bank(bank), km::abi::noc_y_of_bank(bank), address);
}

template <bool kDram>
struct InterleavedAddrGen {
    static_assert(kDram, "interleaved L1 tensors are not on the virtual card");
    static constexpr bool is_dram = kDram;

    uint32_t bank_base_address;
    uint32_t page_size;

    FORCE_INLINE uint64_t get_noc_addr(uint32_t page, uint32_t offset = 0,
                                       uint8_t /*noc*/ = noc_index) const {
        return km::detail::call_wide(km::abi::kPageAddress, bank_base_address, page, page_size, 1) +
               offset;
    }
};

template <bool kDram, uint32_t kTileValues = 1024>
struct InterleavedAddrGenFast {
    static constexpr bool is_dram = kDram;

    uint32_t bank_base_address;
    uint32_t page_size;
    DataFormat data_format;

    FORCE_INLINE uint64_t get_noc_addr(uint32_t page, uint32_t offset = 0,
                                       uint8_t /*noc*/ = noc_index) const {
        return InterleavedAddrGen<kDram>{bank_base_address, page_size}.get_noc_addr(page, offset);
    }
};

template <bool kDram>
struct InterleavedPow2AddrGen {
    static constexpr bool is_dram = kDram;

    uint32_t bank_base_address;
    uint32_t log_base_2_of_page_size;

    FORCE_INLINE uint64_t get_noc_addr(uint32_t page, uint32_t offset = 0,
                                       uint8_t /*noc*/ = noc_index) const {
        const InterleavedAddrGen<kDram> plain{bank_base_address, 1u << log_base_2_of_page_size};
        return plain.get_noc_addr(page, offset);
    }
};
template <bool kDram>
using InterleavedPow2AddrGenFast = InterleavedPow2AddrGen<kDram>;

template <typename T>
inline constexpr bool has_get_aligned_page_size_v =
    requires(T accessor) { accessor.get_aligned_page_size(); };
template <typename T>
inline constexpr bool has_page_size_v = requires(T accessor) { accessor.page_size; };
