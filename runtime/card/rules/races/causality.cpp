#include "card/rules/races/causality.hpp"

#include "card/compute/engine.hpp"
#include "card/rules/watch.hpp"
#include "card/x280/threads.hpp"

namespace km::races {
namespace {

const Watch<Causality> kCausality{Watcher::kCausality};

constexpr uint32_t kSlotsOfLane = 5;
static_assert(kRoles + 2 * kNocs * kSlotsOfLane <= Home::kSlots);
constexpr uint32_t kSources = kBuffers, kDest = kBuffers + 1, kFirstSignal = kBuffers + 2;
constexpr size_t kLettersKept = 64;

uint32_t cell_of(const PortLetter& letter) { return letter.tensix * 2 + letter.cell; }

uint32_t handover_for(Registers registers) {
    const bool is_dest = registers == Registers::kFullDest || registers == Registers::kEmptyDest;
    return is_dest ? kDest : kSources;
}

bool is_full(Registers registers) {
    return registers == Registers::kFullSources || registers == Registers::kFullDest;
}

void learn_fetched(Actor& mover, Tagged& tagged) {
    if (!tagged.fetched.empty()) mover.learn(Clock(tagged.fetched, std::nullopt));
    tagged.fetched.clear();
}

}  // namespace

Causality::Causality(Machine& owner) : Observer(owner), commands_(slots_, owner.options) {
    actors_.reserve(kActors);
    for (uint32_t number = 0; number < homes_.size(); ++number) {
        homes_[number].number = number;
        const uint32_t cpus = number < kCores ? uint32_t{kRoles} : x280::kClusterCores;
        for (uint32_t place = 0; place < cpus; ++place) {
            actors_.emplace_back(slots_, homes_[number], place);
        }
    }
}

Actor& Causality::actor_of(const x280::Core& core) {
    return actor_of_thread(core.cluster->number, core.index);
}

// Transfers.

Stream& Causality::stream_of(const Transfer& transfer, Node node) {
    auto& streams = lane_of(transfer).streams[transfer.channel];
    return streams[node.index + (node.kind == Node::kBank ? kCores : 0)];
}

void Causality::on_transfer(const Transfer& transfer) {
    const Cpu& cpu = *transfer.cpu;
    Actor& actor = actor_of(cpu);
    Lane& lane = lane_of(transfer);
    Home& home = homes_[cpu.core->index];
    const uint32_t first = kRoles + (cpu.role * kNocs + transfer.noc) * kSlotsOfLane;
    Flight& flight = flight_of(transfer);
    flight.transfer = &transfer;
    flight.issued = actor.step();
    flight.tagged = &lane.tagged.try_emplace(transfer.id, Tagged{transfer.id}).first->second;
    if (transfer.kind == Transfer::kRead) {
        lane.read = slots_.in(home, first);
        lane.wrong_barrier = kNoSite;
        flight.number = ++lane.reads;
        return;
    }
    flight.number = ++lane.writes;
    if (transfer.kind == Transfer::kAtomic) {
        if (machine.options.plain) lane.heard = slots_.in(home, first + 1);
    } else {
        lane.landed = slots_.in(home, first + 2);
        (transfer.posted ? lane.posted_sent : lane.sent) =
            slots_.in(home, first + 3 + transfer.posted);
        (transfer.posted ? lane.last_posted : lane.last_unposted) = flight.number;
    }
    flight.carried = actor.tell();
    if (transfer.kind == Transfer::kWrite) actor.remember();
}

void Causality::on_issued(const Transfer& transfer) {
    if (transfer.nodes.empty()) return;
    const bool is_small = transfer.bytes <= kMostSignalBytes;
    const Node first = transfer.nodes.front();
    if (transfer.kind == Transfer::kRead) {
        if (is_small && first.kind == Node::kCore) utter(first.index);
        return;
    }
    if (is_small || first.kind == Node::kCore) utter(transfer.cpu->core->index);
    if (is_small) lane_of(transfer).last_signal = flight_of(transfer).number;
}

void Causality::utter(uint32_t core) {
    ++utterances_[core];
    for (auto& lanes : lanes_[core]) {
        for (Lane& lane : lanes) lane.acknowledged_when_heard = lane.acknowledged;
    }
}

void Causality::on_barrier_passed(Cpu& cpu, abi::Barrier barrier, uint32_t noc) {
    Actor& actor = actor_of(cpu);
    Lane& lane = lane_of(cpu.core->index, cpu.role, noc);
    if (barrier == abi::kReads) {
        actor.learn(Moment{lane.read, lane.reads});
        for (auto& [id, tagged] : lane.tagged) learn_fetched(actor, tagged);
        return;
    }
    if (!actor.clock().knows({lane.read, lane.reads})) lane.wrong_barrier = machine.site_of(cpu);
    if (barrier == abi::kAtomics) return;
    lane.flushed = lane.writes;
    actor.learn(Moment{barrier == abi::kPostedFlush ? lane.posted_sent : lane.sent, lane.writes});
    if (barrier != abi::kWrites) return;
    actor.learn(Moment{lane.landed, lane.writes});
    lane.acknowledged = lane.writes;
}

void Causality::on_id_barrier_passed(Cpu& cpu, abi::IdBarrier barrier, uint32_t noc, uint32_t id) {
    Actor& actor = actor_of(cpu);
    Lane& lane = lane_of(cpu.core->index, cpu.role, noc);
    Tagged& tagged = lane.tagged.try_emplace(id, Tagged{id}).first->second;
    lane.id_barrier = machine.site_of(cpu);
    lane.id_awaited = id;
    const auto learn = [&](Slot& slot, Count last) {
        if (last == 0) return;
        if (slot.index == 0) slot = slots_.apart();
        actor.learn(Clock(), {slot, last});
    };
    learn(tagged.sent, lane.last_unposted);
    if (barrier == abi::kUntilSent) return learn(tagged.posted_sent, lane.last_posted);
    learn(tagged.read, lane.reads);
    learn(tagged.landed, lane.last_unposted);
    learn_fetched(actor, tagged);
}

// Buffers and registers.

void Causality::Moves::add(Actor& mover, uint32_t pages, uint32_t most_kept) {
    if (pages == 0) return;
    // A later move stands for one that nobody waited for.
    if (moves_.size() - first_ > most_kept) {
        const int64_t before = moves_[first_].before;
        moves_[++first_].before = before;
    }
    if (first_ > moves_.size() / 2) {
        moves_.erase(moves_.begin(), moves_.begin() + std::exchange(first_, 0));
    }
    moves_.push_back({total_, mover.tell()});
    total_ += pages;
}

void Causality::Moves::await(Actor& waiter, int64_t needed) {
    for (size_t at = first_; at < moves_.size() && moves_[at].before < needed; first_ = at++) {
        waiter.learn(moves_[at].known);
    }
}

Causality::Handover& Causality::handover_of(const Cpu& cpu, uint32_t which) {
    auto& all = handovers_[cpu.core->index];
    if (!all) all = std::make_unique<Handovers>();
    return (*all)[which];
}

void Causality::on_buffer_call(Cpu& cpu, BufferCall call, uint32_t buffer, uint32_t pages) {
    const BufferSpec* spec = cpu.part().buffer(buffer);
    if (!spec || (call != BufferCall::kPush && call != BufferCall::kPop)) return;
    Handover& handover = handover_of(cpu, buffer);
    Moves& moves = call == BufferCall::kPush ? handover.pushes : handover.pops;
    moves.add(actor_of(cpu), pages, spec->pages + 1);
}

void Causality::on_granted(Cpu& cpu, BufferCall call, uint32_t buffer, uint32_t pages) {
    auto& [pushes, pops] = handover_of(cpu, buffer);
    if (call == BufferCall::kWait) return pushes.await(actor_of(cpu), pops.total() + pages);
    pops.await(actor_of(cpu), pushes.total() + pages - cpu.part().buffers[buffer].pages);
}

void Causality::on_pages_counted(Cpu& cpu, uint32_t buffer) {
    auto& [pushes, pops] = handover_of(cpu, buffer);
    pushes.count(actor_of(cpu));
    pops.count(actor_of(cpu));
}

void Causality::on_registers_given(Cpu& cpu, Registers registers) {
    constexpr uint32_t kMostKept = 3;
    Handover& handover = handover_of(cpu, handover_for(registers));
    (is_full(registers) ? handover.pushes : handover.pops).add(actor_of(cpu), 1, kMostKept);
}

void Causality::on_registers_taken(Cpu& cpu, Registers registers) {
    const uint32_t which = handover_for(registers);
    auto& [pushes, pops] = handover_of(cpu, which);
    if (is_full(registers)) return pushes.await(actor_of(cpu), pops.total() + 1);
    const Engine& engine = engine_of(machine, *cpu.core);
    const int64_t parts = which == kDest ? engine.dest.parts : engine.banks.size();
    pops.await(actor_of(cpu), pushes.total() + 1 - parts);
}

void Causality::on_signal(Cpu& cpu, uint32_t channel) {
    constexpr uint32_t kMostKept = 16;
    handover_of(cpu, kFirstSignal + channel).pushes.add(actor_of(cpu), 1, kMostKept);
}

void Causality::on_signal_seen(Cpu& cpu, uint32_t channel, uint64_t count) {
    handover_of(cpu, kFirstSignal + channel).pushes.await(actor_of(cpu), count);
}

// Commands.

void Causality::on_command_awaited(Cpu& cpu) {
    if (machine.ending()) return actor_of(cpu).learn(commands_.all_over());
    commands_.loaded(actor_of(cpu).tell());
    utter(cpu.core->index);
}

void Causality::on_return(Cpu& cpu) {
    if (!machine.options.plain && cpu.commands_taken == 0) commands_.loaded(actor_of(cpu).tell());
}

void Causality::on_command_issued(const Command& command) {
    commands_.issued(command);
    pass_on_reports();
}

void Causality::on_command_taken(Cpu& cpu, const Command& command) {
    Actor& actor = actor_of(cpu);
    actor.learn(commands_.given_with(command.handle));
    actor.end_stretch();
}

void Causality::on_body_finished(Cpu& cpu, bool) {
    commands_.outcome_of(cpu.command).add(actor_of(cpu).tell());
}

// A core's report waits for its writes to land.
void Causality::on_core_reported(Core& core, const Command& command) {
    Counts& outcome = commands_.outcome_of(command.handle);
    for (auto& lanes : lanes_[core.index]) {
        for (const Lane& lane : lanes) {
            for (const Slot slot : {lane.sent, lane.posted_sent, lane.landed}) {
                outcome.raise({slot, lane.writes});
            }
        }
    }
}

void Causality::on_command_complete(const Command& command) {
    commands_.completed(command);
    completed_ = completed_.hull(command.cores());
}

void Causality::pass_on_reports() {
    for (uint32_t core = completed_.begin; core < completed_.end; ++core) utter(core);
    completed_ = {};
}

// X280 threads.

void Causality::on_thread_submit(x280::Core& core, const Command& command, bool rejected) {
    if (!rejected) commands_.submitted(command, actor_of(core).tell());
}

void Causality::on_thread_event(x280::Core& core, uint64_t handle) {
    actor_of(core).learn(commands_.thread_saw(handle));
}

void Causality::on_parallel(x280::Core& core, ParallelStep step) {
    x280::Cluster& cluster = *core.cluster;
    Actor& actor = actor_of(core);
    const auto learn_from_cores_of = [&](const x280::Cluster& other) {
        for (const x280::Core& worker : other.cores) actor.learn(actor_of(worker).tell());
    };
    switch (step) {
        case ParallelStep::kForkAll: jobs_[cluster.number] = actor.tell(); return;
        case ParallelStep::kTakeJob: return actor.learn(jobs_[cluster.lead->number]);
        case ParallelStep::kFork:
            for (const x280::Core& worker : cluster.cores) actor_of(worker).learn(actor.tell());
            return;
        case ParallelStep::kJoin:
            learn_from_cores_of(cluster);
            for (const x280::Cluster& other : x280::Threads::of(machine)->clusters) {
                const bool has_served = other.lead == &cluster && other.parallel.serves;
                if (has_served) learn_from_cores_of(other);
            }
    }
}

void Causality::post(Letters& letters, const PortLetter& letter, Actor& sender) {
    if (letters.size() == kLettersKept) letters.erase(letters.begin());
    letters[letter.sequence] = sender.tell();
}

void Causality::read(Letters& letters, const PortLetter& letter, Actor& receiver) {
    const auto found = letters.lower_bound(letter.sequence);
    if (found == letters.end()) return;
    receiver.learn(found->second);
    letters.erase(letters.begin(), found);
}

void Causality::on_port_send(Cpu& cpu, const PortLetter& letter) {
    post(to_threads_[cell_of(letter)], letter, actor_of(cpu));
    has_roundabout_news = true;
    utter(cpu.core->index);
}

void Causality::on_thread_received(x280::Core& core, const PortLetter& letter) {
    read(to_threads_[cell_of(letter)], letter, actor_of(core));
}

void Causality::on_thread_send(x280::Core& core, const PortLetter& letter) {
    post(to_kernels_[cell_of(letter)], letter, actor_of(core));
}

void Causality::on_port_received(Cpu& cpu, const PortLetter& letter) {
    read(to_kernels_[cell_of(letter)], letter, actor_of(cpu));
    pass_on_reports();
}

}  // namespace km::races
