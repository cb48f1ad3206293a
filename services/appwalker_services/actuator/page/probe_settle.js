// What the actuator calls in the page's world: begin an action, wait for it to settle, and report on it.

const SHORT_MS = 25; // timers up to this long are simply waited for
const IDLE_FRAMES = 3;
const FRAME_SKIP_MS = 60;
const MAX_LOGGED = 1000; // console calls of one kind in one action

let before = null;
let pressed = null;
listen(window, "pointerdown", (event) => {
  pressed = event.composedPath();
  action.pressed = pressed[0].closest?.("button, a, [role=button]");
  action.pressedClass = action.pressed?.getAttribute("class");
});
// A library that has a loop running already draws what a click starts in that loop.
listen(window, "click", () => now() - loopDrewAt < 100 && (action.mayJoinLoop = true));

// What the walk's own scroll starts between two actions is waited for, like the work of an action.
listen(window, "appwalker:scrolls", () => {
  if (!idle) return;
  flushChanges();
  action = newAction();
  idle = false;
});

for (const name of ["log", "info", "debug", "warn", "error"]) {
  wrap(console, name, (original, self, args) => {
    const calls = (action.firings[name] = (action.firings[name] ?? 0) + 1);
    if (calls <= MAX_LOGGED) return apply(original, self, args);
    action.flooded = true;
    return undefined;
  });
}

const timeless = (text) => text.replace(/\b1\d{9}(\d{3})?\b|T\d\d:\d\d:\d\d\.\d{3}Z/g, "");

function fingerprint(text) {
  let value = 0;
  for (let i = 0; i < text.length; i++) value = (value * 31 + text.charCodeAt(i)) | 0;
  return value;
}

function busy(quietMs) {
  flushChanges();
  if (action.mayJoinLoop && !action.effects.dom) motion.awaitFrames(IDLE_FRAMES);
  action.mayJoinLoop = false;
  if (motion.isDrawing()) lastActivity = now();
  // Frames that no longer change the DOM are an animation on a canvas.
  const animating = framesPending > 0 && action.frames - action.lastBusyFrame <= IDLE_FRAMES;
  const working = animating || motion.isDrawing() || replies.isArriving() || action.awaiting > 0 || nextTimer(SHORT_MS) !== null;
  return working || now() - lastActivity < quietMs;
}

const probe = {
  begin() {
    flushChanges();
    action = newAction();
    idle = false;
    ambientUntil = 0;
    stepAddress = location.href;
    pressed = null;
    before = { stored: storedData(), values: fieldValues(), focus: focused(), x: scrollX, y: scrollY };
    return fingerprint(timeless(before.stored));
  },

  /** Resolves once the DOM is quiet, or after a slice of time. `timerMs` says when the next timer is due. */
  settle(quietMs, sliceMs, horizonMs, oneRound) {
    const started = now();
    return new NativePromise((resolve) => {
      const look = () => {
        motion.finishAnimations();
        // Scripted animations go by the clock. Only a proof watches them to their end.
        if (!oneRound && ((framesPending > 0 && action.frames > 1 && action.lastBusyFrame >= action.frames - 1) || (motion.gliding() && motion.isDrawing()))) skippedMs += FRAME_SKIP_MS;
        const quiet = !busy(quietMs) && now() - started >= quietMs;
        if (!quiet && now() - started < sliceMs) return later(look, 4);
        readAppeared();
        const next = nextTimer(horizonMs, oneRound);
        return resolve({
          quiet,
          timerMs: next === null ? null : timers[next].due - now(),
          hasLateTimer: nextTimer(5000, true) !== null,
          ambientUrls: ambientUrls(),
          ...replies.outstanding(pressed !== null && !action.effects.dom),
          isListening: replies.isListening(),
          isRedrawn: !before || action.effects.dom === true,
        });
      };
      later(look, 0);
    });
  },

  hurry(horizonMs, oneRound) {
    const next = nextTimer(horizonMs, oneRound);
    if (next === null) return;
    // Timers that are due together run together, in their order.
    const due = timers[next].due + SHORT_MS;
    hurry(next);
    for (const id in timers) if (timers[id].action === action && timers[id].due <= due) hurry(id);
  },

  report() {
    flushChanges();
    readAppeared();
    const effects = [];
    const add = (effect, happened) => happened && (effects[effects.length] = effect);
    for (const effect in action.effects) add(effect, true);
    if (before) {
      const focus = focused();
      let onControl = false;
      for (let i = 0; i < (pressed?.length ?? 0); i++) onControl ||= pressed[i] === focus;
      const classes = action.pressed?.getAttribute("class");
      add("dom", classesDiffer(classes, action.pressedClass) || classesDiffer(action.pressedClass, classes));
      add("storage", before.stored !== storedData());
      add("value", valuesDiffer(before.values));
      add("focus", focus && (focus !== before.focus || focus === action.focusGiven) && focus !== document.body && !onControl);
      // A link to "#" jumps to the top whether or not anything was meant by it.
      const jumped = scrollY === 0 && location.href.endsWith("#");
      add("scroll", (before.x !== scrollX || before.y !== scrollY) && !jumped);
    }
    return { effects, appeared: action.appeared, stored: fingerprint(timeless(storedData())), flooded: action.flooded, mutations: action.mutations };
  },

  end() {
    idle = true;
    return ambientUrls();
  },

  restless: restlessBoxes,

  sentOn,

  storedRead: () => (replies.isListening() ? null : storage.read()),

  storedNow: storage.present,

  held: replies.held,

  download: watchDownloads(wrap),

  resume() {
    idle = false;
  },

  /** Before a reset: nothing that the page still does may leave data behind. */
  freeze() {
    frozen = true;
    try {
      Storage.prototype.setItem = () => {};
      sessionStorage.clear();
      window.name = "";
    } catch {
      // No storage here.
    }
  },
};
defineProperty(window, "__appwalker", { value: probe });
