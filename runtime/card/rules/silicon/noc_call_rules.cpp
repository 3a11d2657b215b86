// What the NoC's hardware asks of a call, wherever the transfer leads.
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"

namespace km {
namespace {

constexpr const char* kNocCallTopic = "NoC";

const Rule kZeroLength{
    kNocCallTopic,
    {"zero-length", Severity::kWarning, 17, "this transfer has no bytes",
     "A read or a write of 0 bytes, often the empty tail of a loop.",
     "the NoC takes no length of 0, and the next barrier may hang.",
     "skip the call when there is nothing to move: if (bytes > 0) ...", kStopsSilicon}};
const Rule kPacketTooLong{
    kNocCallTopic,
    {"packet-too-long", Severity::kWarning, 24, "this is more than one packet holds",
     "More than 16,384 bytes in a `_one_packet` call, or in one whose template argument promises "
     "no more than that.",
     "one reply is expected and several come, so a barrier returns early or hangs.",
     "use noc_async_read, noc_async_write or noc_async_write_multicast with no template argument: "
     "they split a transfer into packets.",
     kStopsSilicon}};
const Rule kLinkLeftOpen{
    kNocCallTopic,
    {"link-left-open", Severity::kWarning, 26, "a linked multicast is never closed",
     "After a multicast with `linked` true, the next transfer on that NoC is not a multicast to "
     "the same rectangle on the same channel, or there is none.",
     "the path stays reserved, and the whole NoC can stop until the card is reset.",
     "end each chain with a multicast to the same rectangle that has linked false, before any "
     "other transfer.",
     kStopsSilicon}};
const Rule kOtherNoc{
    kNocCallTopic,
    {"other-noc", Severity::kWarning, 24, "this NoC is the other mover's",
     "The reader uses NoC 1, or the writer NoC 0, for a transfer or a barrier.",
     "the two movers then share one set of registers and counts of replies, so transfers are "
     "mixed up and barriers hang.",
     "leave out the noc argument, or pass noc_index. To use both NoCs, give some of the work to "
     "the other mover.",
     kStopsSilicon}};
const Rule kStateLost{
    kNocCallTopic,
    {"state-lost", Severity::kWarning, 24, "the state for this call is no longer set",
     "A `_with_state` call has no `_set_state` call to match it, or another transfer in the same "
     "direction has since changed the place or the length.",
     "it uses the last transfer's place and length, and moves the wrong bytes.",
     "call the _set_state function again after any other read, or write, in between."}};
const Rule kByteEnables{
    kNocCallTopic,
    {"byte-enables", Severity::kWarning, 24, "byte enables do nothing in L1",
     "An inline write to L1 whose byte enables are not 0xF.",
     "all four bytes are written, as they are here.",
     "give each value a word of its own, or send the bytes from L1 with noc_async_write."}};
const Rule kNoSuchId{
    kNocCallTopic,
    {"no-such-id", Severity::kWarning, 24, "there is no such transaction id",
     "A transaction id above 15.",
     "the transfer is counted under another id, and the barrier watches the wrong count.",
     "number the blocks in flight from 1 to 15, and then start again at 1."}};
const Rule kIdLeftSet{
    kNocCallTopic,
    {"id-left-set", Severity::kWarning, 42, "the kernel returns with a transaction id set",
     "A plain kernel returns while its writes still get a transaction id other than 0.",
     "the next program's writes carry that id too. tt-metal's watcher stops here.",
     "end with noc_async_write_set_trid(0)."}};

const char* kind_of(const Transfer& transfer) {
    return transfer.kind == Transfer::kRead     ? "read"
           : transfer.kind == Transfer::kAtomic ? "increment"
           : transfer.multicast                 ? "multicast"
                                                : "write";
}

class NocCallRules final : public Observer {
public:
    using Observer::Observer;

    void on_transfer(const Transfer& transfer) override {
        const Cpu& cpu = *transfer.cpu;
        if (transfer.state_unset) {
            machine.report(kStateLost, cpu,
                           text("No _set_state call has prepared this ", kind_of(transfer),
                                ". The two must agree on the NoC, on being one packet, and on "
                                "being posted."));
        } else if (transfer.state_changed_at) {
            machine.report(
                kStateLost, cpu,
                text("This ", kind_of(transfer), " is meant to move ",
                     counted(transfer.bytes, "byte"),
                     transfer.kind == Transfer::kRead ? " from " : " to ", name_of(transfer.place),
                     ", but another transfer has overwritten the state."),
                {{transfer.state_changed_at, "This one overwrote it."}});
        }
    }

    void on_issued(const Transfer& transfer) override {
        const Cpu& cpu = *transfer.cpu;
        check_link(transfer);
        check_noc(cpu, transfer.noc, "starts a transfer");
        if (transfer.bytes == 0) {
            machine.report(kZeroLength, cpu,
                           text("On core ", cpu.core->index, " ", name_of(cpu.role), " starts a ",
                                kind_of(transfer), " of 0 bytes."));
        } else if (transfer.one_packet && transfer.bytes > abi::kPacketBytes) {
            machine.report(
                kPacketTooLong, cpu,
                text("This ", kind_of(transfer), " of ", transfer.bytes,
                     " bytes goes as one packet, which holds at most ", abi::kPacketBytes, "."));
        } else if (transfer.byte_enables % 16 != 0xF) {
            machine.report(kByteEnables, cpu,
                           text("The byte enables are ", hex(transfer.byte_enables),
                                ", but the whole word becomes ", hex(transfer.value), "."));
        }
    }

    void on_barrier_passed(Cpu& cpu, abi::Barrier, uint32_t noc) override {
        check_noc(cpu, noc, "waits at a barrier");
    }

    void on_id_named(Cpu& cpu, IdUse use, uint32_t noc, uint32_t id) override {
        if (id >= abi::kTransactionIds) {
            machine.report(kNoSuchId, cpu,
                           text(subject(cpu.role), " uses transaction id ", id,
                                ", but they run from 0 to ", abi::kTransactionIds - 1, "."));
        }
        if (use == IdUse::kAwaited) check_noc(cpu, noc, "waits at a barrier");
        if (use != IdUse::kForWrites) return;
        mover_of(cpu).write_id_set_at[noc] =
            id % abi::kTransactionIds ? machine.site_of(cpu) : kNoSite;
    }

    // A chain may go on in the next command, but nothing says that one will come.
    void on_body_finished(Cpu& cpu, bool) override { check_closed(cpu, "finishes its command"); }
    void on_return(Cpu& cpu) override {
        check_closed(cpu, "returns");
        if (!machine.options.plain || !is_mover(cpu.role)) return;
        for (const Site site : mover_of(cpu).write_id_set_at) {
            if (!site) continue;
            machine.report(kIdLeftSet, Place{cpu.core->index, cpu.role, site},
                           text("This sets the id of every later write, and ", name_of(cpu.role),
                                " returns without setting it back to 0."));
        }
    }

private:
    struct Link {
        Site site;
        Coordinates first_corner, last_corner;
        uint32_t channel;
    };
    struct Mover {
        std::array<std::optional<Link>, kNocs> links;
        std::array<Site, kNocs> write_id_set_at{};
        bool strayed = false;
    };

    Mover& mover_of(const Cpu& cpu) { return movers_[cpu.core->index][cpu.role]; }

    // Its barriers follow from its transfers, so only the first use is named.
    void check_noc(const Cpu& cpu, uint32_t noc, const char* deed) {
        const uint32_t own = cpu.role == kReader ? 0 : 1;
        if (noc == own || std::exchange(mover_of(cpu).strayed, true)) return;
        machine.report(
            kOtherNoc, cpu,
            text(subject(cpu.role), " ", deed, " on NoC ", noc, ", but its own is NoC ", own, "."));
    }

    void check_link(const Transfer& transfer) {
        std::optional<Link>& link = mover_of(*transfer.cpu).links[transfer.noc];
        if (link && !(transfer.multicast && transfer.first_corner == link->first_corner &&
                      transfer.place == link->last_corner && transfer.channel == link->channel)) {
            machine.report(kLinkLeftOpen, *transfer.cpu,
                           text("This ", kind_of(transfer),
                                " goes another way, while a linked multicast from ",
                                name_of(link->first_corner), " to ", name_of(link->last_corner),
                                " still holds its path on channel ", link->channel, "."),
                           {{link->site, "This multicast is linked to whatever comes next."}});
        }
        link.reset();
        if (transfer.linked) {
            link = {transfer.site, transfer.first_corner, transfer.place, transfer.channel};
        }
    }

    void check_closed(const Cpu& cpu, const char* deed) {
        if (!is_mover(cpu.role)) return;
        for (std::optional<Link>& link : mover_of(cpu).links) {
            if (!link) continue;
            machine.report(kLinkLeftOpen, Place{cpu.core->index, cpu.role, link->site},
                           text("This multicast is linked to the next, but ", name_of(cpu.role),
                                " ", deed, " without another."));
            link.reset();
        }
    }

    std::vector<std::array<Mover, 2>> movers_{kCores};
};

const Watch<NocCallRules> kNocCallRules{Watcher::kNocCalls};

}  // namespace
}  // namespace km
