// DeviceZoneScopedN. Without its profiler a card runs nothing for a zone, so the time is given
// back.
#include "card/costs.hpp"
#include "card/machine.hpp"
#include "include/komorebi/virtual/zone_abi.h"

namespace km {
namespace {

// Deeper ones are not shown. A loop that only opens zones must not stop the clock.
constexpr uint32_t kDeepestZone = 64;

struct Zones {
    explicit Zones(Machine&) {}
    std::array<std::array<uint32_t, kRoles>, kCores> depths{};
};

uint32_t& depth_of(Machine& machine, const Cpu& cpu) {
    return machine.unit<Zones>().depths[cpu.core->index][cpu.role];
}

void record_for_free(Machine& machine, Cpu& cpu, TraceEvent event, uint32_t instructions) {
    cpu.time -= std::min(cpu.time, instructions * cost::kInstruction);
    machine.record(cpu, event);
    cpu.time -= std::min(cpu.time, cost::kCall);
}

void begin_zone(Machine& machine, Cpu& cpu) {
    const uint32_t depth = depth_of(machine, cpu)++;
    if (depth >= kDeepestZone) return;
    record_for_free(machine, cpu,
                    {.kind = EventKind::kZone, .count = depth, .address = cpu.argument(0)},
                    abi::kZoneBeginInstructions);
}

void end_zone(Machine& machine, Cpu& cpu) {
    uint32_t& depth = depth_of(machine, cpu);
    if (depth == 0 || --depth >= kDeepestZone) return;
    record_for_free(machine, cpu, {.kind = EventKind::kZoneEnd, .count = depth},
                    abi::kZoneEndInstructions);
}

const CallHandler kBeginZone{abi::kZoneBegin, kPrivate, begin_zone};
const CallHandler kEndZone{abi::kZoneEnd, kPrivate, end_zone};

}  // namespace
}  // namespace km
