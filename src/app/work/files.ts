/** Makes a battle of files from the user's device. They are read in the page and sent nowhere. */
import { type Area, Cell, fileKindOf, parseScenario, resolveScenario } from "enfilade/browser";
import { baseName, contentsOf, extract, namedFiles, textOf } from "./attachments.js";
import { type Choice, draftOf, stemOf } from "./choice.js";
import { battleShelf, Draft } from "./draft.js";
import { rewrite } from "./rewrite.js";

const SCENARIO_FILE = /\.jsonc?$/i;
const MAP_FILE = /\.(map|png)$/i;
/** Snapshots and recordings are known by their first bytes, whatever their names. */
const SIGNATURE_BYTES = 8;

/** The armies that are put on a bare map take one open cell in this many, up to a size that any device can run. */
const OPEN_CELLS_A_TANK = 12;
const LARGEST_ARMY = 5000;

/** Two equal armies that advance from the left and right of the map's open ground. */
async function battleOn(file: File): Promise<Draft> {
  const map = { file: `${await contentsOf(file)}#${file.name}` };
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
  return draftOf(stemOf(file.name), { map, teams });
}

async function scenarioIn(file: File, others: File[]): Promise<Draft> {
  const text = await textOf(file);
  const scenario = parseScenario(text, file.name);
  const attachments = { ...extract(scenario) };
  for (const { holder } of namedFiles(scenario)) {
    if (Object.hasOwn(attachments, holder.file) || holder.file.startsWith("data:")) continue;
    const wanted = baseName(holder.file);
    const found = others.find(({ name }) => name.normalize() === wanted.normalize());
    if (!found) throw new Error(`${file.name} needs the file ${wanted}. Open the two files together.`);
    attachments[holder.file] = await contentsOf(found);
  }
  return new Draft(stemOf(file.name), rewrite(text, scenario), attachments);
}

/** Opening the same file again does not put it on the shelf twice. */
async function keptOnce(draft: Draft): Promise<Draft> {
  const shelved = await battleShelf.list();
  const twin = shelved.find(({ text, name }) => text === draft.text.value && name.startsWith(draft.name));
  const kept = twin && (await Draft.fromShelf(twin.id));
  return kept && JSON.stringify(kept.attachments) === JSON.stringify(draft.attachments) ? kept : draft;
}

/** A snapshot, a recording, a scenario, a map or heightmap, or a scenario together with the files that it names. */
export async function choiceFromFiles(files: File[]): Promise<Choice> {
  for (const file of files) {
    if (fileKindOf(await file.slice(0, SIGNATURE_BYTES).arrayBuffer())) return { source: file };
  }
  const scenarioFile = files.find(({ name }) => SCENARIO_FILE.test(name));
  if (scenarioFile) return (await keptOnce(await scenarioIn(scenarioFile, files))).choice();
  const mapFile = files.find(({ name }) => MAP_FILE.test(name));
  if (mapFile) return (await keptOnce(await battleOn(mapFile))).choice();
  const kinds =
    "a scenario (.json), a map (.map), a heightmap (.png), a policy (.js, .ts), a network (.safetensors), a snapshot or a recording";
  throw new Error(`${files[0]?.name} is not ${kinds}.`);
}
