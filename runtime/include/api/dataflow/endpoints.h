// The far ends of transfers that are named by coordinates or by bank.
#pragma once

#include "api/dataflow/noc.h"

struct UnicastEndpoint {
    uint64_t get_noc_unicast_addr(uint32_t x, uint32_t y, uint32_t address, uint8_t noc) const {
        return get_noc_addr(x, y, address, noc);
    }
};

// For a NoC address that is already worked out.
struct PrecomposedUnicastEndpoint {};

struct MulticastEndpoint {
    uint64_t get_noc_multicast_addr(uint32_t x_start, uint32_t y_start, uint32_t x_end,
                                    uint32_t y_end, uint32_t address, uint8_t noc) const {
        return ::get_noc_multicast_addr(x_start, y_start, x_end, y_end, address, noc);
    }
};

enum class AllocatorBankType { L1, DRAM };

template <AllocatorBankType kBanks>
struct AllocatorBank {
    uint64_t get_noc_addr_from_bank_id(uint32_t bank, uint32_t address, uint8_t noc) const {
        return ::get_noc_addr_from_bank_id<kBanks == AllocatorBankType::DRAM>(bank, address, noc);
    }
};

namespace km::detail {

struct UnicastArguments {
    uint32_t noc_x{}, noc_y{}, addr{};
};
struct PrecomposedArguments {
    uint64_t noc_addr{};
};
struct BankArguments {
    uint32_t bank_id{}, addr{};
};

}  // namespace km::detail

template <>
struct noc_traits_t<UnicastEndpoint> : km::detail::Endpoint<km::detail::UnicastArguments> {
    template <Noc::AddressType kType>
    static uint64_t address(const UnicastEndpoint&, const src_args_type& at) {
        return kType == Noc::AddressType::NOC ? get_noc_addr(at.noc_x, at.noc_y, at.addr) : at.addr;
    }
};

template <>
struct noc_traits_t<PrecomposedUnicastEndpoint>
    : km::detail::Endpoint<km::detail::PrecomposedArguments> {
    template <Noc::AddressType kType>
    static uint64_t address(const PrecomposedUnicastEndpoint&, const src_args_type& at) {
        static_assert(kType == Noc::AddressType::NOC, "this can only be a transfer's far end");
        return at.noc_addr;
    }
};

template <>
struct noc_traits_t<MulticastEndpoint> {
    struct dst_args_mcast_type {
        uint32_t noc_x_start{}, noc_y_start{}, noc_x_end{}, noc_y_end{}, addr{};
    };

    template <Noc::AddressType>
    static uint64_t dst_addr_mcast(const MulticastEndpoint&, const Noc&,
                                   const dst_args_mcast_type& to) {
        return get_noc_multicast_addr(to.noc_x_start, to.noc_y_start, to.noc_x_end, to.noc_y_end,
                                      to.addr);
    }
};

template <AllocatorBankType kBanks>
struct noc_traits_t<AllocatorBank<kBanks>> : km::detail::Endpoint<km::detail::BankArguments> {
    template <Noc::AddressType>
    static uint64_t address(const AllocatorBank<kBanks>& banks, const src_args_type& at) {
        return banks.get_noc_addr_from_bank_id(at.bank_id, at.addr, noc_index);
    }
};
