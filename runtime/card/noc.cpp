#include "card/noc.hpp"

#include <algorithm>

#include "card/costs.hpp"
#include "card/machine.hpp"

namespace km {
namespace {

constexpr uint64_t kOffsetMask = (uint64_t{1} << abi::kOffsetBits) - 1;
constexpr Cycle kJitter = 400;
// Host time, in instructions: a flood of large multicasts must not keep Ctrl-C waiting.
constexpr uint64_t kLandingEffort = 30, kBytesPerEffort = 16;
// By abi::Barrier, and by abi::IdBarrier.
constexpr std::array kBarrierWaits{WaitKind::kReads, WaitKind::kWrites, WaitKind::kFlush,
                                   WaitKind::kAtomics, WaitKind::kFlush};

Coordinates corner_of(uint64_t address, int which) {
    constexpr uint32_t kMask = (1 << abi::kCoordinateBits) - 1;
    const uint32_t both = address >> (abi::kOffsetBits + which * 2 * abi::kCoordinateBits);
    return {both & kMask, both >> abi::kCoordinateBits & kMask};
}

uint64_t noc_address_of(Location location) {
    const auto [x, y] = coordinates_of(location.node);
    const uint64_t place = y << abi::kCoordinateBits | x;
    return place << abi::kOffsetBits | (location.address & kOffsetMask);
}

// Compute CPUs have no way to the NoC.
template <auto kMember, auto... kMore>
void for_movers(Machine& machine, Cpu& cpu) {
    if (!is_mover(cpu.role)) return machine.trap(cpu, {Trap::kNoSuchCall, cpu.argument(7)});
    (machine.noc.*kMember)(cpu, kMore...);
}

const CallHandler kRead{abi::kRead, kActs, for_movers<&Noc::issue, abi::kRead>};
const CallHandler kWrite{abi::kWrite, kActs, for_movers<&Noc::issue, abi::kWrite>};
const CallHandler kWriteWord{abi::kWriteWord, kActs, for_movers<&Noc::issue, abi::kWriteWord>};
const CallHandler kAtomicAdd{abi::kAtomicAdd, kActs, for_movers<&Noc::issue, abi::kAtomicAdd>};
const CallHandler kSetState{abi::kSetState, kPrivate, for_movers<&Noc::set_state>};
const CallHandler kBarrier{abi::kBarrier, kPolls, for_movers<&Noc::barrier>};
const CallHandler kSetReadId{abi::kSetReadId, kPrivate, for_movers<&Noc::set_id, abi::kRead>};
const CallHandler kSetWriteId{abi::kSetWriteId, kPrivate, for_movers<&Noc::set_id, abi::kWrite>};
const CallHandler kIdBarrier{abi::kIdBarrier, kPolls, for_movers<&Noc::id_barrier>};
const CallHandler kIdIsDone{abi::kIdIsDone, kPolls, for_movers<&Noc::poll_id>};
const CallHandler kPageAddress{abi::kPageAddress, kPrivate, for_movers<&Noc::page_address>};
const CallHandler kTensorPages{abi::kTensorPages, kPrivate, [](Machine& machine, Cpu& cpu) {
                                   const Tensor* tensor =
                                       machine.memory->tensor_at(cpu.argument(0));
                                   cpu.answer(tensor && !tensor->freed ? tensor->pages : 0);
                               }};

}  // namespace

void Noc::page_address(Cpu& cpu) {
    PageRequest request{0,
                        cpu.argument(0),
                        cpu.argument(1),
                        cpu.argument(2),
                        cpu.argument(3) % 2 != 0,
                        cpu.argument(3) / 2};
    Location location{Node::core(cpu.core->index), request.tensor_address};
    if (request.in_dram) {
        const uint32_t stride = round_up(request.page_bytes, kDramAlignment);
        location = {Node::bank(request.page % kBanks),
                    request.tensor_address + request.page / kBanks * stride};
    } else if (const Tensor* tensor = machine_.memory->tensor_at(request.tensor_address)) {
        location = tensor->locate(request.page);
    }
    request.noc_address = noc_address_of(location);
    Mover& mover = mover_of(cpu);
    mover.recent_pages[mover.pages_requested++ % mover.recent_pages.size()] = request;
    cpu.time += cost::kPageAddress;
    cpu.answer(request.noc_address);
}

void Noc::set_state(Cpu& cpu) {
    const uint32_t flags = cpu.argument(4);
    Lane& lane = mover_of(cpu).lanes[flags % kNocs];
    State& state = cpu.argument(2) ? lane.write_state : lane.read_state;
    state.request.address_high = cpu.argument(1);
    state.request.flags = flags & (abi::kChannel | abi::kPosted);
    state.set = true;
    state.place_changed_at = kNoSite;
    if (flags & abi::kOnePacket) {
        state.request.bytes = cpu.argument(3);
        state.length_set = true;
        state.length_changed_at = kNoSite;
    }
}

// A transfer takes from the state whatever its call leaves out. On silicon it also overwrites the
// rest; here that is only noted, so that a kernel which has lost its state still runs to its end.
Noc::Request Noc::through_state(Transfer& transfer, Cpu& cpu, abi::Call call) {
    Request request{cpu.argument(1), call == abi::kWriteWord ? 4 : cpu.argument(3),
                    cpu.argument(4)};
    transfer.id = 0;
    transfer.state_unset = false;
    transfer.state_changed_at = kNoSite;
    if (call == abi::kAtomicAdd || request.flags & abi::kOfSemaphore) return request;
    Lane& lane = mover_of(cpu).lanes[request.flags % kNocs];
    State& state = call == abi::kRead ? lane.read_state : lane.write_state;
    transfer.id = state.id;
    const bool keeps_place = request.flags & abi::kWithState;
    const bool keeps_length = keeps_place && request.flags & abi::kOnePacket;
    const bool posted_alike = !((request.flags ^ state.request.flags) & abi::kPosted);
    if (keeps_length) {
        request.bytes = state.request.bytes;
    } else {
        // A long transfer goes as several packets, and the last one's length stays.
        const uint32_t last = request.bytes ? (request.bytes - 1) % abi::kPacketBytes + 1 : 0;
        state.length_changed_at = last == state.request.bytes ? kNoSite : transfer.site;
    }
    if (keeps_place) {
        request.address_high = state.request.address_high;
        request.flags |= state.request.flags & abi::kChannel;
        transfer.state_unset = !state.set || (keeps_length && !state.length_set) || !posted_alike;
        transfer.state_changed_at = keeps_length && !state.place_changed_at
                                        ? state.length_changed_at
                                        : state.place_changed_at;
    } else {
        const bool same = posted_alike && request.address_high == state.request.address_high;
        state.place_changed_at = same ? kNoSite : transfer.site;
    }
    return request;
}

void Noc::describe(Transfer& transfer, Cpu& cpu, abi::Call call) {
    transfer.site = machine_.site_of(cpu);
    const auto [address_high, bytes, flags] = through_state(transfer, cpu, call);
    const uint64_t address = uint64_t{address_high} << 32 | cpu.argument(0);
    const bool carries_value = call == abi::kWriteWord || call == abi::kAtomicAdd;
    transfer.number = ++issued_;
    transfer.kind = call == abi::kRead        ? Transfer::kRead
                    : call == abi::kAtomicAdd ? Transfer::kAtomic
                                              : Transfer::kWrite;
    transfer.cpu = &cpu;
    transfer.noc = flags % kNocs;
    transfer.channel = flags >> 8 & 0xFF;
    transfer.posted = flags & abi::kPosted;
    transfer.one_packet = flags & abi::kOnePacket;
    transfer.linked = flags & abi::kLinked;
    transfer.bytes = carries_value ? 4 : bytes;
    transfer.local = carries_value ? std::nullopt : std::optional(cpu.argument(2));
    transfer.value = cpu.argument(2);
    transfer.byte_enables = call == abi::kWriteWord ? cpu.argument(3) : 0xF;
    transfer.place = corner_of(address, 0);
    transfer.remote = address & kOffsetMask;
    transfer.multicast = flags & abi::kMulticast && transfer.kind != Transfer::kRead;
    transfer.loopback = flags & abi::kLoopback;
    transfer.first_corner = corner_of(address, 1);
    transfer.declared_destinations = transfer.multicast ? cpu.argument(5) : 1;

    transfer.payload.clear();
    transfer.nodes.clear();
    if (transfer.multicast) {
        for (uint32_t core : cores_between(transfer.first_corner, transfer.place, transfer.noc)) {
            if (transfer.loopback || core != cpu.core->index) {
                transfer.nodes.push_back(Node::core(core));
            }
        }
    } else if (const Node node = node_at(transfer.place);
               node.kind == Node::kCore || node.kind == Node::kBank) {
        transfer.nodes.push_back(node);
    }

    transfer.page.reset();
    const Mover& mover = mover_of(cpu);
    const uint32_t remembered = std::min<size_t>(mover.pages_requested, mover.recent_pages.size());
    for (uint32_t age = 1; age <= remembered && !transfer.page; ++age) {
        const auto& page =
            mover.recent_pages[(mover.pages_requested - age) % mover.recent_pages.size()];
        if (Range::at(page.noc_address, page.page_bytes).contains(address)) transfer.page = page;
    }
}

void Noc::issue(Cpu& cpu, abi::Call call) {
    // The NoC's queues are short: a CPU that issues faster than they drain has to wait.
    constexpr Cycle kLongestQueue = 100'000;
    const Lane& lane = mover_of(cpu).lanes[cpu.argument(4) % kNocs];
    const bool reads = call == abi::kRead;
    const Cycle drained = reads ? lane.done[abi::kReads] : lane.last_landing;
    const Wait wait{.kind = reads ? WaitKind::kReads : WaitKind::kFlush};
    if (drained < kNever && drained > cpu.time + kLongestQueue) {
        return machine_.sleep(cpu, wait, drained - kLongestQueue / 2);
    }
    // After a read that nothing answers the queue never drains, and only its length tells.
    if (drained >= kNever && transfers_.size() - free_slots_.size() > kLongestQueue) {
        return machine_.sleep(cpu, wait, cpu.time + kLongestQueue);
    }
    if (free_slots_.empty()) {
        free_slots_.push_back(transfers_.size());
        transfers_.emplace_back();
    }
    const uint64_t slot = free_slots_.back();
    Transfer& transfer = transfers_[slot];
    describe(transfer, cpu, call);
    machine_.tell<&Observer::on_transfer>(transfer);
    if (cpu.halted()) return;
    if (transfer.local && transfer.bytes > 0) {
        Access access{reads ? Access::kNocRead : Access::kNocWrite, transfer.local_bytes()};
        if (!machine_.touch(cpu, access)) return;
    }
    free_slots_.pop_back();
    machine_.tell<&Observer::on_issued>(transfer);
    machine_.end_wait(cpu);
    const EventKind kind =
        std::array{EventKind::kRead, EventKind::kWrite, EventKind::kAtomic}[transfer.kind];
    for (const Node node : transfer.nodes) record(kind, cpu.time, transfer, node);
    cpu.time += reads ? cost::kReadIssue : cost::kWriteIssue;
    reads ? time_read(slot) : time_write(slot);
}

void Noc::time_read(uint64_t slot) {
    const Transfer& transfer = transfers_[slot];
    const Cpu& cpu = *transfer.cpu;
    const Node here = Node::core(cpu.core->index);
    const uint32_t noc = transfer.noc;
    Lane& lane = mover_of(cpu).lanes[noc];
    Cycle landing = cpu.time;
    if (!transfer.nodes.empty()) {
        landing = fabric_.read(here, transfer.nodes.front(), noc, transfer.bytes, cpu.time) +
                  machine_.jitter(kJitter);
    }
    lane.expect_answer(abi::kReads, transfer.id, transfer.nodes.empty() ? kNever : landing);
    machine_.at(landing, [](Machine& machine, uint64_t which) { machine.noc.land(which); }, slot);
}

void Noc::time_write(uint64_t slot) {
    const Transfer& transfer = transfers_[slot];
    const Cpu& cpu = *transfer.cpu;
    const Node here = Node::core(cpu.core->index);
    const uint32_t noc = transfer.noc;
    Lane& lane = mover_of(cpu).lanes[noc];
    Cycle ready = cpu.time + machine_.jitter(kJitter / 8);
    if (transfer.multicast && !lane.holds_path) {
        ready = fabric_.claim_path(here, transfer.nodes, noc, transfer.bytes, ready);
    }
    lane.holds_path = transfer.multicast && transfer.linked;
    const auto [sent, landed, answered] =
        fabric_.write(here, transfer.nodes, noc, transfer.bytes, ready);
    // One lane's writes land in the order in which they were issued.
    const Cycle landing = std::max(landed + machine_.jitter(kJitter), lane.last_landing);
    lane.last_landing = landing;
    const bool posted = transfer.posted && transfer.kind != Transfer::kAtomic;
    const abi::Barrier flush = posted ? abi::kPostedFlush : abi::kFlush;
    lane.done[flush] = sent;
    if (transfer.kind == Transfer::kWrite) {
        lane.ids[transfer.id].sent = sent;
        lane.unawaited[flush].set(transfer.id);
    }
    if (!posted) {
        // A barrier counts acknowledgements, and waits for exactly as many as were declared.
        const bool adds_up = transfer.nodes.size() == transfer.declared_destinations;
        lane.expect_answer(transfer.kind == Transfer::kAtomic ? abi::kAtomics : abi::kWrites,
                           transfer.id, adds_up ? std::max(landing, answered) : kNever);
    }
    machine_.at(sent, [](Machine& machine, uint64_t which) { machine.noc.send(which); }, slot);
    machine_.at(landing, [](Machine& machine, uint64_t which) { machine.noc.land(which); }, slot);
}

void Noc::send(uint64_t slot) {
    Transfer& transfer = transfers_[slot];
    if (!transfer.local || transfer.bytes == 0) return;
    transfer.payload.resize(transfer.bytes);
    transfer.cpu->core->l1->read(*transfer.local, transfer.payload);
    if (transfer.nodes.empty()) return;
    record(EventKind::kSent, machine_.now(), transfer, transfer.nodes.front());
}

void Noc::land(uint64_t slot) {
    Transfer& transfer = transfers_[slot];
    for (const Node node : transfer.nodes) {
        machine_.tell<&Observer::on_landing>(transfer, node);
        if (machine_.companion && node.kind == Node::kBank && transfer.kind != Transfer::kRead) {
            machine_.companion->bank_written(node.index, transfer.remote_bytes(), transfer.site);
        }
        record(EventKind::kLanded, machine_.now(), transfer, node);
        const Backing remote = machine_.memory->backing({node, transfer.remote}, transfer.bytes);
        if (!remote || transfer.bytes == 0) continue;
        machine_.spend(kLandingEffort + transfer.bytes / kBytesPerEffort);
        if (transfer.kind == Transfer::kRead) {
            Core& core = *transfer.cpu->core;
            transfer.payload.resize(transfer.bytes);
            remote.read(transfer.payload);
            core.l1->write(*transfer.local, transfer.payload);
            machine_.l1_changed(core, transfer.local_bytes(), machine_.now());
            continue;
        }
        if (transfer.local) {
            remote.write(transfer.payload);
        } else {
            const uint32_t old = remote.bytes->word(remote.offset);
            const bool adds = transfer.kind == Transfer::kAtomic;
            remote.bytes->set_word(remote.offset, transfer.value + (adds ? old : 0));
        }
        if (node.kind == Node::kCore) {
            Core& core = machine_.cores[node.index];
            core.close_windows();
            machine_.l1_changed(core, transfer.remote_bytes(), machine_.now());
        }
    }
    machine_.tell<&Observer::on_landed>(transfer);
    free_slots_.push_back(slot);
}

// If it has not, the CPU waits for it.
bool Noc::has_passed(Cpu& cpu, WaitKind kind, Cycle time) {
    if (time < cpu.time) return true;
    if (time >= kNever) {
        machine_.block(cpu, {.kind = kind});
    } else {
        machine_.sleep(cpu, {.kind = kind}, time + cost::kWake);
    }
    return false;
}

void Noc::barrier(Cpu& cpu) {
    const bool both = cpu.argument(0) == abi::kBothFlushes;
    const auto which =
        both ? abi::kFlush : static_cast<abi::Barrier>(cpu.argument(0) % kBarrierWaits.size());
    const uint32_t noc = cpu.argument(1) % kNocs;
    Lane& lane = mover_of(cpu).lanes[noc];
    const Cycle done = std::max(lane.done[which], both ? lane.done[abi::kPostedFlush] : 0);
    if (!has_passed(cpu, kBarrierWaits[which], done)) return;
    const auto pass = [&](abi::Barrier passed) {
        lane.unawaited[passed].reset();
        machine_.tell<&Observer::on_barrier_passed>(cpu, passed, noc);
    };
    pass(which);
    if (both) pass(abi::kPostedFlush);
    if (which == abi::kWrites) lane.unawaited[abi::kFlush].reset();
    // A trace has one kind of flush.
    const abi::Barrier traced = which == abi::kPostedFlush ? abi::kFlush : which;
    machine_.record(cpu, {.kind = EventKind::kBarrier, .index = traced});
}

void Noc::set_id(Cpu& cpu, abi::Call call) {
    const uint32_t id = cpu.argument(0), noc = cpu.argument(1) % kNocs;
    const bool reads = call == abi::kRead;
    machine_.tell<&Observer::on_id_named>(cpu, reads ? IdUse::kForReads : IdUse::kForWrites, noc,
                                          id);
    Lane& lane = mover_of(cpu).lanes[noc];
    (reads ? lane.read_state : lane.write_state).id = id % abi::kTransactionIds;
}

void Noc::id_barrier(Cpu& cpu) {
    const uint32_t id = cpu.argument(0) % abi::kTransactionIds, noc = cpu.argument(1) % kNocs;
    const auto barrier = static_cast<abi::IdBarrier>(cpu.argument(1) / kNocs % 3);
    const auto [sent, answered] = mover_of(cpu).lanes[noc].ids[id];
    if (has_passed(cpu, kBarrierWaits[barrier], barrier == abi::kUntilSent ? sent : answered)) {
        pass_id_barrier(cpu, barrier, noc, id);
    }
}

void Noc::poll_id(Cpu& cpu) {
    const uint32_t id = cpu.argument(0) % abi::kTransactionIds, noc = cpu.argument(1) % kNocs;
    const Cycle answered = mover_of(cpu).lanes[noc].ids[id].answered;
    if (answered < cpu.time) {
        pass_id_barrier(cpu, abi::kOfReads, noc, id);
    } else if (answered < kNever) {
        cpu.probe.saw_progress(cpu.time);  // a loop that asks again will end by itself
    }
    cpu.answer(answered < cpu.time);
}

void Noc::pass_id_barrier(Cpu& cpu, abi::IdBarrier barrier, uint32_t noc, uint32_t id) {
    machine_.tell<&Observer::on_id_named>(cpu, IdUse::kAwaited, noc, cpu.argument(0));
    machine_.tell<&Observer::on_id_barrier_passed>(cpu, barrier, noc, id);
    const auto pass = [&](abi::Barrier kind) {
        auto& unawaited = mover_of(cpu).lanes[noc].unawaited[kind];
        if (unawaited[id] && unawaited.reset(id).none()) {
            machine_.tell<&Observer::on_barrier_passed>(cpu, kind, noc);
        }
    };
    pass(abi::kFlush);
    if (barrier == abi::kUntilSent) {
        pass(abi::kPostedFlush);
    } else {
        for (const abi::Barrier kind : {abi::kReads, abi::kWrites, abi::kAtomics}) pass(kind);
    }
    machine_.record(cpu, {.kind = EventKind::kBarrier, .index = barrier, .count = id + 1});
}

Cycle Noc::all_landed(const Core& core) const {
    Cycle last = 0;
    for (const Mover& mover : movers_[core.index]) {
        for (const Lane& lane : mover.lanes) last = std::max(last, lane.last_landing);
    }
    return last;
}

void Noc::record(EventKind kind, Cycle time, const Transfer& transfer, Node node) {
    const uint32_t peer = node.index + (node.kind == Node::kBank ? kFirstBankPeer : 0);
    machine_.trace.add({.time = time,
                        .kind = kind,
                        .core = static_cast<uint8_t>(transfer.cpu->core->index),
                        .cpu = transfer.cpu->role,
                        .peer = static_cast<uint8_t>(peer),
                        .site = transfer.site,
                        .index = transfer.noc,
                        .count = transfer.bytes,
                        .address = transfer.local.value_or(0),
                        .peer_address = static_cast<uint32_t>(transfer.remote),
                        .link = transfer.number});
}

}  // namespace km
