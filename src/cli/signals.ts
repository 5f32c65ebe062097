const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Makes Ctrl-C and its like wait for the event loop, so that they never land inside synchronous work such as a write.
 * The process then calls `tidyUp`, and ends by that signal. Gives the function that undoes this.
 */
export function deferStopSignals(tidyUp: () => unknown = () => {}): () => void {
  const undo = () => {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  };
  const stop = async (signal: NodeJS.Signals) => {
    undo();
    await tidyUp();
    process.kill(process.pid, signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  return undo;
}
