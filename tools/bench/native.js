// Runs the command line, and measures it from outside.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { median } from "./report.js";

/** @typedef {import("./report.js").Cost} Cost */

const PROGRAM = fileURLToPath(new URL("../../target/release/kubestep", import.meta.url));

/** In milliseconds, of a process that is waiting. @param {number | undefined} pid */
const cpuTime = (pid) => parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8"), 10) / 1e6;

/**
 * Runs a command line in a new process. The time is CPU time, and the memory is the most that the process has held.
 * Both come from Linux's /proc.
 * @param {string} script @returns {Promise<Cost>}
 */
export async function runNatively(script, program = PROGRAM) {
  const child = spawn(program, { stdio: ["pipe", "pipe", "pipe"] });
  let complaints = "";
  child.stderr.on("data", (text) => (complaints += text));
  await once(child, "spawn");
  const printed = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const run = async (/** @type {string} */ line) => {
    const start = cpuTime(child.pid);
    child.stdin.write(`${line}; echo "status $?"\n`);
    let next = await printed.next();
    while (!next.done && !next.value.startsWith("status ")) next = await printed.next();
    const time = cpuTime(child.pid) - start;
    if (next.value !== "status 0") throw new Error(`failed: ${line.slice(0, 200)}\n${complaints.slice(-500)}`);
    const peak = /VmHWM:\s*(\d+) kB/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"));
    return { time, memory: Number(peak?.[1]) * 1024 };
  };
  try {
    // The start of the process is not part of any figure.
    await run("echo");
    return await run(script);
  } finally {
    child.stdin.end();
  }
}

/**
 * The median cost of each contender. They run in turn, so that a slow spell of the machine falls on all.
 * @param {number} rounds @param {(() => Promise<Cost>)[]} contenders @returns {Promise<Cost[]>}
 */
export async function mediansInTurn(rounds, contenders) {
  const costs = contenders.map(() => /** @type {Cost[]} */ ([]));
  for (let round = 0; round < rounds; round++) {
    for (const [index, run] of contenders.entries()) costs[index].push(await run());
  }
  return costs.map((runs) => ({
    time: median(runs.map((run) => run.time)),
    memory: median(runs.map((run) => run.memory)),
  }));
}
