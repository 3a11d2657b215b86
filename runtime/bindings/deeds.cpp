// What a replay did to numbers.
#include "card/replay/deeds.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>

#include "card/compute/vector_facts.hpp"

namespace nb = nanobind;
using namespace km;

namespace {

// A tensor's page when the replay has ended: its node, its address and its bytes.
std::optional<std::tuple<uint32_t, uint64_t, nb::bytes>> page_after(Replay& replay,
                                                                    uint32_t address,
                                                                    uint32_t page) {
    Memory& memory = *replay.machine.memory;
    const Tensor* tensor = memory.tensor_at(address);
    if (!tensor || page >= tensor->pages) return std::nullopt;
    const Location place = tensor->locate(page);
    std::vector<uint8_t> bytes(tensor->page_bytes);
    if (const Backing found = memory.backing(place, bytes.size())) found.read(bytes);
    return std::tuple(Deed::node_number(place.node), place.address,
                      nb::bytes(bytes.data(), bytes.size()));
}

// The tensor's address, the page and the offset in it.
std::optional<std::tuple<uint32_t, uint32_t, uint32_t>> tensor_page_at(Replay& replay,
                                                                       uint32_t node,
                                                                       uint64_t address) {
    const Tensor* tensor = replay.machine.memory->tensor_around(address);
    if (!tensor) return std::nullopt;
    const Node holder =
        node < kCores ? Node::core(node) : Node::bank(node - Deed::node_number(Node::bank(0)));
    const std::optional<uint32_t> page = tensor->page_at({holder, address});
    const uint64_t offset = (address - tensor->address) % tensor->stride();
    if (!page || offset >= tensor->page_bytes) return std::nullopt;
    return std::tuple(tensor->address, *page, offset);
}

}  // namespace

void bind_deeds(nb::module_& module) {
    module.attr("MOST_DEED_BYTES") = Deeds::kMostBytes;
    module.def("vector_operation", [](uint32_t number) {
        if (number >= std::size(kVectorFacts)) throw nb::index_error();
        const VectorFacts& facts = kVectorFacts[number];
        return std::tuple(std::string(facts.name), facts.inputs,
                          math::chooses(abi::VectorOp{number}));
    });
    nb::class_<Deeds>(module, "Deeds")
        .def(nb::init<Replay&>(), nb::keep_alive<1, 2>())
        .def("advance", &Deeds::advance)
        .def_prop_ro("is_full", &Deeds::is_full)
        .def("take",
             [](Deeds& deeds) {
                 deeds.settle();
                 nb::bytes rows(nullptr, deeds.all.size() * sizeof(Deed));
                 std::ranges::copy(deeds.all, static_cast<Deed*>(const_cast<void*>(rows.data())));
                 deeds.all = {Deed{}};
                 return rows;
             })
        .def("block", [](const Deeds& deeds, uint32_t number) {
            const std::string& block = *deeds.blocks.at(number);
            return nb::bytes(block.data(), block.size());
        });
    module.def("page_after", page_after);
    module.def("tensor_page_at", tensor_page_at);
}
