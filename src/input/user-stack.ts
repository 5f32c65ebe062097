/** Finds the user's own files and lines in the stack of an error, as V8, SpiderMonkey and JavaScriptCore write it. */

export interface UserFrame {
  /** The function's name, or "" for none. */
  within: string;
  file: string;
  line: number;
}

const FRAME = /^\s*(?:at (?:(.*) \()?|(.*)@)user:(\S+):(\d+):\d+\)?$/;

/**
 * JavaScriptCore's stack has no places in evaluated code, and its errors tell only their line. So there each file is put
 * on lines of its own, below all those before it.
 */
const tellsOnlyLines = "line" in new Error();
const placed: { file: string; linesAbove: number }[] = [];
let linesUsed = 0;

/** That code, to be evaluated so that its errors can be traced to the file. */
export function asUserScript(code: string, file: string): string {
  // An engine takes no name with spaces or quotes.
  if (!tellsOnlyLines) return `${code}\n//# sourceURL=user:${encodeURI(file).replaceAll("'", "%27")}`;
  const script = "\n".repeat(linesUsed) + code;
  placed.push({ file, linesAbove: linesUsed });
  linesUsed += code.split("\n").length;
  return script;
}

function frameByLine({ line = 0, sourceURL }: { line?: number; sourceURL?: string }): UserFrame[] {
  const owner = sourceURL ? undefined : placed.findLast(({ linesAbove }) => linesAbove < line);
  return owner ? [{ within: "", file: owner.file, line: line - owner.linesAbove }] : [];
}

/** The innermost first. */
export function userFramesOf(error: unknown): UserFrame[] {
  if (tellsOnlyLines) return frameByLine(Object(error));
  const stack = error instanceof Error ? String(error.stack) : "";
  return stack.split("\n").flatMap((text) => {
    const [, named, marked, file, line] = FRAME.exec(text) ?? [];
    if (file === undefined) return [];
    const within = (named ?? marked ?? "").replace(/^(Object\.)?(eval$|<anonymous>$)?/, "");
    return [{ within, file: decodeURI(file), line: Number(line) }];
  });
}

export const placeOfFrame = ({ file, line }: UserFrame) => `${file}:${line}`;

/** What follows a fault's message, such as ", at aim.ts:3, called from kite.ts:7". */
export function userStackText(error: unknown): string {
  const texts = userFramesOf(error).map((frame) => `${placeOfFrame(frame)}${frame.within && ` in ${frame.within}`}`);
  // A function that calls itself is named once.
  const distinct = texts.filter((text, index) => text !== texts[index - 1]);
  return distinct.map((text, index) => `, ${index === 0 ? "at" : "called from"} ${text}`).join("");
}
