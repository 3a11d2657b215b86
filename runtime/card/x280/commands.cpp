#include "card/x280/commands.hpp"

#include <algorithm>

#include "card/costs.hpp"
#include "card/x280/threads.hpp"
#include "include/komorebi/device/km_command.hpp"

namespace km::x280 {
namespace {

using enum LibraryCall::Order;
constexpr size_t kRingSlots = 16;
constexpr size_t kMostSetAside = 32;

enum Rejection : uint32_t { kBadHandler = 1, kBadGroup = 2, kQueueFull = 9, kNoRoom = 11 };

// From a km_command_t as kmx.h lays it out.
Command command_in(const std::array<uint32_t, 16>& words) {
    const uint32_t flags = words[1] >> 8;
    Command command;
    command.handler = words[1] & 0xFF;
    command.exclusive = flags & KM_FLAG_EXCLUSIVE;
    command.wants_result = flags & KM_FLAG_RESULT;
    command.queued = flags & KM_FLAG_QUEUE;
    command.first = command.queued ? 0 : words[2] & 0xFFFF;
    command.count = words[2] >> 16;
    for (size_t at = 3, next = 0; at < words.size(); ++at) {
        if (at % 4 != 0) command.words[next++] = words[at];
    }
    return command;
}

std::optional<Rejection> flaw_in(const Command& command) {
    if (command.handler > KM_HANDLER_USER_MAX) return kBadHandler;
    if (command.count == 0 || command.cores().end > kCores) return kBadGroup;
    return std::nullopt;
}

void submit(Threads& threads, Core& core) {
    if (core.index != 0) return core.answer(core.cluster->misused());
    const std::optional<uint32_t> handle = threads.commands.submit(core, core.argument(0));
    if (handle && core.argument(1) && core.state == Core::kRunning) {
        core.cluster->memory.store(core, core.argument(1), &*handle, sizeof *handle);
    }
    core.answer(handle ? KMX_OK : KMX_FULL);
}

void give(Threads& threads, Core& core, std::deque<kmx_event>& from,
          std::deque<kmx_event>::iterator which, uint64_t address) {
    threads.commands.hand_over(core, *which, address);
    from.erase(which);
    core.answer(KMX_OK);
}

void wait(Threads& threads, Core& core) {
    Cluster& cluster = *core.cluster;
    if (core.index != 0) return core.answer(cluster.misused());
    auto& events = cluster.ring.events;
    auto& set_aside = cluster.ring.set_aside;
    const uint32_t handle = core.argument(0);
    if (const auto found = std::ranges::find(set_aside, handle, &kmx_event::handle);
        found != set_aside.end()) {
        return give(threads, core, set_aside, found, core.argument(2));
    }
    for (; !events.empty(); events.pop_front()) {
        if (events.front().kind == KMX_EVENT_WAKE) continue;
        if (events.front().handle == handle) {
            return give(threads, core, events, events.begin(), core.argument(2));
        }
        if (set_aside.size() == kMostSetAside) return core.answer(KMX_FULL);
        set_aside.push_back(events.front());
    }
    core.made_progress();
    if (const int status = cluster.interruption()) return core.answer(cluster.cut_short(status));
    const uint64_t ticks = core.argument(1);
    if (core.time / kCyclesPerTick >= ticks) return core.answer(cluster.cut_short(KMX_LATE));
    const bool comes_first = ticks < to_own(cluster.deadline) / kCyclesPerTick;
    threads.block(core, Waiting::kEvent, comes_first ? to_card(ticks * kCyclesPerTick) : kNever);
}

void poll(Threads& threads, Core& core) {
    if (core.index != 0) return core.answer(core.cluster->misused());
    CommandRing& ring = core.cluster->ring;
    auto& from = ring.set_aside.empty() ? ring.events : ring.set_aside;
    core.probe.saw_poll(IdleProbe::kEvents);
    if (from.empty()) return core.answer(KMX_NONE);
    give(threads, core, from, from.begin(), core.argument(0));
}

const LibraryCall kCommandCalls[]{
    {kKmxSubmit, kInOrder, cost::x280::kSubmit, submit},
    {kKmxWait, kInOrder, cost::x280::kLook, wait},
    {kKmxPoll, kInOrder, cost::x280::kLook, poll},
};

}  // namespace

std::optional<uint32_t> Commands::submit(Core& core, uint64_t address) {
    Cluster& cluster = *core.cluster;
    CommandRing& ring = cluster.ring;
    std::array<uint32_t, 16> words;
    if (ring.waiting.size() == kRingSlots) return std::nullopt;
    if (!cluster.memory.load(core, address, words.data(), sizeof words)) return std::nullopt;
    Command command = command_in(words);
    command.cluster = cluster.number;
    command.handle = cluster.number * kHandlesOfCluster + ++ring.handles;
    outstanding_[command.handle] = {threads_.place_of(core), core.now()};
    threads_.machine.tell<&Observer::on_thread_submit>(core, command, flaw_in(command).has_value());
    ring.waiting.push_back({command, core.now() + to_card(cost::x280::kRingNotice)});
    ring.last_submit = core.now();
    if (ring.waiting.size() == 1) plan(cluster, core.now());
    core.made_progress();
    return ring.handles;
}

void Commands::plan(Cluster& cluster, Cycle earliest) {
    threads_.at(std::max(earliest, cluster.ring.waiting.front().noticed), cluster,
                [](Threads& threads, Cluster& due) { threads.commands.take_next(due); });
}

void Commands::take_next(Cluster& cluster) {
    Machine& machine = threads_.machine;
    Dispatcher& dispatcher = machine.dispatcher;
    if (dispatcher.free_at() > machine.now()) return plan(cluster, dispatcher.free_at());
    CommandRing& ring = cluster.ring;
    const Command command = ring.waiting.front().command;
    if (ring.waiting.size() == kRingSlots) threads_.notify(cluster.cores[0], machine.now());
    ring.waiting.pop_front();
    if (grid_is_dead_) {
        conclude(command.handle, KM_EVENT_TIMEOUT, command.first);
    } else if (const auto flaw = flaw_in(command)) {
        conclude(command.handle, KM_EVENT_REJECTED, *flaw);
    } else if (dispatcher.has_room_for(command)) {
        dispatcher.take_from_thread(command);
    } else {
        conclude(command.handle, KM_EVENT_REJECTED, command.queued ? kQueueFull : kNoRoom);
        ring.wants_room = command;
    }
    if (!ring.waiting.empty()) plan(cluster, machine.now() + to_card(cost::x280::kRefusal));
}

void Commands::completed(const Command& command) {
    if (command.cluster != 0) {
        conclude(command.handle, KM_EVENT_DONE, command.first | (command.sequence & 0xFFFF) << 8,
                 command.wants_result ? std::optional(command.result) : std::nullopt);
    }
    for (Cluster& cluster : threads_.clusters) {
        auto& wanted = cluster.ring.wants_room;
        if (!wanted || !threads_.machine.dispatcher.has_room_for(*wanted)) continue;
        wanted.reset();
        send(cluster, {0, KMX_EVENT_WAKE});
    }
}

void Commands::time_out_all() {
    grid_is_dead_ = true;
    while (!outstanding_.empty()) {
        const Command* command = threads_.machine.dispatcher.find(outstanding_.begin()->first);
        conclude(outstanding_.begin()->first, KM_EVENT_TIMEOUT, command ? command->first : 0);
    }
}

void Commands::conclude(uint64_t handle, uint32_t kind, uint32_t auxiliary,
                        std::optional<uint32_t> result) {
    const auto entry = outstanding_.extract(handle);
    if (entry.empty()) return;
    const Cycle submitted = std::min(entry.mapped().submitted, threads_.machine.now());
    const uint32_t ticks = to_own(threads_.machine.now() - submitted) / kCyclesPerTick;
    send(*threads_.find(handle / kHandlesOfCluster),
         {uint32_t(handle % kHandlesOfCluster), kind, auxiliary, result.value_or(ticks)});
}

void Commands::send(Cluster& cluster, kmx_event event) {
    returning_.push_back({cluster.number, event});
    threads_.at(threads_.machine.now() + to_card(cost::x280::kEventReturn), cluster,
                [](Threads& threads, Cluster&) { threads.commands.receive(); });
}

void Commands::receive() {
    const auto [number, event] = returning_.front();
    returning_.pop_front();
    Cluster& cluster = *threads_.find(number);
    if (event.handle != 0 && event.handle == cluster.port_run.handle) {
        cluster.port_run.event = event;
    } else {
        cluster.ring.events.push_back(event);
    }
    cluster.ring.last_arrival = threads_.machine.now();
    threads_.notify(cluster.cores[0], threads_.machine.now());
}

void Commands::hand_over(Core& core, const kmx_event& event, uint64_t address) {
    Cluster& cluster = *core.cluster;
    threads_.machine.tell<&Observer::on_thread_event>(
        core, cluster.number * kHandlesOfCluster + event.handle);
    timeout_heard_ |= event.kind == KM_EVENT_TIMEOUT;
    cluster.ring.last_event = cluster.ring.last_arrival - to_card(cost::x280::kEventReturn);
    core.time += cost::x280::kReadMessage;
    core.made_progress();
    if (address) cluster.memory.store(core, address, &event, sizeof event);
}

const Place* Commands::submitter(uint64_t handle) const {
    const auto found = outstanding_.find(handle);
    return found == outstanding_.end() ? nullptr : &found->second.place;
}

}  // namespace km::x280
