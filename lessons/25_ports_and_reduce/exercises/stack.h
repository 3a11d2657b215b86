#pragma once
#include "komorebi/device/km_port.hpp"

constexpr uint32_t kFrames = 0;
constexpr km::Arrival kArrival{1, SLOTS};
constexpr uint32_t kSum = 16;
