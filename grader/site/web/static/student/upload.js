// Take files from the student's computer: any work through the dialog, or one table.

import { check, handIn, replaceFiles } from "./actions.js";
import { currentFile } from "./files.js";
import { $, fill, fillText, make } from "./html.js";
import { ask } from "./server.js";

const dialog = $("#upload-dialog");
const picker = dialog.querySelector("input");
const body = $("#upload-body");
const uses = { open: (upload) => replaceFiles("open", upload, "Your files are in the editor."), check, "hand-in": handIn };
let described; // the upload that the dialog speaks of

function offerUses(areOffered) {
  dialog.querySelectorAll("[data-upload]").forEach((button) => (button.hidden = !areOffered));
}

// `choices` are the answers so far to the question of which file is meant.
async function describe(choices) {
  const upload = (described = new FormData());
  [...picker.files].forEach((file) => upload.append("files", file));
  choices.forEach((choice) => upload.append("choices", choice));
  offerUses(false);
  if (!picker.files.length) return fill(body, "");
  fillText(body, "Reading your files…", "waiting");
  const { html, message, choices: options } = await ask("upload", upload).catch((refusal) => refusal);
  if (upload !== described) return;
  if (html) {
    fill(body, html);
    offerUses(true);
    dialog.querySelector("[data-upload]").focus();
    return;
  }
  fillText(body, message, options.length ? "" : "note bad");
  const buttons = options.map((option) => make("button", { onclick: () => describe([...choices, option]) }, option));
  body.append(make("div", { className: "choices" }, ...buttons));
  buttons[0]?.focus();
}

export function askForFiles() {
  picker.value = "";
  describe([]);
  dialog.showModal();
}

$("#upload").onclick = askForFiles;
picker.onchange = () => describe([]);
for (const button of dialog.querySelectorAll("[data-upload]")) {
  button.onclick = () => {
    dialog.close();
    uses[button.dataset.upload](described);
  };
}

$("#choose-data").onclick = () => $("#data-file").click();
$("#data-file").onchange = async ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  const upload = new FormData();
  upload.append("files", file, currentFile());
  await replaceFiles("open", upload, `${file.name} is now your ${currentFile()}.`);
  target.value = "";
  $("#choose-data").focus();
};
