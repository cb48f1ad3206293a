// The parts of the viewport that change by themselves, for a visual diff to leave out.

const MOMENT = /\d:\d\d|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{2,4}|\d\s?(ms|secs?|seconds?|mins?|minutes?|hours?|days?)\b|\bago\b|just now|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d|\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{8,}\b/i;
const MOVING = /^(TIME|VIDEO|CANVAS|IFRAME|PROGRESS|MARQUEE)$/;
const MAX_RESTLESS_NODES = 6000;
const MAX_RESTLESS_SHARE = 0.5; // a page that redraws itself whole must still be compared

/** In shares of the viewport's width and height. */
function restlessBoxes() {
  const boxes = [];
  const add = (thing) => {
    const rect = thing.getBoundingClientRect();
    const box = { x: rect.x / innerWidth, y: rect.y / innerHeight, width: rect.width / innerWidth, height: rect.height / innerHeight };
    const area = box.width * box.height;
    if (area > 0 && area < MAX_RESTLESS_SHARE && box.y < 1 && box.y + box.height > 0) boxes[boxes.length] = box;
  };
  const walker = document.createTreeWalker(document.body ?? document, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  for (let node, seen = 0; seen < MAX_RESTLESS_NODES && (node = walker.nextNode()); seen++) {
    if (node.nodeType === 1) {
      const isGif = node.nodeName === "IMG" && /\.gif(\?|$)/i.test(node.currentSrc);
      if (restless.has(node) || MOVING.test(node.nodeName) || isGif) add(node);
    } else if (node.length < 200 && MOMENT.test(node.data)) {
      range.selectNodeContents(node);
      add(range);
    }
  }
  const animations = document.getAnimations();
  for (let i = 0; i < animations.length; i++) {
    if (animations[i].playState === "running" && animations[i].effect?.target) add(animations[i].effect.target);
  }
  return boxes;
}

const MOVES = 3;
const MOVE_GAP_MS = 1200;
const moves = new WeakMap();

function noteMove(element) {
  if (!element) return;
  const last = moves.get(element);
  const time = now();
  if (!last || time - last.time > MOVE_GAP_MS) moves.set(element, { time, count: 1 });
  else if (time - last.time > 2) moves.set(element, { time, count: last.count + 1 });
}

// The reader's world asks whether a script keeps an element moving. A second event says yes.
listen(window, "appwalker:moves", (event) => {
  const asked = event.composedPath()[0];
  const parts = apply(queryIn[1], asked, ["*"]);
  for (let i = -1; i < parts.length && i < 100; i++) {
    const move = moves.get(i < 0 ? asked : parts[i]);
    if (move?.count >= MOVES && now() - move.time < MOVE_GAP_MS) return void apply(nativeDispatch, asked, [new NativeCustomEvent("appwalker:moving")]);
  }
});
