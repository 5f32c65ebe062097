/** The words and numbers that the command, the shell's file and the charts all show. */
import { counted } from "../input/index.js";
import type { BenchReport, Interval } from "./report.js";

export const SCORE_UNIT = "thousands of tanks at 60 ticks a second";

export const figureText = (value: number) =>
  value.toLocaleString("en-US", value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });

export const rangeText = ({ low, high }: Interval) => `${figureText(low)} to ${figureText(high)}`;
export const scoreText = (score: Interval) => `${figureText(score.value)} (${rangeText(score)})`;

export const machineText = ({ engine, processor, cores }: BenchReport["machine"]) =>
  `${engine} on ${processor}${cores > 0 ? `, ${counted(cores, "core")}` : ""}`;

/** Such as "Node 20.19.0" or "Firefox 140". Every browser's user agent names Safari or Mozilla as well. */
export function engineName({ engine }: BenchReport["machine"]): string {
  const browsers = ["Edg", "Firefox", "Chrome", "Version"].map((name) => new RegExp(`(${name})/(\\d+)`).exec(engine));
  const [, name, version] = browsers.find(Boolean) ?? [];
  return name ? `${{ Edg: "Edge", Version: "Safari" }[name] ?? name} ${version}` : (engine.split(",")[0] as string);
}
