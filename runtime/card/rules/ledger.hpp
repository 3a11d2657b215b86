// Who fills and who drains each buffer, and which pages are theirs now.
#pragma once

#include <memory>

#include "card/machine.hpp"
#include "card/rules/races/clock.hpp"

namespace km {

// One end of one buffer on one core.
struct BufferEnd {
    std::optional<Role> role;
    uint32_t claimed = 0;  // reserved and not pushed, or waited for and not popped
    uint32_t claims_since_move = 0;
    uint64_t moves_before_claim = 0;  // by its CPU, on any buffer
    Site call_site = kNoSite;         // its last call of any kind
    Site claim_site = kNoSite;
    Site move_site = kNoSite;
};

struct BufferUse {
    BufferEnd producer, consumer;
    BufferEnd second_consumer;  // which the rules allow only before the first pop
    Range written_by_noc;
    std::optional<races::Moment> filled;  // the first push, if it may hold a constant
    // A kernel has set a pointer into it by hand, so claims no longer say which bytes are whose.
    // The search for races still judges every access.
    bool is_steered = false;

    // It may be another CPU's.
    const BufferEnd& end_of(bool fills, Role role) const {
        return fills ? producer : second_consumer.role == role ? second_consumer : consumer;
    }
    // Makes it that CPU's.
    BufferEnd& take_end(BufferCall call, Role role) {
        const bool fills = call == BufferCall::kReserve || call == BufferCall::kPush;
        BufferEnd& end = fills                                  ? producer
                         : consumer.role.value_or(role) == role ? consumer
                                                                : second_consumer;
        end.role = role;
        return end;
    }
};

// It is told last, so a rule sees things as they were before the call.
class Ledger final : public Observer {
public:
    using Observer::Observer;

    BufferUse& of(const Core& core, uint32_t buffer) { return of(core.index, buffer); }
    BufferUse& of(uint32_t core, uint32_t buffer) {
        if (!uses_[core]) uses_[core] = std::make_unique<Uses>();
        return (*uses_[core])[buffer];
    }
    bool has_used_buffers(const Core& core) const { return uses_[core.index] != nullptr; }

    // Plain kernels keep constants in buffers of one page. That page is free until it is pushed,
    // and unpack may hear of the push by waiting for a later one.
    bool is_free_for_constant(const Cpu& cpu, const BufferSpec& buffer);
    bool holds_known_constant(const Cpu& cpu, const BufferSpec& buffer);

    uint64_t moves_of(const Cpu& cpu) const { return moves_[cpu.core->index][cpu.role]; }

    void on_buffer_call(Cpu& cpu, BufferCall call, uint32_t buffer, uint32_t pages) override;
    void on_granted(Cpu& cpu, BufferCall call, uint32_t buffer, uint32_t pages) override;
    void on_pointer_set(Cpu& cpu, uint32_t buffer, uint32_t address) override;
    void on_issued(const Transfer& transfer) override;

private:
    using Uses = std::array<BufferUse, kBuffers>;
    std::array<std::unique_ptr<Uses>, kCores> uses_;
    std::array<std::array<uint64_t, kRoles>, kCores> moves_{};
};

}  // namespace km
