/** How far a sweep has come: a bar on a terminal, and a line now and then in a log. */
import { counted } from "../input/index.js";
import { showProgress } from "./progress.js";

const [BAR_MILLISECONDS, LOG_MILLISECONDS] = [100, 30_000];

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
  let [ended, failed, shownAt] = [0, 0, started];
  const share = () => (total - missing + ended) / total;
  const count = () => `${(total - missing + ended).toLocaleString("en-US")} of ${counted(total, noun)}`;
  showProgress(share(), count());
  const noteEnd = (hasFailed: boolean) => {
    ended++;
    if (hasFailed) failed++;
    const now = performance.now();
    if (now - shownAt < (process.stderr.isTTY ? BAR_MILLISECONDS : LOG_MILLISECONDS)) return;
    shownAt = now;
    const left = durationText((((now - started) / ended) * (missing - ended)) / 1000);
    const text = `${count()}${failed > 0 ? `, ${failed} failed` : ""}, ${left} left`;
    if (process.stderr.isTTY) showProgress(share(), text);
    else console.error(text);
  };
  const summary = (place: string) => {
    const work = `${missing.toLocaleString("en-US")} new, in ${durationText((performance.now() - started) / 1000)}`;
    return `${counted(total, noun)} in ${place} (${missing > 0 ? work : "none new"}).`;
  };
  return { noteEnd, summary };
}
