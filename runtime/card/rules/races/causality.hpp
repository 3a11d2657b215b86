// What each CPU knows. It learns only by observing: a barrier, a hand-over, a command, a message.
// Flags in memory pass knowledge too, and have a file of their own.
#pragma once

#include <map>
#include <unordered_map>

#include "card/machine.hpp"
#include "card/rules/races/actor.hpp"
#include "card/rules/races/command_order.hpp"
#include "card/x280/setup.hpp"

namespace km::races {

// One lane's writes to one place on one channel. They land in order.
struct Stream {
    Slot seen;  // made when a signal first has to vouch for them
    Count last_data = 0, last_signal = 0;
};

// The transfers of one lane that carry one transaction id.
struct Tagged {
    uint32_t id = 0;
    // What a barrier on this id tells the mover. They count as the lane's slots of those names do,
    // and are made by the first such barrier.
    Slot read, sent, posted_sent, landed;
    Counts fetched;  // what the flags that it is reading will tell it
};

// One mover's use of one NoC. Its reads are numbered, and so are its writes and increments.
struct Lane {
    bool has_writes_unknown_to(const Clock& known) const {
        return std::max(last_posted, last_unposted) > known[landed];
    }

    Count reads = 0, writes = 0;
    // What a barrier or a flush tells the mover. Each is made when it is first needed.
    Slot read, sent, posted_sent, landed;
    Slot heard;  // by somebody, who saw one of its signals

    Count last_signal = 0;  // the last write that was small enough to be one
    Count last_posted = 0, last_unposted = 0;
    Count flushed = 0;  // by a flush of either kind
    Count acknowledged = 0, acknowledged_when_heard = 0;
    Site wrong_barrier = kNoSite;  // one of another kind, since the last read
    Site id_barrier = kNoSite;     // the last on one id, which was `id_awaited`
    uint32_t id_awaited = 0;
    std::map<uint32_t, Tagged> tagged;
    std::map<uint32_t, std::array<Stream, kCores + kBanks>> streams;  // by channel
};

// A transfer, from its issue to its landing.
struct Flight {
    const Transfer* transfer = nullptr;  // null once it has landed
    Count number = 0;                    // in its lane
    Tagged* tagged = nullptr;
    Moment issued;
    Clock carried;  // what a write's sender knew
};

// A moment of a CPU, for a rule that will ask who knows of it.
struct Milestone {
    Moment moment;
    uint32_t core = 0;
    uint64_t utterances = 0;
};

// It is told first, so rules see what is known once a thing has happened.
class Causality final : public Observer {
public:
    static constexpr uint32_t kMostSignalBytes = 64;
    static constexpr uint32_t kActors = kCores * kRoles + x280::kClusters * x280::kClusterCores;

    explicit Causality(Machine& owner);

    Actor& actor_at(const Place& place) {
        return place.on_grid() ? actors_[place.core * kRoles + place.role]
                               : actor_of_thread(place.role - kRoles, place.core);
    }
    Actor& actor_of_thread(uint32_t cluster, uint32_t core) {
        return actors_[kCores * kRoles + cluster * x280::kClusterCores + core];
    }
    Actor& actor_of(const Cpu& cpu) { return actors_[cpu.core->index * kRoles + cpu.role]; }
    Actor& actor_of(const x280::Core& core);
    uint32_t number_of(const Actor& actor) const { return &actor - actors_.data(); }
    void end_all_stretches() {
        for (Actor& actor : actors_) actor.end_stretch();
    }
    Lane& lane_of(uint32_t core, Role mover, uint32_t noc) { return lanes_[core][mover][noc]; }
    Lane& lane_of(const Transfer& transfer) {
        return lane_of(transfer.cpu->core->index, transfer.cpu->role, transfer.noc);
    }
    Stream& stream_of(const Transfer& transfer, Node node);
    Flight& flight_of(const Transfer& transfer) { return flights_[&transfer]; }
    Moment seen(Stream& stream, Count number) {
        if (stream.seen.index == 0) stream.seen = slots_.apart();
        return {stream.seen, number};
    }

    Milestone mark(const Cpu& cpu) {
        const uint32_t core = cpu.core->index;
        return {actor_of(cpu).step(), core, utterances_[core]};
    }
    bool sender_knew(const Transfer& write, const Milestone& milestone) {
        return flight_of(write).carried.knows(milestone.moment);
    }
    // Its core has sent something since. Nobody waited for that, but it may have ordered things.
    bool may_have_been_heard(const Milestone& milestone) const {
        return utterances_[milestone.core] != milestone.utterances;
    }

    // News has gone by some way other than a small write or an increment to a core's L1. What
    // rests on such news is only ever a warning, because the first release did not follow it.
    bool has_roundabout_news = false;

    void on_transfer(const Transfer& transfer) override;
    void on_issued(const Transfer& transfer) override;
    void on_landed(const Transfer& transfer) override { flight_of(transfer).transfer = nullptr; }
    void on_barrier_passed(Cpu& cpu, abi::Barrier barrier, uint32_t noc) override;
    void on_id_barrier_passed(Cpu& cpu, abi::IdBarrier barrier, uint32_t noc, uint32_t id) override;

    void on_buffer_call(Cpu& cpu, BufferCall call, uint32_t buffer, uint32_t pages) override;
    void on_granted(Cpu& cpu, BufferCall call, uint32_t buffer, uint32_t pages) override;
    void on_pages_counted(Cpu& cpu, uint32_t buffer) override;
    void on_registers_given(Cpu& cpu, Registers registers) override;
    void on_registers_taken(Cpu& cpu, Registers registers) override;
    void on_signal(Cpu& cpu, uint32_t channel) override;
    void on_signal_seen(Cpu& cpu, uint32_t channel, uint64_t count) override;

    void on_command_submitted(const Command& command) override { commands_.submitted(command); }
    void on_command_awaited(Cpu& cpu) override;
    void on_command_issued(const Command& command) override;
    void on_command_taken(Cpu& cpu, const Command& command) override;
    void on_body_finished(Cpu& cpu, bool reports) override;
    void on_core_reported(Core& core, const Command& command) override;
    void on_command_complete(const Command& command) override;
    void on_host_saw(uint64_t handle) override { commands_.host_saw(handle); }
    void on_return(Cpu& cpu) override;

    void on_thread_submit(x280::Core& core, const Command& command, bool rejected) override;
    void on_thread_event(x280::Core& core, uint64_t handle) override;
    void on_parallel(x280::Core& core, ParallelStep step) override;
    void on_port_send(Cpu& cpu, const PortLetter& letter) override;
    void on_port_received(Cpu& cpu, const PortLetter& letter) override;
    void on_thread_send(x280::Core& core, const PortLetter& letter) override;
    void on_thread_received(x280::Core& core, const PortLetter& letter) override;

private:
    // The pushes or the pops of a buffer, each with what its CPU knew.
    class Moves {
    public:
        int64_t total() const { return total_; }
        void add(Actor& mover, uint32_t pages, uint32_t most_kept);
        // Only the moves that made up `needed` pages: later ones need not have happened yet.
        void await(Actor& waiter, int64_t needed);
        void count(Actor& counter) const {
            if (!moves_.empty()) counter.learn(moves_.back().known);
        }

    private:
        struct Move {
            int64_t before;
            Clock known;
        };
        std::vector<Move> moves_;
        size_t first_ = 0;
        int64_t total_ = 0;
    };
    struct Handover {
        Moves pushes, pops;
    };
    // A core's buffers, then its source registers, then dest, then its signals.
    using Handovers = std::array<Handover, kBuffers + 2 + kSignalChannels>;
    // The last few messages through one cell of a port.
    using Letters = std::map<uint32_t, Clock>;

    Handover& handover_of(const Cpu& cpu, uint32_t which);
    void utter(uint32_t core);
    void pass_on_reports();
    static void post(Letters& letters, const PortLetter& letter, Actor& sender);
    static void read(Letters& letters, const PortLetter& letter, Actor& receiver);

    Slots slots_;
    std::array<Home, kCores + x280::kClusters> homes_;
    std::vector<Actor> actors_;
    std::array<std::array<std::array<Lane, kNocs>, 2>, kCores> lanes_;
    std::unordered_map<const Transfer*, Flight> flights_;  // the NoC reuses its transfers
    std::array<std::unique_ptr<Handovers>, kCores> handovers_;
    std::array<uint64_t, kCores> utterances_{};
    Range completed_;  // the cores whose reports the dispatcher has yet to pass on
    CommandOrder commands_;
    std::array<Clock, x280::kClusters> jobs_;  // by the cluster that gave it
    std::map<uint32_t, Letters> to_threads_, to_kernels_;
};

}  // namespace km::races
