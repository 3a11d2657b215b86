#include "card/x280/cluster_memory.hpp"

#include <cstring>
#include <new>
#include <utility>

#include "card/costs.hpp"
#include "card/text.hpp"
#include "card/x280/threads.hpp"

namespace km::x280 {
namespace {

// Left empty after each area, so that an access which runs over hits nothing.
constexpr uint64_t kGap = 1 << 16;

// A bit for each of those bytes, in the line that starts at `line`.
uint64_t mask_of(Range bytes, uint64_t line) {
    const Range inside = bytes.common(Range::at(line, kLineBytes));
    return ~uint64_t{0} >> (kLineBytes - inside.size()) << (inside.begin - line);
}

uint64_t line_start(uint64_t address) { return address / kLineBytes * kLineBytes; }

}  // namespace

ZeroedBytes::ZeroedBytes(size_t count) : bytes_(static_cast<uint8_t*>(std::calloc(count, 1))) {
    if (!bytes_) throw std::bad_alloc();
}

ClusterMemory::ClusterMemory(Threads& threads, Cluster& cluster, const ThreadSpec& spec)
    : threads_(threads), cluster_(cluster) {
    const uint64_t globals = kImageBase + spec.constant_bytes;
    uint64_t end = round_up(kImageBase + spec.image.size(), kLineBytes);
    areas_.push_back({Area::kConstants, {kImageBase, globals}, 0, "its code and constants"});
    areas_.push_back({Area::kGlobals, {globals, end}, 0, "its globals"});
    const auto add = [&](Area::Kind kind, uint64_t bytes, uint32_t index, std::string name) {
        const uint64_t begin = round_up(end, kGap) + kGap;
        areas_.push_back({kind, Range::at(begin, bytes), index, std::move(name)});
        end = begin + bytes;
    };
    add(Area::kArguments, sizeof(kmx_args), 0, "the thread's arguments");
    for (uint32_t core = 0; core < kClusterCores; ++core) {
        add(Area::kStack, kStackBytes, core, text("the stack of core ", core));
    }
    Memory& card = *threads.machine.memory;
    for (uint32_t id = 0; id < spec.regions.size(); ++id) {
        const Tensor& tensor = *card.tensor_at(spec.regions[id]);
        add(Area::kRegion, tensor.page_bytes, id, tensor.name);
        areas_.back().dram_address = tensor.address;
        areas_.back().dram =
            card.backing({Node::bank(*tensor.bank), tensor.address}, tensor.page_bytes).bytes;
    }
    size_ = round_up(end, kLineBytes) - kImageBase;
    if (!std::in_range<size_t>(size_)) throw std::bad_alloc();  // in a browser it has 32 bits
    bytes_ = ZeroedBytes(size_);
    rights_ = ZeroedBytes(size_ / kLineBytes);
    lines_ = ZeroedBytes(size_ / kLineBytes * sizeof(Line));

    std::ranges::copy(spec.image, bytes_.data());
    kmx_args given{uint32_t(spec.words.size()), uint32_t(spec.regions.size())};
    std::ranges::copy(spec.words, given.words);
    std::memcpy(bytes_at(arguments()), &given, sizeof given);
}

void ClusterMemory::attach(Core& core) {
    const auto is_its_stack = [&](const Area& area) {
        return area.kind == Area::kStack && area.index == core.index;
    };
    const Range stack = std::ranges::find_if(areas_, is_its_stack)->bytes;
    core.shared = bytes_.data();
    core.shared_base = kImageBase;
    core.rights = rights_.data();
    core.stack_floor = stack.begin;
    core.stack_top = stack.end;
    core.unshared = stack;
}

const Area* ClusterMemory::area_at(uint64_t address) const {
    for (const Area& area : areas_) {
        if (area.bytes.contains(address)) return &area;
    }
    return nullptr;
}

const Area* ClusterMemory::region(uint64_t id) const {
    for (const Area& area : areas_) {
        if (area.kind == Area::kRegion && area.index == id) return &area;
    }
    return nullptr;
}

const Area* ClusterMemory::region_in_dram(uint64_t address) const {
    for (const Area& area : areas_) {
        if (area.dram && Range::at(area.dram_address, area.bytes.size()).contains(address)) {
            return &area;
        }
    }
    return nullptr;
}

uint64_t ClusterMemory::arguments() const {
    return std::ranges::find(areas_, Area::kArguments, &Area::kind)->bytes.begin;
}

Range ClusterMemory::outside_regions() const {
    const Area* first = region(0);
    return {kImageBase, first ? first->bytes.begin : kImageBase + size_};
}

Line& ClusterMemory::line_at(uint64_t address) {
    return reinterpret_cast<Line*>(lines_.data())[(address - kImageBase) / kLineBytes];
}

LineView ClusterMemory::view(const Area& region, uint64_t offset) {
    offset = line_start(offset);
    const uint64_t address = region.bytes.begin + offset;
    return {region, offset, line_at(address), bytes_at(address)};
}

uint64_t LineView::differing() const {
    std::array<uint8_t, kLineBytes> dram;
    region.dram->read(offset, dram);
    uint64_t mask = 0;
    for (uint64_t at = 0; at < bytes(); ++at) mask |= uint64_t{cached[at] != dram[at]} << at;
    return mask;
}

uint8_t* ClusterMemory::resolve(Core& core, const BusRequest& request) {
    const Area* area = area_at(request.address);
    const bool writable = area && area->kind != Area::kConstants && area->kind != Area::kArguments;
    if (!area || !area->bytes.contains(Range::at(request.address, request.bytes)) ||
        request.address % request.bytes != 0 || (request.writes && !writable)) {
        threads_.machine.tell<&Observer::on_thread_bad_access>(core, request);
        core.state = Core::kResting;
        return nullptr;
    }
    if (area->kind == Area::kRegion) use_cached(core, *area, request);
    if (core.state != Core::kRunning) return nullptr;
    if (request.writes) {
        note_store(core, *area, request);
    } else if (core.probe.active()) {
        line_at(request.address).watchers |= 1 << core.index;
    }
    grant(*area, request.address);
    return bytes_at(request.address);
}

// Lets further accesses to this line skip `resolve`, where it would have nothing to do.
void ClusterMemory::grant(const Area& area, uint64_t address) {
    const Line& line = line_at(address);
    const bool is_region = area.kind == Area::kRegion;
    const bool whole = area.bytes.contains(Range::at(line_start(address), kLineBytes));
    const bool loads = whole && (!is_region || (line.cached && !line.overwritten));
    const bool writable =
        is_region ? line.dirty : area.kind == Area::kGlobals || area.kind == Area::kStack;
    const bool stores = loads && writable && !line.watchers;
    rights_at(address) = (loads ? Core::kMayLoad : 0) | (stores ? Core::kMayStore : 0);
}

void ClusterMemory::note_store(Core& core, const Area& area, const BusRequest& request) {
    if (std::memcmp(bytes_at(request.address), &request.value, request.bytes) == 0) return;
    if (core.probe.active() && area.kind == Area::kStack && area.index == core.index) {
        const uint64_t end = request.address + request.bytes;
        for (uint64_t word = request.address / 4 * 4; word < end; word += 4) {
            core.probe.saw_stack_store(bytes_at(word), core.time);
        }
    } else if (core.probe.active()) {
        core.made_progress();  // parked, it might be holding a lock
    }
    Line& line = line_at(request.address);
    const uint8_t own = 1 << core.index;
    wake_watchers(line, own, core.now());
    if (!core.probe.active()) line.watchers = 0;
}

void ClusterMemory::wake_watchers(Line& line, uint8_t spared, Cycle time) {
    for (Core& core : cluster_.cores) {
        if ((line.watchers & ~spared) >> core.index & 1) threads_.notify(core, time);
    }
    line.watchers &= spared;
}

void ClusterMemory::use_cached(Core& core, const Area& region, const BusRequest& request) {
    const LineView used = view(region, request.address - region.bytes.begin);
    Line& line = used.line;
    if (!line.cached) fetch(core, used);
    const uint64_t mask =
        mask_of(Range::at(request.address, request.bytes), line_start(request.address));
    if (!request.writes) {
        if (line.overwritten & mask)
            threads_.machine.tell<&Observer::on_stale_load>(core, used, mask);
        return;
    }
    line.overwritten &= ~mask;
    if (std::exchange(line.dirty, true)) return;
    line.dirtied_by = core.index;
    line.dirtied_at = threads_.site_of(core);
    line.dirty_since = core.now();
}

// The cluster fetches one line at a time, and prefetches the line after one that it holds.
void ClusterMemory::fetch(Core& core, const LineView& wanted) {
    if (lines_cached_ == kCacheLines) evict_one();
    const bool foreseen = line_at(wanted.region.bytes.begin + wanted.offset - kLineBytes).cached;
    last_fetch_ = std::max(core.time, last_fetch_ + cost::x280::kLineFetch);
    core.time = last_fetch_ + (foreseen ? 0 : cost::x280::kMiss);
    wanted.region.dram->read(wanted.offset, {wanted.cached, size_t(wanted.bytes())});
    wanted.line.cached = true;
    ++lines_cached_;
}

// In order of address, which for a sweep through a region is the oldest line first.
void ClusterMemory::evict_one() {
    do {
        eviction_hand_ = (eviction_hand_ + kLineBytes) % size_;
    } while (!line_at(kImageBase + eviction_hand_).cached);
    const Area& region = *area_at(kImageBase + eviction_hand_);
    const LineView victim = view(region, kImageBase + eviction_hand_ - region.bytes.begin);
    if (victim.line.dirty) write_back(victim);
    drop(victim);
}

void ClusterMemory::write_back(const LineView& dirty) {
    if (dirty.line.overwritten) threads_.machine.tell<&Observer::on_write_back>(cluster_, dirty);
    dirty.region.dram->write(dirty.offset, {dirty.cached, size_t(dirty.bytes())});
    dirty.line.dirty = false;
    dirty.line.overwritten = 0;
    rights_at(dirty.region.bytes.begin + dirty.offset) = 0;
}

void ClusterMemory::drop(const LineView& cached) {
    // Whoever polls it will now fetch what the kernel wrote.
    if (cached.line.overwritten) wake_watchers(cached.line, 0, threads_.machine.now());
    if (written)
        written->push_back(Range::at(cached.region.bytes.begin + cached.offset, kLineBytes));
    cached.line.cached = false;
    cached.line.overwritten = 0;
    rights_at(cached.region.bytes.begin + cached.offset) = 0;
    --lines_cached_;
}

uint64_t ClusterMemory::sweep(const Area& region, Range offsets, bool drops) {
    uint64_t lines = 0;
    for (uint64_t at = line_start(offsets.begin); at < offsets.end; at += kLineBytes, ++lines) {
        const LineView swept = view(region, at);
        if (swept.line.dirty) write_back(swept);
        if (swept.line.cached && drops) drop(swept);
    }
    return lines;
}

void ClusterMemory::flush_all() {
    for (const Area& area : areas_) {
        if (area.dram && lines_cached_) sweep(area, {0, area.bytes.size()}, true);
    }
}

void ClusterMemory::for_each_line(Range dram,
                                  const std::function<void(const LineView&, uint64_t)>& visit) {
    const Area* region = region_in_dram(dram.begin);
    if (!region) return;
    const Range offsets =
        Range::at(dram.begin - region->dram_address, dram.size()).common({0, region->bytes.size()});
    for (uint64_t at = line_start(offsets.begin); at < offsets.end; at += kLineBytes) {
        visit(view(*region, at), mask_of(offsets, at));
    }
}

void ClusterMemory::kernel_writes(Range dram, Site writer) {
    const Cycle now = threads_.machine.now();
    for_each_line(dram, [&](const LineView& hit, uint64_t bytes) {
        Line& line = hit.line;
        if (written) written->push_back(Range::at(hit.region.bytes.begin + hit.offset, kLineBytes));
        wake_watchers(line, 0, now);
        if (!line.cached) return;
        if (!line.overwritten) line.overwritten_since = now;
        line.overwritten |= bytes;
        line.overwritten_at = writer;
        rights_at(hit.region.bytes.begin + hit.offset) = 0;
    });
}

void ClusterMemory::peek(uint64_t address, std::span<uint8_t> target) {
    const Range wanted = Range::at(address, target.size());
    std::ranges::fill(target, 0);
    for (const Area& area : areas_) {
        const Range within = area.bytes.common(wanted);
        for (uint64_t at = within.begin; at < within.end; at = line_start(at) + kLineBytes) {
            const uint64_t end = std::min(within.end, line_start(at) + kLineBytes);
            const std::span<uint8_t> part = target.subspan(at - address, end - at);
            if (area.dram && !line_at(at).cached) {
                area.dram->read(at - area.bytes.begin, part);
            } else {
                std::memcpy(part.data(), bytes_at(at), part.size());
            }
        }
    }
}

uint8_t* ClusterMemory::library_access(Core& core, const BusRequest& request) {
    uint8_t* const place = resolve(core, request);
    if (place && !core.unshared.contains(request.address)) threads_.machine.show(core, request);
    return place;
}

bool ClusterMemory::load(Core& core, uint64_t address, void* target, uint64_t bytes) {
    for (uint64_t at = 0; at < bytes; at += 4) {
        const uint8_t* place = library_access(core, {address + at, 4, false, 0});
        if (!place) return false;
        std::memcpy(static_cast<uint8_t*>(target) + at, place, 4);
    }
    return true;
}

bool ClusterMemory::store(Core& core, uint64_t address, const void* source, uint64_t bytes) {
    if (written) written->push_back(Range::at(address, bytes));
    for (uint64_t at = 0; at < bytes; at += 4) {
        uint32_t word;
        std::memcpy(&word, static_cast<const uint8_t*>(source) + at, 4);
        uint8_t* place = library_access(core, {address + at, 4, true, word});
        if (!place) return false;
        std::memcpy(place, &word, 4);
    }
    return true;
}

}  // namespace km::x280
