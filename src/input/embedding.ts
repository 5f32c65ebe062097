/** A file's bytes as an address that holds them, which can stand wherever JSON names a file. */
import { strFromU8, strToU8 } from "fflate";
import { refuseAt } from "./errors.js";
import type { Path } from "./path.js";

const EMBEDDED = "data:;base64,";

export const toBase64 = (bytes: Uint8Array): string => btoa(strFromU8(bytes, true));
export const embed = (bytes: Uint8Array): string => EMBEDDED + toBase64(bytes);
export const isEmbedded = (address: string): boolean => address.startsWith(EMBEDDED);

/** A name may follow a `#`. */
export function embeddedBytes(address: string, path: Path): Uint8Array {
  try {
    return strToU8(atob(address.slice(address.indexOf(",") + 1).replace(/#.*/s, "")), true);
  } catch {
    refuseAt(path, "the embedded file is damaged: it is not base 64");
  }
}
