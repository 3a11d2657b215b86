// Routed messages: every rank serves to the end, and ends each message that it receives once.
#include "card/rules/library_rules.hpp"
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"

namespace km {
namespace {

constexpr const char* kStops = "the whole dynamic run stops, and the command misses its deadline.";

const Rule kUnended{
    kTalking,
    {"message-not-ended", Severity::kTimeout, 27, "a message was neither forwarded nor consumed",
     "At the end of a dynamic command, a rank has received more messages than it has forwarded and "
     "consumed.",
     kStops, "end each message of a packet with one forward or one consume, on every path."}};
const Rule kOverEnded{
    kTalking,
    {"message-ended-twice", Severity::kWarning, 28, "more messages were ended than were received",
     "A rank forwards and consumes more messages than it has received, which makes quota out of "
     "nothing.",
     "more than max_live messages can then exist, and an inbox can overflow.",
     "end each received message once. A further message needs send, which takes quota."}};
const Rule kBadRank{
    kTalking,
    {"rank-out-of-range", Severity::kTimeout, 27, "a message is for a rank that takes none",
     "`send` or `forward` names a rank of `count()` or more, or is called on a counter core.",
     kStops,
     "take ranks modulo m.count(), which leaves out the counter cores. A rank is not a core's "
     "number."}};
const Rule kNoQuota{
    kTalking,
    {"quota-spent", Severity::kTimeout, 28, "there is no room for another message",
     "`send_or_give_up` finds the quota at 0, or a rank's inbox overflows.", kStops,
     "use send, and try again once consume has given quota back; or raise max_live and "
     "queue_messages in program.dynamic."}};
const Rule kPacketHeld{kTalking,
                       {"packet-not-released", Severity::kTimeout, 27,
                        "a packet was never released", "`next` is called again before `done`.",
                        kStops, "call m.done(packet) at the end of each turn of the loop."}};
const Rule kNotServing{
    kTalking,
    {"not-serving-messages", Severity::kTimeout, 27, "a kernel takes no part in a dynamic command",
     "A rank's compute body returns before `next` has come back empty; a program's own mover does "
     "not call `carry_messages`; or `km::Messages` is built for a handler that is not dynamic.",
     "the ranks are never all idle, and the command misses its deadline.",
     "name the handler in program.dynamic, and on every rank loop on m.next() until the packet is "
     "empty. A reader or writer of your own must call km::carry_messages."}};
const Rule kEndless{
    kTalking,
    {"endless-messages", Severity::kTimeout, 27, "messages were still travelling at the deadline",
     "A dynamic command's ranks are still receiving packets when its deadline comes.",
     "the command misses its deadline.",
     "check that every chain of forwards ends in a consume. If the work really takes this long, "
     "pass a larger `deadline` to load."}};

class MessageRules final : public LibraryRules {
public:
    using LibraryRules::LibraryRules;

    void on_stall(Stall) override {
        constexpr Cycle kLately = 100'000;
        const Command* command = machine.dispatcher.oldest();
        if (!command) return;
        const Cycle deadline = command->issued + machine.options.deadline;
        for (const Rank& rank : ranks_) {
            if (rank.command != command->handle || !rank.packets ||
                rank.taken_at + kLately < deadline)
                continue;
            machine.report(kEndless, rank.taken,
                           text("Core ", rank.taken.core, " had received ",
                                counted(rank.packets, "packet"), " here, and more kept coming."));
        }
    }

private:
    struct Rank {
        uint64_t command = 0;
        Place begun, taken, released;
        uint64_t packets = 0;
        Cycle taken_at = 0;
        std::optional<Place> unended;  // the release since which messages have been owed
        bool owes = false;
    };

    void on_step(Cpu& cpu, Mark mark, Numbers) override {
        Rank& rank = ranks_[cpu.core->index];
        switch (mark) {
            case Mark::kMessagesBegin: rank = {cpu.command, machine.place_of(cpu)}; break;
            case Mark::kPacketTaken:
                rank.taken = machine.place_of(cpu);
                rank.taken_at = cpu.time;
                ++rank.packets;
                if (!std::exchange(rank.owes, false)) rank.unended.reset();
                break;
            case Mark::kPacketReleased: rank.released = machine.place_of(cpu); break;
            case Mark::kMessagesUnended:
                rank.owes = true;
                if (!rank.unended) rank.unended = rank.released;
                break;
            case Mark::kMessagesOverEnded:
                machine.report(
                    kOverEnded, rank.released.site ? rank.released : machine.place_of(cpu),
                    "By this point compute had called forward and consume more often than "
                    "it had received a message.");
                break;
            default: break;
        }
    }

    void on_refusal(Cpu& cpu, Refusal why, Numbers numbers) override {
        const Rank& rank = ranks_[cpu.core->index];
        const auto [a, b, unused] = numbers;
        const std::string core = text("Core ", cpu.core->index);
        switch (why) {
            case Refusal::kNotDynamic:
                return machine.report(kNotServing, cpu,
                                      text("km::Messages is built for handler ", a,
                                           ", which program.dynamic did not name."));
            case Refusal::kNoSuchRank:
                return machine.report(
                    kBadRank, cpu,
                    text(core, " sends to rank ", static_cast<int32_t>(a), ", but count() is ", b,
                         ", so the ranks are 0 to ", b - 1, " (reason 26, bad dest)."));
            case Refusal::kOnCounter:
                return machine.report(kBadRank, cpu,
                                      text(core, " has rank ", a, " and count() is ", b,
                                           ", so it is a counter core, which sends nothing "
                                           "(reason 35, counter)."));
            case Refusal::kNoQuota: {
                std::vector<Related> related;
                if (rank.unended) {
                    related.push_back({rank.unended->site,
                                       "A packet was released here with a message neither "
                                       "forwarded nor consumed, whose quota never came back."});
                }
                return machine.report(kNoQuota, cpu,
                                      text(core, " has no quota left. It began with ", a, "."),
                                      related);
            }
            case Refusal::kInboxFull:
                return machine.report(
                    kNoQuota, rank.packets ? rank.taken : rank.begun,
                    text(core, "'s inbox already holds nearly ", a,
                         " messages, and more have come (reason 20, overflow). Only ending a "
                         "message more than once makes so many."));
            case Refusal::kPacketHeld:
                return machine.report(kPacketHeld, cpu,
                                      text(core, " asks for a packet while it still holds one of ",
                                           counted(a, "message"), " (reason 24, in page)."));
            case Refusal::kLeftUnended:
                return machine.report(
                    kUnended, rank.unended.value_or(rank.released),
                    text(core, " received ", counted(a, "message"), ", and forwarded or consumed ",
                         b ? text("only ", b) : "none",
                         ". The first of the others was in a packet released here."),
                    {{rank.taken.site, "The packets come from here."}});
            default: return;
        }
    }

    std::optional<WaitAccount> account_for(const Cpu& cpu) override {
        static const std::map<std::string_view, const char*> kWaitsFor{
            {"next", " waits for messages, or for the command's end."},
            {"out page", " waits for the writer to send its messages."},
            {"slot", ""},
            {"counter", ""},
            {"in page", " waits for math and pack to call next()."},
            {"follow", " waits for unpack's next packet."},
        };
        const auto found = kWaitsFor.find(cpu.wait.where);
        if (found == kWaitsFor.end()) return std::nullopt;
        // That the movers wait too tells the learner nothing, so the report leaves them out.
        const std::string doing = is_mover(cpu.role) ? "" : text(subject(cpu.role), found->second);
        return WaitAccount{doing, absentee(cpu), true};
    }

    // A CPU of this core that has left the command, though the waiting one needs it.
    std::optional<Finding> absentee(const Cpu& waiting) const {
        const Core& core = *waiting.core;
        const Rank& rank = ranks_[core.index];
        const bool begun = rank.command == waiting.command;
        const auto has_left = [&](Role role) {
            return !machine.dispatcher.awaits(core.cpus[role]);
        };
        const bool serves_a_rank = waiting.role == kReader && waiting.wait.where == "next";
        if (serves_a_rank && has_left(kUnpack)) {
            return Finding{&kNotServing, begun ? rank.begun : Place{core.index, kUnpack},
                           begun ? "Compute builds km::Messages here, and returned from its body "
                                   "before next() had come back empty."
                                 : "Compute returned from its body for a dynamic handler without "
                                   "building km::Messages."};
        }
        for (const Role mover : {kReader, kWriter}) {
            if (!has_left(mover) || !(mover == kReader ? waiting.role == kUnpack : serves_a_rank))
                continue;
            return Finding{&kNotServing,
                           {core.index, mover},
                           text(subject(mover),
                                " returned from its body for a dynamic handler "
                                "without calling km::carry_messages.")};
        }
        if (waiting.wait.where == "in page" && (has_left(kMath) || has_left(kPack))) {
            return Finding{&kNotServing, rank.begun,
                           "This kernel gives math or pack work to do, so all three CPUs must call "
                           "next(). Only unpack does: keep the loop outside UNPACK(...)."};
        }
        return std::nullopt;
    }

    std::array<Rank, kCores> ranks_;
};

const Watch<MessageRules> kMessageRules{Watcher::kMessages};

}  // namespace
}  // namespace km
