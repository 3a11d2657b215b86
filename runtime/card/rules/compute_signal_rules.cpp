// Mailboxes, Tensix semaphores and stalls, and calls whose arguments ask for what the virtual card
// lacks.
#include "card/compute/signals.hpp"
#include "card/rules/compute_wording.hpp"
#include "card/rules/watch.hpp"

namespace km {
namespace {

const Rule kSignalLost{
    kComputeTopic,
    {"signal-lost", Severity::kWarning, 20, "a signal between a core's CPUs is lost",
     "A mailbox to or from a CPU that is no `ThreadId`, a get of a Tensix semaphore that is 0, or "
     "a post to one that is 15.",
     "nothing complains, and whoever counts on that signal goes on too early or hangs.",
     "name the other end with ckernel::ThreadId, and wait for a semaphore before you get it."}};
const Rule kMailUnread{
    kComputeTopic,
    {"mail-unread", Severity::kWarning, 20, "a word is left in a mailbox",
     "At the run's end, a `mailbox_write` has had no `mailbox_read`.",
     "the word stays there, and the next program on this core takes it for its own.",
     "have the other CPU read each word. Call read_tile_value and get_tile_address on all three "
     "compute CPUs, not inside UNPACK(())."}};
const Rule kVectorNotAwaited{
    kComputeTopic,
    {"vector-not-awaited", Severity::kWarning, 22, "pack does not wait for its vector operation",
     "Pack runs a vector operation, and packs its result with no stall between.",
     "the packer and the vector unit work side by side, so some values are packed as they were.",
     "put PACK(TTI_STALLWAIT(p_stall::STALL_PACK, p_stall::WAIT_SFPU)) before pack_tile."}};
// A rehearsal that meets an "unmodelled" variant leaves the run to the attached card.
const Rule kLacking{
    kComputeTopic,
    {"call-not-supported/unmodelled", Severity::kError, 42, "the virtual card cannot do this",
     "A call whose arguments ask for something that silicon has and the virtual card lacks.",
     "this may well work. It is only the virtual card that lacks it.",
     "run this kernel on an attached card, or use the calls on the book's page of kernel calls."}};

class SignalRules final : public Observer {
public:
    using Observer::Observer;

    void on_lacking(Cpu& cpu, std::string_view what) override {
        machine.report(kLacking, cpu, text(what, " is not on the virtual card."));
    }

    void on_signal_misused(Cpu& cpu, SignalMisuse how, uint32_t number) override {
        machine.report(kSignalLost, cpu,
                       how == SignalMisuse::kNoMailbox
                           ? text("There is no mailbox between ", name_of(cpu.role),
                                  " and ThreadId ", number, ".")
                           : text("Tensix semaphore ", number, " is already ",
                                  how == SignalMisuse::kGetLost ? 0 : TensixSemaphore::kMost,
                                  ", so this does not change it."));
    }

    void on_signal(Cpu& cpu, uint32_t channel) override {
        if (channel < kMailboxes) last_writes_[{cpu.core->index, channel}] = machine.place_of(cpu);
    }

    void on_vector_op(Cpu& cpu, const VectorStep&) override {
        if (cpu.role == kPack) unawaited_[cpu.core->index] = machine.site_of(cpu);
    }
    void on_units_awaited(Cpu& cpu, uint32_t units) override {
        if (cpu.role == kPack && units & abi::kVectorUnit) unawaited_[cpu.core->index] = kNoSite;
    }
    void on_pack(Cpu& cpu, const PackStep&) override {
        const Site site = std::exchange(unawaited_[cpu.core->index], kNoSite);
        if (site == kNoSite) return;
        machine.report(kVectorNotAwaited, cpu, "The vector unit may still be at work on dest.",
                       noted(site, "Pack gave it that work here."));
    }

    void on_run_ended() override {
        for (const auto& [key, place] : last_writes_) {
            const auto [core, channel] = key;
            const Mailbox& mailbox = signals_of(machine, machine.cores[core]).mailboxes[channel];
            if (mailbox.words.empty()) continue;
            machine.report(
                kMailUnread, place,
                text("When the run ended, ", name_of(kMailboxOwners[channel % kMailboxEnds]),
                     " had not read ", counted(mailbox.words.size(), "word"), " from ",
                     name_of(place.role), "."));
        }
    }

private:
    std::array<Site, kCores> unawaited_{};                        // pack's last vector operation
    std::map<std::pair<uint32_t, uint32_t>, Place> last_writes_;  // by core and channel
};

const Watch<SignalRules> kSignalRules{Watcher::kComputeSignals};

}  // namespace
}  // namespace km
