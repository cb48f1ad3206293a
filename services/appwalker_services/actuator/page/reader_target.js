// Finds a step's control again, and a point at which the pointer can reach it.

const DISMISS = /^\W*(accept|agree|allow|got it|ok|okay|i understand|close|dismiss|skip|no,? thanks|not now|reject|decline|continue|akzeptieren|schließen|accepter|fermer|aceptar|cerrar)|^[×✕✖x]$/i;
const OVERLAY = `${DIALOG}, [popover], [role=menu], [role=listbox], [role=tooltip], [role=alert], [role=status]`;
const OVERLAY_NAME = /modal|dialog|dropdown|menu|popover|popup|picker|calendar|toast|snack|tour|cookie|consent|drawer|sidebar|suggest|tooltip/i;

let target = null;

const loosely = (name) => name.replace(/\s*[▲▼△▽▴▾↑↓⇅↕]\s*/g, "").replace(/\{\{unique\}\}|zq[a-z]{5}|[0-9a-f-]{8,}|\d+/gi, "#").toLowerCase();

/** By its selector, else by its place, else by its other selectors and its name. */
function find(step) {
  const shown = (el) => isVisible(faceOf(el));
  const label = step.target_label ?? "";
  const exact = (el) => nameOf(el) === label;
  const similar = (el) => loosely(nameOf(el)) === loosely(label);
  const selectors = [step.selector, ...(step.alternatives ?? [])].filter(Boolean);
  const selected = selectors.flatMap(select).filter(shown);
  // The label of a point is a model's word for what is drawn there.
  if (step.point) return step.selector ? selected[0] : controlAt(step.point);
  // No other row may stand in for the one with that text.
  if (step.selector?.includes(":has-text(")) return selected[0];
  if (step.spot && !select(step.selector ?? "").some(shown)) {
    // Had one of its like come or gone, a neighbour might stand in its place.
    const there = controlAt(step.spot);
    if (there && roleOf(there) === step.role && exact(there) && namesakesOf(there) === step.namesakes) return there;
  }
  if (!label) return selected[0];
  const byName = () => matching(step.role || !step.selector ? SEMANTIC : "*").filter((el) => (!step.role || roleOf(el) === step.role) && shown(el) && similar(el));
  const found = selected.find(exact) ?? (step.namesakes ? null : byName().findLast(exact)) ?? selected.find(similar);
  if (found) return found;
  // Another control with the same label is another control, unless they are rows of one list.
  const named = byName();
  const standIn = named.length === 1 && !step.namesakes ? named[0] : named.length && named.every((el) => patternOf(el) && patternOf(el) === patternOf(named[0])) && is(rowOf(named[0]).el, ROW) && named[0];
  if (standIn) return standIn;
  // The label may have changed with the data. Only a selector that names the control can vouch for it.
  const [first] = select(step.selector ?? "").filter(shown);
  const vouches = first && (/^(#[^ ]+|\[data-[^ ]+\]|\w+\[(name|href)=.*\])$/.test(step.selector) || (rowOf(first) && !inMenu(first) && !is(first, BUTTON)));
  return vouches ? first : undefined;
}

function freePoint(face, anyPart) {
  const rects = tagOf(face) === "area" ? [areaBox(face)] : [...Element.prototype.getClientRects.call(face), drawnBox(face)];
  let cover = null;
  for (const rect of rects) {
    const [left, top] = [Math.max(rect.left, 0), Math.max(rect.top, 0)];
    const [width, height] = [Math.min(rect.right, innerWidth) - left, Math.min(rect.bottom, innerHeight) - top];
    if (width < 1 || height < 1) continue;
    for (const [across, down] of [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.2], [0.5, 0.8], [0.2, 0.2], [0.8, 0.8]]) {
      const point = { x: left + width * across, y: top + height * down };
      const hit = elementAt(point.x, point.y);
      if (!hit) continue;
      // Inside a row or a card, another control is not the row.
      const inner = closest(hit, SEMANTIC);
      const onOther = !anyPart && inner && inner !== face && !is(face, `${SEMANTIC}, label`) && isInside(inner, face) && !closest(face, CODE_EDITOR);
      if ((isInside(hit, face) && !onOther) || closest(hit, "label")?.control === face) return { point };
      if (!onOther) cover ??= hit;
    }
  }
  return { cover };
}

function isOverlay(cover) {
  if (closest(cover, OVERLAY) || closest(cover, (el) => !isInside(target, el) && namesOf(el).some((name) => OVERLAY_NAME.test(name)) && tidy(rawTextOf(el)))) return true;
  const layer = closest(cover, isPinned);
  return Boolean(layer) && !isInside(target, layer) && (Boolean(openDialog()) || holdsControls(layer) || listensTo(layer, ...PRESS));
}

function isMeantCover(cover) {
  if (closest(target, (el) => styleOf(el).backfaceVisibility === "hidden" && styleOf(parentOf(el) ?? el).transformStyle === "preserve-3d")) return true;
  const takesClicks = (el) => is(el, "a[href], label, select, input[type=file]") || (listensTo(el, "handles") && !isFrameworkRoot(el));
  const shared = closest(cover, (el) => isInside(target, el));
  if (!shared || isPageSized(shared)) return false;
  // A control that lets the pointer through is greyed out, or the picture of what is around it.
  if (shared === cover) {
    const isDimmed = closest(target, (el) => styleOf(el).opacity < 0.8 || /blur|grayscale/.test(styleOf(el).filter));
    return styleOf(target).pointerEvents === "none" && Boolean(isDimmed || closest(cover, takesClicks));
  }
  const [layer, under] = [cover, target].map((el) => closest(el, (at) => parentOf(at) === shared));
  if (!layer || !under) return false;
  const isOnlyPicture = !listensTo(target, "handles") && [null, placeOf(layer)].includes(placeOf(target));
  const isNextCard = under !== target && signatureOf(layer) === signatureOf(under) && styleOf(under).position === "absolute" && holdsControls(layer);
  const showsOnHover = styleOf(layer).opacity === "0" && is(layer, "[class*='hover:opacity']") && holdsControls(layer) && !listensTo(target, "handles");
  const [box, whole] = [boxOf(layer), boxOf(shared)];
  const isVeil = box.width * box.height >= whole.width * whole.height * 0.9 && (alphaOf(styleOf(layer).backgroundColor) >= 0.2 || styleOf(layer).backdropFilter !== "none");
  const saysWhy = isVeil && isVisible(layer) && Boolean(tidy(rawTextOf(layer)));
  return (takesClicks(layer) && isOnlyPicture) || isNextCard || showsOnHover || saysWhy || Boolean(closest(shared, isCollapsedFrame));
}

/** It would be as large as its picture, which did not load, so what is placed on it lies in a heap. */
function isCollapsedFrame(el) {
  if (styleOf(el).position !== "relative" || boxOf(el).height > 60) return false;
  return all(el, "img[src]").some((image) => image.complete && !image.naturalWidth && boxOf(image).height >= boxOf(el).height - 10);
}

/** The button that gets a banner or a tour out of the way. */
function dismisserOf(cover) {
  const layer = closest(cover, isPinned);
  const buttons = [layer, openDialog()].filter(Boolean).flatMap((el) => all(el, BUTTON));
  return buttons.find((button) => isVisible(button) && DISMISS.test(nameOf(button)));
}

/** What could act on a click: a handler on it, in it, around it or on its form, else one for the whole page. */
function handlerOf(el) {
  const isForPage = (at) => at !== el && (isFrameworkRoot(at) || isPageSized(at) || all(at, "main").length > 0);
  const handles = (at) => listensTo(at, "handles") && !isForPage(at);
  const form = el.form && el.type === "submit" && listensTo(el.form, "submit") ? el.form : null;
  // A component's stub is there to keep the click from the card around it.
  const isStub = listensTo(el, "click") && listensTo(el, "reactive") && !handles(el);
  const owner = (isStub ? null : closest(el, handles)) ?? form ?? all(el, "*").slice(0, 20).find(handles);
  if (owner) return listensTo(owner, "reactive") ? "reactive" : "plain";
  if (!isHeard(el, "handles")) return "none";
  if (is(el, COMMANDS.join(", "))) return "plain";
  // Under such a root each handler is known, and the document's listeners only close what is open.
  return isFrameworkRoot(document) || closest(el, isFrameworkRoot) ? "none" : "page";
}

const INERT_ATTRIBUTE = /^(href|class|id|title|rel|role|style|tabindex|lang|hreflang|dir|aria-.*|data-(tooltip|test|v-).*)$/;
const isPlainLink = (el) => is(el, "a[href]") && /^(none|page)$/.test(handlerOf(el)) && !matching("base[target]").length && [...attributesOf(el)].every(({ name }) => INERT_ATTRIBUTE.test(name));

function invitationOf(el) {
  const { cursor } = styleOf(el);
  if (/grab|move|resize/.test(cursor) || is(el, "[draggable=true], [aria-roledescription=sortable], [aria-roledescription=draggable]")) return "drag";
  const isTip = (one) => one && styleOf(one).position === "absolute" && !isVisible(one) && tidy(rawTextOf(one)) && !holdsControls(one);
  if (cursor === "help" || (tidy(rawTextOf(el)).length < 2 && isTip(el.nextElementSibling))) return "hover";
  // The arrow is every button's cursor by default. It says something only where the others show a hand.
  const buttons = () => matching("button:enabled").slice(0, 60);
  const standsOut = cursor === "default" && buttons().filter((one) => styleOf(one).cursor === "pointer").length * 2 > buttons().length;
  return standsOut || /not-allowed|wait|progress/.test(cursor) ? "nothing" : "click";
}

const hasTimers = () => !matchMedia("(scripting: none)").matches && origin !== "null";
const afterFrame = () => hasTimers() && new Promise((done) => (requestAnimationFrame(() => done()), setTimeout(done, 60)));

/** In a frame the target is always scrolled to, since the frame itself may be out of view. */
async function aim(inFrame, hovering, offset) {
  let found = {};
  let scrolled = false;
  let inFlow = null; // a cover that scrolls with the target is to blame, not the bar that both have slid under
  for (const block of [inFrame ? "center" : null, "center", "end", "start"]) {
    const face = faceOf(target);
    if (block) {
      const { x, y } = rectOf(face);
      dispatchEvent(new CustomEvent("appwalker:scrolls"));
      Element.prototype.scrollIntoView.call(tagOf(face) === "area" ? imageOfArea(face) : isUnboxed(face) ? (face.firstElementChild ?? boxedAround(face)) : face, { block, inline: "nearest", behavior: "instant" });
      await afterFrame(); // let the scroll event pass, so that it is not taken for the action's effect
      if (rectOf(face).x !== x || rectOf(face).y !== y) {
        scrolled = true;
        await afterFrame(); // intersection observers are told after the frame
      }
      memories = new Map();
    }
    found = offset ? givenPoint(target, offset) : freePoint(face, hovering);
    if (found.point) break;
    const bar = closest(found.cover, (el) => /fixed|sticky/.test(styleOf(el).position));
    if (found.cover && (!bar || isInside(target, bar))) inFlow = found.cover;
  }
  const { point = null } = found;
  const cover = point ? null : (inFlow ?? found.cover);
  const dismisser = cover && isOverlay(cover) && dismisserOf(cover);
  const own = listensTo(target, ...PRESS) || (target.form && target.type === "submit" && listensTo(target.form, "submit"));
  return {
    point,
    scrolled,
    box: drawnBox(faceOf(target)).toJSON(),
    dismisser: dismisser ? describe(dismisser) : null,
    reach: {
      covered_by: cover ? selectorOf(cover) : null,
      cover_text: cover && !isInside(target, cover) ? tidy(rawTextOf(cover), 80) : "",
      cover_is_overlay: Boolean(cover) && isOverlay(cover),
      cover_is_meant: Boolean(cover) && isMeantCover(cover),
      listener: own ? "own" : isHeard(target, ...PRESS) ? "delegated" : "none",
      handler: handlerOf(target),
      is_plain_link: isPlainLink(target),
      invites: invitationOf(target),
      styling: hash([target, parentOf(target), ...all(target, "*").slice(0, 5)].map((el) => el && `${attr(el, "class")} ${attr(el, "style")}`).join()),
    },
  };
}

function textBeside(holder, el) {
  const apart = `${BUTTON}, ${FIELD}, ${TOGGLE}, ul, ol, table, [role=menu], style, script, svg, [aria-hidden=true]`;
  const parts = { all: "", others: "" };
  const visit = (node, isOwn) => {
    if (parts.all.length > 400) return;
    if (node instanceof Text) {
      parts.all += node.data;
      if (!isOwn) parts.others += node.data;
    } else if (node instanceof Element && (node === holder || !is(node, apart)) && styleOf(node).display !== "none") {
      for (const child of drawnChildren(node)) visit(child, isOwn || node === el || node.control === el);
      if (!is(node, "b, i, em, mark, strong")) parts.all += " ";
    }
  };
  visit(holder, false);
  const hasButtons = all(holder, BUTTON).some((button) => button !== el);
  return /\p{L}{2}/u.test(hasButtons && is(el, `${TICK_INPUT}, ${TOGGLE}`) ? parts.all : parts.others) ? tidy(parts.all, 200) : "";
}

const likenessOf = remembered((el) => [nameOf(el), el.type, attr(el, "class"), attr(all(el, "svg, i")[0] ?? el, "class"), nameOf(el) ? "" : el.innerHTML].join());
const lookAlikesOf = (el) => matching(CSS.escape(tagOf(el))).slice(0, 600).filter((other) => other !== el && tagPath(other) === tagPath(el) && likenessOf(other) === likenessOf(el) && isVisible(faceOf(other)));

function recordOf(el) {
  const alike = isField(el) && !nameOf(el) && isTyped(el) ? [] : lookAlikesOf(el);
  const isAlone = (at) => !alike.some((other) => isInside(other, at)) && !is(at, `main, body, ${DIALOG}`);
  const row = closest(el, "li, tr, article, [role=row], [role=listitem]");
  const laysOutForm = row && el.form && !isInside(el.form, row) && !alike.length && !is(el, `${TICK_INPUT}, ${TOGGLE}, ${BUTTON}`);
  if (row && isAlone(row) && !(is(row, "article") && !alike.length) && !is(el, "[role=option], [role^=menuitem]")) return laysOutForm ? "" : textBeside(row, el);
  let holder = null;
  for (let at = el, up = 0; alike.length && at && up < 12 && isAlone(at); at = parentOf(at), up++) holder = at;
  return holder && holder !== el ? textBeside(holder, el) : "";
}

function nearbyOf(el) {
  for (let at = parentOf(el), up = 0; at && up < 4 && !is(at, `main, body, ${DIALOG}`); at = parentOf(at), up++) {
    const text = textBeside(at, el);
    if (text) return text.length < 200 && !all(at, `${ROW}, ${FIELD}`).some((one) => one !== el) && !all(at, "*").slice(0, 60).some((one) => rowOf(one)?.el === one && one.firstElementChild && textBeside(one, el)) ? text : "";
  }
  return "";
}

function peersOf(el) {
  const parent = parentOf(el);
  const line = parent && all(parent, SEMANTIC).length <= 1 ? parentOf(parent) : parent;
  const isLike = (other) => other !== el && tagPath(other) === tagPath(el) && classesOf(other)[0] === classesOf(el)[0];
  return line ? all(line, SEMANTIC).slice(0, 40).filter(isLike).slice(0, 16).map(nameOf) : [];
}

function isMenuEntry(el) {
  const menu = closest(el, "nav, [role=navigation], [role=menubar], [role=tablist]");
  if (!menu || !/\p{L}/u.test(nameOf(el)) || isField(el) || is(el, `${TOGGLE}, [aria-pressed]`)) return false;
  const entry = closest(el, "li");
  if (entry && all(entry, SEMANTIC).length && all(entry, SEMANTIC)[0] !== el) return false;
  return tagOf(el) === "a" || (!all(menu, "a[href]").length && all(menu, CSS.escape(tagOf(el))).filter((other) => tagPath(other) === tagPath(el)).length > 1);
}

function isAmongPageNumbers(el) {
  for (let at = parentOf(el), up = 0; at && up < 3 && /^\d+$/.test(nameOf(el)); at = parentOf(at), up++) {
    const numbers = tidy(contentName(at), 200).match(/\d+/g) ?? [];
    if (numbers.length < 2) continue;
    const usable = all(at, SEMANTIC).filter((one) => /^\d+$/.test(nameOf(one)) && !is(one, "[aria-current=page]"));
    return !/\p{L}/u.test(contentName(at)) && numbers.length === usable.length + 1 && numbers[0] === "1";
  }
  return false;
}

function partOf(el) {
  const head = closest(el, "th, [role=columnheader]");
  if (head && !isField(el) && !is(el, TOGGLE) && tidy(head.textContent) && !all(parentOf(head), "td").some((cell) => tidy(cell.textContent))) return "column";
  const pager = closest(el, "[class*=pagination i], [class*=paginator i], [class*=pager i], [aria-label*=agination]");
  if (pager && pager.textContent.trim().length < 300 && !all(pager, "tr").length) return "pager";
  if (isAmongPageNumbers(el)) return "pager";
  if (el.form && /^(submit|image)$/.test(el.type)) return "submit";
  if (!isField(el) && is(el, "summary, [aria-expanded], [aria-haspopup]:not([aria-haspopup=false])")) return "opener";
  if (closest(parentOf(el), "[role=menu], [role=listbox], [class*=dropdown-menu]") && !(placeOf(el) && isMenuEntry(el))) return "popup";
  if (closest(el, "search, [role=search]")) return "search";
  return isMenuEntry(el) ? "menu" : "";
}

const asideHeadingOf = (el) => (regionOf(el) === "complementary" ? headings().findLast((one) => isInside(one, frameOf(el).el) && one.compareDocumentPosition(el) & 4) : null);
const surroundingsOf = (el) => ({ part: partOf(el), section: tidy(asideHeadingOf(el)?.textContent, 80) || sectionOf(el), record: recordOf(el), peers: isField(el) && isTyped(el) ? [] : peersOf(el) });

/** The control, with as much of the page as the leash needs to judge it. */
function locate(step) {
  target = find(step) ?? null;
  if (!target) return null;
  // To choose from an open list is to set the dropdown that it belongs to.
  const judged = widgets.at(target)?.owner ?? target;
  const form = formOf(judged);
  const fields = form ? visibleFields().slice(0, 80).filter((el) => el !== judged && groupOf(el) === form) : [];
  const sender = form && isField(judged) && buttonsIn(form).find((button) => formOf(button) === form && submits(button, form));
  const dialog = openDialog();
  // A toggle that is pressed for its own sake may act at once, so it is judged as a button.
  const asButton = isToggle(target) && !/check$/.test(step.action_type) && { field: null };
  const asList = judged !== target && { widget: "listbox", obscured: isObscured(target), disabled: false };
  return {
    url: location.href,
    title: tidy(document.title),
    headings: headings().slice(0, 6).map((el) => ({ level: levelOf(el), text: tidy(contentName(el), 80) })),
    dialog: dialog ? dialogName(dialog) : "",
    dialog_text: dialog ? tidy(contentName(dialog), 400) : "",
    controls: [
      { ...describe(judged, ["click"]), ...surroundingsOf(judged), nearby: nearbyOf(judged), ...asButton, ...asList },
      ...[...fields, sender].filter(Boolean).map((el) => ({ ...describe(el, []), ...surroundingsOf(el) })),
    ],
    forms: formsOf([judged]),
    offset: step.point && !step.selector ? offsetIn(target, step.point) : null,
  };
}

function changed(el) {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

const parts = widgetParts(lent, widgets, (el) => (target = el));

const reader = {
  observe,
  inspect: (sheets) => ({ page: observe(sheets), audit: reader.audit() }),
  glance: () => ({ url: location.href, ...outline() }),
  collections: collectionsInFull,
  locate,
  aim,
  afterFrame,
  rowsWith,
  translate: translatePage,
  url: () => location.href,
  element: (selector) => select(selector)[0] ?? null,
  isChecked: () => (touch(target), isChecked(target)),
  text: () => survey().roots.map((root) => (root.body ? root.body.innerText : [...root.children].map((el) => (is(el, "style, script") ? "" : el.innerText)).join("\n"))).join("\n").slice(0, 200000).toWellFormed(),
  formState: () => ({ text: reader.text(), values: currentValues(), notices: noticesOf() }),
  audit: () => audit({ elements: survey().elements, selectorOf, shapeOf, isVisible, nameOf, regionOf, parentOf }),

  /** Focus the target, with its content selected so that typing replaces it. Says whether it took the focus. */
  focus(selectAll) {
    if (isField(target)) touch(target);
    target.focus();
    if (selectAll && is(target, "input, textarea")) target.select();
    else if (selectAll) getSelection().selectAllChildren(target);
    return is(target, ":focus");
  },

  /** The first click may close a dialog, and the leash has not ruled on what lies beneath. */
  keepSecondClick() {
    const meant = target;
    const guard = (event) => {
      if (event.detail !== 2) return;
      removeEventListener("click", guard, true);
      if (event.composedPath().includes(meant)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    addEventListener("click", guard, true);
  },

  blur() {
    const field = visibleFields().find((el) => is(el, ":focus"));
    field?.blur();
    return Boolean(field);
  },

  /** Pickers and sliders are drawn by the browser, outside the page, where no input event reaches. */
  setValue(value) {
    reader.focus(false);
    target.value = value;
    changed(target);
  },

  setFile(name, type, base64) {
    const files = new DataTransfer();
    files.items.add(new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], name, { type }));
    target.files = files.files;
    changed(target);
  },

  choose(label) {
    const options = [...target.options].filter((one) => !one.disabled);
    const option = label === null ? options.find((one) => one.value && !one.selected) : options.find((one) => tidy(one.label || one.value) === label) ?? options.find((one) => one.value === label);
    if (!option) return false;
    reader.focus(false);
    option.selected = true;
    changed(target);
    return true;
  },

  /** Calls one of `widgetParts`. */
  widget: (name, ...args) => parts[name](...args),
  beginWidget() {
    // The leash asks a list what is chosen now, and any other field what the page put there.
    if (!/^(select|combobox)$/.test(kindOf(target))) touch(target);
    return parts.begin(target);
  },

  /** Where the target is to be dropped: on the given element, or else on the likeliest. */
  drop(selector) {
    const given = selector && select(selector).find(isVisible);
    const usual = gestureSigns.dropFor(target);
    const el = selector ? given : usual?.el;
    return el ? { selector: selectorOf(el), title: el === usual?.el ? usual.title : tidy(contentName(el), 40), text: tidy(contentName(el), 80), box: rectOf(el).toJSON() } : null;
  },

  /** Scroll an element into view, and give its box. */
  async show(selector) {
    const [el] = select(selector);
    if (!el) return null;
    const box = rectOf(el);
    if (box.top < 0 || box.bottom > innerHeight) {
      Element.prototype.scrollIntoView.call(el, { block: box.height > innerHeight ? "nearest" : "center", behavior: "instant" });
      await afterFrame();
    }
    return rectOf(el).toJSON();
  },

  /** Where the content of a frame starts. */
  offset(selector) {
    const [el] = select(selector);
    const inset = (side) => parseFloat(styleOf(el)[`padding${side}`]) + el[`client${side}`];
    return el ? { x: rectOf(el).left + inset("Left"), y: rectOf(el).top + inset("Top") } : { x: 0, y: 0 };
  },

  async scrollToEnd(whole) {
    const el = whole ? document.scrollingElement : target;
    // In strides, so that what loads on coming into view does come into view.
    for (let stride = 0; stride < 8 && el.scrollTop + el.clientHeight < el.scrollHeight - 1; stride++) {
      el.scrollBy({ top: Math.max(el.clientHeight, (el.scrollHeight - el.scrollTop) / (8 - stride)), behavior: "instant" });
      await afterFrame();
    }
    await afterFrame();
  },

  storage: () => ({ origin: location.origin, local: { ...localStorage }, session: { ...sessionStorage } }),
};

globalThis.reader = (name, ...args) => {
  memories = new Map();
  return reader[name](...args);
};
