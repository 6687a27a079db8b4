"use strict";
// The risk filter is plain CSS. Only the search needs a script, so its box stays hidden without one.
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));

/**
 * @param {Element | null} element
 * @param {string} wanted
 * @returns {boolean}
 */
function mentions(element, wanted) {
  return (element?.textContent ?? "").toLowerCase().includes(wanted);
}

search.hidden = false;
search.addEventListener("input", () => {
  const wanted = search.value.trim().toLowerCase();
  for (const section of document.querySelectorAll("section")) {
    const whole = mentions(section.querySelector("h2"), wanted);
    for (const item of section.querySelectorAll("li")) item.hidden = !whole && !mentions(item, wanted);
    section.hidden = !whole && section.querySelector("li:not([hidden])") === null;
  }
});
