// The routines that vector/routines.h lists. The comments name the fields of their `VectorWork`.
#pragma once

#include "card/math/conversions.hpp"
#include "card/math/routines/workspace.hpp"

namespace km::math::routine {

constexpr size_t kSide = 32;

// reductions.cpp. Each works in place on `a`, unless it says otherwise.

// Down the columns. If `scalar` is 0 it goes on from the last tile.
void cumulative_sum(Workspace&);
// Down the columns, into the next register. The init gives the old value's weight and the new
// one's.
void moving_average(Workspace&);
// `scalar` is a Combination. Rows are reduced over `second_scalar` registers.
void reduce_columns(Workspace&);
void reduce_rows(Workspace&);
// Each sums integers as far as whole loads allow: to four rows, or to the even columns up to 14.
void fold_rows(Workspace&);
void fold_columns(Workspace&);
// The first four rows of `a` and `b`, into `out`.
void add_top_rows(Workspace&);
// Row `scalar`, onto row `second_scalar` of the next register.
void add_row_to_row(Workspace&);
// Each two values are a complex number.
void times_i(Workspace&);

// broadcasts.cpp

// Combines `a` with the first column or row of `b`, as `scalar` says.
void with_column(Workspace&);
void with_row(Workspace&);
// (`a` - `b`) times register `second_scalar`. The variant adds register `scalar` first.
void normalise(Workspace&);
void normalise_by_scalars(Workspace&);

// statistics.cpp. They keep the mean of each column and its sum of squares in the unit. A variant
// sums odd rows apart. Results go to `a` and the next register; `b` counts groups of four rows in
// those, and `scalar` is the reciprocal of the count.

void clear_statistics(Workspace&);
// With row `b`.
void welford_step(Workspace&);
// Over `second_scalar` rows from row `b`. The second variant takes its anchor from the first row.
void sum_differences(Workspace&);
void sum_squares(Workspace&);
// The second variant keeps the anchor.
void finish_mean(Workspace&);
void save_statistics(Workspace&);
void restore_statistics(Workspace&);
void save_anchor(Workspace&);
void restore_anchor(Workspace&);
// With those that were saved. The unit's own are of `second_scalar` values, a float.
void merge_statistics(Workspace&);
// The second variant leaves the mean out.
void statistics_to_rows(Workspace&);
void split_statistics_to_rows(Workspace&);
void statistics_to_faces(Workspace&);
// Over all 32 columns. The second variant leaves the sum of their variances, and not its mean.
void pool_statistics(Workspace&);

// sorting.cpp. They sort down the 64 rows of `a` and the next register, and move the indices in the
// two after those alike. A variant sorts upwards. `b` is the Ties, with the bits of a rank's tag
// from bit 8.

// The bytes of `scalar`: the first phase, the last, and if they are one, its first and last steps.
void sort_phases(Workspace&);
// `scalar` is the round, and `second_scalar` k.
void merge_sorted(Workspace&);
// The same, with the logarithm of k from bit 16. The second variant leaves the second half out.
void sort_again(Workspace&);

// ../sfpi/run.cpp. It runs `batch`, and leaves each instruction's result in `made`.
void run_sfpi(Workspace&);

}  // namespace km::math::routine
