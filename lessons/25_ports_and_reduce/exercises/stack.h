#pragma once
#include "komorebi/device/km_port.hpp"

constexpr uint32_t kFrames = 0, kSum = 16;
constexpr km::Arrival kArrival{1, SLOTS};
constexpr uint32_t kAlone = 2;  // kReduceOwner is 0, and kReduceTree 1
