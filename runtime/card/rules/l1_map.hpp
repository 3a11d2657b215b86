// What lies at each address of a core's L1.
#pragma once

#include "card/machine.hpp"

namespace km {

struct L1Region {
    enum Kind : uint8_t {
        kNull,
        kSemaphores,
        kZeros,
        kArguments,
        kRuntime,
        kCode,
        kBuffer,
        kTensor,
        kUnused,
    };
    Kind kind;
    Range bytes;
    std::string name() const;  // follows "that is "

    uint32_t buffer = 0;
    const Tensor* tensor = nullptr;  // for kUnused, one that was freed or is on other cores
};

L1Region l1_region(const Machine& machine, uint32_t core, uint64_t address);

}  // namespace km
