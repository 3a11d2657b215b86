// What translated code and the process that runs it agree on: the memory map, where each guest
// register lives, and how functions are called.
//
// Each guest function becomes one wasm function, and a guest call is a wasm call. That is right
// only for a program that keeps to these assumptions:
//
// 1. It is static, lies below 2 GB, has one thread, and never writes code or its own constants.
// 2. It keeps RISC-V's calling convention, or LLVM's `fastcc`, which also passes t2 to t6. Results
//    come back in a0 and a1, or in floating-point registers.
// 3. A function returns to its caller, so there is no `longjmp`, exception or signal handler.
// 4. A function only saves its return address and its caller's s0 to s11, and never looks at them.
// 5. A pointer's upper 32 bits are zero. They are not checked.
//
// Where a breach shows in the code, the translator refuses it: see "refuse" in graph.js.

/**
 * A guest address less this is its place in wasm's memory. So an access through a null pointer,
 * or below the stack, wraps round to the top of the address space, where it traps.
 */
export const NULL_GUARD = 4096;

/** The guest's stack runs down from this address to the null guard. */
export const STACK_TOP = 12 << 20;
/** The lowest address that the program may be linked at. Our own tables lie below it. */
export const LOWEST_PROGRAM_ADDRESS = 16 << 20;

/** The place in wasm's memory of f0 to f31, with 8 bytes each. */
export const FLOAT_REGISTERS = STACK_TOP;

/**
 * A hash table with linear probing, in wasm's memory. A slot is two 32-bit words: a function's
 * address, or 0, and its index in the wasm table.
 */
export const Directory = Object.freeze({ start: 13 << 20, bits: 18, multiplier: 0x9e3779b1 | 0 });

export const [ZERO, RA, SP, GP, TP, A0, A1, A7] = [0, 1, 2, 3, 4, 10, 11, 17];

/** A translated function's parameters after sp. More would not fit in the host's registers. */
export const PARAMETERS = [10, 11, 12, 13];
/** Arguments that cross a call in wasm globals: a4 to a7, and t2 to t6. */
export const FURTHER_ARGUMENTS = [14, 15, 16, 17, 7, 28, 29, 30, 31];
/** The registers that a callee hands back unchanged: ra, and s0 to s11. */
export const SAVED = [RA, 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27];

/** The registers that have a wasm global, by its index. gp and tp live nowhere else. */
export const GLOBALS = [GP, TP, ...FURTHER_ARGUMENTS];
/** The index of one more global, an i32: the address that `dispatch` is to call. */
export const CALLEE = GLOBALS.length;

/** The indices of the functions that every module starts with. module.js describes them. */
export const Helper = Object.freeze({
  systemCall: 0,
  float: 1,
  refuse: 2,
  translate: 3,
  dispatch: 4,
  multiplyHigh: 5,
});

/**
 * The program, as the translator sees it. All addresses are the guest's.
 * @typedef {object} Image
 * @property {(address: number) => Uint8Array | undefined} functionAt The code from `address` to its
 *   function's end, or nothing if no function starts there.
 * @property {(address: number) => number | undefined} constantAt A signed 32-bit word, if
 *   `address` is in read-only data.
 */
