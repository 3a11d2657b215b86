// X280 threads.
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "bindings/require.hpp"
#include "card/replay/journal.hpp"
#include "card/x280/threads.hpp"

namespace nb = nanobind;
using namespace km;
using x280::Cluster;
using x280::Threads;
using x280::ThreadSpec;

namespace {

Cluster& cluster_of(Threads& threads, uint32_t number) {
    Cluster* cluster = threads.find(number);
    require(cluster, "no thread is on that cluster");
    return *cluster;
}

ThreadSpec spec_of(uint32_t cluster, uint32_t team, nb::bytes image, uint64_t code_bytes,
                   uint64_t constant_bytes, uint64_t entry, std::vector<uint32_t> regions,
                   std::vector<uint32_t> words, Cycle deadline) {
    require(cluster > 0 && cluster < x280::kClusters && team >> cluster & 1, "bad cluster");
    require(code_bytes <= constant_bytes && constant_bytes <= image.size(), "bad image");
    require(entry - x280::kImageBase < code_bytes, "bad entry");
    require(words.size() <= KMX_WORDS_MAX, "too many words");
    const auto* first = static_cast<const uint8_t*>(image.data());
    return {cluster,    team,           {first, first + image.size()},
            code_bytes, constant_bytes, entry,
            regions,    words,          deadline};
}

Threads& start(Machine& machine, const std::vector<ThreadSpec>& specs,
               const std::optional<x280::PortMap>& servers) {
    host::call(machine, [=](Machine& any) { any.unit<Threads>().start(specs, servers); });
    return *Threads::of(machine);
}

// A call of the host's that acts on one cluster.
template <typename Act>
auto on_cluster(Act act) {
    return [=](Threads& threads, uint32_t number) {
        cluster_of(threads, number);
        host::call(threads.machine,
                   [=](Machine& any) { act(*Threads::of(any), *Threads::of(any)->find(number)); });
    };
}

std::optional<uint32_t> allocate_region(Memory& memory, uint32_t cluster, uint32_t bytes,
                                        std::string name) {
    const Tensor* region = host::allocate(
        memory, {Format::kUint8, false, 1, bytes, {}, name, x280::bank_of(cluster)}, 0);
    return region ? std::optional(region->address) : std::nullopt;
}

auto outcome_of(Threads& threads, uint32_t number) {
    const Cluster& cluster = cluster_of(threads, number);
    const x280::Outcome& outcome = cluster.outcome;
    return std::tuple(outcome.returned, int(outcome.error), outcome.code.value_or(0), outcome.words,
                      outcome.where, outcome.where_after, outcome.ended_after);
}

std::vector<Cycle> busy_cycles_of(Threads& threads, uint32_t number) {
    std::vector<Cycle> cycles;
    for (const x280::Core& core : cluster_of(threads, number).cores) {
        cycles.push_back(x280::to_card(core.busy));
    }
    return cycles;
}

// For each core that has a job: its cluster, its index, whether it waits, and where it is.
auto places_of(Threads& threads) {
    std::vector<std::tuple<uint32_t, uint32_t, bool, Site>> places;
    for (const Cluster& cluster : threads.clusters) {
        for (const x280::Core& core : cluster.cores) {
            if (!cluster.live || core.state == x280::Core::kResting) continue;
            const bool waits = core.state == x280::Core::kBlocked;
            places.emplace_back(cluster.number, core.index, waits,
                                waits ? threads.site_of(core) : threads.loop_site_of(core));
        }
    }
    return places;
}

}  // namespace

void bind_x280(nb::module_& module) {
    nb::class_<ThreadSpec>(module, "ThreadSpec");
    module.def("thread_spec", spec_of);
    module.def("allocate_region", allocate_region);
    module.def("bank_of_cluster", x280::bank_of);
    module.def("start_threads", start, nb::rv_policy::reference, nb::keep_alive<0, 1>());
    nb::class_<Threads>(module, "Threads")
        .def("outcome", outcome_of)
        .def("busy_cycles", busy_cycles_of)
        .def("places", places_of)
        .def("is_live",
             [](Threads& threads, uint32_t number) { return cluster_of(threads, number).live; })
        .def("request_stop",
             on_cluster([](Threads& threads, Cluster& cluster) { threads.request_stop(cluster); }))
        .def("name_stuck", on_cluster([](Threads& threads, Cluster& cluster) {
                 threads.machine.tell<&Observer::on_thread_stuck>(cluster);
             }))
        .def("end", on_cluster([](Threads& threads, Cluster& cluster) { threads.end(cluster); }))
        .def_prop_ro("outlive_failure",
                     [](const Threads& threads) {
                         return threads.machine.failure &&
                                threads.outlives(*threads.machine.failure);
                     })
        .def_prop_ro("faulted", &Threads::halted)
        .def_prop_ro("heard_timeout",
                     [](const Threads& threads) { return threads.commands.timeout_was_heard(); });
}
