// Broadcast: every member handles the same blocks, and leaves its buffer as it found it.
#include "card/rules/library_rules.hpp"
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"

namespace km {
namespace {

constexpr const char* kTimesOut = "the kernels give up, and the command misses its deadline.";

const Rule kMissingDone{
    kTalking,
    {"missing-broadcast-done", Severity::kTimeout, 26, "a block was received and never released",
     "Compute calls `broadcast_receive` and not `broadcast_done`, so the slot is never free again.",
     kTimesOut, "call km::broadcast_done once for each block, when compute has finished with it."}};
const Rule kBlocksDiffer{
    kTalking,
    {"broadcast-blocks", Severity::kTimeout, 26, "a broadcast's members disagree on its blocks",
     "The sender, a receiver and their compute kernels do not all handle the same number of "
     "blocks.",
     kTimesOut,
     "for each block, the sender calls reserve and cast, every receiver calls arrive, and every "
     "member's compute calls broadcast_receive and broadcast_done."}};
const Rule kUnfinished{
    kTalking,
    {"broadcast-unfinished", Severity::kError, 26, "a broadcast was not brought to its end",
     "A member's body returns without `finish`, or the padding that `broadcast_end` pops is still "
     "there in the next broadcast.",
     "the next command starts in the wrong slot or with old counts, and computes on stale blocks.",
     "after the last block, call finish() in the mover and km::broadcast_end in compute, with the "
     "same window and number of blocks."}};
const Rule kBadBroadcast{
    kTalking,
    {"bad-broadcast", Severity::kTimeout, 26, "a broadcast gave up on its words or its order",
     "A broadcast's words disagree with the command's group, the kernel's NoC or the buffer; or a "
     "call comes out of order, or on the wrong rank.",
     kTimesOut,
     "take the words from layout.broadcast_plan, submit to exactly that group, and give the buffer "
     "window * pages pages. Ask included() and sender(), and number the blocks from 0."}};

std::string group_of(uint32_t word) { return text("(", word & 0xFFFF, ", ", word >> 16, ")"); }

class BroadcastRules final : public LibraryRules {
public:
    using LibraryRules::LibraryRules;

    void on_buffer_call(Cpu& cpu, BufferCall call, uint32_t buffer, uint32_t pages) override {
        auto& shares = shares_[cpu.core->index];
        const auto found = shares.find(buffer);
        if (found == shares.end()) return;
        Share& share = found->second;
        if (call == BufferCall::kPop && !share.ended) share.popped += pages;
        if (call == BufferCall::kPush && share.open) ++share.pushes;
    }

    void on_body_finished(Cpu& cpu, bool) override {
        for (auto& [buffer, share] : shares_[cpu.core->index]) {
            if (!share.open || share.mover.role != cpu.role) continue;
            share.open = false;
            machine.report(kUnfinished, share.mover,
                           text(subject(cpu.role),
                                " begins a broadcast here, and returns from its "
                                "body without calling finish()."));
        }
    }

    void on_core_reported(Core& core, const Command&) override {
        for (auto& [buffer, share] : shares_[core.index]) {
            share = {.left = core.full_pages(buffer), .last_call = share.last_call};
        }
    }

private:
    // One core's part in the broadcast through one buffer, during one command.
    struct Share {
        int32_t left = 0;  // pages, by the command before
        Place last_call;   // compute's
        Place mover;
        bool open = false;
        uint32_t id = 0, pushes = 0;
        uint32_t received = 0, block_pages = 0, popped = 0;
        Place receive;
        bool ended = false;

        uint32_t released() const { return block_pages ? popped / block_pages : 0; }
    };

    void on_step(Cpu& cpu, Mark mark, Numbers numbers) override {
        auto& shares = shares_[cpu.core->index];
        const auto [a, b, c] = numbers;
        if (mark == Mark::kBroadcastBegins) {
            for (const auto& [buffer, other] : shares) {
                if (!other.open || other.id != a) continue;
                machine.report(kUnfinished, cpu,
                               text(subject(cpu.role), " begins broadcast ", a,
                                    " while another with that id is unfinished. Two that run at "
                                    "once need the ids 0 and 1."),
                               {{other.mover.site, "The other begins here."}});
            }
            Share& share = shares[b];
            check_left(cpu, b, share);
            share.mover = machine.place_of(cpu);
            share.open = true;
            share.id = a;
        } else if (mark == Mark::kBroadcastFinished) {
            for (auto& [buffer, share] : shares) share.open &= share.id != a;
        } else if (mark == Mark::kBlockReceived && cpu.role == kUnpack) {
            Share& share = shares[a];
            check_left(cpu, a, share);
            share.receive = share.last_call = machine.place_of(cpu);
            share.block_pages = b;
            share.ended = false;
            ++share.received;
        } else if (mark == Mark::kBlocksEnd && cpu.role == kUnpack) {
            shares[a].last_call = machine.place_of(cpu);
            shares[a].ended = true;
        }
    }

    void check_left(const Cpu& cpu, uint32_t buffer, Share& share) {
        if (share.left <= 0 || !share.last_call.site) return;
        machine.report(
            kUnfinished, share.last_call,
            text("After this call the last broadcast left ", counted(share.left, "page"),
                 " of padding in buffer ", buffer, ", which km::broadcast_end should have popped."),
            {{machine.site_of(cpu), "The next broadcast would take them for a block."}});
        share.left = 0;
    }

    std::optional<WaitAccount> account_for(const Cpu& cpu) override {
        const Wait& wait = cpu.wait;
        if (wait.where == "broadcast_free") return account_for_compute(cpu);
        const bool receives = wait.where == "broadcast_valid";
        if (!receives && wait.where != "broadcast_done") return std::nullopt;
        const uint32_t has = cpu.core->word(wait.watched.begin);
        WaitAccount account{
            receives ? text(subject(cpu.role), " waits for block ", wait.count - 1,
                            ", and the sender has cast ", counted(has, "block"), ".")
                     : text(subject(cpu.role), " waits for its receivers to release a block: ",
                            wait.count - has, " of them did not.")};
        account.cause = {&kBlocksDiffer, {cpu.core->index, cpu.role, wait.site}, account.doing};
        return account;
    }

    WaitAccount account_for_compute(const Cpu& mover) {
        const uint32_t buffer = mover.wait.index;
        const Share& share = shares_[mover.core->index][buffer];
        WaitAccount account{text(subject(mover.role),
                                 " waits for its own compute to release a "
                                 "block of buffer ",
                                 buffer, ".")};
        const bool returned = !machine.dispatcher.awaits(mover.core->cpus[kUnpack]);
        // While it is still at work, compute may rightly hold one.
        const uint32_t may_hold = returned || share.ended ? 0 : 1;
        if (share.received > share.released() + may_hold) {
            account.cause = {
                &kMissingDone, share.receive,
                text("Compute received ", counted(share.received, "block"), " of buffer ", buffer,
                     ", and called broadcast_done for ",
                     share.released() ? text("only ", share.released()) : "none",
                     ". Until it does, broadcast_receive gives the same block again.")};
        } else if (returned) {
            account.cause = {
                &kBlocksDiffer,
                {mover.core->index, mover.role, mover.wait.site},
                text(account.doing, " It has pushed ", counted(share.pushes, "block"),
                     ", and compute returned from its body after receiving ", share.received, ".")};
        }
        account.certain = true;
        return account;
    }

    void on_refusal(Cpu& cpu, Refusal why, Numbers numbers) override {
        const std::string said = explained(cpu, why, numbers);
        if (said.empty()) return;
        machine.report(kBadBroadcast, cpu, text(subject(cpu.role), " gave up (bad_item). ", said));
    }

    std::string explained(const Cpu& cpu, Refusal why, Numbers numbers) const {
        const auto [a, b, c] = numbers;
        switch (why) {
            case Refusal::kBroadcastGroup:
                return text("The command's group is ", group_of(b), ", but this core's words ",
                            a ? text("were planned for ", group_of(a))
                              : "name no group: it is outside the planned one",
                            ".");
            case Refusal::kBroadcastWords:
                return text("Its words give the id ", a, " and rank ", b, " of ",
                            counted(c, "receiver"),
                            ". An id is 0 or 1, a rank is at most the receivers, of which there "
                            "are up to 15, and rank 0 is the sender's core.");
            case Refusal::kBroadcastNoc:
                return text("Its words were planned for NoC ", a, ", and ", name_of(cpu.role),
                            " uses NoC ", int{cpu.role}, ".");
            case Refusal::kBroadcastBuffer: {
                const BufferSpec* buffer = cpu.part().buffer(a);
                return text("A window of ", b, " (1 to 8) with ", counted(c, "page"),
                            " a block needs exactly ", uint64_t{b} * c, " pages, and buffer ", a,
                            " has ", buffer ? buffer->pages : 0, ".");
            }
            case Refusal::kBroadcastMoved:
                return text("A broadcast starts at slot 0, but earlier pushes have left buffer ", a,
                            " elsewhere.");
            case Refusal::kBroadcastRole:
                return text("This call is for ", b ? "the sender" : "a receiver",
                            ", and this core ",
                            a == 0xFF ? "is outside the rectangle" : text("has rank ", a), ".");
            case Refusal::kBlockOrder:
                return a == b ? "A command can have at most 32,767 blocks."
                              : text("It names block ", a, ", and block ", b, " is due.");
            case Refusal::kBlockNotReserved: return text("Block ", a, " was not reserved.");
            case Refusal::kBlockNotCast: return text("Block ", a, " was reserved and not cast.");
            case Refusal::kBroadcastOver: return "This broadcast has been finished.";
            default: return "";
        }
    }

    std::array<std::map<uint32_t, Share>, kCores> shares_;  // by buffer
};

const Watch<BroadcastRules> kBroadcastRules{Watcher::kBroadcast};

}  // namespace
}  // namespace km
