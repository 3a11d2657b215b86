// What kernels and the virtual card agree on. Private: it may change in any release.
#pragma once

#include <stdint.h>

namespace km::abi {

// An `ecall` has one of these in a7, and its arguments in a0 to a6. A wait's `patience` is in
// wait limits; with 0 it never gives up. Compute calls are numbered from 64.
enum Call : uint32_t {
    kReturn,
    kAssertFailed,
    kPrint,  // format, values, count
    kSpin,   // cycles
    kClock,

    kTakeCommand,    // where to put it; false once the run ends
    kFinishCommand,  // whether to report it, result word
    kGiveUp,         // where (a string), three numbers for the report

    kReserve,    // buffer, pages, patience
    kWaitFront,  // buffer, pages, patience
    kPush,       // buffer, pages
    kPop,        // buffer, pages
    kHasRoom,    // buffer, pages
    kHasData,    // buffer, pages
    kWritePointer,
    kReadPointer,
    kBufferField,       // buffer, BufferField
    kBufferMoves,       // how many pushes and pops this core has made
    kWaitBufferChange,  // buffer, pages, whether for room, the moves last seen, where
    kFullPages,         // buffer

    kRead,         // address low, high, local address, bytes, flags
    kWrite,        // address low, high, local address, bytes, flags, destinations
    kWriteWord,    // address low, high, value, byte enables, flags, destinations
    kAtomicAdd,    // address low, high, value, unused, flags, destinations
    kBarrier,      // Barrier, NoC
    kPageAddress,  // tensor address, page, page bytes, a word from placement.h
    kTensorPages,  // tensor address

    kWaitWord,    // address, value, WordTest, patience, where
    kSetWord,     // address, value
    kWaitChange,  // address, the values last seen, how many, where, most cycles
    kMark,        // a detail::Mark, three numbers

    kSetState,   // address low, high, whether for writes, bytes, flags
    kAsserting,  // whether an ASSERT's condition begins or ends

    kTakeTurn,  // for a batch of routed messages; these three only take time
    kBinWords,  // how many
    kFetchBatch,

    kSetReadId,  // transaction id, NoC; every later transfer of that kind carries it
    kSetWriteId,
    kIdBarrier,  // transaction id, NoC plus twice an IdBarrier
    kIdIsDone,   // transaction id, NoC

    kSetWritePointer,  // buffer, address
    kSetReadPointer,
};

enum BufferField : uint32_t { kBufferAddress, kBufferPageBytes, kBufferPages };
// Posted writes are counted apart: only kPostedFlush waits for them, and it waits for no others.
enum Barrier : uint32_t { kReads, kWrites, kFlush, kAtomics, kPostedFlush };
constexpr uint32_t kBothFlushes = kPostedFlush + 1;  // in place of a Barrier
// The hardware counts an id's reads and writes together. kOfReads and kOfWrites differ only in
// how they are shown.
enum IdBarrier : uint32_t { kOfReads, kOfWrites, kUntilSent };
constexpr uint32_t kTransactionIds = 16;
enum WordTest : uint32_t { kEquals, kAtLeast, kChanges };

// A transfer's flags: the NoC in bit 0, and these.
constexpr uint32_t kOnePacket = 1 << 1;
constexpr uint32_t kLinked = 1 << 2;
constexpr uint32_t kWithState = 1 << 3;
constexpr uint32_t kOfSemaphore = 1 << 4;  // it has NoC registers of its own, so it keeps the state
constexpr uint32_t kChannel = 0xFF << 8;
constexpr uint32_t kPosted = 1 << 16;
constexpr uint32_t kMulticast = 1 << 17;
constexpr uint32_t kLoopback = 1 << 18;
constexpr uint32_t kPacketBytes = 16384;

enum PrintKind : uint32_t { kUnsigned, kSigned, kFloat, kDouble, kBool, kChar, kString, kPointer };
struct PrintValue {
    uint32_t kind, low, high;
};

// A NoC address: 36 bits of offset, then six bits each of x and y. A multicast has its last
// corner there, and its first corner above.
constexpr uint32_t kOffsetBits = 36;
constexpr uint32_t kCoordinateBits = 6;

// The low half of the core's count of cycles. The high half is 8 bytes on.
constexpr uint32_t kWallClock = 0xFFB121F0;
constexpr bool is_wall_clock(uint64_t address) { return (address | 8) == kWallClock + 8; }

// The runtime's part of L1.
constexpr uint32_t kSemaphoreBase = 0x1000;
constexpr uint32_t kSemaphores = 16;
constexpr uint32_t kSemaphoreStride = 16;
constexpr uint32_t kPortBase = 0x1180;  // eight more, for km::emit and km::arrive
constexpr uint32_t kZerosBase = 0x1200;
constexpr uint32_t kZerosBytes = 512;
constexpr uint32_t kLibraryBase = 0x1400;  // for broadcast and routed messages
constexpr uint32_t kLibraryBytes = 512;
constexpr uint32_t kArgumentBase = 0x2000;  // the reader's, the writer's, then compute's
constexpr uint32_t kCommonArgumentBase = 0x5000;
constexpr uint32_t kArgumentBytes = 0x1000;

// The coordinates that kernels use for a column, a row and a DRAM bank.
constexpr uint32_t noc_x_of_column(uint32_t column) { return column + (column < 7 ? 1 : 3); }
constexpr uint32_t noc_y_of_row(uint32_t row) { return row + 2; }
constexpr uint32_t noc_x_of_bank(uint32_t bank) { return 17 + bank / 4; }
constexpr uint32_t noc_y_of_bank(uint32_t bank) { return 12 + bank % 4 * 3; }

}  // namespace km::abi
