// Runs the command line, and measures it from outside.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const PROGRAM = fileURLToPath(new URL("../../target/release/kubestep", import.meta.url));

/**
 * Runs the command lines in turn on one cluster. For each, it returns the time in milliseconds, and the most memory
 * that the process has held so far, in bytes. It needs Linux's /proc.
 * @param {string[]} lines
 */
export async function runNatively(lines) {
  const child = spawn(PROGRAM, { stdio: ["pipe", "pipe", "inherit"] });
  await once(child, "spawn");
  const printed = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const run = async (/** @type {string} */ line) => {
    const start = performance.now();
    child.stdin.write(`${line}; echo "status $?"\n`);
    let next = await printed.next();
    while (!next.done && !next.value.startsWith("status ")) next = await printed.next();
    const time = performance.now() - start;
    if (next.value !== "status 0") throw new Error(`failed: ${line.slice(0, 200)}`);
    const peak = /VmHWM:\s*(\d+) kB/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"));
    return { time, memory: Number(peak?.[1]) * 1024 };
  };
  try {
    // The start of the process is not part of any figure.
    await run("echo");
    const results = [];
    for (const line of lines) results.push(await run(line));
    return results;
  } finally {
    child.stdin.end();
  }
}
