// The same rollout at 1,000 and at 10,000 replicas, natively.

import { runNatively } from "./native.js";
import { atMost, median, megabytes, milliseconds, times } from "./report.js";
import { CHECK, addNodes, createAndRoll } from "./scripts.js";

const RUNS = 15;

/** @param {number} replicas */
const runOnce = (replicas) => runNatively([`${addNodes(replicas)} && ${createAndRoll(replicas)} && ${CHECK}`]);

/** @param {Awaited<ReturnType<typeof runOnce>>} runs */
const medians = (runs) => ({
  time: median(runs.map((run) => run.time)),
  memory: median(runs.map((run) => run.memory)),
});

export async function growth() {
  const [smallRuns, largeRuns] = /** @type {Awaited<ReturnType<typeof runOnce>>[]} */ ([[], []]);
  // In turn, so that a slow spell of the machine falls on both.
  for (let run = 0; run < RUNS; run++) {
    smallRuns.push(...(await runOnce(1000)));
    largeRuns.push(...(await runOnce(10_000)));
  }
  const [small, large] = [medians(smallRuns), medians(largeRuns)];
  return [
    { what: "1,000 replicas", figure: `${milliseconds(small.time)}, ${megabytes(small.memory)}` },
    { what: "10,000 replicas", figure: `${milliseconds(large.time)}, ${megabytes(large.memory)}` },
    atMost("Time", large.time / small.time, times, { must: 15, aim: 11 }),
    atMost("Memory", large.memory / small.memory, times, { must: 15, aim: 11 }),
  ];
}
