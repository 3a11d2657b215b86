// What DeviceZoneScopedN and the virtual card agree on. Private.
#pragma once

#include <stdint.h>

namespace km::abi {

enum ZoneCall : uint32_t {
    kZoneBegin = 224,  // the address of its name, which is beside the code
    kZoneEnd,
};

// The instructions before each one's `ecall`. The card gives their time back.
constexpr uint32_t kZoneBeginInstructions = 3, kZoneEndInstructions = 1;

}  // namespace km::abi
