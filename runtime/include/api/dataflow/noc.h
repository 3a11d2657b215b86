// The NoC as an object. It moves bytes between any two things that have `noc_traits_t`.
#pragma once

#include "api/dataflow/dataflow_api.h"

template <typename T>
struct noc_traits_t {
    static_assert(sizeof(T) == 0,
                  "the NoC cannot read or write this type; a TensorAccessor needs "
                  "api/tensor/noc_traits.h");
};

enum class NocOptions : uint32_t {
    DEFAULT = 0,
    TXN_ID = 1,
    POSTED = 2,
    CUSTOM_VC = 4,
    MCAST_INCL_SRC = 8,
    INLINE_L1 = 16,
    INLINE_REG = 32,
};

constexpr NocOptions operator|(NocOptions left, NocOptions right) {
    return NocOptions{static_cast<uint32_t>(left) | static_cast<uint32_t>(right)};
}
constexpr bool has_flag(NocOptions options, NocOptions flag) { return (options | flag) == options; }

struct NocOptVals {
    uint32_t vc = NOC_UNICAST_WRITE_VC;
    uint32_t trid = 0;
};

class Noc {
    template <typename T>
    using From = typename noc_traits_t<T>::src_args_type;
    template <typename T>
    using To = typename noc_traits_t<T>::dst_args_type;
    static constexpr uint32_t kAnySize = NOC_MAX_BURST_SIZE + 1;

public:
    enum class AddressType { NOC, LOCAL_L1 };
    static constexpr uint32_t INVALID_TXN_ID = UINT32_MAX;

    constexpr Noc() = default;
    constexpr explicit Noc(uint8_t noc) : noc_(noc) {}

    uint8_t get_noc_id() const { return noc_; }
    bool is_local_bank(uint32_t x, uint32_t y) const { return x == my_x[noc_] && y == my_y[noc_]; }
    bool is_local_addr(uint64_t address) const {
        return address >> km::abi::kOffsetBits == get_noc_addr(0, noc_) >> km::abi::kOffsetBits;
    }

    template <NocOptions kOptions = NocOptions::DEFAULT, uint32_t kMostBytes = kAnySize,
              bool kTraced = true, typename Source, typename Target>
    FORCE_INLINE void async_read(const Source& source, const Target& target, uint32_t bytes,
                                 const From<Source>& from, const To<Target>& to,
                                 const NocOptVals& values = {}) const {
        if constexpr (has_id(kOptions)) noc_async_read_set_trid(values.trid, noc_);
        noc_async_read<kMostBytes>(read_from<AddressType::NOC>(source, from),
                                   write_to<AddressType::LOCAL_L1>(target, to), bytes, noc_,
                                   channel<kOptions>(values));
    }

    template <NocOptions kOptions = NocOptions::DEFAULT, uint32_t kMostBytes = kAnySize,
              typename Source>
    void set_async_read_state(const Source& source, uint32_t bytes, const From<Source>& from,
                              const NocOptVals& values = {}) const {
        km::detail::set_state(km::abi::kRead, read_from<AddressType::NOC>(source, from), bytes,
                              flags<kOptions, kMostBytes>(channel<kOptions>(values)));
        if constexpr (has_id(kOptions)) noc_async_read_set_trid(values.trid, noc_);
    }

    template <NocOptions kOptions = NocOptions::DEFAULT, uint32_t kMostBytes = kAnySize,
              typename Source, typename Target>
    void async_read_with_state(const Source& source, const Target& target, uint32_t bytes,
                               const From<Source>& from, const To<Target>& to,
                               const NocOptVals& = {}) const {
        static_assert(!has_id(kOptions) || kMostBytes <= NOC_MAX_BURST_SIZE,
                      "with TXN_ID, this call must promise no more than one packet");
        // As on a card, the read gets the id that was last set, whatever its own options say.
        km::detail::with_state(km::abi::kRead, read_from<AddressType::NOC>(source, from),
                               write_to<AddressType::LOCAL_L1>(target, to), bytes,
                               flags<NocOptions::DEFAULT, kMostBytes>(0));
    }

    template <NocOptions kOptions = NocOptions::DEFAULT, uint32_t kMostBytes = kAnySize,
              bool kTraced = true, typename Source, typename Target>
    FORCE_INLINE void async_write(const Source& source, const Target& target, uint32_t bytes,
                                  const From<Source>& from, const To<Target>& to,
                                  const NocOptVals& values = {}) const {
        if constexpr (has_id(kOptions)) noc_async_write_set_trid(values.trid, noc_);
        noc_async_write<kMostBytes, kTraced, has_flag(kOptions, NocOptions::POSTED)>(
            read_from<AddressType::LOCAL_L1>(source, from), write_to<AddressType::NOC>(target, to),
            bytes, noc_, channel<kOptions>(values));
    }

    template <NocOptions kOptions = NocOptions::DEFAULT, uint32_t kMostBytes = kAnySize,
              typename Target>
    void set_async_write_state(const Target& target, uint32_t bytes, const To<Target>& to,
                               const NocOptVals& values = {}) const {
        require_no_id<kOptions>();
        km::detail::set_state(km::abi::kWrite, write_to<AddressType::NOC>(target, to), bytes,
                              flags<kOptions, kMostBytes>(channel<kOptions>(values)));
    }

    template <NocOptions kOptions = NocOptions::DEFAULT, uint32_t kMostBytes = kAnySize,
              typename Source, typename Target>
    void async_write_with_state(const Source& source, const Target& target, uint32_t bytes,
                                const From<Source>& from, const To<Target>& to,
                                const NocOptVals& = {}) const {
        require_no_id<kOptions>();
        km::detail::with_state(km::abi::kWrite, write_to<AddressType::NOC>(target, to),
                               read_from<AddressType::LOCAL_L1>(source, from), bytes,
                               flags<kOptions, kMostBytes>(0));
    }

    template <NocOptions kOptions = NocOptions::DEFAULT, uint32_t kMostBytes = kAnySize,
              bool kTraced = true, typename Source, typename Target>
    void async_write_multicast(const Source& source, const Target& target, uint32_t bytes,
                               uint32_t num_dests, const From<Source>& from,
                               const typename noc_traits_t<Target>::dst_args_mcast_type& to,
                               bool linked = false) const {
        require_no_id<kOptions>();
        const uint32_t local = read_from<AddressType::LOCAL_L1>(source, from);
        const uint64_t remote =
            noc_traits_t<Target>::template dst_addr_mcast<AddressType::NOC>(target, *this, to);
        if constexpr (has_flag(kOptions, NocOptions::MCAST_INCL_SRC)) {
            noc_async_write_multicast_loopback_src(local, remote, bytes, num_dests, linked, noc_);
        } else {
            noc_async_write_multicast<kMostBytes>(local, remote, bytes, num_dests, linked, noc_);
        }
    }

    template <NocOptions kOptions = NocOptions::DEFAULT, typename Target>
    void inline_dw_write(const Target& target, uint32_t value, const To<Target>& to,
                         uint8_t byte_enables = 0xF, const NocOptVals& values = {}) const {
        require_no_id<kOptions>();
        static_assert(!has_flag(kOptions, NocOptions::INLINE_REG),
                      "NoC registers are not on the virtual card");
        noc_inline_dw_write<InlineWriteDst::L1, has_flag(kOptions, NocOptions::POSTED)>(
            write_to<AddressType::NOC>(target, to), value, byte_enables, noc_,
            channel<kOptions>(values));
    }

    // Zeros come from a block of them in L1, by reads.
    template <typename Target>
    void async_write_zeros(const Target& target, uint32_t bytes, const To<Target>& to = {}) const {
        const uint32_t local = write_to<AddressType::LOCAL_L1>(target, to);
        for (uint32_t done = 0; done < bytes; done += MEM_ZEROS_SIZE) {
            const uint32_t left = bytes - done;
            noc_async_read(get_noc_addr(MEM_ZEROS_BASE, noc_), local + done,
                           left < MEM_ZEROS_SIZE ? left : MEM_ZEROS_SIZE, noc_);
        }
    }
    void write_zeros_l1_barrier() const { noc_async_read_barrier(noc_); }

    // Into a page in DRAM, from `zeros` in L1, of which it sends one packet's worth at most.
    template <typename Accessor, typename Zeros>
    void async_write_zeros(const Accessor& tensor, uint32_t bytes, const To<Accessor>& to,
                           const Zeros& zeros) const {
        static_assert(Accessor::is_dram, "this way of writing zeros is for a tensor in DRAM");
        const uint32_t local = read_from<AddressType::LOCAL_L1>(zeros, {});
        const uint64_t remote = write_to<AddressType::NOC>(tensor, to);
        for (uint32_t done = 0; done < bytes; done += NOC_MAX_BURST_SIZE) {
            const uint32_t left = bytes - done;
            noc_async_write(local, remote + done,
                            left < NOC_MAX_BURST_SIZE ? left : NOC_MAX_BURST_SIZE, noc_);
        }
    }
    void write_zeros_dram_barrier() const { noc_async_write_barrier(noc_); }

    bool is_read_trid_flushed(uint32_t id) const {
        return km::detail::call(km::abi::kIdIsDone, id, noc_);
    }
    template <NocOptions kOptions = NocOptions::DEFAULT>
    void async_read_barrier(const NocOptVals& values = {}) const {
        if constexpr (has_id(kOptions)) {
            noc_async_read_barrier_with_trid(values.trid, noc_);
        } else {
            noc_async_read_barrier(noc_);
        }
    }
    template <NocOptions kOptions = NocOptions::DEFAULT>
    void async_write_barrier(const NocOptVals& values = {}) const {
        if constexpr (has_id(kOptions)) {
            noc_async_write_barrier_with_trid(values.trid, noc_);
        } else {
            noc_async_write_barrier(noc_);
        }
    }
    template <NocOptions kOptions = NocOptions::DEFAULT>
    void async_writes_flushed(const NocOptVals& values = {}) const {
        if constexpr (has_flag(kOptions, NocOptions::POSTED)) {
            require_no_id<kOptions>();
            noc_async_posted_writes_flushed(noc_);
        } else if constexpr (has_id(kOptions)) {
            noc_async_write_flushed_with_trid(values.trid, noc_);
        } else {
            noc_async_writes_flushed(noc_);
        }
    }
    void async_atomic_barrier() const { noc_async_atomic_barrier(noc_); }
    void async_full_barrier() const { noc_async_full_barrier(noc_); }

private:
    static constexpr bool has_id(NocOptions options) {
        return has_flag(options, NocOptions::TXN_ID);
    }
    template <NocOptions kOptions>
    static constexpr void require_no_id() {
        static_assert(!has_id(kOptions), "tt-metal gives this call no transaction id");
    }
    template <NocOptions kOptions>
    static constexpr uint32_t channel(const NocOptVals& values) {
        return has_flag(kOptions, NocOptions::CUSTOM_VC) ? values.vc : NOC_UNICAST_WRITE_VC;
    }
    template <NocOptions kOptions, uint32_t kMostBytes>
    FORCE_INLINE uint32_t flags(uint8_t vc) const {
        return km::detail::transfer_flags(noc_, vc, has_flag(kOptions, NocOptions::POSTED)) |
               km::detail::packet_flags(kMostBytes);
    }
    template <AddressType kType, typename Source>
    FORCE_INLINE auto read_from(const Source& source, const From<Source>& from) const {
        return noc_traits_t<Source>::template src_addr<kType>(source, *this, from);
    }
    template <AddressType kType, typename Target>
    FORCE_INLINE auto write_to(const Target& target, const To<Target>& to) const {
        return noc_traits_t<Target>::template dst_addr<kType>(target, *this, to);
    }

    uint8_t noc_ = noc_index;
};

namespace km::detail {

// The traits of something whose address is found alike for reading and for writing.
template <typename Arguments>
struct Endpoint {
    using src_args_type = Arguments;
    using dst_args_type = Arguments;

    template <Noc::AddressType kType, typename T>
    static FORCE_INLINE auto src_addr(const T& thing, const Noc&, const Arguments& arguments) {
        return noc_traits_t<T>::template address<kType>(thing, arguments);
    }
    template <Noc::AddressType kType, typename T>
    static FORCE_INLINE auto dst_addr(const T& thing, const Noc& noc, const Arguments& arguments) {
        return src_addr<kType>(thing, noc, arguments);
    }
};

struct OffsetArguments {
    uint32_t offset_bytes = 0;
};

template <Noc::AddressType kType>
FORCE_INLINE uint32_t local_only(uint32_t address) {
    static_assert(kType == Noc::AddressType::LOCAL_L1,
                  "this is in the core's own L1, so it cannot be the far end of a transfer");
    return address;
}

}  // namespace km::detail
