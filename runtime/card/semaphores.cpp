// Waiting on a word of L1, and setting one.
#include "card/costs.hpp"
#include "card/machine.hpp"

namespace km {
namespace {

// The word that the call names, once the rules have seen it used.
std::optional<Range> named_word(Machine& machine, Cpu& cpu, Access::Means means) {
    Access access{means, Range::at(cpu.argument(0), 4)};
    if (access.writes()) access.value = cpu.argument(1);
    return machine.touch(cpu, access) ? std::optional(access.bytes) : std::nullopt;
}

void wait_word(Machine& machine, Cpu& cpu) {
    const auto word = named_word(machine, cpu, Access::kAwait);
    if (!word) return;
    const uint32_t wanted = cpu.argument(1);
    const auto test = cpu.argument(2) == abi::kEquals ? abi::kEquals : abi::kAtLeast;
    const uint32_t value = cpu.core->word(word->begin);
    if (test == abi::kEquals ? value == wanted : value >= wanted) {
        machine.tell<&Observer::on_word_awaited>(cpu, word->begin, wanted, test);
        cpu.time += cost::kL1Load;
        cpu.answer(true);
        return;
    }
    Wait wait{WaitKind::kSemaphore, test, wanted, *word, false, cpu.argument(3)};
    if (wait.patience) wait.where = cpu.part().constant(cpu.role, cpu.argument(4));
    if (!machine.block(cpu, wait)) cpu.answer(false);
}

void set_word(Machine& machine, Cpu& cpu) {
    machine.tell<&Observer::on_word_set>(cpu, cpu.argument(0));
    const auto word = named_word(machine, cpu, Access::kStore);
    if (!word) return;
    machine.show(cpu, {word->begin, 4, true, cpu.argument(1)});
    if (cpu.halted()) return;
    cpu.core->l1->set_word(word->begin, cpu.argument(1));
    machine.l1_changed(*cpu.core, *word, cpu.time);
}

const CallHandler kWaitWord{abi::kWaitWord, kPolls, wait_word};
const CallHandler kSetWord{abi::kSetWord, kActs, set_word};

}  // namespace
}  // namespace km
