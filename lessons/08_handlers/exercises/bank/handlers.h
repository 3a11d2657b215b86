#pragma once
#include <stdint.h>

constexpr uint32_t kHandlerDeposit = 1;   // a0: the amount
constexpr uint32_t kHandlerWithdraw = 2;  // a0: the amount
constexpr uint32_t kHandlerBalance = 3;
