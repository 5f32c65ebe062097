// JavaScriptCore's shell has the language and WebAssembly, but not these, which Safari has.
globalThis.TextEncoder ??= class {
  encode(text) {
    const bytes = encodeURIComponent(text).replace(/%(..)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
    return Uint8Array.from(bytes, (char) => char.charCodeAt(0));
  }
};

globalThis.TextDecoder ??= class {
  decode(bytes = []) {
    return decodeURIComponent(Array.from(bytes, (byte) => `%${byte.toString(16).padStart(2, "0")}`).join(""));
  }
};

// Enough for plain data, which is all that the library clones.
globalThis.structuredClone ??= (value) => JSON.parse(JSON.stringify(value));
