// The histories that the debugger walks through.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <stdexcept>

#include "card/debug/recorder.hpp"
#include "card/debug/twin.hpp"
#include "card/math/tile.hpp"

namespace km::debug {
namespace {

namespace nb = nanobind;
using Indices = nb::ndarray<const uint32_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <typename Item>
nb::bytes packed(const std::vector<Item>& items) {
    return nb::bytes(items.data(), items.size() * sizeof(Item));
}

template <typename Item>
std::vector<Item> unpacked(const nb::bytes& bytes) {
    std::vector<Item> items(bytes.size() / sizeof(Item));
    if (!items.empty()) std::memcpy(items.data(), bytes.data(), items.size() * sizeof(Item));
    return items;
}

std::vector<uint32_t> callers_at(const Path& path, size_t step) {
    std::vector<uint32_t> calls;
    for (uint32_t list = path.steps().at(step).callers; list;) {
        calls.push_back(path.callers().last(list));
        list = path.callers().without_last(list);
    }
    return calls;
}

void find_stops(Path& path, uint32_t code_base, const nb::bytes& source) {
    const std::vector<InSource> places = unpacked<InSource>(source);
    LineStops lines;
    path.stops.clear();
    for (size_t step = 0; step < path.steps().size(); ++step) {
        const Pace& pace = path.steps()[step];
        const size_t index = (pace.pc - code_base) / 4;
        if (index < places.size() && lines.stops_at(places[index], pace.pc, pace.depth)) {
            path.stops.push_back(step);
        }
    }
}

// The first of those steps at which memory does not have those bytes.
std::optional<size_t> first_change(const Path& path, Indices steps, Indices moments,
                                   uint64_t address, const nb::bytes& known) {
    const std::vector<uint8_t> before = unpacked<uint8_t>(known);
    std::vector<uint8_t> now(before.size());
    for (size_t index = 0; index < std::min(steps.size(), moments.size()); ++index) {
        path.read(steps(index), moments(index), address, now);
        if (now != before) return index;
    }
    return std::nullopt;
}

std::unique_ptr<TwinPath> twin_of(std::shared_ptr<History> history, size_t track, nb::bytes code,
                                  uint32_t code_base, uint32_t entry, nb::bytes source,
                                  nb::bytes memory, uint64_t memory_base,
                                  std::vector<std::tuple<uint64_t, uint64_t, uint64_t>> aliases,
                                  std::map<uint64_t, uint64_t> functions) {
    TwinImage image{unpacked<uint8_t>(code),   code_base,   entry, unpacked<InSource>(source),
                    unpacked<uint8_t>(memory), memory_base, {},    std::move(functions)};
    if (image.source.size() != code.size() / 4 || entry - code_base >= code.size()) {
        throw std::invalid_argument("bad twin");
    }
    for (const auto& [address, size, real] : aliases) {
        image.aliases.push_back({Range::at(address, size), real});
    }
    return follow_twin(std::move(history), track, image);
}

template <typename Value>
Value unit_at(const History& history, Moment moment, uint64_t address) {
    Value value;
    history.units.read(address, {reinterpret_cast<uint8_t*>(&value), sizeof value}, moment);
    return value;
}

std::pair<uint32_t, uint32_t> pushed_and_popped(const History& history, Moment moment,
                                                uint32_t buffer) {
    return {unit_at<uint32_t>(history, moment, units::kPushed + 4 * buffer),
            unit_at<uint32_t>(history, moment, units::kPopped + 4 * buffer)};
}

// The words of math's registers or of pack's, and the format that they are read in.
std::pair<nb::bytes, uint32_t> dest_at(const History& history, Moment moment, bool of_pack) {
    const auto state = unit_at<units::DestState>(history, moment, units::kDestState);
    const uint32_t first = of_pack ? state.of_pack : state.of_math;
    std::vector<math::Tile> tiles;
    for (uint32_t index = first; index < first + state.count; ++index) {
        const uint64_t address = units::kDest + index * sizeof(math::Tile);
        tiles.push_back(math::as_on_host(unit_at<math::Tile>(history, moment, address),
                                         Format(state.formats[of_pack]), state.is_wide));
    }
    return {packed(tiles), state.formats[of_pack]};
}

// An SFPI vector's words, and a bit for each lane that has no value.
std::pair<nb::bytes, uint32_t> lanes_of(const Path& path, uint32_t handle) {
    const auto found = path.history->vectors.find(handle);
    const History::Vector vector =
        found == path.history->vectors.end() ? History::Vector{{}, ~0u} : found->second;
    return {nb::bytes(vector.words.data(), sizeof vector.words), vector.unset};
}

void bind_history(nb::module_& module) {
    nb::class_<History>(module, "History")
        .def_ro("end", &History::end)
        .def_ro("shared_bytes", &History::shared_bytes)
        .def_ro("ends_run", &History::ends_run)
        .def("pushed_and_popped", pushed_and_popped)
        .def("dest", dest_at);
    nb::class_<Recorder>(module, "Recorder")
        .def(nb::init<const Journal&, uint32_t, bool>())
        .def("advance", &Recorder::advance)
        .def("take", &Recorder::take, nb::sig("def take(self) -> History | None"))
        .def("found",
             [](const Recorder& recorder, size_t finding) {
                 return finding < recorder.found.size() ? std::optional(recorder.found[finding])
                                                        : std::nullopt;
             })
        .def("reached",
             [](const Recorder& recorder, size_t chapter, size_t track) {
                 return packed(recorder.chapters.at(chapter).reached.at(track));
             })
        .def("end_of", [](const Recorder& recorder,
                          size_t chapter) { return recorder.chapters.at(chapter).end; })
        .def_prop_ro("chapters", [](const Recorder& recorder) { return recorder.chapters.size(); })
        .def_ro("is_over", &Recorder::is_over);
}

void bind_paths(nb::module_& module) {
    nb::class_<Path>(module, "Path")
        .def(nb::init<std::shared_ptr<History>, size_t>())
        .def("steps", [](const Path& path) { return packed(path.steps()); })
        .def("stops", [](const Path& path) { return packed(path.stops); })
        .def("find_stops", find_stops)
        .def("callers", callers_at)
        .def("register", &Path::register_at)
        .def("read",
             [](const Path& path, size_t step, Moment moment, uint64_t address, size_t count) {
                 std::vector<uint8_t> bytes(count);
                 path.read(step, moment, address, bytes);
                 return packed(bytes);
             })
        .def("are_set",
             [](const Path& path, size_t since, size_t step, uint64_t address, size_t count) {
                 std::vector<uint8_t> flags(count, true);
                 path.find_unset(since, step, address, flags);
                 return packed(flags);
             })
        .def("lanes", lanes_of)
        .def("first_change", first_change)
        .def_prop_ro("own", [](const Path& path) {
            return std::tuple(path.track.own.begin, path.track.own.end);
        });
    nb::class_<TwinPath, Path>(module, "TwinPath")
        .def("real_address", &TwinPath::real_address)
        .def_prop_ro("twin_own",
                     [](const TwinPath& path) { return std::tuple(path.own.begin, path.own.end); })
        .def_ro("checked_steps", &TwinPath::checked_steps)
        .def_ro("real_steps", &TwinPath::real_steps)
        .def_ro("arrives", &TwinPath::arrives);
    module.def("follow_twin", twin_of);
}

}  // namespace
}  // namespace km::debug

void bind_debug(nanobind::module_& module) {
    km::debug::bind_history(module);
    km::debug::bind_paths(module);
}
