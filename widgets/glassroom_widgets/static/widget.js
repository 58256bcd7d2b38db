// The result widget's entry point.

import { connectToKernel } from "./bridge.js";
import { showResult } from "./view.js";

/**
 * @typedef {object} Model The part of a widget model that is used here. live.py defines the traits.
 * @property {(name: string) => any} get
 * @property {(event: string, handler: (...args: any[]) => void) => void} on
 * @property {(event: string, handler: (...args: any[]) => void) => void} off
 * @property {(content: object, callbacks?: undefined, buffers?: ArrayBuffer[]) => void} send
 */

/** @typedef {Model & {widget_manager: {get_model: (id: string) => Promise<Model>}}} ViewModel */

/** The state is in another widget's model. See `_ResultView` in live.py. @param {ViewModel} model */
const getResultModel = (model) => model.widget_manager.get_model(model.get("result_model_id"));

/** @param {{frame: string, worker: string}} sources */
export function createWidget(sources) {
  return {
    /** Runs even when the cell is off screen and has no view. @param {{model: ViewModel}} context */
    async initialize({ model }) {
      return connectToKernel(await getResultModel(model), sources);
    },
    /** @param {{model: ViewModel, el: HTMLElement}} context */
    async render({ model, el }) {
      return showResult(await getResultModel(model), el, sources);
    },
  };
}
