// Displays the result that Python rendered, and adds the interactive controls.

import { getPageHost } from "./bridge.js";
import { createButton, createElement, editCell } from "./dom.js";
import { createExportButton } from "./export.js";
import { createHelpPanel } from "./help_panel.js";
import { addPlayer } from "./player.js";

/** @import { Model } from "./widget.js" */

const SLOW_NOTICE_DELAY_MS = 25_000;

/** @param {Model} model @param {HTMLElement} el @param {{frame: string, worker: string}} sources */
export function showResult(model, el, sources) {
  const body = createElement("div", "");
  const status = createElement("div", "gr-status");
  const root = createElement("div", "gr-live", status, body);
  root.id = model.get("key");
  status.role = "status";
  // In JupyterLab's command mode, Enter and Space would otherwise act on the notebook.
  root.dataset.lmSuppressShortcuts = "true";
  root.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") /** @type {HTMLElement | null} */ (root.closest(".jp-Cell"))?.focus();
  });
  el.append(root);

  status.textContent = "Running on the devices…";
  const slowNoticeTimer = setTimeout(() => {
    status.textContent = "Still running. If the kernel was restarted meanwhile, run this cell again.";
  }, SLOW_NOTICE_DELAY_MS);
  let stopPlayer = () => {};
  let refreshHelp = () => {};

  function renderPreview() {
    if (!model.get("preview") || model.get("html")) return;
    const image = createElement("img", "gr-preview");
    body.replaceChildren(
      Object.assign(image, { src: model.get("preview"), alt: "The picture on the desktop" }),
    );
  }

  function renderResult() {
    if (!model.get("html")) return;
    clearTimeout(slowNoticeTimer);
    stopPlayer();
    body.innerHTML = model.get("html"); // Escaped by Python's template.
    status.className = "gr-hidden";
    status.textContent = body.querySelector(".gr-head")?.textContent?.replace(/\s+/g, " ") ?? "";
    for (const label of body.querySelectorAll("[data-line]")) {
      const line = Number(label.getAttribute("data-line"));
      const lineButton = createButton(`Line ${line}`, () => editCell(root, { line }));
      lineButton.classList.add("gr-line");
      lineButton.title = "Select this line in the cell";
      label.replaceWith(lineButton);
    }
    const [buttonBar, messageArea] = [
      createElement("div", "gr-buttons"),
      createElement("div", "gr-hints gr-reply"),
    ];
    messageArea.ariaLive = "polite";
    const help = model.get("help").starter ? createHelpPanel(model, buttonBar, messageArea) : null;
    refreshHelp = help?.refresh ?? (() => {});
    buttonBar.append(createExportButton(model, messageArea));
    body
      .querySelector(".gr-view")
      ?.append(createElement("div", "gr-hints", buttonBar, messageArea, ...(help?.parts ?? [])));
    dispatchEvent(new Event("glassroom-progress"));
    stopPlayer = addPlayer(body, JSON.parse(model.get("players")), getPageHost(sources));
  }

  const onHelpChange = () => refreshHelp();
  model.on("change:html", renderResult);
  model.on("change:help", onHelpChange);
  model.on("change:preview", renderPreview);
  renderPreview();
  renderResult();
  return () => {
    clearTimeout(slowNoticeTimer);
    stopPlayer();
    model.off("change:html", renderResult);
    model.off("change:preview", renderPreview);
    model.off("change:help", onHelpChange);
  };
}
