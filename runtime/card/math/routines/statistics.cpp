// The mean and the variance of each column, over many tiles: by Welford's method, or in two passes.
#include "card/math/routines/routines.hpp"

namespace km::math::routine {
namespace {

// What the unit holds of one column. In the first of two passes, `mean` is only the anchor: the
// value from which differences are summed.
struct Column {
    Workspace& space;
    size_t lane;
    Cell &mean = space.held[0][lane], &sum = space.held[1][lane];
    Cell &odd_sum = space.held[2][lane], &anchor = space.held[3][lane];

    size_t number() const { return lane / 16 * 16 + lane % 8 * 2 + lane / 8 % 2; }
    Cell in_row(size_t row) const { return space.get(space.work.a, position_of(row, number())); }
    bool sums_odd_rows_apart() const { return space.work.flags & abi::kVariant; }
    Cell& sum_for(size_t row) const { return sums_odd_rows_apart() && row % 2 ? odd_sum : sum; }

    void join_sums() const {
        if (sums_odd_rows_apart()) sum = space.add(sum, odd_sum);
        odd_sum = {};
    }
    Cell variance() const {
        join_sums();
        return space.mul(sum, {space.work.scalar});
    }

    // In the order of the lanes, at an address that counts from register `a`.
    Cell load(uint32_t address) const {
        return space.get(space.work.a, position_of_lane(address, lane));
    }
    void store(uint32_t address, Cell cell) const {
        space.put_float(space.work.a, position_of_lane(address, lane), cell);
    }
    // In the order of the columns, over three rows of zeros.
    void store_in_row(uint32_t index, size_t row, Cell cell) const {
        for (size_t below = 0; below < 4; ++below) {
            space.put_float(index, position_of(row + below, number()), below ? Cell{} : cell);
        }
    }
};

constexpr uint32_t kNextRegister = 64;

void for_each_column(Workspace& space, auto act) {
    for (size_t lane = 0; lane < kLanes; ++lane) act(Column{space, lane});
}

void for_each_row(Workspace& space, auto act) {
    const uint64_t end = uint64_t{space.work.b} + space.work.second_scalar;
    for (size_t row = space.work.b; row < std::min<uint64_t>(end, kSide); ++row) {
        for_each_column(space, [&](Column column) { act(column, row); });
    }
}

uint32_t group_of(const Workspace& space) { return 4 * space.work.b; }
bool is_second_variant(const Workspace& space) { return space.work.flags & abi::kSecondVariant; }

Cell sum_of_lanes(Workspace& space, std::array<Cell, kLanes> lanes) {
    for (size_t first = 0; first < kLanes; first += 8) {
        for (size_t half = 4; half; half /= 2) {
            for (size_t n = first; n < first + half; ++n) {
                lanes[n] = space.add(lanes[n], lanes[n + half]);
            }
        }
        if (first) lanes[0] = space.add(lanes[0], lanes[first]);
    }
    return lanes[0];
}

}  // namespace

void clear_statistics(Workspace& space) {
    for_each_column(space, [](Column one) { one.mean = one.sum = one.odd_sum = {}; });
}

void welford_step(Workspace& space) {
    for_each_column(space, [&](Column one) {
        const Cell value = one.in_row(space.work.b % kSide);
        const Cell before = space.sub(value, one.mean);
        one.mean = space.multiply_add(before, {space.work.scalar}, one.mean);
        one.sum = space.multiply_add(before, space.sub(value, one.mean), one.sum);
    });
}

void sum_differences(Workspace& space) {
    for_each_row(space, [&](Column one, size_t row) {
        const Cell value = one.in_row(row);
        if (is_second_variant(space) && row == space.work.b) {
            one.mean = value;
            one.sum = one.odd_sum = {};
        }
        one.sum_for(row) = space.add(one.sum_for(row), space.sub(value, one.mean));
    });
}

void sum_squares(Workspace& space) {
    for_each_row(space, [&](Column one, size_t row) {
        const Cell difference = space.sub(one.in_row(row), one.mean);
        one.sum_for(row) = space.multiply_add(difference, difference, one.sum_for(row));
    });
}

void finish_mean(Workspace& space) {
    for_each_column(space, [&](Column one) {
        one.anchor = is_second_variant(space) ? one.mean : Cell{space.work.scalar};
        one.join_sums();
        one.mean = space.multiply_add(one.sum, {space.work.scalar}, one.mean);
        one.sum = {};
    });
}

void save_statistics(Workspace& space) {
    for_each_column(space, [&](Column one) {
        one.join_sums();
        one.store(group_of(space), one.mean);
        one.store(group_of(space) + kNextRegister, one.sum);
    });
}

void restore_statistics(Workspace& space) {
    for_each_column(space, [&](Column one) {
        one.mean = one.load(group_of(space));
        one.sum = one.load(group_of(space) + kNextRegister);
    });
}

void save_anchor(Workspace& space) {
    for_each_column(space, [&](Column one) { one.store(group_of(space), one.anchor); });
}

void restore_anchor(Workspace& space) {
    for_each_column(space, [&](Column one) { one.anchor = one.load(group_of(space)); });
}

// By Chan's formula.
void merge_statistics(Workspace& space) {
    const Cell count{space.work.second_scalar}, share = space.mul({space.work.scalar}, count);
    const Cell weight = space.multiply_add(share, {count.word ^ kSignBit}, count);
    for_each_column(space, [&](Column one) {
        one.join_sums();
        const Cell saved_mean = one.load(0), gap = space.sub(one.mean, saved_mean);
        one.mean = space.multiply_add(gap, share, saved_mean);
        one.anchor = space.mul(space.mul(gap, gap), weight);
        one.sum = space.add(space.add(one.load(kNextRegister), one.sum), one.anchor);
        one.store(0, one.mean);
        one.store(kNextRegister, one.sum);
    });
}

void statistics_to_rows(Workspace& space) {
    for_each_column(space, [&](Column one) {
        if (!is_second_variant(space)) one.store_in_row(space.work.a, 0, one.mean);
        one.store_in_row(space.work.a + 1, 0, one.variance());
    });
    space.held = {};
}

void split_statistics_to_rows(Workspace& space) {
    for_each_column(space, [&](Column one) {
        one.store_in_row(space.work.a, 0, one.anchor);
        one.store_in_row(space.work.a, kFaceSide, space.sub(one.anchor, one.mean));
        one.store_in_row(space.work.a + 1, 0, one.variance());
    });
    space.held = {};
}

void statistics_to_faces(Workspace& space) {
    for_each_column(space, [&](Column one) {
        one.sum = one.variance();
        one.store(group_of(space), one.mean);
        one.store(group_of(space) + kNextRegister, one.sum);
    });
}

// The means are taken from the first column's. They pass through a third register, which in a
// 16-bit dest cuts them.
void pool_statistics(Workspace& space) {
    constexpr uint32_t kOffsets = 2 * kNextRegister, kFirstMean = kOffsets + 4;
    const auto store_twice = [](Column one, uint32_t address, Cell cell) {
        one.store(address, cell);
        one.store(address + 2, cell);
    };
    const Cell first_mean = space.held[0][0], one_part{as_word(1.0f / kLanes)};
    std::array<Cell, kLanes> offsets, variances, squares;
    for_each_column(space, [&](Column one) {
        variances[one.lane] = one.variance();
        offsets[one.lane] = space.sub(one.mean, first_mean);
        store_twice(one, kOffsets, offsets[one.lane]);
        store_twice(one, kFirstMean, first_mean);
    });
    const Cell mean_offset = space.mul(sum_of_lanes(space, offsets), one_part);
    for_each_column(space, [&](Column one) {
        const Cell gap = space.sub(one.load(kOffsets), mean_offset);
        squares[one.lane] = space.mul(gap, gap);
        store_twice(one, group_of(space), space.add(mean_offset, one.load(kFirstMean)));
    });
    Cell variance = space.add(sum_of_lanes(space, squares), sum_of_lanes(space, variances));
    if (!is_second_variant(space)) variance = space.mul(variance, one_part);
    for_each_column(space, [&](Column one) {
        store_twice(one, group_of(space) + kNextRegister, one.lane < 8 ? variance : Cell{});
    });
    space.held = {};
}

}  // namespace km::math::routine
