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

const PRESSES = /^(click|mousedown|mouseup|pointerdown|pointerup)$/;
const EMPTY_FUNCTION = /^(async)?(function[\w$]*\([\w$]*\)|\(?[\w$]*\)?=>)\{?(([\w$]+\.(preventDefault|stopPropagation)\(\)|console\.\w+\([^()]*\)|return(false|!1)?|void0|null|undefined)[;,]?)*\}?$/;

/** False for a stub, whose body is empty or only logs or stops the event. */
function works(handler) {
  if (typeof handler !== "function") return true;
  const source = apply(sourceOf, handler, []);
  return source.length > 300 || !EMPTY_FUNCTION.test(source.replace(/\/\*[^]*?\*\/|(^|[\s{;])\/\/.*/g, "$1").replace(/\s/g, ""));
}

const listening = new WeakMap();
wrap(EventTarget.prototype, "addEventListener", (original, target, args) => {
  if (isWanted[args[0]] && args[1]) {
    const owner = target ?? window;
    if (!listening.has(owner)) listening.set(owner, table());
    listening.get(owner)[args[0]] ||= works(args[1]);
  }
  return apply(original, target, args);
});

let watchesViewport = false;
wrap(IntersectionObserver.prototype, "observe", (original, self, args) => {
  watchesViewport = true;
  return apply(original, self, args);
});

/** Also `handles` where a press reaches more than a stub, and `reactive` where a framework set that up. */
function typesOf(target) {
  let types = "";
  let handles = false;
  let reactive = false;
  const add = (type, isWorking) => {
    types += ` ${type}`;
    handles ||= isWorking && PRESSES.test(type);
  };
  const added = listening.get(target);
  const delegated = added && jQueryHandlers(target);
  for (const type in added) {
    if (!delegated?.[type] || delegated[type].length > delegated[type].delegateCount) add(type, added[type]);
  }
  const names = target.nodeType === 1 ? ownKeys(target) : [];
  let react = false;
  for (let i = 0; i < names.length; i++) {
    const name = names[i];
    if (typeof name !== "string") {
      reactive ||= name.description === "_vei" || name.description === "events"; // Vue, Svelte
      if (name.description === "events") for (const type in target[name]) if (isWanted[type]) add(type, works(target[name][type]));
    } else if (/^__react(Props|EventHandlers)\$/.test(name)) {
      react = true;
      for (const prop in target[name]) {
        const type = prop.slice(2).toLowerCase().replace("doubleclick", "dblclick");
        if (isWanted[type] && typeof target[name][prop] === "function") add(type, works(target[name][prop]));
      }
    } else if (/^(__|\$\$)/.test(name) && isWanted[name.slice(2)]) {
      reactive = true; // Svelte, Solid
      add(name.slice(2), works(target[name]));
    } else reactive ||= name === "_vei" || name === "__ngContext__"; // Vue, Angular
  }
  for (let i = 0; i < TYPES.length && !react; i++) if (target[HANDLERS[i]]) add(TYPES[i], works(target[HANDLERS[i]]));
  return types + (handles ? " handles" : "") + (types && (react || reactive) ? " reactive" : "");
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
        for (let t = 0; t < targets.length && t < 500; t++) tell(targets[t], PRESSES.test(type) ? `${type} handles` : type);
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
