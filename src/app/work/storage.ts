/** What the browser's storage is doing with the user's work, and the one way into it. */
import { createStore, promisifyRequest } from "idb-keyval";
import { Signal, Watched } from "../signal.js";

/** Why the browser has refused some of the work, for as long as any is not stored. */
export const storageFault = new Watched<Error | null>(null);
/** Something has happened to the work that the user did not ask for. */
export const storageNews = new Signal<string>();

addEventListener("beforeunload", (event) => {
  if (storageFault.value) event.preventDefault();
});

export const newId = () => Math.random().toString(36).slice(2, 12);

/** Gives the way to run one transaction on that database. It settles once all is written, and fails with an `Error`. */
export function database(kind: string) {
  const use = createStore(`enfilade-${kind}`, "items");
  return async <Result>(mode: IDBTransactionMode, work: (store: IDBObjectStore) => Promise<Result>) => {
    try {
      return await use(
        mode,
        async (store) => (await Promise.all([work(store), promisifyRequest(store.transaction)]))[0],
      );
    } catch (error) {
      // When a request fails, its transaction has no error yet, and idb-keyval rejects with that null.
      throw error ?? new Error("its storage is full, or has failed");
    }
  };
}

let hasAsked = false;

/** Otherwise a browser that is short of room may clear the site. Firefox asks the user, so this waits for some work. */
export function askToPersist(): void {
  if (!hasAsked) navigator.storage?.persist?.().catch(() => {});
  hasAsked = true;
}
