// Semaphores: a reset, or a wait for an exact value, must not race with another core's increment.
#include "card/rules/races/causality.hpp"
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"

namespace km {
namespace {

const Rule kResetRace{
    "NoC",
    {"semaphore-reset", Severity::kError, 24, "this reset can wipe out another core's signal",
     "A semaphore is set while nothing orders that before or after another core's increment.",
     "when the signal comes first it is lost, and a later wait hangs: rarely, and only on some "
     "runs.",
     "reset it after the wait and before you tell the sender to go on. Give a first value with "
     "Program(semaphores=...), and submit commands that signal with exclusive=True."}};
const Rule kPassed{
    "NoC",
    {"semaphore-passed", Severity::kError, 24, "a semaphore can pass the value that is awaited",
     "`noc_semaphore_wait` waits for an exact value, and the semaphore has gone, or can go, beyond "
     "it.",
     "noc_semaphore_wait tests for equality, so if it misses the value it waits for ever.",
     "use noc_semaphore_wait_min, wait for the full count, or hold the senders back until the wait "
     "is over."}};

class SemaphoreRules final : public Observer {
public:
    explicit SemaphoreRules(Machine& owner)
        : Observer(owner), causality_(owner.unit<races::Causality>()) {}

    void on_word_set(Cpu& cpu, uint32_t address) override { words_[cpu.core->index][address]; }

    void on_access(Cpu& cpu, Access& access) override {
        if (access.means != Access::kLoad && access.means != Access::kStore) return;
        auto& words = words_[cpu.core->index];
        const uint32_t address = access.bytes.begin / 4 * 4;
        access.differs_in(kSemaphores);
        if (kSemaphores.contains(address)) words[address];
        const auto next = words.lower_bound(address);
        if (next != words.begin()) access.differs_in(Range::at(std::prev(next)->first, 4));
        if (next == words.end()) return;
        access.differs_in(Range::at(next->first, 4));
        if (next->first != address) return;
        Word& word = next->second;
        if (access.means == Access::kStore) reset(cpu, address, word);
        word.unobserved.reset();
    }

    void on_word_awaited(Cpu& cpu, uint32_t address, uint32_t value, abi::WordTest test) override {
        auto& words = words_[cpu.core->index];
        Word& word = words[address];
        if (test == abi::kEquals)
            word.exact_wait = {machine.place_of(cpu), causality_.mark(cpu), value};
        word.wiped.reset();
        if (!word.unobserved || cpu.core->word(address) != value) return;
        // Seeing this signal also accounts for what its sender sent earlier to other words.
        const Signal seen = *word.unobserved;
        for (auto& [other, state] : words) {
            const auto& signal = state.unobserved;
            if (signal && signal->place.core == seen.place.core && signal->number <= seen.number)
                state.unobserved.reset();
        }
    }

    void on_issued(const Transfer& transfer) override {
        if (is_word(transfer)) commands_[transfer.number] = transfer.cpu->command;
    }
    void on_landed(const Transfer& transfer) override {
        if (is_word(transfer)) commands_.erase(transfer.number);
    }

    void on_landing(const Transfer& transfer, Node node) override {
        if (!is_word(transfer) || node.kind != Node::kCore) return;
        const bool adds = transfer.kind == Transfer::kAtomic;
        auto& words = words_[node.index];
        if (!adds && !kSemaphores.contains(transfer.remote) && !words.contains(transfer.remote))
            return;
        Word& word = words[transfer.remote];
        const Signal signal{{transfer.cpu->core->index, transfer.cpu->role, transfer.site},
                            transfer.number,
                            commands_.at(transfer.number),
                            adds};
        const auto is_news = [&](const Moment& moment) {
            return !causality_.sender_knew(transfer, moment.milestone);
        };
        const bool own = signal.place.core == node.index;
        if (!own && is_news(word.reset)) {
            report_race(kResetRace, word.reset,
                        text(subject(word.reset.place.role), " sets ",
                             name_of_word(transfer.remote), ", and core ", signal.place.core,
                             " signals it without knowing that this has happened. The signal "
                             "came later this time, but nothing makes it."),
                        {note_of(signal)});
        } else if (!own && adds && transfer.value != 0 && is_news(word.exact_wait)) {
            report_race(
                kPassed, word.exact_wait,
                text(subject(word.exact_wait.place.role), " waits for ",
                     name_of_word(transfer.remote), " to be exactly ", word.exact_wait.value,
                     ", and core ", signal.place.core, " adds ", transfer.value,
                     " more without knowing that the wait is over. The wait was in time on this "
                     "run, but nothing makes it."),
                {note_of(signal)});
        }
        word.unobserved = word.last_signal = signal;
    }

    void on_stall(Stall) override {
        for (const Core* core : machine.unfinished_cores()) {
            for (const Cpu& cpu : core->cpus) {
                if (cpu.state == CpuState::kBlocked && cpu.wait.kind == WaitKind::kSemaphore)
                    explain(cpu);
            }
        }
    }

private:
    static constexpr Range kSemaphores{abi::kSemaphoreBase, abi::kZerosBase};

    struct Signal {
        Place place;
        uint64_t number;
        uint64_t command;
        bool adds;
    };
    struct Moment {
        Place place;
        races::Milestone milestone;
        uint32_t value = 0;
    };
    struct Word {
        Moment reset, exact_wait;
        std::optional<Signal> last_signal, unobserved, wiped;
    };

    // Routed messages never reset a word that may still be signalled.
    bool is_word(const Transfer& transfer) const {
        return transfer.kind != Transfer::kRead && transfer.bytes == 4 &&
               !machine.program.signal_words.contains(transfer.remote);
    }

    static Related note_of(const Signal& signal) {
        return {signal.place.site, text(subject(signal.place.role), " of core ", signal.place.core,
                                        signal.adds ? " increments it here." : " sets it here.")};
    }

    void report_race(const Rule& rule, const Moment& moment, std::string message,
                     std::vector<Related> related) {
        if (causality_.may_have_been_heard(moment.milestone)) {
            return machine.warn(rule, moment.place, std::move(message), std::move(related));
        }
        machine.report(rule, moment.place, std::move(message), std::move(related));
    }

    void reset(Cpu& cpu, uint32_t address, Word& word) {
        word.reset = {machine.place_of(cpu), causality_.mark(cpu)};
        word.exact_wait = {};
        if (!word.unobserved) return;
        const Signal signal = *word.unobserved;
        word.wiped = signal;
        // Clearing what a finished command left, or a flag that was not for this core, is no race.
        const bool left_over =
            signal.command != cpu.command && !machine.dispatcher.find(signal.command);
        if (!signal.adds || left_over) return;
        machine.report(kResetRace, cpu,
                       text(subject(cpu.role), " sets ", name_of_word(address), ", which holds ",
                            cpu.core->word(address), ". That wipes out an increment from core ",
                            signal.place.core, " that no wait has counted."),
                       {note_of(signal)});
    }

    void explain(const Cpu& cpu) {
        const uint32_t address = cpu.wait.watched.begin;
        const Word& word = words_[cpu.core->index][address];
        const uint32_t value = cpu.core->word(address);
        if (cpu.wait.index == abi::kEquals && value > cpu.wait.count && cpu.wait.count != 0) {
            std::vector<Related> related;
            if (word.last_signal) related.push_back(note_of(*word.last_signal));
            machine.report(
                kPassed, Place{cpu.core->index, cpu.role, cpu.wait.site},
                text(subject(cpu.role), " waits for ", name_of_word(address), " to be exactly ",
                     cpu.wait.count, ", but it is already ", value, "."),
                related);
        } else if (word.wiped && word.wiped->command == cpu.command) {
            machine.report(kResetRace, word.reset.place,
                           text(subject(word.reset.place.role), " set ", name_of_word(address),
                                " after the signal from core ", word.wiped->place.core,
                                " had come, so the wait for that signal cannot end."),
                           {note_of(*word.wiped)});
        }
    }

    races::Causality& causality_;
    std::array<std::map<uint32_t, Word>, kCores> words_;
    std::unordered_map<uint64_t, uint64_t> commands_;  // of each signal in flight
};

const Watch<SemaphoreRules> kSemaphoreRules{Watcher::kSemaphores};

}  // namespace
}  // namespace km
