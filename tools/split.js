// Cuts the page's Wasm in two. The first part has what `ui::rehearse` calls, and the code that only a browser can run.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const FEATURES = ["--enable-bulk-memory", "--enable-nontrapping-float-to-int"];
/** The rehearsal cannot reach these, or what they call of other crates. */
const NEEDS_A_BROWSER = /yew|wasm_bindgen|web_sys|js_sys|gloo|externref|__wb|kubestep::(ui::(driver|callbacks|widgets|App|start|redraw|update)|phrase::|main)/;

/** @param {string} tool @param {string[]} words */
const run = (tool, ...words) => execFileSync(tool, [...FEATURES, ...words], { encoding: "utf8", maxBuffer: 1 << 28 });

/** The names of the functions that the rehearsal calls. @param {string} wasm @param {(name: string) => string} scratch */
function rehearsed(wasm, scratch) {
  run("wasm-split", "--instrument", wasm, "-o", scratch("probed.wasm"));
  const nothing = new Proxy({}, { get: () => new Proxy({}, { get: () => () => 0 }) });
  const probed = /** @type {any} */ (new WebAssembly.Instance(new WebAssembly.Module(readFileSync(scratch("probed.wasm"))), nothing).exports);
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
  for (const [, caller, callee] of run("wasm-opt", wasm, "--print-call-graph", "--quiet").matchAll(/^ {2}"(.*?)"(?: -> "(.*?)")?/gm)) {
    callees.set(caller, [...(callees.get(caller) ?? []), ...(callee ? [callee] : [])]);
  }
  const found = new Set([...callees.keys()].filter((name) => NEEDS_A_BROWSER.test(name)));
  for (const name of found) for (const callee of callees.get(name) ?? []) if (!callee.includes("kubestep::")) found.add(callee);
  return found;
}

/** @param {string} built @param {string} first @param {string} rest */
export function split(built, first, rest) {
  const folder = mkdtempSync(join(tmpdir(), "kubestep-"));
  const scratch = (/** @type {string} */ name) => join(folder, name);
  const whole = scratch("whole.wasm");
  run("wasm-opt", built, "-Oz", "--debuginfo", "--strip-dwarf", "--strip-producers", "-o", whole);
  writeFileSync(scratch("kept"), [...rehearsed(whole, scratch), ...browserCode(whole)].join("\n"));
  run("wasm-split", whole, "--quiet", `--keep-funcs=@${scratch("kept")}`, "-o1", first, "-o2", rest);
  if (process.env.KEEP) execFileSync("cp", ["-r", folder, process.env.KEEP]);
  rmSync(folder, { recursive: true });
}
