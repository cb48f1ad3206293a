/**
 * Finds the date pickers that a page draws: days in seven columns, under a month and a year.
 * The reader uses it, and exported tests carry a copy.
 *
 * @param {(Document | ShadowRoot)[]} roots
 */
export default function readCalendars(roots = [document]) {
  /** @typedef {{ date: string, label: Element, cell: Element, isFree: boolean, isChosen: boolean }} Day */
  /** @typedef {{ grid: Element, holder: Element, days: Day[] }} Month */
  const MAX_ROW_PX = 72; // taller rows have room for events, and are no picker
  const WEEK_NUMBER = "th, [role=rowheader], [class*=weeknumber i], [class*=week-number], [class*=week_number]";

  const isShown = (/** @type {Element} */ el) => el.checkVisibility({ visibilityProperty: true });
  const padded = (/** @type {number} */ number) => String(number).padStart(2, "0");
  const monthsOf = (/** @type {string} */ date) => Number(date.slice(0, 4)) * 12 + Number(date.slice(5, 7));
  const lettersIn = (/** @type {Element} */ el) => el.textContent?.match(/\p{L}/gu)?.length ?? 0;
  /** Without the classes that wait for a state, as in `disabled:opacity-50`. */
  const classesOf = (/** @type {Element} */ el) => [...el.classList].filter((name) => !/[:[]/.test(name)).join(" ");
  const isOff = (/** @type {Element} */ el) =>
    el.matches(":disabled, [aria-disabled=true], [data-disabled]:not([data-disabled=false])") ||
    /disabled|unavailable|blocked|not-?allowed/i.test(classesOf(el));

  /** @param {Node} root @param {RegExp} wanted */
  function holdersOfText(root, wanted) {
    const found = [];
    for (const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
      const text = walker.currentNode.nodeValue ?? "";
      const el = text.length < 80 && wanted.test(text) && walker.currentNode.parentElement;
      if (el) found.push({ el, number: Number(text) });
    }
    return found;
  }

  /** @param {Element} grid @returns {Element[]} The numbers from 1 to the month's end. */
  function dayLabelsIn(grid) {
    const numbers = holdersOfText(grid, /^\s*\d\d?\s*$/).filter(({ el }) => !el.closest(WEEK_NUMBER));
    const from = numbers.slice(Math.max(0, numbers.findIndex(({ number }) => number === 1)));
    const end = from.findIndex(({ number }, index) => number !== index + 1);
    const labels = from.slice(0, end < 0 ? undefined : end).map(({ el }) => el);
    if (labels.length < 28 || labels.length > 31) return [];
    const [upper, lower] = [labels[10], labels[17]].map((el) => el.getBoundingClientRect());
    const down = lower.y - upper.y;
    return Math.abs(upper.x - lower.x) < 8 && down > 8 && down <= MAX_ROW_PX ? labels : [];
  }

  /** @returns {Map<string, number>} */
  function monthNames() {
    const names = new Map();
    for (const locale of ["en", navigator.language, document.documentElement.lang]) {
      for (const month of /** @type {const} */ (["long", "short"])) {
        try {
          const format = new Intl.DateTimeFormat(locale, { month });
          for (let n = 0; n < 12; n++) names.set(format.format(new Date(2000, n)).toLowerCase().replace(".", ""), n + 1);
        } catch {
          // The page's `lang` is none.
        }
      }
    }
    return names;
  }

  /** @param {Node} node @returns {string} */
  function shownText(node) {
    if (node instanceof HTMLSelectElement) return node.selectedOptions[0]?.label ?? "";
    if (node instanceof HTMLInputElement) return node.type === "number" ? node.value : "";
    return node instanceof Text ? node.data : [...node.childNodes].map(shownText).join(" ");
  }

  /** @param {Element} holder @param {Map<string, number>} names @returns {string[]} Each as `2031-01`. */
  function captionsIn(holder, names) {
    const name = `(?<![a-z\\d])(${[...names.keys()].join("|")})(?![a-z])`;
    const caption = new RegExp(`${name}[\\s.,]*(?:de\\s+)?(\\d{4})|(\\d{4})[\\s.年년]*${name}`, "gu");
    const found = [...shownText(holder).toLowerCase().matchAll(caption)];
    return found.map((parts) => `${parts[2] ?? parts[3]}-${padded(names.get(parts[1] ?? parts[4]) ?? 0)}`);
  }

  /** @param {Element} label @param {Element} neighbour */
  function layersOf(label, neighbour) {
    const layers = [label];
    for (let at = label.parentElement; at && !at.contains(neighbour) && layers.length < 4; at = at.parentElement) {
      if (holdersOfText(at, /^\s*\d\d?\s*$/).length > 1 || at.matches("tr, [role=row]")) break;
      layers.push(at);
    }
    return layers;
  }

  /** @param {Element} grid @param {Map<Element, Element[]>} grids @param {Map<string, number>} names @returns {Month[]} */
  function monthAt(grid, grids, names) {
    const labels = grids.get(grid) ?? [];
    for (let holder = /** @type {Element | null} */ (grid), up = 0; holder && up < 7; holder = holder.parentElement, up++) {
      const captions = captionsIn(holder, names);
      if (!captions.length) continue;
      const month = captions[[...grids.keys()].filter((one) => holder.contains(one)).indexOf(grid)];
      const days = labels.map((label, index) => {
        const layers = layersOf(label, labels[index ? index - 1 : 1]);
        const isChosen = layers.some((el) => el.matches("[aria-selected=true]") || /\bselected\b/.test(classesOf(el)));
        return { date: `${month}-${padded(index + 1)}`, label, cell: layers[layers.length - 1], isFree: !layers.some(isOff), isChosen };
      });
      return month ? [{ grid, holder, days }] : [];
    }
    return [];
  }

  /** As far out as nothing is added but arrows and other months. @param {Month} month @param {Month[]} months */
  function rootOf({ holder }, months) {
    const holders = [...new Set(months.map((one) => one.holder))];
    let root = holder;
    for (let up = 0; up < 3 && root.parentElement && !root.parentElement.matches("body, main, form"); up++) {
      const outer = root.parentElement;
      const inside = holders.filter((one) => outer.contains(one));
      const hasField = [...outer.querySelectorAll("input, textarea")].some((el) => !inside.some((one) => one.contains(el)));
      if (hasField || lettersIn(outer) > inside.reduce((sum, one) => sum + lettersIn(one), 0)) break;
      root = outer;
    }
    return root;
  }

  /** @param {Element} root @param {Month[]} months */
  function pagersIn(root, months) {
    const top = months[0].days[0].cell.getBoundingClientRect().top;
    const candidates = [...root.querySelectorAll("button, a, [role=button], [class*=prev], [class*=next]")].filter(
      (el) => isShown(el) && !el.querySelector("button") && !el.parentElement?.closest("button") && el.getBoundingClientRect().bottom <= top + 1,
    );
    const wordsOf = (/** @type {Element} */ el) => ["aria-label", "name", "title"].map((name) => el.getAttribute(name)).join() + classesOf(el);
    const named = (/** @type {RegExp} */ way, /** @type {boolean} */ byYear) =>
      candidates.find((el) => way.test(wordsOf(el)) && /year|super/i.test(wordsOf(el)) === byYear);
    const bare = candidates.filter((el) => !/[\p{L}\d]/u.test(el.textContent ?? ""));
    const arrows = bare.length === 2 ? bare : [];
    return { back: named(/prev/i, false) ?? arrows[0], on: named(/next/i, false) ?? arrows[1], yearBack: named(/prev/i, true), yearOn: named(/next/i, true) };
  }

  /** @param {Element} root @param {Month[]} months */
  function calendarOf(root, months) {
    const days = months.flatMap((month) => month.days);
    const pagers = pagersIn(root, months);
    const dials = /** @type {(HTMLSelectElement | HTMLInputElement)[]} */ ([...root.querySelectorAll("select, input[type=number]")]);
    const yearDial = dials.find((el) => el.value === days[0].date.slice(0, 4));
    const monthDial = dials.find((el) => el instanceof HTMLSelectElement && el !== yearDial && el.length <= 12);
    const marked = [root, ...root.querySelectorAll("[class*=range i]")].map(classesOf).join(" ");
    return {
      root,
      days,
      grids: months.map((month) => month.grid),
      pagers: Object.values(pagers).filter(Boolean),
      dials: [yearDial, monthDial].filter(Boolean),
      /** Some show it only once the first day is chosen. */
      isRange: /range[-_]?(start|mode)|start[-_]?range/i.test(marked) || Boolean(root.querySelector("[data-range-start=true]")),

      /** Sets the year, where the calendar has a list or a box for it. Says whether it did. @param {string} date */
      setYear(date) {
        const year = date.slice(0, 4);
        const isListed = !(yearDial instanceof HTMLSelectElement) || [...yearDial.options].some((one) => one.value === year);
        if (!yearDial || !isListed || Math.abs(monthsOf(date) - monthsOf(days[0].date)) < 12) return false;
        yearDial.value = year;
        for (const type of ["input", "change", "keyup"]) yearDial.dispatchEvent(new Event(type, { bubbles: true }));
        return true;
      },

      /** What to click next: the day if it shows, or else the arrow that leads to it. @param {string} date */
      toward(date) {
        const ahead = monthsOf(date) - monthsOf(days[0].date);
        const [month, year] = ahead < 0 ? [pagers.back, pagers.yearBack] : [pagers.on, pagers.yearOn];
        const arrow = [Math.abs(ahead) > 6 ? year : undefined, month].find((el) => el && !isOff(el));
        return days.find((day) => day.date === date)?.label ?? arrow ?? null;
      },
    };
  }

  /** @type {Map<Element, Element[]>} */
  const grids = new Map();
  for (const { el } of roots.flatMap((root) => holdersOfText(root, /^\s*28\s*$/)).slice(0, 60)) {
    for (let at = isShown(el) ? el.parentElement : null, up = 0; at && up < 6; at = at.parentElement, up++) {
      if ((at.textContent ?? "").length > 3000) break;
      const labels = dayLabelsIn(at);
      if (labels.length) grids.set(at, labels);
      if (labels.length) break;
    }
  }
  const names = grids.size ? monthNames() : new Map();
  const months = [...grids.keys()].flatMap((grid) => monthAt(grid, grids, names));
  const rootsOfMonths = months.map((month) => rootOf(month, months));
  return [...new Set(rootsOfMonths)].map((root) => calendarOf(root, months.filter((_, index) => rootsOfMonths[index] === root)));
}
