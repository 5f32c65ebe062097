// A service worker that adds the headers which threads need, for hosts that can set none. It touches only the page
// itself, and caches nothing. A browser keeps a worker whose script is gone, so it leaves when the page does.
const { scope } = registration;
/** index.html says this near its start. */
const MARK = /<meta name="?application-name"? content="?Enfilade\b/;
const MOST_CHARACTERS_READ = 8192;

async function isThePage(response) {
  if (!response.ok || !response.body) return false;
  const reader = response.clone().body.pipeThrough(new TextDecoderStream()).getReader();
  let start = "";
  while (!MARK.test(start) && start.length < MOST_CHARACTERS_READ) {
    const { done, value } = await reader.read();
    if (done) break;
    start += value;
  }
  reader.cancel();
  return MARK.test(start);
}

async function answer(request) {
  let isWanted = false;
  try {
    const response = await fetch(request);
    isWanted = await isThePage(response);
    if (!isWanted) return response;
    const headers = new Headers(response.headers);
    headers.set("Cross-Origin-Opener-Policy", "same-origin");
    headers.set("Cross-Origin-Embedder-Policy", "require-corp");
    return new Response(response.body, { status: response.status, statusText: response.statusText, headers });
  } finally {
    // If the page comes back, it asks again.
    if (!isWanted) await registration.unregister();
  }
}

addEventListener("install", () => skipWaiting());
addEventListener("fetch", (event) => {
  const { mode, url } = event.request;
  const [path] = url.split(/[?#]/);
  if (mode === "navigate" && [scope, `${scope}index.html`].includes(path)) event.respondWith(answer(event.request));
});
