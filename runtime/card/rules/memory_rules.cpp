// Pointers, the stack, arguments, and instructions that a CPU cannot run.
#include "card/rules/l1_map.hpp"
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"

namespace km {
namespace {

constexpr const char* kMemoryTopic = "Arguments, memory and control";
// An index that is too large usually lands within this many bytes of what it was meant for.
constexpr uint64_t kNear = 1 << 16;

const Rule kRuntimeArgument{
    kMemoryTopic,
    {"runtime-argument", Severity::kError, 7, "this runtime argument was never set",
     "`get_arg_val`, `get_common_arg_val` or `arg` reads past the words that this core was given. "
     "A command's unset words are 0, and legal.",
     "it reads whatever an earlier program left there.",
     "pass that many words for this kernel on every core that runs it, or correct the index. They "
     "count from 0."}};
const Rule kCompileArgument{
    kMemoryTopic,
    {"compile-argument", Severity::kLoad, 7, "this compile-time argument was never set",
     "`get_compile_time_arg_val` reads past the kernel's `compile_args`.",
     "the build fails inside tt-metal's headers.",
     "add the number to this kernel's list in compile_args, or correct the index."}};
const Rule kAccessorArguments{
    kMemoryTopic,
    {"accessor-arguments", Severity::kLoad, 16,
     "TensorAccessorArgs finds no tensor's arguments there",
     "`TensorAccessorArgs` or `km::Tensor` has the wrong offset, or the kernel has no "
     "`compile_args`.",
     "the build fails inside tt-metal's headers, or other numbers are taken for a page size.",
     "put tensor.accessor_args() in this kernel's compile_args, and give its position as the "
     "offset. For a second tensor use first_args.next_compile_time_args_offset()."}};
const Rule kL1Budget{kMemoryTopic,
                     {"l1-budget", Severity::kLoad, 19, "the buffers are larger than L1",
                      "The buffers, with any tensors in L1, need more than a core has.",
                      "the program is refused too.",
                      "give the buffers fewer pages, and stream the data through them. Two pages "
                      "each already let the kernels overlap."}};
const Rule kNullPointer{
    kMemoryTopic,
    {"null-pointer", Severity::kError, 10, "a null pointer is used",
     "A load, store or transfer at or just above address 0.",
     "address 0 is real memory: a load gives nonsense, and a store damages the firmware.",
     "take the address from get_write_ptr, get_read_ptr or get_semaphore. A command's unset words "
     "are 0."}};
const Rule kWildPointer{
    kMemoryTopic,
    {"wild-pointer", Severity::kError, 3, "this address is not the kernel's to use",
     "An access to code, to the runtime's memory, or to an address where nothing is allocated; or "
     "a jump to one.",
     "it damages something else or hangs the core, often long afterwards.",
     "check the address that the pointer was made from, and how large its index can get."}};
const Rule kMisalignedAccess{
    kMemoryTopic,
    {"misaligned-pointer", Severity::kError, 10, "a pointer is not aligned for its type",
     "A load or store whose address is not a multiple of its size.",
     "the CPU ignores the address's low bits, and uses the wrong bytes.",
     "add whole elements to a typed pointer instead of bytes to an address, or use memcpy."}};
const Rule kStackOverflow{
    kMemoryTopic,
    {"stack-overflow", Severity::kFatal, 10, "the stack and the globals do not fit",
     "The stack and the globals need more than the CPU's local memory: 8 KiB on a mover, 4 KiB on "
     "a compute CPU.",
     "the stack overwrites the globals, and anything can happen.",
     "keep large arrays in a circular buffer, and replace deep recursion by a loop."}};
const Rule kIllegalInstruction{
    kMemoryTopic,
    {"illegal-instruction", Severity::kFatal, 10, "the CPU cannot run this instruction",
     "An instruction outside RV32IM, Zba, Zbb and Zaamo; a trap; or code that the compiler proved "
     "unreachable.",
     "the CPU stops or does something else, and the command never completes.",
     "look for inline assembly, __builtin_trap, or undefined behaviour such as a division by a "
     "constant zero."}};
const Rule kAssertFailed{
    kMemoryTopic,
    {"assert", Severity::kError, 10, "an ASSERT failed", "The condition of an `ASSERT` is false.",
     "nothing is checked unless tt-metal's watcher is on; with it, the core stops here.",
     "print the values in the condition with DPRINT, and follow back the one that is wrong."}};
const Rule kNoDispatcher{
    kMemoryTopic,
    {"loop-in-launch", Severity::kFatal, 42,
     "this kernel waits for commands, and a launch sends none",
     "A kernel with a command loop is run by `session.launch`.", "the kernel would wait for ever.",
     "use session.load and run.submit for this program, or take the loop out of the kernel."}};

class MemoryRules final : public Observer {
public:
    using Observer::Observer;

    void on_access(Cpu& cpu, Access& access) override {
        using enum L1Region::Kind;
        if (access.means == Access::kUnpack || access.means == Access::kPack) {
            if (access.bytes.begin >= machine.program.data_base)
                return;  // the buffer rules' affair
        }
        const L1Region region = l1_region(machine, cpu.core->index, access.bytes.begin);
        if (region.kind == kArguments && !access.writes()) return check_argument(cpu, access);
        const bool usable = region.kind == kBuffer || region.kind == kTensor ||
                            region.kind == kSemaphores ||
                            (region.kind == kZeros && !access.writes());
        if (usable && region.bytes.contains(access.bytes))
            return access.same_only_within(region.bytes);

        access.ask_every_time();
        if (region.kind == kUnused && !region.tensor) {
            if (const auto where = past_tensor(cpu, access.bytes.begin))
                return machine.report(kWildPointer, cpu,
                                      text(deed_of(cpu, access), " L1 address ",
                                           hex(access.bytes.begin), ", ", *where, "."));
        }
        const std::string where = usable ? text("starts ", region.name(), " but runs past its end")
                                         : text("is ", region.name());
        machine.report(
            region.kind == kNull ? kNullPointer : kWildPointer, cpu,
            text(deed_of(cpu, access), " L1 address ", hex(access.bytes.begin), ", which ", where,
                 ".", region.kind == kUnused ? just_past(cpu, access.bytes.begin) : ""));
    }

    void on_misaligned(Cpu& cpu, const BusRequest& request) override {
        if (request.address < abi::kSemaphoreBase) return;  // null is the better name for it
        machine.report(
            kMisalignedAccess, cpu,
            text(subject(cpu.role), request.writes ? " stores " : " loads ", request.bytes,
                 " bytes at ", hex(request.address), ", which leaves ",
                 request.address % request.bytes, " when divided by ", request.bytes, "."));
    }

    void on_assert_failed(Cpu& cpu) override {
        machine.report(kAssertFailed, cpu,
                       text("The condition was false on ", name_of(cpu.role), "."));
    }

    void on_trap(Cpu& cpu, const Trap& trap) override {
        const std::string who = subject(cpu.role);
        switch (trap.kind) {
            case Trap::kNoSuchMemory:
                return machine.report(
                    kWildPointer, cpu,
                    text(who, trap.writes ? " writes to " : " reads from ", hex(trap.address), ", ",
                         beyond_l1(cpu, trap.address), "."));
            case Trap::kWildJump:
                return machine.report(
                    kWildPointer, cpu,
                    text(who,
                         " jumps to an address outside its code. Either a function pointer is null "
                         "or wrong, or writing past a local array has damaged the stack."));
            case Trap::kStackOverflow:
                return machine.report(
                    kStackOverflow, cpu,
                    text(who, " has ", cpu.local.size(),
                         " bytes of local memory. Its globals take ",
                         cpu.stack_floor - cpu.local_base, ", its stack already takes ",
                         cpu.local_base + cpu.local.size() - cpu.x[kStackPointer], " over ",
                         counted(cpu.callers.size(), "call"),
                         ", and this function's variables do not fit in the rest."));
            case Trap::kBreakpoint:
                return machine.report(kIllegalInstruction, cpu,
                                      text(who, " has run into an ebreak."));
            case Trap::kIllegalInstruction:
                return machine.report(kIllegalInstruction, cpu, illegal_instruction(cpu));
            case Trap::kNoSuchCall:
                return machine.report(kIllegalInstruction, cpu,
                                      text(who, " makes an ecall, number ", trap.address,
                                           ", that is not on the virtual card."));
            case Trap::kNoCommands:
                return machine.report(kNoDispatcher, cpu, text(who, " enters its command loop."));
        }
    }

private:
    void check_argument(Cpu& cpu, Access& access) {
        const uint32_t kernel = kernel_of(cpu.role);
        const uint64_t common_base = abi::kCommonArgumentBase + kernel * abi::kArgumentBytes;
        const bool common = access.bytes.begin >= common_base;
        const uint64_t base =
            common ? common_base : abi::kArgumentBase + kernel * abi::kArgumentBytes;
        const size_t given = (common ? cpu.part().common_arguments
                                     : machine.program.arguments[cpu.core->index])[kernel]
                                 .size();
        const Range words = Range::at(base, given * 4);
        if (words.contains(access.bytes)) return access.same_only_within(words);
        access.ask_every_time();
        machine.report(
            kRuntimeArgument, cpu,
            text(subject(cpu.role), " reads ", common ? "common " : "", "runtime argument ",
                 static_cast<int64_t>(access.bytes.begin - base) / 4, ", but on core ",
                 cpu.core->index, " this kernel was given ", counted(given, "word"), "."));
    }

    // Said in words of 32 bits, which is how a km::l1 pointer counts.
    std::optional<std::string> past_tensor(const Cpu& cpu, uint64_t address) const {
        constexpr uint64_t kWord = 4;
        const uint64_t floor =
            std::max<uint64_t>(machine.memory->lowest_l1_tensor() + kNear, address) - kNear;
        for (uint64_t below = std::min<uint64_t>(address, kL1Bytes - 1); below >= floor;
             below -= kL1Alignment) {
            const Tensor* tensor = machine.memory->tensor_around(below);
            if (!tensor) continue;
            const Range held = tensor->held_by(Node::core(cpu.core->index));
            if (tensor->freed || held.empty() || address < held.end) break;
            return text("which is past the end of a ", tensor->name,
                        ". This core's part of it has the 32-bit words 0 to ",
                        held.size() / kWord - 1, ", and that would be word ",
                        (address - held.begin) / kWord);
        }
        return std::nullopt;
    }

    static std::string just_past(const Cpu& cpu, uint64_t address) {
        const BufferSpec* nearest = nullptr;
        for (const BufferSpec& buffer : cpu.part().buffers) {
            const bool below =
                buffer.pages && Range::at(buffer.bytes().end, kNear).contains(address);
            if (below && (!nearest || buffer.address > nearest->address)) nearest = &buffer;
        }
        if (!nearest) return "";
        return text(" It is ", address - nearest->address, " bytes from the start of buffer ",
                    nearest->index, ", which has ", nearest->bytes().size(), ".");
    }

    std::string beyond_l1(const Cpu& cpu, uint64_t address) const {
        if (Range::at(cpu.local_base, cpu.local.size()).contains(address)) {
            return "which is in its own local memory, with its variables. The NoC and semaphores "
                   "work only on L1, such as a buffer's pages";
        }
        if (const Tensor* tensor = machine.memory->tensor_around(address)) {
            return text(
                "which is the DRAM address of a ", tensor->name,
                ". No pointer leads to DRAM: a kernel has to copy its pages into L1, over the NoC");
        }
        if (const auto where = past_tensor(cpu, address)) return *where;
        return text("where there is no memory. L1 ends at ", hex(kL1Bytes),
                    ", and local memory is the ", cpu.local.size(), " bytes from ",
                    hex(cpu.local_base));
    }

    std::string illegal_instruction(const Cpu& cpu) const {
        constexpr uint32_t kCompilersTrap = 0xC0001073;
        uint32_t word;
        std::memcpy(&word, &cpu.part().images[cpu.role]->code[cpu.pc - kCodeBase], sizeof word);
        if (word == kCompilersTrap) {
            return text(subject(cpu.role),
                        " has reached a trap: a __builtin_trap(), or a path that the compiler took "
                        "to be impossible.");
        }
        return text(subject(cpu.role), " meets the word ", hex(word),
                    ", which is no instruction on the virtual card.");
    }
};

const Watch<MemoryRules> kMemoryRules{Watcher::kMemory};

}  // namespace
}  // namespace km
