/**
 * Joins Jupyter's client to a kernel in this tab, by standing in for a server's WebSocket.
 * JupyterLite's own joint drops the messages that wait behind a failed cell, and a slider whose
 * message was among them never answers again.
 */
import { KernelConnection, ServerConnection } from "@jupyterlab/services";

/** @import {KernelMessage} from "@jupyterlab/services" */
/** @typedef {(message: KernelMessage.IMessage) => void} Send */

const PROTOCOL = "v1.kernel.websocket.jupyter.org";

/**
 * @param {(message: KernelMessage.IMessage) => Promise<void>} handle Gets one message at a time.
 * @returns {{connection: KernelConnection, reply: Send}}
 */
export function connect(handle) {
  const { serializer } = ServerConnection.makeSettings();
  /** @type {Socket} */
  let socket;
  let handled = Promise.resolve();

  class Socket {
    protocol = PROTOCOL;
    /** @type {(event: object) => void} */
    onopen = () => {};
    /** @type {(event: {data: unknown}) => void} */
    onmessage = () => {};

    constructor() {
      socket = this;
      queueMicrotask(() => this.onopen({}));
    }

    /** @param {ArrayBuffer} data */
    send(data) {
      const message = serializer.deserialize(data, PROTOCOL);
      handled = handled.then(() => handle(message));
    }

    close() {}
  }

  const connection = new KernelConnection({
    model: { id: "lesson", name: "python" },
    serverSettings: ServerConnection.makeSettings({ WebSocket: /** @type {any} */ (Socket) }),
  });
  return {
    connection,
    reply: (message) => socket.onmessage({ data: serializer.serialize(message, PROTOCOL) }),
  };
}
