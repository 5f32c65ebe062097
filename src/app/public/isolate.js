// A service worker that adds the headers which threads need, for hosts that can set none. It touches only the page
// itself and its workers' scripts, so other pages of the same site stay as they are, and it caches nothing.
const { scope } = registration;

async function withHeaders(request) {
  const response = await fetch(request);
  // A redirect cannot be copied, and needs no headers.
  if (response.status === 0) return response;
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, { status: response.status, statusText: response.statusText, headers });
}

addEventListener("install", () => skipWaiting());
addEventListener("fetch", (event) => {
  const { mode, destination, url } = event.request;
  const [path] = url.split(/[?#]/);
  const isPage = mode === "navigate" && [scope, `${scope}index.html`].includes(path);
  if (isPage || (destination === "worker" && path.startsWith(`${scope}assets/`))) {
    event.respondWith(withHeaders(event.request));
  }
});
