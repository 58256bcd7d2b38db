// The help panel: hints, the solution, reset, undo and answer history. help_panel.py provides its state.

import { createButton, createElement, editCell } from "./dom.js";
import { sendRequest } from "./kernel_request.js";

/** @import { Model } from "./widget.js" */
/** @typedef {{source: string, time: number, outcome: string, isBest: boolean}} Answer */
/**
 * @typedef {object} HelpState
 * @property {boolean} hasPassed
 * @property {string[]} hints
 * @property {number} hintCount The number of hints revealed so far.
 * @property {string} starter
 * @property {string} solution
 * @property {string} explanation
 * @property {string} undoSource The source that the last reset replaced.
 * @property {Answer[]} answers Newest first.
 * @property {string} saveError
 */

/** @param {string} markup escaped by Python @param {string} heading */
function createParagraph(markup, heading) {
  const text = createElement("span", "");
  text.innerHTML = markup;
  return createElement("div", "gr-hint", createElement("strong", "", `${heading} `), text);
}

/** @param {string} code */
function createListing(code) {
  const listing = createElement("div", "gr-log gr-listing", code);
  listing.tabIndex = 0;
  return listing;
}

/** @param {Model} model @param {HelpState} state @param {HTMLElement} container */
function createHintButton(model, { hints, hintCount }, container) {
  let count = Math.min(hintCount, hints.length);
  const button = createButton("", () => {
    count = Math.min(count + 1, hints.length);
    render();
    model.send({ kind: "hint", count });
  });
  function render() {
    const paragraphs = hints
      .slice(0, count)
      .map((markup, index) => createParagraph(markup, `Hint ${index + 1}.`));
    container.append(...paragraphs.slice(container.children.length));
    button.textContent = count < hints.length ? `Hint ${count + 1} of ${hints.length}` : "No more hints";
    button.ariaDisabled = String(count >= hints.length); // `disabled` would drop the keyboard's focus.
  }
  render();
  return button;
}

/** @param {HelpState} state @param {HTMLElement} container */
function createSolutionButton({ solution, explanation }, container) {
  const button = createButton("Show the solution", () => {
    const isExpanded = button.ariaExpanded !== "true";
    button.ariaExpanded = String(isExpanded);
    button.textContent = isExpanded ? "Hide the solution" : "Show the solution";
    container.replaceChildren(
      ...(isExpanded ? [createParagraph(explanation, "Why it works."), createListing(solution)] : []),
    );
  });
  button.ariaExpanded = "false";
  return button;
}

/** @param {Answer} answer @param {boolean} isLatest @param {(source: string) => void} restore */
function createAnswerRow({ source, time, outcome, isBest }, isLatest, restore) {
  const timestamp = new Date(time * 1000).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const labels = [
    outcome || "not marked",
    timestamp,
    ...(isBest ? ["your best"] : []),
    ...(isLatest ? ["latest"] : []),
  ];
  const code = createElement(
    "details",
    "",
    createElement("summary", "", labels.join(" · ")),
    createListing(source),
  );
  return createElement(
    "div",
    "gr-answer",
    createButton("Put back", () => restore(source)),
    code,
  );
}

/**
 * @param {Model} model @param {HTMLElement} buttonBar @param {HTMLElement} messageArea
 * @returns {{parts: HTMLElement[], refresh: () => void}} Call `refresh` when the `help` trait changes.
 */
export function createHelpPanel(model, buttonBar, messageArea) {
  const getState = () => /** @type {HelpState} */ (model.get("help"));
  const [hints, solution, rows] = [1, 2, 3].map(() => createElement("div", "gr-hints"));
  const saveError = createElement("strong", "");
  const answerHistory = createElement(
    "details",
    "gr-earlier",
    createElement("summary", "", "Earlier answers"),
    rows,
  );
  hints.ariaLive = solution.ariaLive = "polite";

  /** Replaces the cell's source only after the kernel has saved the current one in the journal.
   * @param {string} source @param {"reset" | "restore"} action @param {string} description */
  async function replaceSource(source, action, description) {
    const cell = { previous: "" };
    if (!editCell(buttonBar, cell))
      return messageArea.replaceChildren("Copy this into the cell:", createListing(source));
    try {
      for (let savedSource = null; savedSource !== cell.previous; editCell(buttonBar, cell)) {
        savedSource = cell.previous;
        messageArea.replaceChildren("Keeping what is in the cell…");
        await sendRequest(model, { kind: "replace", source: savedSource, action });
      }
      if (!editCell(buttonBar, { source })) return;
      messageArea.replaceChildren(`${description} is back in the cell. Run it to see it again.`);
    } catch (error) {
      messageArea.replaceChildren(`The cell was left as it is. ${/** @type {Error} */ (error).message}`);
    }
  }
  /** @param {string} source */
  const restore = (source) => {
    resetButton.focus(); // The focused button is about to be removed or hidden.
    replaceSource(source, "restore", "Your earlier answer");
  };
  const resetButton = createButton("Reset", () => replaceSource(getState().starter, "reset", "The starter"));
  const undoButton = createButton("Undo the reset", () => restore(getState().undoSource));

  if (!getState().hasPassed) buttonBar.append(createHintButton(model, getState(), hints));
  if (getState().solution) buttonBar.append(createSolutionButton(getState(), solution));
  buttonBar.append(resetButton, undoButton);

  function refresh() {
    const state = getState();
    undoButton.hidden = !state.undoSource;
    answerHistory.hidden = !state.answers.length;
    rows.replaceChildren(
      ...state.answers.map((answer, index) => createAnswerRow(answer, index === 0, restore)),
    );
    saveError.hidden = !state.saveError;
    saveError.textContent = state.saveError;
  }
  refresh();
  return { parts: [saveError, hints, solution, answerHistory], refresh };
}
