/** HTML and SVG in which every value is text, unless it was itself made by `html`. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | false | Part[];

function textOf(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(textOf).join("");
  if (typeof part === "number") return String(Number(part.toFixed(2)));
  return part === false ? "" : part.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function html(pieces: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(String.raw({ raw: pieces }, ...parts.map(textOf)));
}
