import asc from "assemblyscript/asc";
import { expect, test } from "vitest";
import { rotateLoops } from "../../scripts/rotate-loops.mjs";

/** Each is also JavaScript, which gives the right answer. */
const loops = [
  "for (let i = 0; i < n; i++) s += i;",
  "for (let i = 0; i < n; i++) { const n = 2; s += n; }",
  "for (let i = 0, by = 1; i < n; i += by) { const by = 3; s += by; }",
  "for (let i = 0; i < n; i++) { let i = 7; i++; s += i; }",
  "for (let i = 0; i < n; i++) { const n = 3; if (i % 2 === 0) continue; if (i > 6) break; s += n; }",
  "for (let i = 0; i < n; i++) for (let j = i; j < n; j++) { const n = j; s += n; }",
  "if (n > 3) for (let i = 0; i < n; i++) s += 2; else s = -1;",
  "for (; s++ < n; ) {}",
];

test("a rotated loop does what it did before", async () => {
  const source = loops.map((loop, index) => `export function f${index}(n: i32): i32 { let s = 0; ${loop} return s; }`);
  let wasm;
  const { error } = await asc.main(["loops.ts", "--config", "none.json", "--runtime", "stub", "-o", "loops.wasm"], {
    stderr: process.stderr,
    transforms: [rotateLoops],
    readFile: (name) => ({ "loops.ts": source.join("\n"), "none.json": "{}" })[name] ?? null,
    writeFile: (_, bytes) => (wasm = bytes),
  });
  if (error) throw error;
  const { exports } = (await WebAssembly.instantiate(wasm)).instance;
  for (const [index, loop] of loops.entries()) {
    const plain = new Function("n", `let s = 0; ${loop} return s;`);
    for (const n of [0, 1, 5, 10]) expect(exports[`f${index}`](n), `${loop} with ${n}`).toBe(plain(n));
  }
});
