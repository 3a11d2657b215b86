#pragma once
#include <stdint.h>

constexpr uint32_t kHandlerPaint = 1;
constexpr uint32_t kHandlerSend = 2;

// Unpack, math and pack are painters 0, 1 and 2.
constexpr uint32_t kReaderPainter = 3, kWriterPainter = 4, kPainters = 5;
