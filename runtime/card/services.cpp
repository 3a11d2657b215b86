// Calls that need no hardware unit: returning, asserting, printing and keeping time.
#include "card/compute/engine.hpp"
#include "card/costs.hpp"
#include "card/cpu/clock_loop.hpp"
#include "card/machine.hpp"
#include "include/komorebi/virtual/print_abi.h"

namespace km {
namespace {

constexpr size_t kLongestString = 1024;
constexpr uint32_t kMostPrintValues = 64;
constexpr size_t kBytesOfLine = 200;  // a longer print counts as several

// From local memory, or from beside the code, where format strings are kept.
std::string string_at(Cpu& cpu, uint32_t address) {
    const std::vector<uint8_t>& code = cpu.part().images[cpu.role]->code;
    std::string found;
    for (; found.size() < kLongestString; ++address) {
        const uint8_t* letter = cpu.local_at(address, 1);
        if (address - kCodeBase < code.size()) letter = &code[address - kCodeBase];
        if (!letter || *letter == 0) break;
        found += static_cast<char>(*letter);
    }
    return found;
}

// Its values' bits, as numbers with a space after each.
std::string slice_at(Cpu& cpu, const abi::PrintValue& slice) {
    const uint32_t count = std::bit_cast<abi::SliceShape>(slice.high).count;
    const uint8_t* values = cpu.local_at(slice.low, count * 4);
    std::string numbers;
    for (uint32_t index = 0, word; values && index < count; ++index) {
        std::memcpy(&word, values + index * 4, 4);
        numbers += std::to_string(word) + ' ';
    }
    return numbers;
}

// False, with nothing more to do, once the run has printed too much.
bool may_print(Machine& machine, Cpu& cpu) {
    cpu.time += cost::kPrint;
    machine.prints_dropped |= machine.prints_left == 0;
    return machine.prints_left != 0;
}

void send_to_host(Machine& machine, Printed printed) {
    size_t bytes = printed.format.size();
    for (const auto& [kind, bits, text] : printed.values) bytes += sizeof bits + text.size();
    machine.prints_left -= std::min<uint64_t>(machine.prints_left, 1 + bytes / kBytesOfLine);
    machine.printed.push_back(std::move(printed));
}

void print(Machine& machine, Cpu& cpu) {
    const uint32_t count = std::min(cpu.argument(2), kMostPrintValues);
    const uint8_t* values = cpu.local_at(cpu.argument(1), count * sizeof(abi::PrintValue));
    if (!values) return machine.trap(cpu, {Trap::kNoSuchMemory, cpu.argument(1)});
    if (!may_print(machine, cpu)) return;
    Printed printed{cpu.core->index, cpu.role, string_at(cpu, cpu.argument(0))};
    for (uint32_t index = 0; index < count; ++index) {
        abi::PrintValue value;
        std::memcpy(&value, values + index * sizeof value, sizeof value);
        printed.values.emplace_back(value.kind, uint64_t{value.high} << 32 | value.low,
                                    value.kind == abi::kString  ? string_at(cpu, value.low)
                                    : value.kind == abi::kSlice ? slice_at(cpu, value)
                                                                : "");
    }
    send_to_host(machine, std::move(printed));
}

// As with tt-metal, a 32-bit dest is shown as floats whatever it holds.
void print_dest(Machine& machine, Cpu& cpu) {
    Engine& engine = engine_of(machine, *cpu.core);
    cpu.time = std::max(cpu.time, engine.math_free);
    const math::Tile& tile = engine.dest.of_math(cpu.argument(0)).tile;
    const bool integers = !cpu.part().compute.fp32_dest_acc_en &&
                          engine.format_of(abi::Port::kSourceA) == Format::kUint16;
    Printed line{cpu.core->index, cpu.role, "Tile ID = " + std::to_string(cpu.argument(0)) + "\n"};
    for (size_t at = 0; at < tile.size() && may_print(machine, cpu);) {
        do {
            const uint32_t word = tile[at++];
            line.format += at % math::kFaceSide ? "{} " : "{}\n";
            line.values.emplace_back(integers ? abi::kUnsigned : abi::kFloat,
                                     integers ? math::uint16_of_word(word) : word, "");
        } while (at % math::kFaceSide);
        if (cpu.argument(1) && at % math::kFaceValues == 0) line.format += "\n";
        send_to_host(machine, std::exchange(line, {cpu.core->index, cpu.role}));
    }
}

void kernel_returned(Machine& machine, Cpu& cpu) {
    machine.tell<&Observer::on_return>(cpu);
    if (cpu.halted()) return;
    machine.record(cpu, {.kind = EventKind::kReturn});
    cpu.state = CpuState::kReturned;
}

void give_up(Machine& machine, Cpu& cpu) {
    machine.give_up(cpu, {"bad_item",
                          string_at(cpu, cpu.argument(0)),
                          {cpu.argument(1), cpu.argument(2), cpu.argument(3)}});
}

// A card has no such calls, so their time is given back.
struct Assertions {
    explicit Assertions(Machine&) {}
    std::array<std::array<Cycle, kRoles>, kCores> began{};
};

void asserting(Machine& machine, Cpu& cpu) {
    constexpr Cycle kOverhead = 2 * (3 * cost::kInstruction + cost::kCall);
    const bool begins = cpu.argument(0);
    machine.tell<&Observer::on_asserting>(cpu, begins);
    Cycle& began = machine.unit<Assertions>().began[cpu.core->index][cpu.role];
    if (!begins) cpu.time -= std::min(cpu.time - began, kOverhead);
    began = cpu.time;
}

const CallHandler kAsserting{abi::kAsserting, kPrivate, asserting};
const CallHandler kPrintDest{abi::kPrintDest, kPolls, print_dest};
const CallHandler kKernelReturn{abi::kReturn, kActs, kernel_returned};
const CallHandler kPrint{abi::kPrint, kActs, print};
const CallHandler kGiveUp{abi::kGiveUp, kActs, give_up};
const CallHandler kAssertFailed{abi::kAssertFailed, kActs, [](Machine& machine, Cpu& cpu) {
                                    machine.tell<&Observer::on_assert_failed>(cpu);
                                }};
const CallHandler kSpin{abi::kSpin, kPrivate,
                        [](Machine&, Cpu& cpu) { cpu.time += cpu.argument(0); }};
const CallHandler kClock{abi::kClock, kPrivate, [](Machine&, Cpu& cpu) {
                             // A loop that watches the clock will end by itself.
                             cpu.time += idle_cycles_ahead(cpu);
                             cpu.probe.saw_progress(cpu.time);
                             cpu.answer(cpu.time);
                         }};

}  // namespace
}  // namespace km
