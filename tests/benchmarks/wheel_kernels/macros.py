"""Macros that ttnn's hosts define as something other than a number, each with one of its values."""

_FILLS = {
    f"FILL_TILE_WITH_FIRST_{part.upper()}{rows.upper()}{operand}": (
        f"fill_tile_with_first_{part}{rows}_bfloat16"
    )
    for part in ("row", "column", "element")
    for rows in ("", "_rm")
    for operand in ("", "_B", "_C")
}
# When a kernel lacks one of a group, it gets them all.
GROUPS = [
    *({name: value} for name, value in _FILLS.items()),
    {"REDUCE_OP": "ckernel::PoolType::SUM", "REDUCE_DIM": "ckernel::ReduceDim::REDUCE_ROW"},
    {
        "BCAST_LLKOP": "EltwiseBinaryType::ELWADD",
        "BCAST_DIM": "BroadcastType::ROW",
        "BCAST_OP": "add_tiles_bcast",
    },
    {
        "CHAIN_BCAST_OP": "compute_kernel_lib::BinaryFpuOp::Add",
        "CHAIN_BCAST_DIM": "compute_kernel_lib::BroadcastDim::Row",
    },
    {"BCAST_INPUT": "1", **{f"PROCESS_{one}_ACTIVATIONS(i)": "" for one in ("LHS", "RHS", "POST")}},
    {"BINARY_OP": "add_tiles", "BINARY_OP_TYPE": "EltwiseBinaryType::ELWADD"},
    {"BINARY_SFPU_OP": "add_binary_tile", "BINARY_SFPU_INIT": "add_binary_tile_init();"},
    {"ELTWISE_OP": "add_tiles", "ELTWISE_OP_TYPE": "EltwiseBinaryType::ELWADD"},
    {
        "TERNARY_SFPU_OP_INIT": "where_tile_init",
        "TERNARY_SFPU_OP_FUNC": "where_tile<DataFormat::Float16_b>",
    },
    {"SFPU_OP_CHAIN_0": "abs_tile_init(); abs_tile(0);"},
    {"BF16_ROUNDING_MODE": "ckernel::DstRoundingMode::NearestEven"},
    {"FILL_LLK": "fill_tile"},
    {"ADDCMUL_DATA_FORMAT": "DataFormat::Int32"},
    {"COPY_DEST_DATA_FORMAT": "DataFormat::Float32"},
    {"MASK_ELEM_UINT": "uint16_t"},
    {
        "FILL_PAD_FILL_FN": "fill_tile_bitcast",
        "FILL_PAD_FILL_ARG": "0",
        "FILL_PAD_DATA_FMT": "DataFormat::Float16_b",
    },
]
# For the kernels that have this in their paths, in place of the above.
BY_PATH = {
    "eltwise_where_": {
        "WHERE_DATA_FORMAT": "Float16_b",
        "BINARY_SFPU_OP": "where_tile<DataFormat::Float16_b>",
        "BINARY_SFPU_INIT": "where_tile_init();",
    },
    "ternary_addc_": {
        "TERNARY_SFPU_OP_INIT": "addcmul_tile_init",
        "TERNARY_SFPU_OP_FUNC": "addcmul_tile<DataFormat::Float16_b>",
    },
    "input_cols_partitioned": {"DST_SYNC_FULL": "0", "ENABLE_FP32_DEST_ACC": "0"},
    "mac_tss_": {
        "SFPU_OP_MAC_INCLUDE": "1",
        "SFPU_OP_CHAIN_0": (
            "mac_tile_init<DataFormat::Float16_b>(); mac_tile<DataFormat::Float16_b>(0, 1, 2, 0);"
        ),
    },
    "sfpu_row_bcast": {"SRC_BCAST": "1"},
}
