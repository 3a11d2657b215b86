// Memory and runs.
#include "card/machine.hpp"
#include "bindings/require.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "card/replay/journal.hpp"

namespace nb = nanobind;
using namespace km;

namespace {

template <typename Byte>
using Bytes = nb::ndarray<Byte, nb::c_contig, nb::device::cpu>;

// These name what a list or a tuple holds, for the stub file.
template <typename... Items>
using Row = nb::typed<nb::tuple, Items...>;
template <typename... Items>
using Rows = nb::typed<nb::list, Row<Items...>>;
using Text = nb::str;

// A kernel's strings may hold any bytes.
nb::object as_text(const std::string& text) {
    PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), text.size(), "replace");
    if (!decoded) throw nb::python_error();
    return nb::steal(decoded);
}

std::vector<uint8_t> copy_of(const nb::bytes& bytes) {
    const auto* first = static_cast<const uint8_t*>(bytes.data());
    return {first, first + bytes.size()};
}

const Tensor& live_tensor(const Memory& memory, uint32_t address, size_t bytes) {
    const Tensor* tensor = memory.tensor_at(address);
    require(tensor && !tensor->freed, "no tensor is at that address");
    require(bytes == size_t{tensor->pages} * tensor->page_bytes, "not the tensor's size");
    return *tensor;
}

void bind_memory(nb::module_& module) {
    nb::class_<Sharding>(module, "Sharding")
        .def(nb::init<>())
        .def(nb::init<std::vector<uint32_t>, uint32_t, uint32_t, uint32_t, uint32_t>());
    nb::class_<Memory>(module, "Memory")
        .def(nb::init<>())
        .def("allocate",
             [](Memory& memory, uint8_t format, bool tiled, uint32_t pages, uint32_t page_bytes,
                Sharding sharding, std::string name, uint32_t l1_floor) -> std::optional<uint32_t> {
                 require(pages && page_bytes, "a tensor cannot be empty");
                 require(sharding.across && sharding.shard_down && sharding.shard_across,
                         "bad shards");
                 for (const uint32_t core : sharding.cores) require(core < kCores, "bad core");
                 const Tensor* tensor = host::allocate(
                     memory, {Format{format}, tiled, pages, page_bytes, sharding, name}, l1_floor);
                 return tensor ? std::optional(tensor->address) : std::nullopt;
             })
        .def("free", host::free)
        .def("write",
             [](Memory& memory, uint32_t address, Bytes<const uint8_t> pages) {
                 host::write(memory, live_tensor(memory, address, pages.size()), pages.data());
             })
        .def("read",
             [](Memory& memory, uint32_t address, Bytes<uint8_t> pages) {
                 memory.read(live_tensor(memory, address, pages.size()), pages.data());
             })
        .def("lowest_l1_tensor", &Memory::lowest_l1_tensor);
}

void require_fit(const KernelWords& words) {
    for (const auto& own : words) require(own.size() * 4 <= abi::kArgumentBytes, "too many words");
}

void bind_program(nb::module_& module) {
    nb::class_<Part>(module, "Part")
        .def(nb::init<>())
        .def("set_image",
             [](Part& part, uint8_t role, nb::bytes code, nb::bytes globals, uint32_t entry) {
                 require(entry >= kCodeBase && entry - kCodeBase < code.size(), "bad entry");
                 require(globals.size() <= local_bytes_of(Role{role}), "too many globals");
                 part.images.at(role) = Image{copy_of(code), copy_of(globals), entry};
             })
        .def("set_buffer",
             [](Part& part, uint32_t index, uint8_t format, uint32_t page_bytes, uint32_t pages,
                uint32_t address, bool on_tensor) {
                 const BufferSpec buffer{index, Format{format}, page_bytes,
                                         pages, address,        on_tensor};
                 require(page_bytes && kL1.contains(buffer.bytes()), "the buffer is not in L1");
                 part.buffers.at(index) = buffer;
             })
        .def("set_compute",
             [](Part& part, uint32_t fidelity, bool fp32, bool full_sync, bool precise,
                uint64_t to_dest) { part.compute = {fidelity, fp32, full_sync, precise, to_dest}; })
        .def("set_common_arguments",
             [](Part& part, KernelWords words) {
                 require_fit(words);
                 part.common_arguments = std::move(words);
             })
        .def("set_semaphores", [](Part& part, std::vector<uint32_t> values) {
            require(values.size() <= abi::kSemaphores, "too many semaphores");
            part.semaphores = std::move(values);
        });

    nb::class_<Program>(module, "Program")
        .def(nb::init<>())
        .def_rw("data_base", &Program::data_base)
        .def("add_part",
             [](Program& program, const Part& part, const std::vector<uint32_t>& cores) {
                 require(program.parts.size() < kCores, "too many parts");
                 for (const uint32_t core : cores) program.part_of.at(core) = program.parts.size();
                 program.parts.push_back(part);
             })
        .def("set_arguments",
             [](Program& program, uint32_t core, KernelWords words) {
                 require_fit(words);
                 program.arguments.at(core) = std::move(words);
             })
        .def("set_relay_bytes",
             [](Program& program, uint32_t address, uint32_t bytes) {
                 program.relay_bytes = Range::at(address, bytes);
             })
        .def("set_signal_words", [](Program& program, uint32_t address, uint32_t bytes) {
            program.signal_words = Range::at(address, bytes);
        });

    nb::class_<RunOptions>(module, "RunOptions")
        .def(nb::init<>())
        .def_rw("cores", &RunOptions::cores)
        .def_rw("plain", &RunOptions::plain)
        .def_rw("depth", &RunOptions::depth)
        .def_rw("deadline", &RunOptions::deadline)
        .def_rw("wait_limit", &RunOptions::wait_limit)
        .def_rw("idle_limit", &RunOptions::idle_limit)
        .def_rw("traced_commands", &RunOptions::traced_commands)
        .def_rw("one_at_a_time", &RunOptions::one_at_a_time)
        .def_rw("carry_on", &RunOptions::carry_on)
        .def_rw("seed", &RunOptions::seed);
    module.attr("NEVER") = kNever;
}

void bind_records(nb::module_& module) {
    nb::class_<Command>(module, "Command")
        .def_ro("handle", &Command::handle)
        .def_ro("sequence", &Command::sequence)
        .def_ro("slot", &Command::slot)
        .def_ro("first", &Command::first)
        .def_ro("count", &Command::count)
        .def_ro("issued", &Command::issued)
        .def_ro("completed", &Command::completed)
        .def_ro("result", &Command::result)
        .def_ro("rejected", &Command::rejected);

    nb::class_<Failure>(module, "Failure")
        .def_ro("timed_out", &Failure::timed_out)
        .def_ro("command", &Failure::command)
        .def_ro("cores", &Failure::cores);

    module.def("rules", [] {
        constexpr std::array kSeverities{"warning", "error", "fatal", "timeout", "load"};
        Rows<Text, Text, Text, int, Text, Text, Text, Text, bool> rules;
        for (const Rule* rule : Rule::all()) {
            rules.append(nb::make_tuple(rule->id, rule->topic,
                                        kSeverities[static_cast<size_t>(rule->severity)],
                                        rule->lesson, rule->title, rule->what, rule->on_card,
                                        rule->advice, rule->stops_silicon));
        }
        return rules;
    });
    module.attr("EVENT_KINDS") = nb::tuple(nb::cast(kEventNames));
    module.attr("WAIT_KINDS") = nb::tuple(nb::cast(kWaitNames));
}

using PlaceRow = Row<int, int, int, int>;

nb::object row_of(const Place& place) {
    return nb::make_tuple(place.core, int{place.role}, place.site, place.time);
}

auto findings_from(const Machine& machine, size_t first) {
    Rows<Text, bool, PlaceRow, Text, Rows<int, Text, std::optional<PlaceRow>>> findings;
    for (size_t index = first; index < machine.findings.size(); ++index) {
        const Finding& finding = machine.findings[index];
        nb::list related;
        for (const auto& [site, note, access] : finding.related) {
            related.append(
                nb::make_tuple(site, as_text(note), access ? row_of(*access) : nb::none()));
        }
        findings.append(nb::make_tuple(finding.rule->id, finding.is_error, row_of(finding.place),
                                       as_text(finding.message), related));
    }
    return findings;
}

auto take_printed(Machine& machine) {
    Rows<int, int, Text, Rows<int, int, Text>> all;
    for (const Printed& printed : std::exchange(machine.printed, {})) {
        nb::list values;
        for (const auto& [kind, bits, text] : printed.values) {
            values.append(nb::make_tuple(kind, bits, as_text(text)));
        }
        all.append(
            nb::make_tuple(printed.core, int{printed.role}, as_text(printed.format), values));
    }
    return all;
}

using CpuState = Row<Text, Text, int, int, int, std::optional<Row<Text, Text>>, int>;

CpuState cpu_state(Machine& machine, uint32_t core, uint32_t role) {
    constexpr std::array kStates{"absent", "running", "blocked", "running", "returned", "halted"};
    const Cpu& cpu = machine.cores.at(core).cpus.at(role);
    Site site = cpu.wait.site;
    if (site == kNoSite && cpu.code) site = machine.loop_site_of(cpu);
    const Command* command = machine.dispatcher.find(cpu.command);
    nb::object gave_up = nb::none();
    if (cpu.gave_up) gave_up = nb::make_tuple(cpu.gave_up->code, as_text(cpu.gave_up->where));
    return nb::make_tuple(
        kStates[static_cast<size_t>(cpu.state)], kWaitNames[static_cast<size_t>(cpu.wait.kind)],
        site, command ? command->sequence : 0, cpu.commands_taken, gave_up, cpu.wait.index);
}

Row<nb::bytes, nb::typed<nb::dict, int, nb::bytes>, bool> trace_of(const Machine& machine) {
    const Trace& trace = machine.trace;
    nb::dict contents;
    for (const auto& [row, bytes] : trace.contents) {
        contents[nb::int_(row)] = nb::bytes(bytes.data(), bytes.size());
    }
    const nb::bytes events(trace.events.data(), trace.events.size() * sizeof(TraceEvent));
    return nb::make_tuple(events, contents, trace.truncated);
}

}  // namespace

void bind_machine(nb::module_& module) {
    bind_memory(module);
    bind_program(module);
    bind_records(module);
    nb::class_<Machine>(module, "Machine")
        .def("__init__",
             [](Machine* place, std::shared_ptr<Memory> memory, Program program,
                RunOptions options) {
                 require(!program.parts.empty(), "the program has no part");
                 auto journal = std::make_shared<Journal>(*memory, program, options);
                 memory->journal = journal;
                 new (place) Machine(std::move(memory), std::move(program), std::move(options));
                 place->journal = std::move(journal);
             })
        .def("submit",
             [](Machine& machine, uint32_t handler, uint32_t first, uint32_t count,
                std::array<uint32_t, 10> words, bool exclusive, bool result, bool queued) {
                 require(count && uint64_t{first} + count <= kCores, "the group is off the grid");
                 const CommandRequest request{handler,   first,  count, words,
                                              exclusive, result, queued};
                 return host::call(machine,
                                   [=](Machine& any) { return any.dispatcher.submit(request); });
             })
        .def("advance", host::advance, nb::call_guard<nb::gil_scoped_release>())
        .def("stop",
             [](Machine& machine) { host::call(machine, [](Machine& any) { any.stop(); }); })
        .def("saw",
             [](Machine& machine, uint64_t handle) {
                 host::call(machine,
                            [=](Machine& any) { any.tell<&Observer::on_host_saw>(handle); });
             })
        // Into the caller's list: Ctrl-C could come between returning one and storing it.
        .def("move_ended",
             [](Machine& machine, nb::typed<nb::list, Command> target) {
                 for (const Command& command : machine.dispatcher.ended) target.append(command);
                 machine.dispatcher.ended.clear();
             })
        .def("in_flight",
             [](const Machine& machine, uint64_t handle) {
                 const Command* command = machine.dispatcher.find(handle);
                 return command ? std::optional(*command) : std::nullopt;
             })
        .def("take_printed", take_printed)
        .def("findings_from", findings_from)
        .def("cpu_state", cpu_state)
        .def("full_pages",
             [](const Machine& machine, uint32_t core, uint32_t buffer) {
                 require(buffer < kBuffers, "no such buffer");
                 return machine.cores.at(core).full_pages(buffer);
             })
        .def("reports_of",
             [](const Machine& machine, uint32_t core) {
                 return machine.dispatcher.reports_of(machine.cores.at(core));
             })
        .def("frame",
             [](const Machine& machine, Site site) {
                 const Sites::Frame& frame = machine.sites.frames().at(site);
                 return std::tuple(frame.caller, frame.image, frame.pc);
             })
        .def("trace", trace_of)
        .def_prop_ro("site_count",
                     [](const Machine& machine) { return machine.sites.frames().size(); })
        .def_prop_ro(
            "journal", [](const Machine& machine) { return machine.journal; }, nb::rv_policy::move)
        .def_prop_ro("effort_spent", &Machine::effort_spent)
        .def_prop_ro("now", &Machine::now)
        .def_prop_ro("over", &Machine::over)
        .def_prop_ro("failure", [](const Machine& machine) { return machine.failure; })
        .def_ro("prints_dropped", &Machine::prints_dropped);
}
