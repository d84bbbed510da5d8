// Divides a module's statics into those that some code can reach and the others, as a conservative collector would.

import { isUtf8 } from "node:buffer";

/** @typedef {{ id: number, body: Buffer }} Section */
/** @typedef {{ start: number, bytes: Buffer }} Segment */

const [CUSTOM, DATA, DATA_COUNT] = [0, 11, 12];

/** A cursor that reads LEB128 numbers and runs of bytes. @param {Buffer} bytes */
function reader(bytes, at = 0) {
  const number = () => {
    let value = 0;
    for (let scale = 1, byte = 128; byte >= 128; scale *= 128) value += ((byte = bytes[at++]) & 127) * scale;
    return value;
  };
  return { number, run: (length = number()) => bytes.subarray(at, (at += length)), hasMore: () => at < bytes.length };
}

/** Five bytes, which read the same as a signed and as an unsigned number. @param {number} value */
const leb = (value) =>
  Buffer.from([0, 7, 14, 21, 28].map((shift) => ((value >> shift) & 127) | (shift < 28 ? 128 : 0)));
const sized = (/** @type {Buffer} */ bytes) => Buffer.concat([leb(bytes.length), bytes]);

/** @param {Buffer} wasm */
function sectionsOf(wasm) {
  const [input, sections] = [reader(wasm, 8), /** @type {Section[]} */ ([])];
  while (input.hasMore()) sections.push({ id: input.number(), body: input.run() });
  return sections;
}

/** @param {Buffer} wasm @param {Section[]} sections */
const withSections = (wasm, sections) =>
  Buffer.concat([wasm.subarray(0, 8), ...sections.flatMap(({ id, body }) => [Buffer.from([id]), sized(body)])]);

/** In the order of their addresses. @param {Buffer} wasm @returns {Segment[]} */
export function segmentsOf(wasm) {
  const input = reader(sectionsOf(wasm).find(({ id }) => id === DATA)?.body ?? Buffer.alloc(1));
  const segments = Array.from({ length: input.number() }, () => {
    if (input.run(2).toString("hex") !== "0041") throw new Error("a data segment has no constant address");
    const [start] = [input.number(), input.run(1)];
    return { start, bytes: input.run() };
  });
  return segments.sort((a, b) => a.start - b.start);
}

/** The segments that these numbers could point into, and those that the words of those could. @param {Segment[]} segments @param {number[]} numbers */
export function reachable(segments, numbers) {
  /** The segments that each address could mean. @type {Map<number, Segment[]>} */
  const meanings = new Map();
  for (const segment of segments) {
    // The compiler may count up to a table's end, or fold the "- 1" of `table[index - 1]` into its address.
    const slack = isUtf8(segment.bytes) && !segment.bytes.includes(0) ? 1 : 64;
    for (let address = segment.start - slack; address < segment.start + segment.bytes.length + slack; address++) {
      meanings.set(address, [...(meanings.get(address) ?? []), segment]);
    }
  }
  const found = new Set(numbers.flatMap((number) => meanings.get(number) ?? []));
  for (const { start, bytes } of found) {
    for (let at = -start & 3; at + 4 <= bytes.length; at += 4) {
      const address = bytes.readUInt32LE(at);
      for (const it of meanings.get(address) ?? [])
        if (address >= it.start && address < it.start + it.bytes.length) found.add(it);
    }
  }
  return found;
}

/** The memory from address 0 with only these segments in it. @param {Segment[]} segments */
function imageOf(segments) {
  const image = Buffer.alloc(Math.max(0, ...segments.map(({ start, bytes }) => start + bytes.length)));
  for (const { start, bytes } of segments) bytes.copy(image, start);
  return image;
}

/** The module, with these statics and no others. @param {Buffer} wasm @param {Segment[]} segments */
export function withStatics(wasm, segments) {
  const { start } = segments[0];
  const body = Buffer.concat([
    Buffer.from([1, 0x00, 0x41]),
    leb(start),
    Buffer.from([0x0b]),
    sized(imageOf(segments).subarray(start)),
  ]);
  const others = sectionsOf(wasm).filter(({ id }) => id !== DATA && id !== DATA_COUNT);
  return withSections(wasm, [...others, { id: DATA, body }]);
}

/** The module, with a section that `static/wasm.js` lays over the memory: an address, then the bytes from there. @param {Buffer} wasm @param {Segment[]} segments */
export function withOverlay(wasm, segments) {
  const [{ start }] = segments;
  const body = Buffer.concat([
    sized(Buffer.from("statics")),
    Buffer.from(Uint32Array.of(start).buffer),
    imageOf(segments).subarray(start),
  ]);
  return withSections(wasm, [...sectionsOf(wasm), { id: CUSTOM, body }]);
}
