// Bytes that a transfer still owns: a read's destination, and a write's source and destination.
#include "card/rules/causality.hpp"
#include "card/rules/span_map.hpp"
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"

namespace km {
namespace {

constexpr const char* kTopic = "NoC";
constexpr size_t kMostAtomics = 4096;  // that are remembered; a loop may never stop sending them

const Rule kReadPending{
    kTopic,
    {"no-read-barrier", Severity::kError, 16, "data is used before its read has landed",
     "A read's destination is loaded, stored to, sent or pushed before that CPU's read barrier.",
     "the bytes may not be there yet, so you get what the page held before: sometimes, or always.",
     "call noc_async_read_barrier() after the reads, before you use or push their pages."}};
const Rule kSourceInUse{
    kTopic,
    {"source-still-sending", Severity::kError, 17, "a page is reused while it is still being sent",
     "A write's source is popped or overwritten before a flush or the write barrier.",
     "the NoC sends whatever is there when it gets to it, which may be the next page's data.",
     "call noc_async_write_barrier(), or noc_async_writes_flushed(), before you pop or overwrite "
     "the source."}};
const Rule kNotLanded{
    kTopic,
    {"sent-not-landed", Severity::kError, 24, "data is read before its write has landed",
     "A write's destination is read with no write barrier between, and no later write of the same "
     "CPU and channel seen there.",
     "the read may overtake the write and get the old bytes.",
     "call noc_async_write_barrier() before you read the data back or tell another core about it. "
     "A flush only says that the source is free."}};
const Rule kLeftInFlight{
    kTopic,
    {"in-flight-at-return", Severity::kError, 42, "the kernel returns with transfers in flight",
     "A plain kernel returns before the barrier for its reads, or for its increments.",
     "they land during the next program, or upset its count of replies and hang it.",
     "end with noc_async_read_barrier() for reads and noc_async_atomic_barrier() for increments. "
     "The write barrier covers neither."}};

struct Started {
    Place place;
    uint32_t noc;
    uint32_t channel;
    Lane lane;
    uint64_t number;
    uint32_t bytes;
};

class BarrierRules final : public Observer {
public:
    explicit BarrierRules(Machine& owner) : Observer(owner), causality_(owner.unit<Causality>()) {}

    void on_access(Cpu& cpu, Access& access) override {
        const CoreState& core = cores_[cpu.core->index];
        if (!core.reading.empty() && access.means != Access::kNocRead &&
            access.means != Access::kAwait) {
            access.same_only_within(core.reading.around(access.bytes.begin));
            if (const auto* read = core.reading.find(access.bytes)) {
                return report_pending(
                    cpu, text(deed_of(cpu, access), " ", name_of_l1(access.bytes.begin)),
                    read->value);
            }
        }
        if (access.writes()) return check_overwrite(cpu, access);
        const auto& arriving = arriving_[cpu.core->index];
        if (arriving.empty() || access.means == Access::kAwait) return;
        access.same_only_within(arriving.around(access.bytes.begin));
        if (const Started* write = unlanded(cpu, Node::core(cpu.core->index), access.bytes,
                                            access.means == Access::kLoad)) {
            report_unlanded(cpu, text(deed_of(cpu, access), " ", name_of_l1(access.bytes.begin)),
                            *write);
        }
    }

    void on_buffer_call(Cpu& cpu, BufferCall call, uint32_t index, uint32_t pages) override {
        const BufferSpec* buffer = machine.program.buffer(index);
        const bool pushes = call == BufferCall::kPush;
        if (!buffer || (!pushes && call != BufferCall::kPop)) return;
        const uint32_t offset = (pushes ? cpu.write_offset : cpu.read_offset)[index];
        const Range bytes =
            Range::at(buffer->address + offset, uint64_t{pages} * buffer->page_bytes);
        const auto deed = [&] {
            return text(subject(cpu.role), pushes ? " pushes " : " pops ", counted(pages, "page"),
                        " of buffer ", index);
        };
        const CoreState& core = cores_[cpu.core->index];
        if (pushes) {
            if (const auto* read = core.reading.find(bytes))
                report_pending(cpu, deed(), read->value);
        } else if (const auto* write = core.sending.find(bytes, [&](const auto& span) {
                       return span.value.place.role == cpu.role && is_pinned(cpu, span.value);
                   })) {
            report_pinned(cpu, deed(), write->value);
        }
    }

    void on_transfer(const Transfer& transfer) override {
        if (transfer.kind != Transfer::kRead || transfer.nodes.empty()) return;
        const Node node = transfer.nodes.front();
        if (const Started* write = unlanded(*transfer.cpu, node, transfer.remote_bytes(), false)) {
            const std::string what = transfer.page ? text("page ", transfer.page->page)
                                                   : text("address ", hex(transfer.remote));
            report_unlanded(
                *transfer.cpu,
                text(subject(transfer.cpu->role), " reads ", what, " from ", name_of(node)),
                *write);
        }
    }

    void on_issued(const Transfer& transfer) override {
        const Cpu& cpu = *transfer.cpu;
        CoreState& core = cores_[cpu.core->index];
        Mover& mover = core.movers[cpu.role][transfer.noc];
        const bool reads = transfer.kind == Transfer::kRead;
        const Started started{
            {cpu.core->index, cpu.role, transfer.site},        transfer.noc,    transfer.channel,
            reads ? 0 : causality_.lane_of(cpu, transfer.noc), transfer.number, transfer.bytes};
        if (reads) {
            core.reading.assign(transfer.local_bytes(), started);
            ++mover.reads;
            mover.last_read = started.place.site;
            mover.wrong_barrier = kNoSite;
        } else if (transfer.kind == Transfer::kAtomic) {
            if (transfer.posted || !machine.options.plain) return;
            if (mover.atomics.size() == kMostAtomics) mover.atomics.pop_front();
            mover.atomics.push_back(started);
        } else {
            core.sending.assign(transfer.local_bytes(), started);
            for (const Node node : transfer.nodes) {
                arriving_[slot_of(node)].assign(transfer.remote_bytes(), started);
                Range& written = mover.written[slot_of(node)];
                written = written.hull(transfer.remote_bytes());
            }
            if (!mover.first_write) mover.first_write = transfer.number;
        }
    }

    void on_barrier_passed(Cpu& cpu, abi::Barrier barrier, uint32_t noc) override {
        CoreState& core = cores_[cpu.core->index];
        Mover& mover = core.movers[cpu.role][noc];
        const auto is_own = [&](const Started& started) {
            return started.place.core == cpu.core->index && started.place.role == cpu.role &&
                   started.noc == noc;
        };
        if (barrier == abi::kReads) {
            core.reading.erase(kL1, is_own);
            mover.reads = 0;
            return;
        }
        if (mover.reads) mover.wrong_barrier = machine.site_of(cpu);
        if (barrier == abi::kAtomics) return mover.atomics.clear();
        core.sending.erase(kL1, is_own);
        if (barrier != abi::kWrites) return;
        // Unless it signalled meanwhile, nobody can know of these writes but not of their landing.
        if (causality_.last_signal_from(*cpu.core) < mover.first_write) {
            for (const auto& [slot, bytes] : mover.written) arriving_[slot].erase(bytes, is_own);
        }
        mover.written.clear();
        mover.first_write = 0;
    }

    void on_return(Cpu& cpu) override {
        if (!machine.options.plain || !is_mover(cpu.role)) return;
        for (Mover& mover : cores_[cpu.core->index].movers[cpu.role]) {
            // An increment that has been answered has arrived.
            std::erase_if(mover.atomics,
                          [&](const Started& atomic) { return !is_pinned(cpu, atomic); });
            if (mover.reads == 0 && mover.atomics.empty()) continue;
            const Site last = mover.reads ? mover.last_read : mover.atomics.back().place.site;
            machine.report(kLeftInFlight, Place{cpu.core->index, cpu.role, last},
                           text(subject(cpu.role), " returns with ", counted(mover.reads, "read"),
                                " and ", mover.atomics.size() == kMostAtomics ? "at least " : "",
                                counted(mover.atomics.size(), "atomic increment"),
                                " that no barrier has waited for. The last began here."));
        }
    }

private:
    struct Mover {
        uint64_t reads = 0;  // since its last read barrier
        Site last_read = kNoSite;
        Site wrong_barrier = kNoSite;  // another kind, since its last read
        std::deque<Started> atomics;
        std::map<uint32_t, Range> written;  // by node, since its last write barrier
        uint64_t first_write = 0;
    };
    struct CoreState {
        SpanMap<Started> reading, sending;
        std::array<std::array<Mover, kNocs>, 2> movers;
    };

    static uint32_t slot_of(Node node) {
        return node.index + (node.kind == Node::kBank ? kCores : 0);
    }

    std::string name_of_l1(uint64_t address) const {
        const BufferSpec* buffer = machine.program.buffer_around(address);
        return buffer ? text("buffer ", machine.program.index_of(*buffer)) : name_of_word(address);
    }

    // A write has left once this core hears that it, or a later one, was seen.
    bool is_pinned(const Cpu& cpu, const Started& write) const {
        return causality_.known_to(*cpu.core).seen[write.lane] < write.number;
    }

    void check_overwrite(Cpu& cpu, Access& access) {
        const auto& sending = cores_[cpu.core->index].sending;
        if (sending.empty()) return;
        access.same_only_within(sending.around(access.bytes.begin));
        const auto* write = sending.find(
            access.bytes, [&](const auto& span) { return is_pinned(cpu, span.value); });
        if (!write) return;
        access.ask_every_time();
        const uint32_t held = cpu.core->word(access.bytes.begin);
        if (access.value && std::memcmp(&*access.value, &held, access.bytes.size()) == 0) return;
        report_pinned(cpu, text(deed_of(cpu, access), " ", name_of_l1(access.bytes.begin)),
                      write->value);
    }

    // A write to those bytes that this core knows of, but does not know to have landed.
    const Started* unlanded(const Cpu& cpu, Node node, Range bytes, bool may_be_polling) const {
        const Knowledge& known = causality_.known_to(*cpu.core);
        const auto* found = arriving_[slot_of(node)].find(bytes, [&](const auto& span) {
            const Started& write = span.value;
            if (known.issued[write.lane] < write.number || known.landed[write.lane] >= write.number)
                return false;
            if (node.kind != Node::kCore) return true;
            const bool own = write.place.core == cpu.core->index;
            if (may_be_polling && write.bytes <= (own ? 4 : 64)) return false;
            // One channel keeps its order, so a signal that was seen there vouches for it.
            const uint64_t signal =
                std::min(causality_.last_signal_at(node.index, write.lane, write.channel),
                         known.seen[write.lane]);
            return own ? signal <= write.number : signal < write.number;
        });
        return found ? &found->value : nullptr;
    }

    void report_pending(Cpu& cpu, const std::string& deed, const Started& read) {
        const Role reader = read.place.role;
        std::vector<Related> related{
            {read.place.site, text(subject(reader), " starts that read of ",
                                   counted(read.bytes, "byte"), " here.")}};
        if (const Site other = cores_[cpu.core->index].movers[reader][read.noc].wrong_barrier) {
            related.push_back({other, "This is not a read barrier: it does not wait for reads."});
        }
        machine.report(kReadPending, cpu,
                       text(deed, " while a read into it is still on its way: ", name_of(reader),
                            " has not called noc_async_read_barrier() since."),
                       related);
    }

    void report_pinned(Cpu& cpu, const std::string& deed, const Started& write) {
        machine.report(
            kSourceInUse, cpu,
            text(deed, " while the NoC may still be sending from it: ", name_of(write.place.role),
                 " has called no flush or write barrier since."),
            {{write.place.site, text(subject(write.place.role), " starts that write of ",
                                     counted(write.bytes, "byte"), " here.")}});
    }

    void report_unlanded(Cpu& cpu, const std::string& deed, const Started& write) {
        const bool own = write.place.core == cpu.core->index;
        machine.report(
            kNotLanded, cpu,
            text(deed, ", but the write to it may still be on its way. ",
                 own ? "No write barrier has followed that write."
                     : "Its sender gave the signal before any write barrier, and a signal vouches "
                       "only for earlier writes to the same core, on the same NoC and channel."),
            {{write.place.site,
              text(subject(write.place.role), " of core ", write.place.core,
                   " starts that write of ", counted(write.bytes, "byte"), " here.")}});
    }

    Causality& causality_;
    std::vector<CoreState> cores_{kCores};
    std::vector<SpanMap<Started>> arriving_{kCores + kBanks};
};

const Watch<BarrierRules> kWatch{Watcher::kBarriers};

}  // namespace
}  // namespace km
