// Each kind of work at one size and at ten times that: natively for its cost, and in the page for its longest task.

import { mediansInTurn, runNatively } from "./native.js";
import { atMost, megabytes, milliseconds, times } from "./report.js";
import { inTab, longestTaskRow } from "./tab.js";
import { WORKLOADS } from "./workloads.js";

const RUNS = 5;
const FACTOR = 10;
const BOUNDS = { must: 15, aim: 11 };

/** @param {import("./workloads.js").Workload} workload @param {number} factor */
const scriptOf = ({ size, script }, factor) => script(size * factor).join(" && ");

export async function growth() {
  const rows = [];
  for (const workload of WORKLOADS) {
    const runs = [1, FACTOR].map((factor) => () => runNatively(scriptOf(workload, factor)));
    const [small, large] = await mediansInTurn(RUNS, runs);
    const what = `${workload.name}, from ${workload.size}: ${milliseconds(small.time)} to ${milliseconds(large.time)}`;
    rows.push(
      atMost(what, large.time / small.time, times, BOUNDS),
      atMost(
        `Memory: ${megabytes(small.memory)} to ${megabytes(large.memory)}`,
        large.memory / small.memory,
        times,
        BOUNDS,
      ),
    );
  }
  return rows;
}

/** @param {import("./tab.js").Site} site */
export async function tasks(site) {
  const rows = [];
  for (const workload of WORKLOADS) {
    const longest = await inTab(site, async ({ execAndDraw, watchTasks }) => {
      const longestTask = await watchTasks();
      await execAndDraw(scriptOf(workload, FACTOR));
      return longestTask();
    });
    rows.push(longestTaskRow(`${workload.name}: ${workload.size * FACTOR}`, longest));
  }
  return rows;
}
