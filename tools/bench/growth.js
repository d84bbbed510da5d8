// The same rollout at 1,000 and at 10,000 replicas, natively.

import { mediansInTurn, runNatively } from "./native.js";
import { atMost, timeAndMemory, times } from "./report.js";
import { CHECK, addNodes, createAndRoll } from "./scripts.js";

const RUNS = 15;

/** @param {number} replicas */
const runOnce = (replicas) => runNatively(`${addNodes(replicas)} && ${createAndRoll(replicas)} && ${CHECK}`);

export async function growth() {
  const [small, large] = await mediansInTurn(RUNS, [() => runOnce(1000), () => runOnce(10_000)]);
  return [
    timeAndMemory("1,000 replicas", small),
    timeAndMemory("10,000 replicas", large),
    atMost("Time", large.time / small.time, times, { must: 15, aim: 11 }),
    atMost("Memory", large.memory / small.memory, times, { must: 15, aim: 11 }),
  ];
}
