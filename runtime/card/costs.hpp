// What things take, in cycles at 1,350 MHz. Every modelled time comes from this table.
// "Measured" figures are the Komorebi project's, from a Blackhole p150a. Tenstorrent's ISA
// documentation describes Wormhole, the chip before it.
#pragma once

#include "card/chip.hpp"

namespace km::cost {

// CPUs. A step of a counting loop (load, two adds, store, branch) was measured at 8 cycles.
constexpr Cycle kInstruction = 1;  // measured
constexpr Cycle kLocalLoad = 2;    // ISA documentation
constexpr Cycle kL1Load = 8;       // measured
constexpr Cycle kJump = 3;         // what is left of that step
constexpr Cycle kMultiply = 2;     // ISA documentation
constexpr Cycle kDivide = 20;      // ISA documentation: 6 to 33
constexpr Cycle kL1Atomic = 12;    // ISA documentation

// Calls that stand for a few instructions on silicon. Estimates.
constexpr Cycle kCall = 2;
constexpr Cycle kBufferCall = 12;
constexpr Cycle kPageAddress = 5;
constexpr Cycle kWake = 8;  // half a turn of a polling loop
constexpr Cycle kPrint = 100;

// The NoC. One mover's further tiles were measured at 28.5 ns to read and 31.2 ns to write, which
// is the time of the loop that issues them.
constexpr Cycle kReadIssue = 12;
constexpr Cycle kWriteIssue = 16;
constexpr Cycle kHop = 9;                 // ISA documentation
constexpr Cycle kNocInterface = 10;       // ISA documentation: about 5 in and 5 out
constexpr Cycle kLinkBytesPerCycle = 64;  // Blackhole's flit, and each packet has one for a header
// Writes all share one virtual channel, so where streams merge on a route's second leg, a packet
// that waits holds up those behind it. Set from 178 GB/s for 120 cores writing on NoC 0.
constexpr Cycle kMergedWritePercent = 68;
// Before a multicast leaves, its claim goes out to the furthest router, and the answers come back.
constexpr Cycle kPathClaim = 360;  // besides those hops; set from the round trips of casts
constexpr Cycle kDramRead = 215;   // a page's read and barrier were measured at 0.48 us
constexpr Cycle kBankReadBytesPerCycle = 47;   // measured: about 500 GB/s from eight banks
constexpr Cycle kBankWriteBytesPerCycle = 43;  // measured: 460 GB/s

// Routed messages: what the measured library does besides our own write, barrier and signal.
constexpr Cycle kBatchTurn = 225;  // one batch at a time on the card; set from random forwarding
constexpr Cycle kBinnedWord = kL1Load + kInstruction;  // a copy; it suits one rank's 340 a message
constexpr Cycle kBatchRead = 650;  // from the inbox. Measured: a read and its barrier take 0.48 us

// The compute units. The matrix unit takes an instruction a cycle (measured), each on 8 of a
// tile's 64 face rows; a HiFi2 tile product was measured at 34.5 cycles.
constexpr Cycle kMatrixPass = 8;  // over a tile: a copy, a sum, or one phase of a multiplication
constexpr Cycle kMatmulPhase = 16;
constexpr Cycle kMatrixSetUp = 2;           // of a call, however many tiles it has
constexpr Cycle kUnpackBytesPerCycle = 64;  // ISA documentation; the two unpackers work at once
// A product's operands are read whole, not face by face. An estimate: they share both rates.
constexpr Cycle kMatmulBytesPerCycle = 2 * kUnpackBytesPerCycle;
constexpr Cycle kPackBytesPerCycle = 64;  // ISA documentation
constexpr Cycle kComputeInit = 30;        // an estimate, as are the next two
constexpr Cycle kComputeStartUp = 200;
constexpr Cycle kDestCall = 6;
constexpr Cycle kSignal = 4;  // an estimate: a mailbox, a Tensix semaphore or a stall
// The vector unit takes an instruction a cycle (measured), each on 32 values. How many an
// operation needs is estimated from the length of tt-metal's routine.
constexpr Cycle kVectorMove = 1;       // a step of a sort, whose values stay in the unit
constexpr Cycle kVectorFold = 2;       // a load and a step, or a store
constexpr Cycle kVectorSimple = 4;     // load, one or two steps, store
constexpr Cycle kVectorPair = 6;       // two loads, a step and the wait for it, store, move on
constexpr Cycle kVectorTable = 6;      // an approximate form
constexpr Cycle kVectorShort = 10;     // comparisons, rounding, most typecasts
constexpr Cycle kVectorFunction = 18;  // exp, log, recip, sqrt, tanh
constexpr Cycle kVectorCompound = 30;  // sigmoid, silu, gelu, sin
constexpr Cycle kVectorLong = 55;      // powers, special functions, integer division
constexpr Cycle kVectorSearch = 200;   // gcd, lcm
// SFPI code. sfpi/instructions.h has each instruction's own cycles.
constexpr Cycle kSfpiResultWait = 1;  // ISA documentation: right after a multiply-add
// So much of a CPU's time between two of them stands for the first's call and an unrolled loop.
constexpr Cycle kSfpiCall = 16;

// Commands. An empty one was measured at 1.65 us on one core, 1.8 on two and 2.0 on 120, of which
// 1,051 to 1,216 cycles pass on the core. How each part divides is an estimate.
constexpr Cycle kDeliver = 590;
constexpr Cycle kDeliverToGroup = 180;  // a multicast, in place of a write
constexpr Cycle kTake = 420;
constexpr Cycle kReport = 620;
constexpr Cycle kReportInTurn = 15;  // the cores of a row report one after another
constexpr Cycle kCollect = 580;
constexpr Cycle kCollectInTurn = 12;
constexpr Cycle kIssuePeriod = 2090;  // measured: 1.2 to 1.9 us between pipelined commands
constexpr Cycle kTurnaround = 340;    // measured: 1.9 us between exclusive ones
constexpr Cycle kStartUp = 20'000;    // an estimate: kernels reach their loop before a command

}  // namespace km::cost

// The X280 cores, in cycles of their own 1,000 MHz clock.
namespace km::cost::x280 {

// Cycles until a result can be used, from LLVM's description of SiFive's 7 series. Plain
// arithmetic takes one, and may run two stages late to wait for an operand.
constexpr Cycle kLateStage = 2;
constexpr Cycle kLoad = 3;
constexpr Cycle kMultiply = 3;
constexpr Cycle kFloatLoad = 2;
constexpr Cycle kFloatMove = 3;  // also a comparison or a conversion
constexpr Cycle kFloat = 5;
constexpr Cycle kDouble = 7;
// These hold up the core.
constexpr Cycle kFloatDivide = 27;
constexpr Cycle kDoubleDivide = 56;
constexpr Cycle kDivide = 20;  // an estimate: up to 66, by the operands
constexpr Cycle kAtomic = 20;  // an estimate

// The cache in front of the regions, by the 64-byte line.
constexpr Cycle kLineFetch = 53;       // measured: a cluster reads or writes 1.2 GB/s
constexpr Cycle kMiss = 270;           // measured: a signal takes 0.27 us longer through DRAM
constexpr Cycle kLineInvalidate = 14;  // measured: 4.6 GB/s
constexpr Cycle kLineFlush = 15;       // measured: 4.3 GB/s

// The library, whose own words are in uncached local memory.
constexpr Cycle kWord = 30;                // measured
constexpr Cycle kLook = 259;               // measured: a look at a mailbox
constexpr Cycle kReadMessage = 4 * kWord;  // after a look that found one
constexpr Cycle kPortOpen = 3 * kWord;     // it reads the run's flag, the stop and the deadline
constexpr Cycle kSend = 144;               // measured: a tell
constexpr Cycle kCoreSignal = 345;         // measured: an empty kmx_parallel, 0.71 us, is two
constexpr Cycle kClusterSignal = 330;      // measured: a signal and its reply take 0.66 us
constexpr Cycle kBoot = 10'000;            // measured: a trivial thread
// A thread's empty command was measured at 3.6 us, 2 us over the dispatcher's own share. How
// that divides is an estimate.
constexpr Cycle kSubmit = 30;
constexpr Cycle kRingNotice = 1'100;
constexpr Cycle kEventReturn = 500;
constexpr Cycle kRefusal = 600;  // an estimate: the dispatcher's time over a command it rejects
// One way between an X280 and a Tensix core. An estimate: half of a lap of the torus, and both
// interfaces. A Tensix core's send waits for the way back too.
constexpr Cycle kFlight = 150;

}  // namespace km::cost::x280
