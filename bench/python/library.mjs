// The library's side of compare.py. For each line of input, it times the same steps and prints the seconds.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { createEnvironment } from "../../dist/index.js";

const { source, options, steps, file } = JSON.parse(process.argv[2]);
const environment = await createEnvironment(source, options);
const all = new Float32Array(new Uint8Array(readFileSync(file)).buffer);
const size = all.length / steps;

for await (const _ of createInterface({ input: process.stdin })) {
  await environment.reset(1);
  const start = performance.now();
  for (let step = 0; step < steps; step++) await environment.step(all.subarray(step * size, (step + 1) * size));
  console.log((performance.now() - start) / 1000);
}
environment.dispose();
