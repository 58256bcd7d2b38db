// DOM helpers for the view. Strings become text nodes, never markup.

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {string} className @param {(Node | string)[]} children
 */
export function createElement(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} label @param {(button: HTMLButtonElement) => void} onClick */
export function createButton(label, onClick) {
  const element = createElement("button", "gr-button", label);
  element.type = "button";
  element.addEventListener("click", () => onClick(element));
  return element;
}

/**
 * Asks the lab extension to select a line of the cell, or to replace its source. It sets `detail.previous` to the
 * source before the edit.
 * @param {Element} origin @param {{line?: number, source?: string, previous?: string}} detail
 * @returns {boolean} whether the lab extension handled the event
 */
export function editCell(origin, detail) {
  return !origin.dispatchEvent(
    new CustomEvent("glassroom-edit", { bubbles: true, cancelable: true, detail }),
  );
}
