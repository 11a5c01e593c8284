// The exercise page: recover any unsaved edits, open the files, and connect the buttons and keys.

import { bringBack, check, handIn, run, sayIfOutdated, showAttempt, showHint, showLastAttempt, showPanel, whileBusy } from "./actions.js";
import { draft } from "./draft.js";
import { goTo, startFiles } from "./files.js";
import { $, fill } from "./html.js";
import { downloadRerun, rerun } from "./rerun.js";
import { notify, showStatus } from "./status.js";
import { askForFiles } from "./upload.js";

const CONFLICT =
  "You also changed this in another tab, or on another device. " +
  "The newer version is here, and the other is kept under History.";

draft.on("edit", sayIfOutdated);
draft.on("replace", sayIfOutdated);
draft.on("overview", () => {
  fill($("#summary"), draft.overview.summary);
  fill($("#history-body"), draft.overview.history);
});
draft.on("conflict", (kept) =>
  notify(CONFLICT, { tone: "warn", action: "Bring back the other", act: () => bringBack({ kept }) }),
);

await draft.start();
const isNotebook = Boolean($("#notebook")); // it is uploaded, and never in the editor
if (!isNotebook) startFiles();
showStatus();
showLastAttempt();

const commands = {
  run,
  check: () => (isNotebook ? askForFiles() : check()),
  "hand-in": () => (isNotebook ? askForFiles() : handIn()),
  "download-rerun": downloadRerun,
  keys: () => $("#keys-dialog").showModal(),
  "close-output": () => {
    $("#output").hidden = true;
    $("#run").focus();
  },
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { panel, file, line, result, restore, hint, close } = button.dataset;
  if (panel) {
    showPanel(panel);
    $(`#${panel}`).focus({ preventScroll: true });
  } else if (file) goTo(file, Number(line));
  else if (button.dataset.rerun) whileBusy(button, () => rerun(button.dataset.rerun));
  else if (result) showAttempt(result);
  else if (restore) bringBack(JSON.parse(restore));
  else if (hint !== undefined) showHint(hint);
  else if (close !== undefined) button.closest("dialog").close();
  else commands[button.id]?.();
});

// These come before the editor's own keys.
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !["s", "Enter"].includes(event.key)) return;
  if (event.target.closest("a, dialog")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.key === "s") draft.save();
  else $(event.shiftKey ? "#run" : "#check")?.click();
}, { capture: true });
