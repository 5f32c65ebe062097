export interface SourceText {
  file: string;
  text: string;
}

const [LINE_FEED, RETURN] = [10, 13];

/** Gives the function from an offset to its `file:line:column`. Ask for offsets in rising order. */
export function placeFinder({ file, text }: SourceText): (offset: number) => string {
  let [at, line, lineStart] = [0, 1, 0];
  return (offset) => {
    for (; at < offset; at++) {
      const code = text.charCodeAt(at);
      if (code !== LINE_FEED && (code !== RETURN || text.charCodeAt(at + 1) === LINE_FEED)) continue;
      line++;
      lineStart = at + 1;
    }
    return `${file}:${line}:${offset - lineStart + 1}`;
  };
}
