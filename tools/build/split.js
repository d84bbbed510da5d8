// Cuts the page's Wasm in two. The first part has what `ui::rehearse` calls, and the code that only a browser can run.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { reachable, segmentsOf, withOverlay, withStatics } from "./statics.js";

const FEATURES = ["--enable-bulk-memory", "--enable-nontrapping-float-to-int"];
/** The rehearsal cannot reach these, or what they call of other crates. wasm-bindgen's shims have numbers for names. */
const NEEDS_A_BROWSER = [
  /^\d+$|yew|wasm_bindgen|web_sys|js_sys|gloo|externref|__wb|hashbrown|indexmap|core::any|FnOnce::call_once/,
  /kubestep::(ui::(driver|callbacks|widgets|App|start|redraw|update)|phrase::|main)|drop_in_place<kubestep::(ui|value)/,
];

/** @param {string} tool @param {string[]} words */
const run = (tool, ...words) => execFileSync(tool, [...FEATURES, ...words], { encoding: "utf8", maxBuffer: 1 << 28 });

/** The exports of an instance whose imports do nothing. @param {string} wasm @returns {any} */
function withoutBrowser(wasm) {
  const nothing = new Proxy({}, { get: () => new Proxy({}, { get: () => () => 0 }) });
  return new WebAssembly.Instance(new WebAssembly.Module(readFileSync(wasm)), nothing).exports;
}

/** It holds every view that was built, so it differs if any function or static was missed. @param {string} wasm */
function heapAfterRehearsal(wasm) {
  const { memory, rehearse } = withoutBrowser(wasm);
  const start = memory.buffer.byteLength;
  rehearse();
  return Buffer.from(memory.buffer, start);
}

/** The names of the functions that the rehearsal calls. @param {string} wasm @param {(name: string) => string} scratch */
function rehearsed(wasm, scratch) {
  run("wasm-split", "--instrument", wasm, "-o", scratch("probed.wasm"));
  const probed = withoutBrowser(scratch("probed.wasm"));
  probed.rehearse();
  const [start, room] = [probed.memory.grow(16) * 65536, 16 * 65536];
  writeFileSync(scratch("profile"), new Uint8Array(probed.memory.buffer, start, probed.__write_profile(start, room)));
  const lines = run("wasm-split", wasm, `--print-profile=${scratch("profile")}`).split("\n");
  return lines.flatMap((line) => (line.startsWith("+ ") ? line.slice(2) : []));
}

/** @param {string} wasm */
function browserCode(wasm) {
  /** @type {Map<string, string[]>} */
  const callees = new Map();
  for (const [, caller, callee] of run("wasm-opt", wasm, "--print-call-graph", "--quiet").matchAll(
    /^ {2}"(.*?)"(?: -> "(.*?)")?/gm,
  )) {
    callees.set(caller, [...(callees.get(caller) ?? []), ...(callee ? [callee] : [])]);
  }
  // Generic code that is made for Yew, such as an iterator over its attributes, is known only by what it calls.
  const servesYew = (/** @type {string} */ name) =>
    !name.includes("kubestep::") && callees.get(name)?.some((it) => it.includes("yew::"));
  const found = new Set(
    [...callees.keys()].filter((name) => servesYew(name) || NEEDS_A_BROWSER.some((kind) => kind.test(name))),
  );
  for (const name of found)
    for (const callee of callees.get(name) ?? []) if (!callee.includes("kubestep::")) found.add(callee);
  return found;
}

/** Moves to the rest the statics that no function of the first part can reach. @param {string} built @param {string} first @param {string} rest */
function moveStatics(built, first, rest) {
  const code = run("wasm-dis", first).replace(/^ \(data .*$/gm, "");
  const numbers = Array.from(code.matchAll(/(?:i32\.const |offset=)(\d+)/g), ([, number]) => Number(number));
  const all = segmentsOf(readFileSync(built));
  const needed = reachable(all, numbers);
  writeFileSync(
    first,
    withStatics(
      readFileSync(first),
      all.filter((segment) => needed.has(segment)),
    ),
  );
  writeFileSync(
    rest,
    withOverlay(
      readFileSync(rest),
      all.filter((segment) => !needed.has(segment)),
    ),
  );
}

/** @param {string} built @param {string} first @param {string} rest @param {string} standIns Gets the name of each stand-in. */
export function split(built, first, rest, standIns) {
  if (spawnSync("wasm-split", ["--version"]).error) {
    console.warn("The Wasm stays in one piece, and over its budget: wasm-split is not on PATH.");
    run("wasm-opt", built, "-Oz", "-o", first);
    return writeFileSync(rest, withOverlay(readFileSync(built).subarray(0, 8), [{ start: 0, bytes: Buffer.alloc(0) }]));
  }
  const folder = mkdtempSync(join(tmpdir(), "kubestep-"));
  const scratch = (/** @type {string} */ name) => join(folder, name);
  const whole = scratch("whole.wasm");
  // Inlining would join what is needed first with what is not, so it comes after the cut.
  run(
    "wasm-opt",
    built,
    "-Oz",
    "--skip-pass=inlining-optimizing",
    "--debuginfo",
    "--strip-dwarf",
    "--strip-producers",
    "-o",
    whole,
  );
  writeFileSync(scratch("kept"), [...rehearsed(whole, scratch), ...browserCode(whole)].join("\n"));
  run(
    "wasm-split",
    whole,
    "--quiet",
    "--placeholdermap",
    `--keep-funcs=@${scratch("kept")}`,
    "-o1",
    first,
    "-o2",
    rest,
  );
  writeFileSync(standIns, readFileSync(`${first}.placeholders`));
  rmSync(`${first}.placeholders`);
  for (const part of [first, rest]) run("wasm-opt", part, "--inlining-optimizing", "-Oz", "-o", part);
  moveStatics(built, first, rest);
  if (!heapAfterRehearsal(first).equals(heapAfterRehearsal(whole)))
    throw new Error("the first part of the Wasm lacks something");

  rmSync(folder, { recursive: true });
}
