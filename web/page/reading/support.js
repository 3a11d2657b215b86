/** Whether this browser can run the lessons, asked before anything large is fetched. */
import { exceptions, simd, tailCall } from "wasm-feature-detect";

const ADVICE = "A current Chrome, Edge or Firefox can. The page still reads as a recording.";

/** @returns {Promise<string | undefined>} What to tell the reader, if it cannot. */
export async function obstacle() {
  if (location.protocol === "file:") {
    return "The lesson cannot run in a page that was opened as a file. Serve the book's folder, " +
      "for example with “python3 -m http.server”, and open it from there.";
  }
  const lacking = await lack();
  return lacking && `This browser cannot run the lesson, because it lacks ${lacking}. ${ADVICE}`;
}

async function lack() {
  if (typeof WebAssembly !== "object") return "WebAssembly, or has it switched off";
  if (!await simd()) return "WebAssembly's vector instructions";
  if (!await exceptions()) return "WebAssembly's exceptions";
  if (!await tailCall()) return "WebAssembly's tail calls";
  if (typeof Worker !== "function") return "web workers";
  if (typeof DecompressionStream !== "function") return "compression streams";
}
