/**
 * The signs by which a person would know to drag, right-click, hold, hover, or press a key.
 *
 * @param {import("./reader.d.ts").Reader} reader
 */
export default function readGestures(reader) {
  const { HEADING, ROW, SEMANTIC, all, attr, boxOf, closest, contentName, is, isFrameworkRoot, isHeard, isInside, isVisible } = reader;
  const { listensTo, matching, parentOf, remembered, rowOf, says, signatureOf, styleOf, survey, tidy } = reader;
  const DRAGGED_CARDS = 2;
  const MAX_SHORTCUTS = 8;
  const POPUP = "[role=menu], [role=listbox], [role=tooltip]";
  const DRAGGABLE =
    "[draggable=true]:not(a, img), [aria-roledescription=sortable], [aria-roledescription=draggable], " +
    "[data-rfd-drag-handle-draggable-id], [data-rbd-drag-handle-draggable-id], .cdk-drag, .ui-sortable-handle";
  /** @type {Record<string, string>} */
  const KEYS = { ctrl: "Control", control: "Control", strg: "Control", "⌃": "Control", cmd: "Meta", command: "Meta", meta: "Meta", "⌘": "Meta", alt: "Alt", option: "Alt", "⌥": "Alt", shift: "Shift", "⇧": "Shift" };
  const CHORD = /^((?:(?:ctrl|control|strg|cmd|command|meta|alt|option|shift|[⌃⌘⌥⇧])[\s+-]*)*)([a-z\d/?.,]|f\d\d?)$/i;
  const TEXT_EDITING = /^(Control|Meta)\+[acvxyz]$/;

  // biome-ignore lint/performance/useDomNodeTextContent: scripts and hidden text are no sign
  const pageSays = remembered((/** @type {string} */ meaning) => says(meaning, (document.body?.innerText ?? "").slice(0, 20000)));
  const isRecord = (/** @type {Element} */ el) => Boolean(closest(el, `${ROW}, [data-id], [data-key]`)) || (rowOf(el)?.el === el && !is(el, SEMANTIC));
  const hasHiddenMenu = remembered(() => matching("[role=menu], [class*=context i][class*=menu i], [id*=context i]").some((el) => !isVisible(el)));

  /** @param {Element} el */
  function invitesRightClick(el) {
    if (closest(el, POPUP)) return false;
    const hasMenu = is(el, "[aria-haspopup], [data-state=closed]") || styleOf(el).cursor === "context-menu";
    return hasMenu || isRecord(el) || hasHiddenMenu() || pageSays("right_click_hint");
  }

  /** @param {Element} el */
  function invitesHover(el) {
    if (closest(el, `${POPUP}, [role=tablist], label`) && !is(el, "[aria-haspopup]")) return false;
    const hides = (/** @type {Element | null} */ one) => one && !isVisible(one) && !is(one, "script, style, template, input, select") && (tidy(one.textContent) || all(one, SEMANTIC).length);
    if (styleOf(el).cursor === "help" || [el.nextElementSibling, ...all(el, "*").slice(0, 30)].some(hides)) return true;
    if (is(el, "a, button, [role=button]") && !closest(el, "nav, [role=menu], [role=menubar]")) return pageSays("hover_hint");
    const opens = is(el, "[aria-haspopup], [aria-expanded]") || Boolean(closest(el, "nav, [role=menubar]") && !is(el, "a[href]"));
    // A card that only listens for the pointer grows or glows. A row that listens for the mouse shows its actions.
    return opens || (isRecord(el) && listensTo(el, "mouseenter", "mouseover")) || pageSays("hover_hint");
  }

  const invitesHolding = (/** @type {Element} */ el) => says("hold_hint", `${tidy(contentName(el))} ${attr(el, "title")} ${attr(el, "aria-label")}`) || pageSays("long_press_hint");

  const draggables = remembered(() => {
    const grabs = (/** @type {Element | null} */ el) => el && /^(grab|move)$/.test(styleOf(el).cursor);
    const isCard = (/** @type {Element} */ el) => isVisible(el) && !is(el, "[role=slider], canvas") && !all(el, "[role=slider], canvas").length;
    const byCursor = survey().elements.slice(0, 3000).filter((el) => rowOf(el) && grabs(el) && !grabs(parentOf(el)) && !closest(el, DRAGGABLE) && isHeard(el, "mousedown", "pointerdown"));
    return [...matching(DRAGGABLE), ...byCursor].slice(0, 300).filter(isCard);
  });

  /** Another list like the card's own, or else its neighbour. @param {Element} card */
  function dropFor(card) {
    const others = draggables().filter((el) => el !== card && !isInside(el, card) && !isInside(card, el));
    const holdsCards = (/** @type {Element} */ el) => others.filter((one) => isInside(one, el));
    let neighbour;
    for (let at = card, up = 0; up < 8; at = parentOf(at) ?? at, up++) {
      const parent = parentOf(at);
      if (!parent || is(at, "main, body")) break;
      const alike = [...parent.children].filter((el) => signatureOf(el) === signatureOf(at) && isVisible(el));
      const index = alike.indexOf(at);
      const near = [alike[index + 1], alike[index - 1]].filter(Boolean);
      const isList = neighbour || holdsCards(at).length || boxOf(at).height > boxOf(card).height + 24;
      const isBeside = (/** @type {Element} */ el) => Math.abs(boxOf(el).top - boxOf(at).top) < 8 && Math.abs(boxOf(el).width - boxOf(at).width) < 8;
      const list = isList && near.find((el) => isBeside(el) || (holdsCards(el).length && all(el, HEADING).length && holdsCards(at).length));
      if (list) {
        const zone = all(list, "[data-rfd-droppable-id], [data-rbd-droppable-id], ul, ol")[0];
        return { el: holdsCards(list)[0] ?? zone ?? list, title: tidy(all(list, HEADING)[0]?.textContent ?? contentName(list), 40) };
      }
      if (!holdsCards(at).length) neighbour ??= near.map((el) => (others.includes(el) ? el : holdsCards(el)[0])).find(Boolean);
    }
    return neighbour ? { el: neighbour, title: "" } : null;
  }

  const dragged = remembered(() => draggables().slice(0, 20).filter(dropFor).slice(0, DRAGGED_CARDS));

  /** A card may have the role of a button only so that the keyboard can move it. @param {Element} el */
  function isOnlyDragged(el) {
    const takesClicks = (/** @type {Element | null} */ one) => one && listensTo(one, "click") && !isFrameworkRoot(one) && (one === el || !is(one, SEMANTIC));
    return draggables().includes(el) && !is(el, "a[href]") && ![el, parentOf(el), ...all(el, "*").slice(0, 30)].some(takesClicks);
  }

  /** As Playwright names it. @param {string} text */
  function chordOf(text) {
    const [, held, key] = text.trim().match(CHORD) ?? [];
    const modifiers = (held?.toLowerCase().match(/[a-z]+|[⌃⌘⌥⇧]/g) ?? []).map((name) => KEYS[name]);
    const chord = key && modifiers.every(Boolean) ? [...modifiers, key.length > 1 ? key.toUpperCase() : key.toLowerCase()].join("+") : "";
    return TEXT_EDITING.test(chord) ? "" : chord;
  }

  /** The keys that stand in a line with this one, joined by nothing or by a plus. @param {Element} first */
  function keysFrom(first) {
    const keys = [first];
    for (let node = first.nextSibling; node; node = node.nextSibling) {
      if (node instanceof Element && is(node, "kbd")) keys.push(node);
      else if (!/^[\s+-]*$/.test(node.textContent ?? "")) break;
    }
    return keys;
  }

  /** By the element that shows each: its keys, and what the page says that they do. */
  const shortcuts = remembered(() => {
    /** @type {Map<Element, { keys: string, about: string }>} */
    const found = new Map();
    if (!listensTo(document, "keydown", "keyup", "keypress") && !(document.body && listensTo(document.body, "keydown"))) return found;
    const plainChords = matching("span, small, code").slice(0, 2000).filter((el) => !el.firstElementChild && /^\s*(ctrl|cmd|alt|[⌘⌥])\W*\w\s*$/i.test(el.textContent ?? ""));
    const taken = new Set();
    for (const el of [...matching("kbd"), ...plainChords].slice(0, 100)) {
      if (taken.has(el) || closest(parentOf(el), "kbd") || !isVisible(el) || found.size >= MAX_SHORTCUTS) continue;
      const shown = keysFrom(el);
      for (const one of shown) taken.add(one);
      const keys = chordOf(shown.map((one) => contentName(one)).join(" "));
      const wordsIn = (/** @type {Element} */ line) => tidy(shown.reduce((text, one) => text.replace(contentName(one), " "), contentName(line)).replace(/\s\+\s/g, " "));
      const line = closest(parentOf(el), (at) => /\p{L}{2}/u.test(wordsIn(at)) || all(at, "input").length);
      if (keys && ![...found.values()].some((one) => one.keys === keys)) found.set(el, { keys, about: line ? wordsIn(line) : "" });
    }
    return found;
  });

  return { dragged, dropFor, invitesHolding, invitesHover, invitesRightClick, isOnlyDragged, shortcuts };
}
