/** Feeds fast-png only what is safe to unpack, and turns any kind of PNG into one grey level a pixel. */

import { type DecodedPng, decode } from "fast-png";
import { Unzlib, zlibSync } from "fflate";
import { joinBytes, viewOf } from "../../input/bytes.js";

const SIGNATURE_BYTES = 8;
/** A chunk's length and type come before its data, and a checksum after. */
const [CHUNK_HEAD, CHUNK_FRAME] = [8, 12];
/** Deflate packs about 1,000 to 1 at best, so one slice of this size can't unpack to much. */
const SLICE_BYTES = 16_384;
/** How far a grey pixel's channels may lie apart, as a share of white. Colour profiles and dithering leave this much. */
const MOST_TINT = 4.5 / 255;
const channelsOfColorType: Record<number, number> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };

/** The pixels of one pass: the first column and row, then the steps between columns and rows. */
type Pass = readonly [left: number, top: number, across: number, down: number];
const wholeImage: Pass = [0, 0, 1, 1];
const interlacedPasses: Pass[] = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

interface PngHeader {
  width: number;
  height: number;
  depth: number;
  channels: number;
  indexed: boolean;
  interlaced: boolean;
}

const typeOf = (chunk: Uint8Array) => String.fromCharCode(...chunk.subarray(4, CHUNK_HEAD));

export function readPngHeader(bytes: Uint8Array): PngHeader {
  const chunk = bytes.subarray(SIGNATURE_BYTES);
  const [depth = 0, colorType = -1, , , interlace] = chunk.subarray(16, 21);
  const channels = channelsOfColorType[colorType];
  if (typeOf(chunk) !== "IHDR" || !channels || ![1, 2, 4, 8, 16].includes(depth))
    throw new Error("its header is damaged");
  const [width, height] = [viewOf(chunk).getUint32(8), viewOf(chunk).getUint32(12)];
  if (width === 0 || height === 0) throw new Error("it has no pixels");
  return { width, height, depth, channels, indexed: colorType === 3, interlaced: interlace === 1 };
}

/** The chunks that pixels depend on. Others, such as colour profiles, could unpack to any size. */
function pixelChunks(bytes: Uint8Array): Uint8Array[] {
  const chunks: Uint8Array[] = [];
  for (let start = SIGNATURE_BYTES; start + CHUNK_FRAME <= bytes.length; ) {
    const end = start + CHUNK_FRAME + viewOf(bytes).getUint32(start);
    const chunk = bytes.subarray(start, end);
    const type = typeOf(chunk);
    if (start === SIGNATURE_BYTES || ["PLTE", "IDAT", "IEND"].includes(type)) chunks.push(chunk);
    if (type === "IEND") return chunks;
    start = end;
  }
  throw new Error("it is cut short");
}

function passesOf({ width, height, depth, channels, interlaced }: PngHeader) {
  return (interlaced ? interlacedPasses : [wholeImage])
    .map((pass) => {
      const [columns, rows] = [Math.ceil((width - pass[0]) / pass[2]), Math.ceil((height - pass[1]) / pass[3])];
      // Each row starts with a byte that names its filter.
      return { pass, columns, rows, bytes: rows * (1 + Math.ceil((columns * channels * depth) / 8)) };
    })
    .filter(({ columns, rows }) => columns > 0 && rows > 0);
}

/** Unpacks the filtered rows, and stops as soon as there are more than the header promised. */
function inflateExactly(chunks: Uint8Array[], size: number): Uint8Array {
  const packed = joinBytes(
    chunks.filter((chunk) => typeOf(chunk) === "IDAT").map((chunk) => chunk.subarray(CHUNK_HEAD, -4)),
  );
  const rows = new Uint8Array(size);
  let filled = 0;
  const inflater = new Unzlib((part) => {
    if (filled + part.length > size) throw new Error("it holds more pixels than its header says");
    rows.set(part, filled);
    filled += part.length;
  });
  for (let start = 0; start < packed.length; start += SLICE_BYTES) {
    inflater.push(packed.subarray(start, start + SLICE_BYTES), start + SLICE_BYTES >= packed.length);
  }
  if (filled < size) throw new Error("it holds fewer pixels than its header says");
  return rows;
}

/** One pass as a plain image of its own. */
function decodePass(signature: Uint8Array, chunks: Uint8Array[], columns: number, rows: number, data: Uint8Array) {
  const [original = new Uint8Array(), ...others] = chunks.filter((chunk) => typeOf(chunk) !== "IDAT");
  const header = Uint8Array.from(original);
  viewOf(header).setUint32(8, columns);
  viewOf(header).setUint32(12, rows);
  viewOf(header).setUint8(20, 0);
  const pixels = joinBytes([new TextEncoder().encode("....IDAT"), zlibSync(data, { level: 0 }), new Uint8Array(4)]);
  viewOf(pixels).setUint32(0, pixels.length - CHUNK_FRAME);
  return decode(joinBytes([signature, header, pixels, ...others]));
}

/** The middle channel, so that one which strays changes nothing; or -1 for a real colour. */
function greyOf(red: number, green: number, blue: number, mostTint: number): number {
  const [least, most] = [Math.min(red, green, blue), Math.max(red, green, blue)];
  return most - least > mostTint ? -1 : red + green + blue - least - most;
}

/** Writes an image's greys, from 0 to 65,535, to the pixels of its pass. Alpha is ignored. */
function storeGreys(image: DecodedPng, [left, top, across, down]: Pass, header: PngHeader, greys: Uint16Array): void {
  const { width, height, depth, channels, data, palette } = image;
  const white = (1 << depth) - 1;
  const stride = depth < 8 ? Math.ceil((width * depth) / 8) : width * channels;
  const toFullScale = 0xffff / (header.indexed ? 0xff : white);
  const mostTint = (MOST_TINT * 0xffff) / toFullScale;
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const at = row * stride + (depth < 8 ? (column * depth) >> 3 : column * channels);
      let grey = data[at] as number;
      if (depth < 8) grey = (grey >> (8 - depth - ((column * depth) & 7))) & white;
      const [x, y] = [left + column * across, top + row * down];
      if (header.indexed) {
        const color = palette?.[grey];
        if (!color) throw new Error("a pixel is not in its palette");
        grey = greyOf(color[0] as number, color[1] as number, color[2] as number, mostTint);
      } else if (channels >= 3) grey = greyOf(grey, data[at + 1] as number, data[at + 2] as number, mostTint);
      if (grey < 0)
        throw new Error(`the pixel at ${x}, ${y} is coloured, and only greys are heights; save it as greyscale`);
      greys[y * header.width + x] = grey * toFullScale;
    }
  }
}

/** One grey a pixel, row by row, from 0 for black to 65,535 for white. Check the header's size first. */
export function readPngGreys(bytes: Uint8Array, header: PngHeader): Uint16Array {
  const signature = bytes.subarray(0, SIGNATURE_BYTES);
  const chunks = pixelChunks(bytes);
  const passes = passesOf(header);
  const size = passes.reduce((sum, pass) => sum + pass.bytes, 0);
  let filtered = inflateExactly(chunks, size);
  const greys = new Uint16Array(header.width * header.height);
  if (!header.interlaced || header.depth >= 8) {
    storeGreys(decode(joinBytes([signature, ...chunks]), { checkCrc: true }), wholeImage, header, greys);
    return greys;
  }
  // fast-png misreads interlaced images with several pixels to a byte, but reads each pass alone correctly.
  for (const { pass, columns, rows, bytes: length } of passes) {
    storeGreys(decodePass(signature, chunks, columns, rows, filtered.subarray(0, length)), pass, header, greys);
    filtered = filtered.subarray(length);
  }
  return greys;
}
