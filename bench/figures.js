/**
 * Prints a measured figure beside its target.
 * @param {string} what
 * @param {string} measured
 * @param {string} [target]
 * @param {boolean} [met]
 */
export function show(what, measured, target, met) {
  const verdict = target ? `target ${target}: ${met ? "met" : "MISSED"}` : "";
  console.log(`  ${what.padEnd(52)}${`${measured} `.padEnd(24)}${verdict}`.trimEnd());
}

/**
 * @param {number[]} values
 * @param {number} share
 */
export function percentile(values, share) {
  return Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];
}

/**
 * @param {() => Promise<unknown>} action
 * @returns {Promise<number>} seconds
 */
export async function timed(action) {
  const started = performance.now();
  await action();
  return (performance.now() - started) / 1000;
}
