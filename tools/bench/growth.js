// The same rollout at 1,000 and at 10,000 replicas, natively.

import { runNatively } from "./native.js";
import { atMost, median, megabytes, milliseconds, times } from "./report.js";
import { addNodes, createAndRoll } from "./scripts.js";

const RUNS = 7;

/** @param {number} replicas */
async function measure(replicas) {
  const runs = [];
  for (let run = 0; run < RUNS; run++) {
    runs.push(...(await runNatively([`${addNodes(replicas)} && ${createAndRoll(replicas)}`])));
  }
  return { time: median(runs.map((run) => run.time)), memory: median(runs.map((run) => run.memory)) };
}

export async function growth() {
  const [small, large] = [await measure(1000), await measure(10_000)];
  return [
    { what: "1,000 replicas", figure: `${milliseconds(small.time)}, ${megabytes(small.memory)}` },
    { what: "10,000 replicas", figure: `${milliseconds(large.time)}, ${megabytes(large.memory)}` },
    atMost("Time", large.time / small.time, times, { must: 15, aim: 11 }),
    atMost("Memory", large.memory / small.memory, times, { must: 15, aim: 11 }),
  ];
}
