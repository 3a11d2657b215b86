// The kernel's worker imports this in place of Pyodide, for a book's page and for JupyterLite alike.

import { Downloads } from "./downloads.js";
import { Store } from "./store.js";

const HERE = new URL("./", import.meta.url);
const COMPILER = new URL("../compiler/", HERE);
const SITE_PACKAGES = "/lib/python3.14/site-packages";
// No server is asked for these addresses: `answerFetches` stands in between.
const OURS = new URL("unpacked/", HERE).href;

/** @param {object} message */
const post = (message) => postMessage(message);

/** Pyodide, with the course installed. @param {object} options As Pyodide takes them. */
export async function loadPyodide(options) {
  const { scripts, files } = await description();
  const [store, compilerStore] = [HERE, COMPILER].map((folder) => new Store(folder, sayNotKept));
  const downloads = new Downloads(files, HERE, store, post);
  /** @param {boolean} late */
  const fetchAll = async (late) => {
    await Promise.all(downloads.names(late).map((name) => downloads.fetch(name)));
  };
  answerFetches(downloads);
  const first = fetchAll(false);
  // While Python starts, the line is free.
  const plotting = first.then(() => fetchAll(true).catch(sayPutOff));
  plotting.then(() => store.keepOnly(downloads.urls)).catch(() => {});
  const [pyodide, { attachCompiler }] = await Promise.all([
    startPyodide(options, scripts, downloads),
    imported(`${COMPILER}index.js`),
    first, // Pyodide would only log a failure
  ]);
  const compiler = attachCompiler(
    pyodide,
    (/** @type {object} */ progress) => post({ komorebiDownload: { ...progress, late: true } }),
  );
  pyodide.registerJsModule("_komorebi_site", {
    take_now: (/** @type {string} */ name) => downloads.takeNow(name),
    late_files: downloads.names(true),
  });
  // The kernel awaits this before each cell. It spares `takeNow` a second download.
  pyodide.loadPackagesFromImports = async (/** @type {string} */ code) => {
    if (/matplotlib|\.figure\(/.test(code)) await plotting;
  };
  pyodide.runPython("__import__('komorebi_browser').start()");
  plotting.then(() => compiler.load(compilerStore.fetch.bind(compilerStore)))
    .then(() => compilerStore.keepOnly(compiler.urls)).catch(sayPutOff);
  return pyodide;
}

/** @param {Error} error */
function sayPutOff(error) {
  post({ komorebiNotice: `${error.message} It is tried again when a cell needs it.` });
}

let saidNotKept = false;

function sayNotKept() {
  const komorebiNotice = "This browser's storage is full or switched off, so your next visit may " +
    "have to download Python again.";
  if (!saidNotKept) post({ komorebiNotice });
  saidNotKept = true;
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
  const settings = { indexURL: OURS, createPyodideModule: runtime.default, packages: [] };
  const pyodide = await Promise.race([
    failedInstantiation(),
    loader.loadPyodide({ ...options, ...settings }),
  ]);
  // Not by `loadPackage`, which hides a failure, and links modules that no lesson imports.
  for (const name of downloads.names(false).filter((one) => one.endsWith(".whl"))) {
    pyodide.unpackArchive(await downloads.take(name), "zip", { extractDir: SITE_PACKAGES });
  }
  return pyodide;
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
