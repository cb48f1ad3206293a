/**
 * Gets a step or a dialog through its way in or out. The browser's own animations are jumped to their end,
 * and those that a script draws frame by frame are watched. Endless ones of either kind don't count.
 * @param {(target: EventTarget, type: string, handler: (event: any) => void) => void} listen
 * @param {() => number} now
 * @param {(callback: () => void) => number} nextFrame
 */
export default function watchMotion(listen, now, nextFrame) {
  const LONGEST_MS = 1500;
  const LATEST_ENTRANCE_MS = 5000; // the last rows of a list that appear one after another
  const PAUSE_MS = 250; // an element that rests for this long begins a new motion
  const AT_REST_MS = 50; // the same, where an action began after that time
  const STILL_FRAMES = 2;
  const MAX_ENDINGS = 20;
  const MAX_UNLISTED = 200;
  const PAINT_ONLY = /color|shadow|^(border|outline|fill|stroke|background|text-decoration)/;

  /** @type {Animation[]} Those in shadow roots, which the document does not list. */
  let unlisted = [];
  /** @type {WeakMap<Element, { since: number, last: number }>} */
  const motions = new WeakMap();
  let beganAt = now();
  let endings = 0;
  let framesLeft = 0;
  let framesDue = 0;
  let glidesUntil = 0;
  /** @type {Element | null} */
  let gliding = null;

  /** @param {number} count */
  function awaitFrames(count) {
    const pass = () => --framesLeft > 0 && nextFrame(pass);
    if (!framesLeft) nextFrame(pass);
    framesLeft = Math.max(framesLeft, count);
    framesDue = now() + PAUSE_MS; // a hidden frame is never drawn
  }

  /** @param {Animation} animation */
  function isFinishable(animation) {
    const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
    if (animation.playState !== "running" || !animation.playbackRate || !effect) return false;
    const { endTime, activeDuration } = effect.getComputedTiming();
    if (Number(endTime) <= LONGEST_MS) return true;
    const isShort = Number(activeDuration) <= LONGEST_MS && Number(endTime) <= LATEST_ENTRANCE_MS;
    return isShort && effect.target !== null && getComputedStyle(effect.target).opacity === "0";
  }

  /** @param {Animation} animation */
  function add(animation) {
    if (unlisted.length < MAX_UNLISTED) unlisted[unlisted.length] = animation;
  }

  const isDrawing = () => framesLeft > 0 && now() < framesDue;

  return {
    add,
    awaitFrames,
    isDrawing,

    /** @param {ShadowRoot} root */
    watchRoot(root) {
      /** @param {{ target: Element }} event */
      const take = ({ target }) => target.getAnimations().forEach(add);
      listen(root, "animationstart", take);
      listen(root, "transitionrun", take);
    },

    /** A new action begins. */
    forget() {
      beganAt = now();
      endings = glidesUntil = 0;
      gliding = null;
    },

    /** The page hears of an end with the next frame, and only then removes what has left. */
    finishAnimations() {
      const lists = [document.getAnimations(), unlisted];
      unlisted = [];
      let isAwaited = false;
      for (let l = 0; l < lists.length; l++) {
        for (let i = 0; i < lists[l].length; i++) {
          const animation = lists[l][i];
          if (!isFinishable(animation)) continue;
          animation.finish();
          if (PAINT_ONLY.test(/** @type {CSSTransition} */ (animation).transitionProperty ?? "")) continue;
          isAwaited = true;
          // One that turns to leave before it has arrived begins a new motion.
          const motion = motions.get(/** @type {Element} */ (/** @type {KeyframeEffect} */ (animation.effect).target));
          if (motion && motion.since < beganAt) motion.since = now();
        }
      }
      if (isAwaited && endings++ < MAX_ENDINGS) awaitFrames(1);
    },

    /**
     * A script has set an element's style. What has no text is an ornament, and so is what moves in
     * full view from the load on.
     * @param {HTMLElement} element
     * @param {"input" | "load" | null} during The kind of action that is under way.
     */
    restyled(element, during) {
      const time = now();
      const motion = motions.get(element);
      if (!motion || motion.last < Math.max(time - PAUSE_MS, beganAt - AT_REST_MS)) {
        motions.set(element, { since: time, last: time });
        return;
      }
      const isNextFrame = time - motion.last > 4;
      if (isNextFrame) motion.last = time;
      if (!during || !isNextFrame || motion.since < beganAt || time - motion.since > LONGEST_MS) return;
      if ((during === "input" || Number(element.style.opacity || 1) < 1) && element.textContent) {
        glidesUntil = time + PAUSE_MS;
        gliding = element;
        awaitFrames(STILL_FRAMES);
      }
    },

    /** What a script has just moved, if it was at rest when the action began. */
    gliding: () => (now() < glidesUntil ? gliding : null),
  };
}
