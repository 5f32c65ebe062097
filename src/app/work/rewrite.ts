/** Makes a text of JSON with comments say something else, and touches only what differs. */
import stringify from "json-stringify-pretty-compact";
import { createScanner, type Edit, findNodeAtLocation, getNodeValue, type Node, parse, parseTree } from "jsonc-parser";

const WIDTH = 76;
/** A value this short stays on one line, wherever it starts. */
const LEAST_WIDTH = 30;
const INDENT = "  ";

const treeOf = (text: string) => parseTree(text, [], { allowTrailingComma: true }) as Node;
const endOf = ({ offset, length }: Node) => offset + length;
const keyOf = (property: Node): string => property.children?.[0]?.value;
const isSame = (node: Node, value: unknown) => JSON.stringify(getNodeValue(node)) === JSON.stringify(value);
const lineStart = (text: string, offset: number) => text.lastIndexOf("\n", offset - 1) + 1;
const indentAt = (text: string, offset: number) =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";

/** As the built-in scenarios are written: on one line if it fits there, after the `column` characters before it. */
export function written(value: unknown, indent = "", column = indent.length): string {
  const spaced = (token: string) => (token === "{" ? "{ " : token === "}" ? " }" : token);
  const within = (maxLength: number) =>
    stringify(value, { maxLength }).replace(/"(?:[^"\\]|\\.)*"|\{(?=")|(?<=[^\s{])\}/g, spaced);
  let [maxLength, text] = [WIDTH - indent.length, within(WIDTH - indent.length)];
  // The library knows neither of the key before the value nor of the spaces in braces.
  while (!text.includes("\n") && column + text.length > WIDTH && maxLength > LEAST_WIDTH) text = within(--maxLength);
  return text.replaceAll("\n", `\n${indent}`);
}

/** A container's children beside the values that they are to have, those that must go, and the texts to add. */
interface Pairing {
  kept: [Node, unknown][];
  /** Keys that change, while their values stay where they are. */
  renamed: [key: Node, name: string][];
  gone: Node[];
  added: [label: string, value: unknown][];
}

function pairProperties(properties: Node[], value: Record<string, unknown>): Pairing {
  const [keys, known] = [Object.keys(value), new Set(properties.map(keyOf))];
  const nameOf = (property: Node, index: number) => {
    const [own, other] = [keyOf(property), keys[index]];
    if (Object.hasOwn(value, own)) return own;
    const isRenamed = other !== undefined && !known.has(other) && isSame(property.children?.[1] as Node, value[other]);
    return isRenamed ? other : undefined;
  };
  const names = properties.map(nameOf);
  const staying = properties.flatMap(({ children: [key, inner] = [] }, index) => {
    const name = names[index];
    return key && inner && name !== undefined ? [{ key, inner, name }] : [];
  });
  const taken = new Set(names);
  return {
    kept: staying.map(({ inner, name }) => [inner, value[name]]),
    renamed: staying.filter(({ key, name }) => key.value !== name).map(({ key, name }) => [key, name]),
    gone: properties.filter((_, index) => names[index] === undefined),
    added: keys.filter((key) => !taken.has(key)).map((key) => [`${JSON.stringify(key)}: `, value[key]]),
  };
}

/** A list grows at its end, and shrinks where it first differs, so that comments stay with their items. */
function pairItems(items: Node[], values: unknown[]): Pairing {
  const surplus = Math.max(items.length - values.length, 0);
  const first = surplus > 0 ? items.findIndex((item, index) => !isSame(item, values[index])) : 0;
  return {
    kept: items.toSpliced(first, surplus).map((item, index) => [item, values[index]]),
    renamed: [],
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
  const items = added.map(([label, value]) => label + written(value, indent, indent.length + label.length));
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
  const replace = () => {
    const content = written(value, indentAt(text, node.offset), node.offset - lineStart(text, node.offset));
    return [{ offset: node.offset, length: node.length, content }];
  };
  if (!pairing) return isSame(node, value) ? [] : replace();
  const { kept, renamed, gone, added } = pairing;
  const inner = [
    ...kept.flatMap(([child, item]) => editsFor(text, child, item, pass)),
    ...renamed.map(([{ offset, length }, name]) => ({ offset, length, content: JSON.stringify(name) })),
  ];
  const changesShape = gone.length + added.length > 0 || inner.some(({ content }) => /^[[{]/.test(content));
  // One line with no comment has no layout to keep, and may need more lines now.
  if (changesShape && !/\n|\/\*/.test(text.slice(node.offset, endOf(node)))) return replace();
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

/** Sets a number of the outermost object, in a text that may have faults. */
export function withNumber(text: string, key: string, value: number): string {
  const root: Node | undefined = treeOf(text);
  const old = root && findNodeAtLocation(root, [key]);
  if (old) return applyEdits(text, [{ offset: old.offset, length: old.length, content: String(value) }]);
  if (root?.type !== "object") throw new Error(`The ${key} can't go into this battle's text. Mend that first.`);
  return applyEdits(text, [{ offset: root.offset + 1, length: 0, content: `\n${INDENT}"${key}": ${value},` }]);
}
