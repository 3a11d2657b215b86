// Circular buffers: each end has one owner, who may touch only the pages that it has claimed.
#include "card/rules/buffer_rules.hpp"

#include "card/compute/signals.hpp"
#include "card/rules/ledger.hpp"
#include "card/rules/races/causality.hpp"
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"

namespace km {

constexpr const char* kBufferTopic = "Circular buffers";

const Rule kBeyondWait{
    kBufferTopic,
    {"beyond-wait", Severity::kError, 19, "pages are used that were not waited for",
     "A read, an unpack or a pop of pages outside the largest wait since the last pop. Waits do "
     "not add up. A mover need not wait for pages that it has pushed itself.",
     "it takes whatever is in those bytes, which may be old or half written.",
     "wait first for all the pages that you will use, counted from the buffer's front, and pop "
     "them only when you have finished with them."}};
const Rule kOutsideReserved{
    kBufferTopic,
    {"outside-reserved", Severity::kError, 19, "pages are filled that were not reserved",
     "A store, NoC read, pack or push outside the caller's reserved pages. Reserves do not add up. "
     "Writes from other cores are exempt, and so is a buffer that one CPU alone uses as scratch. A "
     "plain kernel may change a page that it has waited for, if it then uses it.",
     "it overwrites pages that the other kernel may still be reading, and the results are wrong "
     "now and then.",
     "reserve all the pages that you will fill, write from get_write_ptr, then push that many."}};
const Rule kPageSize{
    kBufferTopic,
    {"page-size", Severity::kError, 16, "a buffer's pages are not the size of a tile",
     "Tiles pass through a buffer whose `page_bytes` does not fit its format's tile.",
     "tiles overlap or start in the wrong place, and the numbers are scrambled.",
     "give the km.Buffer page_bytes=tensor.page_bytes, and the tensor's format."}};
const Rule kTransferTooLong{
    kBufferTopic,
    {"transfer-too-long", Severity::kError, 16, "a transfer is longer than its buffer",
     "A NoC transfer starts in a buffer and runs past its end.",
     "it runs on into the next buffer, whose pages then go wrong for no visible reason.",
     "make the buffer's page_bytes the tensor's aligned_page_bytes, give it more pages, or move "
     "fewer bytes."}};
const Rule kUndeclaredBuffer{
    kBufferTopic,
    {"undeclared-buffer", Severity::kError, 16, "this buffer was never declared",
     "A kernel names a buffer that is not in the program's `buffers`.",
     "the kernel hangs, or uses whatever an earlier program left at that index.",
     "add a km.Buffer with this index to the program, or correct the index."}};

namespace {

const Rule kNeverFits{
    kBufferTopic,
    {"more-than-buffer", Severity::kTimeout, 19, "the buffer can never have that many pages",
     "A wait or a reserve for more pages than the buffer has.", "the kernel hangs for ever.",
     "give the buffer more pages, or work in smaller blocks."}};
const Rule kStraddle{
    kBufferTopic,
    {"straddles-end", Severity::kError, 19, "these pages run past the buffer's end",
     "A block of pages that would wrap round the buffer's end: `slot + n` must be at most `pages`.",
     "the block spills into the next buffer, and the pointer may never wrap again.",
     "choose blocks that add up to exactly the buffer's pages on each lap; the simplest is a size "
     "that divides it."}};
const Rule kTwoOwners{
    kBufferTopic,
    {"two-owners", Severity::kError, 18, "two kernels share one end of a buffer",
     "Two CPUs fill one buffer, or two drain it. A wait alone counts as draining, unless in a "
     "plain kernel it surely ends before the first pop.",
     "each CPU keeps a pointer of its own, so they soon disagree: pages are lost, repeated or "
     "never come.",
     "give each buffer one kernel that fills it and one that drains it. A second consumer needs a "
     "buffer of its own."}};
const Rule kUnfinishedClaim{
    kBufferTopic,
    {"unfinished-pages", Severity::kWarning, 19, "pages were claimed and never handed on",
     "At the run's end, a wait was never popped or a reserve was never pushed. Scratch that one "
     "CPU alone writes and reads is exempt, and so is a plain kernel's wait for the last pages.",
     "nothing, until more work comes: then the same page is used again, or the buffer fills and "
     "the kernels hang.",
     "follow each wait with cb_pop_front, and each reserve with cb_push_back."}};
const Rule kPageTooSmall{
    kBufferTopic,
    {"page-too-small", Severity::kWarning, 19, "compute cannot count pages of this size",
     "The compute kernel uses a buffer whose `page_bytes` is not a multiple of 16.",
     "compute measures a buffer in words of 16 bytes and rounds down, so its pointers lead to "
     "the wrong pages.",
     "round the km.Buffer's page_bytes up to a multiple of 16."}};

std::string undeclared(const Part& part, uint32_t index) {
    std::string declared;
    for (uint32_t other = 0; other < kBuffers; ++other) {
        if (part.buffer(other)) declared += text(declared.empty() ? "" : ", ", other);
    }
    return text("The program has no buffer ", static_cast<int32_t>(index), ". It declares ",
                declared.empty() ? "none" : declared, ".");
}

class BufferRules final : public Observer {
public:
    explicit BufferRules(Machine& owner)
        : Observer(owner),
          ledger_(owner.unit<Ledger>()),
          causality_(owner.unit<races::Causality>()) {
        for (const Part& part : machine.program.parts) {
            auto& own = buffers_.emplace_back();
            for (const BufferSpec& buffer : part.buffers) {
                if (buffer.pages && !buffer.on_tensor) own.push_back(&buffer);
            }
        }
    }

    void on_buffer_call(Cpu& cpu, BufferCall call, uint32_t index, uint32_t pages) override {
        const bool claims = call == BufferCall::kReserve || call == BufferCall::kWait;
        const BufferSpec* buffer = cpu.part().buffer(index);
        if (!buffer && !claims) {
            machine.report(kUndeclaredBuffer, cpu, undeclared(cpu.part(), index));
        }
        if (!buffer || call == BufferCall::kPointer) return;

        if (!is_mover(cpu.role) && claims && buffer->page_bytes % kL1Alignment) {
            machine.report(kPageTooSmall, cpu,
                           text(subject(cpu.role), " uses buffer ", index, ", which has ",
                                size_of(*buffer), "."));
        }
        Sharing& sharing = used_by(cpu, index);
        if (call == BufferCall::kPush) report_kept(sharing.unpushed);
        if (call == BufferCall::kPop) {
            sharing.unpushed.reset();
            report_kept(sharing.unused_change);
        }

        const bool fills = call == BufferCall::kReserve || call == BufferCall::kPush;
        const BufferEnd& end = ledger_.of(*cpu.core, index).end_of(fills, cpu.role);
        if (const BufferEnd* rival = rival_of(cpu, call, index, end)) {
            const char* verb = fills ? " fills " : " drains ";
            machine.report(kTwoOwners, cpu,
                           text(subject(cpu.role), verb, "buffer ", index, ", and so does ",
                                name_of(*rival->role), "."),
                           {{rival->call_site, text(subject(*rival->role), verb, "it here.")}});
        } else if (!claims) {
            check_move(cpu, fills, *buffer, end, pages);
        }
        if (call == BufferCall::kReserve && !end.role) check_early_reads(cpu, index);
    }

    void on_granted(Cpu& cpu, BufferCall call, uint32_t index, uint32_t) override {
        if (call != BufferCall::kWait || !machine.options.plain || cpu.core->popped[index]) return;
        used_by(cpu, index).waits_ended[cpu.role] = causality_.mark(cpu).moment;
    }

    void on_access(Cpu& cpu, Access& access) override {
        const BufferSpec* buffer = nullptr;
        for (const BufferSpec* candidate : buffers_of(*cpu.core)) {
            if (!candidate->bytes().contains(access.bytes.begin)) continue;
            if (!buffer || likelihood(cpu, *candidate, access) > likelihood(cpu, *buffer, access)) {
                buffer = candidate;
            }
        }
        if (!buffer) {
            if (!machine.memory->tensor_around(access.bytes.begin)) report_spill(cpu, access);
            return;
        }
        access.same_only_within(buffer->bytes());
        Sharing& sharing = used_by(cpu, buffer->index);
        sharing.read |= !access.writes();
        if (sharing.unused_change && !access.writes() &&
            sharing.unused_change->place.role == cpu.role) {
            sharing.unused_change.reset();
        }
        if (may_touch(cpu, *buffer, access)) return;
        if (report_spill(cpu, access)) return access.ask_every_time();
        const bool may_be_scratch = !sharing.shared && access.means != Access::kUnpack &&
                                    access.means != Access::kPack &&
                                    buffer->bytes().contains(access.bytes);
        const auto kept = [&] { return std::make_unique<Finding>(outside(cpu, *buffer, access)); };
        const Range front = window_of(cpu, false, *buffer).common(buffer->bytes());
        if (!may_be_scratch && machine.options.plain && front.contains(access.bytes)) {
            access.same_only_within(front);
            if (sharing.unused_change) return;
            sharing.unused_change = kept();
            return cpu.core->close_windows();  // so that its next load is seen
        }
        if (!may_be_scratch) {
            access.ask_every_time();
            return report(outside(cpu, *buffer, access));
        }
        if (!sharing.stray) sharing.stray = kept();
        if (access.writes() && !sharing.unpushed) sharing.unpushed = kept();
    }

    void on_signal_seen(Cpu& cpu, uint32_t channel, uint64_t) override {
        told_by_unpack_[cpu.core->index][cpu.role] |=
            channel < kMailboxes && kMailboxOwners[channel / kMailboxEnds] == kUnpack;
    }

    void on_give_up(Cpu& cpu, const GiveUp& reason) override {
        const bool reserves = reason.where == "room";
        if (reason.code != "bad_item" || (!reserves && reason.where != "data")) return;
        const auto [index, pages, unused] = reason.numbers;
        if (report_impossible_claim(machine, machine.place_of(cpu), reserves, index, pages)) return;
        const BufferSpec& buffer = cpu.part().buffers[index];
        machine.report(kStraddle, cpu,
                       straddle(reserves ? "reserves" : "waits for", cpu, reserves, buffer, pages));
    }

    void on_run_ended() override {
        for (const Core& core : machine.cores) {
            if (!ledger_.has_used_buffers(core)) continue;
            for (const BufferSpec* buffer : buffers_of(core)) {
                const uint32_t index = buffer->index;
                const auto& [producer, consumer, second, written, filled, is_steered] =
                    ledger_.of(core, index);
                const Sharing* sharing =
                    sharing_[core.index] ? &(*sharing_[core.index])[index] : nullptr;
                const bool is_scratch = sharing && !sharing->shared && sharing->read;
                // A reserve that looked further ahead than its push is finished.
                if (producer.claimed && producer.claims_since_move && !is_scratch) {
                    warn_unfinished(core, index, producer, " reserved ", "pushed");
                }
                // The next launch starts with empty buffers, so the last pages need no pop.
                const bool are_last =
                    core.full_pages(index) <= int64_t{std::max(consumer.claimed, second.claimed)};
                if (consumer.claimed && !((is_scratch || are_last) && machine.options.plain))
                    warn_unfinished(core, index, consumer, " waited for ", "popped");
            }
        }
    }

private:
    struct EarlyRead {
        Place place;
        uint32_t buffer;
    };

    // While one CPU alone uses a buffer it may touch any of it. What would otherwise be a mistake
    // is kept, until a second CPU comes or the first pushes what it never reserved.
    struct Sharing {
        std::optional<Role> first_user;
        bool shared = false;
        bool read = false;
        std::unique_ptr<Finding> stray, unpushed;
        // A change to a page that was waited for, kept until that CPU uses or pops the page.
        std::unique_ptr<Finding> unused_change;
        std::array<races::Moment, kRoles> waits_ended;  // the last before the first pop
    };

    // Of buffers that share memory, a CPU means one in which it has claimed those bytes, or else
    // the one whose pointer it took last, or else one that it fills or drains.
    std::array<bool, 3> likelihood(const Cpu& cpu, const BufferSpec& buffer, const Access& access) {
        const BufferEnd& end =
            ledger_.of(*cpu.core, buffer.index).end_of(access.writes(), cpu.role);
        return {window_of(cpu, access.writes(), buffer).contains(access.bytes),
                cpu.last_pointed_at == buffer.index, end.role == cpu.role};
    }

    // Another CPU's end, with which this call conflicts. Plain kernels may share a buffer's first
    // pages, since all pointers agree until a pop.
    const BufferEnd* rival_of(Cpu& cpu, BufferCall call, uint32_t index, const BufferEnd& end) {
        const BufferUse& use = ledger_.of(*cpu.core, index);
        const bool is_own = end.role.value_or(cpu.role) == cpu.role;
        if (&end == &use.producer || !machine.options.plain) return is_own ? nullptr : &end;
        if (!is_own) {
            const bool may_join = call == BufferCall::kWait && !use.second_consumer.role;
            return may_join && !end.move_site ? nullptr : &end;
        }
        const BufferEnd& other = &end == &use.consumer ? use.second_consumer : use.consumer;
        if (!other.role) return nullptr;
        if (other.move_site) return &other;
        if (call == BufferCall::kWait) return nullptr;
        const races::Moment ended = used_by(cpu, index).waits_ended[*other.role];
        return other.claimed && causality_.actor_of(cpu).clock().knows(ended) ? nullptr : &other;
    }

    // Kernels use a buffer on a tensor as the tensor itself, without claiming its pages. What
    // orders those uses is for the search for races to judge.
    const std::vector<const BufferSpec*>& buffers_of(const Core& core) const {
        return buffers_[machine.program.part_of[core.index]];
    }

    Sharing& used_by(const Cpu& cpu, uint32_t index) {
        auto& all = sharing_[cpu.core->index];
        if (!all) all = std::make_unique<std::array<Sharing, kBuffers>>();
        Sharing& sharing = (*all)[index];
        if (!sharing.first_user) sharing.first_user = cpu.role;
        if (*sharing.first_user != cpu.role && !std::exchange(sharing.shared, true)) {
            cpu.core->close_windows();
            sharing.unpushed.reset();
            report_kept(sharing.stray);
        }
        return sharing;
    }

    void report(const Finding& found) {
        machine.report(*found.rule, found.place, found.message, found.related);
    }
    void report_kept(std::unique_ptr<Finding>& kept) {
        if (kept) report(*std::exchange(kept, {}));
    }

    uint32_t offset_of(const Cpu& cpu, bool fills, const BufferSpec& buffer) const {
        return (fills ? cpu.write_offset : cpu.read_offset)[buffer.index];
    }

    // What this CPU has claimed, as if the buffer did not wrap.
    Range window_of(const Cpu& cpu, bool fills, const BufferSpec& buffer) {
        const BufferUse& use = ledger_.of(*cpu.core, buffer.index);
        const BufferEnd& end = use.end_of(fills, cpu.role);
        const uint64_t pages = end.role == cpu.role ? end.claimed : 0;
        return Range::at(buffer.address + offset_of(cpu, fills, buffer), pages * buffer.page_bytes);
    }

    bool may_touch(Cpu& cpu, const BufferSpec& buffer, Access& access) {
        const Range whole = buffer.bytes();
        if (!whole.contains(access.bytes)) return false;
        const uint32_t index = buffer.index;
        const BufferUse& use = ledger_.of(*cpu.core, index);
        if (use.is_steered) return true;
        if (access.writes() ? ledger_.is_free_for_constant(cpu, buffer)
                            : ledger_.holds_known_constant(cpu, buffer)) {
            return true;
        }
        const bool by_cpu_or_noc = !access.writes() && access.means != Access::kUnpack;
        // Nobody else changes what a producer wrote.
        if (by_cpu_or_noc && use.producer.role == cpu.role) return true;
        // Unpack has waited on its behalf, as for get_tile_address. The search for races judges it.
        const bool is_told = told_by_unpack_[cpu.core->index][cpu.role];
        if (by_cpu_or_noc && is_told && use.consumer.role == kUnpack) return true;

        const Range window = window_of(cpu, access.writes(), buffer);
        const Range wrapped = Range::at(whole.begin, window.end - std::min(window.end, whole.end));
        for (const Range allowed :
             {window, wrapped, by_cpu_or_noc ? use.written_by_noc : Range{}}) {
            if (!allowed.contains(access.bytes)) continue;
            access.same_only_within(allowed);
            return true;
        }
        // It may be polling for another core's write. That is known once somebody here fills it.
        if (!by_cpu_or_noc || use.producer.role) return false;
        const auto is_this = [&](const EarlyRead& read) {
            return read.buffer == index && read.place.role == cpu.role;
        };
        auto& reads = early_reads_[cpu.core->index];
        if (std::ranges::none_of(reads, is_this)) reads.push_back({machine.place_of(cpu), index});
        return true;
    }

    void check_early_reads(Cpu& producer, uint32_t index) {
        if (!ledger_.of(*producer.core, index).written_by_noc.empty()) return;
        for (const auto& [place, buffer] : early_reads_[producer.core->index]) {
            if (buffer != index || place.role == producer.role) continue;
            machine.report(kBeyondWait, place,
                           text(subject(place.role), " reads buffer ", index,
                                " without having waited for any of its pages."),
                           {{machine.site_of(producer),
                             text(subject(producer.role), " only begins to fill it here.")}});
        }
    }

    std::string straddle(const char* verb, const Cpu& cpu, bool fills, const BufferSpec& buffer,
                         uint32_t pages) const {
        const uint32_t slot = offset_of(cpu, fills, buffer) / buffer.page_bytes;
        return text(subject(cpu.role), " ", verb, " ", counted(pages, "page"), " from slot ", slot,
                    " of buffer ", buffer.index, ", which has ", buffer.pages,
                    ". A block cannot wrap round, and ", slot, " + ", pages, " is more than ",
                    buffer.pages, ".");
    }

    // An access beyond a buffer, which the CPU took for part of a claim that straddles its end.
    bool report_spill(Cpu& cpu, const Access& access) {
        if (!ledger_.has_used_buffers(*cpu.core)) return false;
        const bool fills = access.writes();
        for (const BufferSpec* buffer : buffers_of(*cpu.core)) {
            const Range window = window_of(cpu, fills, *buffer);
            if (!Range{buffer->bytes().end, window.end}.overlaps(access.bytes)) continue;
            const BufferUse& use = ledger_.of(*cpu.core, buffer->index);
            const BufferEnd& end = use.end_of(fills, cpu.role);
            machine.report(
                kStraddle, cpu,
                straddle(fills ? "is filling" : "is reading", cpu, fills, *buffer, end.claimed),
                {{end.claim_site, "This asks for that block."}});
            return true;
        }
        return false;
    }

    static std::string holding(const Cpu& cpu, bool fills, const BufferEnd& end) {
        const uint32_t pages = end.role == cpu.role ? end.claimed : 0;
        std::string held = text("it has ", fills ? "reserved " : "waited for ",
                                pages ? text("only ", counted(pages, "page")) : "none");
        if (end.move_site && end.role == cpu.role)
            held += fills ? " since its last push" : " since its last pop";
        if (pages && end.claims_since_move > 1) {
            held += text(". ", fills ? "Reserves" : "Waits",
                         " do not add up: each counts from the same page");
        }
        return held + ".";
    }

    static std::vector<Related> history(bool fills, const BufferEnd& end) {
        if (end.claimed) {
            return {{end.claim_site, text(subject(*end.role), "'s largest ",
                                          fills ? "reserve" : "wait", " is here.")}};
        }
        if (!end.move_site) return {};
        return {{end.move_site, text(subject(*end.role), " gave its last pages away here.")}};
    }

    void check_move(Cpu& cpu, bool fills, const BufferSpec& buffer, const BufferEnd& end,
                    uint32_t pages) {
        const char* verb = fills ? "pushes" : "pops";
        const uint32_t index = buffer.index;
        const BufferUse& use = ledger_.of(*cpu.core, index);
        // It need not wait for pages that it has pushed itself.
        const bool are_own = !fills && use.producer.role == cpu.role &&
                             int64_t{pages} <= cpu.core->full_pages(index);
        const bool is_constant = fills && pages == 1 && ledger_.is_free_for_constant(cpu, buffer);
        if (pages > end.claimed && !are_own && !is_constant && !buffer.on_tensor) {
            machine.report(fills ? kOutsideReserved : kBeyondWait, cpu,
                           text(subject(cpu.role), " ", verb, " ", counted(pages, "page"),
                                " of buffer ", index, ", but ", holding(cpu, fills, end)),
                           history(fills, end));
        } else if (offset_of(cpu, fills, buffer) / buffer.page_bytes + pages > buffer.pages &&
                   !use.is_steered) {
            machine.report(kStraddle, cpu, straddle(verb, cpu, fills, buffer, pages));
        }
    }

    Finding outside(Cpu& cpu, const BufferSpec& buffer, const Access& access) {
        const uint32_t index = buffer.index;
        const BufferUse& use = ledger_.of(*cpu.core, index);
        const bool fills = access.writes();
        const BufferEnd& end = use.end_of(fills, cpu.role);
        const uint64_t start = access.bytes.begin - buffer.address;
        const std::string deed = text(deed_of(cpu, access), " buffer ", index, " at byte ", start,
                                      ", in slot ", start / buffer.page_bytes);
        if (access.bytes.end > buffer.bytes().end) {
            return {&kTransferTooLong, machine.place_of(cpu),
                    text(deed, ", but the whole buffer has ", buffer.bytes().size(),
                         " bytes: ", size_of(buffer), ".")};
        }
        std::string message = text(deed, ", but ", holding(cpu, fills, end));
        std::vector<Related> related = history(fills, end);
        if (const Range own = window_of(cpu, fills, buffer); !own.empty()) {
            message += text(" Its own are the ", own.size(), " bytes from byte ",
                            own.begin - buffer.address, ".");
        } else if (fills && window_of(cpu, false, buffer).contains(access.bytes)) {
            message +=
                " This page is one that it waited for: what get_read_ptr points at is only for "
                "reading.";
            related = history(false, use.consumer);
        }
        return {fills ? &kOutsideReserved : &kBeyondWait, machine.place_of(cpu), message, related};
    }

    void warn_unfinished(const Core& core, uint32_t index, const BufferEnd& end, const char* did,
                         const char* never) {
        machine.report(kUnfinishedClaim, Place{core.index, *end.role, end.claim_site},
                       text("When the run ended, ", name_of(*end.role), " had", did,
                            counted(end.claimed, "page"), " of buffer ", index, " that it never ",
                            never, "."));
    }

    Ledger& ledger_;
    races::Causality& causality_;
    std::array<std::array<bool, kRoles>, kCores> told_by_unpack_{};
    std::vector<std::vector<const BufferSpec*>> buffers_;  // by part
    std::array<std::vector<EarlyRead>, kCores> early_reads_;
    std::array<std::unique_ptr<std::array<Sharing, kBuffers>>, kCores> sharing_;
};

const Watch<BufferRules> kBufferRules{Watcher::kBufferPages};

}  // namespace

std::string size_of(const BufferSpec& buffer) {
    return text(counted(buffer.pages, "page"), " of ", buffer.page_bytes, " bytes");
}

bool report_impossible_claim(Machine& machine, Place place, bool reserves, uint32_t index,
                             uint32_t pages) {
    const Part& part = machine.program.on(place.core);
    const BufferSpec* buffer = part.buffer(index);
    const std::string wish =
        text(subject(place.role), reserves ? " reserves " : " waits for ", counted(pages, "page"),
             " of buffer ", static_cast<int32_t>(index));
    if (!buffer) {
        machine.report(kUndeclaredBuffer, place, text(wish, ". ", undeclared(part, index)));
    } else if (pages > buffer->pages) {
        machine.report(kNeverFits, place, text(wish, ", which has only ", buffer->pages, "."));
    }
    return !buffer || pages > buffer->pages;
}

}  // namespace km
