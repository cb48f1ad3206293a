/**
 * Holds each message of a WebSocket or a data channel until the leash has ruled on it.
 * It runs before the app's scripts, in pages and in workers.
 * @param {string} question The name of the driver's function, which takes `[id, url, text, moment]` as JSON.
 * @param {string} answer The name under which the driver calls back, with the id and whether to send.
 */
export default function gateSockets(question, answer) {
  /** @typedef {{ readyState: number | string, url?: string }} Channel */
  const MAX_CHARS = 65536;
  const scope = /** @type {Record<string, any>} */ (globalThis);
  if (scope[answer]) return;
  const ask = scope[question];
  const { apply } = Reflect;
  const { stringify } = JSON;
  const NativePromise = Promise;

  /** @type {Map<number, (mayLeave: boolean) => void>} */
  const waiting = new Map();
  /** @type {WeakMap<Channel, Promise<void>>} */
  const queues = new WeakMap();
  let asked = 0;

  /** @type {(id: number, mayLeave: boolean) => void} */
  const takeAnswer = (id, mayLeave) => {
    waiting.get(id)?.(mayLeave);
    waiting.delete(id);
  };
  Object.defineProperty(scope, answer, { value: takeAnswer });

  /**
   * The page may use its buffer again as soon as `send` returns.
   * @param {unknown} data
   */
  function copyOf(data) {
    if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
    if (data instanceof ArrayBuffer) return new Uint8Array(data).slice();
    return data instanceof Blob ? data : String(data);
  }

  /**
   * @param {Channel} channel
   * @param {ReturnType<typeof copyOf>} data
   * @param {string} moment
   * @returns {Promise<boolean>}
   */
  async function mayLeave(channel, data, moment) {
    const start = data.slice(0, MAX_CHARS);
    const bytes = start instanceof Blob ? await start.arrayBuffer() : start;
    const text = typeof bytes === "string" ? bytes : new TextDecoder().decode(bytes);
    return new NativePromise((resolve) => {
      waiting.set(++asked, resolve);
      (ask ?? scope[question])(stringify([asked, channel.url ?? "", text, moment]));
    });
  }

  /**
   * Keeps a channel's messages, and its closing, in their order.
   * @param {Channel} channel
   * @param {() => Promise<void> | void} task
   */
  function enqueue(channel, task) {
    const turn = (queues.get(channel) ?? NativePromise.resolve()).then(task).catch(() => {});
    queues.set(channel, turn);
    turn.then(() => queues.get(channel) === turn && queues.delete(channel));
  }

  /** @param {Channel} channel */
  const isOpen = (channel) => channel.readyState === 1 || channel.readyState === "open";

  for (const kind of [scope.WebSocket, scope.RTCDataChannel].filter(Boolean)) {
    kind.prototype.send = new Proxy(kind.prototype.send, {
      apply(send, channel, args) {
        if (!isOpen(channel) || !args.length) return apply(send, channel, args);
        const data = copyOf(args[0]);
        const ruling = mayLeave(channel, data, scope.__appwalker?.sentOn() ?? "");
        return enqueue(channel, async () => {
          if (!(await ruling)) scope.__appwalker?.held(channel);
          else if (isOpen(channel)) apply(send, channel, [data]);
        });
      },
    });
    kind.prototype.close = new Proxy(kind.prototype.close, {
      apply: (close, channel, args) =>
        queues.has(channel) ? enqueue(channel, () => apply(close, channel, args)) : apply(close, channel, args),
    });
  }

  // These would pass the gate. An app that can use them falls back on a WebSocket.
  delete scope.WebTransport;
  delete scope.WebSocketStream;
}
