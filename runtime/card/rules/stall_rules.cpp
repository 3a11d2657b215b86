// Why a command cannot complete. Every CPU offers a verdict; the likeliest cause becomes the
// finding, and the other waits are listed as its victims.
#include <algorithm>
#include <bitset>

#include "card/rules/buffer_rules.hpp"
#include "card/rules/ledger.hpp"
#include "card/rules/library_rules.hpp"
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"

namespace km {
namespace {

constexpr const char* kControl = "Arguments, memory and control";
constexpr const char* kHangs = "the kernels hang without a word, until the command's deadline.";

const Rule kMissingPush{
    "Circular buffers",
    {"missing-push", Severity::kTimeout, 16, "deadlock: pages were reserved but never pushed",
     "A kernel waits for pages that the other side has reserved and not pushed.", kHangs,
     "call cb_push_back once the pages are filled, on every path through the code."}};
const Rule kMissingPop{
    "Circular buffers",
    {"missing-pop", Severity::kTimeout, 16, "deadlock: pages were waited for but never popped",
     "A kernel waits for room that the other side holds, having waited and not popped.", kHangs,
     "call cb_pop_front once the pages have been used, on every path through the code."}};
const Rule kDeadlock{"Circular buffers",
                     {"deadlock", Severity::kTimeout, 18, "deadlock: this wait can never end",
                      "Nothing can run and nothing is in flight: a wait for more than is ever "
                      "pushed, popped or signalled, or kernels that wait for each other.",
                      kHangs,
                      "make both sides agree on the buffer or semaphore, on the count and on the "
                      "order. Check that each handles this command."}};
const Rule kEndlessLoop{kControl,
                        {"endless-loop", Severity::kTimeout, 10, "a kernel did not finish in time",
                         "A CPU is still running at the deadline, is in a loop that cannot end, or "
                         "spins on a word that nobody will write.",
                         "the core keeps running, and the command misses its deadline.",
                         "check what ends the loop. If the work really takes this long, pass "
                         "larger `deadline` and `wait` limits to load."}};
const Rule kQueuedTooLong{
    kControl,
    {"queued-too-long", Severity::kTimeout, 9, "a command spent its deadline behind others",
     "A core is still at work at the deadline, but spent more than half of it on earlier commands.",
     "the command misses its deadline in the same way.",
     "pass a smaller `depth` or a larger `deadline` to load. A deadline starts at the issue, so it "
     "has to cover every command that is in flight ahead."}};
const Rule kNeverReported{
    kControl,
    {"never-reported", Severity::kTimeout, 8, "the writer's body returned false",
     "The writer's body returns false although no wait gave up.",
     "the host hears nothing, and the command misses its deadline.",
     "return true from the writer's body, also for handlers that it ignores. Return false only "
     "after a wait has."}};
const Rule kNoLoop{
    kControl,
    {"no-command-loop", Severity::kTimeout, 4, "a kernel has ended, so it takes no commands",
     "A loaded kernel returns from `kernel_main`, or gives up being idle, while commands still "
     "come.",
     "the command misses its deadline.",
     "call run(...) on a km::Reader, km::Writer or km::Compute in every kernel, even with an empty "
     "body. A plain kernel is for session.launch."}};

// From a mere victim up to what is certainly a mistake.
enum Weight {
    kVictim,
    kPolling,
    kNobodyThere,
    kUnsignalled,
    kHoldsWhileWaiting,
    kQueueing,
    kStillRunning,
    kCountsDiffer,
    kClaimsAgain,
    kLeftHolding,
    kCertain,
};

struct Verdict {
    Weight weight;
    const Rule* rule;
    Place place;
    std::string message;
    Cycle time = 0;
    std::vector<Related> related;
};

class StallRules final : public Observer {
public:
    explicit StallRules(Machine& owner) : Observer(owner), ledger_(owner.unit<Ledger>()) {}

    void on_core_reported(Core& core, const Command& command) override {
        Reports& reports = reports_[core.index];
        reports = {command.handle, machine.now(), reports.latest};
    }

    void on_body_finished(Cpu& cpu, bool reports) override {
        auto& refusal = refusals_[cpu.core->index];
        if (!reports && !cpu.core->gave_up && !refusal)
            refusal = {machine.place_of(cpu), cpu.command};
    }

    void on_stall(Stall stall) override {
        const std::vector<Core*> cores = machine.unfinished_cores();
        std::vector<Verdict> verdicts;
        for (const Core* core : cores) {
            for (const Cpu& cpu : core->cpus) {
                if (auto verdict = judge(cpu, stall)) verdicts.push_back(std::move(*verdict));
            }
        }
        if (!cause()) report_likeliest(verdicts);
        if (Finding* finding = cause()) list_waits(cores, *finding);
    }

private:
    struct Refusal {
        Place place;
        uint64_t command;
    };

    // When a core finished its last two commands.
    struct Reports {
        uint64_t latest_command = 0;
        Cycle latest = 0;
        Cycle previous = 0;
    };

    Finding* cause() {
        const auto found = std::ranges::find_if(machine.findings, [](const Finding& one) {
            return one.is_error && one.place.role < kRoles;  // a thread's explains the thread
        });
        return found == machine.findings.end() ? nullptr : &*found;
    }

    static bool is_running(const Cpu& cpu) {
        return cpu.state == CpuState::kRunning || cpu.state == CpuState::kOverdue;
    }
    static bool is_finished(const Cpu& cpu) {
        return cpu.state == CpuState::kReturned || cpu.state == CpuState::kAbsent ||
               cpu.wait.kind == WaitKind::kCommand;
    }
    static bool waits_on_buffer(const Cpu& cpu) {
        return cpu.wait.kind == WaitKind::kRoom || cpu.wait.kind == WaitKind::kData;
    }

    Place place_of(const Cpu& cpu) {
        return {cpu.core->index, cpu.role,
                cpu.wait.site ? cpu.wait.site : machine.loop_site_of(cpu)};
    }

    std::optional<Verdict> judge(const Cpu& cpu, Stall stall) {
        const Core& core = *cpu.core;
        const std::string who = subject(cpu.role);
        if (const auto& refusal = refusals_[core.index]; refusal && cpu.role == kWriter) {
            return Verdict{
                kCertain, &kNeverReported, refusal->place,
                text("The body given to this call returned false for command ", refusal->command,
                     ", though no wait had given up. So the command was never reported to the "
                     "host.")};
        }
        if (cpu.state == CpuState::kReturned && machine.dispatcher.awaits(cpu)) {
            return Verdict{
                kCertain,
                &kNoLoop,
                {core.index, cpu.role},
                core.gave_up
                    ? text(who,
                           " had ended: the core waited longer for a command than the run's idle "
                           "limit.")
                    : text(who, " has returned from kernel_main without taking this command.")};
        }
        if (cpu.wait.kind == WaitKind::kCommand && machine.dispatcher.awaits(cpu) &&
            !is_running(cpu)) {
            return Verdict{kVictim, &kDeadlock, place_of(cpu),
                           text(who,
                                " waits here for another command, but has not finished the "
                                "one that it took. A command loop cannot be inside another.")};
        }
        if (is_finished(cpu)) return std::nullopt;
        const Place place = place_of(cpu);
        if (is_running(cpu)) {
            if (stall == Stall::kDeadline) {
                if (auto verdict = judge_queueing(core, place)) return verdict;
            }
            const char* when = stall == Stall::kWaitLimit
                                   ? "another kernel's wait reached its limit"
                                   : "the deadline came";
            return Verdict{kStillRunning, &kEndlessLoop, place,
                           text(who, " was still running here when ", when, "."), cpu.time};
        }
        if (const auto account = LibraryRules::account_of(machine, cpu)) {
            const std::optional<Finding>& cause = account->cause;
            if (!cause && account->doing.empty()) return std::nullopt;
            if (!cause) return Verdict{kVictim, &kDeadlock, place, account->doing};
            const Weight weight = account->certain ? kCertain : kUnsignalled;
            return Verdict{weight, cause->rule, cause->place, cause->message, 0, cause->related};
        }
        if (waits_on_buffer(cpu)) {
            const bool reserves = cpu.wait.kind == WaitKind::kRoom;
            if (report_impossible_claim(machine, place, reserves, cpu.wait.index, cpu.wait.count))
                return std::nullopt;
            return judge_buffer_wait(cpu, place);
        }
        switch (cpu.wait.kind) {
            case WaitKind::kSpin: {
                const bool polls = !cpu.wait.watched.empty();
                return Verdict{polls ? kPolling : kStillRunning, &kEndlessLoop, place, doing(cpu)};
            }
            case WaitKind::kX280Tell:
            case WaitKind::kX280Answer:
            case WaitKind::kSemaphore:
                // At a deadline something else may be running, and the signal merely late.
                return Verdict{kUnsignalled, stall == Stall::kDeadlock ? &kDeadlock : &kEndlessLoop,
                               place, doing(cpu)};
            case WaitKind::kCompute: return Verdict{kVictim, &kDeadlock, place, doing(cpu)};
            default: return Verdict{kCertain, &kDeadlock, place, doing(cpu)};
        }
    }

    std::optional<Verdict> judge_queueing(const Core& core, Place place) const {
        const Command* late = machine.dispatcher.oldest();
        if (!late || !late->cores().contains(core.index)) return std::nullopt;
        const Reports& reports = reports_[core.index];
        const Cycle turn =
            reports.latest_command == late->handle ? reports.previous : reports.latest;
        const Cycle deadline = machine.options.deadline;
        if (turn <= late->issued + deadline / 2) return std::nullopt;
        const Cycle queued = std::min(turn - late->issued, deadline);
        return Verdict{kQueueing, &kQueuedTooLong, place,
                       text("The core was busy with earlier commands for ", queued * 100 / deadline,
                            "% of this command's deadline. This line is only where ",
                            name_of(place.role), " happened to be.")};
    }

    const BufferEnd& other_end(const Cpu& cpu) {
        const BufferUse& use = ledger_.of(*cpu.core, cpu.wait.index);
        return cpu.wait.kind == WaitKind::kRoom ? use.consumer : use.producer;
    }

    Verdict judge_buffer_wait(const Cpu& cpu, Place place) {
        const bool for_room = cpu.wait.kind == WaitKind::kRoom;
        const BufferEnd& end = other_end(cpu);
        if (!end.role) {
            const auto could_yet = [&](const Cpu& other) {
                return &other != &cpu && !is_finished(other);
            };
            const bool others_busy = std::ranges::any_of(cpu.core->cpus, could_yet);
            const auto uses_no_buffer = [&](const Cpu& other) {
                return could_yet(other) && !waits_on_buffer(other) &&
                       other.wait.kind != WaitKind::kCompute;
            };
            // Of several who wait for nobody, the first in the pipeline holds up the others.
            const bool upstream =
                cpu.role != kWriter && std::ranges::none_of(cpu.core->cpus, uses_no_buffer);
            return {!others_busy ? kCountsDiffer
                    : upstream   ? kNobodyThere
                                 : kVictim,
                    &kDeadlock, place, doing(cpu)};
        }
        const Cpu& other = cpu.core->cpus[*end.role];
        const bool holds = end.claimed > 0 && end.claims_since_move > 0;
        const bool finished = is_finished(other);
        if (is_running(other) || other.wait.kind == WaitKind::kSpin)
            return {kVictim, &kDeadlock, place, doing(cpu)};
        // One that went on to other buffers has left these pages behind; otherwise it may need
        // them.
        const bool moved_on =
            end.claims_since_move > 1 || ledger_.moves_of(other) > end.moves_before_claim;
        const bool itself = &other == &cpu;
        if (!holds)
            return {finished || itself ? kCountsDiffer : kVictim, &kDeadlock, place, doing(cpu)};
        if (!finished && !moved_on && !itself) return {kVictim, &kDeadlock, place, doing(cpu)};
        const Weight weight = finished   ? kLeftHolding
                              : moved_on ? kClaimsAgain
                                         : kHoldsWhileWaiting;
        std::string message =
            text(subject(other.role), for_room ? " waited for " : " reserved ",
                 counted(end.claimed, "page"), " of buffer ", cpu.wait.index, " here, and never ",
                 for_room ? "popped" : "pushed", end.claimed == 1 ? " it." : " them.");
        if (end.claims_since_move > 1) {
            message += text(" It asked ", end.claims_since_move,
                            " times, and each time got the same place in the buffer.");
        }
        return {weight,
                for_room ? &kMissingPop : &kMissingPush,
                {cpu.core->index, other.role, end.claim_site},
                message};
    }

    std::string state_of(const Cpu& cpu) const {
        if (cpu.state == CpuState::kReturned) return "has returned";
        if (is_finished(cpu)) return "has returned from its body";
        return is_running(cpu) ? "is still running" : "is waiting too";
    }

    // A sentence or three on what a CPU that has not finished is doing.
    std::string doing(const Cpu& cpu) {
        const Wait& wait = cpu.wait;
        const Core& core = *cpu.core;
        const std::string who = subject(cpu.role);
        if (is_running(cpu)) return text(who, " is still running here.");
        if (const auto account = LibraryRules::account_of(machine, cpu)) return account->doing;
        if (waits_on_buffer(cpu)) {
            const bool for_room = wait.kind == WaitKind::kRoom;
            std::string said = text(who, for_room ? " waits for room: " : " waits for data: ",
                                    counted(wait.count, "page"), " of buffer ", wait.index, ".");
            const BufferSpec* buffer = cpu.part().buffer(wait.index);
            if (!buffer) return said;
            said += text(" So far ", core.pushed[wait.index], " pushed and ",
                         core.popped[wait.index], " popped; the buffer holds ",
                         core.full_pages(wait.index), " of ", buffer->pages, ". ");
            const BufferEnd& end = other_end(cpu);
            if (!end.role)
                return said + text("No kernel has ", for_room ? "waited on" : "reserved",
                                   " this buffer.", returned(cpu));
            if (*end.role == cpu.role)
                return said + text("Only ", name_of(cpu.role), " itself ",
                                   for_room ? "drains" : "fills", " it.");
            return said + text(subject(*end.role), ", which ", for_room ? "drains" : "fills",
                               " it, ", state_of(core.cpus[*end.role]), ".");
        }
        switch (wait.kind) {
            case WaitKind::kSemaphore:
                return text(who, " waits for ", name_of_word(wait.watched.begin), " to be ",
                            wait.index == abi::kEquals ? "" : "at least ", wait.count, ". It is ",
                            core.word(wait.watched.begin),
                            ", and no signal has come to change that.");
            case WaitKind::kSpin:
                if (wait.watched.empty())
                    return text(who,
                                " goes round this loop for ever: nothing that it tests can change. "
                                "If it polls a word, the pointer must be volatile.");
                return text(who, " spins on ", name_of_word(wait.watched.begin),
                            ", which nobody is going to write.");
            case WaitKind::kX280Tell:
            case WaitKind::kX280Answer:
            case WaitKind::kCompute:
                return text(who, " waits ", wait.note ? wait.note : "for another compute CPU", ".");
            default:
                return text(who,
                            " waits at a barrier for replies that will never come: a transfer went "
                            "to where nothing answers, or its num_dests was wrong.");
        }
    }

    std::string returned(const Cpu& cpu) const {
        std::string said;
        for (const Role role : {kReader, kWriter, kPack}) {
            const Cpu& other = cpu.core->cpus[role];
            if (kernel_of(role) == kernel_of(cpu.role) || other.state == CpuState::kAbsent ||
                !is_finished(other))
                continue;
            said += text(" ", role == kPack ? "Compute" : subject(role), " ", state_of(other), ".");
        }
        return said;
    }

    void report_likeliest(const std::vector<Verdict>& verdicts) {
        if (verdicts.empty()) return;
        const Verdict& best = *std::ranges::max_element(verdicts, {}, [](const Verdict& verdict) {
            return std::pair(verdict.weight, verdict.time);
        });
        std::bitset<kCores> reported;
        for (const Verdict& next : verdicts) {
            // Cores in one long loop are caught at different lines of it.
            const bool alike = next.place.site == best.place.site || next.weight == kStillRunning ||
                               next.weight == kQueueing;
            if (next.rule != best.rule || next.place.role != best.place.role || !alike) continue;
            if (reported.test(next.place.core)) continue;
            reported.set(next.place.core);
            machine.report(*best.rule, Place{next.place.core, best.place.role, best.place.site},
                           best.message, best.related);
        }
    }

    void list_waits(const std::vector<Core*>& cores, Finding& finding) {
        struct Line {
            Place place;
            std::string note;
            std::vector<uint32_t> cores;
        };
        std::vector<Line> lines;
        for (const Core* core : cores) {
            for (const Cpu& cpu : core->cpus) {
                if (is_finished(cpu) || doing(cpu).empty()) continue;
                const Place place = place_of(cpu);
                const auto is_alike = [&](Place other) {
                    return other.role == place.role &&
                           (other.site == place.site ||
                            (is_running(cpu) && finding.rule == &kEndlessLoop));
                };
                if (is_alike(finding.place)) continue;
                auto line = std::ranges::find_if(lines, is_alike, &Line::place);
                if (line == lines.end()) line = lines.insert(line, {place, doing(cpu)});
                line->cores.push_back(core->index);
            }
        }
        for (const auto& [place, note, on] : lines) {
            finding.related.push_back(
                {place.site,
                 cores.size() > 1 ? text(note, " (", capitalised(listed_cores(on)), ".)") : note});
        }
    }

    Ledger& ledger_;
    std::array<std::optional<Refusal>, kCores> refusals_;
    std::array<Reports, kCores> reports_;
};

const Watch<StallRules> kStallRules{Watcher::kStalls};

}  // namespace
}  // namespace km
