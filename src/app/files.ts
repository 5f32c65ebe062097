/** Makes a battle of files from the user's device. They are read in the page and sent nowhere. */
import { type Area, Cell, fileKindOf, parseScenario, resolveScenario, type Scenario } from "enfilade/browser";
import type { Choice } from "./choice.js";

const SCENARIO_FILE = /\.jsonc?$/i;
const MAP_FILE = /\.(map|png)$/i;
/** Snapshots and recordings are known by their first bytes, whatever their names. */
const SIGNATURE_BYTES = 8;
export const FILE_TYPES = ".json,.jsonc,.map,.png,.snapshot,.recording";

/** The armies that are put on a bare map take one open cell in this many, up to a size that any device can run. */
const OPEN_CELLS_A_TANK = 12;
const LARGEST_ARMY = 5000;

/** The name after the # is only for messages. The address stays valid, since a restart reads the map again. */
const addressOf = (file: File) => `${URL.createObjectURL(file)}#${encodeURIComponent(file.name)}`;

/** Two equal armies that advance from the left and right of the map's open ground. */
async function battleOn(file: File): Promise<Scenario> {
  const map = { file: addressOf(file) };
  const { columns, rows, cellSize, cells } = (await resolveScenario({ map, teams: [{}] })).ground;
  const openInColumn = new Uint32Array(columns);
  for (let cell = 0; cell < cells.length; cell++) {
    if (cells[cell] === Cell.ground) openInColumn[cell % columns] = (openInColumn[cell % columns] ?? 0) + 1;
  }
  let open = 0;
  const openUpToColumn = openInColumn.map((count) => {
    open += count;
    return open;
  });
  if (open === 0) throw new Error(`${file.name} has no open ground for tanks to stand on.`);

  const strip = (fromShare: number, toShare: number): Area => {
    const first = openUpToColumn.findIndex((count) => count > fromShare * open);
    const last = openUpToColumn.findIndex((count) => count >= toShare * open);
    return [first * cellSize, 0, (last + 1 - first) * cellSize, rows * cellSize];
  };
  const count = Math.min(LARGEST_ARMY, Math.ceil((0.35 * open) / OPEN_CELLS_A_TANK));
  const teams = [
    { name: "red", groups: [{ count, area: strip(0, 0.35), heading: 0 }] },
    { name: "blue", groups: [{ count, area: strip(0.65, 1), heading: 180 }] },
  ];
  return { map, teams };
}

/** A snapshot, a recording, a scenario, a map or heightmap, or a scenario together with the map that it names. */
export async function choiceFromFiles(files: File[]): Promise<Choice> {
  for (const file of files) {
    if (fileKindOf(await file.slice(0, SIGNATURE_BYTES).arrayBuffer())) return { source: file.name, saved: file };
  }
  const scenarioFile = files.find(({ name }) => SCENARIO_FILE.test(name));
  const mapFiles = files.filter(({ name }) => MAP_FILE.test(name));
  if (!scenarioFile) {
    if (mapFiles[0]) return { source: mapFiles[0].name, own: await battleOn(mapFiles[0]) };
    const kinds = "a scenario (.json), a Moving AI map (.map), a heightmap (.png), a snapshot or a recording";
    throw new Error(`${files[0]?.name} is not ${kinds}.`);
  }

  const own = parseScenario(await scenarioFile.text(), scenarioFile.name);
  if (own.map?.file && !own.map.file.startsWith("data:")) {
    const wanted = own.map.file.split(/[/\\]/).at(-1);
    const mapFile = mapFiles.find(({ name }) => name === wanted);
    if (!mapFile) throw new Error(`${scenarioFile.name} needs the map ${wanted}. Open the two files together.`);
    own.map.file = addressOf(mapFile);
  }
  return { source: scenarioFile.name, own };
}
