// Prints whole pages and tiles.
#pragma once

#include "api/debug/dprint.h"

inline void print_cb_details(uint32_t cb) {
    const auto& buffer = get_local_cb_interface(cb);
    DPRINT("buffer {}: {} pages of {}, ending at {}; read at {}, write at {}\n", cb,
           buffer.fifo_num_pages, buffer.fifo_page_size, buffer.fifo_limit, buffer.fifo_rd_ptr,
           buffer.fifo_wr_ptr);
}

#if defined(COMPILE_FOR_TRISC)

namespace tt::compute::common {

inline void print_tile_rows(uint32_t cb, uint32_t tile, bool untilize = false,
                            uint16_t first_row = 0, uint16_t end_row = 32, uint8_t first_column = 0,
                            uint8_t end_column = 32) {
    for (uint8_t row = first_row; row < end_row; ++row) {
        const SliceRange range{row, static_cast<uint8_t>(row + 1), 1, first_column, end_column, 1};
        DPRINT("{}: {}\n", row, TileSlice<64>(cb, tile, range, false, untilize));
    }
}
inline void print_full_tile(uint32_t cb, uint32_t tile = 0, bool untilize = false) {
    print_tile_rows(cb, tile, untilize);
}

}  // namespace tt::compute::common

#else

namespace km::detail {

template <typename Stored, typename Shown = Stored>
void print_pages(uint32_t address, uint32_t values, uint32_t pages, uint32_t first) {
    const auto stored = reinterpret_cast<volatile Stored*>(address);
    for (uint32_t page = first; page < first + pages; ++page) {
        DPRINT("{}:", page);
        for (uint32_t at = 0; at < values; ++at) DPRINT(" {}", Shown(stored[page * values + at]));
        DPRINT("\n");
    }
}

}  // namespace km::detail

namespace tt::data_movement::common {

#define KM_PRINTS_PAGES(name, ...)                                                            \
    inline void name(uint32_t address, uint32_t values, uint32_t pages, uint32_t first = 0) { \
        km::detail::print_pages<__VA_ARGS__>(address, values, pages, first);                  \
    }
KM_PRINTS_PAGES(print_bf16_pages, uint16_t, bf16_t)
KM_PRINTS_PAGES(print_f32_pages, float)
KM_PRINTS_PAGES(print_u8_pages, uint8_t)
KM_PRINTS_PAGES(print_u16_pages, uint16_t)
KM_PRINTS_PAGES(print_u32_pages, uint32_t)
#undef KM_PRINTS_PAGES

}  // namespace tt::data_movement::common

#endif
