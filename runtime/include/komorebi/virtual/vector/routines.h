// Every operation of the vector unit whose results draw on other places than their own. Whoever
// includes this file defines
//
//   KM_VECTOR_ROUTINE(name, cost, init, constants, routine)
//
// The columns are those of operations.h, but `cost` is for each 32 values that it reads or writes,
// whichever are more. card/math/routines/routines.hpp says what each `routine` takes.

// clang-format off
KM_VECTOR_ROUTINE(kCumulativeSum, kVectorSimple, "cumsum_tile_init", "cumsum", cumulative_sum)
KM_VECTOR_ROUTINE(kMovingAverage, kVectorPair, "ema_init", "ema", moving_average)
KM_VECTOR_ROUTINE(kReduceColumns, kVectorFold, "sfpu_reduce_init", "reduce", reduce_columns)
KM_VECTOR_ROUTINE(kReduceRows, kVectorSimple, "sfpu_reduce_init", "reduce", reduce_rows)
KM_VECTOR_ROUTINE(kFoldRowsInt, kVectorFold, "sfpu_sum_int_init", "", fold_rows)
KM_VECTOR_ROUTINE(kFoldColumnsInt, kVectorFold, "sfpu_sum_int_init", "", fold_columns)
KM_VECTOR_ROUTINE(kAddTopRows, kVectorFold, "sfpu_add_top_row_init", "", add_top_rows)
KM_VECTOR_ROUTINE(kAddRowToRow, kVectorShort, "reshuffle_rows_tile_init", "", add_row_to_row)
KM_VECTOR_ROUTINE(kTimesI, kVectorSimple, "alt_complex_rotate90_tile_init", "", times_i)

KM_VECTOR_ROUTINE(kWithColumn, kVectorSimple, "sfpu_bcast_col_init", "column", with_column)
KM_VECTOR_ROUTINE(kWithRow, kVectorSimple, "sfpu_bcast_row_init", "", with_row)
KM_VECTOR_ROUTINE(kNormalise, kVectorShort, "sfpu_bcast_col_init", "column", normalise)
KM_VECTOR_ROUTINE(kNormaliseByScalars, kVectorSimple, "sfpu_normalize_bcast_scalar_init", "",
    normalise_by_scalars)

KM_VECTOR_ROUTINE(kClearStatistics, kVectorSimple, "", "", clear_statistics)
KM_VECTOR_ROUTINE(kWelford, kVectorShort, "welford_init", "welford", welford_step)
KM_VECTOR_ROUTINE(kSumDifferences, kVectorSimple, "two_pass_stats_init_shifted", "",
    sum_differences)
KM_VECTOR_ROUTINE(kSumSquares, kVectorSimple, "two_pass_stats_init_shifted", "", sum_squares)
KM_VECTOR_ROUTINE(kFinishMean, kVectorPair, "", "", finish_mean)
KM_VECTOR_ROUTINE(kSaveStatistics, kVectorFold, "", "", save_statistics)
KM_VECTOR_ROUTINE(kRestoreStatistics, kVectorFold, "", "", restore_statistics)
KM_VECTOR_ROUTINE(kSaveAnchor, kVectorFold, "", "", save_anchor)
KM_VECTOR_ROUTINE(kRestoreAnchor, kVectorFold, "", "", restore_anchor)
KM_VECTOR_ROUTINE(kMergeStatistics, kVectorShort, "", "", merge_statistics)
KM_VECTOR_ROUTINE(kStatisticsToRows, kVectorFold, "", "", statistics_to_rows)
KM_VECTOR_ROUTINE(kSplitStatisticsToRows, kVectorFold, "", "", split_statistics_to_rows)
KM_VECTOR_ROUTINE(kStatisticsToFaces, kVectorSimple, "", "", statistics_to_faces)
KM_VECTOR_ROUTINE(kPoolStatistics, kVectorFunction, "", "", pool_statistics)

KM_VECTOR_ROUTINE(kSort, kVectorMove, "topk_tile_init", "topk", sort_phases)
KM_VECTOR_ROUTINE(kMergeSorted, kVectorFold, "topk_tile_init", "topk", merge_sorted)
KM_VECTOR_ROUTINE(kSortAgain, kVectorMove, "topk_tile_init", "topk", sort_again)

// A kernel's own instructions, each of which has its own cost.
KM_VECTOR_ROUTINE(kSfpi, kVectorMove, "llk_math_eltwise_unary_sfpu_init", "", run_sfpi)
// clang-format on

#undef KM_VECTOR_ROUTINE
