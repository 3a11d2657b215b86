// A flush or an invalidate that is missing, where that changes what somebody sees.
//
// Polling is legal, and a poll can always fall between a store and its flush, or between an
// invalidate and the next load. So old bytes are a mistake only once a message or an event has
// said that they are new, or when they stay old for longer than such a moment.
#include <bit>

#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"
#include "card/rules/x280_rules.hpp"

namespace km::x280 {
namespace {

constexpr Cycle kMoment = to_card(10'000);

const Rule kMissedFlush{
    kTopic,
    {"missed-flush", Severity::kError, 32, "the thread wrote this, and did not flush it",
     "A kernel reads bytes of a region whose new values are still in the cluster's cache, or "
     "writes "
     "to a line whose late write-back then undoes that.",
     "the cache writes back when it pleases, so the kernel's data is right on some runs only.",
     "call kmx_flush or kmx_flush_at after writing, and before the submit, tell or answer that "
     "sends the kernel there."}};
const Rule kMissedInvalidate{
    kTopic,
    {"missed-invalidate", Severity::kError, 32, "the thread uses an old copy of this line",
     "A thread loads bytes of a region that a kernel has changed since they were cached, or writes "
     "back such a line over the kernel's bytes.",
     "the thread sees the old values for as long as the cache happens to keep them.",
     "call kmx_invalidate or kmx_invalidate_at after the event or message, and before using the "
     "bytes. A loop that polls a region invalidates on every turn."}};

std::string first_of(const LineView& view, uint64_t bytes) {
    return text("byte ", view.offset + std::countr_zero(bytes), " of ", view.region.name);
}

Place storer_of(const Cluster& cluster, const Line& line) {
    return Threads::place_of(cluster.cores[line.dirtied_by], line.dirtied_at);
}

class CacheRules final : public ThreadRules {
public:
    using ThreadRules::ThreadRules;

    void on_stale_load(Core& core, const LineView& view, uint64_t bytes) override {
        const Line& line = view.line;
        const uint64_t stale = line.overwritten & bytes & view.differing();
        if (!stale) return;
        const bool was_told =
            std::max(core.last_heard, core.cluster->ring.last_event) >= line.overwritten_since;
        if (!was_told && core.now() < line.overwritten_since + kMoment) {
            return core.made_progress();  // parked, it would not get to the end of that moment
        }
        machine.report(
            kMissedInvalidate, threads.place_of(core),
            text(subject(core), " loads ", first_of(view, stale),
                 " from the cache. A kernel has changed it in DRAM since it was cached."),
            {{line.overwritten_at, "The kernel wrote it here."}});
    }

    void on_landing(const Transfer& transfer, Node node) override {
        if (transfer.kind != Transfer::kRead || node.kind != Node::kBank) return;
        const Place reader{transfer.cpu->core->index, transfer.cpu->role, transfer.site};
        for (Cluster& cluster : threads.clusters) {
            if (!cluster.live || bank_of(cluster.number) != node.index) continue;
            cluster.memory.for_each_line(transfer.remote_bytes(),
                                         [&](const LineView& view, uint64_t bytes) {
                                             if (view.line.dirty)
                                                 check_kernel_read(cluster, view, bytes, reader);
                                         });
        }
    }

    void on_write_back(Cluster& cluster, const LineView& view) override {
        const Line& line = view.line;
        const uint64_t lost = line.overwritten & view.differing();
        if (!lost) return;
        const bool stored_first = line.dirty_since < line.overwritten_since;
        machine.report(stored_first ? kMissedFlush : kMissedInvalidate, storer_of(cluster, line),
                       text(subject(cluster.number, line.dirtied_by),
                            " wrote here to the 64-byte line that holds ", first_of(view, lost),
                            stored_first ? ". A kernel then changed that byte in DRAM"
                                         : ", whose cached copy a kernel had made out of date",
                            ". Writing the whole line back undoes the kernel's write."),
                       {{line.overwritten_at, "The kernel wrote it here."}});
    }

    // It will flush nothing more by itself.
    void on_thread_ending(Cluster& cluster) override { confirm_up_to(cluster, kNever); }

private:
    // A read of unflushed bytes, which is a mistake unless its line is flushed within a moment.
    struct EarlyRead {
        const Line* line;
        Cycle dirty_since;
        Place storer;
        std::string message;
        Related reader;
    };

    void check_kernel_read(Cluster& cluster, const LineView& view, uint64_t bytes, Place reader) {
        const Line& line = view.line;
        const uint64_t unflushed = bytes & ~line.overwritten & view.differing();
        if (!unflushed) return;
        const EarlyRead read{
            &line,
            line.dirty_since,
            storer_of(cluster, line),
            text(subject(cluster.number, line.dirtied_by), " wrote to the 64-byte line that holds ",
                 first_of(view, unflushed), ". The new value is only in the cluster's cache."),
            {reader.site, text(km::subject(reader.role), " of core ", reader.core,
                               " reads the old value from DRAM here.")}};
        const Cycle sent =
            std::max(cluster.cores[line.dirtied_by].last_sent, cluster.ring.last_submit);
        if (sent >= line.dirty_since) return confirm(read);
        early_reads_[cluster.number].push_back(read);
        threads.at(line.dirty_since + kMoment, cluster, [](Threads& all, Cluster& due) {
            all.machine.unit<CacheRules>().confirm_up_to(due, all.machine.now());
        });
    }

    void confirm(const EarlyRead& read) {
        if (!read.line->dirty || read.line->dirty_since != read.dirty_since) return;
        machine.report(kMissedFlush, read.storer, read.message, {read.reader});
    }

    void confirm_up_to(const Cluster& cluster, Cycle time) {
        std::erase_if(early_reads_[cluster.number], [&](const EarlyRead& read) {
            const bool due = read.dirty_since + kMoment <= time;
            if (due) confirm(read);
            return due;
        });
    }

    std::array<std::vector<EarlyRead>, kClusters> early_reads_;
};

const Watch<CacheRules> kCacheRules{Watcher::kThreadCache};

}  // namespace
}  // namespace km::x280
