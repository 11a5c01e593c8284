// Rerun a failing public case: the site writes its input as a script, which runs after the student's file.

import { draft } from "./draft.js";
import { markFailures, openFile } from "./files.js";
import { $, fill, fillText, make } from "./html.js";
import { result } from "./server.js";
import { start } from "./start.js";
import { announce } from "./status.js";

const MAIN = `${start.exercise}.py`;
let program = ""; // of the last rerun

export async function rerun(check) {
  const [files, pane] = [{ ...draft.files }, $("#output > div")];
  const canRun = MAIN in files; // a package has no file to run
  if (canRun) openFile(MAIN);
  $("#output").hidden = false;
  fillText(pane, "Running the case again…", "waiting");
  $("#output").scrollIntoView({ block: "nearest" });
  try {
    const { html, script } = await result(`rerun/${encodeURIComponent(check)}`, { files });
    program = `${files[MAIN] ?? ""}\n${script}`;
    const body = { files: { ...files, [MAIN]: program } };
    const ran = script && canRun ? await result("run", body).catch(asRefused) : { html: "" };
    fill(pane, ran.html + html);
    if (ran.marks && Object.keys(ran.marks).length) markFailures(ran.marks, files);
    announce("The case has run again. Its output follows the editor.");
  } catch (refusal) {
    fillText(pane, refusal.message, "note bad");
  }
  $("#output").scrollIntoView({ block: "nearest" });
}

// A script that is too large to run here can still be downloaded.
const asRefused = ({ message }) => ({ html: make("p", { className: "note bad" }, message).outerHTML });

export function downloadRerun() {
  const href = URL.createObjectURL(new Blob([program], { type: "text/x-python" }));
  make("a", { href, download: `rerun_${MAIN}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
