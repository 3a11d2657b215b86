// The coverage log: records gather in a page of L1, and go to DRAM as it fills.
// komorebi/cta/_running/log.py reads it.
#pragma once

#include "api/dataflow/dataflow_api.h"
#include "komorebi/cta/numbers.hpp"

namespace km::cta {

// Every tensor of a launch is in DRAM as plain bytes, in pages of this size.
constexpr uint32_t kPageBytes = 1024;

inline uint64_t dram_address(uint32_t tensor, uint32_t byte) {
    constexpr auto kPages = TensorAccessorArgs<0>();
    return TensorAccessor(kPages, tensor, kPageBytes)
        .get_noc_addr(byte / kPageBytes, byte % kPageBytes);
}

// Keeps loads and stores of L1 on their side of a transfer.
KM_CTA_INLINE void fence() { asm volatile("fence" ::: "memory"); }

// Each segment is twice as long as the one before, so the host reads little that is unused.
struct LogPlace {
    uint32_t cores;
    uint32_t segment_count;
    uint32_t segments[20];
};

class Log {
public:
    Log(uint32_t page, uint32_t record_words, uint32_t core)
        : page_(page), record_words_(record_words), core_(core) {}

    // A short record leaves words as they were, which on a card is the last program's data.
    void clear() {
        for (uint32_t at = 0; at < kPageBytes / 4; ++at) words()[at] = 0;
    }

    bool is_full() const { return full_; }

    // Room for one record. Once the log is full, that is a record which nobody reads.
    uint32_t* next(const LogPlace& place) {
        if ((1 + used_ + record_words_) * 4 > kPageBytes) {
            const bool last = pages_sent_ + 2 == 1u << place.segment_count;
            send(place, last ? kOverflowed : kContinued);
            full_ = full_ || last;
            pages_sent_ += !last;
            used_ = 0;
        }
        uint32_t* record = words() + 1 + used_;
        used_ += record_words_;
        return record;
    }

    // A page that is not yet full is sent again later, to the same place.
    void send(const LogPlace& place, uint32_t flags = 0) {
        if (full_) return;
        const uint32_t segment = 31 - __builtin_clz(pages_sent_ + 1);
        const uint32_t page = (pages_sent_ + 1 - (1 << segment)) * place.cores + core_;
        words()[0] = used_ | flags;
        fence();
        noc_async_write(page_, dram_address(place.segments[segment], page * kPageBytes),
                        (1 + used_) * 4);
        noc_async_write_barrier();
        fence();
    }

private:
    static constexpr uint32_t kContinued = 1 << 16, kOverflowed = 1 << 17;

    uint32_t* words() const { return reinterpret_cast<uint32_t*>(page_); }

    const uint32_t page_, record_words_, core_;
    uint32_t used_ = 0, pages_sent_ = 0;
    bool full_ = false;
};

}  // namespace km::cta
