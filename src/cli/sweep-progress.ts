/** How far a sweep has come: a bar on a terminal, and a line now and then in a log. */
import { counted, grouped } from "../input/index.js";
import { progressLine, showProgress } from "./progress.js";

const LOG_MILLISECONDS = 30_000;

function durationText(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 90 * 60 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

interface Progress {
  /** To be called as each of the missing runs ends. */
  noteEnd(hasFailed: boolean): void;
  /** What was done, and is now in that file or folder. */
  summary(place: string): string;
}

export function trackSweep(total: number, missing: number, noun: string): Progress {
  const started = performance.now();
  const show = progressLine(LOG_MILLISECONDS);
  let [ended, failed] = [0, 0];
  const share = () => (total - missing + ended) / total;
  const count = () => `${grouped(total - missing + ended)} of ${counted(total, noun)}`;
  showProgress(share(), count());
  const noteEnd = (hasFailed: boolean) => {
    ended++;
    if (hasFailed) failed++;
    const left = durationText((((performance.now() - started) / ended) * (missing - ended)) / 1000);
    show(share(), `${count()}${failed > 0 ? `, ${failed} failed` : ""}, ${left} left`);
  };
  const summary = (place: string) => {
    const work = `${grouped(missing)} new, in ${durationText((performance.now() - started) / 1000)}`;
    return `${counted(total, noun)} in ${place} (${missing > 0 ? work : "none new"}).`;
  };
  return { noteEnd, summary };
}
