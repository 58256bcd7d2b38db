// The button that downloads a cell as a standalone page.

import { createButton, createElement } from "./dom.js";
import { sendRequest } from "./kernel_request.js";

/** @import { Model } from "./widget.js" */

/** @param {Model} model @param {HTMLElement} messageArea displays the outcome */
export function createExportButton(model, messageArea) {
  const button = createButton("Save as a page", async () => {
    try {
      const { name, page } = await sendRequest(model, { kind: "export" });
      const href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
      Object.assign(createElement("a", ""), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      messageArea.replaceChildren(`Your browser is saving ${name}. Open it on a phone: it needs no network.`);
    } catch (error) {
      messageArea.replaceChildren(/** @type {Error} */ (error).message);
    }
  });
  button.title = "One HTML file of the code that was run, to try on a real device";
  return button;
}
