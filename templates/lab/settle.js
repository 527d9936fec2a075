/**
 * Runs in a page that is about to be captured. Fills in a form as its user did, and waits until it is still.
 * @param {{form: number, fields: [string, string][]}} typing
 */
(async function settle({ form, fields }) {
  // Libraries run a page's start-up code from timers, after it has loaded.
  for (let turn = 0; turn < 3; turn++) await new Promise((resume) => setTimeout(resume));

  const controls = document.forms[form]?.querySelectorAll("input, textarea, select") ?? [];
  for (const control of controls) {
    const values = fields.filter(([name]) => name === control.name).map(([, value]) => value);
    if (control.type === "checkbox" || control.type === "radio") control.checked = values.includes(control.value);
    else if (values.length === 0 || ["hidden", "submit", "image", "file"].includes(control.type)) continue;
    else if (control.options) for (const option of control.options) option.selected = values.includes(option.value);
    else control.value = values[0];
  }

  // A caret blinks, and spelling is marked some time after loading.
  for (const control of document.querySelectorAll("input, textarea, [contenteditable]")) {
    control.style.caretColor = "transparent";
    control.spellcheck = false;
  }
  for (const image of document.images) image.loading = "eager";
  await Promise.allSettled([document.fonts.ready, ...[...document.images].map((image) => image.decode())]);
  for (const animation of document.getAnimations()) {
    if (animation.effect.getComputedTiming().endTime === Infinity) animation.cancel();
    else animation.finish();
  }
  window.scrollTo(0, 0);
  sessionStorage.clear();
})
