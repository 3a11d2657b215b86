// What the virtual card provides and plain tt-metal does not: every semaphore, and all of the
// local memory.
#include <bitset>

#include "card/firmware.hpp"
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"

namespace km {
namespace {

const Rule kUndeclaredSemaphore{
    "NoC",
    {"undeclared-semaphore", Severity::kWarning, 24, "this semaphore was never declared",
     "A kernel uses a semaphore whose number is past the end of the program's `semaphores`.",
     "plain tt-metal makes only the declared ones, and this word is then part of the buffers' "
     "settings or of the kernels' code. The course's runtime makes all 16.",
     "give the km.Program a first value for each, as in semaphores=[0, 0]."}};
const Rule kLocalMemory{
    "Arguments, memory and control",
    {"local-memory", Severity::kWarning, 10, "the variables do not fit beside the firmware's",
     "The stack and the globals need more than tt-metal's firmware leaves of local memory: 4,816 "
     "bytes on a mover, 2,016 on unpack and pack, and 4,064 on math.",
     "the kernel does not build, or its stack overwrites the globals and the firmware's data.",
     "keep large arrays in a circular buffer or an L1 tensor, and replace deep recursion by a "
     "loop.",
     kStopsSilicon}};

class ProvisionRules final : public Observer {
public:
    explicit ProvisionRules(Machine& owner)
        : Observer(owner),
          undeclared_{address_of(owner.program.semaphore_count()), address_of(abi::kSemaphores)} {}

    void on_access(Cpu& cpu, Access& access) override {
        access.differs_in(undeclared_);
        check_semaphores(cpu, access.bytes);
    }
    void on_issued(const Transfer& transfer) override {
        check_semaphores(*transfer.cpu, transfer.remote_bytes());
    }

    // It is reported later, so that a stack which goes on to overflow is named only for that.
    void on_stack_crowding(Cpu& cpu) override {
        const uint32_t size = cpu.local.size();
        crowding_.emplace(
            &cpu,
            Crowding{
                machine.place_of(cpu),
                text("On a card ", name_of(cpu.role), " has ", size - firmware_bytes_of(cpu.role),
                     " of its ", size, " bytes of local memory. Its globals take ",
                     cpu.part().images[cpu.role]->globals.size(), ", its stack already takes ",
                     cpu.local_base + size - cpu.x[kStackPointer],
                     ", and this function's variables do not fit in the rest.")});
    }
    void on_command_taken(Cpu& cpu, const Command&) override { report_crowding(cpu); }
    void on_body_finished(Cpu& cpu, bool) override { report_crowding(cpu); }
    void on_return(Cpu& cpu) override { report_crowding(cpu); }

private:
    struct Crowding {
        Place place;
        std::string message;
    };

    static uint64_t address_of(size_t semaphore) {
        return abi::kSemaphoreBase + semaphore * abi::kSemaphoreStride;
    }

    // One mend serves every line and core, so each semaphore is named once.
    void check_semaphores(Cpu& cpu, Range bytes) {
        if (!undeclared_.overlaps(bytes)) return;
        const size_t last =
            (undeclared_.common(bytes).end - 1 - address_of(0)) / abi::kSemaphoreStride;
        if (named_.test(last)) return;
        named_.set(last);
        const size_t declared = machine.program.semaphore_count();
        machine.report(
            kUndeclaredSemaphore, cpu,
            text(subject(cpu.role), " uses semaphore ", last, ", but the program declares ",
                 declared ? text("only ", counted(declared, "semaphore")) : "none",
                 ". It needs semaphores=[0] * ", last + 1, "."));
    }

    void report_crowding(const Cpu& cpu) {
        if (auto found = crowding_.extract(&cpu)) {
            machine.report(kLocalMemory, found.mapped().place, found.mapped().message);
        }
    }

    const Range undeclared_;
    std::bitset<abi::kSemaphores> named_;
    std::map<const Cpu*, Crowding> crowding_;
};

const Watch<ProvisionRules> kProvisionRules{Watcher::kProvisions};

}  // namespace
}  // namespace km
