// Layout and format conversions. Each fills `target` from `source`; both are flat bytes.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <vector>

#include "card/format.hpp"
#include "card/math/host_layout.hpp"
#include "card/math/simd.hpp"

namespace nb = nanobind;
namespace math = km::math;

namespace {

using Source = nb::ndarray<const uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Target = nb::ndarray<uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

void require_fit(bool fits) {
    if (!fits) throw nb::value_error("the arrays' sizes do not fit the conversion");
}

math::Matrices matrices_in(size_t bytes, size_t rows, size_t columns, size_t value_bytes) {
    require_fit(rows && columns && (value_bytes == 1 || value_bytes == 2 || value_bytes == 4));
    require_fit(bytes % (rows * columns * value_bytes) == 0);
    return {bytes / (rows * columns * value_bytes), rows, columns, value_bytes};
}

void tilize(Source source, Target target, size_t rows, size_t columns, size_t value_bytes) {
    const auto shape = matrices_in(source.size(), rows, columns, value_bytes);
    require_fit(target.size() == shape.tiles() * 1024 * value_bytes);
    nb::gil_scoped_release unlocked;
    math::tilize(shape, source.data(), target.data());
}

void untilize(Source source, Target target, size_t rows, size_t columns, size_t value_bytes) {
    const auto shape = matrices_in(source.size(), rows, columns, value_bytes);
    require_fit(rows % 32 == 0 && columns % 32 == 0 && target.size() == source.size());
    nb::gil_scoped_release unlocked;
    math::untilize(shape, source.data(), target.data());
}

template <class From, class To>
void bind_conversion(nb::module_& module, const char* name,
                     void (*convert)(const From*, size_t, To*), size_t from_bytes,
                     size_t to_bytes) {
    module.def(
        name,
        [=](Source source, Target target) {
            const size_t count = source.size() / from_bytes;
            require_fit(source.size() == count * from_bytes && target.size() == count * to_bytes);
            nb::gil_scoped_release unlocked;
            convert(reinterpret_cast<const From*>(source.data()), count,
                    reinterpret_cast<To*>(target.data()));
        },
        nb::arg("source"), nb::arg("target").noconvert());
}

// numpy has no bfloat16, and so refuses one that comes by DLPack. None for any other type.
nb::object bfloat16_bits(const nb::ndarray<nb::ro, nb::device::cpu>& array) {
    const nb::dlpack::dtype bfloat16{uint8_t(nb::dlpack::dtype_code::Bfloat), 16, 1};
    if (array.dtype() != bfloat16) return nb::none();
    const std::vector<size_t> shape(array.shape_ptr(), array.shape_ptr() + array.ndim());
    return nb::ndarray<nb::numpy, const uint16_t>(array.data(), shape.size(), shape.data(),
                                                  nb::handle(), array.stride_ptr())
        .cast(nb::rv_policy::copy);
}

}  // namespace

void bind_layout(nb::module_& module) {
    module.def("bfloat16_bits", bfloat16_bits);
    constexpr size_t kFloatTile = km::tile_bytes(km::Format::kFloat32);
    constexpr size_t kBfp8Tile = km::tile_bytes(km::Format::kBfp8B);
    constexpr size_t kBfp4Tile = km::tile_bytes(km::Format::kBfp4B);
    module.def("uses_avx2", math::use_avx2);
    module.def("tilize", tilize, nb::arg("source"), nb::arg("target").noconvert(), nb::arg("rows"),
               nb::arg("columns"), nb::arg("value_bytes"));
    module.def("untilize", untilize, nb::arg("source"), nb::arg("target").noconvert(),
               nb::arg("rows"), nb::arg("columns"), nb::arg("value_bytes"));
    bind_conversion(module, "round_to_bfloat16", math::round_to_bfloat16, 4, 2);
    bind_conversion(module, "widen_bfloat16", math::widen_bfloat16, 2, 4);
    bind_conversion(module, "encode_bfp8", math::encode_bfp8, kFloatTile, kBfp8Tile);
    bind_conversion(module, "decode_bfp8", math::decode_bfp8, kBfp8Tile, kFloatTile);
    bind_conversion(module, "encode_bfp4", math::encode_bfp4, kFloatTile, kBfp4Tile);
    bind_conversion(module, "decode_bfp4", math::decode_bfp4, kBfp4Tile, kFloatTile);
}
