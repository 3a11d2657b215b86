#pragma once
#include <stdint.h>

constexpr uint32_t kHandlerVote = 10;      // a0: a candidate
constexpr uint32_t kHandlerVotesFor = 20;  // a0: a candidate
constexpr uint32_t kHandlerWinner = 30;
constexpr uint32_t kHandlerNewElection = 40;
