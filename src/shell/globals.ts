/** What a bare shell lacks, as far as the score needs it. This must run before the library does. */
import { strFromU8, strToU8 } from "fflate";

const shell = globalThis as unknown as Record<string, unknown>;

shell.TextEncoder ??= class {
  encode = (text: string) => strToU8(text);
};
shell.TextDecoder ??= class {
  decode = (bytes: Uint8Array) => strFromU8(bytes);
};
