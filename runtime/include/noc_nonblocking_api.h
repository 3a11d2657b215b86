// The few of the NoC's low-level calls that ttnn's kernels use.
#pragma once

#include "api/dataflow/dataflow_api.h"

constexpr uint8_t DM_DEDICATED_NOC = 0;
constexpr uint8_t DM_DYNAMIC_NOC = 1;
constexpr uint8_t noc_mode = DM_DEDICATED_NOC;
constexpr uint32_t write_cmd_buf = km::detail::kWriteRegisters;

FORCE_INLINE bool ncrisc_noc_read_with_transaction_id_flushed(uint32_t noc, uint32_t id) {
    return km::detail::call(km::abi::kIdIsDone, id, noc);
}

template <uint8_t kMode = DM_DEDICATED_NOC, bool kSetsId = false, bool kOnePacket = false>
FORCE_INLINE void ncrisc_noc_fast_write_any_len(uint32_t noc, uint32_t registers, uint32_t source,
                                                uint64_t destination, uint32_t bytes, uint32_t vc,
                                                bool multicast, bool linked, uint32_t num_dests,
                                                bool /*reserves_path*/, bool posted = false,
                                                uint32_t id = 0) {
    using namespace km::abi;
    km::detail::require_write_registers(registers);
    if constexpr (kSetsId) noc_async_write_set_trid(id, noc);
    const uint32_t flags = km::detail::transfer_flags(noc, vc, posted) |
                           (multicast ? kMulticast : 0) | (linked ? kLinked : 0) |
                           (kOnePacket ? km::abi::kOnePacket : 0);
    km::detail::transfer(kWrite, destination, source, bytes, flags, num_dests);
}
