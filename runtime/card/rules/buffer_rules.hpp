// Buffer rules that other rules' files report too.
#pragma once

#include "card/machine.hpp"

namespace km {

extern const Rule kBeyondWait;
extern const Rule kOutsideReserved;
extern const Rule kPageSize;
extern const Rule kTransferTooLong;
extern const Rule kUndeclaredBuffer;

// "2 pages of 2048 bytes"
std::string size_of(const BufferSpec& buffer);
// Reports a wait or reserve that could never succeed. False if this one could.
bool report_impossible_claim(Machine& machine, Place place, bool reserves, uint32_t buffer,
                             uint32_t pages);

}  // namespace km
