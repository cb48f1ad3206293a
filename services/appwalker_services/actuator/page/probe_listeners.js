// Tells the reader's world which elements listen to what. The two worlds share only the DOM, so the
// question and the answers are DOM events.

const TYPES = [
  "click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup", "touchstart",
  "mouseover", "mouseenter", "pointerenter", "pointerover", "focus", "focusin", "change", "input",
  "keydown", "keyup", "keypress", "submit", "scroll",
];
const MAX_SCANNED = 20000;
const isWanted = table();
const HANDLERS = TYPES.map((type) => `on${type}`);
for (let i = 0; i < TYPES.length; i++) isWanted[TYPES[i]] = true;

const listening = new WeakMap();
wrap(EventTarget.prototype, "addEventListener", (original, target, args) => {
  if (isWanted[args[0]] && args[1]) {
    const owner = target ?? window;
    if (!listening.has(owner)) listening.set(owner, table());
    listening.get(owner)[args[0]] = true;
  }
  return apply(original, target, args);
});

let watchesViewport = false;
wrap(IntersectionObserver.prototype, "observe", (original, self, args) => {
  watchesViewport = true;
  return apply(original, self, args);
});

function typesOf(target) {
  let types = "";
  const added = listening.get(target);
  const delegated = added && jQueryHandlers(target);
  for (const type in added) {
    if (!delegated?.[type] || delegated[type].length > delegated[type].delegateCount) types += ` ${type}`;
  }
  const names = target.nodeType === 1 ? ownKeys(target) : [];
  let react = false;
  for (let i = 0; i < names.length; i++) {
    const name = names[i];
    if (typeof name !== "string") continue;
    if (/^__react(Props|EventHandlers)\$/.test(name)) {
      react = true;
      for (const prop in target[name]) {
        const type = prop.slice(2).toLowerCase().replace("doubleclick", "dblclick");
        if (isWanted[type] && typeof target[name][prop] === "function") types += ` ${type}`;
      }
    } else if (/^(__|\$\$)/.test(name) && isWanted[name.slice(2)]) types += ` ${name.slice(2)}`; // Svelte, Solid
  }
  for (let i = 0; i < TYPES.length && !react; i++) if (target[HANDLERS[i]]) types += ` ${TYPES[i]}`;
  return types;
}

function jQueryHandlers(target) {
  try {
    return window.jQuery?._data?.(target, "events");
  } catch {
    return undefined;
  }
}

function tell(target, types) {
  if (types) apply(nativeDispatch, target, [new NativeCustomEvent("appwalker:listens", { detail: types, composed: true })]);
}

/** jQuery keeps the selectors of its delegated handlers, which name the real targets. */
function tellDelegated(root) {
  const handlers = listening.has(root) && jQueryHandlers(root);
  for (const type in handlers || {}) {
    for (let i = 0; isWanted[type] && i < handlers[type].delegateCount; i++) {
      try {
        const targets = apply(queryIn[root.nodeType], root, [handlers[type][i].selector]);
        for (let t = 0; t < targets.length && t < 500; t++) tell(targets[t], type);
      } catch {
        // A selector in jQuery's own dialect.
      }
    }
  }
}

listen(window, "appwalker:ask", () => {
  let scanned = 0;
  eachMatch("*", (element) => {
    if (scanned++ > MAX_SCANNED) return;
    tell(element, typesOf(element));
    tellDelegated(element);
    const root = apply(shadowRootOf, element, []);
    if (root && listening.has(root)) tell(element, typesOf(root));
  });
  tellDelegated(document);
  tell(document, typesOf(document) + typesOf(window) + (watchesViewport ? " intersect" : ""));
});
