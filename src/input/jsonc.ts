/** JSON with comments and trailing commas, and the way back from a path to a line and column. */

import { findNodeAtLocation, type Node, parse, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { InputError, MOST_PROBLEMS, type Problem } from "./errors.js";
import { TOO_DEEP } from "./json-limits.js";
import { limits } from "./limits.js";
import type { Path } from "./path.js";
import { placeFinder, type SourceText } from "./source.js";
import { quote } from "./wording.js";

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
    if (++depth > limits.nesting) stop(TOO_DEEP, line, column);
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
        if (earlier === undefined || problems.length > MOST_PROBLEMS) return;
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
export function locate(problems: Problem[], source: SourceText): Problem[] {
  const root = parseTree(source.text, [], dialect);
  const placeAt = placeFinder(source);
  return problems
    .map((problem) => ({ problem, offset: root ? offsetOf(root, problem.path) : 0 }))
    .sort((a, b) => a.offset - b.offset)
    .map(({ problem, offset }) => ({ ...problem, place: problem.place ?? placeAt(offset) }));
}

/** Gives what `check` makes of the text. Its problems and those of the text are thrown together, with their places. */
export function checkJsonc<Result>(source: SourceText, check: (data: unknown) => Result): Result {
  const { data, problems } = parseJsonc(source);
  try {
    const result = check(data);
    if (problems.length === 0) return result;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    problems.push(...error.problems);
  }
  throw new InputError(locate(problems, source));
}
