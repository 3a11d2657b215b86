// Replays a run, and keeps the history of one core or cluster. So that a history has a bounded
// size, the run is cut into chapters, and only the one that is wanted is kept.
#pragma once

#include "card/debug/history.hpp"
#include "card/debug/vectors.hpp"
#include "card/replay/replay.hpp"
#include "card/stepper.hpp"
#include "card/x280/threads.hpp"

namespace km::debug {

class Recorder final : private Attendant {
public:
    struct Chapter {
        std::vector<std::vector<uint8_t>> reached;  // by track and instruction
        Cycle end = 0;
    };

    Recorder(const Journal& journal, uint32_t core_or_cluster, bool threads);

    // False once that chapter or the run has ended.
    bool advance(uint64_t effort, size_t wanted);
    // The wanted chapter, if the run has it.
    std::shared_ptr<History> take() { return std::exchange(finished_, nullptr); }

    Replay replay;
    std::vector<Chapter> chapters;  // those that have ended
    // For each finding, its chapter, and its moment if that chapter was kept.
    std::vector<std::pair<size_t, std::optional<Moment>>> found;
    bool is_over = false;

private:
    struct Follower {
        const Code* code = nullptr;
        SingleStep step;
        Code unreached;  // with a break for each instruction that the chapter has yet to reach
        bool is_calling = false;
        uint32_t callers = 0;
        VectorNotes vectors;
    };

    Stop run(Cpu& cpu, Bus& bus, Cycle until) override;
    Stop run(x280::Core& core, Bus& bus, Cycle until) override;
    void on_sfpi_issued(const Cpu& cpu, Cycle, const math::sfpi::Batch& batch) override;
    void on_sfpi_run(const Cpu& cpu, const math::sfpi::Batch& batch,
                     std::span<const math::sfpi::Vector> made) override;
    template <typename AnyCpu>
    Stop attend(AnyCpu& cpu, Bus& bus, Cycle until);
    template <typename AnyCpu>
    Stop skim(AnyCpu& cpu, Bus& bus, Cycle until);
    template <typename AnyCpu>
    Stop record(AnyCpu& cpu, Bus& bus, Cycle until);
    template <typename AnyCpu>
    void catch_up(AnyCpu& cpu);
    template <typename AnyCpu>
    void add_step(const AnyCpu& cpu, uint32_t pc, Cycle time, size_t depth);
    template <typename AnyCpu>
    void add_last_step(AnyCpu& cpu);
    template <typename Visit>
    void for_each_cpu(Visit visit);

    void begin_chapter();
    void end_chapter();
    void peek(uint64_t address, std::span<uint8_t> target);
    uint64_t peek(Range bytes);
    void note_shared(Range bytes, uint8_t marks);
    void note_writes();
    void note_call(Cpu& cpu);
    void note_buffers();
    void note_dest();

    const uint32_t number_;
    const bool threads_;
    Core* core_ = nullptr;
    x280::Cluster* cluster_ = nullptr;
    std::vector<Follower> followers_;
    std::vector<Range> written_;
    size_t wanted_ = 0;
    std::optional<Chapter> chapter_;
    uint64_t work_ = 0;
    std::shared_ptr<History> history_, finished_;
    std::vector<uint8_t> dest_;  // as it was last noted
    bool units_may_differ_ = false;
};

}  // namespace km::debug
