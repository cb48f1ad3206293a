/**
 * Finds the rows and cards that show a word, such as the one that marks the walk's own record.
 *
 * @param {import("./reader.d.ts").Reader} reader
 * @param {ReturnType<typeof import("./collections.js").default>} collections
 */
export default function readOwnRows(reader, collections) {
  const { DIALOG, FIELD, ROW, SEMANTIC, all, childrenOf, closest, frameOf, is, isTyped, isVisible, parentOf, pathOf, rowOf, signatureOf, survey, tidy } = reader;
  const MAX_ROWS = 6;
  const MAX_OTHERS = 40;
  const MAX_CELLS = 30;
  const CELL_CHARS = 300;
  const LONGEST_CARD = 600;
  const NO_ROW = "nav, [role=alert], [role=status], [role=menu], [role=listbox], [class*=toast i], [class*=breadcrumb i]";

  // biome-ignore lint/performance/useDomNodeTextContent: only what is drawn, and in the lines in which it is drawn
  const drawnText = (/** @type {Element} */ el) => (el instanceof HTMLElement ? el.innerText : "");
  const isTabular = (/** @type {Element} */ row) => is(row, "tr, [role=row]");
  const isCard = (/** @type {Element} */ el) =>
    (el.textContent ?? "").length <= LONGEST_CARD && all(el, SEMANTIC).length > 0 && !all(el, "h1").length && !all(el, FIELD).some(isTyped);

  /** @param {Element} row */
  function cellsOf(row) {
    const cells = isTabular(row) ? [...childrenOf(row)].filter((el) => el.checkVisibility()).map(drawnText) : drawnText(row).split(/[\n\t]+/).filter((line) => line.trim());
    return cells.slice(0, MAX_CELLS).map((cell) => tidy(cell, CELL_CHARS));
  }

  /** A list's first card repeats nothing, and is known by being all that its holder has. @param {Element} el */
  function looseRowAround(el) {
    if (closest(el, NO_ROW) || frameOf(el)?.region === "navigation") return null;
    const [marked, repeated] = [closest(el, ROW), rowOf(el)?.el];
    if (marked && !all(marked, "h1").length) return marked;
    return repeated && isCard(repeated) ? repeated : closest(el, (at) => parentOf(at)?.childElementCount === 1 && isCard(at));
  }

  /** @param {Element} row */
  function describe(row) {
    const collection = collections.found().find((one) => one.rows.includes(row));
    const rows = collection?.rows ?? [...childrenOf(parentOf(row) ?? row)].filter((one) => signatureOf(one) === signatureOf(row) && isVisible(one));
    const others = rows.filter((one) => one !== row);
    return {
      path: pathOf(row),
      cells: cellsOf(row),
      columns: collection && isTabular(row) ? collection.heads.map(collections.headOf) : [],
      others: others.slice(0, MAX_OTHERS).map(cellsOf),
      in_collection: Boolean(collection),
      in_dialog: Boolean(closest(row, DIALOG)),
    };
  }

  /** The nearest box around it that holds a control as well, or else any other text. @param {Element} el */
  function sectionAround(el) {
    const holdsMore = (/** @type {Element} */ at) => !is(at, "html, body") && all(at, SEMANTIC).some((one) => !one.contains(el));
    return closest(el, NO_ROW) ? null : (closest(el, holdsMore) ?? parentOf(el));
  }

  return (/** @type {string} */ word, orSection = false) => {
    const listed = new Set(collections.found().flatMap((one) => one.rows));
    const holds = (/** @type {Node} */ node) => (node.textContent ?? "").replace(/\s+/g, " ").toLowerCase().includes(word);
    const isFilledWith = (/** @type {Element} */ el) => el instanceof HTMLInputElement && el.type === "text" && el.value.toLowerCase().includes(word) && Boolean(rowOf(el) ?? closest(el, ROW));
    // A framework may split a phrase into several nodes.
    const hasWord = (/** @type {Element} */ el) =>
      orSection ? (holds(el) && ![...childrenOf(el)].some(holds)) || isFilledWith(el) : [...el.childNodes].some((node) => node instanceof Text && node.data.toLowerCase().includes(word));
    const holders = survey().elements.filter((el) => hasWord(el) && !is(el, "textarea, option") && isVisible(el));
    const rows = holders.flatMap((el) => closest(el, (at) => listed.has(at)) ?? looseRowAround(el) ?? []);
    const boxes = rows.length || !orSection ? rows : holders.flatMap((el) => sectionAround(el) ?? []);
    return [...new Set(boxes)].slice(0, MAX_ROWS).map(describe);
  };
}
