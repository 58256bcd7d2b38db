// The entry point of the sandboxed iframe, which only starts and terminates Workers. No user script runs here,
// because an iframe can navigate itself to another site and a Worker cannot.

addEventListener("message", ({ source, data: workerSource, ports: [controlPort] }) => {
  if (source !== parent) return;
  const workerUrl = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  /** @type {Map<number, Worker>} */
  const workers = new Map();
  // A message with a port starts the Worker `id`, and a message without one terminates it.
  controlPort.onmessage = ({ data: id, ports: [port] }) => {
    if (port) {
      const worker = new Worker(workerUrl);
      worker.postMessage(null, [port]);
      workers.set(id, worker);
    } else {
      workers.get(id)?.terminate();
      workers.delete(id);
    }
  };
});
