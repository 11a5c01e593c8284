// Sorts and filters the grid of marks. Only the first rows are laid out until more are asked for.
const FIRST_ROWS = 100;
const SHORTEST_STEM = 4; // a shorter term finds a mistake only as a whole word, or `Li` would find every "list"
const [grid, search, only, count, more] = ["grid", "search", "only", "count", "more"].map((id) =>
  document.getElementById(id),
);
const body = grid.tBodies[0];
const headings = [...grid.tHead.rows[0].cells];
const collator = new Intl.Collator(undefined, { numeric: true });

// The steps and the tables of grader/analysis/search.py.
const given = JSON.parse(document.getElementById("searching").value);
const translate = (text, table) => text.replace(/[^ -~]/g, (letter) => table[letter] ?? letter);
const unaccented = (text) => translate(text.normalize("NFKD").toLowerCase(), given.plain).replace(/\p{M}/gu, "");
const wordsOf = (text) => unaccented(text).match(/[\p{L}\p{N}]+/gu) ?? [];
const plain = (text) => text.split(/\s+/).map((word) => wordsOf(word).join("")).join(" ");
const spellings = (text) => given.ways.map((way) => plain(translate(text.normalize("NFC").toLowerCase(), way)));

const mistakes = given.mistakes.map(wordsOf);
const rows = [...body.rows].map((row) => ({
  row,
  details: spellings(`${row.querySelector("a").textContent} ${row.dataset.words}`).join(" "),
  mistakes: (row.dataset.mistakes.match(/\d+/g) ?? []).map((index) => mistakes[index]),
}));
let limit = FIRST_ROWS;

// The terms that are no part of a student's name, id or email must all be words of one of their mistakes.
function isFound({ details, mistakes }, terms) {
  const others = terms.filter((term) => !term.spellings.some((each) => details.includes(each))).flatMap((term) => term.words);
  const has = (words, typed) => words.some((word) => (typed.length < SHORTEST_STEM ? word === typed : word.startsWith(typed)));
  return !others.length || mistakes.some((words) => others.every((typed) => has(words, typed)));
}

function isOfKind(row, kind) {
  if (kind === "set") return row.querySelector(".set") !== null;
  return !kind || row.classList.contains(kind) || row.cells[1].classList.contains(kind);
}

function show() {
  const terms = search.value.split(new RegExp(given.between)).map((term) => ({ spellings: spellings(term), words: wordsOf(term) }));
  const found = rows.filter((entry) => isFound(entry, terms) && isOfKind(entry.row, only.value));
  const shown = document.createDocumentFragment();
  body.replaceChildren();
  for (const { row } of found.slice(0, limit)) shown.append(row);
  body.append(shown);
  count.value = `Showing ${body.rows.length} of ${rows.length}`;
  more.hidden = found.length <= limit;
  more.textContent = `Show all ${found.length}`;
}

// Each sort keeps the order of the last among equals, so all of them are remembered, the latest last.
let sorts = [];

function sortBy(column, sign) {
  sorts = [...sorts.filter((sort) => sort.column !== column), { column, sign }];
  for (const heading of headings) heading.ariaSort = null;
  headings[column].ariaSort = sign > 0 ? "ascending" : "descending";
  for (const entry of rows) entry.key = entry.row.cells[column].textContent;
  const mark = ({ key }) => (Number.isNaN(Number(key)) ? -1 : Number(key)); // held and pending marks come before zero
  rows.sort((a, b) => sign * (column ? mark(a) - mark(b) : collator.compare(a.key, b.key)));
}

function showAll() {
  limit = Infinity;
  show();
}

// The view is kept in the history's entry, which a file has too, and a page that is denied storage.
function remember() {
  const { scrollTop, scrollLeft } = grid.parentNode;
  history.replaceState({ search: search.value, only: only.value, sorts, limit, scrollTop, scrollLeft }, "");
}

function restore(view) {
  search.value = view.search;
  only.value = view.only;
  only.selectedIndex = Math.max(only.selectedIndex, 0); // a regrade may have taken the choice away, or a column
  limit = view.limit;
  for (const { column, sign } of view.sorts) if (headings[column]) sortBy(column, sign);
}

for (const heading of headings) {
  heading.addEventListener("click", () => {
    sortBy(heading.cellIndex, heading.ariaSort === "ascending" ? -1 : 1);
    show();
  });
}
for (const control of [search, only]) control.addEventListener("input", show);
for (const controls of document.querySelectorAll(".controls")) controls.hidden = false;
more.addEventListener("click", showAll);
addEventListener("beforeprint", showAll);
for (const event of ["input", "click", "hashchange"]) addEventListener(event, remember);

const view = history.state;
if (view) restore(view);
show();
grid.classList.add("live");
if (view) grid.parentNode.scrollTo(view.scrollLeft, view.scrollTop);
