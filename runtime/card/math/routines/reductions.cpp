// Sums and extremes along a register's rows or columns. Floats are added in tt-metal's order.
#include "card/math/routines/routines.hpp"

namespace km::math::routine {
namespace {

using abi::Combination;

// Reads and writes in the format that the call's flags name. In between, a uint16 has 32 bits.
class Reducer {
public:
    Reducer(Workspace& space, Combination how) : space_(space), how_(how) {}

    Cell at(uint32_t index, size_t row, size_t column) const {
        Cell cell = space_.get(index, position_of(row, column));
        cell.word = function::number_in(cell.word, space_.work.flags, space_.work.wide_dest);
        return cell;
    }

    Cell operator()(Cell a, Cell b) const {
        if (how_ == Combination::kMax || how_ == Combination::kMin) {
            const bool takes_b = (order_of(a) < order_of(b)) == (how_ == Combination::kMax);
            return takes_b ? space_.compared(b, a) : space_.compared(a, b);
        }
        return is_integer() ? space_.joined(a.word + b.word, a, b) : space_.add(a, b);
    }

    Cell of_four(auto term) const {
        return (*this)(term(0), (*this)(term(1), (*this)(term(2), term(3))));
    }

    Cell average(Cell sum) const {
        if (is_integer()) return {uint32_t(order_of(sum) / int64_t{kSide}), sum.tag};
        return space_.mul(sum, {as_word(1.0f / kSide)});
    }

    void put(uint32_t index, size_t row, size_t column, Cell cell) const {
        const size_t position = position_of(row, column);
        cell.word = function::word_of_number(cell.word, space_.work.flags, space_.work.wide_dest);
        is_integer() ? space_.put(index, position, cell) : space_.put_float(index, position, cell);
    }

    // A uint16 goes where the packer takes it.
    void put_result(uint32_t index, size_t row, size_t column, Cell cell) const {
        if (!(space_.work.flags & abi::kUint16)) return put(index, row, column, cell);
        space_.put(index, position_of(row, column), {word_of_uint16(cell.word), cell.tag});
    }

private:
    bool is_integer() const {
        return space_.work.flags & (abi::kInt32 | abi::kUint32 | abi::kUint16);
    }
    int64_t order_of(Cell cell) const {
        if (!is_integer()) return rank_of(cell.word);
        return space_.work.flags & abi::kInt32 ? int32_t(cell.word) : int64_t{cell.word};
    }

    Workspace& space_;
    Combination how_;
};

// The four columns that share a lane.
constexpr size_t column_of(size_t lane, size_t load) { return load / 2 * 16 + lane * 2 + load % 2; }

Cell reduced_row(const Reducer& combine, uint32_t index, size_t row) {
    std::array<Cell, 8> lanes;
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        lanes[lane] =
            combine.of_four([&](size_t n) { return combine.at(index, row, column_of(lane, n)); });
    }
    for (size_t half = 4; half; half /= 2) {
        for (size_t n = 0; n < half; ++n) lanes[n] = combine(lanes[n], lanes[n + half]);
    }
    return lanes[0];
}

}  // namespace

void cumulative_sum(Workspace& space) {
    for (size_t column = 0; column < kSide; ++column) {
        Cell& sum = space.held[3][column];
        if (space.work.scalar) sum = {};
        for (size_t row = 0; row < kSide; ++row) {
            sum = space.add(sum, space.get(space.work.a, position_of(row, column)));
            space.put_float(space.work.a, position_of(row, column), sum);
        }
    }
}

void moving_average(Workspace& space) {
    const auto [old_weight, new_weight] = space.work.given;
    for (size_t column = 0; column < kSide; ++column) {
        Cell& average = space.held[0][column];
        for (size_t row = 0; row < kSide; ++row) {
            const Cell next = space.get(space.work.a, position_of(row, column));
            average = space.multiply_add({new_weight}, next, space.mul({old_weight}, average));
            space.put_float(space.work.a + 1, position_of(row, column), average);
        }
    }
}

void reduce_columns(Workspace& space) {
    const Combination how{space.work.scalar};
    const Reducer combine(space, how);
    for (size_t column = 0; column < kSide; ++column) {
        const auto every_fourth_from = [&](size_t row) {
            return combine.of_four(
                [&](size_t n) { return combine.at(space.work.a, row + 4 * n, column); });
        };
        Cell result = combine.of_four([&](size_t row) {
            return combine(every_fourth_from(row), every_fourth_from(row + 16));
        });
        if (how == Combination::kAverage) result = combine.average(result);
        combine.put_result(space.work.a, 0, column, result);
    }
}

void reduce_rows(Workspace& space) {
    const Reducer combine(space, Combination{space.work.scalar});
    const uint32_t first = space.work.a, count = std::min(space.work.second_scalar, 17u);
    for (size_t row = 0; row < kSide; ++row) {
        // Each register's own result passes through dest.
        Cell result;
        for (uint32_t n = 0; n < count; ++n) {
            combine.put(first + n, row, 0, reduced_row(combine, first + n, row));
            const Cell part = combine.at(first + n, row, 0);
            result = n ? combine(result, part) : part;
        }
        for (size_t column = 0; column < 16; column += 2) {
            combine.put_result(first, row, column, result);
        }
    }
}

void fold_rows(Workspace& space) {
    const Reducer add(space, Combination::kAdd);
    for (size_t column = 0; column < kSide; ++column) {
        for (size_t top = 0; top < 4; ++top) {
            Cell sum;
            for (size_t row = top; row < kSide; row += 4) {
                sum = add(sum, add.at(space.work.a, row, column));
            }
            add.put(space.work.a, top, column, sum);
        }
    }
}

void fold_columns(Workspace& space) {
    const Reducer add(space, Combination::kAdd);
    for (size_t row = 0; row < kSide; ++row) {
        for (size_t lane = 0; lane < 8; ++lane) {
            const auto term = [&](size_t n) {
                return add.at(space.work.a, row, column_of(lane, n));
            };
            add.put(space.work.a, row, column_of(lane, 0), add.of_four(term));
        }
    }
}

void add_top_rows(Workspace& space) {
    const Reducer add(space, Combination::kAdd);
    for (size_t row = 0; row < 4; ++row) {
        for (size_t column = 0; column < kSide; ++column) {
            const Cell a = add.at(space.work.a, row, column), b = add.at(space.work.b, row, column);
            add.put(space.work.out, row, column, add(a, b));
        }
    }
}

void add_row_to_row(Workspace& space) {
    const Reducer add(space, Combination::kAdd);
    const size_t from = space.work.scalar % kSide, to = space.work.second_scalar % kSide;
    const uint32_t source = space.work.a, target = source + 1;
    for (size_t column = 0; column < kSide; ++column) {
        const Cell term = add.at(source, from, column);
        add.put(target, to, column, add(term, add.at(target, to, column)));
    }
}

void times_i(Workspace& space) {
    for (size_t even = 0; even < kTileValues; even += 2) {
        const Cell real = space.get(space.work.a, even);
        const Cell imaginary = space.get(space.work.a, even + 1);
        space.put_float(space.work.a, even, {imaginary.word ^ kSignBit, imaginary.tag});
        space.put_float(space.work.a, even + 1, real);
    }
}

}  // namespace km::math::routine
