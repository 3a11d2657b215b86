// Watches a replay an instruction at a time, and keeps an account for each CPU.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "card/machine.hpp"
#include "card/profile/account.hpp"
#include "card/stepper.hpp"
#include "card/x280/core.hpp"

namespace km::profile {

// What the trace says of waits and units is taken from the replay's own trace, as it is written.
// So a profile agrees with the Timeline, and is whole even where a trace reaches its cap.
class Profiler final : Attendant {
public:
    enum Unit : uint8_t { kUnpackers, kMatrix, kVector, kPacker, kUnits };

    struct Result {
        std::vector<uint32_t> cores;
        Cycle cycles = 0;
        // By image, and the number of an X280 core in its cluster.
        std::map<std::array<uint32_t, 2>, std::map<Spot, Tally>> tallies;
        std::array<Cycle, kUnits> unit_cycles{};
        std::array<Cycle, kNocs> link_cycles{};  // of the busiest link
        std::array<uint64_t, 2> dram_bytes{};    // read, written
    };

    // `original` is the machine that `replaying` repeats.
    Profiler(Machine& replaying, const Machine& original);
    Profiler(const Profiler&) = delete;
    ~Profiler() { machine_.unit<Stepper>().attendant = nullptr; }

    // Once the replay has ended. With no `core`, of the threads and every core that had work.
    Result result(std::optional<uint32_t> core);

private:
    struct Followed {
        explicit Followed(Account::State first) : account(first) {}

        Account account;
        // The site of its callers, which is worked out again only when they change.
        size_t depth = 0;
        uint64_t last_call = 0;
        Site caller = kNoSite;
        Cycle latest = 0;
        bool serves = false;  // it has waited for a command
        Cycle unit_free = 0;
    };
    // What the card's parts have done since the first command was issued.
    struct Load {
        std::array<std::array<Cycle, kUnits>, kCores> unit_cycles{};
        std::array<Cycle, kNocs> link_cycles{};
        std::array<uint64_t, 2> dram_bytes{};
    };

    Stop run(Cpu& cpu, Bus& bus, Cycle until) override;
    Stop run(x280::Core& core, Bus& bus, Cycle until) override;
    void on_sfpi_issued(const Cpu& cpu, Cycle begin, const math::sfpi::Batch&) override;
    template <typename Word>
    void arrive(Followed& followed, const Hart<Word>& hart, uint32_t image, Cycle time);
    void read_trace();
    void read_on_grid(const TraceEvent& event, Followed& followed);
    void read_on_x280(const TraceEvent& event, Followed& followed);
    void read_on_dispatcher(const TraceEvent& event);
    Load load_until(Cycle end);
    void use_unit(const TraceEvent& event, Followed& followed, Unit unit);
    bool had_work(const Core& core) const;

    Machine& machine_;
    const Cycle failed_at_;
    std::vector<Followed> cpus_, x280_cores_;
    std::vector<SingleStep> steps_{machine_.program.image_count()};  // by image
    Load load_, load_of_commands_;                    // up to now, and up to the last command's end
    std::unordered_map<uint64_t, bool> dram_writes_;  // whether each transfer in flight is one
    Range commands_{kNever, 0};
    uint64_t in_flight_ = 0;
};

}  // namespace km::profile
