// How a hardware unit offers a call to kernels.
#pragma once

#include <array>
#include <cstdint>

namespace km {

class Machine;
struct Cpu;

enum CallKind : uint8_t {
    kPrivate,  // concerns this CPU alone, so it may run ahead of the others
    kPolls,    // runs in order of time, and changes nothing that another CPU could see
    kActs,     // runs in order of time
};

// Defining one at namespace scope installs it. A handler that blocks is run again on waking,
// with the same arguments.
struct CallHandler {
    using Function = void (*)(Machine&, Cpu&);
    static constexpr uint32_t kNumbers = 256;

    CallHandler(uint32_t number, CallKind call_kind, Function call_function)
        : kind(call_kind), function(call_function) {
        table.at(number) = this;
    }

    static inline constinit std::array<const CallHandler*, kNumbers> table{};
    CallKind kind;
    Function function;
};

}  // namespace km
