#pragma once
#include "escape.h"
#include "komorebi/device/km_worker.hpp"

// The picture is cut into pieces of 16 bytes, which are dealt out to the cores like cards.
constexpr uint32_t kCores = 120, kWidth = 196;
constexpr uint32_t kPiecePixels = 4, kPieceBytes = 16;
constexpr uint32_t kPieces = kWidth / kPiecePixels;  // in a row, and also in a core's hand

struct Place {
    uint32_t row, column;
};

// Where a pixel of this core's hand belongs in the picture.
inline Place place_of(uint32_t core, uint32_t pixel) {
    const uint32_t piece = core + pixel / kPiecePixels * kCores;
    return {piece / kPieces, piece % kPieces * kPiecePixels + pixel % kPiecePixels};
}

// Paints the pixels first, first + stride, ... of this core's hand.
inline void paint(uint32_t core, uint32_t view, uint32_t painted, uint32_t first, uint32_t stride) {
    const int left = km::l1(view)[0], top = km::l1(view)[1], pitch = km::l1(view)[2];
    for (uint32_t pixel = first; pixel < kWidth; pixel += stride) {
        const Place place = place_of(core, pixel);
        const int cx = left + place.column * pitch, cy = top + place.row * pitch;
        km::l1(painted)[pixel] = steps_to_escape(cx, cy);
    }
}
