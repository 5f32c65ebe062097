/** JSON with comments and trailing commas, and the way back from a path to a line and column. */
import { findNodeAtLocation, type Node, parse, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { limits } from "../limits.js";
import type { Path } from "../setup.js";
import { InputError, type Problem } from "./errors.js";
import { quote } from "./wording.js";

export interface SourceText {
  file: string;
  text: string;
}

const dialect = { allowTrailingComma: true };

const expectations: Record<string, string> = {
  InvalidSymbol: 'expected a number, true, false, or a name in straight double quotes (")',
  InvalidNumberFormat: "expected a number such as 0.5",
  UnexpectedEndOfNumber: "expected a number such as 0.5",
  PropertyNameExpected: "expected a key in double quotes",
  ValueExpected: "expected a value",
  ColonExpected: "expected a colon",
  CommaExpected: "expected a comma",
  CloseBraceExpected: "expected }",
  CloseBracketExpected: "expected ]",
  EndOfFileExpected: "expected the end of the file",
  UnexpectedEndOfComment: "expected */ to close the comment",
  UnexpectedEndOfString: "expected a closing quote on the same line",
  InvalidUnicode: "expected four hex digits after \\u",
  InvalidEscapeCharacter: "expected a backslash to be written twice",
  InvalidCharacter: "expected text without tabs or control characters",
};

/** Duplicate keys are returned with the data; a fault of syntax is thrown, as all that follows it is guesswork. */
export function parseJsonc({ file, text }: SourceText): { data: unknown; problems: Problem[] } {
  const problems: Problem[] = [];
  const keyLines: Map<string, number>[] = [];
  let depth = 0;
  const place = (line: number, column: number) => `${file}:${line + 1}:${column + 1}`;
  const stop = (message: string, line: number, column: number) => {
    throw new InputError([...problems, { path: [], message, place: place(line, column) }]);
  };
  const enter = (line: number, column: number) => {
    if (++depth > limits.nesting) stop(`nested deeper than the limit of ${limits.nesting} levels`, line, column);
  };
  visit(
    text,
    {
      onArrayBegin: (_offset, _length, line, column) => enter(line, column),
      onArrayEnd: () => depth--,
      onObjectBegin(_offset, _length, line, column) {
        enter(line, column);
        keyLines.push(new Map());
      },
      onObjectEnd() {
        depth--;
        keyLines.pop();
      },
      onObjectProperty(key, _offset, _length, line, column, parentPath) {
        if (key === "__proto__") stop('"__proto__" can\'t be a key or a name', line, column);
        const earlier = keyLines.at(-1)?.get(key);
        keyLines.at(-1)?.set(key, line);
        if (earlier === undefined) return;
        const message = `the key ${quote(key)} is already on line ${earlier + 1}; keep one of them`;
        problems.push({ path: [...parentPath(), key], message, place: place(line, column) });
      },
      onError(code, offset, length, line, column) {
        const found = length === 0 ? "the end of the file" : quote(text.slice(offset, offset + length));
        stop(`${expectations[printParseErrorCode(code)] ?? "expected JSON"}, found ${found}`, line, column);
      },
    },
    dialect,
  );
  return { data: parse(text, [], dialect), problems };
}

/** Where a path's key or list item starts; for a value that was left to its default, where its parent does. */
function offsetOf(root: Node, path: Path): number {
  for (let length = path.length; length > 0; length--) {
    const node = findNodeAtLocation(root, path.slice(0, length));
    if (node) return node.parent?.type === "property" ? node.parent.offset : node.offset;
  }
  return root.offset;
}

/** Gives each problem its `file:line:column`, and puts them in the order of the file. */
export function locate(problems: Problem[], { file, text }: SourceText): Problem[] {
  const root = parseTree(text, [], dialect);
  const lineBreaks = /\r\n?|\n|$/g;
  let [line, lineStart, lineEnd] = [0, 0, 0];
  return problems
    .map((problem) => ({ problem, offset: root ? offsetOf(root, problem.path) : 0 }))
    .sort((a, b) => a.offset - b.offset)
    .map(({ problem, offset }) => {
      while (lineEnd <= offset && lineEnd < text.length) {
        lineBreaks.exec(text);
        [line, lineStart, lineEnd] = [line + 1, lineEnd, lineBreaks.lastIndex];
      }
      return { ...problem, place: problem.place ?? `${file}:${line}:${offset - lineStart + 1}` };
    });
}
