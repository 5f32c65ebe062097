/** Finds the user's own files and lines in the stack of an error, as V8 and SpiderMonkey write it. */

export interface UserFrame {
  /** The function's name, or "" for none. */
  within: string;
  file: string;
  line: number;
}

const FRAME = /^\s*(?:at (?:(.*) \()?|(.*)@)user:(\S+):(\d+):\d+\)?$/;

/** The name under which an engine is to know that file's code. It takes none with spaces or quotes. */
export const userScriptName = (file: string) => `user:${encodeURI(file).replaceAll("'", "%27")}`;

/** The innermost first. */
export function userFramesOf(error: unknown): UserFrame[] {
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
