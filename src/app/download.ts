import { element } from "./dom.js";

/** Long enough for any browser to have begun the download. */
const KEEP_MILLISECONDS = 60_000;

export function download(name: string, content: Blob | string): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MILLISECONDS);
}
