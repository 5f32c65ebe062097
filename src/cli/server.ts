/** A loopback server for a fixed set of addresses, so that no request can name any other file. */
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { unescape as unescapePath } from "node:querystring";
import { pipeline, Readable } from "node:stream";
import { complain } from "./terminal.js";

/** For each path, how to get its content. */
export type Routes = Map<string, () => Promise<Uint8Array | string | Readable>>;

const LOOPBACK = "127.0.0.1";

const contentTypes: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".events": "text/event-stream",
  ".wasm": "application/wasm",
};

const commonHeaders = {
  // Cross-origin isolation, without which a page has no shared memory and so no threads.
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
};

async function answer(routes: Routes, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const send = (status: number, body: Uint8Array | string | Readable, type = "text/plain; charset=utf-8") => {
    response.writeHead(status, { ...commonHeaders, "Content-Type": type });
    // A page that goes away in the middle of a stream is no fault.
    if (body instanceof Readable) pipeline(body, response, () => {});
    else response.end(body);
  };
  // Another site could point its own name at loopback, and would then read the scenario as its own.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(request.headers.host ?? "")) {
    return send(403, `Open this page at ${LOOPBACK} or localhost.`);
  }
  if (request.method !== "GET" && request.method !== "HEAD") return send(405, "Only GET and HEAD are served.");
  const [asked = "/"] = (request.url ?? "/").split("?");
  const path = asked === "/" ? "/index.html" : unescapePath(asked);
  const read = routes.get(path);
  if (!read) return send(404, "Not found.");
  try {
    send(200, await read(), contentTypes[extname(path)] ?? "application/octet-stream");
  } catch (error) {
    complain(error);
    send(500, "See the terminal that runs enfilade view.");
  }
}

/** Resolves to false if the port cannot be had. */
async function listen(server: Server, port: number): Promise<boolean> {
  try {
    await once(server.listen(port, LOOPBACK), "listening");
    return true;
  } catch (error) {
    // Windows refuses a port that it has set aside as if the user lacked the right to it.
    if (["EADDRINUSE", "EACCES"].includes((error as NodeJS.ErrnoException).code ?? "")) return false;
    throw error;
  }
}

/** Serves on the first of the ports that is free, where 0 is any, and returns the server's origin. */
export async function serve(routes: Routes, ports: number[]): Promise<string> {
  const server = createServer((request, response) => answer(routes, request, response));
  for (const port of ports) {
    if (await listen(server, port)) return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  }
  throw new Error(
    `port ${ports.join(", ")} is in use or reserved; choose another with --port, or any free one with --port 0`,
  );
}
