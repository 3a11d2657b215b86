/** `node build.mjs OUT` bundles the page's scripts and styles, and gathers their licences. */
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import process from "node:process";
import { build } from "esbuild";

if (process.argv.length !== 3) throw new Error("usage: node build.mjs OUT");
const out = resolve(process.argv[2]);
const here = /** @type {string} */ (import.meta.dirname);

/** anywidget publishes its front end only as an AMD module. @type {import("esbuild").Plugin} */
const anywidget = {
  name: "anywidget",
  setup(bundler) {
    bundler.onLoad({ filter: /node_modules.anywidget.dist.index\.js$/ }, async ({ path }) => ({
      contents: `let factory; const define = (_, given) => factory = given;
        ${await readFile(path, "utf8")}
        export default factory;`,
    }));
  },
};

/** @param {string} name @param {"iife" | "esm"} format */
async function bundle(name, format) {
  const { metafile } = await build({
    absWorkingDir: here,
    entryPoints: { [name]: `${name}/index.js`, [`${name}-style`]: `${name}/style.css` },
    outdir: out,
    format,
    bundle: true,
    minify: true,
    metafile: true,
    legalComments: "none", // licences.txt has them whole
    // The kernel's package names wheels of its own, where ours come from python/.
    loader: { ".whl": "empty", ".svg": "dataurl" },
    plugins: [anywidget],
    logLevel: "warning",
  });
  return Object.values(metafile.outputs).flatMap(({ inputs }) =>
    Object.keys(inputs).filter((path) =>
      inputs[path].bytesInOutput && !path.startsWith("(disabled)")
    )
  );
}

/** @param {string[]} path From this folder. */
function read(...path) {
  return readFile(join(here, ...path), "utf8");
}

/**
 * Most of Jupyter's packages have their copyright in their source, and no file of its terms.
 * @param {string[]} sources
 */
async function jupytersLicence(sources) {
  const texts = await Promise.all(sources.map((path) => read(path)));
  const holders = new Set(texts.flatMap((text) => text.match(/Copyright \(c\).*/g) ?? []));
  const terms = await read("node_modules/@jupyter-widgets/jupyterlab-manager/LICENSE");
  return [...holders, terms].join("\n");
}

/** @param {string} folder A package's. @param {string[]} sources Its files that were bundled. */
async function licenceOf(folder, sources) {
  const { name, version, license } = JSON.parse(await read(folder, "package.json"));
  const files = (await readdir(join(here, folder))).filter((file) =>
    /licen[cs]e|notice/i.test(file)
  );
  const texts = await Promise.all(files.map((file) => read(folder, file)));
  if (!texts.length) {
    const isJupyters = /^@(jupyter|lumino)/.test(name) && license === "BSD-3-Clause";
    if (!isJupyters) throw new Error(`${name} comes without the text of its licence`);
    texts.push(await jupytersLicence(sources));
  }
  return `${"=".repeat(80)}\n${name} ${version} (${license})\n\n${texts.join("\n")}\n`;
}

/** @param {string} path */
function packageOf(path) {
  return path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0];
}

await mkdir(out, { recursive: true });
// The first is a classic script, so that it can say why a page opened as a file cannot run.
const inputs = [...await bundle("reading", "iife"), ...await bundle("live", "esm")];
const licences = [...new Set(inputs.flatMap((path) => packageOf(path) ?? []))].sort().map((
  folder,
) => licenceOf(folder, inputs.filter((path) => packageOf(path) === folder)));
await writeFile(join(out, "licences.txt"), (await Promise.all(licences)).join("\n"));
