// One core hands a series of blocks to the others of a row or column, by multicast.
//
// The buffer holds `window` blocks, at the same addresses on every core. The sender writes a block
// into its slot everywhere, then raises each receiver's `valid`. A receiver tells the sender of
// each block that its compute has popped, and the sender reuses a slot only once all have.
#pragma once

#include "komorebi/device/km_group.hpp"
#include "komorebi/device/km_library.hpp"

namespace km {

// The rank of a core that is in the command's group but outside the rectangle.
constexpr uint32_t kBroadcastNone = 0xFF;

// Eleven of a kernel's arguments, which komorebi.layout.broadcast_args works out.
struct BroadcastArgs {
    uint32_t broadcast;  // 0 or 1
    uint32_t group;      // first | count << 16
    uint32_t rank;       // 0 sends
    uint32_t receivers;
    uint32_t sender;    // its core
    uint32_t mc_start;  // x | y << 16
    uint32_t mc_end;
    uint32_t noc;
    uint32_t cb;
    uint32_t window;
    uint32_t pages;  // of one block
};

// Waits for the next block. Its pages are 0 to `pages - 1`.
template <typename Role>
bool broadcast_receive(Role& compute, uint32_t cb, uint32_t pages) {
    if (!compute.wait_front(cb, pages, detail::kBehindAWait)) return false;
    platform::mark(detail::Mark::kBlockReceived, cb, pages);
    return true;
}

// Frees the block's slot for the sender.
FORCE_INLINE void broadcast_done(uint32_t cb, uint32_t pages) { cb_pop_front(cb, pages); }

// After the last block: pops the padding, so that the next command starts at slot 0.
template <typename Role>
bool broadcast_end(Role& compute, uint32_t cb, uint32_t pages, uint32_t window, uint32_t blocks) {
    platform::mark(detail::Mark::kBlocksEnd, cb);
    const uint32_t padding = window ? (window - blocks % window) % window * pages : 0;
    if (padding == 0) return true;
    if (!compute.wait_front(cb, padding, detail::kBehindAWait)) return false;
    cb_pop_front(cb, padding);
    return true;
}

#if !defined(COMPILE_FOR_TRISC)

// Build one for each command. Every call returns false, or 0, once it has given up.
class Broadcast {
public:
    template <typename Role>
    Broadcast(Role& mover, const km_command_t& command, uint32_t first_word) {
        const auto word = [&](uint32_t index) { return mover.arg(first_word + index); };
        args_ = {word(0), word(1), word(2), word(3), word(4), word(5),
                 word(6), word(7), word(8), word(9), word(10)};
        ok_ = agrees_with(command);
        if (ok_ && included()) {
            platform::mark(Mark::kBroadcastBegins, args_.broadcast, args_.cb);
        }
    }

    bool ok() const { return ok_; }
    bool included() const { return args_.rank != kBroadcastNone; }
    bool sender() const { return args_.rank == 0; }
    uint32_t rank() const { return args_.rank; }
    uint32_t window() const { return args_.window; }
    uint32_t pages() const { return args_.pages; }
    uint32_t blocks() const { return blocks_; }

    // The sender: where to put this block, once its own compute has freed the slot.
    uint32_t reserve(uint32_t block) {
        if (!may_handle(block, true) || !wait_until_holding(window() - 1)) return 0;
        cb_reserve_back(args_.cb, pages());
        reserved_ = true;
        return get_write_ptr(args_.cb);
    }

    // The sender: waits for the reads that fill the slot, then gives the block to every compute.
    bool cast(uint32_t block) {
        if (!may_handle(block, true)) return false;
        if (!reserved_) return refuse(Refusal::kBlockNotReserved, block);
        noc_async_read_barrier();
        if (args_.receivers > 0) {
            if (block >= window() && !wait_for_receivers(block - window())) return false;
            // A multicast that meets the last one on its path can hang Blackhole's NoC.
            noc_async_write_barrier();
            multicast_block();
            // Only the acknowledgements say that the block is whole: a later write can land first.
            noc_async_write_barrier();
            detail::store_for_noc(valid(), block + 1);
            noc_semaphore_set_multicast(valid(), on_receivers(valid()), args_.receivers);
        }
        reserved_ = false;
        push_block();
        return true;
    }

    // A receiver: waits for the block, and gives it to compute.
    bool arrive(uint32_t block) {
        if (!may_handle(block, false) || !wait_until_holding(window() - 1)) return false;
        if (!platform::wait_at_least(valid(), block + 1, 1, "broadcast_valid")) return ok_ = false;
        cb_reserve_back(args_.cb, pages());
        push_block();
        return true;
    }

    // Everybody, after the last block. It leaves all as it was before the first.
    bool finish() {
        if (!ok_ || !included() || finished_) return ok_;
        if (reserved_) return refuse(Refusal::kBlockNotCast, blocks_);
        if (!wait_until_holding(0)) return false;
        if (const uint32_t padding = (window() - blocks_ % window()) % window() * pages()) {
            cb_reserve_back(args_.cb, padding);
            cb_push_back(args_.cb, padding);
        }
        if (sender() && args_.receivers > 0) {
            noc_async_write_barrier();
            const uint32_t last_window = blocks_ > window() ? blocks_ - window() : 0;
            for (uint32_t block = last_window; block < blocks_; ++block) {
                if (!wait_for_receivers(block)) return false;
                noc_semaphore_set(l1(popped(block)), 0);
            }
        }
        noc_semaphore_set(l1(valid()), 0);
        if (!sender()) noc_async_atomic_barrier();
        finished_ = true;
        platform::mark(Mark::kBroadcastFinished, args_.broadcast);
        return true;
    }

private:
    using Mark = detail::Mark;
    using Refusal = detail::Refusal;

    static constexpr uint32_t kLargestWindow = 8;
    static constexpr uint32_t kMostReceivers = 15;
    static constexpr uint32_t kMostBlocks = 32767;

    // Each of the two broadcasts has these, among the platform's library words.
    struct Signals {
        detail::Signal valid;                   // how many blocks have been cast
        detail::Signal popped[kLargestWindow];  // on the sender: receivers' pops from each slot
    };
    static_assert(2 * sizeof(Signals) <= platform::kLibraryBytes);

    Signals& signals() const {
        return reinterpret_cast<Signals*>(platform::library_address())[args_.broadcast];
    }
    uint32_t valid() const { return detail::address_of(&signals().valid); }
    uint32_t popped(uint32_t block) const {
        return detail::address_of(&signals().popped[block % window()]);
    }

    uint64_t on_receivers(uint32_t address) const {
        return get_noc_multicast_addr(args_.mc_start & 0xFFFF, args_.mc_start >> 16,
                                      args_.mc_end & 0xFFFF, args_.mc_end >> 16, address);
    }

    // Linked, the packets of a large block share one path and cannot meet each other on it.
    void multicast_block() const {
        uint32_t from = get_write_ptr(args_.cb);
        for (uint32_t left = pages() * platform::buffer_page_bytes(args_.cb); left > 0;) {
            const uint32_t bytes = left < NOC_MAX_BURST_SIZE ? left : NOC_MAX_BURST_SIZE;
            left -= bytes;
            noc_async_write_multicast(from, on_receivers(from), bytes, args_.receivers, left > 0);
            from += bytes;
        }
    }

    bool wait_for_receivers(uint32_t block) {
        const uint32_t pops = (block / window() + 1) * args_.receivers;
        return ok_ = platform::wait_at_least(popped(block), pops, 1, "broadcast_done");
    }

    // Waits until compute has popped all but that many blocks. A receiver reports each pop.
    bool wait_until_holding(uint32_t most) {
        for (;;) {
            const uint32_t moves = platform::buffer_moves();
            const uint32_t held = (platform::buffer_full_pages(args_.cb) + pages() - 1) / pages();
            for (; !sender() && reported_ + held < blocks_; ++reported_) {
                noc_semaphore_inc(platform::noc_address(args_.sender, popped(reported_)), 1);
            }
            if (held <= most) return true;
            const uint32_t room = (window() - most) * pages();
            if (!platform::wait_buffer_move(moves, args_.cb, room, true, "broadcast_free")) {
                return ok_ = false;
            }
        }
    }

    void push_block() {
        cb_push_back(args_.cb, pages());
        ++blocks_;
    }

    bool refuse(Refusal why, uint32_t a = 0, uint32_t b = 0, uint32_t c = 0) {
        return ok_ = detail::refuse("broadcast_begin", why, a, b, c);
    }

    bool may_handle(uint32_t block, bool as_sender) {
        if (!ok_) return false;
        if (!included() || sender() != as_sender) {
            return refuse(Refusal::kBroadcastRole, rank(), as_sender);
        }
        if (finished_) return refuse(Refusal::kBroadcastOver);
        if (block == blocks_ && block < kMostBlocks) return true;
        return refuse(Refusal::kBlockOrder, block, blocks_);
    }

    bool agrees_with(const km_command_t& command) {
        const BroadcastArgs& a = args_;
        if (a.group != command.group) {
            return refuse(Refusal::kBroadcastGroup, a.group, command.group);
        }
        const bool ranked = a.rank <= a.receivers && a.sender - first(command) < count(command) &&
                            sender() == (a.sender == platform::core());
        if (a.broadcast > 1 || a.receivers > kMostReceivers || (included() && !ranked)) {
            return refuse(Refusal::kBroadcastWords, a.broadcast, a.rank, a.receivers);
        }
        if (a.noc != noc_index) return refuse(Refusal::kBroadcastNoc, a.noc);
        const bool fits = a.window - 1 < kLargestWindow && a.pages > 0 && a.cb < 32 &&
                          uint64_t{a.window} * a.pages == platform::buffer_pages(a.cb);
        if (!fits) return refuse(Refusal::kBroadcastBuffer, a.cb, a.window, a.pages);
        if (included() && get_write_ptr(a.cb) != platform::buffer_address(a.cb)) {
            return refuse(Refusal::kBroadcastMoved, a.cb);
        }
        return true;
    }

    BroadcastArgs args_;
    uint32_t blocks_ = 0;
    uint32_t reported_ = 0;
    bool ok_ = false;
    bool reserved_ = false;
    bool finished_ = false;
};

#endif

}  // namespace km
