// What `scratch::name` is.
#pragma once

#include "internal/llk_metadata.h"

template <typename T>
class Scratchpad;

class ScratchpadBindingToken {
public:
    constexpr explicit ScratchpadBindingToken(uint32_t common_argument, uint32_t bytes,
                                              binding_details::LLKMetadata tiles = {}) noexcept
        : crta_offset_(common_argument), size_in_bytes_(bytes), llk_metadata_(tiles) {}

private:
    template <typename T>
    friend class Scratchpad;

    uint32_t crta_offset_, size_in_bytes_;
    binding_details::LLKMetadata llk_metadata_;
};
