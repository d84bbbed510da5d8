// Figures, their targets, and the table that shows them.

/** @typedef {{ text: string, isMet: boolean }} Target */
/** @typedef {{ what: string, figure: string, must?: Target, aim?: Target }} Row */
/** @typedef {(value: number) => string} Unit */
/** @typedef {{ time: number, memory: number }} Cost In milliseconds and bytes. */

/** @param {string} suffix @returns {Unit} */
const unit = (suffix) => (value) =>
  value.toLocaleString("en-US", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 }) + suffix;

export const count = unit("");
export const times = unit("×");
export const milliseconds = unit(" ms");
/** @type {Unit} */
export const megabytes = (bytes) => unit(" MB")(bytes / 1e6);

/**
 * @param {"≤" | "≥"} sign
 * @returns {(what: string, value: number, show: Unit, bounds?: { must?: number, aim?: number }) => Row}
 */
function bounded(sign) {
  return (what, value, show, { must, aim } = {}) => {
    const target = (/** @type {number | undefined} */ bound) =>
      bound === undefined
        ? undefined
        : { text: `${sign} ${show(bound)}`, isMet: sign === "≤" ? value <= bound : value >= bound };
    return { what, figure: show(value), must: target(must), aim: target(aim) };
  };
}

/** @param {string} what @param {Cost} cost @returns {Row} */
export const timeAndMemory = (what, { time, memory }) => ({
  what,
  figure: `${milliseconds(time)}, ${megabytes(memory)}`,
});

export const atMost = bounded("≤");
export const atLeast = bounded("≥");

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** In Markdown. @param {{ name: string, rows: Row[] }[]} results */
export function table(results) {
  const verdict = (/** @type {Target | undefined} */ target) =>
    target ? `${target.text}: ${target.isMet ? "met" : "missed"}` : "";
  const header = ["Benchmark", "Measure", "Result", "Must", "Aim"];
  const body = results.flatMap(({ name, rows }) =>
    rows.map((row, index) => [index ? "" : name, row.what, row.figure, verdict(row.must), verdict(row.aim)]),
  );
  const widths = header.map((title, column) => Math.max(title.length, ...body.map((cells) => cells[column].length)));
  return [header, widths.map((width) => "-".repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`)
    .join("\n");
}
