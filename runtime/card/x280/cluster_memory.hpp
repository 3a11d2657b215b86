// What a cluster's cores address: the image, the stacks, and the regions behind their cache.
// The cache is coherent among the four cores, and knows nothing of what kernels do to DRAM.
#pragma once

#include <cstdlib>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "card/memory.hpp"
#include "card/x280/core.hpp"

namespace km::x280 {

class Threads;

struct Area {
    enum Kind : uint8_t { kConstants, kGlobals, kArguments, kStack, kRegion };
    Kind kind;
    Range bytes;
    uint32_t index = 0;  // the stack's core, or the region's id
    std::string name;
    uint32_t dram_address = 0;
    PagedBytes* dram = nullptr;
};

// All zeros until it is used.
struct Line {
    bool cached;
    bool dirty;
    uint8_t watchers;  // a bit for each core that may be polling it
    uint8_t dirtied_by;
    Site dirtied_at;
    Cycle dirty_since;
    // The bytes that a kernel has written in DRAM since they were cached.
    uint64_t overwritten;
    Cycle overwritten_since;
    Site overwritten_at;
};

// One line of a region.
struct LineView {
    const Area& region;
    uint64_t offset;
    Line& line;
    uint8_t* cached;

    // A bit for each byte where the cache and DRAM disagree.
    uint64_t differing() const;
    uint64_t bytes() const { return std::min(kLineBytes, region.bytes.size() - offset); }
};

// A core reaches all its memory from one pointer, so that is in one piece.
class ZeroedBytes {
public:
    ZeroedBytes() = default;
    explicit ZeroedBytes(size_t count);
    uint8_t* data() const { return bytes_.get(); }

private:
    struct Free {
        void operator()(uint8_t* bytes) const { std::free(bytes); }
    };
    std::unique_ptr<uint8_t, Free> bytes_;
};

class ClusterMemory {
public:
    ClusterMemory(Threads& threads, Cluster& cluster, const ThreadSpec& spec);

    void attach(Core& core);
    uint64_t size() const { return size_; }
    const std::vector<Area>& areas() const { return areas_; }
    const Area* area_at(uint64_t address) const;
    const Area* region(uint64_t id) const;
    uint64_t arguments() const;
    Range outside_regions() const;

    // Null if the core has been stopped at a mistake.
    uint8_t* resolve(Core& core, const BusRequest& request);
    // For the library's own accesses, which are checked like the thread's. False likewise.
    bool load(Core& core, uint64_t address, void* target, uint64_t bytes);
    bool store(Core& core, uint64_t address, const void* source, uint64_t bytes);

    // Writes back the lines over those bytes of a region, and may drop them. Says how many lines.
    uint64_t sweep(const Area& region, Range offsets, bool drops);
    void flush_all();

    // A kernel's write has reached those bytes of the bank.
    void kernel_writes(Range dram, Site writer);
    // Visits each line of a region over those bytes of the bank, with a bit for each such byte.
    void for_each_line(Range dram, const std::function<void(const LineView&, uint64_t)>& visit);

    // What a core would load, without the cache's doing anything. Zeros where there is no memory.
    void peek(uint64_t address, std::span<uint8_t> target);
    // If it is set, it gets where that may have changed, but for the cores' own stores.
    std::vector<Range>* written = nullptr;

private:
    LineView view(const Area& region, uint64_t offset);
    Line& line_at(uint64_t address);
    uint8_t& rights_at(uint64_t address) {
        return rights_.data()[(address - kImageBase) / kLineBytes];
    }
    uint8_t* bytes_at(uint64_t address) { return bytes_.data() + (address - kImageBase); }
    uint8_t* library_access(Core& core, const BusRequest& request);
    const Area* region_in_dram(uint64_t address) const;
    void grant(const Area& area, uint64_t address);
    void use_cached(Core& core, const Area& region, const BusRequest& request);
    void fetch(Core& core, const LineView& wanted);
    void evict_one();
    void write_back(const LineView& dirty);
    void drop(const LineView& cached);
    void note_store(Core& core, const Area& area, const BusRequest& request);
    void wake_watchers(Line& line, uint8_t spared, Cycle time);

    Threads& threads_;
    Cluster& cluster_;
    std::vector<Area> areas_;
    uint64_t size_ = 0;
    ZeroedBytes bytes_, rights_, lines_;
    uint64_t lines_cached_ = 0;
    uint64_t eviction_hand_ = 0;
    Cycle last_fetch_ = 0;  // in the cores' cycles
};

}  // namespace km::x280
