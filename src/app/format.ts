/** Numbers, times and errors as the page shows them. */

export const formatCount = new Intl.NumberFormat("en").format;
export const formatCompact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 }).format;

export const formatPercent = (share: number) => `${Math.round(100 * share)}%`;

export const counted = (count: number, noun: string) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export const BUILDING_NAMES = { base: "base", silo: "silo", nukeSilo: "nuke silo", airDefense: "air defence" };

export function formatTime(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

export function describeError(error: unknown): string {
  const message = (error instanceof Error ? error.message : String(error)).replace(/^line:/gm, "line ");
  const isMemory = /out of memory|allocation failed|could not allocate/i.test(message);
  return isMemory ? `This device has too little memory for that battle. Try fewer tanks.\n(${message})` : message;
}
