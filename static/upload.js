// Sends a file as the raw body of a PUT, which the server can take in bounded memory.
import { find } from "./dom.js";

/** @typedef {{message: string, problems?: {file: string, row: number | null, message: string}[]}} Refusal */

const box = find(document, "#upload", HTMLElement);
const chooser = find(box, "input[type=file]", HTMLInputElement);
const nameField = box.querySelector("#upload-name"); // where there is one, its value ends the address
const zone = find(box, ".dropzone", HTMLElement);
const bar = find(box, "progress", HTMLProgressElement);
const status = find(box, "#upload-status", HTMLElement);
const problems = find(box, ".problems", HTMLElement);

/** @param {Refusal} refusal */
function showRefusal({ message, problems: list = [] }) {
  const body = find(problems, "tbody", HTMLTableSectionElement);
  body.replaceChildren();
  for (const problem of list) {
    const row = body.insertRow();
    for (const text of [problem.file, problem.row ?? "", problem.message]) row.insertCell().textContent = String(text);
    row.cells[1].className = "number";
  }
  problems.hidden = list.length === 0;
  bar.hidden = true;
  status.className = "alert";
  status.textContent = message;
  chooser.disabled = false;
  chooser.value = ""; // so that the same file can be chosen again once it is mended
}

/** @param {File} file */
function upload(file) {
  const request = new XMLHttpRequest(); // fetch does not report the progress of an upload
  const lost = {
    message: "The upload broke off. Reload this page to see whether it arrived; it is added whole or not at all.",
  };
  const name = nameField instanceof HTMLInputElement ? nameField.value.trim() : "";
  request.open("PUT", `${box.dataset.address}${name && "/"}${encodeURIComponent(name)}`);
  request.setRequestHeader("X-CSRF-Token", String(box.dataset.csrf));
  request.responseType = "json";
  request.upload.addEventListener("progress", ({ loaded, total }) => (bar.value = loaded / (total || 1)));
  request.upload.addEventListener("load", () => (status.textContent = `Checking and storing ${file.name}…`));
  request.addEventListener("error", () => showRefusal(lost));
  request.addEventListener("load", () => {
    if (request.status === 200) location.reload();
    else showRefusal(request.response?.error ?? lost);
  });

  chooser.disabled = true;
  problems.hidden = true;
  bar.hidden = false;
  bar.value = 0;
  status.className = "";
  status.textContent = `Uploading ${file.name}…`;
  request.send(file);
}

chooser.addEventListener("change", () => chooser.files?.[0] && upload(chooser.files[0]));
for (const name of ["dragenter", "dragleave", "drop"]) {
  zone.addEventListener(name, () => zone.classList.toggle("over", name === "dragenter"));
}
