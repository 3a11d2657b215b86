// Ports and broadcast write into other cores unasked, so those must have left earlier commands.
#include "card/rules/library_rules.hpp"
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"

namespace km {
namespace {

const Rule kNeedsExclusive{
    kTalking,
    {"needs-exclusive", Severity::kError, 25, "this command had to be exclusive",
     "A command uses ports, a reduce or a broadcast, and was issued while an earlier command was "
     "still in flight on some of its cores.",
     "a fast core sends while a slow one is still in the earlier command, and overwrites its "
     "pages or upsets its count: wrong sums or a hang, on some runs only.",
     "submit it with exclusive=True, which holds it until its cores are free."}};

class ExclusiveRules final : public Observer {
public:
    using Observer::Observer;

    void on_command_issued(const Command& command) override {
        std::optional<Overlap> overlap;
        for (const auto& [handle, earlier] : in_flight_) {
            const Range shared = earlier.cores.common(command.cores());
            if (!shared.empty()) overlap = {handle, shared};
        }
        in_flight_[command.handle] = {command.cores(), overlap};
    }
    void on_command_complete(const Command& command) override { in_flight_.erase(command.handle); }

    void on_mark(Cpu& cpu, detail::Mark mark, std::array<uint32_t, 3>) override {
        using enum detail::Mark;
        if (mark != kEmitBegins && mark != kBroadcastBegins) return;
        const auto found = in_flight_.find(cpu.command);
        if (found == in_flight_.end() || !found->second.overlap) return;
        const auto [earlier, shared] = *found->second.overlap;
        std::vector<uint32_t> cores;
        for (uint32_t core = shared.begin; core < shared.end; ++core) cores.push_back(core);
        machine.report(
            kNeedsExclusive, cpu,
            text(subject(cpu.role),
                 mark == kEmitBegins ? " emits to a port" : " takes part in a broadcast",
                 " in command ", cpu.command,
                 ", which was submitted without exclusive=True and issued while command ", earlier,
                 " was still in flight on ", listed_cores(cores), "."));
    }

private:
    struct Overlap {
        uint64_t earlier;
        Range cores;
    };
    struct Issued {
        Range cores;
        std::optional<Overlap> overlap;
    };

    std::map<uint64_t, Issued> in_flight_;
};

const Watch<ExclusiveRules> kExclusiveRules{Watcher::kExclusive};

}  // namespace
}  // namespace km
