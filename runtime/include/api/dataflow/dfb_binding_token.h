// The type of a `dfb::` name.
#pragma once

#include "api/dataflow/dfb_access.h"

template <dfb::AccessPattern = dfb::UNKNOWN, dfb::AccessPattern = dfb::UNKNOWN>
struct DFBBindingToken {
    constexpr explicit DFBBindingToken(uint16_t id) : id_(id) {}
    constexpr operator uint32_t() const { return id_; }

private:
    uint16_t id_;
};
