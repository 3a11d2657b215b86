/** One life of the Python kernel, which is JupyterLite's, in its worker. */
import { PyodideKernel } from "@jupyterlite/pyodide-kernel/lib/kernel.js";
import { renderers } from "./renderers.js";
import { connect } from "./socket.js";

/**
 * @typedef {object} Listeners
 * @property {(loaded: number, total: number) => void} download In bytes.
 * @property {(text: string) => void} notice Of a trouble that the kernel survives.
 * @property {() => void} activity
 * @property {(why: string) => void} crash
 */

/** The addresses in it are made absolute. @param {string} address */
async function fetchDescription(address) {
  try {
    const response = await fetch(address, { cache: "no-cache" });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const { worker, pyodideUrl, ...rest } = await response.json();
    const absolute = (/** @type {string} */ path) => new URL(path, address).href;
    return { ...rest, worker: absolute(worker), pyodideUrl: absolute(pyodideUrl) };
  } catch (error) {
    throw new Error(
      `The file kernel.json could not be downloaded: ${/** @type {Error} */ (error).message}`,
    );
  }
}

export class Kernel {
  /** @type {PyodideKernel | undefined} */
  #python;
  /** @type {(python: PyodideKernel) => void} */
  #started = () => {};
  #hasEnded = false;
  #listeners;
  #link;
  #widgets;

  /** @param {Listeners} listeners */
  constructor(listeners) {
    this.#listeners = listeners;
    /** @type {Promise<PyodideKernel>} */
    const started = new Promise((resolve) => this.#started = resolve);
    this.#link = connect((message) =>
      started.then((python) => python.handleMessage(message)).catch((error) => {
        listeners.crash(error.message);
      })
    );
    this.#link.connection.statusChanged.connect(listeners.activity);
    const { rendermime, widgets } = renderers(this.#link.connection);
    this.rendermime = rendermime;
    this.#widgets = widgets;
  }

  get isBusy() {
    return this.#link.connection.status === "busy";
  }

  /** @param {string} root The site's. */
  async start(root) {
    const description = await fetchDescription(`${root}python/kernel.json`);
    if (this.#hasEnded) return;
    this.#listeners.download(0, description.bytes);
    const worker = this.#startWorker(description.worker);
    const broken = new Promise((_, reject) => {
      // With no message, it is the worker's own script that failed to come.
      worker.addEventListener("error", ({ message }) => {
        reject(new Error(message ?? "The kernel's script could not be downloaded"));
      });
    });
    const python = this.#python = this.#kernelIn(worker, description);
    await Promise.race([python.ready, broken]);
    this.#started(python);
  }

  /** The future outlives the cell's run, since a view goes on updating it. @param {string} code */
  execute(code) {
    return this.#link.connection.requestExecute({ code, allow_stdin: false }, false);
  }

  end() {
    this.#hasEnded = true;
    this.#widgets.disconnect();
    this.#python?.dispose();
    this.#link.connection.dispose();
  }

  /** @param {string} address */
  #startWorker(address) {
    const worker = new Worker(address, { type: "module" });
    worker.addEventListener("message", ({ data }) => {
      if (this.#hasEnded) return;
      const { komorebiDownload: download, komorebiNotice: notice } = data;
      if (download) this.#listeners.download(download.loaded, download.total);
      if (notice) this.#listeners.notice(notice);
    });
    return worker;
  }

  /** @param {Worker} worker @param {any} description */
  #kernelIn(worker, { pyodideUrl, loadPyodideOptions }) {
    class InOurWorker extends PyodideKernel {
      /** @override */
      initWorker() {
        return worker;
      }

      /** Our start-up has every package, so no index of them is named. @override @param {any} given */
      initRemoteOptions(given) {
        return { ...super.initRemoteOptions(given), pipliteUrls: [] };
      }
    }
    return new InOurWorker(
      /** @type {any} */ ({
        id: "lesson",
        name: "python",
        location: "",
        mountDrive: false,
        disablePyPIFallback: true,
        pyodideUrl,
        loadPyodideOptions,
        sendMessage: this.#link.reply,
        logger: (/** @type {any} */ { payload }) => {
          const fatal = String(payload.data).match(/^Pyodide has (exited|suffered).*\n?(.*\n.*)?/);
          if (fatal) this.#listeners.crash(fatal[2] ?? "it was told to exit");
        },
      }),
    );
  }
}
