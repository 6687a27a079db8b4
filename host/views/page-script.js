"use strict";
// Folding and choosing a group need no script. This adds the search, and keeps counts and ages true.
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const network = /** @type {HTMLInputElement} */ (document.getElementById("network"));
const allGroups = /** @type {HTMLInputElement | null} */ (document.getElementById("only-all"));
const nothing = /** @type {HTMLElement} */ (document.getElementById("nothing"));

/**
 * The words of a text, each after a space, so that a search can ask for the start of one.
 * @param {string} text
 * @returns {string}
 */
function wordsOf(text) {
  return ` ${text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")}`;
}

const folds = [...document.querySelectorAll("details.fold")].map((element) => ({
  element: /** @type {HTMLDetailsElement} */ (element),
  wasOpen: element.hasAttribute("open"),
  items: [...element.querySelectorAll("li")].map((item) => {
    const text = item.textContent ?? "";
    return { item, words: wordsOf(`${text} ${text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")}`) };
  }),
}));
let wasFiltered = false;

/** @returns {void} */
function applyFilters() {
  // Some scripts have no spaces between words, so only Latin ones are matched from their start.
  const wanted = wordsOf(search.value).split(" ").filter(Boolean).map((word) => (/^[a-z0-9]/.test(word) ? ` ${word}` : word));
  const chosen = document.querySelector("[name=group]:checked")?.id.replace("only-", "") ?? "all";
  const isFiltered = wanted.length > 0 || network.checked || chosen !== "all";
  let tools = 0;
  for (const fold of folds) {
    const { element, items } = fold;
    for (const { item, words } of items) {
      item.hidden = !wanted.every((word) => words.includes(word)) || (network.checked && !item.classList.contains("network"));
    }
    const count = items.filter(({ item }) => !item.hidden).length;
    setText(element.querySelector(".count"), count === items.length ? `${count}` : `${count} of ${items.length}`);
    setText(document.querySelector(`.choices .${element.id} b`), `${count}`);
    if (element.id !== "skills") tools += count;
    element.hidden = count === 0 || (chosen !== "all" && chosen !== element.id);
    if (isFiltered && !wasFiltered) fold.wasOpen = element.open;
    if (isFiltered || wasFiltered) element.open = isFiltered || fold.wasOpen;
  }
  setText(document.querySelector(".choices .all b"), `${tools}`);
  nothing.hidden = folds.some(({ element }) => !element.hidden);
  wasFiltered = isFiltered;
}

/**
 * @param {Element | null} element
 * @param {string} text
 * @returns {void}
 */
function setText(element, text) {
  if (element) element.textContent = text;
}

/** @returns {void} */
function showEverything() {
  search.value = "";
  network.checked = false;
  if (allGroups) allGroups.checked = true;
  applyFilters();
}

document.querySelector(".finder")?.removeAttribute("hidden");
document.addEventListener("input", () => {
  applyFilters();
  // From far down a long list, the results would start above the window.
  const first = folds.find(({ element }) => !element.hidden)?.element ?? nothing;
  const below = document.querySelector("nav")?.getBoundingClientRect().bottom ?? 0;
  scrollBy(0, Math.min(0, first.getBoundingClientRect().top - below));
});
document.getElementById("clear")?.addEventListener("click", () => {
  showEverything();
  search.focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") showEverything();
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
// After Back, a browser puts the old values into the controls late, and tells nobody.
addEventListener("pageshow", () => setTimeout(applyFilters));

for (const time of document.querySelectorAll("time")) {
  const dayMs = 86_400_000;
  const days = Math.floor(Date.now() / dayMs) - Math.floor(Date.parse(time.dateTime) / dayMs);
  if (days > 0) time.textContent = days === 1 ? "1 day ago" : `${days} days ago`;
}
