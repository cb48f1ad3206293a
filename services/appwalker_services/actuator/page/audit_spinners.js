// Signs that the page is waiting for something.

const BUSY_ROLES = "[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow], [aria-valuetext])";
const BUSY_CLASSES = "[class*=spin i], [class*=load i], [class*=skeleton i], [id*=spin i], [id*=load i], img[src*=spin i], img[src*=load i]";
const BUSY_NAME = /spinner|(?<![a-z])(spin|(pre)?load(er|ing))(?![a-z])|[a-z]Load(er|ing)|skeleton|shimmer|placeholder-(glow|wave)/i;
const PLAIN_BUSY_NAME = /(^|\s)([a-z]+-)?(spinner|loader|skeleton)($|\s)/i;
const BUSY_NOTE_NAME = /(^|\s)((?!status|state|badge)[a-z]+-)?(loading|loader|spinner)(-(text|state|indicator|message|overlay|screen))?($|\s)/i;
const BUSY_WORDS =
  "loading|fetching|saving|sending|submitting|searching|processing|generating|preparing|calculating|uploading|exporting|importing|updating|refreshing|syncing|checking|connecting|retrieving|initiali[sz]ing|(signing|logging) in|please wait|one moment|just a (moment|sec\\w*)|lädt|laden|wird geladen|chargement|cargando|carregando|caricamento|загрузка|読み込み中|加载中";
const BUSY_TEXT = new RegExp(`^[^\\p{L}]*((still )?(${BUSY_WORDS})([ ,][^.!?…]{0,50})? ?(…|\\.{3})( ?please wait\\W*)?|(loading, )?please wait\\W*|working(…|\\.{3})|loading (your \\w+|data|content|results))$`, "iu");
const BARE_BUSY_TEXT = new RegExp(`^(${BUSY_WORDS})\\b[^.!?]{0,40}$`, "iu");
const EXHIBIT_HEADING = /\b(spinners?|loaders?|skeletons?|(loading|progress|busy) (states?|indicators?|bars?|styles?)|components|style ?guide|design system|ui (kit|elements)|icons|pattern library)\b/i;

const runningAnimations = remembered(() =>
  survey().roots.flatMap((root) => root.getAnimations()).filter((one) => one.playState === "running" && one.effect?.target).slice(0, 500),
);
const trailsOff = (text) => text.length < 60 && /(…|\.{3})$/.test(text);
const textWithin = (el) => tidy(el instanceof HTMLElement ? getter(HTMLElement, "innerText")(el) : rawTextOf(el), 200);

/** Whether an endless animation is that of a spinner or a skeleton, and not of a logo or a live dot. */
function showsWaiting(animation) {
  const el = animation.effect.target;
  const { iterations, duration } = animation.effect.getTiming();
  if (iterations !== Infinity) return false;
  const names = [el, parentOf(el)].filter(Boolean).map(labelsOf).join(" ");
  if (/logo|brand|decor/i.test(`${names} ${attr(el, "alt")}`) && !/loader|loading/i.test(names)) return false;
  const { width, height } = boxOf(el);
  const turns = animation.effect.getKeyframes().some((frame) => /360deg|359deg|1turn/.test(`${frame.transform} ${frame.rotate}`));
  // The stripes or the sheen of a bar that shows a value.
  if (!turns && Number(attr(closest(el, "[role=progressbar]") ?? el, "aria-valuenow")) > 0) return false;
  if (duration <= 4000 && BUSY_NAME.test(names)) return true;
  if (/pulse|shimmer|skeleton/i.test(animation.animationName ?? "")) return width > 60 && width > 2 * height && !hasWords(rawTextOf(el)) && !is(el, PAINTED_TAGS);
  return turns && duration <= 2500 && (Boolean(animation.effect.pseudoElement) || Math.max(width, height) <= 140);
}

function isMovedByScript(el) {
  let moving = false;
  const take = () => (moving = true);
  el.addEventListener("appwalker:moving", take);
  el.dispatchEvent(new CustomEvent("appwalker:moves", { composed: true }));
  el.removeEventListener("appwalker:moving", take);
  return moving;
}

/** Whether nothing moves it, and it is of a kind that shows waiting only by moving. */
function standsStill(el) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches || is(el, "progress, [aria-busy=true]") || /skeleton/i.test(labelsOf(el))) return false;
  if (runningAnimations().some((one) => one.effect.getTiming().iterations === Infinity && isInside(one.effect.target, el))) return false;
  const parts = [el, ...all(el, "*").slice(0, 50)];
  const isFilm = (part) => is(part, "img[src*='.gif' i], img[src^='data:image/gif'], video, animate, animateTransform, animateMotion") || (is(part, "img") && BUSY_NAME.test(attr(part, "src") ?? ""));
  const hasPicture = (part) => [null, "::before", "::after"].some((pseudo) => getComputedStyle(part, pseudo).backgroundImage.includes("url("));
  return !parts.some((part) => isFilm(part) || hasPicture(part)) && !BARE_BUSY_TEXT.test(textWithin(el)) && !trailsOff(textWithin(el)) && !isMovedByScript(el);
}

/** A spinner that no CSS animation turns: a GIF, an SVG that animates itself, one that a script moves, or a still shape. */
function isStillSpinner(el) {
  if (tagOf(el) === "img") return /(spinner|loader|loading)[^/]*\.(gif|svg)/i.test(attr(el, "src") ?? "") && !is(el, "[data-src]") && boxOf(el).width <= 200;
  if (!BUSY_NAME.test(labelsOf(el)) || all(el, SEMANTIC).length) return false;
  if (all(el, "animate, animateTransform").length) return true;
  const text = textWithin(el);
  if (text) return (BARE_BUSY_TEXT.test(text) || trailsOff(text)) && !closest(el, "td, a[href]") && BUSY_NOTE_NAME.test(labelsOf(el));
  const style = styleOf(el);
  const drawn = parseFloat(style.borderTopWidth) > 1 || style.backgroundImage !== "none" || (/skeleton/i.test(labelsOf(el)) && alphaOf(style.backgroundColor) > 0);
  return PLAIN_BUSY_NAME.test(labelsOf(el)) && (drawn || (boxOf(el).width <= 200 && isMovedByScript(el)));
}

function saysItWaits({ el, text, pieces }) {
  if (text.length > 200 || isCodeSample(el) || closest(pieces[0].el, "a[href], label, th")) return false;
  const line = tidy(text);
  return BUSY_TEXT.test(line) || (/^loading( \w+){0,2}$/i.test(line) && !/complete|done|finished|failed/i.test(line) && isLive(pieces[0].el) && !rowOf(el));
}

function headingAbove(el) {
  const holder = closest(el, (at) => firstHeadings().has(at));
  const earlier = headings().findLast((one) => !frameOf(one) && one.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING);
  const first = headings().find((one) => !frameOf(one));
  return [firstHeadings().get(holder), earlier, first].filter(Boolean).map((one) => contentName(one)).join(" | ");
}

/** Whether it stands in a layer on top of a part of the page that has text. */
function liesOverContent(el) {
  const layer = closest(el, (at) => styleOf(at).position === "absolute" && boxOf(at).width > 80);
  if (!layer || boxOf(layer).width * boxOf(layer).height > innerWidth * innerHeight * 0.7) return false;
  return pageText().pieces.some((piece) => crossing(boxOf(piece.el), boxOf(layer)) && !isInside(piece.el, layer));
}

function spinnerSpots() {
  const animated = new Map(runningAnimations().filter(showsWaiting).map((one) => [one.effect.target, one]));
  const worded = [...pageText().lines.values()].filter(saysItWaits).map((line) => (line.pieces.length === 1 ? line.pieces[0].el : line.el));
  const buttons = pageText().pieces.filter(({ el, text }) => text.length < 80 && is(el, "button") && BUSY_TEXT.test(text.trim())).map(({ el }) => el);
  const lists = matching("select").slice(0, 100).filter((el) => el.length === 1 && BUSY_TEXT.test(el.options[0].label));
  const still = matching(BUSY_CLASSES).slice(0, 300).filter((el) => isVisible(el) && isStillSpinner(el));
  // A region that forgot to lower its flag, and shows its content, keeps nobody waiting.
  const marked = matching(BUSY_ROLES).slice(0, 100).filter((el) => !is(el, "[aria-busy]") || is(el, BUTTON) || !textWithin(el) || trailsOff(textWithin(el))).filter((el) => !all(el, "[style*=width]").length);
  const signs = [...new Set([...marked, ...animated.keys(), ...still, ...worded, ...buttons, ...lists])].filter(isVisible).slice(0, 80);
  // A wheel and its caption, or the bars of one skeleton, are one spinner.
  const kept = [];
  const waiting = new Set();
  const told = new Set([...animated.keys(), ...worded, ...buttons, ...lists]);
  for (const el of signs) {
    const isPartOf = (other) => isInside(el, other) || isInside(other, el) || (parentOf(el) === parentOf(other) && textWithin(parentOf(el)).length < 60);
    if (!kept.some(isPartOf)) kept.push(el);
    if (told.has(el) || !standsStill(el)) waiting.add(kept.find(isPartOf));
  }
  const loadedAt = performance.getEntriesByType("navigation")[0]?.loadEventEnd || Infinity;
  return fewOf([...waiting, ...kept.filter((el) => !waiting.has(el))].map((el) => ({ el }))).map(({ el }) => {
    const holder = parentOf(el) ?? el;
    // The title of a card says what is to come, and not what is going on.
    const beside = all(holder, HEADING).slice(0, 3).reduce((text, title) => text.replace(textWithin(title), ""), textWithin(holder));
    const startedAt = [...animated].find(([target]) => isInside(target, el))?.[1].startTime;
    return {
      ...spotOf(el, textWithin(el)),
      caption: tidy(attr(el, "aria-label") || (beside.length < 60 ? beside : "") || attr(el, "title") || attr(el, "alt"), 80),
      still: !waiting.has(el),
      in_button: Boolean(closest(el, BUTTON)),
      in_view: Boolean(crossing(drawnBox(el), new DOMRect(0, 0, innerWidth, innerHeight))),
      in_row: Boolean(closest(el, "tr, li")) && (rowOf(el)?.count ?? 0) > 1,
      from_load: (startedAt ?? Infinity) < loadedAt + 100,
      over_content: liesOverContent(el),
      exhibited: EXHIBIT_HEADING.test(headingAbove(el)),
    };
  });
}

/** A name for each sign in view that what a person came for is still on its way. */
reader.waitingSigns = () => {
  const signs = spinnerSpots().filter((one) => one.in_view && !one.still && !one.exhibited);
  const isEmpty = !pageText().pieces.length && !matching("input, button, img, canvas, video, iframe").some(isVisible);
  return isEmpty && !signs.length ? ["an empty page"] : signs.map((one) => one.selector);
};
