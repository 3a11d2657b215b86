// The CPUs' loads and stores. Each is a use of a flag, or an access that may race.
#pragma once

#include "card/rules/races/accesses.hpp"
#include "card/rules/races/flags.hpp"
#include "card/rules/races/polls.hpp"
#include "card/x280/cluster_memory.hpp"

namespace km::races {

class LoadsAndStores final : public AccessObserver {
public:
    LoadsAndStores(Machine& machine, Causality& causality, Accesses& accesses, Flags& flags,
                   Doubts& doubts, Reporter& reporter)
        : machine_(machine),
          causality_(causality),
          accesses_(accesses),
          flags_(flags),
          doubts_(doubts),
          reporter_(reporter) {}

    void on_load_or_store(Cpu& cpu, const BusRequest& request) override;
    void on_load_or_store(x280::Core& core, const BusRequest& request) override;

private:
    // What one CPU last did at one instruction. A loop mostly does the same again, further on.
    struct Seat {
        uint64_t key = 0;
        uint64_t stretch = 0;
        uint64_t address = 0;
        Shadow::Page* page =
            nullptr;      // of that address; null if the step below is not to be repeated
        Count steps = 0;  // that the CPU had taken by then
        Accesses::Step step;
        uint32_t repeats = 0;  // at the same address
        Site site = kNoSite;
        DeedId deed = 0;
        bool is_in_run = false;  // then its deed serves only at the same place in a line
        bool is_atomic = false;  // a load or a store, by the fence that goes with it
    };
    // Accesses at evenly spaced instructions to neighbouring bytes, as an unrolled loop makes them.
    struct Run {
        uint64_t stretch = 0;
        Site caller = kNoSite;
        uint64_t pc = 0, address = 0;  // of the last
        uint64_t spacing = 0;
        uint32_t length = 0;
        DeedId deed = 0;
    };
    struct Seats {
        std::array<Seat, 128> by_pc;
        std::array<Run, 2> runs;  // of loads, and of stores
    };

    template <typename AnyCpu>
    void use(AnyCpu& cpu, Actor& actor, Space space, uint64_t address, const BusRequest& request);
    template <typename AnyCpu>
    void use_afresh(AnyCpu& cpu, Actor& actor, Seat& seat, Space space, uint64_t address,
                    const BusRequest& request);
    template <typename AnyCpu>
    void find_deed(const AnyCpu& cpu, Actor& actor, Seat& seat, uint64_t address,
                   const BusRequest& request);
    template <typename AnyCpu>
    void take_seat(const AnyCpu& cpu, Seat& seat, uint64_t key, const BusRequest& request);
    template <typename AnyCpu>
    void use_flag(AnyCpu& cpu, Actor& actor, Space space, uint64_t address,
                  const BusRequest& request, bool is_poll);
    template <typename AnyCpu>
    void poll(AnyCpu& cpu, Actor& actor, Flag& flag, uint64_t word);
    void overwrite_flag(Cpu& cpu, Range bytes);
    bool is_filled_by(Actor& actor, Space space, uint64_t address);

    Machine& machine_;
    Causality& causality_;
    Accesses& accesses_;
    Flags& flags_;
    Doubts& doubts_;
    Reporter& reporter_;

    std::array<std::unique_ptr<Seats>, Causality::kActors> seats_;
    PollingSites sites_;
    std::array<const x280::Area*, x280::kClusters> last_areas_{};
};

}  // namespace km::races
