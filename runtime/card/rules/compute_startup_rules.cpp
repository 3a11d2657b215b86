// The compute units are set up once, before anything else.
#include "card/rules/compute_wording.hpp"
#include "card/rules/watch.hpp"

namespace km {
namespace {

const Rule kNoStartup{
    kComputeTopic,
    {"startup-missing", Severity::kError, 20, "the compute units were not started up",
     "A compute call comes before `compute_kernel_hw_startup`.",
     "the units keep the formats and the dest state of the last program: the numbers are wrong, or "
     "the kernel hangs.",
     "call compute_kernel_hw_startup(input, second input, output) once, at the top of "
     "kernel_main."}};
const Rule kStartupRepeated{
    kComputeTopic,
    {"startup-repeated", Severity::kError, 20, "the compute units are started up again",
     "A second `compute_kernel_hw_startup`. Older all-in-one inits such as `mm_init` may repeat.",
     "it rewrites the units' settings while they may be at work, and spoils tiles now and then.",
     "call it once, at the top of kernel_main. To change the operation call its init, and to "
     "change formats call reconfig_data_format and pack_reconfig_data_format."}};

// Math is part of every kind of work, so it alone judges: one mistake gives one line.
class StartupRules final : public Observer {
public:
    using Observer::Observer;

    void on_startup(Cpu& cpu, uint32_t flags) override {
        if (cpu.role != kMath) return;
        Site& first = cores_[cpu.core->index].started;
        const Site site = machine.site_of(cpu);
        if (first != kNoSite && !(flags & abi::kMayRepeat)) {
            machine.report(kStartupRepeated, cpu,
                           site == first ? "compute_kernel_hw_startup runs a second time: it is in "
                                           "a loop, or in a body that runs for every command."
                                         : "compute_kernel_hw_startup is called a second time.",
                           noted(site == first ? kNoSite : first, "The first start-up is here."));
        }
        if (first == kNoSite) first = site;
    }

    void on_matrix_init(Cpu& cpu, abi::Operation) override { expect_started(cpu); }
    void on_vector_init(Cpu& cpu, abi::VectorOp, bool) override { expect_started(cpu); }
    void on_dest_call(Cpu& cpu, DestCall) override { expect_started(cpu); }
    void on_matrix_op(Cpu& cpu, abi::Operation, uint32_t) override { expect_started(cpu); }
    void on_vector_op(Cpu& cpu, const VectorStep&) override { expect_started(cpu); }

private:
    struct State {
        Site started = kNoSite;
        bool reported = false;
    };

    void expect_started(Cpu& cpu) {
        State& state = cores_[cpu.core->index];
        if (cpu.role != kMath || state.started != kNoSite) return;
        if (std::exchange(state.reported, true)) return;
        machine.report(kNoStartup, cpu,
                       "This is the kernel's first compute call, and compute_kernel_hw_startup has "
                       "not run before it.");
    }

    std::array<State, kCores> cores_;
};

const Watch<StartupRules> kStartupRules{Watcher::kComputeStartup};

}  // namespace
}  // namespace km
