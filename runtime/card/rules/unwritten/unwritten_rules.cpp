// Memory that nobody wrote. It may be copied about, and is named where it is used. This file
// follows it through L1 and over the NoC, and hands it on to the CPUs' and the tiles' flows.
#include "card/rules/unwritten/cpu_flow.hpp"
#include "card/rules/unwritten/tile_flow.hpp"
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"
#include "card/x280/ports.hpp"
#include "include/komorebi/device/km_command.hpp"

namespace km::unwritten {
namespace {

class UnwrittenRules final : public Observer, AccessObserver {
public:
    explicit UnwrittenRules(Machine& owner) : Observer(owner) {
        const auto has_buffers = [](const Part& part) {
            return std::ranges::any_of(part.buffers, &BufferSpec::pages);
        };
        if (std::ranges::any_of(owner.program.parts, has_buffers))
            owner.access_observers.push_back(this);
    }

    void on_load_or_store(Cpu& cpu, const BusRequest& request) override {
        Shadow& l1 = garbage_.l1(cpu.core->index);
        if (l1.may_hold(request.address)) touch(cpu, l1, request);
    }
    using AccessObserver::on_load_or_store;

    void on_access(Cpu& cpu, Access& access) override {
        if (access.means != Access::kAwait) return;
        use(Node::core(cpu.core->index), access.bytes, cpu, kNoSite, "waits on a word");
    }

    void on_buffer_call(Cpu& cpu, BufferCall call, uint32_t index, uint32_t pages) override {
        const BufferSpec* buffer = call == BufferCall::kPush ? cpu.part().buffer(index) : nullptr;
        if (!buffer) return;
        const Range pushed = buffer->bytes().common(Range::at(
            buffer->address + cpu.write_offset[index], uint64_t{pages} * buffer->page_bytes));
        if (!garbage_.l1(cpu.core->index).any(pushed)) return;
        for (uint64_t page = pushed.begin; page < pushed.end; page += buffer->page_bytes) {
            garbage_.note_push(cpu, *buffer, Range::at(page, buffer->page_bytes).common(pushed));
        }
    }

    // A write's source must stay as it is until it has left, so its garbage is known now.
    void on_issued(const Transfer& transfer) override {
        if (transfer.kind != Transfer::kWrite) return;
        Stretches sent =
            garbage_.take_from(Node::core(transfer.cpu->core->index), transfer.local_bytes());
        if (!sent.empty()) on_their_way_[transfer.number] = std::move(sent);
    }

    void on_landing(const Transfer& transfer, Node far) override {
        const Node near = Node::core(transfer.cpu->core->index);
        if (transfer.kind == Transfer::kAtomic) {
            use(far, transfer.remote_bytes(), *transfer.cpu, transfer.site, "increments a word");
        } else if (transfer.kind == Transfer::kRead) {
            land(transfer, near, garbage_.take_from(far, transfer.remote_bytes()));
        } else if (const auto sent = on_their_way_.find(transfer.number);
                   sent != on_their_way_.end()) {
            land(transfer, far, sent->second);
        } else {
            garbage_.of(far).clear(transfer.remote_bytes());
        }
    }
    void on_landed(const Transfer& transfer) override { on_their_way_.erase(transfer.number); }

    void on_command_taken(Cpu& cpu, const Command&) override {
        cpus_.overwritten(cpu, Range::at(cpu.argument(0), sizeof(km_command_t)));
    }
    void on_port_received(Cpu& cpu, const PortLetter&) override {
        cpus_.overwritten(cpu, Range::at(cpu.argument(2), sizeof(x280::Message)));
    }

    void on_unpack(Cpu& cpu, const Unpacking& step) override { tiles_.will_unpack(cpu, step); }
    void on_matrix_op(Cpu& cpu, abi::Operation operation, uint32_t dest) override {
        tiles_.will_operate(cpu, operation, dest);
    }
    void on_registers_given(Cpu& cpu, Registers registers) override {
        if (registers == Registers::kFullSources) tiles_.unpacked(cpu);
    }
    void on_registers_taken(Cpu& cpu, Registers registers) override {
        if (registers == Registers::kFullSources) tiles_.operate(cpu);
    }
    void on_vector_op(Cpu& cpu, const VectorStep& step) override { tiles_.operate(cpu, step); }
    void on_pack(Cpu& cpu, const PackStep& step) override { tiles_.pack(cpu, step); }

    void on_command_complete(const Command&) override { garbage_.report(); }
    void on_stall(Stall) override { garbage_.report(); }
    void on_run_ended() override { garbage_.report(); }

private:
    static constexpr uint64_t kDeliveryEffort = 50;  // host time, in instructions

    [[gnu::noinline]] void touch(Cpu& cpu, Shadow& l1, const BusRequest& request) {
        const Range bytes = Range::at(request.address, request.bytes);
        if (request.atomic)
            return use(Node::core(cpu.core->index), bytes, cpu, kNoSite, "changes a word");
        if (request.writes) return l1.clear(bytes);
        if (l1.any(bytes)) cpus_.follow(cpu);
    }

    // For a use of those very bytes. With no site, the CPU is still at its call.
    void use(Node node, Range bytes, Cpu& cpu, Site site, const char* deed) {
        Shadow& shadow = garbage_.of(node);
        if (!shadow.any(bytes)) return;
        const OriginId id = shadow.in(bytes).front().mark.origin;
        garbage_.name(kUsed, {cpu.core->index, cpu.role, site ? site : machine.site_of(cpu)},
                      text(subject(cpu.role), " ", deed, " that starts as bytes of ",
                           garbage_.source_of(id), "."),
                      id);
        shadow.clear(bytes);
    }

    // `carried` is at the source's addresses.
    void land(const Transfer& transfer, Node node, const Stretches& carried) {
        const bool reads = transfer.kind == Transfer::kRead;
        const uint64_t source = reads ? transfer.remote : *transfer.local;
        const Range target = reads ? transfer.local_bytes() : transfer.remote_bytes();
        garbage_.of(node).clear(target);
        if (carried.empty() || !machine.memory->backing({node, target.begin}, target.size()))
            return;
        const Place writer{transfer.cpu->core->index, transfer.cpu->role, transfer.site};
        for (const auto& [bytes, mark] : carried) {
            const Range moved = Range::at(target.begin + bytes.begin - source, bytes.size());
            garbage_.deliver(node, {moved, mark}, writer);
        }
        machine.spend(carried.size() * kDeliveryEffort);
    }

    Garbage garbage_{machine};
    CpuFlow cpus_{machine, garbage_};
    TileFlow tiles_{machine, garbage_};
    std::map<uint64_t, Stretches> on_their_way_;  // by a write's number
};

const Watch<UnwrittenRules> kUnwrittenRules{Watcher::kUnwritten};

}  // namespace
}  // namespace km::unwritten
