/** Makes a battle of files from the user's device. They are read in the page and sent nowhere. */
import { type Area, Cell, fileKindOf, InputError, parseScenario, resolveScenario } from "enfilade/browser";
import { baseName, contentsOf, extract, extractFromText, namedFiles, namesInText, textOf } from "./attachments.js";
import { type Choice, choiceOf, draftOf, stemOf } from "./choice.js";
import { battleShelf, Draft } from "./draft.js";
import { rewrite } from "./rewrite.js";

const SCENARIO_FILE = /\.jsonc?$/i;
const MAP_FILE = /\.(map|png)$/i;
/** Snapshots and recordings are known by their first bytes, whatever their names. */
const SIGNATURE_BYTES = 8;
/** A longer file with a fault is only refused, as the editor checks the whole text at each key press. */
const MOST_MENDABLE_CHARACTERS = 4_000_000;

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

/** A text that is no scenario is taken as it is, to be mended in the editor. */
function unpack(
  text: string,
  fileName: string,
): ReturnType<typeof extractFromText> & { needs: string[]; isFaulty?: true } {
  try {
    const scenario = parseScenario(text, fileName);
    const attachments = extract(scenario);
    return { text: rewrite(text, scenario), attachments, needs: namedFiles(scenario).map(({ holder }) => holder.file) };
  } catch (error) {
    const unpacked = extractFromText(text);
    if (!(error instanceof InputError) || unpacked.text.length > MOST_MENDABLE_CHARACTERS) throw error;
    return { ...unpacked, needs: namesInText(unpacked.text), isFaulty: true };
  }
}

async function scenarioIn(file: File, others: File[]): Promise<Draft> {
  const { text, needs, isFaulty, ...rest } = unpack(await textOf(file), file.name);
  const attachments = { ...rest.attachments };
  for (const name of needs) {
    if (Object.hasOwn(attachments, name) || /^(data|enfilade):/.test(name)) continue;
    const wanted = baseName(name);
    const found = others.find((other) => other.name.normalize() === wanted.normalize());
    if (found) attachments[name] = await contentsOf(found);
    else if (!isFaulty) throw new Error(`${file.name} needs the file ${wanted}. Open the two files together.`);
  }
  return new Draft(stemOf(file.name), text, attachments);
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
  if (scenarioFile) return choiceOf(await keptOnce(await scenarioIn(scenarioFile, files)));
  const mapFile = files.find(({ name }) => MAP_FILE.test(name));
  if (mapFile) return (await keptOnce(await battleOn(mapFile))).choice();
  const kinds =
    "a scenario (.json), a map (.map), a heightmap (.png), a policy (.js, .ts), a network (.safetensors), a snapshot or a recording";
  throw new Error(`${files[0]?.name} is not ${kinds}.`);
}
