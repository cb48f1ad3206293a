// The structure around a control: the frame that pages share, headings, dialogs, and repeated rows.

const REGIONS = [
  ["navigation", "nav, [role=navigation], [role=menubar]", /^(main-|site-|app-|top-?)?(nav|navbar|navigation|menu)$/i],
  ["banner", "header, [role=banner]", /^(main-|site-|app-)(header|bar)$|^top-?bar$|^header$/i],
  ["contentinfo", "footer, [role=contentinfo]", /^(main-|site-|app-)?footer$/i],
  ["complementary", "aside, [role=complementary]", /^(main-|site-|app-)?side-?(bar|nav)$/i],
];
const CONTENT = "main, [role=main], article, section, dialog, [role=dialog], form, table";
const DIALOG = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";
const HEADING = "h1, h2, h3, h4, h5, h6, [role=heading]";
const ROW = "li, tr, article, [role=row], [role=listitem], [role=option]";
const NOTICE = /cookie|consent|gdpr/i;

const namesOf = remembered((el) => [attr(el, "id") ?? "", ...classesOf(el)]);

/** The outermost part of the pages' shared frame that holds the element, if any does. */
const frameOf = remembered((el) => {
  const parent = parentOf(el);
  if (!parent || el === document.body) return null;
  const outer = frameOf(parent);
  if (outer) return outer;
  if (namesOf(el).some((name) => NOTICE.test(name)) && /fixed|sticky/.test(styleOf(el).position)) return { el, region: "notice" };
  const found = REGIONS.find(([, selector, names]) => is(el, selector) || namesOf(el).some((name) => names.test(name)));
  return found && !closest(parent, CONTENT) && !all(el, "main").length ? { el, region: found[0] } : null;
});
const regionOf = (el) => frameOf(el)?.region ?? "";

const tagPath = remembered((el) => (parentOf(el) ? `${tagPath(parentOf(el))}>` : "") + tagOf(el));
const signatureOf = (el) => `${tagOf(el)}.${is(el, ROW) ? "" : (classesOf(el)[0] ?? "")}`;

const siblingCounts = remembered((parent) => {
  const counts = new Map();
  const children = [...(parent instanceof Element ? childrenOf(parent) : parent.children)];
  for (const child of children.slice(0, 300)) {
    if (Element.prototype.checkVisibility.call(child)) counts.set(signatureOf(child), (counts.get(signatureOf(child)) ?? 0) + 1);
  }
  return counts;
});

/** The repeated row or card that holds the element: of its ancestors, the one with most look-alikes. */
const rowOf = remembered((el) => {
  const parent = parentOf(el);
  if (!parent || parent === document.documentElement) return null;
  const outer = rowOf(parent);
  const count = siblingCounts(parentNodeOf(el)).get(signatureOf(el)) ?? 0;
  const enough = is(el, ROW) ? 1 : classesOf(el).length ? 2 : 3;
  const repeats = count >= enough && !is(el, "td, th, main, form, nav, header, footer, tbody, thead tr") && !(count === 1 && is(el, "article"));
  if (!repeats) return outer;
  // A table's row stays the row, however many buttons one of its cells has.
  const outerWins = outer && (is(outer.el, "tr") ? count < 8 : outer.count >= count && !(is(el, ROW) && !is(outer.el, ROW) && outer.count < 5));
  return outerWins ? outer : { el, count };
});

/** Equal for the same part of each row, and free of the row's own position. */
function patternOf(el) {
  const row = rowOf(el)?.el;
  if (!row) return "";
  let inner = "";
  for (let at = el; at !== row; at = parentOf(at)) inner += `<${tagOf(at)}${positions(parentNodeOf(at)).found.get(at)}`;
  const list = parentOf(row);
  return hash(`${tagPath(row)} ${isStable(attr(list, "id")) ? attr(list, "id") : ""} ${inner}`);
}

const shapeOf = (el) => patternOf(el) || hash(tagPath(el) + (isStable(attr(el, "id")) ? attr(el, "id") : ""));
const variantOf = remembered((row) => {
  const parts = [row, ...all(row, "*").slice(0, 60)].map((el) => [tagOf(el), ...classesOf(el)].join("."));
  return hash([...new Set(parts)].sort().join(" "));
});
const rowTextOf = remembered((row) => tidy(contentName(row), 80));

const inPager = (el) => Boolean(closest(el, "[class*=pagination], [class*=pager], [aria-label*=agination]"));
const inNav = (el) => !inPager(el) && Boolean(frameOf(el) || closest(el, "nav, [role=navigation], [role=menu], [role=menubar], [role=tablist], [role=toolbar]"));

/** A list of places, as opposed to a list of records. */
function inMenu(el) {
  const row = rowOf(el);
  if (inNav(el) || inPager(el)) return inNav(el);
  return Boolean(row) && row.count <= 24 && !is(row.el, "tr") && rowTextOf(row.el).length <= nameOf(el).length + 2;
}

const headings = remembered(() => matching(HEADING).slice(0, 400).filter((el) => isVisible(el) || isForScreenReaders(el)));
const isForScreenReaders = (el) => tagOf(el) === "h1" && boxOf(el).width === 1 && el.checkVisibility({ visibilityProperty: true });
const levelOf = (heading) => Number(attr(heading, "aria-level") ?? tagOf(heading)[1]) || 2;
const firstHeadings = remembered(() => {
  const first = new Map();
  for (const heading of headings()) {
    if (frameOf(heading) && levelOf(heading) > 1) continue;
    for (let at = parentOf(heading); at && !first.has(at); at = parentOf(at)) {
      first.set(at, heading);
      if (is(at, DIALOG)) break;
    }
  }
  return first;
});

function sectionOf(el) {
  const row = rowOf(el);
  const isRecord = row && (row.count > 4 || is(row.el, ROW));
  const holder = closest(isRecord ? parentOf(row.el) : el, (at) => firstHeadings().has(at));
  return holder ? tidy(contentName(firstHeadings().get(holder)), 80) : "";
}

function dialogName(dialog) {
  const heading = all(dialog, HEADING).find(isVisible);
  return textOfIds(dialog, "aria-labelledby").slice(0, 80) || tidy(attr(dialog, "aria-label") || heading?.textContent, 80) || "dialog";
}

const isPinned = (el) => styleOf(el).position === "fixed" || is(el, "dialog[open], :popover-open");

/** What shuts off the rest of the page: a modal dialog, or a layer over the whole window. */
const veil = remembered(() => {
  const modal = matching("dialog:modal").pop();
  if (modal) return modal;
  const stack = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  const fills = (el) => boxOf(el).width >= innerWidth * 0.95 && boxOf(el).height >= innerHeight * 0.95;
  const at = stack.findIndex((el) => /fixed|absolute/.test(styleOf(el).position) && fills(el));
  // An app's own shell may fill the window too, but then nothing lies under it.
  const hidesSomething = at >= 0 && matching("a[href], button, input, h1").some((el) => isVisible(el) && !isInside(el, stack[at]) && isUnder(el, stack[at]));
  return hidesSomething ? stack[at] : null;
});

function isUnder(el, layer) {
  const box = drawnBox(el);
  const hit = elementAt(box.x + box.width / 2, box.y + box.height / 2);
  return Boolean(hit) && !isInside(hit, el) && (isInside(hit, layer) || closest(hit, isPinned) !== closest(el, isPinned));
}

function isObscured(el) {
  if (closest(el, "[inert]")) return true;
  const layer = veil();
  if (!layer) return styleOf(document.body).pointerEvents === "none" && styleOf(el).pointerEvents === "none";
  if (is(layer, "dialog")) return !isInside(el, layer);
  if (isUnder(el, layer)) return true;
  const box = drawnBox(el);
  const inView = elementAt(box.x + box.width / 2, box.y + box.height / 2);
  return !inView && !isInside(el, layer) && !closest(el, DIALOG);
}

const openDialog = remembered(() => {
  const named = matching(DIALOG).filter(isVisible).pop();
  if (named || !veil()) return named ?? null;
  const top = closest(elementAt(innerWidth / 2, innerHeight / 2), isPinned) ?? veil();
  return tidy(rawTextOf(top)) ? top : null;
});

function layoutOf() {
  const parts = new Set();
  for (const el of survey().elements.slice(0, 4000)) {
    if (parts.size >= 150) break;
    const parent = parentOf(el);
    if (!parent || frameOf(el) || el instanceof SVGElement || !Element.prototype.checkVisibility.call(el)) continue;
    parts.add(hash(`${signatureOf(parent)}>${signatureOf(el)}`).slice(0, 4));
  }
  return [...parts].sort();
}

function outline() {
  const dialog = openDialog();
  const LANDMARKS = "main, nav, aside, [role=main], [role=navigation], [role=complementary], [role=search]";
  const landmarks = matching(LANDMARKS).filter((el) => isVisible(el) && !rowOf(el) && !closest(el, "[class*=pagina], [aria-label*=agination]"));
  const inRecord = (el) => levelOf(el) > 1 && rowOf(el) && (rowOf(el).count > 2 || !is(rowOf(el).el, "section"));
  const own = headings().filter((el) => !inRecord(el) && !(dialog && isInside(el, dialog)) && !closest(el, "[role=alert], [role=status]"));
  return {
    landmarks: [...new Set(landmarks.map((el) => attr(el, "role") ?? tagOf(el)))].sort(),
    headings: own.slice(0, 20).map((el) => ({ level: levelOf(el), text: tidy(contentName(el), 80) })),
    dialog: dialog ? dialogName(dialog) : "",
    dialog_text: dialog ? tidy(contentName(dialog), 400) : "",
    layout: layoutOf(),
  };
}
