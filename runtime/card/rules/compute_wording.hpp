// How the compute rules name things.
#pragma once

#include "card/compute/engine.hpp"
#include "card/text.hpp"

namespace km {

constexpr const char* kComputeTopic = "Compute";

// A call, and the init that it needs.
struct CallNames {
    std::string call, init;
};

inline CallNames names_of(abi::Operation operation) {
    using abi::Axis;
    using abi::MatrixOp;
    const auto by_axis = [&](const char* column, const char* row, const char* scalar) {
        return operation.axis == Axis::kColumn ? column
               : operation.axis == Axis::kRow  ? row
                                               : scalar;
    };
    const auto pair = [](const char* call, const char* init, const std::string& arguments = "") {
        return CallNames{call + arguments, init + arguments};
    };
    const auto elementwise = [&](const char* verb) -> CallNames {
        if (operation.reuse != abi::Reuse::kNone) {
            const char* source =
                operation.reuse == abi::Reuse::kDestAsA ? "<DEST_TO_SRCA>" : "<DEST_TO_SRCB>";
            return {text(verb, "_reuse_dest_tiles", source),
                    text(verb, "_reuse_dest_init", source)};
        }
        if (operation.variant) {
            return {text(verb, "_tiles_bcast_cols_custom"),
                    text(verb, "_bcast_cols_init_short_custom")};
        }
        if (operation.axis == Axis::kNone) return {text(verb, "_tiles"), text(verb, "_init")};
        const char* part = by_axis("cols", "rows", "scalar");
        return {text(verb, "_tiles_bcast_", part), text(verb, "_bcast_", part, "_init")};
    };
    const char* axis = by_axis("COL", "ROW", "SCALAR");
    switch (operation.op) {
        case MatrixOp::kAdd: return elementwise("add");
        case MatrixOp::kSub: return elementwise("sub");
        case MatrixOp::kMul: return elementwise("mul");
        case MatrixOp::kMatmul:
            if (operation.variant) return pair("matmul_block_no_mop", "mm_no_mop_init_short");
            return pair("matmul_tiles", "matmul_init");
        case MatrixOp::kCopy:
            if (operation.variant && operation.axis != Axis::kNone) {
                return pair("sub_bcast_cols_compensated", "sub_bcast_cols_compensated_init");
            }
            if (operation.variant) return pair("fast_untilize_block", "fast_untilize_init");
            if (operation.axis == Axis::kNone) return pair("copy_tile", "copy_init");
            return pair("unary_bcast", "unary_bcast_init", text("<", axis, ">"));
        case MatrixOp::kTranspose: return pair("transpose_tile", "transpose_init");
        case MatrixOp::kTilize:
            if (operation.variant) return pair("fast_tilize_block", "fast_tilize_init");
            return pair("tilize_block", "tilize_init");
        case MatrixOp::kUntilize: return pair("untilize_block", "untilize_init");
        case MatrixOp::kReduceSum:
            return pair("reduce_tile", "reduce_init", text("<SUM, REDUCE_", axis, ">"));
        case MatrixOp::kReduceMax:
            if (operation.variant) return pair("reduce_block_max_row", "reduce_block_max_row_init");
            return pair("reduce_tile", "reduce_init", text("<MAX, REDUCE_", axis, ">"));
        case MatrixOp::kTransposeDest:
            return pair("transpose_dest", "transpose_dest_init", operation.variant ? "<true>" : "");
        case MatrixOp::kTransposeDestFaces:
            return pair("transpose_dest", "transpose_dest_init", "<true, false>");
        case MatrixOp::kNone: break;
    }
    return pair("nothing", "an init");
}

inline const char* name_of(abi::Port port) {
    if (port == abi::Port::kPacker) return "the packer";
    return port == abi::Port::kSourceA ? "source A" : "source B";
}

// The line, if there is one.
inline std::vector<Related> noted(Site site, std::string note) {
    if (site == kNoSite) return {};
    return {{site, std::move(note)}};
}

}  // namespace km
