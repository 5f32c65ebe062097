/** Chromium often keeps a worker alive for good if it ends, or closes itself, while its helper threads are still ending. */
const GRACE_MILLISECONDS = 500;

/** A worker that has not closed by then is ended by force. That is a last resort: in a threaded tick it can fail. */
const CLOSING_MILLISECONDS = 5000;

/** Ends a worker once it has finished closing. */
export function retire(worker: Worker, closing: Promise<unknown>): void {
  const endAfter = (milliseconds: number) => setTimeout(() => worker.terminate(), milliseconds);
  const endSoon = () => endAfter(GRACE_MILLISECONDS);
  closing.then(endSoon, endSoon);
  endAfter(CLOSING_MILLISECONDS);
}
