// Run, Check and Hand in, the way back to an earlier version, and the panels that show what came of them.

import { draft } from "./draft.js";
import { sideBySide } from "./editor.js";
import { markFailures, openFile } from "./files.js";
import { $, fill, fillText } from "./html.js";
import { result } from "./server.js";
import { start } from "./start.js";
import { announce, dismiss, notify } from "./status.js";

const BEING_GRADED = "Your work is handed in, and is being graded. You may leave this page.";
const UNSURE = "It is safe to press Hand in again: the same work never costs a second attempt.";

let resultIsOf = null; // the editor's files, as they were sent
let latest = 0; // only the last thing asked for may fill the result panel

export function showPanel(name) {
  if (name !== "work") $(".panes").dataset.shown = name;
  for (const tab of $("#panels").children) tab.ariaCurrent = tab.dataset.panel === $(".panes").dataset.shown;
  if (!sideBySide.matches) $(`#${name}`).scrollIntoView();
}

// Open one more hint of a part. After the last one, only show them again.
export function showHint(part) {
  const hints = [...$(`[data-hints="${CSS.escape(part)}"]`).children];
  const next = hints.find((hint) => !hint.open) ?? hints.at(-1);
  next.open = true;
  showPanel("task");
  next.scrollIntoView({ block: "center" });
  next.querySelector("summary").focus({ preventScroll: true });
}

export function sayIfOutdated() {
  const names = Object.keys({ ...resultIsOf, ...draft.files });
  $("#outdated").hidden = !resultIsOf || names.every((name) => resultIsOf[name] === draft.files[name]);
}

// A button does one thing at a time, so that a double click does it once. It keeps the focus meanwhile.
export async function whileBusy(button, work) {
  if (button.ariaDisabled) return;
  button.ariaDisabled = true;
  try {
    await work();
  } finally {
    button.ariaDisabled = null;
  }
}

function fillResult({ html, marks }, files) {
  fill($("#result-body"), html);
  resultIsOf = files;
  sayIfOutdated();
  markFailures(marks, files);
}

// Fill the result panel from `request(wait)`, which calls `wait(words)` if the work has to queue.
async function showResult(request, files) {
  const turn = ++latest;
  let isInFront = false;
  function bringToFront(words) {
    if (!isInFront) showPanel("result");
    isInFront = true;
    $("#result").scrollTop = 0;
    announce(words);
  }
  function wait(words) {
    if (turn !== latest) return;
    resultIsOf = null;
    sayIfOutdated();
    fillText($("#result-body"), words, "waiting blank");
    bringToFront(words);
  }
  $("#output").hidden = true;
  try {
    const answer = await request(wait);
    if (turn !== latest) return;
    fillResult(answer, files);
    bringToFront([...$("#result").querySelectorAll(".verdict, .lead")].map((each) => each.textContent).join(" "));
  } catch (refusal) {
    if (turn === latest && isInFront) fillText($("#result-body"), refusal.message, "blank");
    throw refusal;
  }
}

export function run() {
  return whileBusy($("#run"), async () => {
    const [files, pane] = [{ ...draft.files }, $("#output > div")];
    openFile(`${start.exercise}.py`);
    $("#output").hidden = false;
    fillText(pane, "Running…", "waiting");
    try {
      const { html, marks } = await result("run", { files });
      fill(pane, html);
      markFailures(marks, files);
      announce("The run has ended. Its output follows the editor.");
    } catch (refusal) {
      fillText(pane, refusal.message, "note bad");
    }
    $("#output").scrollIntoView({ block: "nearest" });
  });
}

// The next two take the editor's files, unless they are given an upload.
export function check(upload) {
  return whileBusy($("#check"), async () => {
    const files = upload ? null : { ...draft.files };
    dismiss();
    const request = (wait) => result("check", upload ?? { files }, { whenQueued: () => wait("The checks are running…") });
    await showResult(request, files).catch((refusal) => notify(`Nothing was checked. ${refusal.message}`, { tone: "bad" }));
  });
}

// The button is free again once the work is stored, so that newer work needn't wait for this result.
export function handIn(upload) {
  return whileBusy($("#hand-in"), async () => {
    dismiss();
    const isNew = upload || !(draft.isSaved && draft.confirmed.attempt);
    if (isNew && draft.overview.attempts_left === 1 && !(await agrees($("#last-dialog")))) return;
    const files = upload ? null : { ...draft.files };
    await draft.save();
    if (!upload && $("#writing") && !(await agreesToLateAnswers())) return;
    await new Promise((whenStored) => send(upload ?? { files }, files, whenStored).finally(whenStored));
  });
}

async function send(body, files, whenStored) {
  let isStored = false;
  function whenQueued(wait) {
    isStored = true;
    wait(BEING_GRADED);
    draft.sync().then(whenStored);
  }
  try {
    await showResult((wait) => result("hand-in", body, { whenQueued: () => whenQueued(wait) }), files);
  } catch (refusal) {
    if (isStored) notify("Your work is handed in. Its result will be under History.", { tone: "good" });
    else notify(`${refusal.message} ${refusal.mayPass ? UNSURE : ""}`, { tone: "bad" });
  }
  await draft.sync();
}

// The due time may have passed since the draft was saved, so the site is asked again.
async function agreesToLateAnswers() {
  await draft.sync();
  if (!draft.isSaved || !draft.confirmed.warning) return true;
  fill($("#late-dialog > div"), draft.confirmed.warning);
  return agrees($("#late-dialog"));
}

function agrees(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((decide) => (dialog.onclose = () => decide(dialog.returnValue === "yes")));
}

export function showAttempt(id) {
  return showResult((wait) => result(`results/${id}`, undefined, { whenQueued: () => wait(BEING_GRADED) }), null).then(
    () => $("#result").focus({ preventScroll: true }),
    (refusal) => notify(refusal.message, { tone: "bad" }),
  );
}

// The result panel begins with the last attempt, without coming to the front, unless the address names one.
export async function showLastAttempt() {
  const wanted = new URLSearchParams(location.search).get("attempt");
  if (wanted) return showAttempt(encodeURIComponent(wanted));
  const id = $("#history [data-result]")?.dataset.result;
  const files = draft.isSaved && id === draft.confirmed.attempt ? { ...draft.files } : null;
  const answer = id && (await result(`results/${id}`).catch(() => null));
  if (answer && !latest) fillResult(answer, files);
}

// Put other files in the editor: an earlier version for "restore", or an upload for "open".
export async function replaceFiles(action, body, done) {
  if ($("#file").inert) return;
  $("#file").inert = true;
  try {
    const kept = await draft.replace(action, body);
    const undo = kept ? { action: "Undo", act: () => bringBack({ kept }) } : {};
    notify(`${done}${kept ? " What was there is kept under History." : ""}`, { tone: "good", ...undo });
  } catch (refusal) {
    notify(`The editor was left as it is. ${refusal.message}`, { tone: "bad" });
  }
  $("#file").inert = false;
  if (!sideBySide.matches) showPanel("work");
}

export function bringBack(version) {
  const done = version.attempt || version.kept ? "That version is in the editor." : "The editor is as it began.";
  return replaceFiles("restore", version, done);
}
