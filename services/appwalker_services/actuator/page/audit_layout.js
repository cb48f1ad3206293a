// Text that lies on other text, text that is cut off, and a page that is wider than its window.

const MAX_LAID_OUT_PIECES = 1500;
const MAX_COMPARISONS = 60000;
const MOVING_NAME = /carousel|slide|swiper|slick|marquee|ticker|scroll|(^|\s)ps($|\s)|progress|odometer|ribbon|leaflet|mapbox/i;
const EXPANDER_TEXT = /\b(more|expand|show all|see all|view all|full|continue reading|mehr|plus|más)\b/i;

function crossing(one, other) {
  const [left, top] = [Math.max(one.left, other.left), Math.max(one.top, other.top)];
  const [right, bottom] = [Math.min(one.right, other.right), Math.min(one.bottom, other.bottom)];
  return right > left && bottom > top ? { left, top, right, bottom, width: right - left, height: bottom - top } : null;
}

const alphaOf = (color) => Number(color.match(/^rgba\(.*, ([\d.]+)\)$|\/ ([\d.]+)\)$/)?.slice(1).find(Boolean) ?? 1);
const animatedElements = remembered(() => new Set(runningAnimations().map((one) => one.effect.target)));

/** Turned, moving, faint or only for screen readers: its boxes do not say what a reader sees. */
const isUnmeasurable = inherited((el) => {
  const style = styleOf(el);
  const turned = (style.transform !== "none" && !/^matrix\([\d.]+, 0, 0, [\d.]+,/.test(style.transform)) || style.rotate !== "none";
  const masked = style.clip !== "auto" || style.clipPath !== "none";
  return turned || masked || style.opacity < 0.35 || isCollapsedFrame(el) || animatedElements().has(el) || is(el, `svg, math, marquee, rt, .katex, ${CODE_EDITOR}`);
});

function isLegible({ el, text }) {
  if (!hasWords(text) || isUnmeasurable(el)) return false;
  const style = styleOf(el);
  return alphaOf(style.color) >= 0.3 && parseFloat(style.fontSize) >= 6 && !/icon|symbols|awesome/i.test(style.fontFamily.split(",")[0]);
}

/** The boxes of a piece's lines, without the room above and below the letters. */
const inkOf = remembered(({ node }) => {
  const range = document.createRange();
  range.setStart(node, Math.max(0, node.data.search(/\S/)));
  range.setEnd(node, Math.min(node.data.trimEnd().length, 4000));
  const inked = ({ left, right, top, bottom, height }) => ({ left, right, top: top + height * 0.22, bottom: bottom - height * 0.2 });
  return [...range.getClientRects()].filter((rect) => rect.width > 1).slice(0, 60).map(inked);
});

const cutsContent = (el) => styleOf(el).overflow !== "visible" && !/^(inline|contents|table-row.*)$/.test(styleOf(el).display) && !is(el, "html, body");

/** The boxes that cut off an element's text, from the inside out. */
const clippersOf = remembered((el) => {
  const outer = clipperOf(el)?.el;
  return [...(cutsContent(el) ? [el] : []), ...(outer ? clippersOf(outer) : [])];
});

const pinnedLayerOf = remembered((el) => (/fixed|sticky/.test(styleOf(el).position) || is(el, "dialog, [popover]") ? el : drawnParent(el) && pinnedLayerOf(drawnParent(el))));

/** The element and its ancestors, up to the one that it shares with another. */
function branchOf(el, other) {
  const branch = [];
  for (let at = el; at && !isInside(other, at); at = drawnParent(at)) branch.push(at);
  return branch;
}

const isLifted = (el) => styleOf(el).position !== "static" || styleOf(el).transform !== "none" || styleOf(el).zIndex !== "auto";
const precedes = (one, other) => Boolean(one.node.compareDocumentPosition(other.node) & Node.DOCUMENT_POSITION_FOLLOWING);

/** Where a branch stands in the order of painting. What is not lifted lies just below z-index 0. */
function heightOf(branch) {
  const numbered = branch.findLast((el) => styleOf(el).zIndex !== "auto");
  return numbered ? Number(styleOf(numbered).zIndex) : branch.some(isLifted) ? 0 : -0.5;
}

/** Whether the upper branch has a ground of its own at that place: a menu, a badge, a card on a stack. */
function hidesWhatIsBelow([earlier, later], place) {
  const [lower, upper] = heightOf(earlier) > heightOf(later) ? [later, earlier] : [earlier, later];
  // In the plain flow all grounds are painted before any text.
  const layers = heightOf(lower) < -0.5 ? upper : upper.slice(0, upper.findLastIndex(isLifted) + 1);
  const hasGround = (el) => alphaOf(styleOf(el).backgroundColor) > 0.5 || styleOf(el).backgroundImage !== "none" || is(el, "img, video, canvas");
  const parts = layers.flatMap((el) => [el, ...[...childrenOf(el)].slice(0, 5)]);
  return layers.some((el) => is(el, OVERLAY)) || parts.some((el) => hasGround(el) && crossing(boxOf(el), place));
}

function collide(one, other, place) {
  if (one.el === other.el || one.text.trim() === other.text.trim() || pinnedLayerOf(one.el) !== pinnedLayerOf(other.el)) return false;
  const sizes = [one, other].map(({ el }) => parseFloat(styleOf(el).fontSize));
  if (place.width < Math.min(...sizes) * 0.5 || place.height < Math.min(...sizes) * 0.2) return false;
  const branches = [branchOf(one.el, other.el), branchOf(other.el, one.el)];
  // Words in one flow of text touch only where the lines are set tight.
  const flows = (el) => styleOf(el).display === "inline" && styleOf(el).position === "static";
  if (one.line === other.line && branches.flat().every(flows) && place.height < Math.min(...sizes) * 0.5) return false;
  return !branches.flat().some((el) => is(el, "[aria-hidden=true]")) && !hidesWhatIsBelow(branches, place);
}

const legiblePieces = remembered(() => pageText().pieces.slice(0, MAX_LAID_OUT_PIECES).filter(isLegible));

function overlapSpots() {
  const shown = (piece, ink) => clippersOf(piece.el).reduce((rect, el) => rect && crossing(rect, boxOf(el)), ink);
  const rects = legiblePieces().flatMap((piece) => inkOf(piece).map((ink) => ({ piece, rect: shown(piece, ink) })));
  const sorted = rects.filter(({ rect }) => rect).sort((a, b) => a.rect.top - b.rect.top);
  const found = new Map();
  let comparisons = 0;
  for (const [index, { piece, rect }] of sorted.entries()) {
    for (let next = index + 1; sorted[next]?.rect.top < rect.bottom && comparisons++ < MAX_COMPARISONS; next++) {
      const place = crossing(rect, sorted[next].rect);
      if (!place) continue;
      comparisons += 50;
      // In document order, so that a pixel's shift does not swap the two.
      const [first, second] = [piece, sorted[next].piece].sort((a, b) => (precedes(a, b) ? -1 : 1));
      if (!found.has(first.el) && collide(first, second, place)) found.set(first.el, { ...first, second, place });
    }
  }
  return fewOf([...found.values()]).map(({ el, text, second, place }) => ({ ...spotOf(el, text), other: spotOf(second.el, second.text), width: place.width, height: place.height }));
}

/** Whether the page says that there is more: an ellipsis, a fade, a tooltip, a way to scroll or to expand. */
function isCutOnPurpose({ el, text }, clipper) {
  const inner = [...branchOf(el, clipper), clipper];
  const signalled = (at) => {
    const style = styleOf(at);
    const fades = style.maskImage !== "none" || ["::before", "::after"].some((part) => /gradient|…|\.\.\./.test(getComputedStyle(at, part).backgroundImage + getComputedStyle(at, part).content));
    const whole = tidy(attr(at, "title"), 2000).includes(tidy(text, 40));
    return style.textOverflow !== "clip" || style.webkitLineClamp !== "none" || (at !== clipper && style.transform !== "none") || fades || whole || MOVING_NAME.test(labelsOf(at));
  };
  // A script that slides a panel open or shut leaves a fraction in its height on the way.
  if (/(height|width): \d+\.\d{3,}px/.test(attr(clipper, "style") ?? "")) return true;
  // An entry in a calendar's cell is as long as the cell, and opens to show the rest.
  if (closest(clipper, "td, [role=gridcell]") && closest(clipper, (at) => /calendar|gantt|scheduler/i.test(labelsOf(at)))) return true;
  if (inner.some(signalled) || clipper.scrollTop > 0 || clipper.scrollLeft > 0 || is(clipper, "[aria-expanded=false], [aria-roledescription]")) return true;
  const neighbours = [clipper, clipper.nextElementSibling, clipper.previousElementSibling, clipper.nextElementSibling?.nextElementSibling].filter(Boolean);
  if (neighbours.flatMap((at) => [at, ...childrenOf(at)]).slice(0, 40).some((at) => styleOf(at).position === "absolute" && styleOf(at).backgroundImage.includes("gradient"))) return true;
  const switches = neighbours.flatMap((at) => [at, ...all(at, "button, a, label, summary").slice(0, 10)]).filter((at) => is(at, "button, a, label, summary, [role=button]"));
  const expands = (at) => is(at, "[aria-expanded=false]") || (is(at, "a[href]:not([href^='#'])") ? /\bread/i : EXPANDER_TEXT).test(nameOf(at));
  return switches.some((at) => !isInside(el, at) && expands(at));
}

function cutOf(piece) {
  const scrolls = { overflowX: false, overflowY: false };
  for (const clipper of clippersOf(piece.el)) {
    const [style, box, ink] = [styleOf(clipper), boxOf(clipper), inkOf(piece)];
    if (!ink.some((rect) => crossing(rect, box))) return null;
    const cuts = (axis) => !(scrolls[axis] ||= /auto|scroll/.test(style[axis])) && style[axis] !== "visible";
    const across = cuts("overflowX") ? Math.max(...ink.map((rect) => Math.max(rect.right - box.right, box.left - rect.left))) : 0;
    const down = cuts("overflowY") ? Math.max(...ink.map((rect) => Math.max(rect.bottom - box.bottom, box.top - rect.top))) : 0;
    const size = parseFloat(styleOf(piece.el).fontSize);
    if (across < size * 0.5 && down < size * 0.2) continue;
    // An app's shell that hides its overflow scrolls by other means.
    const isShell = across < size * 0.5 && box.height > innerHeight * 0.8;
    return isShell || isCutOnPurpose(piece, clipper) ? null : { ...piece, clipper, hidden: Math.max(across, down), sideways: across > down };
  }
  return null;
}

function clipSpots() {
  const byClipper = new Map();
  for (const piece of legiblePieces()) {
    const cut = byClipper.size < 100 && cutOf(piece);
    if (cut && !byClipper.has(cut.clipper)) byClipper.set(cut.clipper, cut);
  }
  return fewOf([...byClipper.values()]).map(({ el, text, hidden, sideways }) => ({ ...spotOf(el, text), hidden_px: hidden, sideways }));
}

function overflowSpot(elements) {
  const root = document.documentElement;
  const { scrollWidth, clientWidth } = document.scrollingElement ?? root;
  const windowOverflow = styleOf(root).overflowX === "visible" && document.body ? styleOf(document.body).overflowX : styleOf(root).overflowX;
  if (scrollWidth <= clientWidth + 1 || /hidden|clip/.test(windowOverflow)) return null;
  const rightToLeft = styleOf(document.body ?? root).direction === "rtl";
  const reach = (box) => (rightToLeft ? clientWidth - box.left - scrollX : box.right + scrollX);
  const isFree = (el) => !clipperOf(el) && el !== root && !animatedElements().has(el);
  // Whatever reaches furthest sets the page's width. Of several, the outermost is to blame.
  const setsWidth = (box) => reach(box) > clientWidth + (scrollWidth - clientWidth) * 0.7;
  const wide = elements.slice(0, 6000).find((el) => setsWidth(boxOf(el)) && isFree(el));
  const text = wide ? null : legiblePieces().find((piece) => inkOf(piece).some(setsWidth) && isFree(piece.el) && !cutsContent(piece.el));
  const el = wide ?? text?.el ?? document.body ?? root;
  if (!wide && !text && runningAnimations().length) return null;
  const words = pageText().pieces.filter((piece) => isInside(piece.el, el)).map((piece) => piece.text);
  const longest = words.reduce((best, one) => (one.length > best.length ? one : best), "");
  return { ...spotOf(el, text?.text ?? longest), page_width: scrollWidth, window_width: clientWidth };
}
