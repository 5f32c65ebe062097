/** Starts the kernel. The build writes the type of its exports from assembly/index.ts. */
import type { Kernel } from "./generated/exports.js";

export type { Kernel };

export async function instantiate(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  workspace: number,
  grow: (table: number, rows: number) => void,
): Promise<Kernel> {
  const { exports } = await WebAssembly.instantiate(module, {
    env: { memory },
    host: { workspace, grow, now: () => performance.now() },
  });
  return exports as unknown as Kernel;
}
