// Reads and writes the files of docs/formats.md with Node's own zlib and none of the library's code, so that tests can
// hold the library to that page, and make files that it would never write.
import { crc32, deflateRawSync, inflateRawSync } from "node:zlib";

const arrays = {
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  i32: Int32Array,
  u32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  slot: Int32Array,
};

export const word = (value) => Buffer.from(Uint32Array.of(value).buffer);

export function splitFile(file) {
  const bytes = Buffer.from(file);
  const parts = [];
  for (let start = 12; start < bytes.length; start = parts.at(-1).end) {
    const end = start + 20 + bytes.readUInt32LE(start + 8);
    const tag = bytes.toString("latin1", start, start + 4);
    parts.push({ tag, tick: bytes.readUInt32LE(start + 4), body: bytes.subarray(start + 20, end), start, end });
  }
  return { preamble: bytes.subarray(0, 12), parts };
}

export function joinFile({ preamble, parts }) {
  const framed = parts.flatMap(({ tag, tick, body }) => {
    const head = Buffer.concat([Buffer.from(tag), word(tick), word(body.length), word(crc32(body))]);
    return [head, word(crc32(head)), body];
  });
  return Buffer.concat([preamble, ...framed]);
}

export const readJson = (body) => JSON.parse(inflateRawSync(body.subarray(4)));

export function writeJson(value) {
  const text = Buffer.from(JSON.stringify(value));
  return Buffer.concat([word(text.length), deflateRawSync(text)]);
}

function readColumn(body, type, rows) {
  const width = arrays[type].BYTES_PER_ELEMENT;
  const bytes = new Uint8Array(rows * width);
  for (let byte = 0, offset = 0; offset < body.length; byte++) {
    const packed = body.subarray(offset + 4, offset + 4 + body.readUInt32LE(offset));
    const plane = packed.length === 1 ? Buffer.alloc(rows, packed[0]) : inflateRawSync(packed);
    for (let row = 0; row < rows; row++) bytes[row * width + byte] = plane[row];
    offset += 4 + packed.length;
  }
  return new arrays[type](bytes.buffer);
}

function writeColumn(values, type) {
  const width = arrays[type].BYTES_PER_ELEMENT;
  const bytes = new Uint8Array(arrays[type].from(values).buffer);
  const planes = Array.from({ length: values.length > 0 ? width : 0 }, (_, byte) =>
    deflateRawSync(new Uint8Array(values.length).map((_, row) => bytes[row * width + byte])),
  );
  return Buffer.concat(planes.flatMap((plane) => [word(plane.length), plane]));
}

/**
 * A snapshot with sound checksums, after `edit` has changed its `header`, or the columns of its tables, such as
 * `tanks.x`. `listing("tanks", "x")` is a column's entry in the header.
 */
export function editSnapshot(snapshot, edit) {
  const { preamble, parts } = splitFile(snapshot);
  const [head, ...bodies] = parts;
  const header = readJson(head.body);
  const tables = {};
  for (const { name: table, rows, columns } of header.tables) {
    tables[table] = Object.fromEntries(
      columns.map(({ name, type }) => [name, readColumn(bodies.shift().body, type, rows)]),
    );
  }
  const listing = (table, column) => {
    const listed = header.tables.find(({ name }) => name === table);
    return column ? listed.columns.find(({ name }) => name === column) : listed;
  };
  edit({ ...tables, header, listing });
  const columns = header.tables.flatMap(({ name: table, columns }) =>
    columns.map(({ name, type }) => ({ tag: "COLM", tick: head.tick, body: writeColumn(tables[table][name], type) })),
  );
  return joinFile({ preamble, parts: [{ ...head, body: writeJson(header) }, ...columns] });
}

/** A recording with sound checksums, whose parts have been through `edit`. */
export function editRecording(recording, edit) {
  const { preamble, parts } = splitFile(recording);
  return joinFile({ preamble, parts: parts.flatMap((part) => edit(part) ?? part) });
}
