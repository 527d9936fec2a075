// A trial's two screenshots: loading them, enlarging them, and fetching the next two.
import { find } from "./dom.js";

const STALLED_MS = 20000;

/** Holding on to these keeps them decoded. @type {HTMLImageElement[]} */
let prefetched = [];

/** @param {string} address of a trial */
export function prefetch(address) {
  prefetched = ["current", "next"].map((name) => Object.assign(new Image(), { src: `${address}/${name}` }));
  for (const image of prefetched) image.decode().catch(() => {}); // the trial itself will try again
}

/**
 * Resolves once the screenshot is whole. A broken one would look like a fault, so a retry button replaces it.
 * @param {HTMLElement} figure
 * @returns {Promise<boolean>} whether it had failed before
 */
export function whenShown(figure) {
  const image = find(figure, "img", HTMLImageElement);
  const notice = find(figure, ".failed", HTMLElement);
  const address = image.src;
  let stalled = 0;
  let hasFailed = false;

  /** @param {boolean} failed */
  const setFailed = (failed) => {
    clearTimeout(stalled);
    hasFailed ||= failed;
    image.hidden = failed;
    notice.hidden = !failed;
  };
  const wait = () => {
    setFailed(false);
    stalled = setTimeout(() => setFailed(true), STALLED_MS);
  };
  find(notice, "button", HTMLButtonElement).addEventListener("click", () => {
    wait();
    image.src = `${address}?retry=${Date.now()}`;
  });

  return new Promise((resolve) => {
    const show = () => {
      setFailed(false);
      figure.classList.add("shown");
      resolve(hasFailed);
    };
    image.addEventListener("load", show);
    image.addEventListener("error", () => setFailed(true));
    if (!image.complete) wait();
    else if (image.naturalWidth > 0) show();
    else setFailed(true);
  });
}

/**
 * Lets each screenshot open at full size, with a switch between the two.
 * @param {HTMLElement[]} figures
 * @param {HTMLDialogElement} viewer
 * @param {() => void} onEnlarge
 */
export function allowEnlarging(figures, viewer, onEnlarge) {
  const switches = [...viewer.querySelectorAll("button[type=button]")];
  const stage = find(viewer, "div", HTMLElement);

  figures.forEach((figure, index) => {
    const image = find(figure, "img", HTMLImageElement);
    /** @param {Event} event */
    const enlarge = (event) => {
      event.preventDefault();
      if (!figure.classList.contains("shown")) return;
      stage.replaceChildren(image.cloneNode());
      switches.forEach((button, other) => button.setAttribute("aria-pressed", String(other === index)));
      if (!viewer.open) viewer.showModal();
      onEnlarge();
    };
    for (const opener of [image, find(figure, ".enlarge", HTMLElement), switches[index]]) {
      opener.addEventListener("click", enlarge);
    }
  });
}
