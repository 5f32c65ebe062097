import { createHash } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { InputError } from "../../src/input/index.js";
import { resolveScenario } from "../../src/scenario/index.js";
import { Cell } from "../../src/scenario/names.js";

const folder = mkdtempSync(join(tmpdir(), "enfilade-"));
afterAll(() => rmSync(folder, { recursive: true }));

const groundOf = async (map, rest = {}) => (await resolveScenario({ map, teams: [{}], ...rest })).ground;

function groundOfFile(name, content, options = {}) {
  writeFileSync(join(folder, name), content);
  return groundOf({ file: join(folder, name), ...options });
}

function drawn({ cells, columns, rows }) {
  const glyphs = Array.from(cells, (cell) => ".~#"[cell]).join("");
  return Array.from({ length: rows }, (_, row) => glyphs.slice(row * columns, (row + 1) * columns));
}

describe("sizes and rows", () => {
  test("a size is rounded up to whole cells", async () => {
    expect(await groundOf({ size: [9, 4], cellSize: 4 })).toMatchObject({ columns: 3, rows: 1, cellSize: 4 });
  });

  test("rows are read as drawn", async () => {
    expect(drawn(await groundOf({ rows: [".#~", "~.."] }))).toEqual([".#~", "~.."]);
  });

  test.each([
    [{ size: [1e9, 10] }, "over the limit of 4,096 cells and 8,192 units a side"],
    [{ size: [5000, 10], cellSize: 1 }, "5,000 × 10 cells"],
    [{ rows: ["..", ".x"] }, 'map.rows[1]: unknown cell "x" in column 2'],
    [{ rows: ["..", "..."] }, "map.rows[1]: this row has 3 cells, but the map is 2 wide"],
    [{ rows: [] }, "at least one cell"],
    [{ rows: ["."], size: [2, 2] }, "only one of"],
    [{ generate: "city" }, 'needs a "size"'],
    [{ size: [2, 2], seaLevel: 1 }, "PNG heightmap"],
  ])("%j is refused", async (map, message) => {
    await expect(groundOf(map)).rejects.toThrow(message);
  });
});

describe("Moving AI files", () => {
  const clean = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";

  test.each([
    ["clean", clean],
    ["with CRLF and a byte-order mark", `\uFEFF${clean.replaceAll("\n", "\r\n")}`],
    ["with blank lines and trailing spaces", `\n${clean.replaceAll("\n", " \n\n")}`],
    ["with the MAPF competition's E", clean.replace("GS", "ES")],
    ["with the width first and no last line end", "type octile\nwidth 4\nheight 2\nmap\n.GS@\nOTW."],
  ])("%s", async (_, text) => {
    expect(drawn(await groundOfFile("a.map", text))).toEqual(["...#", "##~."]);
  });

  test.each([
    [clean.replace("W", "?"), 'a.map:6:3: map.file: unknown cell "?"'],
    [clean.replace("S@", "S"), "a.map:5:4: map.file: this row has 3 cells"],
    [clean.replace("height 2", "height 3"), "a height of 3, but the rows end after 2"],
    [clean.replace("height 2", "height 1"), "a.map:6:1: map.file: the header gives a height of 1"],
    [clean.replace("height 2", "height two"), "a.map:2:1"],
    [clean.replace("height 2\n", ""), 'expected a line "height N"'],
    [clean.replace("width 4", "width 99999999"), "over the limit"],
    ["", "expected the header"],
  ])("fault %# is refused with its place", async (text, message) => {
    await expect(groundOfFile("a.map", text)).rejects.toThrow(message);
  });
});

describe("PNG heightmaps", () => {
  const [GREY, COLOR, PALETTE, GREY_ALPHA, COLOR_ALPHA] = [0, 2, 3, 4, 6];
  const ADAM7 = ["0088", "4088", "0448", "2044", "0224", "1022", "0112"];

  function chunk(type, data) {
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), Buffer.from(data), Buffer.alloc(4)]);
    bytes.writeUInt32BE(data.length);
    bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
    return bytes;
  }

  /** An encoder of our own, so that the reader is not checked against the library that it is built on. */
  function png({ width, height, depth = 8, colorType = GREY, interlace = 0, palette, samplesAt, raw }) {
    const lines = [];
    for (const pass of raw ? [] : interlace ? ADAM7 : ["0011"]) {
      const [left, top, across, down] = Array.from(pass, Number);
      for (let y = top; y < height && left < width; y += down) {
        let bits = "00000000";
        for (let x = left; x < width; x += across) {
          for (const sample of samplesAt(x, y)) bits += sample.toString(2).padStart(depth, "0");
        }
        lines.push(...bits.match(/.{1,8}/g).map((byte) => Number.parseInt(byte.padEnd(8, "0"), 2)));
      }
    }
    const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, colorType, 0, 0, interlace]);
    header.writeUInt32BE(width, 0);
    header.writeUInt32BE(height, 4);
    return Buffer.concat([
      Buffer.from("89504e470d0a1a0a", "hex"),
      chunk("IHDR", header),
      ...(palette ? [chunk("PLTE", palette)] : []),
      chunk("IDAT", deflateSync(raw ?? Buffer.from(lines))),
      chunk("IEND", []),
    ]);
  }

  const kinds = [
    ...[1, 2, 4, 8, 16].map((depth) => [GREY, depth]),
    ...[1, 2, 4, 8].map((depth) => [PALETTE, depth]),
    ...[COLOR, GREY_ALPHA, COLOR_ALPHA].flatMap((colorType) => [8, 16].map((depth) => [colorType, depth])),
  ];

  test.each(kinds)("colour type %i at %i bits, plain and interlaced", async (colorType, depth) => {
    const [width, height, white] = [11, 9, 2 ** depth - 1];
    const level = (x, y) => (x * 7919 + y * y * 613 + ((x * y) >> 1)) % (white + 1);
    const samplesAt = (x, y) => {
      const grey = level(x, y);
      const samples = { [PALETTE]: [white - grey], [COLOR]: [grey, grey, grey], [GREY_ALPHA]: [grey, 9] };
      return { ...samples, [GREY]: [grey], [COLOR_ALPHA]: [grey, grey, grey, 9] }[colorType];
    };
    const shade = (_, byte) => 255 - (Math.floor(byte / 3) * 255) / white;
    const palette = colorType === PALETTE && Array.from({ length: 3 * (white + 1) }, shade);
    const heightAt = (_, cell) => Math.round((level(cell % width, Math.floor(cell / width)) * 100 * 256) / white) / 256;
    for (const interlace of [0, 1]) {
      const bytes = png({ width, height, depth, colorType, interlace, palette, samplesAt });
      const { heights } = await groundOfFile("a.png", bytes, { heightScale: 100, seaLevel: 0 });
      expect([...heights]).toEqual(Array.from({ length: width * height }, heightAt));
    }
  });

  const slope = png({ width: 7, height: 1, samplesAt: (x) => [[0, 9, 10, 12, 14, 30, 31][x]] });

  test("low ground is water, steep ground is wall, and heights start at the sea", async () => {
    const ground = await groundOfFile("a.png", slope, { heightScale: 255, seaLevel: 10, cliffSlope: 1 });
    expect(drawn(ground)).toEqual(["~~...#."]);
    expect([...ground.heights]).toEqual([0, 0, 0, 2, 4, 20, 21]);
  });

  test("a pixel that is a little off grey is that grey", async () => {
    const tinted = (tint) => png({ width: 2, height: 1, colorType: COLOR, samplesAt: (x) => [99 + x * tint, 99, 99] });
    const clean = await groundOfFile("a.png", tinted(0));
    for (const tint of [1, -1, 4]) expect(await groundOfFile("a.png", tinted(tint))).toEqual(clean);
    await expect(groundOfFile("a.png", tinted(5))).rejects.toThrow("pixel at 1, 0 is coloured");
  });

  test("a sliver of the range is refused as under water, unless it is stretched", async () => {
    const metres = png({ width: 5, height: 1, depth: 16, samplesAt: (x) => [200 + 100 * x] });
    await expect(groundOfFile("a.png", metres)).rejects.toThrow(
      /under the "seaLevel" of 4.* 0.0977 to 0.293.*"stretch"/,
    );
    const { heights } = await groundOfFile("a.png", metres, { stretch: true });
    expect([...heights]).toEqual([0, 4, 12, 20, 28]);
  });

  test.each([
    ["pixel at 0, 0 is coloured", png({ width: 1, height: 1, colorType: COLOR, samplesAt: () => [9, 9, 200] })],
    ["over the limit", png({ width: 100_000, height: 100_000, raw: Buffer.alloc(1) })],
    ["more pixels than its header says", png({ width: 2, height: 2, raw: Buffer.alloc(20e6) })],
    ["fewer pixels than its header says", png({ width: 2, height: 2, raw: Buffer.alloc(3) })],
    ["cut short", slope.subarray(0, -16)],
    ["not a PNG", Buffer.from("JFIF")],
  ])("refusal: %s", async (message, bytes) => {
    await expect(groundOfFile("a.png", bytes)).rejects.toThrow(message);
  });

  test("a damaged byte gives the same ground or a refusal", async () => {
    const intact = await groundOfFile("a.png", slope, { seaLevel: 1 });
    const damage = fc.asyncProperty(fc.nat(slope.length - 1), fc.nat(255), async (position, byte) => {
      const result = await groundOfFile("a.png", slope.with(position, byte), { seaLevel: 1 }).catch((error) => error);
      if (!(result instanceof InputError)) expect(result).toEqual(intact);
    });
    await fc.assert(damage, { seed: 1, numRuns: 300 });
  });
});

describe.each([
  ["islands", "c3e93557481d"],
  ["city", "894ae6a3155c"],
  ["maze", "77661028742c"],
  ["scatter", "918af01c6cf5"],
  ["country", "d71eedd6c8d1"],
])("the generator %s", (generate, pinned) => {
  const digest = ({ cells, heights }) =>
    createHash("sha1")
      .update(cells)
      .update(heights ?? "")
      .digest("hex")
      .slice(0, 12);

  function reachedFrom({ cells, columns }, start) {
    const reached = new Set([start]);
    for (const cell of reached) {
      const sides = [cell % columns > 0 ? cell - 1 : -1, (cell + 1) % columns > 0 ? cell + 1 : -1];
      for (const next of [...sides, cell - columns, cell + columns]) if (cells[next] === Cell.ground) reached.add(next);
    }
    return reached;
  }

  test("draws one map for one seed, and the map's own seed wins", async () => {
    const map = { generate, size: [300, 200] };
    expect(digest(await groundOf(map, { seed: 5 }))).toBe(pinned);
    expect(digest(await groundOf({ ...map, seed: 5 }, { seed: 6 }))).toBe(pinned);
    expect(digest(await groundOf(map, { seed: 6 }))).not.toBe(pinned);
  });

  test("keeps flags and starting points open and joined, at any seed and size", async () => {
    const side = fc.integer({ min: 1, max: 120 });
    const spots = fc.array(fc.tuple(fc.nat(999), fc.nat(999)), { minLength: 2, maxLength: 6 });
    const property = fc.asyncProperty(fc.nat(), side, side, spots, async (seed, columns, rows, spots) => {
      const places = spots.map(([x, y]) => [x % columns, y % rows]);
      const [flag, ...at] = places.map(([x, y]) => [2 * x + 1, 2 * y + 1]);
      const map = { generate, size: [2 * columns, 2 * rows] };
      const ground = await groundOf(map, { seed, teams: [{ flag, groups: [{ at }] }] });
      const cells = places.map(([x, y]) => y * columns + x);
      const reached = reachedFrom(ground, cells[0]);
      expect(cells.filter((cell) => !reached.has(cell) || ground.cells[cell] !== Cell.ground)).toEqual([]);
      expect(ground.cells.every((cell) => cell <= Cell.wall)).toBe(true);
      expect((ground.heights ?? []).every((h) => h >= 0 && h < 25 && Number.isInteger(h * 256))).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});
