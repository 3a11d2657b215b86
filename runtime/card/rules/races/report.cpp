#include "card/rules/races/report.hpp"

#include "card/rules/l1_map.hpp"
#include "card/rules/wording.hpp"
#include "card/x280/threads.hpp"

namespace km::races {
namespace {

constexpr const char* kTopic = "NoC";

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
const Rule kRace{
    kTopic,
    {"race", Severity::kWarning, 13, "nothing orders these two accesses",
     "Two accesses touch the same bytes of L1, DRAM or a thread's memory, at least one of them "
     "writes, and no wait, poll, barrier, hand-over or command puts one before the other.",
     "either can come first, so the numbers are right on some runs and wrong on others.",
     "make one of the two wait for the other, or give each its own bytes."}};

const Rule kThreadRace{
    "X280 threads",
    {"race/threads", Severity::kWarning, 32, kRace.title, kRace.what, kRace.on_card, kRace.advice}};

std::string who(const Place& place) {
    if (!place.on_grid()) return text("core ", place.core, " of cluster ", place.role - kRoles);
    return text(name_of(place.role), " of core ", place.core);
}

// What it touches comes next.
std::string verb_of(const Deed& deed) {
    const std::string bytes = counted(deed.bytes, "byte");
    switch (deed.kind) {
        case Deed::kLoad: return text("loads ", bytes, " from");
        case Deed::kUnpack: return text("reads ", bytes, " from");
        case Deed::kSend: return text("sends ", bytes, " from");
        case Deed::kFetch: return text("starts a read of ", bytes, " from");
        case Deed::kIncrement: return "adds to";
        case Deed::kFlush: return "flushes what it stored into";
        case Deed::kStore: return text("stores ", bytes, " into");
        case Deed::kPack: return text("writes ", bytes, " into");
        case Deed::kFill: return text("starts a read of ", bytes, " into");
        case Deed::kDeliver: return text("starts a write of ", bytes, " to");
    }
    return "";
}

const char* barrier_for(const Deed& transfer) {
    switch (transfer.kind) {
        case Deed::kSend: return "noc_async_writes_flushed()";
        case Deed::kDeliver: return "noc_async_write_barrier()";
        default: return "noc_async_read_barrier()";
    }
}

std::string cure_for(const Deed& one, const Deed& other) {
    const Place &a = one.place, &b = other.place;
    if (!a.on_grid() && !b.on_grid()) {
        return "The cores of a parallel call run at the same time. Use an atomic such as "
               "__atomic_fetch_add, or give each core a place of its own and combine them after "
               "the call has returned.";
    }
    if (!a.on_grid() || !b.on_grid()) {
        return "A thread must store and flush before the kmx_submit, tell or answer that sends a "
               "kernel there, and come back to those bytes only after kmx_wait, or after a message "
               "that the kernel sent behind its barrier.";
    }
    const std::string barriers =
        one.is_transfer() || other.is_transfer() ? ", and any barrier that it needs," : "";
    if (one.command && other.command && one.command != other.command) {
        const auto [first, second] = std::minmax(one.command, other.command);
        return text("They belong to commands ", first % x280::kHandlesOfCluster, " and ",
                    second % x280::kHandlesOfCluster,
                    ", which can be in flight together. "
                    "Wait for the first before you submit the second.",
                    a.core == b.core ? " exclusive=True has the same effect." : "");
    }
    if (a.core != b.core) {
        return text("After the access that must come first", barriers.empty() ? "," : barriers,
                    " let its core increment a semaphore, and let the other core wait for that "
                    "before its own access.");
    }
    if (!is_mover(a.role) && !is_mover(b.role)) {
        return "A compute kernel runs on three CPUs at once, and each of them runs a plain "
               "statement. Give it to one of them, as in UNPACK(({ ... })).";
    }
    return text("They are different CPUs. After the access that must come first",
                barriers.empty() ? "," : barriers,
                " push or pop a page, and let the other CPU wait for it or reserve it before its "
                "own access.");
}

}  // namespace

std::string Reporter::name_of_bytes(const Race& race, const Place& seen_from) const {
    const uint64_t address = race.address;
    if (race.space.is_dram()) {
        const Tensor* tensor = machine_.memory->tensor_around(address);
        if (!tensor) return "a tensor that has been freed since";
        const uint64_t offset = address - tensor->address;
        if (tensor->bank) return text("byte ", offset, " of ", tensor->name);
        const uint64_t page = offset / tensor->stride() * kBanks + race.space.node().index;
        return text("page ", page, " of ", name_of(*tensor));
    }
    if (!race.space.is_l1()) {
        const x280::Cluster* cluster = x280::Threads::of(machine_)->find(seen_from.role - kRoles);
        return text(cluster->memory.area_at(address)->name, " (address ", hex(address), ")");
    }
    const uint32_t core = race.space.index;
    const std::string on = seen_from.core == core ? "" : text(" on core ", core);
    const L1Region region = l1_region(machine_, core, address);
    if (region.kind == L1Region::kBuffer) return text("buffer ", region.buffer, on);
    if (region.kind != L1Region::kTensor) return text(name_of_word(address), on);
    return text(on.empty() ? "its" : text("core ", core, "'s"), " part of ",
                name_of(*region.tensor), " (byte ", address - region.bytes.begin, ")");
}

std::string Reporter::deed_in(const Race& race, const Deed& deed) const {
    return text(verb_of(deed), " ", name_of_bytes(race, deed.place));
}

bool Reporter::is_new(const Race& race) {
    const Place &a = race.earlier.place, &b = race.later.place;
    return said_.insert({a.core, a.site, b.core, b.site}).second;
}

// A signal that nobody waited for may have ordered the two in fact, and such a kernel may well
// work.
void Reporter::say(const Rule& rule, bool is_certain, const Place& place, std::string message,
                   std::vector<Related> related) {
    if (is_certain) return machine_.report(rule, place, std::move(message), std::move(related));
    machine_.warn(rule, place, std::move(message), std::move(related));
}

// Gives each access the site of the very instruction that used those bytes.
Race Reporter::located(Race race) {
    for (Deed* deed : {&race.earlier, &race.later}) {
        if (deed->spacing == 0) continue;
        const auto& frames = machine_.sites.frames();
        const Sites::Frame first = frames[deed->place.site];
        std::vector<uint32_t> callers;
        for (Site site = first.caller; site != kNoSite; site = frames[site].caller) {
            callers.insert(callers.begin(), frames[site].pc);
        }
        const uint32_t words = (race.address - deed->address) % 64 / 4;
        deed->place.site =
            machine_.sites.intern(first.image, callers, first.pc + words * deed->spacing);
    }
    return race;
}

void Reporter::unordered(const Race& found, const Clock& known) {
    if (found.earlier.is_blamed || !is_new(found)) return;
    const Race race = located(found);
    const Deed &earlier = race.earlier, &later = race.later;
    const bool lacks_barrier = earlier.is_transfer() && known.knows(earlier.begun);
    if (!lacks_barrier) return warn_of(race, cure_for(earlier, later));
    const bool is_local =
        later.place.on_grid() && later.kind != Deed::kFetch && later.kind != Deed::kDeliver;
    const std::string deed =
        is_local ? text(subject(later.place.role), " ", deed_in(race, later)) : "";
    if (earlier.kind == Deed::kFill && is_local && later.kind != Deed::kFill) {
        read_pending(later.place, deed, earlier);
    } else if (earlier.kind == Deed::kSend && is_local) {
        source_in_use(later.place, deed, earlier);
    } else if (earlier.kind == Deed::kDeliver && !later.writes() && later.place.on_grid()) {
        not_landed(race);
    } else {
        warn_of(race,
                text("The first transfer may still be on its way. Let ", who(earlier.place),
                     " call ", barrier_for(earlier),
                     later.is_by(earlier.place) ? " between the two."
                                                : " before it signals that the bytes are free."));
    }
}

void Reporter::miscounted(const Race& race, Site wait) {
    if (!is_new(race)) return;
    warn_of(located(race),
            "A wait lies between them, but it only counts, and another core's increments can bring "
            "it to its end. Give each sender a semaphore of its own, or hold every sender back "
            "until the wait is over.",
            {{wait, "This wait does not say who has signalled."}});
}

// The finding stands at the same one of the two, whichever came first.
void Reporter::warn_of(const Race& race, const std::string& cure, std::vector<Related> more) {
    const auto rank = [&](const Deed& deed) {
        const Sites::Frame& frame = machine_.sites.frames()[deed.place.site];
        return std::tuple(deed.kind >= Deed::kIncrement, frame.image, ~frame.pc, ~deed.place.core);
    };
    const bool swaps = rank(race.earlier) < rank(race.later);
    const Deed &shown = swaps ? race.earlier : race.later,
               &other = swaps ? race.later : race.earlier;
    const std::string doing = text(who(other.place), " ", deed_in(race, other));
    more.insert(more.begin(), {other.place.site, text(capitalised(doing), " here."), other.place});
    machine_.report(shown.place.on_grid() && other.place.on_grid() ? kRace : kThreadRace,
                    shown.place,
                    text(capitalised(who(shown.place)), " ", deed_in(race, shown), ", and ",
                         who(other.place), other.kind >= Deed::kIncrement ? " writes" : " reads",
                         " the same bytes. Nothing makes one wait for the other. ", cure),
                    std::move(more));
}

void Reporter::handed_over(const Cpu& cpu, const Deed& transfer, BufferCall call, uint32_t buffer,
                           uint32_t pages) {
    const bool pushes = call == BufferCall::kPush;
    const std::string deed = text(subject(cpu.role), pushes ? " pushes " : " pops ",
                                  counted(pages, "page"), " of buffer ", buffer);
    Place place = machine_.place_of(cpu);
    place.time = cpu.time;
    pushes ? read_pending(place, deed, transfer) : source_in_use(place, deed, transfer);
}

// For a transfer that is still not awaited.
void Reporter::note_id(const Deed& transfer, std::vector<Related>& related) {
    const Lane& lane = lane_of(transfer);
    if (!lane.id_barrier || lane.id_awaited == transfer.tagged->id) return;
    related.push_back(
        {lane.id_barrier, text("This waits only for transaction id ", lane.id_awaited,
                               ", and that transfer has id ", transfer.tagged->id, ".")});
}

void Reporter::read_pending(const Place& place, const std::string& deed, const Deed& read) {
    const Role reader = read.place.role;
    const bool is_own = read.is_by(place);
    std::vector<Related> related{
        {read.place.site,
         text(subject(reader), " starts that read of ", counted(read.bytes, "byte"), " here."),
         read.place}};
    if (const Site other = lane_of(read).wrong_barrier; other && is_own) {
        related.push_back({other, "This is not a read barrier: it does not wait for reads."});
    }
    if (is_own) note_id(read, related);
    say(kReadPending, is_own, place,
        text(deed, " while a read into it is still on its way: ", name_of(reader),
             is_own ? " has not called noc_async_read_barrier() since."
                    : " gave the signal before it had called noc_async_read_barrier()."),
        related);
}

void Reporter::source_in_use(const Place& place, const std::string& deed, const Deed& write) {
    const Lane& lane = lane_of(write);
    const bool is_own = write.is_by(place);
    const bool has_flushed = lane.flushed >= write.done.count;
    const char* const lacking =
        !is_own        ? " handed it over before any flush or write barrier."
        : !has_flushed ? " has called no flush or write barrier since."
        : write.done.slot == lane.sent
            ? " has called only noc_async_posted_writes_flushed(), and this write is not posted."
            : " has not called noc_async_posted_writes_flushed(), and this write is posted.";
    std::vector<Related> related{{write.place.site,
                                  text(subject(write.place.role), " starts that write of ",
                                       counted(write.bytes, "byte"), " here."),
                                  write.place}};
    if (is_own) note_id(write, related);
    say(kSourceInUse, is_own && !has_flushed && lane.last_signal < write.done.count, place,
        text(deed, " while the NoC may still be sending from it: ", name_of(write.place.role),
             lacking),
        related);
}

void Reporter::not_landed(const Race& race) {
    const Deed &write = race.earlier, &read = race.later;
    const Count number = write.done.count;
    const bool is_own = write.is_by(read.place);
    const bool from_here = write.place.core == read.place.core;
    const bool may_be_vouched_for =
        race.space.is_l1() && write.stream->last_signal >= number + from_here;
    const bool may_be_known =
        !is_own && (from_here || lane_of(write).acknowledged_when_heard >= number ||
                    causality_.has_roundabout_news);
    const bool may_be_polling =
        read.kind == Deed::kLoad && write.bytes <= (from_here ? 4 : Causality::kMostSignalBytes);
    say(kNotLanded, !may_be_vouched_for && !may_be_known && !may_be_polling, read.place,
        text(subject(read.place.role), " ", deed_in(race, read),
             ", but the write to it may still be on its way. ",
             is_own ? "No write barrier has followed that write."
                    : "Its sender gave the signal before any write barrier, and a signal vouches "
                      "only for earlier writes to the same core, on the same NoC and channel."),
        {{write.place.site,
          text(capitalised(who(write.place)), " starts that write of ",
               counted(write.bytes, "byte"), " here."),
          write.place}});
}

}  // namespace km::races
