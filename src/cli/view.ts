import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { applyEdits, modify } from "jsonc-parser";
import { embedNetworks } from "../engine/networks/sources.js";
import { readBytes, readText } from "../input/files.js";
import { refuseIn } from "../input/index.js";
import { isBuiltIn, resolveScenario } from "../scenario/index.js";
import { addPolicy, scenarioHelp, seedOption, tanksOption, wholeNumber } from "./options.js";
import { savedKindOf } from "./saved-files.js";
import { type Routes, serve } from "./server.js";
import { addPolicyRoutes } from "./view-policies.js";
import { type Tweaks, withScenario } from "./with-scenario.js";

const DEFAULT_PORT = 4747;
/** The user's files are served from here, under their own names. */
const FOLDER = "/files/";

interface ViewOptions extends Tweaks {
  port?: number;
  policy?: Record<string, string>;
}

/** A name that needs no escaping in an address. */
const servedName = (path: string) => basename(path).replace(/[^\p{L}\p{N}_. -]/gu, "_");

const withValue = (text: string, path: string[], value: string) => applyEdits(text, modify(text, path, value, {}));

function pageRoutes(): Routes {
  const folder = join(dirname(fileURLToPath(import.meta.url)), "page");
  if (!existsSync(join(folder, "index.html"))) throw new Error(`the page is not in ${folder}; run npm run build`);
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return new Map(files.map((name) => [`/${name.replaceAll(sep, "/")}`, () => readFile(join(folder, name))]));
}

/** The scenario's own text, with its networks in it and its map beside it. All are read again for each request, so a reload shows an edit. */
function serveScenario(routes: Routes, source: string): Promise<string> {
  return withScenario(source, {}, async (loaded) => {
    const { map, networks = {} } = await embedNetworks(loaded);
    let text = await readText(source);
    for (const [name, { file }] of Object.entries(loaded.networks ?? {})) {
      const embedded = networks[name]?.file;
      if (embedded !== file) text = withValue(text, ["networks", name, "file"], `${embedded}#${basename(file)}`);
    }
    if (!map?.file || map.file.startsWith("data:")) return text;
    const name = servedName(map.file);
    routes.set(FOLDER + name, () =>
      withScenario(source, {}, async (scenario) => {
        // Only a file that reads as a map is handed out, whatever the scenario has come to name.
        await resolveScenario(scenario);
        return scenario.map?.file ? readBytes(scenario.map.file, ["map", "file"]) : "";
      }),
    );
    return withValue(text, ["map", "file"], name);
  });
}

/** Gives the parameter of the page's address that opens the battle, and its value. */
async function addBattleRoutes(routes: Routes, source: string, tweaks: Tweaks): Promise<[string, string]> {
  const kind = isBuiltIn(source) ? null : await savedKindOf(source);
  const route = FOLDER + servedName(source);
  if (kind) {
    if (Object.keys(tweaks).length > 0)
      refuseIn(source, `--seed and --tanks are for a scenario, and this is a ${kind}`);
    routes.set(route, async () => createReadStream(source));
    return ["file", `.${route}`];
  }
  await withScenario(source, tweaks, resolveScenario);
  if (!isBuiltIn(source)) routes.set(route, () => serveScenario(routes, source));
  return ["scenario", isBuiltIn(source) ? source : `.${route}`];
}

async function view(source: string, { port, policy, ...tweaks }: ViewOptions): Promise<void> {
  const routes = pageRoutes();
  const [key, battle] = await addBattleRoutes(routes, source, tweaks);
  if (policy) await addPolicyRoutes(routes, battle, policy);
  const origin = await serve(routes, port === undefined ? [DEFAULT_PORT, 0] : [port]);
  const query = Object.entries({ [key]: encodeURI(battle), ...tweaks });
  console.log(`${origin}/?${query.map(([name, value]) => `${name}=${value}`).join("&")}`);
  console.error("Open that address in a browser. Ctrl-C stops the server.");
}

export function addView(program: Command): void {
  program
    .command("view")
    .description("serve the page on this machine, and print its address")
    .argument("[source]", "a scenario, a snapshot or a recording", "war")
    .option("--port <number>", `default: ${DEFAULT_PORT}, or a free one if that is taken`, wholeNumber(0, 65_535))
    .option(
      "--policy <name=file>",
      "run this as the policy of that name, anew on each save; may be repeated",
      addPolicy,
    )
    .addOption(seedOption())
    .addOption(tanksOption())
    .addHelpText("after", scenarioHelp)
    .addHelpText(
      "after",
      "\nExamples:\n  enfilade view island-war --seed 7\n  enfilade view kite.json --policy red=kite.ts",
    )
    .action(view);
}
