const TRIED = "enfilade-isolating";
/** A browser that has not started the service worker by then is not waited for. */
const PATIENCE_MILLISECONDS = 3000;

/**
 * On a host that sets no isolation headers, has a service worker add them, and loads the page again, once. This comes
 * before all else, so nothing is lost. Says whether the page is on its way out.
 */
export async function reloadsForThreads(): Promise<boolean> {
  try {
    const hasTried = sessionStorage.getItem(TRIED) !== null;
    sessionStorage.removeItem(TRIED);
    // A frame is isolated only if the page round it is.
    if (crossOriginIsolated || hasTried || top !== self) return false;
    const ready = navigator.serviceWorker.register("./isolate.js").then(() => navigator.serviceWorker.ready);
    if (!(await Promise.race([ready, new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS))])))
      return false;
    sessionStorage.setItem(TRIED, "");
    location.reload();
    return true;
  } catch {
    // No HTTPS, a private window, or a policy against workers or storage: one thread will do.
    return false;
  }
}
