// Put the server's HTML on the page. Its templates escape all that a student wrote; plain text goes by textContent.

import { showTimes } from "../times.js";

export const $ = (selector) => document.querySelector(selector);

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const filled = new WeakMap();

export function fill(element, html) {
  if (filled.get(element) === html) return;
  filled.set(element, html);
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  element.innerHTML = html;
  if (focused) document.getElementById(focused)?.focus();
  showTimes(element);
  watchScrolling(element);
}

export function fillText(element, text, className) {
  filled.delete(element);
  element.replaceChildren(make("p", { className }, text));
}

// Whatever has to scroll, such as a wide formula, must be in reach of the keyboard.
const sizes = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    if (target.scrollWidth > target.clientWidth || target.scrollHeight > target.clientHeight + 8) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
    if (!target.isConnected) sizes.unobserve(target);
  }
});

function watchScrolling(root) {
  root.querySelectorAll("pre, .prose, .prose .scroll, .math, .evidence dd, .proof .values").forEach((each) => sizes.observe(each));
}

watchScrolling(document);
