/** Measures JSON without building it, for text that goes to `JSON.parse`. */
import { limits } from "./limits.js";
import { grouped } from "./wording.js";

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [34, 92, 44, 91, 93, 123, 125];

export const TOO_DEEP = `nested deeper than the limit of ${limits.nesting} levels`;

/** The limit that this UTF-8 text is over, in words that follow "it is", or null. */
export function jsonExcess(text: Uint8Array, mostOpened: number = limits.jsonListsAndObjects): string | null {
  let [depth, opened, commas] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const byte = text[at];
    if (byte === QUOTE) {
      for (at++; at < text.length && text[at] !== QUOTE; at++) if (text[at] === BACKSLASH) at++;
    } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (++depth > limits.nesting) return TOO_DEEP;
      if (++opened > mostOpened) return `over the limit of ${grouped(mostOpened)} lists and objects`;
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
    else if (byte === COMMA && ++commas >= limits.jsonValues) {
      return `over the limit of ${grouped(limits.jsonValues)} values`;
    }
  }
  return null;
}
