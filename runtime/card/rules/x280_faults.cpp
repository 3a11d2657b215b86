// A thread's pointers, stack and instructions, and requests that cannot be right.
#include <bit>

#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"
#include "card/rules/x280_rules.hpp"

namespace km::x280 {
namespace {

constexpr const char* kTraps = "the core traps, and the thread never returns.";

const Rule kNullPointer{
    kTopic,
    {"thread-null-pointer", Severity::kFatal, 30, "a thread uses a null pointer",
     "A load or store at or just above address 0.", kTraps,
     "check what the pointer was set from. kmx_region gives null for an id that is not declared: "
     "ids count from 0, in the order of the `regions` dict."}};
const Rule kWildPointer{
    kTopic,
    {"thread-wild-pointer", Severity::kFatal, 30, "this address is not the thread's to use",
     "An access outside the image, the stacks and the regions; a store into code or constants; a "
     "jump outside the code.",
     "it damages something else, or the core traps and the thread never returns.",
     "keep the index below the size that kmx_region gives. A tensor's address is not a pointer."}};
const Rule kMisaligned{
    kTopic,
    {"thread-misaligned", Severity::kFatal, 30, "a thread's pointer is not aligned for its type",
     "A load or store whose address is not a multiple of its size.", kTraps,
     "add whole elements to a typed pointer instead of bytes to an address, or copy byte by "
     "byte."}};
const Rule kStackOverflow{
    kTopic,
    {"thread-stack-overflow", Severity::kFatal, 30, "an X280 core's stack is full",
     "A core's calls and variables need more than its 32 KiB of stack.",
     "it overwrites another core's stack, and anything can happen.",
     "keep large arrays in a region, and replace deep recursion by a loop."}};
const Rule kIllegalInstruction{
    kTopic,
    {"thread-illegal-instruction", Severity::kFatal, 30, "an X280 core cannot run this instruction",
     "An instruction outside RV64IMAFD; a trap; or code that the compiler proved unreachable.",
     kTraps,
     "look for inline assembly, __builtin_trap, or undefined behaviour such as a division by a "
     "constant zero."}};
const Rule kBadCommand{
    kTopic,
    {"thread-bad-command", Severity::kWarning, 31, "the dispatcher will reject this command",
     "A thread's command has a handler above 239, or a group that is empty or off the grid.",
     "the event's kind is KM_EVENT_REJECTED.",
     "set hdr to handler | flags << 8, and group to first | count << 16."}};
const Rule kUnserved{
    kTopic,
    {"port-unserved", Severity::kTimeout, 33, "no X280 core serves this Tensix core",
     "A kernel tells, asks or pulls on a core that `program.ports` leaves out.",
     "the kernel gives up, and the command misses its deadline.",
     "call program.ports() with this core in `serve`, or test port.served() first."}};
const Rule kTwoSenders{
    kTopic,
    {"port-two-senders", Severity::kWarning, 33, "both movers send through one port",
     "The reader and the writer of one core both tell or ask.",
     "they share one cell and number their messages apart, so messages get lost.",
     "let one kernel of each core do all the sending."}};
const Rule kUndealt{
    kTopic,
    {"pull-undealt", Severity::kWarning, 34, "nobody asked this cluster for its share of the pull",
     "In a counted pull, a cluster of the thread serves none of the cores that pull.",
     "the same: clusters do not take over each other's ranges, so those units never run.",
     "let every cluster of the thread serve a core of the command's group, or declare the thread "
     "on fewer clusters."}};

// An index that is wrong usually lands near what it was meant for.
std::string nearest(const ClusterMemory& memory, uint64_t address) {
    constexpr uint64_t kNear = 1 << 15;
    for (const Area& area : memory.areas()) {
        if (!Range{area.bytes.begin - kNear, area.bytes.end + kNear}.contains(address)) continue;
        if (area.kind == Area::kConstants) continue;
        const bool before = address < area.bytes.begin;
        return text(" That is ", before ? area.bytes.begin - address : address - area.bytes.begin,
                    before ? " bytes before" : " bytes from", " the start of ", area.name,
                    ", which has ", area.bytes.size(), ".");
    }
    return " There is no memory there.";
}

class FaultRules final : public ThreadRules {
public:
    using ThreadRules::ThreadRules;

    void on_thread_bad_access(Core& core, const BusRequest& request) override {
        const ClusterMemory& memory = core.cluster->memory;
        const Area* area = memory.area_at(request.address);
        const std::string deed = text(subject(core), request.writes ? " stores " : " loads ",
                                      counted(request.bytes, "byte"), " at ", hex(request.address));
        if (request.address < (1 << 20)) return report(kNullPointer, core, deed + ".");
        if (area && request.address % request.bytes != 0) {
            return report(
                kMisaligned, core,
                text(deed, ", in ", area->name, ". That address leaves ",
                     request.address % request.bytes, " when divided by ", request.bytes, "."));
        }
        const bool inside = area && area->bytes.contains(Range::at(request.address, request.bytes));
        report(kWildPointer, core,
               inside ? text(deed, ", in ", area->name, ", which it may only read.")
                      : text(deed, ".", nearest(memory, request.address)));
    }

    void on_thread_trap(Core& core, Stop stop) override {
        const std::string who = subject(core);
        switch (stop) {
            case Stop::kWildJump:
                return report(
                    kWildPointer, core,
                    text(who,
                         " jumps to an address outside its code. Either a function pointer is "
                         "null or wrong, or writing past a local array has damaged the stack."));
            case Stop::kStackOverflow:
                return report(kStackOverflow, core,
                              text(who, " has ", kStackBytes, " bytes of stack. It already uses ",
                                   core.stack_top - core.x[kStackPointer], " over ",
                                   counted(core.callers.size(), "call"),
                                   ", and this function's variables do not fit in the rest."));
            case Stop::kEcall:
                return report(kIllegalInstruction, core,
                              text(who, " makes an ecall that is not the library's."));
            default:
                return report(
                    kIllegalInstruction, core,
                    text(who,
                         " has reached a trap, a path that the compiler took to be "
                         "impossible, or a word that is no instruction on the virtual card."));
        }
    }

    void on_thread_submit(Core& core, const Command& command, bool is_flawed) override {
        if (!is_flawed) return;
        report(kBadCommand, core,
               text("It is for handler ", command.handler, " on ", counted(command.count, "core"),
                    " from core ", command.first, ". Handlers end at 239, and cores at ",
                    kCores - 1, "."));
    }

    void on_port_send(Cpu& cpu, const PortLetter&) override {
        std::optional<Place>& first = senders_[cpu.core->index];
        if (!first) first = machine.place_of(cpu);
        if (first->role == cpu.role) return;
        machine.report(kTwoSenders, cpu, text(km::subject(cpu.role), " sends here."),
                       {{first->site, text(km::subject(first->role), " sent here.")}});
    }

    void on_give_up(Cpu& cpu, const GiveUp& reason) override {
        if (reason.where != "x280_none") return;
        machine.report(kUnserved, cpu,
                       text(km::subject(cpu.role), " of core ", cpu.core->index,
                            " sends through its port, but ",
                            threads.ports.declared() ? "`serve` does not list that core."
                                                     : "the program declares no ports."));
    }

    void on_pull_ended(Core& core) override {
        const PortRun& run = core.cluster->port_run;
        const uint64_t units = run.pull[0], per = run.pull[1];
        const bool counted_any = std::ranges::any_of(run.ranges_dealt, std::identity{});
        uint64_t rank = 0;
        for (const Cluster& cluster : threads.clusters) {
            if (cluster.lead != core.cluster) continue;
            const uint64_t first_unit = rank++ * per;
            if (!counted_any || run.ranges_dealt[cluster.number] || first_unit >= units) continue;
            report(kUndealt, core,
                   text("Cluster ", cluster.number, " deals one range in ",
                        std::popcount(cluster.team), ", from unit ", first_unit,
                        " on, and no Tensix core asked it for any."));
        }
    }

private:
    void report(const Rule& rule, const Core& core, std::string message) {
        machine.report(rule, threads.place_of(core), std::move(message));
    }

    std::array<std::optional<Place>, kCores> senders_;  // the first through each port
};

const Watch<FaultRules> kFaultRules{Watcher::kThreadFaults};

}  // namespace
}  // namespace km::x280
