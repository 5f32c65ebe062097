// Writes the manual's generated pages, from the scenario's schema and the commands' own help: npm run docs
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const NOTE = "<!-- Written by scripts/reference.mjs. To change it, change the source and run: npm run docs -->";

const code = (text) => `\`${text}\``;
const sentence = (text) => text.replace(/^./, (first) => first.toUpperCase());
/** Outside code, these would be markup. */
const escaped = (text) => text.replace(/(`[^`]*`)|[*<[]/g, (found, inCode) => inCode ?? `\\${found}`);
const anchorOf = (title) => `#${title.toLowerCase().replaceAll(" ", "-")}`;

function table(head, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(head), line(head.map(() => "---")), ...rows.map(line)].join("\n");
}

const page = (title, ...parts) => `${[`# ${title}`, NOTE, ...parts.flat()].join("\n\n")}\n`;

/** The objects that have a table of their own, by the key under which they stand, each after the one that holds it. */
const SECTIONS = {
  map: "Map",
  teams: "Team",
  groups: "Group",
  buildings: "Building",
  types: "Tank type",
  weapons: "Weapon",
  networks: "Network",
};

const numberText = (value) => (Math.abs(value) > 1e7 ? largeNumberText(value) : value.toLocaleString("en-US"));
const largeNumberText = (value) =>
  value === Number.MAX_SAFE_INTEGER
    ? "2⁵³ − 1"
    : /^10+$/.test(value)
      ? `1e${Math.log10(value)}`
      : value.toLocaleString("en-US");

function valuesOf(schema) {
  const { type, minimum, maximum, items, minItems, maxItems } = schema;
  if (schema.anyOf) return schema.anyOf.map(valuesOf).join(", or ");
  if (schema.enum || schema.const) return (schema.enum ?? [schema.const]).map((word) => code(`"${word}"`)).join(", ");
  if (type === "boolean") return "`true`, `false`";
  if (type === "string") return "text";
  if (type !== "array") return `${type === "integer" ? "whole, " : ""}${numberText(minimum)} to ${numberText(maximum)}`;
  if (items.type === "number") return `${minItems} numbers`;
  return `a list of ${maxItems ? `up to ${maxItems} ` : ""}${items.type === "array" ? "points" : "texts"}`;
}

/** The rows of an object's keys. Those that hold a section's objects add it to `sections`. */
function rowsOf({ properties, required = [] }, sections, prefix = "") {
  return Object.entries(properties).flatMap(([key, schema]) => {
    const inner = schema.properties ? schema : (schema.items ?? schema.additionalProperties);
    const title = inner?.properties && SECTIONS[key];
    const meaning = escaped((schema.description ?? "").replace(/"[\w.#~]+"/g, code));
    const row = (values) => [code(prefix + key), values, required.includes(key) ? `Required. ${meaning}` : meaning];
    if (title) sections.set(title, inner);
    if (title)
      return [row(`[${title}](${anchorOf(title)})${schema.items ? "s" : inner === schema ? "" : "s, by name"}`)];
    return schema.properties
      ? [row("an object"), ...rowsOf(schema, sections, `${prefix}${key}.`)]
      : [row(valuesOf(schema))];
  });
}

function scenarioPage() {
  const sections = new Map([["Top level", JSON.parse(readFileSync("dist/scenario.schema.json", "utf8"))]]);
  const parts = ["Top level", ...Object.values(SECTIONS)].flatMap((title) => [
    `## ${title}`,
    table(["Key", "Values", "Meaning"], rowsOf(sections.get(title), sections)),
  ]);
  const lead =
    "Every key of a scenario file. [Scenarios](../scenarios.md) explains how they work together. Distances are world units, times are seconds and angles are degrees.";
  return page("Scenario keys", lead, parts);
}

const helpOf = (...command) =>
  execFileSync(process.execPath, ["dist/cli.js", ...command, "--help"], { encoding: "utf8" });

/** The lines under a heading, as pairs of a term and what follows it. */
const itemsOf = (lines) =>
  lines
    .join("\n")
    .replace(/\n {3,}/g, " ")
    .split("\n")
    .map((line) => line.trim().split(/ {2,}(.*)/, 2));

function blockOf(block) {
  const [head, ...lines] = block.split("\n");
  if (head.startsWith("Usage: ")) return `\`\`\`text\n${head.slice("Usage: ".length)}\n\`\`\``;
  if (head.startsWith("Example")) return `${head}\n\n\`\`\`sh\n${lines.map((line) => line.trim()).join("\n")}\n\`\`\``;
  const prose = (text) => escaped(text.replace(/(?<![\w-])--[a-z][\w-]*/g, code));
  if (!head.endsWith(":") || !lines.every((line) => line.startsWith("  ")))
    return sentence(prose(block)).replace(/[^.]$/, "$&.");
  const items = itemsOf(lines).filter(([term]) => !term.includes("--help"));
  return table(
    [head.slice(0, -1), "Meaning"],
    items.map(([term, meaning = ""]) => [code(term), prose(meaning)]),
  );
}

function commandsPage() {
  const general = helpOf().trim().split("\n\n");
  const listed = itemsOf(
    general
      .find((block) => block.startsWith("Commands:"))
      .split("\n")
      .slice(1),
  );
  const names = listed.map(([usage]) => usage.split(" ")[0]).filter((name) => name !== "help");
  // What every command repeats, such as the built-in scenarios, is left out.
  const sections = names.flatMap((name) => {
    const blocks = helpOf(name).trim().split("\n\n");
    return [`## ${name}`, ...blocks.filter((block) => !general.includes(block)).map(blockOf)];
  });
  const lead =
    "Every command and option, as `--help` gives them. [Command line](../command-line.md) explains what they read and write.";
  return page("Commands and options", lead, names.map((name) => `[${name}](#${name})`).join(" · "), sections);
}

export const referencePages = () => ({
  "docs/reference/scenario.md": scenarioPage(),
  "docs/reference/commands.md": commandsPage(),
});

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of Object.entries(referencePages())) writeFileSync(path, text);
}
