/**
 * Describes each collection, with the search box, sorts, filters, pager and count that are its own.
 *
 * @typedef {import("./collections.js").Found} Found
 * @param {import("./reader.d.ts").Reader} reader
 * @param {ReturnType<typeof import("./collections.js").default>} collections
 * @param {ReturnType<typeof import("./grouping.js").default>} grouping
 */
export default function readCollectionControls(reader, collections, grouping) {
  const { DIALOG, all, attr, boxOf, byHolder, childrenOf, closest, frameOf, inPager, is, isField, isInside, isTyped } = reader;
  const { headings, kindOf, nameOf, parentOf, says, selectorOf, signatureOf, styleOf, tidy } = reader;
  const MAX_COLLECTIONS = 6;
  const MAX_ROWS = 6;
  const MAX_ROWS_IN_FULL = 300;
  const MAX_CONTROLS = 20;
  const NEAR_LEVELS = 4;

  const follows = (/** @type {Element} */ el, /** @type {Element} */ other) => Boolean(other.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING);

  /** @param {Element} el @param {Map<Element, Element[]>} controlsIn @returns {"search" | "sorts" | "filters" | "pager" | null} */
  function partOf(el, controlsIn) {
    const head = closest(el, "th, [role=columnheader]");
    const isInHead = head && collections.found().some((one) => one.heads.includes(head));
    if (head && !isField(el)) return isInHead && !is(el, "[role=checkbox]") ? "sorts" : null;
    if (isField(el) && isTyped(el) && grouping.isSearchBox(el)) return frameOf(el)?.region === "navigation" ? null : "search";
    if (frameOf(el) && frameOf(el)?.region !== "complementary" && !inPager(el)) return null;
    if (isField(el)) {
      if (!/^(select|combobox)$/.test(kindOf(el))) return null;
      const shown = el instanceof HTMLSelectElement ? (el.options[0]?.label ?? "") : reader.valueOf(el);
      if (says("sorts_list", `${nameOf(el)} ${attr(el, "name") ?? ""}`) || says("sorts_list", shown)) return "sorts";
      return inPager(el) ? "pager" : grouping.isFilter(el) ? "filters" : null;
    }
    const name = nameOf(el);
    if (inPager(el) || /^(\d{1,3}|[‹›«»<>])$/.test(name) || (name.length < 20 && says("turns_page", name))) return "pager";
    if (says("sorts_list", name)) return "sorts";
    // Chips, tabs or links of which the first leaves every row in.
    const line = closest(el, (at) => (controlsIn.get(at)?.length ?? 0) > 1);
    const [first] = (line && !collections.heldBy(line).length && controlsIn.get(line)) || [];
    return first && !isField(first) && says("no_filter", nameOf(first)) ? "filters" : null;
  }

  /** Of the nearest collections: for a pager the one before it, and otherwise the largest after it. @param {Element} el @param {string} part */
  function ownerOf(el, part) {
    const holder = closest(el, (at) => collections.heldBy(at).length || is(at, DIALOG));
    const near = holder ? collections.heldBy(holder).filter((one) => closest(one.el, DIALOG) === closest(el, DIALOG)) : [];
    if (part === "pager") return near.findLast((one) => follows(el, one.el)) ?? near.find((one) => inPager(el) && one);
    const after = near.filter((one) => follows(one.el, el));
    return (after.length ? after : near).reduce((best, one) => (weightOf(one) > weightOf(best) ? one : best), after[0] ?? near[0]);
  }

  const weightOf = (/** @type {Found} */ one) => (one.rows.length + 1) * (one.kind === "list" ? 1 : 3);

  /** The short lines around it, nearest first. @param {Found} collection */
  function* linesAround({ el }) {
    for (const foot of all(el, ":scope > :is(caption, tfoot)")) yield* collections.linesOf(foot);
    for (let at = el, up = 0; up < NEAR_LEVELS && !is(at, `main, body, ${DIALOG}`); up++) {
      const parent = parentOf(at);
      if (!parent) return;
      const others = [...childrenOf(parent)].slice(0, 12).filter((one) => one !== at);
      if (others.some((one) => collections.heldBy(one).length)) return;
      for (const one of others) {
        const text = one.textContent ?? "";
        if (text.length < 600 && /\d/.test(text) && !frameOf(one) && one.checkVisibility()) yield* collections.linesOf(one);
      }
      at = parent;
    }
  }

  /** "6 guests" may count anything, so it needs the list's name, or to be the only figure near and the number of its rows. @param {Found} collection @param {string} name */
  function countTextOf(collection, name) {
    const lines = [...linesAround(collection)].filter((line) => line.length < 70 && /\d/.test(line) && !says("picks_rows", line));
    const isTally = (/** @type {string} */ line) => {
      const [, number, noun] = line.match(/^(\d[\d,.]*) (\p{L}{3,})( \p{L}+)?$/u) ?? [];
      return noun && ((Number(number) === collection.rows.length && lines.length === 1) || name.toLowerCase().includes(noun.toLowerCase()));
    };
    return lines.find((line) => says("counts_rows", line.replace(/\d[\d,.]*/g, " 0 "))) ?? lines.find(isTally) ?? "";
  }

  /** @param {Found} collection */
  function rowSelectorOf({ kind, el, rows, heads }) {
    if (kind === "table") return `${selectorOf(el)} > tbody > tr:has(> td)${heads.length > 1 ? ":has(> :nth-child(2))" : ""}`;
    if (kind === "grid") return `${selectorOf(el)} [role=row]:has([role=cell], [role=gridcell])`;
    const [tag, name] = signatureOf(rows[0]).split(".");
    return `${selectorOf(el)} ${kind === "board" ? "" : "> "}${CSS.escape(tag)}${name ? `.${CSS.escape(name)}` : ""}`;
  }

  /** @param {Found} collection */
  function isWhole({ kind, el, rows, heads }) {
    const [first] = rows;
    const isMoved = (/** @type {Element} */ one) => styleOf(one).position === "absolute" || /translate/.test(attr(one, "style") ?? "");
    const isVirtual = Number(attr(el, "aria-rowcount")) > rows.length + 2 || (rows.length > 4 && [el, rows[rows.length - 1]].some(isMoved));
    const isOther = (/** @type {Element} */ one) => !rows.includes(one) && one.checkVisibility() && collections.linesOf(one).length > 1;
    const hasOthers = /^(list|cards)$/.test(kind) && [...childrenOf(el)].some(isOther);
    const isTwin = (/** @type {Found} */ one) =>
      one.el !== el && one.rows.length > 0 && reader.patternOf(one.rows[0]) === reader.patternOf(first) && one.heads.length === heads.length && signatureOf(one.rows[0]) === signatureOf(first);
    return rows.length <= MAX_ROWS_IN_FULL && !isVirtual && !hasOthers && !(first && collections.found().some(isTwin));
  }

  /** @param {Element} el */
  function totalsOf(el) {
    const [foot, other] = all(el, ":scope > tfoot > tr");
    if (!(foot instanceof HTMLTableRowElement) || other) return [];
    return [...foot.cells].flatMap((cell) => [tidy(cell.textContent, 80), ...Array(Math.min(cell.colSpan, 40) - 1).fill("")]);
  }

  /** @param {Found} collection */
  function describe(collection) {
    const { kind, el, rows, heads } = collection;
    const labelled = document.getElementById(attr(el, "aria-labelledby") ?? "") ?? all(el, ":scope > caption")[0];
    const isAbove = (/** @type {Element} */ one) => follows(el, one) && boxOf(one).right > boxOf(el).left && !frameOf(one) && !collections.found().some((other) => isInside(one, other.el));
    const inside = [...childrenOf(el)].find((one) => headings().includes(one));
    const title = labelled ?? inside ?? headings().findLast(isAbove);
    const name = tidy(attr(el, "aria-label") ?? (title && reader.contentName(title)), 80);
    const { inFull } = collections.asked();
    return {
      kind,
      selector: selectorOf(el),
      row_selector: rowSelectorOf(collection),
      name,
      columns: heads.slice(0, collections.mostCells()).map(collections.headOf),
      row_count: rows.length,
      rows: rows.slice(0, inFull ? MAX_ROWS_IN_FULL : MAX_ROWS).map((row) => collections.describeRow(collection, row)),
      is_whole: inFull && isWhole(collection),
      totals: totalsOf(el),
      sorted_by: Object.fromEntries(heads.map((head, index) => [index, attr(head, "aria-sort")]).filter(([, order]) => order)),
      count_text: countTextOf(collection, name),
      search: "",
      sorts: /** @type {string[]} */ ([]),
      sort_columns: /** @type {Record<string, number>} */ ({}),
      filters: /** @type {string[]} */ ([]),
      pager: /** @type {string[]} */ ([]),
    };
  }

  /** @param {Element[]} controls */
  return (controls) => {
    const largest = collections.found().toSorted((one, other) => weightOf(other) - weightOf(one)).slice(0, MAX_COLLECTIONS);
    const described = new Map(collections.found().filter((one) => largest.includes(one)).map((one) => [one, describe(one)]));
    const rows = new Set(collections.found().flatMap((one) => one.rows));
    const loose = described.size ? controls.filter((el) => !closest(el, (at) => rows.has(at))) : [];
    const controlsIn = byHolder(loose);
    for (const el of loose) {
      const part = partOf(el, controlsIn);
      const collection = part && ownerOf(el, part);
      const owner = collection && described.get(collection);
      if (!owner) continue;
      // The search in the page's header gives way to one in its content.
      if (part === "search") owner.search = owner.search && (frameOf(el) || isInside(el, collection.el)) ? owner.search : selectorOf(el);
      else if (owner[part].length < MAX_CONTROLS) owner[part].push(selectorOf(el));
      const column = part === "sorts" ? collection.heads.findIndex((head) => isInside(el, head)) : -1;
      if (column >= 0) owner.sort_columns[selectorOf(el)] = column;
    }
    return [...described.values()];
  };
}
