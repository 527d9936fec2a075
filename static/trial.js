// Adds keys, enlarging, timing and retries to a trial. The form also works without this script.
import { sendAnswer } from "./send-answer.js";
import { fetchElement, find } from "./dom.js";
import { allowEnlarging, prefetch, whenShown } from "./screenshots.js";

const SECOND_DIGIT_MS = 1000;

class Trial {
  /** When both screenshots were shown. @type {number | null} */
  shownAt = null;
  enlarged = false;
  sent = false;
  lastKey = { digit: "", at: -Infinity };

  /** @param {HTMLElement} main */
  constructor(main) {
    this.main = main;
    this.form = find(main, "#step", HTMLFormElement);
    this.confirm = find(main, "#confirm", HTMLButtonElement);
    this.scale = find(main, ".scale", HTMLFieldSetElement);
    this.status = find(main, "#status", HTMLElement);

    this.form.noValidate = true;
    this.form.addEventListener("change", () => this.onChoice());
    // Left on a radio button, the focus would let the arrow keys change the rating when they should scroll.
    this.scale.addEventListener("click", (event) => event.detail > 0 && this.focusForm());
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.answer(event.submitter?.getAttribute("name") === "skip");
    });
    // The next trial can appear between the two clicks of a double click.
    find(main, ".actions", HTMLElement).addEventListener("click", (event) => {
      if (event.detail > 1) event.preventDefault();
    });
    find(main, "#keys", HTMLElement).hidden = false;
    this.setUpDialogs();
    this.awaitScreenshots();
  }

  /** @param {"choose" | "loading" | "sending" | null} message */
  showStatus(message) {
    this.status.textContent = (message && this.status.dataset[message]) ?? "";
  }

  /** Puts the focus where the keys choose, confirm and scroll. */
  focusForm() {
    this.form.focus({ preventScroll: true });
  }

  onChoice() {
    const label = find(this.scale, ":checked", HTMLInputElement).parentElement;
    find(this.main, "#chosen", HTMLElement).textContent = label?.textContent ?? "";
    this.showStatus(null);
    this.revealNextPage();
  }

  /** On a small screen, the page that is being rated can lie behind the scale. */
  revealNextPage() {
    const figure = find(this.main, ".rated", HTMLElement);
    const { top, height } = figure.getBoundingClientRect();
    const visible = Math.min(innerHeight, find(this.main, ".panel", HTMLElement).getBoundingClientRect().top);
    if (visible - top < Math.min(height, visible / 2)) figure.scrollIntoView();
  }

  async awaitScreenshots() {
    const figures = [...this.form.querySelectorAll("figure")];
    allowEnlarging(figures, find(this.main, "#viewer", HTMLDialogElement), () => (this.enlarged = true));
    this.confirm.disabled = true;
    const wasBroken = await Promise.all(figures.map(whenShown));
    if (this.sent) return;

    // What was chosen while a screenshot was broken is no judgement of the page.
    if (wasBroken.includes(true)) {
      this.form.reset();
      find(this.form, "#progress", HTMLElement).focus({ preventScroll: true });
    }
    this.shownAt = performance.now();
    this.confirm.disabled = false;
    this.showStatus(null);
    if (this.main.dataset.following) prefetch(this.main.dataset.following);
  }

  setUpDialogs() {
    const link = find(this.main, "#help", HTMLAnchorElement);
    const help = find(this.main, "#help-dialog", HTMLDialogElement);
    link.addEventListener("click", async (event) => {
      event.preventDefault();
      const guide = await fetchElement(link.href, "#guide");
      if (!guide) return location.assign(link.href);
      find(help, "div", HTMLElement).replaceChildren(guide);
      if (help.isConnected && !help.open) help.showModal();
    });
    for (const dialog of this.main.querySelectorAll("dialog")) {
      dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
    }
    // A closing dialog gives the focus back to its link, where Enter would open it again.
    for (const opener of this.form.querySelectorAll("a")) {
      opener.addEventListener("click", (event) => event.detail > 0 && this.focusForm(), { capture: true });
    }
  }

  /**
   * Two digits in quick succession are one rating, if the scale has it. Where it has no 0, that key is 10.
   * @param {string} digit
   * @param {number} at
   */
  onDigit(digit, at) {
    const before = at - this.lastKey.at < SECOND_DIGIT_MS ? this.lastKey.digit : "";
    const ratings = [before + digit, digit, ...(digit === "0" ? ["10"] : [])];
    const level = ratings.map((rating) => this.scale.querySelector(`[value="${rating}"]`)).find(Boolean);
    if (!(level instanceof HTMLInputElement)) return;
    this.lastKey = { digit: level.value, at };
    level.click();
    this.focusForm();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const isCovered = this.main.querySelector("dialog[open]") !== null || this.form.offsetWidth === 0;
    if (isCovered || event.ctrlKey || event.metaKey || event.altKey) return;
    // By position too, for keyboards whose digits need Shift.
    const digit = /^\d$/.exec(event.key)?.[0] ?? /^Digit(\d)$/.exec(event.code)?.[1];
    const hasOwnEnter = event.target instanceof HTMLButtonElement || event.target instanceof HTMLAnchorElement;

    if (digit) {
      if (!event.repeat) this.onDigit(digit, event.timeStamp);
    } else if (event.key === "Enter" && !hasOwnEnter) {
      event.preventDefault();
      if (!event.repeat) this.answer(false);
    }
  }

  /** @param {boolean} isSkip */
  async answer(isSkip) {
    const form = new FormData(this.form);
    if (this.sent) return;
    if (!isSkip && this.shownAt === null) return this.showStatus("loading");
    if (!isSkip && !form.has("rating")) return this.showStatus("choose");

    const answer = new URLSearchParams({
      position: String(form.get("position")),
      ...(isSkip ? { skip: "1" } : { rating: String(form.get("rating")) }),
      response_ms: this.shownAt === null ? "" : String(Math.round(performance.now() - this.shownAt)),
      enlarged: this.enlarged ? "1" : "0",
      viewport_width: String(100 * Math.floor(innerWidth / 100)),
    });
    this.sent = true;
    this.scale.disabled = true; // the answer may arrive at any moment, so it can no longer be changed
    const step = await sendAnswer(this.form.action, answer, () => this.showDelay());
    this.main.replaceWith(step);
    scrollTo(0, 0);
    begin(step);
  }

  showDelay() {
    this.showStatus("sending");
    for (const button of this.form.querySelectorAll(".actions button")) button.setAttribute("disabled", "");
  }
}

/** @type {Trial | null} */
let current = null;

/** @param {HTMLElement} step */
function begin(step) {
  // DOMParser runs no scripts, so it turns the content of <noscript> into visible elements.
  step.querySelector("noscript")?.remove();
  current = step.dataset.step === "trial" ? new Trial(step) : null;
  find(step, "h1[tabindex]", HTMLElement).focus({ preventScroll: true });
}

begin(find(document, "main", HTMLElement));
addEventListener("keydown", (event) => current?.onKey(event));

// Back and Forward can bring up a trial that was answered elsewhere in the meantime.
addEventListener("pageshow", (event) => event.persisted && location.reload());
