// Builds every part, or only those named: node scripts/build.mjs kernel library

import "./node-version.mjs";
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { deflateRawSync } from "node:zlib";
import asc from "assemblyscript/asc";
import { build, runnerImport } from "vite";
import { bindings } from "./bindings.mjs";
import { kernelExports } from "./kernel-exports.mjs";
import { rotateLoops } from "./rotate-loops.mjs";

const quiet = { configFile: false, logLevel: "warn" };
const importSource = async (path) => (await runnerImport(resolve(path), quiet)).module;

function generate(folder, name, text) {
  mkdirSync(`${folder}/generated`, { recursive: true });
  writeFileSync(`${folder}/generated/${name}`, `// Written by scripts/build.mjs; do not edit.\n${text}`);
}

async function compile(...flags) {
  const transforms = [rotateLoops, kernelExports((text) => generate("src/engine", "exports.ts", text))];
  const { error } = await asc.main(flags, { stderr: process.stderr, transforms });
  if (error) throw error;
}

/** Base 64 hides most repeats from a server's compression, so the wasm is deflated first. That spares a page 45 kB. */
const packed = (path) => deflateRawSync(readFileSync(path), { level: 9 }).toString("base64");

/** The wasm and the helper thread's script are embedded as strings, so that no bundler has to find them. */
async function kernel() {
  generate("assembly", "layout.ts", bindings(await importSource("src/engine/layout/index.ts")));
  await compile("--target", process.env.ENFILADE_KERNEL ?? "release");
  const lib = { entry: "src/engine/threads/helper.ts", formats: ["iife"], name: "helper" };
  const [helper] = await build({ ...quiet, build: { lib, write: false } });
  const strings = { kernelBase64: packed("build/kernel.wasm"), helperSource: helper.output[0].code };
  const lines = Object.entries(strings).map(
    ([name, text]) => `export const ${name}: string = ${JSON.stringify(text)};\n`,
  );
  generate("src/engine", "embedded.ts", lines.join(""));
}

/** Each entry is one self-contained module, which a browser can import with no bundler. */
function bundle(name, entry, external = [], options = {}) {
  return build({
    ...quiet,
    // A worker is embedded as a string, which no later bundler can shrink.
    worker: { rolldownOptions: { output: { minify: true } } },
    build: {
      lib: { entry, formats: ["es"], fileName: name },
      emptyOutDir: false,
      minify: false,
      license: { fileName: `licenses/${name}.md` },
      rolldownOptions: { external, output: { codeSplitting: false } },
      ...options,
    },
  });
}

/** The engine as the Python package carries it. */
async function bridge() {
  const outDir = "python/src/enfilade/engine";
  rmSync(outDir, { recursive: true, force: true });
  // hatch_build.py goes by the time of the last.
  for (const [name, entry] of Object.entries({ guard: "src/bridge/guard.ts", bridge: "src/bridge/main.ts" })) {
    await bundle(name, entry, [/^node:/], { outDir, lib: { entry, formats: ["es"], fileName: () => `${name}.mjs` } });
  }
  copyFileSync("LICENSE", `${outDir}/licenses/LICENSE`);
}

const parts = {
  kernel,
  library: () => bundle("index", "src/index.ts"),
  browser: () => bundle("browser", "src/browser/index.ts"),
  async command() {
    await bundle("cli", "src/cli/main.ts", [/^node:/, "commander"]);
    await bundle("sweep-worker", "src/cli/sweep-worker.ts", [/^node:/]);
    chmodSync("dist/cli.js", 0o755);
  },
  bridge,
  score: () =>
    build({
      ...quiet,
      define: { "globalThis.process": "undefined" },
      build: {
        lib: { entry: "src/shell/score.ts", formats: ["iife"], name: "score", fileName: () => "score.js" },
        emptyOutDir: false,
        license: { fileName: "licenses/score.md" },
      },
    }),
  page: () =>
    build({
      ...quiet,
      root: "src/app",
      base: "./",
      resolve: { alias: { "enfilade/browser": resolve("dist/browser.js") } },
      build: { outDir: resolve("dist/page"), emptyOutDir: true, chunkSizeWarningLimit: 2000 },
    }),
  async schema() {
    const { jsonSchema } = await importSource("src/scenario/index.ts");
    writeFileSync("dist/scenario.schema.json", JSON.stringify(jsonSchema(), null, 2));
  },
  types() {
    const flags = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--rootDir", "src"];
    execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...flags, "--outDir", "dist/types"], {
      stdio: "inherit",
    });
    for (const program of ["app", "bridge", "cli", "shell"]) rmSync(`dist/types/${program}`, { recursive: true });
  },
};

/** The library with every assertion, which redoes each shortcut by brute force, for the tests that abuse it. It is not shipped. */
async function checked() {
  await compile("--target", "checked", "--outFile", "build/checked.wasm");
  const swap = (code) => code.replace(packed("build/kernel.wasm"), packed("build/checked.wasm"));
  const plugins = [
    { name: "checked", transform: (code, id) => (id.endsWith("generated/embedded.ts") ? swap(code) : null) },
  ];
  const lib = { entry: "src/index.ts", formats: ["es"], fileName: "index" };
  const output = { codeSplitting: false };
  await build({
    ...quiet,
    plugins,
    build: { lib, outDir: "build/checked", minify: false, rolldownOptions: { output } },
  });
}

const named = process.argv.slice(2);
if (named.length === 0) rmSync("dist", { recursive: true, force: true });
for (const name of named.length > 0 ? named : Object.keys(parts)) await { ...parts, checked }[name]();
