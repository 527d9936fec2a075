import { fetchElement } from "./dom.js";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;
const SLOW_MS = 1500;

/**
 * Waits that long, or until the network is back.
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
function pause(milliseconds) {
  return new Promise((resolve) => {
    const end = () => {
      removeEventListener("online", end);
      resolve();
    };
    addEventListener("online", end);
    setTimeout(end, milliseconds);
  });
}

/**
 * Sends an answer until the server replies with a step. Sending twice is safe, because the first answer wins.
 * @param {string} address
 * @param {URLSearchParams} answer
 * @param {() => void} onDelay
 * @returns {Promise<HTMLElement>} the next step
 */
export async function sendAnswer(address, answer, onDelay) {
  const slow = setTimeout(onDelay, SLOW_MS);
  for (let wait = FIRST_PAUSE_MS; ; wait = Math.min(2 * wait, LONGEST_PAUSE_MS)) {
    const step = await fetchElement(address, "main[data-step]", { method: "POST", body: answer });
    if (step instanceof HTMLElement) {
      clearTimeout(slow);
      return step;
    }
    onDelay();
    await pause(wait);
  }
}
