// deno run run_riscv.js CASE.json: runs code through the translator, once with every function in
// the main module and once with every function late. Prints how each run ended, and its data.

import { Code } from "../../web/compiler/process/code.js";
import { Machine } from "../../web/compiler/process/machine.js";
import { Memory } from "../../web/compiler/process/memory.js";
import { imageOf } from "../../web/compiler/process/program.js";
import { mainModule } from "../../web/compiler/translator/module.js";

const given = JSON.parse(Deno.readTextFileSync(Deno.args[0]));
const text = Uint8Array.fromHex(given.code), data = Uint8Array.fromHex(given.data);
const range = { start: given.starts[0], end: given.starts[0] + text.length };
const code = new Code(range, given.starts, (k) => text.subarray(k << 16, k + 1 << 16));
const constants = { start: given.dataAddress, end: given.dataAddress + data.length };

function run(addresses) {
  const memory = new Memory(16 << 20), window = memory.bytes(constants.start, data.length);
  window.set(data);
  const image = imageOf({ constants }, memory, code.functionAt.bind(code));
  const module = new WebAssembly.Module(mainModule(addresses, image));
  try {
    new Machine({ module, addresses }, memory, image).run(range.start, constants.end, () => {
      throw "ecall";
    });
    return { ending: "return", data: window.toHex() };
  } catch (thrown) {
    return { ending: String(thrown), data: window.toHex() };
  }
}

console.log(JSON.stringify([run(given.starts), run([])]));
