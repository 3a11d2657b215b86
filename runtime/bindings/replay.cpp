// A run's journal, and its replay.
#include "card/replay/replay.hpp"

#include <nanobind/nanobind.h>

#include <stdexcept>

namespace nb = nanobind;
using namespace km;

void bind_replay(nb::module_& module) {
    module.attr("MOST_CALL_BYTES") = Journal::kMostCallBytes;
    nb::class_<Journal>(module, "Journal", nb::is_weak_referenceable())
        .def("copy", [](const Journal& journal) { return journal; })
        .def("close", &Journal::close)
        .def("forget", &Journal::forget)
        .def_prop_ro("is_kept", [](const Journal& journal) { return bool(journal.contents()); })
        .def_prop_ro("turns", &Journal::turns)
        .def_prop_ro("start_bytes", &Journal::start_bytes)
        .def_prop_ro("call_bytes", &Journal::call_bytes);
    nb::class_<Replay>(module, "Replay")
        .def("__init__",
             [](Replay* place, const Journal& journal) {
                 if (!journal.contents()) throw std::invalid_argument("the journal is gone");
                 new (place) Replay(journal);
             })
        .def("advance", &Replay::advance)
        .def_ro("machine", &Replay::machine);
}
