// The kernel's worker imports this in place of Pyodide, for a book's page and for JupyterLite alike.

import { Downloads } from "./downloads.js";

const HERE = new URL("./", import.meta.url);
// No server is asked for these addresses: `answerFetches` stands in between.
const OURS = new URL("unpacked/", HERE).href;

/** @param {object} message */
const post = (message) => postMessage(message);

/** Pyodide, with the course installed. @param {object} options As Pyodide takes them. */
export async function loadPyodide(options) {
  const { scripts, files } = await description();
  const downloads = new Downloads(files, HERE, post);
  answerFetches(downloads);
  const first = Promise.all(downloads.names(false).map((name) => downloads.fetch(name))).then();
  const [pyodide, { attachCompiler }] = await Promise.all([
    startPyodide(options, scripts, downloads),
    imported("../compiler/index.js"),
    first, // Pyodide would only log a failure
  ]);
  const compiler = attachCompiler(
    pyodide,
    (/** @type {object} */ progress) => post({ komorebiDownload: { ...progress, late: true } }),
  );
  const plotting = Promise.all(downloads.names(true).map((name) => downloads.fetch(name)));
  pyodide.registerJsModule("_komorebi_site", {
    take_now: (/** @type {string} */ name) => downloads.takeNow(name),
    late_files: downloads.names(true),
  });
  pyodide.runPython("__import__('komorebi_browser').start()");
  plotting.catch(() => {}).then(() => compiler.load()).then(() => plotting).catch((error) =>
    post({ komorebiNotice: `${error.message} It is tried again when a cell needs it.` })
  );
  return pyodide;
}

async function description() {
  const response = await fetch(new URL("kernel.json", HERE), { cache: "no-cache" }).catch(() => {});
  if (!response?.ok) throw new Error("The file kernel.json could not be downloaded.");
  return response.json();
}

/** @param {string} name */
function imported(name) {
  return import(new URL(name, HERE).href).catch((error) => {
    throw new Error(`The file ${name.split("/").at(-1)} could not be loaded: ${error.message}.`);
  });
}

/**
 * @param {object} options
 * @param {Record<string, string>} scripts
 * @param {Downloads} downloads
 */
async function startPyodide(options, scripts, downloads) {
  const [loader, runtime] = await Promise.all([scripts.pyodide, scripts.runtime].map(imported));
  const wheels = downloads.names(false).filter((name) => name.endsWith(".whl"));
  return Promise.race([
    failedInstantiation(),
    loader.loadPyodide({
      ...options,
      indexURL: OURS,
      createPyodideModule: runtime.default,
      packages: wheels.map((name) => name.split("-")[0]),
    }),
  ]);
}

/** Pyodide has no other way to be handed its files. @param {Downloads} downloads */
function answerFetches(downloads) {
  const fetchFromServer = globalThis.fetch;
  globalThis.fetch = async (resource, options) => {
    const url = String(resource);
    if (!url.startsWith(OURS)) return fetchFromServer(resource, options);
    const headers = url.endsWith(".wasm") ? { "Content-Type": "application/wasm" } : undefined;
    return new Response(await downloads.take(url.slice(OURS.length)), { headers });
  };
}

/** Rejects if the browser cannot run Pyodide, which would log that and then wait for ever. */
function failedInstantiation() {
  const instantiate = WebAssembly.instantiateStreaming;
  return new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (source, imports) => {
      WebAssembly.instantiateStreaming = instantiate;
      const result = instantiate(source, imports);
      Promise.resolve(source).then(() =>
        result.catch((error) => reject(new Error(`This browser cannot run Python: ${error}.`)))
      ).catch(reject);
      return result;
    };
  });
}
