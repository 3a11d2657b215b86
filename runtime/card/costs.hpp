// What things take, in cycles at 1,350 MHz. Every modelled time comes from this table.
// "Measured" figures are the Komorebi project's, from a Blackhole p150a.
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
constexpr Cycle kPageAddress = 10;
constexpr Cycle kNocIssue = 14;
constexpr Cycle kWake = 8;  // half a turn of a polling loop
constexpr Cycle kPrint = 100;

// The NoC.
constexpr Cycle kHop = 9;                 // ISA documentation
constexpr Cycle kNocInterface = 18;       // each way; a neighbour's 64 bytes were measured at 209
constexpr Cycle kDramRead = 235;          // a page's read and barrier were measured at 0.48 us
constexpr Cycle kDramWrite = 45;          // its write and barrier at 0.35 us
constexpr Cycle kPortBytesPerCycle = 54;  // measured: 28.5 ns for each further 2,048 bytes
constexpr Cycle kBankBytesPerCycle = 46;  // measured: 495.6 GB/s from eight banks

// The compute units. The matrix unit takes an instruction a cycle (measured), each on 8 of a
// tile's 64 face rows; a HiFi2 tile product was measured at 34.5 cycles.
constexpr Cycle kMatrixPass = 8;  // over a tile: a copy, a sum, or one phase of a multiplication
constexpr Cycle kMatmulPhase = 16;
constexpr Cycle kMatrixSetUp = 2;
constexpr Cycle kUnpackBytesPerCycle = 64;  // ISA documentation; the two unpackers work at once
constexpr Cycle kPackBytesPerCycle = 64;    // ISA documentation
constexpr Cycle kComputeInit = 30;          // an estimate, as are the next two
constexpr Cycle kComputeStartUp = 200;
constexpr Cycle kDestCall = 6;
// The vector unit takes an instruction a cycle (measured), each on 32 values. How many an
// operation needs is estimated from the length of tt-metal's routine.
constexpr Cycle kVectorSimple = 4;     // load, one or two steps, store
constexpr Cycle kVectorTable = 6;      // an approximate form
constexpr Cycle kVectorFunction = 18;  // exp, log, recip, sqrt, tanh
constexpr Cycle kVectorCompound = 30;  // sigmoid, silu, gelu

// Commands. An empty one was measured at 1.6 us on one core and up to 2.0 us on 120; how that
// divides is an estimate.
constexpr Cycle kDeliver = 700;
constexpr Cycle kTake = 420;
constexpr Cycle kReport = 350;
constexpr Cycle kCollect = 650;
constexpr Cycle kCollectPerCore = 3;
constexpr Cycle kIssuePeriod = 1620;  // measured: 1.2 us between pipelined commands
constexpr Cycle kTurnaround = 400;    // measured: 1.9 us between exclusive ones
constexpr Cycle kStartUp = 20'000;    // an estimate: kernels reach their loop before a command

}  // namespace km::cost
