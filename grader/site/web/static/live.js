// Keep a page up to date, and search and sort its table, by fetching it again and changing only what differs.
// So what is typed, opened, focused or scrolled stays as it is.

import { showTimes } from "./times.js";

const live = document.getElementById("live");
const LEAST_WAIT = Number(live.dataset.wait ?? 3000);
const TYPING_WAIT = 120;
const stale = document.getElementById("stale");
let tag, timer, request;

const keyOf = (node) => `${node.nodeName} ${node.id || node.dataset?.key || ""}`;

function update(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) return void (node.nodeValue = fresh.nodeValue);
  if (node.localName === "details") fresh.open = node.open;
  for (const { name } of [...node.attributes]) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);

  const old = Map.groupBy(node.childNodes, keyOf);
  const children = [...fresh.childNodes].map((child) => {
    const kept = old.get(keyOf(child))?.shift();
    if (kept) update(kept, child);
    return kept ?? child;
  });
  for (const unused of [...old.values()].flat()) unused.remove();
  let next = node.firstChild;
  for (const child of children) {
    // Moving what has the focus would take it away, so all before it are moved instead.
    if (child === next || child.contains(document.activeElement)) next = child.nextSibling;
    else node.insertBefore(child, next);
  }
}

async function refresh() {
  request?.abort();
  const { signal } = (request = new AbortController());
  const started = performance.now();
  let problem = "";
  try {
    const response = await fetch(location.href, { signal, headers: tag ? { "If-None-Match": tag } : {} });
    if (response.ok) {
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
      showTimes(fresh);
      update(live, fresh);
      tag = response.headers.get("ETag");
    } else if (response.status !== 304) {
      problem = (await response.json()).error;
    }
  } catch {
    if (signal.aborted) return;
    problem = "The site can’t be reached. Trying again.";
  }
  stale.hidden = !problem;
  if (problem) stale.textContent = `This page is not up to date. ${problem}`;
  // A busy server is asked less often, so that watching the marks never slows the class.
  refreshIn(Math.min(Math.max(LEAST_WAIT, 15 * (performance.now() - started)), 10 * LEAST_WAIT));
}

function refreshIn(wait) {
  clearTimeout(timer);
  timer = setTimeout(() => document.hidden || refresh(), wait);
}

function choose(name, value, wait = 0) {
  const address = new URL(location.href);
  address.searchParams.delete("page");
  address.searchParams.delete("saved");
  value ? address.searchParams.set(name, value) : address.searchParams.delete(name);
  history.replaceState(null, "", address);
  request?.abort();
  live.querySelector(".grid").scrollTop = 0;
  refreshIn(wait);
}

live.addEventListener("input", ({ target }) => {
  if (target.form?.matches("[data-live]")) choose(target.name, target.value, TYPING_WAIT);
});
live.addEventListener("submit", (event) => event.target.matches("[data-live]") && event.preventDefault());
live.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-sort], a[data-page]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const name = "sort" in link.dataset ? "sort" : "page";
  choose(name, link.dataset[name]);
});
document.addEventListener("visibilitychange", () => refreshIn(0));
refreshIn(LEAST_WAIT);
