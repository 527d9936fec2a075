// The comforts of a trial. Without this script, the same form works as it stands.
import { deliver } from "./deliver.js";
import { fetchElement, find } from "./dom.js";
import { allowEnlarging, prefetch, whenShown } from "./screenshots.js";

class Trial {
  /** When both screenshots were shown. @type {number | null} */
  shownAt = null;
  enlarged = false;
  sent = false;

  /** @param {HTMLElement} main */
  constructor(main) {
    this.main = main;
    this.form = find(main, "#step", HTMLFormElement);
    this.confirm = find(main, "#confirm", HTMLButtonElement);
    this.status = find(main, "#status", HTMLElement);

    this.form.noValidate = true;
    this.form.addEventListener("change", () => this.say(null));
    this.form.addEventListener("keydown", (event) => this.onKey(event));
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
  say(message) {
    this.status.textContent = (message && this.status.dataset[message]) ?? "";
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
    this.say(null);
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
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // By position too, for keyboards whose digits need Shift.
    const level = /^[0-4]$/.exec(event.key)?.[0] ?? /^Digit([0-4])$/.exec(event.code)?.[1];
    const hasOwnEnter = event.target instanceof HTMLButtonElement || event.target instanceof HTMLAnchorElement;

    if (level) {
      const choice = find(this.form, `[name=rating][value="${level}"]`, HTMLInputElement);
      choice.click();
      choice.focus({ preventScroll: true });
    } else if (event.key === "Enter" && !hasOwnEnter) {
      event.preventDefault();
      if (!event.repeat) this.answer(false);
    }
  }

  /** @param {boolean} isSkip */
  async answer(isSkip) {
    const form = new FormData(this.form);
    if (this.sent) return;
    if (!isSkip && this.shownAt === null) return this.say("loading");
    if (!isSkip && !form.has("rating")) return this.say("choose");

    const answer = new URLSearchParams({
      position: String(form.get("position")),
      ...(isSkip ? { skip: "1" } : { rating: String(form.get("rating")) }),
      response_ms: this.shownAt === null ? "" : String(Math.round(performance.now() - this.shownAt)),
      enlarged: this.enlarged ? "1" : "0",
      viewport_width: String(100 * Math.floor(innerWidth / 100)),
    });
    this.sent = true;
    const step = await deliver(this.form.action, answer, () => this.showDelay());
    this.main.replaceWith(step);
    scrollTo(0, 0);
    begin(step);
  }

  /** The answer may have arrived already, so it can no longer be changed. */
  showDelay() {
    this.say("sending");
    for (const control of this.form.querySelectorAll(".scale, .actions button")) control.setAttribute("disabled", "");
  }
}

/** @param {HTMLElement} step */
function begin(step) {
  // Parsed apart from the page, a noscript element holds real content.
  step.querySelector("noscript")?.remove();
  if (step.dataset.step === "trial") new Trial(step);
  find(step, "h1[tabindex]", HTMLElement).focus({ preventScroll: true });
}

begin(find(document, "main", HTMLElement));

// Back and Forward can bring up a trial that was answered elsewhere in the meantime.
addEventListener("pageshow", (event) => event.persisted && location.reload());
