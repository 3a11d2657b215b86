#include "card/rules/ledger.hpp"
#include "card/rules/watch.hpp"

namespace km {
namespace {

const Watch<Ledger> kLedger{Watcher::kLedger};

}  // namespace

void Ledger::on_buffer_call(Cpu& cpu, BufferCall call, uint32_t buffer, uint32_t pages) {
    if (call == BufferCall::kPointer || !cpu.part().buffer(buffer) || cpu.halted()) return;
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
