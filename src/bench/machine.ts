/** What a report says of where it was made. */
import { coreCount } from "../engine/threads/platform.js";
import type { BenchReport } from "./report.js";

/** Deno and Bun also give a version of Node, which they pass for. */
export function runtimeName({ deno, bun, node, v8 }: NodeJS.ProcessVersions): string {
  if (bun) return `Bun ${bun}, JavaScriptCore`;
  return `${deno ? `Deno ${deno}` : `Node ${node}`}, V8 ${v8}`;
}

export function describeMachine(): BenchReport["machine"] {
  const os = globalThis.process?.getBuiltinModule?.("node:os");
  if (!os) return { engine: navigator.userAgent, processor: navigator.platform, cores: coreCount() };
  return {
    engine: runtimeName(process.versions),
    processor: `${os.cpus()[0]?.model ?? "unknown"} (${os.arch()}, ${os.platform()})`,
    cores: coreCount(),
  };
}
