#include "card/rules/ledger.hpp"
#include "card/rules/races/causality.hpp"
#include "card/rules/watch.hpp"

namespace km {
namespace {

const Watch<Ledger> kLedger{Watcher::kLedger};

}  // namespace

bool Ledger::is_free_for_constant(const Cpu& cpu, const BufferSpec& buffer) {
    if (!machine.options.plain || buffer.pages != 1) return false;
    const BufferUse& use = of(*cpu.core, buffer.index);
    return !cpu.core->pushed[buffer.index] && use.producer.role.value_or(cpu.role) == cpu.role &&
           use.consumer.role != cpu.role;
}

bool Ledger::holds_known_constant(const Cpu& cpu, const BufferSpec& buffer) {
    const BufferUse& use = of(*cpu.core, buffer.index);
    return use.filled && cpu.role == kUnpack && !use.consumer.role &&
           machine.unit<races::Causality>().actor_of(cpu).clock().knows(*use.filled);
}

void Ledger::on_buffer_call(Cpu& cpu, BufferCall call, uint32_t buffer, uint32_t pages) {
    if (call == BufferCall::kPointer || !cpu.part().buffer(buffer) || cpu.halted()) return;
    if (call == BufferCall::kPush && is_free_for_constant(cpu, cpu.part().buffers[buffer])) {
        of(*cpu.core, buffer).filled = machine.unit<races::Causality>().mark(cpu).moment;
    }
    BufferEnd& end = of(*cpu.core, buffer).take_end(call, cpu.role);
    end.call_site = machine.site_of(cpu);
    if (call == BufferCall::kPush || call == BufferCall::kPop) {
        end.claimed -= std::min(end.claimed, pages);
        end.claims_since_move = 0;
        end.move_site = end.call_site;
        ++moves_[cpu.core->index][cpu.role];
    }
}

void Ledger::on_granted(Cpu& cpu, BufferCall call, uint32_t buffer, uint32_t pages) {
    BufferEnd& end = of(*cpu.core, buffer).take_end(call, cpu.role);
    if (pages >= end.claimed) end.claim_site = end.call_site;
    end.claimed = std::max(end.claimed, pages);
    if (end.claims_since_move++ == 0) end.moves_before_claim = moves_of(cpu);
}

void Ledger::on_pointer_set(Cpu& cpu, uint32_t buffer, uint32_t address) {
    of(*cpu.core, buffer).is_steered = true;
    if (const BufferSpec* entered = cpu.part().buffer_around(address)) {
        of(*cpu.core, entered->index).is_steered = true;
    }
}

void Ledger::on_issued(const Transfer& transfer) {
    if (transfer.kind == Transfer::kRead || transfer.remote >= kL1Bytes) return;
    for (const Node node : transfer.nodes) {
        if (node.kind != Node::kCore) continue;
        for (const BufferSpec& buffer : machine.program.on(node.index).buffers) {
            if (!buffer.pages || !buffer.bytes().contains(transfer.remote)) continue;
            Range& written = of(node.index, buffer.index).written_by_noc;
            written = written.hull(transfer.remote_bytes());
        }
    }
}

}  // namespace km
