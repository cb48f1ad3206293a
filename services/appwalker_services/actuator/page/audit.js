// Measures a settled page for the checks that look at it (records/audit.py). It changes nothing, never
// scrolls, and leaves to diagnostics what a measurement means. It builds on the reader's functions.

const MAX_TEXT_PIECES = 4000;
const MAX_SPOTS = 12; // of each kind
const NO_TEXT_TAGS = /^(script|style|noscript|template|title|option|textarea|desc|iframe|canvas|video|audio|object)$/;
const CODE_NAME = /(^|[\s_-])(code|codeblock|highlight|hljs|syntax|json|yaml|terminal|snippet|diff|markdown-source)($|[\s_-])|language-/i;
const PAINTED_TAGS = "img, svg, canvas, video, audio, iframe, frame, embed, object, input, select, textarea, button, progress, meter";
const OUTLETS = "main, [role=main], #main, #content, #view, #outlet, #page, #app, #root, .content, .main, [ng-view], [ui-view]";

const drawnParent = (el) => el.assignedSlot ?? parentOf(el);
const labelsOf = (el) => `${attr(el, "id") ?? ""} ${attr(el, "class") ?? ""}`;
const hasWords = (text) => /[\p{L}\p{N}]/u.test(text);

/** A test of an element that also holds for all that is inside it. */
function inherited(test) {
  const holds = remembered((el) => test(el) || (Boolean(drawnParent(el)) && holds(drawnParent(el))));
  return holds;
}

const isCodeSample = inherited(
  (el) =>
    is(el, `pre, code, kbd, samp, var, tt, xmp, [contenteditable]:not([contenteditable=false]), [role=log], ${CODE_EDITOR}`) ||
    (!is(el, "html, body, main") && CODE_NAME.test(attr(el, "class") ?? "") && /mono|courier|consol/i.test(styleOf(el).fontFamily)),
);
const isInControl = inherited((el) => is(el, "a[href], button, summary, select, [role=button], [role=tab], [role=menuitem]"));
const isInHeading = inherited((el) => is(el, HEADING));

const lineHolderOf = remembered((el) => (/^(inline|contents|ruby)/.test(styleOf(el).display) && drawnParent(el) ? lineHolderOf(drawnParent(el)) : el));

/** The element in whose box a text node is seen, if it is seen. */
function holderOfText(node) {
  let el = parentOf(node);
  if (!el || NO_TEXT_TAGS.test(tagOf(el)) || is(el, "details:not([open])")) return null;
  if (parentNodeOf(node) === el && el.shadowRoot instanceof ShadowRoot) el = node.assignedSlot;
  else if (tagOf(el) === "slot" && el.assignedNodes().length) return null;
  while (el && styleOf(el).display === "contents") el = drawnParent(el);
  return el && isVisible(el) ? el : null;
}

/** The visible text nodes in document order, and the lines (blocks) that they make up. */
const pageText = remembered(() => {
  const found = { pieces: [], lines: new Map(), cutOff: false };
  const firstChildOf = getter(Node, "firstChild");
  const nextOf = getter(Node, "nextSibling");
  const measured = survey().cutOff && new Set(survey().elements);
  let line = null;
  const visit = (parent) => {
    for (let node = firstChildOf(parent); node && !found.cutOff; node = nextOf(node)) {
      if (node instanceof Text) take(node);
      else if (node instanceof Element) enter(node);
    }
  };
  const enter = (el) => {
    const tag = tagOf(el);
    if (NO_TEXT_TAGS.test(tag) || DEV_TOOLS.test(tag) || (measured && !measured.has(el))) return;
    if (tag === "br" && line) line.text += "\n";
    if (!firstChildOf(el) && !el.shadowRoot) return;
    if (!Element.prototype.checkVisibility.call(el) && styleOf(el).display !== "contents") return;
    if (el.shadowRoot instanceof ShadowRoot) visit(el.shadowRoot);
    visit(el);
  };
  const take = (node) => {
    const text = node.data.slice(0, 4000);
    if (!/\S/.test(text)) return void (line && (line.text += " "));
    const el = holderOfText(node);
    if (!el) return;
    const holder = lineHolderOf(el);
    if (!found.lines.has(holder)) found.lines.set(holder, { el: holder, text: "", pieces: [] });
    line = found.lines.get(holder);
    const piece = { node, el, text, line, offset: line.text.length };
    line.text += text;
    line.pieces.push(piece);
    found.cutOff = found.pieces.push(piece) >= MAX_TEXT_PIECES;
  };
  visit(document);
  return found;
});

/** Outside of rows, two elements with one tag path are two things if their classes say so. */
const spotShapeOf = (el) => patternOf(el) || hash([shapeOf(el), ...classesOf(el), ...classesOf(parentOf(el) ?? el)].join(" "));
const spotOf = (el, text) => ({ selector: selectorOf(el), shape: spotShapeOf(el), region: regionOf(el), text: tidy(text, 300) });

/** The first few, and of rows that are alike only two: a long table must not crowd out what follows it. */
function fewOf(items, keyOf = (item) => tagPath(item.el), limit = MAX_SPOTS) {
  const counts = new Map();
  const isEarly = (item) => {
    const key = `${keyOf(item)} ${patternOf(item.el) || selectorOf(item.el)}`;
    return counts.set(key, (counts.get(key) ?? 0) + 1).get(key) <= 2;
  };
  return items.slice(0, 400).filter(isEarly).slice(0, limit);
}

function devOverlayText() {
  const textIn = (root, selector) => {
    const parts = root ? [...root.querySelectorAll(selector)].filter((el) => el.checkVisibility()) : [];
    return tidy(parts.map((el) => el.innerText).join(" "), 1500);
  };
  const shadowOf = (tag) => [...document.querySelectorAll(tag)].map((el) => el.shadowRoot);
  const texts = [
    ...shadowOf("vite-error-overlay").map((root) => textIn(root, ".message, .file, .frame") || textIn(root, "div") || "Vite error"),
    // The same portal holds Next's badge, which is there all the time.
    ...shadowOf("nextjs-portal").map((root) => textIn(root, "[data-nextjs-dialog]")),
    ...[...document.querySelectorAll("iframe#webpack-dev-server-client-overlay, iframe#react-refresh-overlay, body > iframe[style*='2147483647']:not([src])")]
      .filter((frame) => frame.checkVisibility())
      .map((frame) => textIn(frame.contentDocument, "body"))
      .filter((text) => /error|fail|problem|rejection/i.test(text)),
  ];
  return texts.find(Boolean) ?? null;
}

/** What is drawn and is no text. A custom element may hold anything in a closed shadow root. */
function isPicture(el) {
  if (is(el, "html, body") || !isVisible(el)) return false;
  if (is(el, PAINTED_TAGS) || (tagOf(el).includes("-") && !el.shadowRoot && !childrenOf(el).length && boxOf(el).height > 8 && !/root|outlet|view/.test(tagOf(el)))) return true;
  return styleOf(el).backgroundImage.includes("url(") || ["::before", "::after"].some((part) => /^".+"$|^url/.test(getComputedStyle(el, part).content));
}

/** The main area, where a menu is all that the page shows. */
function emptyOutlet(elements) {
  const isArea = (el) => !frameOf(el) && Element.prototype.checkVisibility.call(el);
  const isBare = (el) => isArea(el) && !pageText().pieces.some((piece) => isInside(piece.el, el));
  const areas = matching(OUTLETS).filter(isArea);
  // An app's root holds its menus too, and the outlet is then a part of it.
  const outlet = areas.find(isBare) ?? areas.flatMap((el) => all(el, "div, section").slice(0, 200)).findLast(isBare);
  const links = matching("a[href], button").filter((el) => frameOf(el) && isVisible(el));
  if (!outlet || links.length < 2 || elements.some((el) => !frameOf(el) && isPicture(el))) return null;
  // Some pages keep all that they have in a header or an aside, which is then their content.
  const framed = pageText().pieces.filter(({ el }) => regionOf(el) !== "contentinfo" && !isInControl(el));
  return framed.reduce((sum, { text }) => sum + text.trim().length, 0) < 200 ? selectorOf(outlet) : null;
}

function lacksAnchor() {
  const name = location.hash.slice(1);
  if (!name) return false;
  const names = [name, new URLSearchParams(`name=${name}`).get("name")].map((one) => quoted(one.replace(/[\n\r\f]/g, " ")));
  return !matching(names.map((one) => `[id=${one}], a[name=${one}]`).join(", ")).length;
}

function audit({ elements }) {
  if (document.contentType === "text/plain") return { is_html: false, traces: traceSpots() };
  if (!/html/.test(document.contentType) || !document.documentElement) return { is_html: false };
  const { pieces, lines, cutOff } = pageText();
  const content = [...lines.values()].filter((line) => !frameOf(line.el));
  const prose = pieces.filter(({ el }) => !frameOf(el) && !isInControl(el) && !isInHeading(el) && !isCodeSample(el));
  const spinners = spinnerSpots();
  const painted = pieces.length + spinners.filter((one) => !one.still).length || elements.filter(isPicture).length;
  return {
    cut_off: cutOff || survey().cutOff,
    dev_overlay: devOverlayText(),
    text: content.slice(0, 200).map((line) => tidy(line.text, 600)).join("\n").slice(0, 2000).toWellFormed(),
    headings: headings().filter((el) => !frameOf(el)).slice(0, 8).map((el) => tidy(contentName(el))),
    prose_words: prose.reduce((sum, { text }) => sum + text.trim().split(/\s+/).length, 0),
    painted,
    empty_outlet: painted && !content.length && spinners.every((one) => one.still) ? emptyOutlet(elements) : null,
    anchor_missing: lacksAnchor(),
    odd_texts: oddTextSpots(),
    traces: traceSpots(),
    spinners,
    broken_images: brokenImageSpots(),
    backgrounds: failedBackgrounds(elements),
    overlaps: overlapSpots(),
    clips: clipSpots(),
    overflow: overflowSpot(elements),
  };
}
