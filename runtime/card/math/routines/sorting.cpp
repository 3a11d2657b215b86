// The steps of a bitonic sort down each column, of which topk and sort are made. Which of two equal
// values goes where follows tt-metal's routines, since the indices show it.
#include "card/math/routines/routines.hpp"

namespace km::math::routine {
namespace {

using abi::Ties;

constexpr uint32_t kRows = 64, kMostPhases = 16;

// Where the larger of two values goes. The unit sorts upwards either by changing its operands
// round, or by negating its test, which then swaps equal values too.
enum class Order { kDown, kUp, kUpSwappingTies };

constexpr Order negated_if(bool upwards) { return upwards ? Order::kUpSwappingTies : Order::kDown; }

class Sorter {
public:
    explicit Sorter(Workspace& space) : space_(space), ties_{space.work.b & 0xff} {}

    bool sorts_upwards() const { return space_.work.flags & abi::kVariant; }

    void exchange(uint32_t first_row, uint32_t second_row, Order order) {
        const uint32_t values = space_.work.a, indices = values + 2;
        for (size_t column = 0; column < kSide; ++column) {
            const size_t first = place_of(first_row, column), second = place_of(second_row, column);
            const Cell a = space_.get(values, first), b = space_.get(values, second);
            const bool has_indices = ties_ != Ties::kNoIndices;
            const Cell i = has_indices ? space_.get(indices, first) : Cell{};
            const Cell j = has_indices ? space_.get(indices, second) : Cell{};
            const auto comparison = key_of(a, i) <=> key_of(b, j);
            const bool swaps = order == Order::kDown ? comparison < 0
                               : order == Order::kUp ? comparison > 0
                                                     : comparison >= 0;
            const auto put = [&](size_t position, Cell value, Cell index, Cell other) {
                space_.put(values, position, space_.compared(value, other));
                if (!has_indices) return;
                space_.put(indices, position,
                           space_.compared(space_.compared(index, value), other));
            };
            put(swaps ? second : first, a, i, b);
            put(swaps ? first : second, b, j, a);
        }
    }

    // Sorts so many rows, which first rise and then fall.
    void merge(uint32_t first, uint32_t rows, Order order) {
        for (uint32_t gap = rows / 2; gap; gap /= 2) step(first, rows, gap, order);
    }

    // Phase 3 or a later one. Only its steps above `last` are done over more than 16 rows.
    void long_phase(uint32_t phase, uint32_t first_step, uint32_t last) {
        const uint32_t run = 2u << phase;
        for (uint32_t number = first_step; number > last; --number) {
            const uint32_t gap = number == 5 ? 16 : 32;
            for (uint32_t row = 0; row < kRows; row += 2 * gap) {
                step(row, 2 * gap, gap, is_upwards(row, run) ? Order::kUp : Order::kDown);
            }
        }
        for (uint32_t row = 0; row < kRows; row += 16) {
            merge(row, 16, negated_if(is_upwards(row, run)));
        }
    }

    // A merge numbers its two runs afresh, so that the first wins ties.
    void rank(uint32_t row, uint32_t rank) {
        if (ties_ != Ties::kByRank) return;
        const uint32_t mask = (1u << (space_.work.b >> 8 & 31)) - 1;
        for (size_t column = 0; column < kSide; ++column) {
            Cell cell = space_.get(space_.work.a, place_of(row, column));
            cell.word = function::ranked(cell.word, rank, mask, !sorts_upwards());
            space_.put(space_.work.a, place_of(row, column), cell);
        }
    }

private:
    static size_t place_of(uint32_t row, size_t column) {
        return row / kSide * kTileValues + position_of(row % kSide, column);
    }

    bool is_upwards(uint32_t row, uint32_t run) const { return sorts_upwards() != row / run % 2; }

    void step(uint32_t first, uint32_t rows, uint32_t gap, Order order) {
        for (uint32_t n = 0; n < rows; ++n) {
            if (!(n & gap)) exchange(first + n, first + n + gap, order);
        }
    }

    std::pair<int32_t, int64_t> key_of(Cell value, Cell index) const {
        const int64_t number = space_.work.wide_dest ? index.word : uint16_of_word(index.word);
        return {rank_of(value.word), ties_ == Ties::kByRisingIndex    ? number
                                     : ties_ == Ties::kByFallingIndex ? -number
                                                                      : 0};
    }

    Workspace& space_;
    Ties ties_;
};

}  // namespace

void sort_phases(Workspace& space) {
    Sorter sorter(space);
    const auto part = [&](int byte) {
        return std::min(space.work.scalar >> 8 * byte & 0xff, kMostPhases);
    };
    const bool is_one_phase = part(0) == part(1);
    for (uint32_t phase = part(0); phase <= part(1); ++phase) {
        if (phase >= 3) {
            const bool is_partial = is_one_phase && phase > 3;
            sorter.long_phase(phase, is_partial ? part(2) : phase + 1, is_partial ? part(3) : 4);
            continue;
        }
        // The first phases do not heed the direction.
        const Order up = phase == 0 ? Order::kUp : Order::kUpSwappingTies;
        for (uint32_t run = 2u << phase, row = 0; row < kRows; row += run) {
            sorter.merge(row, run, row / run % 2 ? up : Order::kDown);
        }
    }
}

void merge_sorted(Workspace& space) {
    Sorter sorter(space);
    const uint32_t round = std::min(space.work.scalar, 6u), k = space.work.second_scalar;
    const uint32_t run = std::min(k, 32u) & ~3u, gap = std::min(run << round, 32u);
    for (uint32_t done = 0, row = 0; run && done < std::max(kRows >> round, 2 * run);
         done += 2 * run, row += 2 * gap) {
        for (uint32_t n = 0; n < run; ++n) {
            sorter.rank(row + n, n);
            sorter.rank(row + n + gap, n ^ (2 * k - 1));
            sorter.exchange(row + n, row + n + gap,
                            sorter.sorts_upwards() ? Order::kUp : Order::kDown);
        }
    }
}

void sort_again(Workspace& space) {
    Sorter sorter(space);
    const uint32_t round = std::min(space.work.scalar, 6u) + 1;
    const uint32_t k = std::min(space.work.second_scalar & 0xffff, kRows);
    const uint32_t log_k = std::min(space.work.second_scalar >> 16, kMostPhases);
    if (log_k < 2) return;
    if (log_k > 4) return sorter.long_phase(log_k - 1, log_k, 4);

    // Short runs lie where the merges left them, and it takes 16 of their values at a time.
    const uint32_t run = 1u << log_k, gap = log_k == 4 ? 32 : std::min(k << round, 32u);
    const bool skips = space.work.flags & abi::kSecondVariant;
    const uint32_t values = std::max(kRows >> round, 2 * k) >> skips;
    const uint32_t runs = (values + 15) / 16 * (log_k == 2 && round > 2 ? 2 : 16 / run);
    for (uint32_t n = 0; n < runs; ++n) {
        const bool is_upwards = n % 2 != (log_k == 4 && sorter.sorts_upwards());
        sorter.merge(n * gap, run, negated_if(is_upwards));
    }
}

}  // namespace km::math::routine
