// The chip's facts, which Python takes from here.
#include "card/chip.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <stdexcept>

#include "card/command.hpp"
#include "card/firmware.hpp"
#include "card/format.hpp"
#include "card/trace.hpp"
#include "card/x280/commands.hpp"
#include "card/x280/setup.hpp"
#include "include/kmx.h"
#include "include/komorebi/device/km_command.hpp"
#include "include/komorebi/virtual/abi.h"

namespace nb = nanobind;
using namespace km;

namespace {

std::tuple<uint32_t, uint32_t> as_pair(Coordinates place) { return {place.x, place.y}; }

void bind_places(nb::module_& module) {
    module.def("coordinates",
               [](uint32_t core) { return as_pair(coordinates_of(Node::core(core))); });
    module.def("physical_coordinates",
               [](uint32_t core) { return as_pair(physical(Node::core(core), 0)); });
    module.def("bank_coordinates", [](uint32_t bank, uint32_t noc) {
        if (bank >= kBanks || noc >= kNocs) throw std::invalid_argument("no such bank or NoC");
        return as_pair(physical(Node::bank(bank), noc));
    });
}

// Name, number, the bytes of a tile and the bits of a value's own exponent.
auto formats() {
    std::vector<std::tuple<const char*, uint32_t, uint32_t, uint32_t>> rows;
    for (const Format format : kFormats) {
        rows.emplace_back(name_of(format), static_cast<uint32_t>(format), tile_bytes(format),
                          exponent_bits(format));
    }
    return rows;
}

}  // namespace

void bind_chip(nb::module_& module) {
    const std::pair<const char*, uint64_t> facts[]{
        {"COLUMNS", kColumns},
        {"ROWS", kRows},
        {"DRAM_BANKS", kBanks},
        {"NOC_WIDTH", kNocWidth},
        {"NOC_HEIGHT", kNocHeight},
        {"CYCLES_PER_MICROSECOND", kCyclesPerMicrosecond},

        {"L1_BYTES", kL1Bytes},
        {"L1_ALIGNMENT", kL1Alignment},
        {"CODE_BASE", kCodeBase},
        {"KERNEL_BYTES", kDefaultCodeBytes},
        {"LOCAL_BASE", kLocalBase},
        {"LEAST_STACK_BYTES", kLeastStackBytes},
        {"DRAM_BASE", kDram.begin},
        {"DRAM_END", kDram.end},
        {"DRAM_ALIGNMENT", kDramAlignment},

        {"PROGRAM_BUFFERS", kBuffers},
        {"IMAGES_OF_PART", kImagesOfPart},
        {"SEMAPHORES", abi::kSemaphores},
        {"RUNTIME_WORDS", abi::kArgumentBytes / sizeof(uint32_t)},
        {"COMMAND_WORDS", std::tuple_size_v<decltype(CommandRequest::words)>},
        {"LAST_HANDLER", KM_HANDLER_USER_MAX},
        {"MOST_IN_FLIGHT", kMostInFlight},
        {"MOST_UNPLACED", kMostUnplaced},

        {"DISPATCHER", kDispatcher},
        {"FIRST_BANK", kFirstBankPeer},
        {"FIRST_X280", kFirstX280},

        {"X280_MHZ", x280::kMegahertz},
        {"X280_TICKS_PER_SECOND", KMX_TICKS_PER_SECOND},
        {"X280_CLUSTERS", x280::kClusters},
        {"X280_CLUSTER_CORES", x280::kClusterCores},
        {"THREAD_IMAGE_BASE", x280::kImageBase},
        {"THREAD_IMAGE_BYTES", x280::kMostImageBytes},
        {"THREAD_REGIONS", KMX_REGIONS_MAX},
        {"THREAD_WORDS", KMX_WORDS_MAX},
        {"THREAD_HANDLES", x280::kHandlesOfCluster},
    };
    for (const auto& [name, value] : facts) module.attr(name) = value;
    module.def("local_bytes", [](uint8_t role) { return local_bytes_of(Role{role}); });
    module.def("firmware_bytes", [](uint8_t role) { return firmware_bytes_of(Role{role}); });
    module.def("formats", formats);
    bind_places(module);
}
