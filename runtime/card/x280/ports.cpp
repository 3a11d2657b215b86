#include "card/x280/ports.hpp"

#include <cstring>

#include "card/costs.hpp"
#include "card/hold_up.hpp"
#include "card/x280/activity.hpp"
#include "card/x280/threads.hpp"

namespace km::x280 {
namespace {

using enum LibraryCall::Order;
constexpr Cycle kFlight = to_card(cost::x280::kFlight);
constexpr uint32_t kOpensPerLook = 4;

void count_cores(Threads& threads, Core& core) {
    core.answer(threads.ports.declared() ? kCores : 0);
}

void name_owner(Threads& threads, Core& core) {
    const Core* server =
        core.argument(0) < kCores ? threads.ports.of(core.argument(0)).server : nullptr;
    core.answer(server && server->cluster == core.cluster ? int64_t{server->index} : -1);
}

template <auto kMember, auto... kMore>
void on_ports(Threads& threads, Core& core) {
    (threads.ports.*kMember)(core, kMore...);
}

constexpr void (Ports::*kSend)(Core&, uint32_t) = &Ports::send;
const LibraryCall kPortCalls[]{
    {kKmxPortCores, kAnyTime, 0, count_cores},
    {kKmxPortOwner, kAnyTime, 0, name_owner},
    {kKmxPortOpen, kInOrder, cost::x280::kPortOpen, on_ports<&Ports::open>},
    {kKmxPortTold, kInOrder, cost::x280::kLook, on_ports<&Ports::look, kTellCell>},
    {kKmxPortAsked, kInOrder, cost::x280::kLook, on_ports<&Ports::look, kAskCell>},
    {kKmxPortTell, kInOrder, cost::x280::kSend, on_ports<kSend, kTellCell>},
    {kKmxPortAnswer, kInOrder, cost::x280::kSend, on_ports<kSend, kAskCell>},
};

// A program with no thread has ports too, all unserved.
template <void (Ports::*kMember)(Cpu&)>
void for_movers(Machine& machine, Cpu& cpu) {
    if (!is_mover(cpu.role)) return machine.trap(cpu, {Trap::kNoSuchCall, cpu.argument(7)});
    (machine.unit<Threads>().ports.*kMember)(cpu);
}

const CallHandler kServed{
    kPortServed, kPrivate, [](Machine& machine, Cpu& cpu) {
        cpu.answer(!!machine.unit<Threads>().ports.of(cpu.core->index).server);
    }};
const CallHandler kSendUp{kPortSend, kActs, for_movers<&Ports::send>};
const CallHandler kReceive{kPortReceive, kPolls, for_movers<&Ports::receive>};

}  // namespace

void Ports::connect(const PortMap& servers) {
    declared_ = true;
    for (uint32_t tensix = 0; tensix < kCores; ++tensix) {
        if (!servers[tensix]) continue;
        const auto [cluster, index] = *servers[tensix];
        ports_[tensix].server = &threads_.find(cluster)->cores[index];
    }
}

Port* Ports::served_by(const Core& core) {
    const uint64_t tensix = core.argument(0);
    return tensix < kCores && ports_[tensix].server == &core ? &ports_[tensix] : nullptr;
}

void Ports::open(Core& core) {
    Cluster& cluster = *core.cluster;
    PortRun& run = cluster.lead->port_run;
    core.probe.saw_poll(IdleProbe::kOpen);
    if (!cluster.parallel.is_port_run || cluster.interruption() || cluster.lead->interruption()) {
        return core.answer(false);
    }
    if (&core == &cluster.lead->cores[0] && !run.noticed) {
        if (run.event) core.made_progress();
        if (++run.opens % kOpensPerLook == 0) {
            core.time += cost::x280::kLook;
            if (run.event) notice_event(core);
        }
    }
    core.answer(!run.noticed || owes_a_sweep(core));
}

void Ports::notice_event(Core& core) {
    if (std::exchange(core.cluster->port_run.noticed, true)) return;
    for (const Cluster& cluster : threads_.clusters) {
        if (cluster.lead == core.cluster) encores_[cluster.number] = {};
    }
    threads_.notify_team(*core.cluster, core.now());
}

// A serving loop stops at the first no, and still expects the kernels' last messages. So while one
// is unread the answer stays yes, for one sweep, even if the loop asks before every look.
bool Ports::owes_a_sweep(Core& core) {
    uint32_t cells = 0;
    bool unread = false;
    for (const Port& port : ports_) {
        if (port.server != &core) continue;
        cells += port.inbound.size();
        unread |= !std::ranges::all_of(port.inbound, &InboundCell::is_handled);
    }
    Encore& encore = encores_[core.cluster->number][core.index];
    if (!unread || encore.looks >= cells || encore.opens == 2 * kCores) return false;
    ++encore.opens;
    core.made_progress();
    return true;
}

void Ports::look(Core& core, uint32_t which) {
    Port* port = served_by(core);
    core.probe.saw_poll(IdleProbe::kPorts);
    if (!port) return core.answer(KMX_BAD);
    if (Encore& encore = encores_[core.cluster->number][core.index]; encore.opens) ++encore.looks;
    InboundCell& cell = port->inbound[which];
    const Message message = cell.at(core.now());
    if (message.sequence == cell.handled) return core.answer(KMX_NONE);
    if (which == kTellCell) {
        cell.handled = message.sequence;
        threads_.machine.unit<Activity>().thread_read_tell(core, core.argument(0), message);
        core.made_progress();
    }
    if (core.now() >= cell.arrival)
        core.last_heard = std::max(core.last_heard, cell.arrival - kFlight);
    threads_.machine.tell<&Observer::on_thread_received>(
        core, PortLetter{uint32_t(core.argument(0)), which, message.sequence});
    core.time += cost::x280::kReadMessage;
    core.cluster->memory.store(core, core.argument(1), &message, sizeof message);
    core.answer(KMX_OK);
}

void Ports::send(Core& core, uint32_t cell) {
    Port* port = served_by(core);
    const bool answers = cell == kAskCell;
    if (!port || (answers && uint32_t(core.argument(1)) == 0)) return core.answer(KMX_BAD);
    Message message{answers ? uint32_t(core.argument(1)) : ++port->tells_sent};
    for (int word = 0; word < 3; ++word) message.words[word] = core.argument(1 + answers + word);
    Activity& activity = threads_.machine.unit<Activity>();
    if (answers) {
        InboundCell& asks = port->inbound[kAskCell];
        asks.handled = message.sequence;
        activity.thread_answered(core, core.argument(0), asks.newest, message);
    } else {
        activity.thread_told(core, core.argument(0), message);
    }
    threads_.machine.tell<&Observer::on_thread_send>(
        core, PortLetter{uint32_t(core.argument(0)), cell, message.sequence});
    port->in_flight.emplace_back(cell, message);
    const auto action = [](Machine& machine, uint64_t tensix) {
        Threads::of(machine)->ports.land(tensix);
    };
    threads_.machine.at(core.now() + kFlight, action, core.argument(0));
    core.last_sent = core.now();
    core.made_progress();
    core.answer(KMX_OK);
}

void Ports::land(uint32_t tensix) {
    Machine& machine = threads_.machine;
    Port& port = ports_[tensix];
    const auto [cell, message] = port.in_flight.front();
    port.in_flight.pop_front();
    port.outbound[cell] = message;
    km::Core& core = machine.cores[tensix];
    ++core.changes;
    machine.wake(core, cell == kTellCell ? WaitKind::kX280Tell : WaitKind::kX280Answer,
                 machine.now());
    machine.wake(core, WaitKind::kSpin, machine.now());
}

void Ports::send(Cpu& cpu) {
    Machine& machine = threads_.machine;
    Port& port = ports_[cpu.core->index];
    if (!port.server) {
        machine.give_up(cpu, {"bad_item", "x280_none"});
        return cpu.answer(0);
    }
    const uint32_t which = cpu.argument(0) == kTellCell ? kTellCell : kAskCell;
    InboundCell& cell = port.inbound[which];
    machine.tell<&Observer::on_port_send>(
        cpu, PortLetter{cpu.core->index, which, cell.newest.sequence + 1});
    cell.before = cell.newest;
    cell.newest = {cell.newest.sequence + 1, {cpu.argument(1), cpu.argument(2), cpu.argument(3)}};
    machine.unit<Activity>().kernel_sent(cpu, *port.server, which, cell.newest);
    cpu.time += cost::kWriteIssue;
    cell.arrival = cpu.time + kFlight;
    threads_.expect(*port.server, cell.arrival);
    hold_up(machine, cpu, {.kind = WaitKind::kWrites, .index = 1}, cpu.time + 2 * kFlight);
    cpu.answer(cell.newest.sequence);
}

void Ports::receive(Cpu& cpu) {
    Machine& machine = threads_.machine;
    Port& port = ports_[cpu.core->index];
    uint8_t* target = cpu.local_at(cpu.argument(2), sizeof(Message));
    if (!target) return machine.trap(cpu, {Trap::kNoSuchMemory, cpu.argument(2), true});
    const bool wants_tell = cpu.argument(0) == kTellCell;
    const Message& message = port.outbound[wants_tell ? kTellCell : kAskCell];
    uint32_t& seen = port.tell_seen[cpu.role];
    if (wants_tell ? message.sequence != seen : message.sequence == cpu.argument(1)) {
        if (wants_tell) {
            seen = message.sequence;
            machine.unit<Activity>().kernel_read_tell(cpu, *port.server, message);
        }
        machine.end_wait(cpu);
        std::memcpy(target, &message, sizeof message);
        machine.tell<&Observer::on_port_received>(
            cpu, PortLetter{cpu.core->index, wants_tell ? kTellCell : kAskCell, message.sequence});
        cpu.time += cost::kL1Load * sizeof message / 4;
        if (wants_tell) cpu.probe.saw_progress(cpu.time);
        return cpu.answer(true);
    }
    if (!cpu.argument(3)) {
        cpu.time += cost::kL1Load;
        return cpu.answer(false);
    }
    const Wait wait{.kind = wants_tell ? WaitKind::kX280Tell : WaitKind::kX280Answer,
                    .patience = 1,
                    .note = !port.server ? "for a message, but no X280 core serves this core"
                            : wants_tell ? "for a tell from its X280 core"
                                         : "for its X280 core to answer"};
    if (!machine.block(cpu, wait)) cpu.answer(false);
}

}  // namespace km::x280
