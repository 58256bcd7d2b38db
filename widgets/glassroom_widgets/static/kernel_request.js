// Request and reply over a widget's custom messages.

/** @import { Model } from "./widget.js" */

const REQUEST_TIMEOUT_MS = 10_000;

/**
 * Sends `message` and resolves to the kernel's reply. Rejects with an error that can be shown to the learner.
 * @param {Model} model @param {object} message @returns {Promise<any>}
 */
export function sendRequest(model, message) {
  const requestId = String(Math.random());
  return new Promise((resolve, reject) => {
    /** @param {{requestId?: string, error?: string}} reply */
    const onReply = (reply) => {
      if (reply.requestId !== requestId) return;
      clearTimeout(timer);
      model.off("msg:custom", onReply);
      if (reply.error) reject(new Error(reply.error));
      else resolve(reply);
    };
    const error = "The kernel did not answer. If it was restarted, run this cell again.";
    const timer = setTimeout(onReply, REQUEST_TIMEOUT_MS, { requestId, error });
    model.on("msg:custom", onReply);
    try {
      model.send({ ...message, requestId });
    } catch {
      onReply({ requestId, error });
    }
  });
}
