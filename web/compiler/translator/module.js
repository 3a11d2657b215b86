// Puts translated functions into wasm modules.
//
// The main module has the functions that are known in advance, and owns the table, the globals and
// two helpers. A function that is first met at run time gets a late module of its own, which
// imports those. Both kinds import the memory, and these from the process:
//   systemCall(number, a0 to a5) -> a0
//   float(instruction, rs1) -> rd    runs a floating-point instruction
//   refuse(address)                  throws
//   translate(address)               enters a function in the table and in the directory

import { CALLEE, Directory, GLOBALS, Helper, PARAMETERS } from "./conventions.js";
import { translateFunction } from "./function.js";
import { Op, Type, Writer } from "./wasm.js";

/** @import { Image } from "./conventions.js" */

const { i32, i64, f64 } = Type;
const Section = { type: 1, import: 2, func: 3, table: 4, global: 6, export: 7, elem: 9, code: 10 };
const Kind = { func: 0, table: 1, memory: 2, global: 3 };
const MAGIC = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0], MUTABLE = 1, NO_MAXIMUM = 0;

/** Parameters and results. A helper's index is also the index of its type.
 * @type {Record<keyof Helper, number[][]>} */
const SIGNATURES = {
  systemCall: [new Array(7).fill(f64), [f64]],
  float: [[i32, i64], [i64]],
  refuse: [[i32], []],
  translate: [[i32], []],
  dispatch: [[i32, ...PARAMETERS.map(() => i64)], [i64, i64]],
  multiplyHigh: [[i64, i64], [i64]],
};
const HELPERS = Object.keys(SIGNATURES), GUEST_TYPE = Helper.dispatch;
const GLOBAL_TYPES = [...GLOBALS.map(() => i64), i32];

/** The table starts with `addresses`, in their order. @param {number[]} addresses @param {Image} image */
export function mainModule(addresses, image) {
  const indices = new Map(addresses.map((address, k) => [address, HELPERS.length + k]));
  const bodies = addresses.map((address) => translateFunction(address, image, indices));
  const types = [Helper.dispatch, Helper.multiplyHigh, ...addresses.map(() => GUEST_TYPE)];
  return moduleOf([
    [Section.import, imports(HELPERS.slice(0, Helper.dispatch), [])],
    [Section.func, types.map((type) => (out) => out.unsigned(type))],
    [Section.table, [(out) => out.op(Type.funcref).op(NO_MAXIMUM, addresses.length)]],
    [
      Section.global,
      GLOBAL_TYPES.map((type) => (out) =>
        out.op(type).op(MUTABLE).op(type === i32 ? Op.i32_const : Op.i64_const, 0).op(Op.end)
      ),
    ],
    [Section.export, [
      (out) => out.name("table").op(Kind.table, 0),
      (out) => out.name("dispatch").op(Kind.func, Helper.dispatch),
      (out) => out.name("multiplyHigh").op(Kind.func, Helper.multiplyHigh),
      ...GLOBAL_TYPES.map((_, k) => (/** @type {Writer} */ out) =>
        out.name(globalName(k)).op(Kind.global, k)
      ),
    ]],
    [Section.elem, [
      (out) => out.op(0).i32(0).op(Op.end).list([...indices.values()], (k) => out.unsigned(k)),
    ]],
    [Section.code, [dispatch(), multiplyHigh(), ...bodies].map((body) => (out) => out.sized(body))],
  ]);
}

/** It exports the function as "run". @param {number} address @param {Image} image */
export function lateModule(address, image) {
  const body = translateFunction(address, image, new Map([[address, HELPERS.length]]));
  return moduleOf([
    [Section.import, imports(HELPERS, GLOBAL_TYPES)],
    [Section.func, [(out) => out.unsigned(GUEST_TYPE)]],
    [Section.export, [(out) => out.name("run").op(Kind.func, HELPERS.length)]],
    [Section.code, [(out) => out.sized(body)]],
  ]);
}

/** @param {number} index */
export function globalName(index) {
  return index === CALLEE ? "callee" : `x${GLOBALS[index]}`;
}

/** @typedef {(out: Writer) => unknown} Item */

/** @param {[number, Item[]][]} sections */
function moduleOf(sections) {
  /** @type {Item[]} */
  const types = Object.values(SIGNATURES).map(([parameters, results]) => (out) =>
    out.op(Type.func).sized(parameters).sized(results)
  );
  const module = MAGIC.reduce((out, byte) => out.op(byte), new Writer());
  for (const [id, items] of [/** @type {const} */ ([Section.type, types]), ...sections]) {
    const section = new Writer();
    module.op(id).sized(section.list(items, (item) => item(section)).bytes);
  }
  return module.bytes;
}

/** @param {string[]} functions @param {number[]} globalTypes @returns {Item[]} */
function imports(functions, globalTypes) {
  /** @param {string} name @param {number[]} description @returns {Item} */
  const item = (name, ...description) => (out) =>
    description.reduce((out, byte) => out.op(byte), out.name("process").name(name));
  return [
    item("memory", Kind.memory, NO_MAXIMUM, 0),
    ...functions.map((name, k) => item(name, Kind.func, k)),
    ...globalTypes.map((type, k) => item(globalName(k), Kind.global, type, MUTABLE)),
  ];
}

/** Looks the callee up in the directory, has it translated if it is not there, and goes to it. */
function dispatch() {
  const slot = PARAMETERS.length + 1, { start, bits, multiplier } = Directory;
  const code = new Writer().op(1).op(1).op(i32);
  const addressInSlot = () => code.op(Op.local_get, slot).access(Op.i32_load, start);
  code.op(Op.global_get, CALLEE).i32(multiplier).op(Op.i32_mul).i32(32 - bits).op(Op.i32_shr_u);
  code.i32(3).op(Op.i32_shl).op(Op.local_set, slot);
  code.op(Op.loop).op(Type.none);
  // If it is empty, `translate` fills this very slot. That comes first, for a null callee's sake.
  addressInSlot().op(Op.i32_eqz).op(Op.if).op(Type.none);
  code.op(Op.global_get, CALLEE).op(Op.call, Helper.translate).op(Op.end);
  addressInSlot().op(Op.global_get, CALLEE).op(Op.i32_eq).op(Op.if).op(Type.none);
  for (let parameter = 0; parameter < slot; parameter++) code.op(Op.local_get, parameter);
  code.op(Op.local_get, slot).access(Op.i32_load, start + 4);
  code.op(Op.return_call_indirect, GUEST_TYPE).unsigned(0).op(Op.end);
  code.op(Op.local_get, slot).i32(8).op(Op.i32_add).i32((8 << bits) - 1).op(Op.i32_and);
  code.op(Op.local_set, slot).op(Op.br, 0).op(Op.end);
  return code.op(Op.unreachable).op(Op.end).bytes;
}

/** The upper half of an unsigned product, by long multiplication of 32-bit halves. */
function multiplyHigh() {
  const a = 0, b = 1, middle = 2, code = new Writer().op(1).op(1).op(i64);
  /** @param {number} local */
  const low = (local) => code.op(Op.local_get, local).op(Op.i32_wrap_i64).op(Op.i64_extend_i32_u);
  /** @param {number} local */
  const high = (local) => code.op(Op.local_get, local).i64(32).op(Op.i64_shr_u);
  /** @param {typeof low} halfOfA @param {typeof low} halfOfB */
  const product = (halfOfA, halfOfB) => {
    halfOfA(a);
    return halfOfB(b).op(Op.i64_mul);
  };
  product(low, low).i64(32).op(Op.i64_shr_u);
  product(high, low).op(Op.i64_add).op(Op.local_set, middle);
  low(middle);
  product(low, high).op(Op.i64_add).i64(32).op(Op.i64_shr_u);
  high(middle).op(Op.i64_add);
  return product(high, high).op(Op.i64_add).op(Op.end).bytes;
}
