/**
 * Finds the tables, lists, cards and boards that hold a page's records.
 *
 * @typedef {"table" | "grid" | "list" | "cards" | "board"} Kind
 * @typedef {{ kind: Kind, el: Element, rows: Element[], heads: Element[] }} Found
 * @param {import("./reader.d.ts").Reader} reader
 * @param {import("./reader.d.ts").Widgets} widgets
 */
export default function readCollections(reader, widgets) {
  const { HEADING, ROW, SEMANTIC, all, attr, boxOf, byHolder, childrenOf, closest, frameOf, is, isInside, isTyped, isVisible } = reader;
  const { matching, nameOf, nativeFields, parentOf, remembered, siblingCounts, signatureOf, styleOf, survey, tidy } = reader;
  const MAX_ELEMENTS = 4000;
  const MAX_CELLS = 12;
  const MAX_CELLS_IN_FULL = 40;
  const CELL_CHARS = 80;
  const SAMPLED = 3;
  const LONGEST_MENU = 24;
  const TABLE = "table, [role=table], [role=grid], [role=treegrid]";
  const CELL = "td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]";
  const NO_RECORDS =
    "nav, svg, select, pre, p, label, button, [contenteditable], [role=navigation], [role=menu], [role=menubar], [role=tablist], " +
    "[role=toolbar], [role=listbox], [role=radiogroup], [role=tree], [role=alert], [role=status], [aria-live=polite]:is(section, ol)";

  // biome-ignore lint/performance/useDomNodeTextContent: only what is drawn, and in the lines in which it is drawn
  const drawnText = (/** @type {Element} */ el) => (el instanceof HTMLElement ? el.innerText : "");
  const hasWords = (/** @type {string} */ text) => /\p{L}/u.test(text);
  const most = (/** @type {Element[]} */ rows, /** @type {(row: Element) => unknown} */ test) => rows.filter(test).length * 2 > rows.length;
  /** Experiments ask for more than exploration does. It holds for one call. */
  const asked = remembered(() => ({ inFull: false }));
  const fieldsByHolder = remembered(() => byHolder(nativeFields()));
  const fieldsIn = (/** @type {Element} */ el) => fieldsByHolder().get(el) ?? [];
  const controlsIn = remembered((/** @type {Element} */ el) => (is(el, SEMANTIC) ? [el] : all(el, SEMANTIC)));

  const linesOf = remembered((/** @type {Element} */ el) => drawnText(el).slice(0, 1500).split(/[\n\t]+/).map((line) => tidy(line, CELL_CHARS)).filter(Boolean));
  const partsOf = remembered((/** @type {Element} */ row) => [...childrenOf(row)].filter((el) => is(el, CELL) && el.checkVisibility()));

  /** A card's lines, without the labels of its buttons. */
  const cardCells = remembered((/** @type {Element} */ row) => {
    const labels = all(row, "button, [role=button], a[class*=btn]").slice(0, 8).map((button) => tidy(button.textContent)).filter(Boolean);
    return linesOf(row).filter((line) => labels.reduce((rest, label) => rest.replace(label, ""), line).trim());
  });

  /** Rows ask for different things in a form, and for the same thing in a list. @param {Element[]} rows */
  function laysOutForm(rows) {
    const asking = rows.filter((row) => fieldsIn(row).some(isTyped));
    const names = asking.map((row) => nameOf(fieldsIn(row).filter(isTyped)[0]).replace(/\d+/g, ""));
    const isLabelled = (/** @type {Element} */ row) => all(row, "label, th").length > 0 || linesOf(row).length < 2;
    return asking.length * 2 >= rows.length && (most(asking, isLabelled) || (new Set(names).size > 1 && most(asking, (row) => cardCells(row).length < 3)));
  }

  /** @param {Element} el @returns {Found | null} */
  function tableAt(el) {
    if (is(el, "[role=presentation], [role=none]") || frameOf(el) || !isVisible(el) || all(el, TABLE).length) return null;
    const lines = all(el, "tr, [role=row]").filter((row) => row.checkVisibility() && !row.closest("tfoot"));
    const isHead = (/** @type {Element} */ row) => Boolean(row.closest("thead")) || partsOf(row).every((cell) => is(cell, "th, [role=columnheader]") || !cell.textContent?.trim());
    const start = lines.findIndex((row) => !isHead(row));
    const [above, below] = start < 0 ? [lines, []] : [lines.slice(0, start), lines.slice(start)];
    const heads = above.map(partsOf).reduce((widest, one) => (one.length > widest.length ? one : widest), []);
    // One cell across all columns says that there are no rows, or starts a group of them.
    const rows = below.filter((row) => heads.length < 2 || row.childElementCount > 1);
    const sample = rows.slice(0, SAMPLED);
    const isMonth = heads.length >= 7 && rows.length >= 4 && sample.every((row) => !hasWords(row.textContent ?? ""));
    const describesOne = !heads.length && (rows.length < 2 || laysOutForm(sample) || most(sample, (row) => partsOf(row).length === 2 && is(partsOf(row)[0], "th")));
    if (isMonth || describesOne || sample.some((row) => controlsIn(row).some(widgets.isPart))) return null;
    return { kind: is(el, "table") ? "table" : "grid", el, rows, heads };
  }

  const buildOf = remembered((/** @type {Element} */ row) => new Set(all(row, "*").slice(0, 40).filter((el) => el instanceof HTMLElement).map(signatureOf)));

  /** @param {Element} one @param {Element} other */
  function areAlike(one, other, share = 0.6) {
    const [mine, theirs] = [buildOf(one), buildOf(other)];
    return [...mine].filter((part) => theirs.has(part)).length >= Math.max(mine.size, theirs.size) * share;
  }

  /** Where no tag says so, utility classes make any two boxes look alike, so a pair must be built the same. @param {Element[]} rows */
  function areRecords(rows) {
    const [first, second] = rows;
    if (is(first, "section, p, form, fieldset, ul, ol, dl, table") || !first.firstElementChild || !second.firstElementChild) return false;
    const isPair = rows.length === 2 && (is(first, "a[href]") ? areAlike(first, second) : !signatureOf(first).endsWith(".") && areAlike(first, second, 0.8));
    const isRun = rows.length > 2 && (areAlike(first, second) || areAlike(second, rows[2])) && areAlike(second, rows[rows.length - 1], 0.5);
    const isPanel = (/** @type {Element} */ el) => el.localName === "h1" || el.localName === "table" || boxOf(el).height > 120;
    return (isPair || isRun) && !all(first, "h1, table, svg, canvas").slice(0, 4).some(isPanel);
  }

  /** A figure under its caption, a fact beside its label, or a step of a wizard. @param {Element} row */
  function isTile(row) {
    if (linesOf(row).length > 4 || controlsIn(row).length) return false;
    if (linesOf(row).length < 3 && !all(row, `${HEADING}, img`).length && styleOf(row).cursor !== "pointer") return true;
    const leaves = all(row, "*").filter((el) => !el.firstElementChild && el.textContent?.trim());
    const size = (/** @type {Element} */ el) => Number.parseFloat(styleOf(el).fontSize);
    const [largest, next] = leaves.sort((one, other) => size(other) - size(one));
    return Boolean(next) && size(largest) > size(next) * 1.2 && /^\W*\d[\d\W]*\p{L}{0,3}$/u.test(tidy(largest.textContent));
  }

  /** A menu's entry or an option is nothing but its control. A link to a numbered page is a record's. @param {Element} row */
  function isChoice(row) {
    const [control, other] = controlsIn(row);
    if (!control || other || /\d\/?$/.test(attr(control, "href") ?? "")) return false;
    return is(control, "[type=radio], [role=radio]") || (linesOf(row).length < 2 && tidy(row.textContent).length <= nameOf(control).length + 2);
  }

  /** A switch under a label and a line of help. @param {Element} row */
  function isSetting(row) {
    const controls = controlsIn(row).filter((el) => !is(el, "[aria-hidden=true]"));
    return controls.length === 1 && is(controls[0], "[role=switch]") && linesOf(row).length < 3 && !/\d/.test(linesOf(row)[0] ?? "");
  }

  const isBeside = (/** @type {Element} */ one, /** @type {Element} */ other) => Math.abs(boxOf(one).top - boxOf(other).top) < 8 && boxOf(one).left !== boxOf(other).left;

  /** @param {Element} el @param {string} signature @returns {Found | null} */
  function listAt(el, signature) {
    const rows = [...childrenOf(el)].filter((one) => signatureOf(one) === signature && one.checkVisibility());
    const sample = rows.slice(0, SAMPLED);
    const isMarked = is(rows[0], ROW);
    if (frameOf(el) || !(isMarked || areRecords(rows)) || closest(el, NO_RECORDS) || !isVisible(rows[0]) || controlsIn(rows[0]).some(widgets.isPart)) return null;
    const isInLine = rows.length > 1 && isBeside(rows[0], rows[1]);
    const isBare = (/** @type {Element} */ row) => cardCells(row).length < 2 && (isInLine || !controlsIn(row).length || linesOf(row).length > 3 || (!isMarked && rows.length < 3));
    if (!most(sample, (row) => cardCells(row).some(hasWords)) || (most(sample, isBare) && (isInLine || !isMarked || rows.length < 2))) return null;
    if (laysOutForm(sample) || most(sample, isSetting) || (rows.length <= LONGEST_MENU && most(sample, isChoice)) || (isInLine && most(sample, isTile))) return null;
    return { kind: isInLine || (!is(rows[0], "li, [role=listitem]") && boxOf(rows[0]).height > 90) ? "cards" : "list", el, rows, heads: [] };
  }

  /** Whether the row is only there to hold the inner collection, as a panel or a board's column is. @param {Found} inner @param {Element} row */
  function fills(inner, row) {
    const isRich = inner.heads.length > 0 || most(inner.rows.slice(0, SAMPLED), (one) => cardCells(one).length > 1 || is(one, "[draggable=true]"));
    return isRich && (inner.el.textContent ?? "").length > (row.textContent ?? "").length * 0.6;
  }

  /** Columns of one width, with cards of one kind. @param {Element} el @param {Found} inner @returns {Found | null} */
  function boardAt(el, inner) {
    const columns = [...childrenOf(el)].filter(isVisible);
    const isColumn = (/** @type {Element} */ one, /** @type {number} */ index) =>
      signatureOf(one) === signatureOf(columns[0]) && (!index || (isBeside(one, columns[0]) && Math.abs(boxOf(one).width - boxOf(columns[0]).width) < 8));
    if (columns.length < 3 || !columns.every(isColumn)) return null;
    const [card] = inner.rows;
    const isCard = (/** @type {Element} */ one) => signatureOf(one) === signatureOf(card) && signatureOf(parentOf(one) ?? one) === signatureOf(inner.el) && areAlike(one, card);
    const rows = all(el, card.localName).filter((one) => isCard(one) && !columns.includes(one));
    const isFlat = rows.every((row) => boxOf(row).height < boxOf(el).height - 16);
    const hasHeads = columns.every((one) => linesOf(one).length > 0 && !rows.some((row) => isInside(row, one) && linesOf(row)[0] === linesOf(one)[0]));
    const holdsOther = (/** @type {Element} */ one) => !rows.some((row) => isInside(row, one)) && linesOf(one).length > 4;
    return isFlat && hasHeads && !columns.some(holdsOther) && columns.filter((one) => linesOf(one).length > 0).length > 2 ? { kind: "board", el, rows, heads: columns } : null;
  }

  /** @param {Found} inner @returns {Found | null} */
  function boardAround(inner) {
    let column = inner.el;
    for (let up = 0; up < 4 && !inner.heads.length; up++) {
      const parent = parentOf(column);
      if (!parent || !fills(inner, column)) break;
      const board = boardAt(parent, inner);
      if (board) return board;
      column = parent;
    }
    return null;
  }

  /** The only child of a box that is laid out for many, drawn as a card. @param {Element} el @returns {Found | null} */
  function loneCardIn(el) {
    const card = el.firstElementChild;
    if (!card || childrenOf(el).length > 1 || !(el instanceof HTMLElement)) return null;
    const { display, rowGap } = styleOf(el);
    const isForMany = (/grid|flex/.test(display) && Number.parseFloat(rowGap) > 0) || /list|cards|items|space-y|divide-y/i.test(`${el.id} ${attr(el, "class")}`);
    if (!isForMany || frameOf(el) || closest(el, NO_RECORDS) || !isVisible(card) || is(card, "form, section, table, ul, ol") || boxOf(card).height > 700) return null;
    const isDrawn = (/** @type {Element} */ one) => is(one, ROW) || Number.parseFloat(styleOf(one).borderBottomWidth) > 0 || styleOf(one).boxShadow !== "none";
    const isCard = isDrawn(card) || (childrenOf(card).length === 1 && isDrawn(childrenOf(card)[0]));
    const cells = cardCells(card);
    if (!isCard || cells.length < 2 || reader.says("no_rows", cells[0]) || fieldsIn(card).some(isTyped) || all(card, "h1, table, canvas").length) return null;
    return isTile(card) || isSetting(card) ? null : { kind: "cards", el, rows: [card], heads: [] };
  }

  /** @param {Found[]} kept */
  function withLoneCards(kept) {
    const lengthOf = (/** @type {Element} */ el) => (el.textContent ?? "").length;
    for (const el of survey().elements.slice(0, MAX_ELEMENTS)) {
      const lone = childrenOf(el).length === 1 && !kept.some((one) => isInside(el, one.el)) && loneCardIn(el);
      if (!lone || kept.some((one) => isInside(one.el, el) && lengthOf(one.el) > lengthOf(el) * 0.4)) continue;
      kept = [...kept.filter((one) => !isInside(one.el, el)), lone];
    }
    return kept.toSorted((one, other) => (one.el.compareDocumentPosition(other.el) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
  }

  /** In the order of the page. Of one inside another, only the one that holds the records. */
  const found = remembered(() => {
    const tables = new Set(matching(TABLE));
    /** @type {Found[]} */
    let kept = [];
    /** @type {Element | undefined} */
    let skipped;
    for (const el of survey().elements.slice(0, MAX_ELEMENTS)) {
      if (skipped && Node.prototype.contains.call(skipped, el)) continue;
      const isTable = tables.has(el);
      if (!isTable && (childrenOf(el).length < (el instanceof HTMLUListElement ? 1 : 2) || !(el instanceof HTMLElement))) continue;
      const outer = kept.findLast((one) => isInside(el, one.el));
      const row = outer?.rows.find((one) => isInside(el, one));
      // What the first rows hold, the later ones hold too.
      if (row && outer && (outer.kind === "board" || outer.rows.length > 6 || (el.textContent ?? "").length <= (row.textContent ?? "").length * 0.6)) {
        skipped = el;
        continue;
      }
      const [signature, count] = [...siblingCounts(el)].reduce((best, one) => (one[1] > best[1] ? one : best), ["", 0]);
      const repeats = (count > 1 || signature === "li.") && !/^t[rdh]\./.test(signature);
      const inner = isTable ? tableAt(el) : repeats ? listAt(el, signature) : null;
      if (isTable && !all(el, TABLE).length) skipped = el;
      if (!inner || (row && !fills(inner, row))) continue;
      const whole = boardAround(inner) ?? inner;
      kept = [...kept.filter((one) => !(row && one === outer) && (whole === inner || !isInside(one.el, whole.el))), whole];
    }
    return asked().inFull ? withLoneCards(kept) : kept;
  });

  const mostCells = () => (asked().inFull ? MAX_CELLS_IN_FULL : MAX_CELLS);

  /** @param {Found} collection @param {Element} row */
  function describeRow({ kind, heads }, row) {
    const isTabular = kind === "table" || kind === "grid";
    const cells = (isTabular ? partsOf(row).map((cell) => tidy(drawnText(cell), CELL_CHARS)) : cardCells(row)).slice(0, mostCells());
    const named = all(row, HEADING)[0] ?? all(row, "a[href]").find((link) => hasWords(link.textContent ?? "") && cells.slice(0, 3).some((cell) => cell.startsWith(tidy(link.textContent, 20))));
    // An avatar's initials stand before the name.
    const words = (isTabular ? linesOf(row) : cells).find((cell) => /\p{Ll}{2}|\p{Lo}/u.test(cell)) ?? cells.find(Boolean);
    const column = kind === "board" ? heads.find((one) => isInside(row, one)) : undefined;
    const title = named ? tidy(named.textContent, CELL_CHARS) : "";
    return { title: title || (words ?? ""), is_headed: Boolean(title) && is(named, HEADING), cells, column: column ? headOf(column) : "" };
  }

  const headOf = (/** @type {Element} */ el) => linesOf(el)[0] ?? "";
  const holders = remembered(() => byHolder(found().map((one) => one.el)));
  const heldBy = (/** @type {Element} */ el) => found().filter((one) => holders().get(el)?.includes(one.el));

  return { asked, describeRow, found, headOf, heldBy, linesOf, mostCells };
}
