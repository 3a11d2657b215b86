// What `dfb::name` is: a buffer's index, which also serves wherever a call takes a plain one.
#pragma once

#include "api/dataflow/dfb_access.h"
#include "internal/llk_metadata.h"

template <dfb::AccessPattern kProducer = dfb::UNKNOWN, dfb::AccessPattern kConsumer = dfb::UNKNOWN>
struct DFBBindingToken {
    constexpr explicit DFBBindingToken(uint16_t index) noexcept : index_(index) {}
    constexpr DFBBindingToken(uint16_t index, binding_details::LLKMetadata) noexcept
        : index_(index) {}

    FORCE_INLINE constexpr operator uint32_t() const noexcept { return index_; }

private:
    uint16_t index_;
};
