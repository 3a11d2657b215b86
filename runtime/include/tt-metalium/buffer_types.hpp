// How a tensor is laid out, in the numbers that a host passes to its kernels.
#pragma once

namespace tt::tt_metal {

enum class BufferType { DRAM, L1, SYSTEM_MEMORY, L1_SMALL, TRACE };
enum class TensorMemoryLayout {
    INTERLEAVED,
    HEIGHT_SHARDED = 2,
    WIDTH_SHARDED,
    BLOCK_SHARDED,
    ND_SHARDED,
};
enum class ShardOrientation { ROW_MAJOR, COL_MAJOR };
enum class ShardDistributionStrategy { ROUND_ROBIN_1D, GRID_2D, CONTIGUOUS_1D };

}  // namespace tt::tt_metal
