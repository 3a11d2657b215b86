// The wasm for each instruction that does not jump.

import { Local, OTHER_SCRATCH, SCRATCH } from "./body.js";
import { A0, A7, FLOAT_REGISTERS, GLOBALS, Helper, SP, ZERO } from "./conventions.js";
import { Op, Type } from "./wasm.js";

/** @import { Body } from "./body.js" */
/** @import { Instruction } from "./instruction.js" */
/** @typedef {(code: Body, one: Instruction) => void} Emit */

/** @param {number[]} ops @returns {Emit} */
const ofRegisters = (...ops) => (code, { rd, rs1, rs2 }) =>
  ops.reduce((code, op) => code.op(op), code.get(rs1).get(rs2)).set(rd);
/** @param {number[]} ops @returns {Emit} */
const ofImmediate = (...ops) => (code, { rd, rs1, immediate }) =>
  ops.reduce((code, op) => code.op(op), code.get(rs1).i64(immediate)).set(rd);
/** @param {number} op @returns {Emit} */
const ofWords = (op) => (code, { rd, rs1, rs2 }) =>
  code.get32(rs1).get32(rs2).op(op).op(Op.i64_extend_i32_s).set(rd);
/** @param {number} op @returns {Emit} */
const ofWordAndImmediate = (op) => (code, { rd, rs1, immediate }) =>
  code.get32(rs1).i32(immediate).op(op).op(Op.i64_extend_i32_s).set(rd);

/** @type {Emit} */
function addImmediate(code, { rd, rs1, immediate }) {
  if (rd === SP && rs1 === SP) {
    code.op(Op.local_get, Local.stack).add32(immediate).op(Op.local_set, Local.stack);
  } else if (rs1 === ZERO) code.i64(immediate).set(rd);
  else if (immediate === 0) code.get(rs1).set(rd);
  else code.get(rs1).i64(immediate).op(Op.i64_add).set(rd);
}

/**
 * A negative factor, read as unsigned, is 2^64 too large. That adds the other to the upper half.
 * @param {0 | 1 | 2} signedFactors @returns {Emit}
 */
const multiplyHigh = (signedFactors) => (code, { rd, rs1, rs2 }) => {
  code.get(rs1).get(rs2).op(Op.call, Helper.multiplyHigh);
  for (const [signed, other] of [[rs1, rs2], [rs2, rs1]].slice(0, signedFactors)) {
    code.get(signed).i64(63).op(Op.i64_shr_s).get(other).op(Op.i64_and).op(Op.i64_sub);
  }
  code.set(rd);
};

/**
 * wasm traps where RISC-V has a result: on a zero divisor, and on the lowest number over -1.
 * @param {number} op @param {number} [widen] How a 32-bit form makes 64 bits of its operands.
 * @returns {Emit}
 */
const divide = (op, widen) => (code, { rd, rs1, rs2 }) => {
  const dividend = SCRATCH, divisor = OTHER_SCRATCH;
  (widen ? code.get32(rs1).op(widen) : code.get(rs1)).set(dividend);
  (widen ? code.get32(rs2).op(widen) : code.get(rs2)).set(divisor);
  code.get(divisor).op(Op.i64_eqz).op(Op.if).op(Type.i64);
  if (op === Op.i64_div_s || op === Op.i64_div_u) code.i64(-1);
  else code.get(dividend);
  code.op(Op.else);
  if (op === Op.i64_div_s) {
    code.get(divisor).i64(-1).op(Op.i64_eq).op(Op.if).op(Type.i64);
    code.i64(0).get(dividend).op(Op.i64_sub).op(Op.else);
  }
  code.get(dividend).get(divisor).op(op).op(Op.end);
  if (op === Op.i64_div_s) code.op(Op.end);
  if (widen) code.op(Op.i64_extend32_s);
  code.set(rd);
};

/** @param {number} op @returns {Emit} */
const load = (op) => (code, { rd, rs1, immediate }) =>
  code.access(op, code.address(rs1, immediate)).set(rd);

/** @param {number} op @returns {Emit} */
const store = (op) => (code, { rs1, rs2, immediate }) => {
  const offset = code.address(rs1, immediate);
  code.get(rs2).access(op, offset);
};

/** @param {number} op @returns {Emit} */
const loadFloat = (op) => (code, { rs1, immediate, float }) => {
  code.i32(FLOAT_REGISTERS + 8 * float).access(op, code.address(rs1, immediate));
  // A single has all ones above it.
  if (op === Op.i64_load32_u) code.i64(-1).i64(32).op(Op.i64_shl).op(Op.i64_or);
  code.access(Op.i64_store, 0);
};

/** @param {number} op @returns {Emit} */
const storeFloat = (op) => (code, { rs1, immediate, float }) => {
  const offset = code.address(rs1, immediate);
  code.i32(FLOAT_REGISTERS + 8 * float).access(Op.i64_load, 0).access(op, offset);
};

/**
 * With one thread these are plain loads and stores. A reservation lasts within its function.
 * @param {"w" | "d"} width @param {number} loadOp @param {number} storeOp
 * @returns {[string, Emit][]}
 */
function atomics(width, loadOp, storeOp) {
  const old = SCRATCH, operand = OTHER_SCRATCH;
  /** @param {(code: Body) => unknown} pushNew @returns {Emit} */
  const update = (pushNew) => (code, { rd, rs1, rs2 }) => {
    (width === "w" ? code.get(rs2).op(Op.i64_extend32_s) : code.get(rs2)).set(operand);
    code.access(loadOp, code.address(rs1, 0)).set(old).address(rs1, 0);
    pushNew(code);
    code.access(storeOp, 0).get(old).set(rd);
  };
  /** @param {number} op */
  const combine = (op) => update((code) => code.get(old).get(operand).op(op));
  /** @param {number} op */
  const keepOldIf = (op) =>
    update((code) => code.get(old).get(operand).get(old).get(operand).op(op).op(Op.select));
  /** @type {Record<string, Emit>} */
  const kinds = {
    lr(code, one) {
      code.get32(one.rs1).op(Op.local_set, Local.reserved);
      load(loadOp)(code, one);
    },
    sc(code, one) {
      code.get32(one.rs1).op(Op.local_get, Local.reserved).op(Op.i32_eq).op(Op.if).op(Type.i64);
      store(storeOp)(code, one);
      code.i64(0).op(Op.else).i64(1).op(Op.end).set(one.rd).i32(0).op(Op.local_set, Local.reserved);
    },
    amoswap: update((code) => code.get(operand)),
    amoadd: combine(Op.i64_add),
    amoxor: combine(Op.i64_xor),
    amoor: combine(Op.i64_or),
    amoand: combine(Op.i64_and),
    amomin: keepOldIf(Op.i64_lt_s),
    amomax: keepOldIf(Op.i64_gt_s),
    amominu: keepOldIf(Op.i64_lt_u),
    amomaxu: keepOldIf(Op.i64_gt_u),
  };
  return Object.entries(kinds).map(([name, emit]) => [`${name}.${width}`, emit]);
}

/** Its arguments cross as doubles, which hold any address or size that we can serve. @type {Emit} */
function systemCall(code) {
  for (const register of [A7, 10, 11, 12, 13, 14, 15]) code.get(register).op(Op.f64_convert_i64_s);
  code.op(Op.call, Helper.systemCall).op(Op.i64_trunc_f64_s).set(A0);
}

/** @type {Record<string, Emit>} */
const PLAIN = {
  constant: (code, { rd, immediate }) => code.i64(immediate).set(rd),
  receive: (code, { rd }) => code.op(Op.global_get, GLOBALS.indexOf(rd)).set(rd),
  pass: (code, { rs1 }) => code.get(rs1).op(Op.global_set, GLOBALS.indexOf(rs1)),
  fence() {},
  ecall: systemCall,
  float: (code, { rd, rs1, immediate }) =>
    code.i32(immediate).get(rs1).op(Op.call, Helper.float).set(rd),

  add: ofRegisters(Op.i64_add),
  sub: ofRegisters(Op.i64_sub),
  and: ofRegisters(Op.i64_and),
  or: ofRegisters(Op.i64_or),
  xor: ofRegisters(Op.i64_xor),
  sll: ofRegisters(Op.i64_shl),
  srl: ofRegisters(Op.i64_shr_u),
  sra: ofRegisters(Op.i64_shr_s),
  slt: ofRegisters(Op.i64_lt_s, Op.i64_extend_i32_u),
  sltu: ofRegisters(Op.i64_lt_u, Op.i64_extend_i32_u),
  addi: addImmediate,
  andi: ofImmediate(Op.i64_and),
  ori: ofImmediate(Op.i64_or),
  xori: ofImmediate(Op.i64_xor),
  slli: ofImmediate(Op.i64_shl),
  srli: ofImmediate(Op.i64_shr_u),
  srai: ofImmediate(Op.i64_shr_s),
  slti: ofImmediate(Op.i64_lt_s, Op.i64_extend_i32_u),
  sltiu: ofImmediate(Op.i64_lt_u, Op.i64_extend_i32_u),
  addw: ofWords(Op.i32_add),
  subw: ofWords(Op.i32_sub),
  sllw: ofWords(Op.i32_shl),
  srlw: ofWords(Op.i32_shr_u),
  sraw: ofWords(Op.i32_shr_s),
  addiw: ofWordAndImmediate(Op.i32_add),
  slliw: ofWordAndImmediate(Op.i32_shl),
  srliw: ofWordAndImmediate(Op.i32_shr_u),
  sraiw: ofWordAndImmediate(Op.i32_shr_s),

  mul: ofRegisters(Op.i64_mul),
  mulw: ofWords(Op.i32_mul),
  mulhu: multiplyHigh(0),
  mulhsu: multiplyHigh(1),
  mulh: multiplyHigh(2),
  div: divide(Op.i64_div_s),
  divu: divide(Op.i64_div_u),
  rem: divide(Op.i64_rem_s),
  remu: divide(Op.i64_rem_u),
  divw: divide(Op.i64_div_s, Op.i64_extend_i32_s),
  divuw: divide(Op.i64_div_u, Op.i64_extend_i32_u),
  remw: divide(Op.i64_rem_s, Op.i64_extend_i32_s),
  remuw: divide(Op.i64_rem_u, Op.i64_extend_i32_u),

  lb: load(Op.i64_load8_s),
  lbu: load(Op.i64_load8_u),
  lh: load(Op.i64_load16_s),
  lhu: load(Op.i64_load16_u),
  lw: load(Op.i64_load32_s),
  lwu: load(Op.i64_load32_u),
  ld: load(Op.i64_load),
  sb: store(Op.i64_store8),
  sh: store(Op.i64_store16),
  sw: store(Op.i64_store32),
  sd: store(Op.i64_store),
  flw: loadFloat(Op.i64_load32_u),
  fld: loadFloat(Op.i64_load),
  fsw: storeFloat(Op.i64_store32),
  fsd: storeFloat(Op.i64_store),
};

export const OPERATIONS = new Map([
  ...Object.entries(PLAIN),
  ...atomics("w", Op.i64_load32_s, Op.i64_store32),
  ...atomics("d", Op.i64_load, Op.i64_store),
]);
