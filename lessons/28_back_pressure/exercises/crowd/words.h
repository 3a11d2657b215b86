#pragma once
#include <stdint.h>

// The words of a message.
constexpr uint32_t kIsAnswer = 1;  // 0 in a question
constexpr uint32_t kPlace = 2;     // in the asker's basket
constexpr uint32_t kProduct = 3;   // in a question
constexpr uint32_t kAsker = 4;     // in a question
constexpr uint32_t kPrice = 5;     // in an answer
