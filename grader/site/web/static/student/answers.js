// A field for each typed answer. The .yaml text is all that is stored: a field changes its own line of it.

import { draft } from "./draft.js";
import { $, fill, fillText } from "./html.js";
import { keepPreviewing } from "./preview.js";
import { ask, result } from "./server.js";

const KEY_LINE = /^(\s*)["']?([^#:\s][^#:]*?)["']? ?:(.*)$/;
const COMMENT = /(?:^|\s+)#.*$/;
const inputs = [...document.querySelectorAll("#answers input")];
const pathOf = ({ dataset }) => [dataset.section, dataset.key].filter(Boolean).join(".");
const paths = inputs.map(pathOf);
const readingOf = (input) => document.getElementById(`${input.id}-read`);
const tidy = (answer) => answer.replace(/\s+/g, " ").trim();
let previewed; // the text that the readings are of

// The number of each field's line. Null if the text has anything that the fields would not show.
function locate(lines) {
  const found = new Map();
  let section = "";
  for (const [number, line] of lines.entries()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const [, indent, key, rest] = line.match(KEY_LINE) ?? [];
    const path = indent && section ? `${section}.${key}` : key;
    if (paths.includes(path) && !found.has(path)) found.set(path, number);
    else if (paths.some((each) => each.startsWith(`${key}.`)) && /^\s*(#|$)/.test(rest)) section = key;
    else if (key !== "student") return null;
  }
  return found.size === paths.length ? found : null;
}

export const fitsFields = (text) => inputs.length > 0 && locate(text.split("\n")) !== null;

export function fillFields(text) {
  const lines = text.split("\n");
  const places = locate(lines);
  for (const input of inputs) {
    const value = lines[places.get(pathOf(input))].match(KEY_LINE)[3].replace(COMMENT, "").trim();
    if (tidy(input.value.replace(COMMENT, "")) === tidy(value)) continue;
    input.value = value;
    if (text !== previewed) readingOf(input).classList.add("outdated");
  }
}

export function goToField(text, line) {
  const places = locate(text.split("\n"));
  (inputs.find((input) => places.get(pathOf(input)) === line - 1) ?? inputs[0]).focus();
}

function withAnswer(text, input) {
  const lines = text.split("\n");
  const number = locate(lines).get(pathOf(input));
  const [, indent, key, rest] = lines[number].match(KEY_LINE);
  const comment = COMMENT.test(input.value) ? "" : (rest.match(COMMENT)?.[0].trim() ?? "");
  lines[number] = [`${indent}${key}:`, tidy(input.value), comment].filter(Boolean).join(" ");
  return lines.join("\n");
}

export function startAnswers(name) {
  for (const input of inputs) {
    input.addEventListener("input", () => {
      const before = draft.files[name];
      draft.change(name, withAnswer(before, input));
      if (draft.files[name] !== before) readingOf(input).classList.add("outdated");
    });
    input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      (inputs[inputs.indexOf(input) + 1] ?? $("#check")).focus();
    });
  }
  keepPreviewing(name, {
    delay: 350,
    request: (text) => ask("answers", { text }),
    show(readings) {
      previewed = draft.files[name];
      for (const input of inputs) {
        fill(readingOf(input), readings[pathOf(input)] ?? "");
        readingOf(input).classList.remove("outdated");
      }
    },
    fail: () => document.querySelectorAll(".reading.outdated").forEach((reading) => fill(reading, "")),
  });
}

export async function showPersonalInputs() {
  try {
    fill($("#personal .prose"), (await result("personal", {}, { part: "personal" })).html);
  } catch (refusal) {
    fillText($("#personal .prose"), refusal.message, "");
    if (refusal.mayPass) setTimeout(showPersonalInputs, 4000);
  }
}
