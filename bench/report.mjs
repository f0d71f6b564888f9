/** @type {(values: number[], share: number) => number} */
export const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))] ?? Number.NaN;

/** @type {(values: number[]) => number} */
export const median = (values) => quantile(values, 0.5);

/**
 * Prints Markdown, as docs/performance.md holds it.
 * @type {(headings: string[], rows: string[][]) => void}
 */
export function printTable(headings, rows) {
  console.log([headings, headings.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join(""));
}
