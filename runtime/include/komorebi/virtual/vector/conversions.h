// Rows of operations.h: from one format to another.

// clang-format off
// A `variant` that gives floats rounds them to bfloat16, whatever dest's width.
KM_VECTOR_OPERATION(kFloatToBfloat16, 1, kVectorShort, "typecast_tile_init to bfloat16",
    "to bfloat16", flushed(rounded_to_even(a)))
KM_VECTOR_OPERATION(kInt32ToFloat, 1, kVectorShort, "typecast_tile_init from int32", "from int32",
    variant ? rounded_away(as_word(i), 7) : cut(i))
KM_VECTOR_OPERATION(kUint32ToFloat, 1, kVectorShort, "typecast_tile_init from uint32",
    "from uint32", variant ? rounded_away(as_word(i), 7) : cut(i))
KM_VECTOR_OPERATION(kUint16ToFloat, 1, kVectorSimple, "typecast_tile_init from uint16",
    "from uint16", variant ? rounded_away(as_word(i), 7) : cut(i))
KM_VECTOR_OPERATION(kFloatToInt32, 1, kVectorFunction, "typecast_tile_init", "",
    integer(truncated(x, INT32_MIN, INT32_MAX)))
KM_VECTOR_OPERATION(kFloatToUint32, 1, kVectorShort, "typecast_tile_init", "",
    integer(truncated(x, 0, UINT32_MAX)))
KM_VECTOR_OPERATION(kFloatToUint8, 1, kVectorShort, "typecast_tile_init to uint8", "to uint8",
    std::abs(x) < 0x1p31f ? int32_t(x) & 255 : 0)
KM_VECTOR_OPERATION(kIntegerToUint8, 1, kVectorSimple, "typecast_tile_init to uint8", "to uint8",
    i & 255)
KM_VECTOR_OPERATION(kUint16ToUint32, 1, kVectorSimple, "typecast_tile_init from uint16 to uint32",
    "uint16 to uint32", i)
// These leave a uint16 where the packer takes it, which in a 32-bit dest is the upper half.
KM_VECTOR_OPERATION(kFloatToUint16, 1, kVectorSimple, "typecast_tile_init to uint16", "to uint16",
    word_of_uint16(a & kSignBit ? 0 : nearest_magnitude(x, 65535)))
KM_VECTOR_OPERATION(kIntegerToUint16, 1, kVectorPair, "typecast_tile_init from 32 bits to uint16",
    "32 bits to uint16", word_of_uint16(std::clamp<int64_t>(i, 0, 65535)))
KM_VECTOR_OPERATION(kLowerHalfToUint16, 1, kVectorSimple, "", "", word_of_uint16(a & 0xffff))

// The second register holds the scale. The init gives the zero point and the `Quantised` form.
// A `variant` takes int8, as bytes.
KM_VECTOR_OPERATION(kQuantiseInt, 2, kVectorShort, "quant_tile_init", "quant",
    quantised(x, y, as_float(given[0]), abi::Quantised(given[1])))
KM_VECTOR_OPERATION(kRequantiseInt, 2, kVectorShort, "requant_tile_init", "requant",
    quantised(quantum(variant ? i ^ 0x80 : i), y, as_float(given[0]), abi::Quantised(given[1])))
KM_VECTOR_OPERATION(kDequantise, 2, kVectorShort, "dequant_tile_init", "dequant",
    cut(times(quantum(variant ? i ^ 0x80 : i) + as_float(given[0]), y)))

// A stable topk keeps each value's index or rank in its lowest bits, as a tag. A `variant` looks
// for the largest values.
KM_VECTOR_OPERATION(kZeroWithoutSign, 1, kVectorPair, "", "", is_zero(a) ? 0 : a)
KM_VECTOR_OPERATION(kTagWithIndex, 2, kVectorShort, "", "",
    a | turned_tag(b & 0xffff, 0xffff, a, variant))
KM_VECTOR_OPERATION(kTagWithRank, 1, kVectorShort, "", "",
    ranked(is_zero(a & ~scalar) ? 0 : a, second_scalar + row_of(position), scalar, variant))
KM_VECTOR_OPERATION(kTagToUint16, 1, kVectorPair, "", "",
    word_of_uint16(turned_tag(a & 0xffff, 0xffff, a, variant)))
KM_VECTOR_OPERATION(kRemoveTag, 1, kVectorSimple, "", "", a & ~scalar)
// clang-format on
