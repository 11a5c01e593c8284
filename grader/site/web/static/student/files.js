// A tab for each file, and under it the editor, the fields of typed or written answers, or the chosen table.

import { fillFields, fitsFields, goToField, showPersonalInputs, startAnswers } from "./answers.js";
import { draft } from "./draft.js";
import { edit, goToLine, markLines } from "./editor.js";
import { $, make } from "./html.js";
import { previewProofs } from "./proofs.js";
import { start } from "./start.js";
import { notify } from "./status.js";
import { fillQuestions, fitsQuestions, goToQuestion, startWriting } from "./writing.js";

const ANSWERS = `${start.exercise}.yaml`;
const PROOFS = `${start.exercise}.proof`;
const WRITING = `${start.exercise}.md`;
const ROWS_SHOWN = 6;

let current = history.state?.file;
let wantsText = false;

const names = () => [...new Set([...start.names, ...Object.keys(draft.files)])];
export const currentFile = () => current;

export function openFile(name) {
  current = name in draft.files ? name : names()[0];
  history.replaceState({ file: current }, "");
  drawTabs();
  const isData = current in start.dataStubs;
  const canHaveFields = current === ANSWERS && fitsFields(draft.files[current]);
  const hasFields = canHaveFields && !wantsText;
  const hasQuestions = current === WRITING && fitsQuestions(draft.files[current]);
  const parts = {
    "#editor": !isData && !hasFields && !hasQuestions,
    "#writing": hasQuestions,
    "#writing-mode": current === WRITING && !hasQuestions,
    "#data": isData,
    "#answers": hasFields,
    "#answers-mode": current === ANSWERS,
    "#personal": current === ANSWERS,
    "#proofs": current === PROOFS,
  };
  for (const [part, isShown] of Object.entries(parts)) $(part)?.toggleAttribute("hidden", !isShown);
  if (!current.endsWith(".py")) $("#output").hidden = true;
  if (isData) describeData();
  else if (hasFields) fillFields(draft.files[current]);
  else if (hasQuestions) fillQuestions(draft.files[current]);
  else edit(current);
  offerOtherMode();
}

export function goTo(name, line) {
  if (!(name in draft.files)) return notify(`${name} is not in the editor. Open it there, or bring it back under History.`);
  openFile(name);
  if (!$("#editor").hidden) goToLine(line);
  else if (name === ANSWERS) goToField(draft.files[name], line);
  else if (name === WRITING) goToQuestion();
}

// Mark the lines that failed, in those files that are still as they were sent.
export function markFailures(marks, sent) {
  for (const name of names().filter((each) => each.endsWith(".py"))) {
    markLines(name, (sent?.[name] === draft.files[name] && marks[name]) || {});
  }
}

// Where room is short, a name is cut before its suffix, which is what tells the tabs apart.
function makeTab(name, number) {
  const [, stem, suffix] = name.match(/(.*)(\..*)/s);
  const properties = { role: "tab", id: `tab-${number}`, ariaLabel: name, onclick: () => openFile(name) };
  return make("button", properties, make("span", {}, stem), suffix);
}

function drawTabs() {
  const list = $("#files");
  if ([...list.children].map((tab) => tab.textContent).join() !== names().join()) {
    list.replaceChildren(...names().map(makeTab));
  }
  for (const tab of list.children) {
    const isCurrent = tab.textContent === current;
    Object.assign(tab, { ariaSelected: isCurrent, tabIndex: isCurrent ? 0 : -1 });
    if (isCurrent) $("#file").setAttribute("aria-labelledby", tab.id);
  }
}

function offerOtherMode() {
  if (current !== ANSWERS || !$("#answers")) return;
  const fits = fitsFields(draft.files[ANSWERS]);
  $("#answers-mode span").textContent = fits ? "" : "This file has a layout of its own, so it is shown as text.";
  $("#answers-mode button").hidden = !fits;
  $("#answers-mode button").textContent = $("#answers").hidden ? "Edit in fields" : "Edit as text";
}

function describeData() {
  const text = draft.files[current];
  const isChosen = text !== start.dataStubs[current];
  const rows = text.trimEnd().split("\n");
  const size = `${rows.length.toLocaleString("en")} lines, ${Math.ceil(new Blob([text]).size / 1000).toLocaleString("en")} kB.`;
  const beginning = rows.slice(0, ROWS_SHOWN).join("\n");
  const shown = isChosen
    ? [make("p", {}, `${size} Check says how it is read. It begins:`), make("pre", { tabIndex: 0 }, beginning)]
    : [make("p", { className: "blank" }, "No table is chosen yet. Save yours as CSV, and choose it here.")];
  $("#data > div").replaceChildren(...shown);
  $("#choose-data").textContent = isChosen ? "Choose another file" : "Choose a file";
}

export function startFiles() {
  $("#files").addEventListener("keydown", ({ key }) => {
    const at = names().indexOf(current);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % names().length, Home: 0, End: -1 }[key];
    if (to === undefined) return;
    openFile(names().at(to));
    $("#files [aria-selected=true]").focus();
  });
  draft.on("replace", () => openFile(current));
  draft.on("edit", offerOtherMode);
  openFile(current);
  if ($("#proofs")) previewProofs(PROOFS);
  if ($("#writing")) startWriting(WRITING);
  if ($("#personal")) showPersonalInputs();
  if ($("#answers")) {
    startAnswers(ANSWERS);
    $("#answers-mode button").onclick = () => {
      wantsText = !$("#answers").hidden;
      openFile(ANSWERS);
    };
  }
}
