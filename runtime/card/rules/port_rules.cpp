// Ports: every arrival needs its emits, and a slot is its sender's until it has been taken.
#include "card/rules/library_rules.hpp"
#include "card/rules/races/causality.hpp"
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"

namespace km {
namespace {

const Rule kSilentPort{
    kTalking,
    {"silent-port", Severity::kTimeout, 25, "nobody emits to this port",
     "`arrive` or `reduce_arrive` waits for more emits than ever reach that port of that core.",
     "the reader gives up at `port`, and the command misses its deadline.",
     "make the senders' `to` and `port`, and their number, agree with this call. In a reduce, "
     "every rank's writer calls reduce_emit, with the same group and form as its reader."}};
const Rule kBadPortRequest{
    kTalking,
    {"bad-request/ports", Severity::kTimeout, 25, "a km:: call gave up on its arguments",
     "A port or a reduce is given a slot, port or form that cannot work.",
     "the call gives up in the same way, and the command misses its deadline.",
     "change the argument, or the buffer that it refers to, so that the two agree."}};
const Rule kSlotOverwritten{
    kTalking,
    {"slot-overwritten", Severity::kError, 25, "a slot is overwritten before it was taken",
     "An `emit` fills a slot whose earlier pages the receiver has not popped, or nothing tells the "
     "sender that they were taken.",
     "emit does not ask whether the receiver is ready, so the earlier pages are lost and the later "
     "ones may count twice.",
     "give each sender, and each round, a slot of its own. Use a slot again only in a later "
     "exclusive command, or after the receiver has answered."}};
const Rule kNeverArrived{
    kTalking,
    {"emit-never-arrived", Severity::kWarning, 25, "pages were emitted that nobody took in",
     "At the run's end, no `arrive` has counted an `emit`.",
     "the port keeps its count, so the next arrive there returns too early.",
     "call arrive on the receiving core, on the same port. `to` is a core's number, not a rank."}};

class PortRules final : public LibraryRules {
public:
    explicit PortRules(Machine& owner)
        : LibraryRules(owner), causality_(owner.unit<races::Causality>()) {}

    void on_issued(const Transfer& transfer) override {
        if (emitting_.empty()) return;
        const auto found = emitting_.find(transfer.cpu);
        if (found == emitting_.end() || !found->second.writes_next) return;
        travelling_.emplace(transfer.number, found->second);
        emitting_.erase(found);
    }

    void on_landing(const Transfer& transfer, Node node) override {
        if (travelling_.empty()) return;
        const auto travelling = travelling_.extract(transfer.number);
        const BufferSpec* buffer =
            node.kind == Node::kCore ? machine.program.on(node.index).buffer_around(transfer.remote)
                                     : nullptr;
        if (!travelling || !buffer) return;
        const Filled filled{travelling.mapped(), transfer.remote_bytes(), buffer->index};
        std::erase_if(slots_[node.index], [&](const Filled& earlier) {
            if (!earlier.bytes.overlaps(filled.bytes)) return false;
            check_reuse(earlier, filled, transfer);
            return true;
        });
        slots_[node.index].push_back(filled);
    }

    void on_granted(Cpu& cpu, BufferCall call, uint32_t buffer, uint32_t) override {
        if (call != BufferCall::kWait) return;
        for (Filled& slot : slots_[cpu.core->index]) {
            if (slot.buffer == buffer && slot.pushed_at && !slot.taken) {
                slot.taken = causality_.mark(cpu);
            }
        }
    }

    void on_run_ended() override {
        for (const auto& slots : slots_) {
            for (const Filled& slot : slots) {
                if (slot.pushed_at) continue;
                machine.report(kNeverArrived, slot.place,
                               text(emits(slot), ", and no arrive there ever counted it."));
            }
        }
    }

private:
    struct Emit {
        Place place;
        uint32_t to, port, slot;
        bool writes_next = false;
    };
    struct Filled : Emit {
        Range bytes;
        uint32_t buffer;
        std::optional<uint32_t> pushed_at;      // the buffer's count of pushes before its own
        std::optional<races::Milestone> taken;  // when the consumer's wait ended
    };

    static std::string emits(const Emit& emit) {
        return text(subject(emit.place.role), " of core ", emit.place.core, " emits to slot ",
                    emit.slot, " and port ", emit.port, " of core ", emit.to);
    }

    void on_step(Cpu& cpu, Mark mark, Numbers numbers) override {
        const auto [a, b, c] = numbers;
        if (mark == Mark::kEmitBegins) emitting_[&cpu] = {machine.place_of(cpu), a, b, c};
        if (mark == Mark::kEmitWrites) emitting_[&cpu].writes_next = true;
        if (mark != Mark::kArrived) return;
        auto& slots = slots_[cpu.core->index];
        // A port may serve as a mere signal, with pages that nobody is meant to take.
        std::erase_if(slots, [port = a, buffer = b](const Filled& slot) {
            return slot.port == port && slot.buffer != buffer && !slot.pushed_at;
        });
        for (Filled& slot : slots) {
            if (slot.port == a && !slot.pushed_at) slot.pushed_at = cpu.core->pushed[slot.buffer];
        }
    }

    void check_reuse(const Filled& earlier, const Filled& later, const Transfer& write) {
        const uint32_t pops = machine.cores[later.to].popped[earlier.buffer];
        const bool popped =
            earlier.pushed_at && static_cast<int32_t>(pops - *earlier.pushed_at) > 0;
        // Where something was sent since, the search for races has the last word.
        if (popped && (!earlier.taken || causality_.sender_knew(write, *earlier.taken) ||
                       causality_.may_have_been_heard(*earlier.taken))) {
            return;
        }
        machine.report(
            kSlotOverwritten, later.place,
            text(emits(later),
                 popped ? ", without knowing that the pages before have been taken. They were on "
                          "this run, but nothing makes it so."
                 : earlier.pushed_at
                     ? ", where the pages before have arrived but have not been popped."
                     : ", which still holds pages that no arrive has taken in."),
            {{earlier.place.site, text(emits(earlier), " here, earlier.")}});
    }

    std::optional<WaitAccount> account_for(const Cpu& cpu) override {
        if (cpu.wait.where != "port") return std::nullopt;
        const Core& core = *cpu.core;
        const uint32_t port = (cpu.wait.watched.begin - abi::kPortBase) / abi::kSemaphoreStride;
        const uint32_t came = core.word(cpu.wait.watched.begin);
        WaitAccount account{text(subject(cpu.role), " of core ", core.index, " waits at port ",
                                 port, " for ", counted(cpu.wait.count, "emit"), ", and ",
                                 came ? text("only ", came) : "none", " came", senders(core, port),
                                 ".")};
        const bool on_its_way = std::ranges::any_of(emitting_, [&](const auto& entry) {
            return entry.second.to == core.index && entry.second.port == port;
        });
        // In a tree the sender to port k is 2^k cores on. If it waits too, the cause lies further.
        const uint32_t child = core.index + (1u << port % 8);
        const bool child_waits = cpu.wait.count == 1 && child < kCores &&
                                 machine.cores[child].cpus[cpu.role].wait.where == "port";
        if (!on_its_way && !child_waits) {
            account.cause = {
                &kSilentPort, {core.index, cpu.role, cpu.wait.site}, account.doing, strays()};
        }
        return account;
    }

    std::string senders(const Core& core, uint32_t port) const {
        std::set<uint32_t> cores;
        for (const Filled& slot : slots_[core.index]) {
            if (slot.port == port && !slot.pushed_at) cores.insert(slot.place.core);
        }
        if (cores.empty()) return "";
        return text(", from ", listed_cores(std::vector(cores.begin(), cores.end())));
    }

    // An emit to a core that waits at no port, or at another, may be the one that is missed.
    std::vector<Related> strays() const {
        for (const Core& core : machine.cores) {
            for (const Filled& slot : slots_[core.index]) {
                const auto awaits = [&](const Cpu& cpu) {
                    return cpu.wait.watched.begin ==
                           abi::kPortBase + slot.port * abi::kSemaphoreStride;
                };
                if (slot.pushed_at || std::ranges::any_of(core.cpus, awaits)) continue;
                return {{slot.place.site, text(emits(slot), " here, where nobody is waiting.")}};
            }
        }
        return {};
    }

    void on_refusal(Cpu& cpu, Refusal why, Numbers numbers) override {
        const std::string said = explained(cpu, why, numbers);
        if (said.empty()) return;
        machine.report(kBadPortRequest, cpu,
                       text(subject(cpu.role), " gave up (bad_item). ", said));
    }

    std::string explained(const Cpu& cpu, Refusal why, Numbers numbers) const {
        const auto [a, b, c] = numbers;
        switch (why) {
            case Refusal::kNoSuchPort: return text("There is no port ", a, ": they are 0 to 7.");
            case Refusal::kNoSuchCore:
                return text("There is no core ", static_cast<int32_t>(a), ": they are 0 to ",
                            kCores - 1, ".");
            case Refusal::kTooFewSlots:
                return text("This needs ", counted(c ? c : uint64_t{1} << 32, "slot"),
                            " in arrival buffer ", a, ", which has ", b, ".");
            case Refusal::kSlotTooSmall:
                return text("It would send ", c, " bytes, but a slot of buffer ", a, " holds ", b,
                            ".");
            case Refusal::kArrivalMoved: {
                const BufferSpec* buffer = cpu.part().buffer(a);
                return text("Arrival buffer ", a,
                            " must only be pushed whole, so that its slots stay where senders "
                            "write. It has ",
                            counted(buffer ? buffer->pages : 0, "page"), "; the Arrival says ", b,
                            ".");
            }
            case Refusal::kNoSuchForm:
                return text("A reduce's form is km::kReduceOwner (0) or km::kReduceTree (1), not ",
                            a, ".");
            case Refusal::kRankNotInGroup:
                return text("Rank ", static_cast<int32_t>(a), " is out of range: the group has ",
                            counted(b, "rank"), ", from 0.");
            default: return "";
        }
    }

    races::Causality& causality_;
    std::map<const Cpu*, Emit> emitting_;
    std::map<uint64_t, Emit> travelling_;  // by transfer
    std::array<std::vector<Filled>, kCores> slots_;
};

const Watch<PortRules> kPortRules{Watcher::kPorts};

}  // namespace
}  // namespace km
