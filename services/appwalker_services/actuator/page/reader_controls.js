// Finds what a user can act on, also where no tag or role says so.

const MAX_CONTROLS = 1500;
const MAX_ROWS = 120; // of one repeated pattern, with their structure unlike the rest always kept
const ROLES = "button link tab menuitem menuitemcheckbox menuitemradio option switch checkbox radio treeitem".split(" ");
const SEMANTIC = `a[*|href], area[href], button, summary, input:not([type=hidden]), ${FIELD}, ${ROLES.map((role) => `[role=${role}]`).join(", ")}`;
const COMMANDS = "action act do cmd command click toggle bs-toggle href route nav tab open".split(" ").map((name) => `[data-${name}]`);
const SUGGESTIVE = `${COMMANDS.join(", ")}, [hx-get], [hx-post], [tabindex='0'], .btn, .button`;
const PRESS = ["click", "mousedown", "mouseup", "pointerdown", "pointerup"];
const HOVER = ["mouseover", "mouseenter", "pointerenter", "pointerover"];
const CURRENT = "[aria-current]:not([aria-current=false]), [aria-selected=true], [aria-pressed=true], [aria-checked=true], :checked, [data-state=active]";
const CURRENT_CLASS = /(^|[\s_-])(active|selected|current|on)($|\s)/i;

const isSemantic = remembered((el) => is(el, SEMANTIC));

/** Where a link leads, or null if it names no place. */
function placeOf(el) {
  const href = is(el, "a, area") ? rawHref(el)?.trim() : null;
  if (href == null || /^(#!?$|javascript:)/i.test(href) || (href === "" && isHeard(el, "click"))) return null;
  const url = URL.parse(href, document.baseURI)?.href;
  return url && url.length <= 4000 ? url : null;
}

// A framework's root listens to everything, which says nothing about any one element.
const isFrameworkRoot = (el) => [...(listeners().get(el) ?? [])].filter((type) => type !== "handles" && type !== "reactive").length > 12;
const isPageSized = (el) => is(el, "html, body") || (boxOf(el).width > innerWidth * 0.9 && boxOf(el).height > innerHeight * 0.9 && el !== veil());
const holdsControls = (el) => all(el, SEMANTIC).length > 0 || el.shadowRoot instanceof ShadowRoot;
const onlyWraps = (el) => all(el, SEMANTIC).some((inner) => tidy(rawTextOf(inner)) === tidy(rawTextOf(el)));
const startsPointer = (el) => styleOf(el).cursor === "pointer" && (!parentOf(el) || styleOf(parentOf(el)).cursor !== "pointer");

function revealRules(sheet, found = []) {
  let rules = [];
  try {
    rules = sheet.cssRules ?? sheet.styleSheet?.cssRules ?? [];
  } catch {
    return found; // a sheet from another origin
  }
  for (const rule of rules) {
    if (!(rule instanceof CSSStyleRule)) revealRules(rule, found);
    else if (/:(hover|focus|focus-within)[^,\w-]*[\s>+~][^,]*[\w\]*]/.test(rule.selectorText)) {
      const { display, visibility, opacity, maxHeight } = rule.style;
      if ((display && display !== "none") || visibility === "visible" || Number(opacity) > 0 || maxHeight) found.push(...rule.selectorText.split(/,(?![^(]*\))/));
    }
  }
  return found;
}
const rulesBySheet = new WeakMap();
// Reading a framework's sheet takes longer than all the rest, so the actuator remembers what each held.
let rulesByUrl = {};

function rulesOf(sheet) {
  if (!rulesBySheet.has(sheet)) rulesBySheet.set(sheet, sheet.href ? (rulesByUrl[sheet.href] ??= revealRules(sheet)) : revealRules(sheet));
  return rulesBySheet.get(sheet);
}

/** Elements that, by a style rule, show hidden controls when hovered or focused. */
const revealers = remembered(() => {
  const found = new Map();
  const mayBeControl = (el) => is(el, `${SEMANTIC}, ${SUGGESTIVE}`) || listensTo(el, "click") || startsPointer(el);
  const hidesControl = (el) => !isVisible(el) && (holdsControls(el) || [el, ...all(el, "*").slice(0, 20)].some(mayBeControl));
  for (const root of survey().roots) {
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) {
      for (const selector of rulesOf(sheet)) {
        const [, trigger, state, rest] = selector.match(/^(.*?):(hover|focus-within|focus)(?![\w-])(.*[\s>+~].*)$/) ?? [];
        try {
          for (const hidden of trigger ? all(root, trigger + rest).slice(0, MAX_ROWS).filter(hidesControl) : []) {
            let el = hidden.parentElement?.closest(trigger) ?? all(hidden.parentElement, trigger)[0];
            if (el && state === "focus-within") el = all(el, `${SEMANTIC}, [tabindex]`).find(isVisible) ?? el;
            if (el && found.get(el) !== "hover") found.set(el, state === "hover" ? "hover" : "focus");
          }
        } catch {
          // The rule was cut inside brackets.
        }
      }
    }
  }
  for (const hidden of matching("[class*='group-hover:']").filter(hidesControl)) found.set(hidden.closest(".group"), "hover");
  return found;
});

/** The element that holds a row's main text, where a user would aim. */
function mainPartOf(row) {
  const leaves = all(row, "*").filter((el) => !el.firstElementChild && isVisible(el) && !closest(el, SEMANTIC));
  return leaves.find((el) => tidy(el.textContent)) ?? row;
}

/** Gestures for the rows of a list whose ancestor listens on their behalf. */
const delegatedGestures = remembered(() => {
  const found = new Map();
  for (const row of matching(`${ROW}, [data-id], [data-key]`).slice(0, 300)) {
    if (!parentOf(row) || frameOf(row) || !isVisible(row)) continue;
    const near = [parentOf(row), parentOf(parentOf(row))].filter((el) => el && !isFrameworkRoot(el) && el !== document.body);
    const anywhere = (type) => closest(parentOf(row), (el) => listensTo(el, type) && !isFrameworkRoot(el)) || (listensTo(document, type) && !isFrameworkRoot(document));
    const gestures = [
      near.some((el) => listensTo(el, "click")) && !holdsControls(row) && "click",
      anywhere("dblclick") && "double_click",
      anywhere("contextmenu") && gestureSigns.invitesRightClick(row) && "right_click",
    ].filter(Boolean);
    if (gestures.length && !onlyWraps(row)) found.set(mainPartOf(row), gestures);
  }
  return found;
});

/** A toast listens so that it can be swiped away, or stay while it is read. */
const isToast = (el) => Boolean(closest(el, "[role=status], [role=alert], [aria-live=polite], [data-sonner-toaster], [class*=toast i], [class*=snackbar i]")) && Boolean(closest(el, isPinned));

/** A widget is set, and only opened for its own sake where that alone shows what it offers. */
function widgetGestures(el) {
  const { type, field } = widgets.at(el);
  if (type === "slider") return field.readonly ? [] : ["press"];
  return type === "listbox" || type === "dropdown" || (type === "calendar" && is(el, "button") && !nameOf(el)) ? ["click"] : [];
}

function keysOf(el) {
  const { type, field } = widgets.at(el) ?? {};
  return type === "slider" ? (field.value === field.max ? "Home" : "End") : (gestureSigns.shortcuts().get(el)?.keys ?? "");
}

function isClickable(el) {
  if (is(el, FIELD)) return !isTyped(el) || is(el, "select, [role=combobox]") ? isHeard(el, "change", "input", "click") || !el.form : false;
  if (gestureSigns.isOnlyDragged(el)) return false;
  if (isSemantic(el)) return true;
  if (is(el, "label") && (el.control || !listensTo(el, "click"))) return false;
  const own = listensTo(el, ...PRESS) && !isFrameworkRoot(el);
  if (!own && !is(el, SUGGESTIVE) && !(isVisible(el) && startsPointer(el))) return false;
  if (widgetFaces().has(el)) return false;
  if (isPageSized(el) || closest(parentOf(el), "a[href], button, summary, select, [role=button], [contenteditable=true]") || closest(el, CODE_EDITOR)) return false;
  if (holdsControls(el)) return (own || startsPointer(el)) && Boolean(rowOf(el)?.el === el || startsPointer(el)) && all(el, SEMANTIC).length < 6 && !onlyWraps(el);
  if (own) return startsPointer(el) || !all(el, "*").slice(0, 50).some((inner) => startsPointer(inner) || is(inner, `${SUGGESTIVE}, ${ROW}`));
  return is(el, ".btn, .button") || isHeard(el, ...PRESS);
}

/** The box that is drawn around a widget, with its arrow and its value, listens on the widget's behalf. */
const widgetFaces = remembered(() => {
  const found = new Set();
  for (const el of widgets.elements()) {
    const isTight = (at) => at && boxOf(at).height < drawnBox(faceOf(el)).height * 2 + 12 && fieldCount(at) <= 1 && !is(at, "tr, li");
    let face = el;
    for (let up = 0; up < 4 && isTight(parentOf(face)); up++) face = parentOf(face);
    if (face !== el && (is(el, "input") || widgets.at(el).type === "slider")) for (const part of [face, ...all(face, "*")]) found.add(part);
  }
  return found;
});

const isChart = (el) => all(el, "svg, canvas").some((one) => boxOf(one).height > 120);

function gesturesOf(el) {
  if (widgets.isPart(el)) return [];
  if (widgets.at(el)) return widgetGestures(el);
  if (gestureSigns.shortcuts().has(el)) return ["press"];
  const gestures = new Set(delegatedGestures().get(el));
  if (isClickable(el)) gestures.add("click");
  if (gestureSigns.dragged().includes(el)) gestures.add("drag");
  if (listeners().has(el) && !isFrameworkRoot(el) && !isPageSized(el) && !isField(el) && !widgetFaces().has(el)) {
    const delegates = Boolean(all(el, `${HEADING}, main, table`).length) && all(el, SEMANTIC).length > 3;
    if (listensTo(el, "dblclick") && !delegates && !isChart(el)) gestures.add("double_click");
    if (listensTo(el, "contextmenu") && !delegates && gestureSigns.invitesRightClick(el)) gestures.add("right_click");
    if (listensTo(el, ...HOVER) && !is(el, "canvas, svg *, [title], [data-original-title], [data-bs-original-title]") && gestureSigns.invitesHover(el)) gestures.add("hover");
    const holds = listensTo(el, "mousedown", "pointerdown", "touchstart") && listensTo(el, "mouseup", "pointerup") && !listensTo(el, "click");
    if (holds && !onlyWraps(el) && gestureSigns.invitesHolding(el)) gestures.add("long_press");
  }
  if (isField(el) && isTyped(el) && listensTo(el, "focus", "focusin")) gestures.add("focus");
  const mayLoadMore = listensTo(el, "scroll") ? !isFrameworkRoot(el) : listensTo(document, "intersect") && /auto|scroll/.test(styleOf(el).overflowY) && !is(el, "html, body") && !frameOf(el) && !fieldCount(el);
  if (mayLoadMore && el.scrollHeight > el.clientHeight + 50 && !widgets.elements().some((one) => widgets.at(one).type === "listbox" && isInside(one, el) && widgets.at(one).owner)) gestures.add("scroll");
  if (revealers().has(el)) gestures.add(revealers().get(el));
  return gestures.size && !isSemantic(el) && !startsPointer(el) && isToast(el) ? [] : [...gestures];
}

function isSelected(el) {
  const marked = (one) => is(one, CURRENT) || CURRENT_CLASS.test(attr(one, "class") ?? "");
  const parent = parentOf(el);
  return marked(el) || (Boolean(parent) && childrenOf(parent).length <= 2 && is(parent, "li, label") && marked(parent));
}

const isDisabled = (el) =>
  is(el, ":disabled") ||
  Boolean(closest(el, "[aria-disabled=true]")) ||
  [el, parentOf(el)].some((one) => one && /(^|[\s_-])disabled($|\s)/.test(attr(one, "class") ?? "")) ||
  (!veil() && styleOf(faceOf(el)).pointerEvents === "none" && !is(el, BUTTON) && !gestureSigns.shortcuts().has(el));

function describe(el, gestures = gesturesOf(el)) {
  const { x, y, width, height } = drawnBox(faceOf(el));
  const row = rowOf(el)?.el;
  const form = formOf(el);
  const dialog = openDialog() && isInside(el, openDialog()) ? openDialog() : closest(el, DIALOG);
  const href = placeOf(el);
  const text = isField(el) || !attr(el, "aria-label") ? "" : tidy(rawTextOf(el), 80);
  const alike = namesakesOf(el);
  return {
    selector: selectorOf(el),
    alternatives: alternativesOf(el),
    tag: tagOf(el),
    role: roleOf(el),
    name: nameOf(el),
    href,
    scheme_relative: Boolean(href) && /^\s*[/\\]{2}/.test(rawHref(el)),
    box: { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) },
    visible: isVisible(faceOf(el)),
    disabled: isDisabled(el),
    gestures,
    widget: widgets.at(el)?.type ?? (keysOf(el) ? "shortcut" : ""),
    keys: keysOf(el),
    guessed: !isSemantic(el) && !isField(el),
    wraps: holdsControls(el) && !el.shadowRoot && !widgets.at(el),
    placeholder: is(el, "a, area") && rawHref(el) !== null && !href,
    selected: isSelected(el),
    obscured: isObscured(faceOf(el)),
    text: text === nameOf(el) ? "" : text,
    hints: hintsOf(el),
    icon: iconOf(el),
    caption: alike || !nameOf(el) ? captionOf(el) : "",
    namesakes: alike,
    spot: pageCentreOf(el, alike),
    region: regionOf(el),
    in_menu: inMenu(el),
    in_nav: inNav(el),
    section: sectionOf(el),
    dialog: dialog ? dialogName(dialog) : "",
    shape: shapeOf(el),
    parent: parentOf(el) ? hash(barePath(parentOf(el))) : "",
    pattern: patternOf(el),
    posts: Boolean(el.form) && el.type === "submit",
    variant: row ? variantOf(row) : "",
    row_text: row ? rowTextOf(row) : "",
    form: form ? selectorOf(form) : "",
    submits: submits(el, form),
    field: isField(el) ? describeField(el) : null,
  };
}

const namesakes = remembered(() => {
  const counts = new Map();
  for (const el of matching(SEMANTIC).slice(0, MAX_CONTROLS).filter(isVisible)) {
    const key = `${roleOf(el)} ${nameOf(el)}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
});

const namesakesOf = (el) => Math.max(0, (namesakes().get(`${roleOf(el)} ${nameOf(el)}`) ?? 1) - 1);

const formsOf = (elements) => [...new Set(elements.map(formOf).filter(Boolean))].map(describeForm);

let observedControls = [];

/** With all of their rows, and with the controls of the last observation. */
function collectionsInFull() {
  collections.asked().inFull = true;
  return collectionsOf(observedControls.filter((el) => el.isConnected));
}

function observe(sheets) {
  rulesByUrl = { ...sheets };
  const found = [];
  const members = new Map();
  let cutOff = survey().cutOff;
  for (const el of survey().elements) {
    if (!Element.prototype.checkVisibility.call(el) && tagOf(el) !== "area" && !isField(el) && !isUnboxed(el)) continue;
    const gestures = gesturesOf(el);
    if ((!gestures.length && !isField(el)) || !isVisible(faceOf(el))) continue;
    if (isField(el) ? !visibleFields().includes(el) : !isSemantic(el) && !keysOf(el) && styleOf(el).pointerEvents === "none") continue;
    const kind = rowOf(el) && !frameOf(el) ? patternOf(el) + variantOf(rowOf(el).el) : null;
    members.set(kind, (members.get(kind) ?? 0) + 1);
    if (found.length >= MAX_CONTROLS || (kind && members.get(kind) > MAX_ROWS)) cutOff = true;
    else found.push([el, gestures]);
  }
  const page = document.scrollingElement;
  observedControls = found.map(([el]) => el);
  return {
    url: location.href,
    title: tidy(document.title),
    ...outline(),
    alerts: alertsOf(),
    controls: found.map(([el, gestures]) => describe(el, gestures)),
    forms: formsOf(found.map(([el]) => el)),
    collections: collectionsOf(observedControls),
    scrolls: Boolean(page) && page.scrollHeight > innerHeight + 50 && (listensTo(document, "scroll", "intersect") || matching("img[loading=lazy]").length > 0),
    scrolled: scrollX || scrollY ? { x: Math.round(scrollX), y: Math.round(scrollY) } : null,
    is_at_end: scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 2,
    canvases: canvasesInView(),
    is_reactive: found.filter(([el]) => listensTo(el, "reactive")).length * 4 > found.length,
    is_html: /html|svg/.test(document.contentType),
    cut_off: cutOff,
    sheets: Object.fromEntries(Object.entries(rulesByUrl).filter(([url]) => !(url in (sheets ?? {})))),
    frames: matching("iframe, frame").filter((el) => isVisible(el) && !isObscured(el)).map(selectorOf),
  };
}
