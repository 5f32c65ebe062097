const TRIED = "enfilade-isolating";
/** A browser that has not started the service worker by then is not waited for. */
const PATIENCE_MILLISECONDS = 3000;

/** Says false if the site has a worker of its own for this page, which ours would replace or hide. */
async function startWorker(): Promise<boolean> {
  const script = new URL("isolate.js", location.href).href;
  const { active, waiting, installing } = (await navigator.serviceWorker.getRegistration()) ?? {};
  if ([active, waiting, installing].some((worker) => worker && worker.scriptURL !== script)) return false;
  await navigator.serviceWorker.register(script);
  await navigator.serviceWorker.ready;
  return true;
}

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
    if (!(await Promise.race([startWorker(), new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS))])))
      return false;
    sessionStorage.setItem(TRIED, "");
    location.reload();
    return true;
  } catch {
    // No HTTPS, a private window, or a policy against workers or storage: one thread will do.
    return false;
  }
}
