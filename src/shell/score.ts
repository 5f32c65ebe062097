/** The one-thread score as one plain script, dist/score.js, for `jsc` and other shells, and for Node, Deno and Bun. */
import "./globals.js";
import { runtimeName } from "../bench/machine.js";
import type { BenchReport } from "../bench/report.js";
import { intervalOf, speedsOf } from "../bench/score.js";
import { timeSuite } from "../bench/suite.js";
import { machineText, SCORE_UNIT, scoreText } from "../bench/wording.js";
import { messageOf } from "../input/index.js";

interface Shell {
  /** The build hides this from the library, which then asks for nothing that Deno needs a permission for. */
  process?: NodeJS.Process;
  /** The words after `--`, in jsc and d8, and in SpiderMonkey's shell. */
  arguments?: string[];
  scriptArgs?: string[];
  print(text: string): void;
  /** Each is one shell's own. */
  preciseTime?: unknown;
  d8?: unknown;
}

const shell = globalThis as unknown as Shell;
const { process: runtime } = shell;
const say = (text: string) => (runtime ? console.log(text) : shell.print(text));

function describeShell(): BenchReport["machine"] {
  if (runtime)
    return { engine: runtimeName(runtime.versions), processor: `${runtime.arch}, ${runtime.platform}`, cores: 0 };
  const engine = shell.preciseTime ? "JavaScriptCore's shell" : shell.d8 ? "V8's shell" : "A shell";
  return { engine, processor: "an unknown processor", cores: 0 };
}

function describe({ machine, results, score }: BenchReport): string {
  const lines = results.map(
    (result) =>
      `  ${result.workload.padEnd(16)}${scoreText(intervalOf(speedsOf(result))).padEnd(24)}${result.hash} ${result.check}`,
  );
  const ending = score ? [`Score ${scoreText(score.oneThread)} on one thread, version ${score.version}`] : [];
  return [machineText(machine), `In ${SCORE_UNIT}, with 95% intervals:`, ...lines, ...ending].join("\n");
}

async function main(): Promise<void> {
  const words = [...(runtime?.argv.slice(2) ?? shell.scriptArgs ?? shell.arguments ?? [])].filter(
    (word) => word !== "--",
  );
  const [, rounds] =
    /^(?:--rounds[ =]([2-9]|[1-9]\d+))?$/.exec(words.filter((word) => word !== "--json").join(" ")) ?? usage();
  const options = { score: "only" as const, threads: [1], rounds: rounds ? Number(rounds) : undefined };
  const report = await timeSuite(options, describeShell());
  say(words.includes("--json") ? JSON.stringify(report, null, 2) : describe(report));
  if (!report.score) throw new Error("a workload gave a wrong hash, so there is no score");
}

function usage(): never {
  throw new Error("the options are --json, and --rounds with a number from 2");
}

main().catch((error) => {
  if (!runtime) return fail(error);
  console.error(`enfilade: ${messageOf(error)}`);
  runtime.exitCode = 1;
});

/** A shell says nothing of a rejected promise, but ends with a bad status on an error in a timer. */
function fail(error: unknown): void {
  setTimeout(() => {
    throw error;
  }, 0);
}
