// One source for both movers, which share streams of blocks by a pattern.
#pragma once

#include "komorebi/device/km_ask.hpp"
#include "komorebi/device/km_worker.hpp"

namespace km {

struct BufferPair {
    uint32_t mover_a, mover_b;
};

// Which mover takes which block: 0 is mover A, and 1 is mover B.
struct Pattern {
    uint32_t length, mask;

    static constexpr Pattern of(uint32_t word) { return {word & 0xFF, word >> 8}; }
    constexpr uint32_t owner(uint32_t block) const { return mask >> block % length & 1; }
};

// The buffer that a block passes through.
constexpr uint32_t block_half(BufferPair pair, Pattern pattern, uint32_t block) {
    return pattern.owner(block) == 0 ? pair.mover_a : pair.mover_b;
}

constexpr uint32_t kMoveRead = 0;
constexpr uint32_t kMoveWrite = 1;

#if !defined(COMPILE_FOR_TRISC)

// Consecutive pages of a tensor, in blocks. Each repetition starts again at block 0.
template <typename Accessor>
struct Stream {
    constexpr Stream(uint32_t way, const Accessor& accessor, uint32_t first, uint32_t count,
                     uint32_t per_block, uint32_t times, BufferPair halves, Pattern owners)
        : direction(way),
          tensor(accessor),
          first_page(first),
          tiles(count),
          tiles_per_block(per_block),
          repetitions(times),
          pair(halves),
          pattern(owners) {}

    uint32_t direction;
    Accessor tensor;
    uint32_t first_page, tiles, tiles_per_block, repetitions;
    BufferPair pair;
    Pattern pattern;
};

namespace detail {

// One mover's way through one stream.
template <typename Accessor>
class StreamCursor {
public:
    explicit StreamCursor(const Stream<Accessor>& stream)
        : stream_(stream),
          half_(kThisCpu == kMoverA ? stream.pair.mover_a : stream.pair.mover_b),
          reads_(stream.direction == kMoveRead) {}

    bool begin() {
        const Pattern pattern = stream_.pattern;
        if (pattern.length < 1 || pattern.length > 24) {
            return platform::give_up("pattern", pattern.length | pattern.mask << 8);
        }
        const uint32_t per_block = stream_.tiles_per_block;
        if (per_block == 0) return platform::give_up("block", half_, per_block);
        blocks_ = (stream_.tiles + per_block - 1) / per_block;
        first_own_ = block_ = next_own(0);
        repetitions_left_ = block_ < blocks_ ? stream_.repetitions : 0;
        if (done()) return true;
        page_bytes_ = platform::buffer_page_bytes(half_);
        return platform::buffer_pages(half_) % per_block == 0 ||
               platform::give_up("block", half_, per_block);
    }

    bool done() const { return repetitions_left_ == 0; }

    // `busy` has a bit for each buffer end that another stream is using in this pass.
    void start(uint64_t (&busy)[2]) {
        const uint32_t pages = stream_.tiles_per_block;
        started_ = !done() && !(busy[reads_] >> half_ & 1) &&
                   (reads_ ? cb_pages_reservable_at_back(half_, pages)
                           : cb_pages_available_at_front(half_, pages));
        if (!started_) return;
        busy[reads_] |= uint64_t{1} << half_;
        uint32_t local = reads_ ? get_write_ptr(half_) : get_read_ptr(half_);
        const uint32_t end = (block_ + 1) * pages;
        for (uint32_t tile = block_ * pages; tile < end && tile < stream_.tiles; ++tile) {
            if (reads_) {
                noc_async_read_page(stream_.first_page + tile, stream_.tensor, local);
            } else {
                noc_async_write_page(stream_.first_page + tile, stream_.tensor, local);
            }
            local += page_bytes_;
        }
    }

    void finish() {
        if (!started_) return;
        (reads_ ? cb_push_back : cb_pop_front)(half_, stream_.tiles_per_block);
        block_ = next_own(block_ + 1);
        if (block_ < blocks_) return;
        block_ = first_own_;
        --repetitions_left_;
    }

    bool wait(uint32_t moves_seen) const {
        return platform::wait_buffer_move(moves_seen, half_, stream_.tiles_per_block, reads_);
    }

private:
    uint32_t next_own(uint32_t block) const {
        while (block < blocks_ && stream_.pattern.owner(block) != kThisCpu) ++block;
        return block;
    }

    const Stream<Accessor>& stream_;
    const uint32_t half_;
    const bool reads_;
    bool started_ = false;
    uint32_t blocks_ = 0, first_own_ = 0, block_ = 0, repetitions_left_ = 0, page_bytes_ = 0;
};

template <typename... Cursors>
bool move_all(Cursors... cursors) {
    if (!(cursors.begin() && ...)) return false;
    while (!(cursors.done() && ...)) {
        const uint32_t moves_seen = platform::buffer_moves();
        uint64_t busy[2] = {};
        (cursors.start(busy), ...);
        if (busy[true]) noc_async_read_barrier();
        if (busy[false]) noc_async_write_barrier();
        (cursors.finish(), ...);
        if (busy[true] || busy[false]) continue;
        bool woken = false;
        ((!cursors.done() && (woken = cursors.wait(moves_seen), true)) || ...);
        if (!woken) return false;
    }
    return true;
}

}  // namespace detail

// The reader on mover A and the writer on mover B. Its body returns a bool on both.
class Movement : public detail::Worker {
public:
    template <typename Body>
    FORCE_INLINE void run(Body&& body) {
        serve(body);
    }
    static constexpr uint32_t mover() { return detail::kThisCpu; }
    bool reserve(uint32_t cb, uint32_t pages) { return platform::wait_room(cb, pages, 1); }
    bool wait_front(uint32_t cb, uint32_t pages, uint32_t times = 1) {
        return platform::wait_data(cb, pages, times);
    }
    void result(uint32_t word) { result_ = word; }

    // Moves this mover's blocks of every stream. Each pass starts the next block of all that
    // are ready, waits once, then pushes and pops.
    template <typename... Accessors>
    bool move(const Stream<Accessors>&... streams) {
        return detail::move_all(detail::StreamCursor<Accessors>(streams)...);
    }
};

#endif

}  // namespace km
