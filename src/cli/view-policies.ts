/** For `view --policy`: sends the page each policy's source, at first and again whenever one of its files is saved. */
import { watchFile } from "node:fs";
import { PassThrough } from "node:stream";
import { messageOf } from "../input/index.js";
import { bundleModule } from "../user-code/bundle.js";
import type { Routes } from "./server.js";
import { complain } from "./terminal.js";

const ROUTE = "/policies.events";
/** Polling sees a file that an editor has replaced, on any system and file system. */
const POLL_MILLISECONDS = 200;

/** The code is only read here. It runs in the page's worker. `battle` is the one that it is for, as the address names it. */
export async function addPolicyRoutes(routes: Routes, battle: string, files: Record<string, string>): Promise<void> {
  const policies = new Map<string, { source: string; file: string; takesTeam: boolean }>();
  const pages = new Set<PassThrough>();
  const tell = (page: PassThrough, problem?: string) =>
    page.write(`data: ${JSON.stringify({ battle, policies: Object.fromEntries(policies), problem })}\n\n`);
  const refuse = (error: unknown) => {
    complain(error);
    for (const page of pages) tell(page, messageOf(error));
  };

  for (const [name, file] of Object.entries(files)) {
    const watched = new Set<string>();
    const read = async () => {
      const bundle = await bundleModule(file);
      policies.set(name, { source: bundle.source, file, takesTeam: false });
      for (const { address } of bundle.files.filter(({ address }) => !watched.has(address))) {
        watched.add(address);
        watchFile(address, { interval: POLL_MILLISECONDS, persistent: false }, () => read().catch(refuse));
      }
      for (const page of pages) tell(page);
    };
    await read();
  }

  routes.set(ROUTE, async () => {
    const page = new PassThrough();
    pages.add(page.on("close", () => pages.delete(page)));
    tell(page);
    return page;
  });
  const html = String(await routes.get("/index.html")?.());
  routes.set("/index.html", async () =>
    html.replace("</head>", `<meta name="enfilade-policies" content=".${ROUTE}" /></head>`),
  );
}
