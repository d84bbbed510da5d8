// Runs the benchmarks, or those that are named, on what `./x build` made. docs/performance.md explains each.

import { cpus, totalmem } from "node:os";
import { startSite } from "../site.js";
import { animation } from "./animation.js";
import { capacity } from "./capacity.js";
import { containers } from "./containers.js";
import { growth, tasks } from "./growth.js";
import { history } from "./history.js";
import { month } from "./month.js";
import { playback } from "./playback.js";
import { table } from "./report.js";
import { crowd, probes, rollout } from "./rollout.js";

/** @type {Record<string, (site: import("./tab.js").Site) => Promise<import("./report.js").Row[]>>} */
const BENCHMARKS = { rollout, probes, crowd, containers, growth, tasks, capacity, playback, animation, history, month };

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
if (!names.every((name) => Object.hasOwn(BENCHMARKS, name))) {
  console.error(`usage: ./x bench [${Object.keys(BENCHMARKS).join(" | ")}]...`);
  process.exit(2);
}

const site = await startSite();
try {
  const results = [];
  for (const name of names) {
    console.error(`Running ${name}`);
    results.push({ name, rows: await BENCHMARKS[name](site) });
  }
  const memory = Math.round(totalmem() / 2 ** 30);
  console.log(`\n${cpus()[0]?.model}, ${cpus().length} cores, ${memory} GiB, Node.js ${process.version}\n`);
  console.log(table(results));
  process.exitCode = results.some(({ rows }) => rows.some((row) => row.must?.isMet === false)) ? 1 : 0;
} finally {
  await site.stop();
}
