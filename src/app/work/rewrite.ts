/** Makes a text of JSON with comments say something else, and touches only what differs. */
import stringify from "json-stringify-pretty-compact";
import { createScanner, type Edit, getNodeValue, type Node, parse, parseTree } from "jsonc-parser";

const WIDTH = 76;
const INDENT = "  ";

const treeOf = (text: string) => parseTree(text, [], { allowTrailingComma: true }) as Node;
const endOf = ({ offset, length }: Node) => offset + length;
const keyOf = (property: Node): string => property.children?.[0]?.value;
const isSame = (node: Node, value: unknown) => JSON.stringify(getNodeValue(node)) === JSON.stringify(value);
const lineStart = (text: string, offset: number) => text.lastIndexOf("\n", offset - 1) + 1;
const indentAt = (text: string, offset: number) =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";

/** As the built-in scenarios are written: on one line if it fits. */
export function written(value: unknown, indent = ""): string {
  const spaced = (token: string) => (token === "{" ? "{ " : token === "}" ? " }" : token);
  return stringify(value, { maxLength: WIDTH - indent.length })
    .replace(/"(?:[^"\\]|\\.)*"|\{(?=")|(?<=[^\s{])\}/g, spaced)
    .replaceAll("\n", `\n${indent}`);
}

/** A container's children beside the values that they are to have, those that must go, and the texts to add. */
interface Pairing {
  kept: [Node, unknown][];
  gone: Node[];
  added: [label: string, value: unknown][];
}

function pairProperties(properties: Node[], value: Record<string, unknown>): Pairing {
  const stays = (property: Node) => Object.hasOwn(value, keyOf(property));
  const known = new Set(properties.map(keyOf));
  return {
    kept: properties.filter(stays).map((property) => [property.children?.[1] as Node, value[keyOf(property)]]),
    gone: properties.filter((property) => !stays(property)),
    added: Object.entries(value).flatMap(([key, item]) => (known.has(key) ? [] : [[`${JSON.stringify(key)}: `, item]])),
  };
}

/** A list grows at its end, and shrinks where it first differs, so that comments stay with their items. */
function pairItems(items: Node[], values: unknown[]): Pairing {
  const surplus = Math.max(items.length - values.length, 0);
  const first = surplus > 0 ? items.findIndex((item, index) => !isSame(item, values[index])) : 0;
  return {
    kept: items.toSpliced(first, surplus).map((item, index) => [item, values[index]]),
    gone: items.slice(first, first + surplus),
    added: values.slice(items.length).map((value) => ["", value]),
  };
}

function pair({ type, children = [] }: Node, value: unknown): Pairing | null {
  if (Array.isArray(value)) return type === "array" ? pairItems(children, value) : null;
  const isObject = typeof value === "object" && value !== null;
  return isObject && type === "object" ? pairProperties(children, value as Record<string, unknown>) : null;
}

/** Where the comma after a child is, or -1. */
function commaAfter(text: string, child: Node): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(child));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : -1;
}

function removals(text: string, { children = [] }: Node, gone: Node[]): Edit[] {
  const cut = (from: number, to: number): Edit => ({ offset: from, length: to - from, content: "" });
  const edits = gone.flatMap((child) => {
    const comma = commaAfter(text, child);
    const end = comma === endOf(child) ? comma + 1 : endOf(child);
    let from = child.offset;
    while (/[ \t]/.test(text[from - 1] ?? "")) from--;
    // A line that it had to itself goes too. If a comment follows it there, the comment keeps its place.
    if (text[from - 1] === "\n") from = text[end] === "\n" ? from - 1 : child.offset;
    return comma > end ? [cut(from, end), cut(comma, comma + 1)] : [cut(from, end)];
  });
  const [last, lastKept] = [children.at(-1), children.findLast((child) => !gone.includes(child))];
  if (!last || !lastKept || last === lastKept || commaAfter(text, last) >= 0) return edits;
  const spare = commaAfter(text, lastKept);
  return [...edits, cut(spare, spare + 1)];
}

function additions(text: string, node: Node, added: Pairing["added"]): Edit[] {
  const insert = (offset: number, content: string): Edit => ({ offset, length: 0, content });
  const last = node.children?.at(-1);
  const isOneLine = !text.slice(node.offset, endOf(node)).includes("\n");
  const outer = indentAt(text, node.offset);
  const startsLine = last && lineStart(text, last.offset) > node.offset;
  const indent = startsLine ? indentAt(text, last.offset) : outer + INDENT;
  const items = added.map(([label, value]) => label + written(value, indent));
  if (isOneLine && last) return [insert(endOf(last), `, ${items.join(", ")}`)];

  // After any comments, which belong to what was there before.
  const close = node.offset + text.slice(node.offset, endOf(node) - 1).trimEnd().length;
  const lines = `\n${indent}${items.join(`,\n${indent}`)}${isOneLine ? `\n${outer}` : ""}`;
  if (!last || commaAfter(text, last) >= 0) return [insert(close, lines)];
  return close === endOf(last) ? [insert(close, `,${lines}`)] : [insert(endOf(last), ","), insert(close, lines)];
}

/** Taking out and putting in are separate passes, as both move commas. */
function editsFor(text: string, node: Node, value: unknown, pass: "take" | "put"): Edit[] {
  const pairing = pair(node, value);
  const replace = () => [
    { offset: node.offset, length: node.length, content: written(value, indentAt(text, node.offset)) },
  ];
  if (!pairing) return isSame(node, value) ? [] : replace();
  const { kept, gone, added } = pairing;
  const source = () => text.slice(node.offset, endOf(node));
  // One line with no comment has no layout to keep, and may need more lines now.
  if (gone.length + added.length > 0 && !/\n|\/\*/.test(source())) return replace();
  const inner = kept.flatMap(([child, item]) => editsFor(text, child, item, pass));
  if (pass === "take") return [...inner, ...removals(text, node, gone)];
  return added.length > 0 ? [...inner, ...additions(text, node, added)] : inner;
}

/** The library's own copies the whole text for each edit. */
function applyEdits(text: string, edits: Edit[]): string {
  let done = 0;
  const pieces = edits
    .sort((a, b) => a.offset - b.offset || a.length - b.length)
    .map(({ offset, length, content }) => {
      const kept = text.slice(done, offset);
      done = offset + length;
      return kept + content;
    });
  return pieces.join("") + text.slice(done);
}

/** `text` must be sound. Comments stay, but for those inside what is taken out. */
export function rewrite(text: string, value: unknown): string {
  const json = JSON.stringify(value);
  if (json === JSON.stringify(parse(text))) return text;
  const plain = JSON.parse(json);
  const apply = (before: string, pass: "take" | "put") =>
    applyEdits(before, editsFor(before, treeOf(before), plain, pass));
  return apply(apply(text, "take"), "put");
}
