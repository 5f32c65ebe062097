import { existsSync, readdirSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { builtInScenarios, loadScenario, resolveScenario } from "../scenario/index.js";
import { readBytes } from "../scenario/input/files.js";
import { scenarioHelp, seedOption, tanksOption, wholeNumber } from "./options.js";
import { type Routes, serve } from "./server.js";
import { type Tweaks, withScenario } from "./with-scenario.js";

const DEFAULT_PORT = 4747;
const [SCENARIO_ROUTE, MAP_ROUTE] = ["/scenario.json", "/scenario.map"];

function pageRoutes(): Routes {
  const folder = join(dirname(fileURLToPath(import.meta.url)), "page");
  if (!existsSync(join(folder, "index.html"))) throw new Error(`the page is not in ${folder}; run npm run build`);
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return new Map(files.map((name) => [`/${name.replaceAll(sep, "/")}`, () => readFile(join(folder, name))]));
}

/** The file is read again for each request, so reloading the page shows the latest edit. */
function addScenarioRoutes(routes: Routes, source: string): void {
  routes.set(SCENARIO_ROUTE, async () => {
    const scenario = await loadScenario(source);
    const { map } = scenario;
    return JSON.stringify(map?.file ? { ...scenario, map: { ...map, file: `.${MAP_ROUTE}` } } : scenario);
  });
  routes.set(MAP_ROUTE, () =>
    withScenario(source, {}, async (scenario) => {
      // Only a file that reads as a map is handed out, whatever the scenario has come to name.
      await resolveScenario(scenario);
      return scenario.map?.file ? readBytes(scenario.map.file, ["map", "file"]) : "";
    }),
  );
}

async function view(source: string, { port, ...tweaks }: Tweaks & { port?: number }): Promise<void> {
  await withScenario(source, tweaks, resolveScenario);
  const routes = pageRoutes();
  const isBuiltIn = Object.hasOwn(builtInScenarios, source);
  if (!isBuiltIn) addScenarioRoutes(routes, source);
  const origin = await serve(routes, port === undefined ? [DEFAULT_PORT, 0] : [port]);
  const query = Object.entries({ scenario: isBuiltIn ? source : `.${SCENARIO_ROUTE}`, ...tweaks });
  console.log(`${origin}/?${query.map(([key, value]) => `${key}=${value}`).join("&")}`);
  console.error("Open that address in a browser. Ctrl-C stops the server.");
}

export function addView(program: Command): void {
  program
    .command("view")
    .description("serve the viewer on this machine, and print its address")
    .argument("[scenario]", "a file, a URL or a built-in name", "clash")
    .option("--port <number>", `default: ${DEFAULT_PORT}, or a free one if that is taken`, wholeNumber(0, 65_535))
    .addOption(seedOption())
    .addOption(tanksOption())
    .addHelpText("after", scenarioHelp)
    .addHelpText("after", "\nExample:\n  enfilade view island-war --seed 7")
    .action(view);
}
