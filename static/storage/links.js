// Work in a link's fragment: "v", its version and a dot, then its JSON, compressed with zlib's checksum, in URL-safe Base64.

import { tr } from "../boot/language.js";

const LATEST_VERSION = 2;
const MOST_BYTES = 64 * 1024 * 1024;

export const siteUrl = () => new URL(".", location.href).href;

/** One that is cut short counts too, however early. @param {string} fragment */
export const isLink = (fragment) => /^#?v(\d|\W*$)/.test(fragment);

/** @param {string} work */
export async function pack(work) {
  const packed = new Blob([work]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `v${JSON.parse(work).version}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Rejects with an error whose message is for the user. @param {string} link A whole link, or its fragment. */
export async function unpack(link) {
  // Mail and chat programs wrap links, and take the end of a sentence for a part of them.
  const fragment = link.slice(link.indexOf("#") + 1).replace(/%20|%0[AD]|\s/gi, "");
  const [, version, code = ""] = /^v(\d+)\.([\w-]*)/.exec(fragment) ?? [];
  if (Number(version) > LATEST_VERSION)
    throw new Error(tr("This link is from a newer kubestep. Reload to get the latest."));
  let size = 0;
  const limit = new TransformStream({
    transform: (chunk, out) => ((size += chunk.length) > MOST_BYTES ? out.error() : out.enqueue(chunk)),
  });
  try {
    const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
    return await new Response(
      new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
    ).text();
  } catch {
    if (size > MOST_BYTES) throw new Error(tr("This link holds more than 64 MiB, and was not opened."));
    throw new Error(tr("This link is damaged or cut short. Ask for it again. Your saved work is as it was."));
  }
}

/** @param {string} work */
export const openFullPage = async (work) => void open(`${siteUrl()}#${await pack(work)}`, "_blank", "noopener");
