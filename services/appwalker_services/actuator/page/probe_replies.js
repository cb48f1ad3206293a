/**
 * Tells whether what an action sent over a socket is still to be answered. A reply has come when a message
 * changes the page. Heartbeats, and messages like those that came unasked, are no reply.
 * @param {(target: EventTarget, type: string, handler: (event: any) => void) => void} listen
 * @param {() => number} now
 */
export default function watchReplies(listen, now) {
  /** @typedef {{ url?: string, readyState?: number } & EventTarget} Channel A socket, a stream or a worker. */
  /**
   * @typedef {object} Question
   * @property {Channel} socket
   * @property {number} open How many of its messages may have left.
   * @property {number} heardAt When the socket last brought anything.
   * @property {number} firstAt When the reply began, or 0.
   * @property {number} lastAt
   * @property {boolean} isShown The reply has changed the page.
   * @property {boolean} isTold It has brought text, or the page has marked itself as waiting for the rest.
   */
  const GAP_MS = 50; // between the parts of one reply
  const OPENING_GAP_MS = 400; // after a part that only acknowledges, or clears the way
  const PARTS_MS = 600; // a reply that goes on for longer is a stream
  const MAX_SHAPES = 200;
  const MAX_MARKS = 50;
  const HEARTBEAT = /^.{0,2}$|^.{0,60}(?<![a-z])(p[io]ng|heart.?beat|keep.?alive)(?![a-z]).{0,60}$/is;
  const HOT_RELOAD = /\bhmr\b|vite-ping|livereload|sockjs-node/;
  const BUSY = /(?<![a-z]|not.?)(busy|loading|pending|running|stale|recalculating)(?![a-z])/i;

  /** @type {Channel[]} */
  let channels = [];
  /** @type {WeakMap<Channel, Set<string>>} */
  const routine = new WeakMap();
  /** @type {Question[]} */
  let questions = [];
  /** @type {{ element: Element, name: string, word: string }[]} */
  let marks = [];

  /** @type {(data: any) => string} */
  const shapeOf = (data) =>
    typeof data === "string" ? data.slice(0, 60).replace(/[\d.]+/g, "") : `${data?.byteLength ?? data?.size}`;
  /** @type {(data: unknown) => boolean} */
  const isHeartbeat = (data) => typeof data === "string" && data.length < 140 && HEARTBEAT.test(data);
  /** @type {(channel: Channel) => boolean} */
  const isOpen = (channel) => (channel.readyState ?? 1) <= 1;
  /** @type {(socket: Channel) => Question | undefined} */
  const questionOn = (socket) => questions.find((one) => one.socket === socket);
  /** @type {(question: Question) => boolean} */
  const isArriving = ({ firstAt, lastAt, isTold }) =>
    firstAt > 0 && now() - lastAt < (isTold ? GAP_MS : OPENING_GAP_MS) && now() - firstAt < PARTS_MS;

  /** @type {(question: Question) => void} */
  function takePart(question) {
    question.firstAt ||= question.heardAt;
    question.lastAt = question.heardAt;
  }

  /** @type {(channel: Channel, data: unknown) => void} */
  function hear(channel, data) {
    const question = questionOn(channel);
    const shapes = routine.get(channel);
    if (!shapes || isHeartbeat(data)) return;
    if (question && (!question.isShown || isArriving(question))) {
      question.heardAt = now();
      if (!shapes.has(shapeOf(data))) takePart(question);
    } else if (shapes.size < MAX_SHAPES) shapes.add(shapeOf(data));
  }

  /**
   * The word by which an attribute says that its element waits, as in `aria-busy="true"` or `data-state="running"`.
   * @type {(name: string, value: string | null) => string | undefined}
   */
  function busyWord(name, value) {
    if (value === null || value === "false") return undefined;
    if (name === "class" || /^data-.*(state|status)$/.test(name)) return BUSY.exec(value)?.[1];
    return name === "loading" && value ? undefined : BUSY.exec(name)?.[1];
  }

  return {
    /** @type {(channel: Channel, args: unknown[]) => void} */
    opened(channel, args) {
      if (HOT_RELOAD.test(`${channel.url} ${typeof args[1] === "string" ? args[1] : ""}`)) return;
      channels = [...channels.filter(isOpen).slice(-20), channel];
      routine.set(channel, new Set());
      listen(channel, "message", (event) => hear(channel, event.data));
    },

    /** @type {(socket: Channel, data: unknown) => void} */
    sent(socket, data) {
      if (!routine.has(socket) || isHeartbeat(data)) return;
      const earlier = questionOn(socket);
      const open = earlier && !earlier.firstAt ? earlier.open + 1 : 1;
      questions = questions.filter((one) => one !== earlier);
      questions.push({ socket, open, heardAt: 0, firstAt: 0, lastAt: 0, isShown: false, isTold: false });
    },

    /**
     * The leash kept a message from leaving, so nothing will answer it.
     * @param {Channel} socket
     */
    held(socket) {
      questions = questions.filter((one) => one.socket !== socket || --one.open > 0);
    },

    /**
     * A part of the page that does not change by itself has changed.
     * @param {MutationRecord} change
     */
    pageChanged({ type, addedNodes }) {
      for (let i = 0; i < questions.length; i++) {
        if (!questions[i].heardAt) continue;
        questions[i].isShown = true;
        questions[i].isTold ||= type === "characterData" || [...addedNodes].some((node) => node.textContent);
        takePart(questions[i]);
      }
    },

    /** @type {(element: Element, name: string, before: string | null) => void} */
    attributeChanged(element, name, before) {
      const word = channels.length && marks.length < MAX_MARKS && busyWord(name, element.getAttribute(name));
      if (!word || word === busyWord(name, before)) return;
      marks.push({ element, name, word });
      for (const question of questions) question.isTold = true;
    },

    /** A new action begins. */
    forget() {
      questions = [];
      marks = [];
    },

    isArriving: () => questions.length > 0 && questions.some(isArriving),

    /** Whether the page may be told something without asking. */
    isListening: () => channels.length > 0 && channels.some(isOpen),

    /**
     * A name for each reply that is outstanding, and for each mark by which the page says that it waits for one.
     * @param {boolean} needsResult Nothing has happened yet that a person would take for the result.
     */
    outstanding(needsResult) {
      if (!questions.length) return { replies: [], marks: [] };
      const asked = questions.filter((one) => isOpen(one.socket));
      marks = marks.filter(({ element, name }) => element.isConnected && busyWord(name, element.getAttribute(name)));
      return {
        replies: asked
          .filter((one) => !one.firstAt || (needsResult && !one.isShown))
          .map((one) => `${one.firstAt ? "result" : "reply"} ${one.socket.url?.replace(/\?.*/, "")}`),
        marks: asked.length ? marks.map(({ name, word }) => `${name} ${word}`) : [],
      };
    },
  };
}
