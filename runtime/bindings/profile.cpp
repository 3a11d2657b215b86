// A replay's profile.
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "card/costs.hpp"
#include "card/profile/profiler.hpp"
#include "card/replay/replay.hpp"

namespace nb = nanobind;
using namespace km;
using profile::Profiler;

namespace {

// The role, the X280 core, the caller's site, the address, and the cycles working and waiting.
std::vector<std::array<uint64_t, 6>> tally_rows(const Profiler::Result& result) {
    std::vector<std::array<uint64_t, 6>> rows;
    for (const auto& [cpu, tallies] : result.tallies) {
        for (const auto& [spot, tally] : tallies) {
            rows.push_back(
                {cpu[0], cpu[1], spot >> 32, uint32_t(spot), tally.working, tally.waiting});
        }
    }
    return rows;
}

}  // namespace

void bind_profile(nb::module_& module) {
    module.attr("LINK_BYTES_PER_CYCLE") = cost::kLinkBytesPerCycle;
    module.attr("DRAM_READ_BYTES_PER_CYCLE") = kBanks * cost::kBankReadBytesPerCycle;
    module.attr("DRAM_WRITE_BYTES_PER_CYCLE") = kBanks * cost::kBankWriteBytesPerCycle;
    nb::class_<Profiler::Result>(module, "Tallies")
        .def_ro("cores", &Profiler::Result::cores)
        .def_ro("cycles", &Profiler::Result::cycles)
        .def_ro("unit_cycles", &Profiler::Result::unit_cycles)
        .def_ro("link_cycles", &Profiler::Result::link_cycles)
        .def_ro("dram_bytes", &Profiler::Result::dram_bytes)
        .def("rows", tally_rows);
    nb::class_<Profiler>(module, "Profiler")
        .def(
            "__init__",
            [](Profiler* place, Replay& replay, const Machine& original) {
                new (place) Profiler(replay.machine, original);
            },
            nb::keep_alive<1, 2>())
        .def("result", &Profiler::result, nb::arg("core").none());
}
