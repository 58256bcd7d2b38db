// Simulated user input, navigation and dialogs. The host moves the mouse and resizes the viewport.

import { interceptMethod } from "../recorder/wrappers.js";
import { waitForEvent, waitForPaint, waitUntil } from "../time/real_time.js";

/** @import { Session } from "../recorder/session.js" */
/** @import { Action } from "../recorder/types.js" */
/** @typedef {(...request: unknown[]) => Promise<any>} HostCaller */

/** Searches `root` and then its same-origin iframes.
 * @param {Document} root @param {string} selector @returns {Element | null} */
function findElement(root, selector) {
  let element = root.querySelector(selector);
  for (const { contentDocument } of root.querySelectorAll("iframe"))
    element ??= contentDocument && findElement(contentDocument, selector);
  return element;
}

/** @param {Action} action @param {HostCaller} callHost
 * @returns {Promise<string | undefined>} an error message, if the action failed */
export async function performAction(action, callHost) {
  if (action.type === "resize") {
    await callHost("resize", action.width, action.height);
    await waitUntil(() => matchMedia(`(width: ${action.width}px) and (height: ${action.height}px)`).matches);
  } else {
    let element;
    try {
      element = findElement(document, action.selector);
    } catch {
      return `"${action.selector}" is not a valid CSS selector.`;
    }
    if (!element)
      return `No element matches "${action.selector}" for the click before frame ${action.frame}.`;
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const x = (Math.max(left, 0) + Math.min(right, visualViewport?.width ?? right)) / 2;
    const y = (Math.max(top, 0) + Math.min(bottom, visualViewport?.height ?? bottom)) / 2;
    if (element.contains(document.elementFromPoint(x, y))) await callHost("click", x, y);
    else {
      // A real click would miss the element: it is hidden, covered, or in an iframe.
      element.dispatchEvent(new PointerEvent("click", { bubbles: true, cancelable: true, composed: true }));
    }
  }
  await waitForPaint();
  return undefined;
}

/** Allows a same-origin navigation until the page has painted a canvas. Cancels any other, and all downloads.
 * @param {Session} session */
export function restrictNavigation(session) {
  const { navigation } = /** @type {any} */ (globalThis);
  navigation.addEventListener("navigate", (/** @type {any} */ event) => {
    if (event.destination.sameDocument) return;
    const isExternal = new URL(event.destination.url).origin !== origin || event.downloadRequest !== null;
    if (isExternal || session.getState().paintedContextCount) event.preventDefault();
    else session.loadTracker.addPending(waitForEvent(navigation, ["navigatesuccess", "navigateerror"]));
  });
}

/** Replaces the modal dialogs, which would block a headless page. */
export function stubDialogs() {
  interceptMethod(globalThis, "alert", (_, __, [message]) => console.info("alert:", message));
  interceptMethod(globalThis, "confirm", () => true);
  interceptMethod(globalThis, "prompt", (_, __, [, defaultValue]) => String(defaultValue ?? ""));
}
