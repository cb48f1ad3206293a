/**
 * Answers a condition on what the page shows. Where its words leave room, it decides in the app's favour.
 *
 * @typedef {{ holds: boolean | null, seen: string, value?: string }} Reading
 * @param {[string, Record<string, string>]} given The condition as JSON, and the values that were remembered.
 * @returns {Reading}
 */
export default function readCondition([written, remembered]) {
  const condition = JSON.parse(written);
  const FIELD = "input:not([type=hidden], [type=submit], [type=button]), select, textarea, [contenteditable=true], [role=combobox], [role=slider]";
  const CONTROL = `${FIELD}, a[href], button, summary, input[type=submit], input[type=button], [role=button], [role=link], [role=tab], [role^=menuitem], [role=option], [role=switch], [role=checkbox], [role=radio]`;
  const ON = ":checked, [aria-checked=true], [aria-selected=true], [aria-pressed=true], [aria-current]:not([aria-current=false]), [data-state=on], [data-state=active], .active, .selected";
  const CAN_BE_ON = `${ON}, [type=checkbox], [type=radio], [aria-checked], [aria-selected], [aria-pressed]`;
  const NUMBER = /[-−]?[$€£¥]?\d+(?:,\d{3})*(?:[.,]\d+)?/;
  const MONEY = /[$€£¥]\s?\d|\d\s?[€£]/;
  const DATE = /\d{4}-\d\d-\d\d|\d\d?\/\d\d?\/\d{4}|\p{L}{3,9}\.? \d\d?, \d{4}|\d\d? \p{L}{3,9} \d{4}/u;

  const tidy = (/** @type {string | null | undefined} */ text) => (text ?? "").replace(/\s+/g, " ").trim();
  const quote = (/** @type {string} */ text) => JSON.stringify(text.length > 160 ? `${text.slice(0, 160)}…` : text);
  const recall = (text = "") => text.replace(/\{\{(\w+)\}\}/g, (all, key) => remembered[key] ?? all);
  const wordsOf = (/** @type {string} */ text) => ` ${text.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join(" ") ?? tidy(text)} `;
  const either = (/** @type {string} */ text) => text.split("|").map((one) => tidy(recall(one))).filter(Boolean);
  const hasPart = (/** @type {string} */ text, /** @type {string} */ wanted) => either(wanted).some((one) => tidy(text).toLowerCase().includes(one.toLowerCase()));
  const hasWords = (/** @type {string} */ text, /** @type {string} */ wanted) => either(wanted).some((one) => wordsOf(text).includes(wordsOf(one)));
  const isJust = (/** @type {string} */ text, /** @type {string} */ wanted) => either(wanted).some((one) => wordsOf(text) === wordsOf(one));
  const answer = (/** @type {boolean | null} */ holds, /** @type {string} */ seen, value = "") => ({ holds, seen, value });

  /** @param {Element} top @returns {Element[]} */
  function everythingIn(top) {
    const inner = (/** @type {Element} */ el) => [...(el.shadowRoot?.children ?? []), ...(el instanceof HTMLIFrameElement && el.contentDocument?.body ? [el.contentDocument.body] : [])];
    return [top, ...top.querySelectorAll("*")].flatMap((el) => [el, ...inner(el).flatMap(everythingIn)]);
  }
  const isShown = (/** @type {Element} */ el) => el.checkVisibility({ visibilityProperty: true });
  /** @type {(el: Element | null) => boolean} */
  const isPinned = (el) => Boolean(el && (getComputedStyle(el).position === "fixed" || isPinned(el.parentElement)));
  const isToast = (/** @type {Element} */ el) => el.matches("[role=status], [role=alert], [data-sonner-toast], [class*=toast i], [class*=snackbar i]") && (isPinned(el) || el.clientHeight < 2);
  // biome-ignore lint/performance/useDomNodeTextContent: only what is drawn, and in the lines in which it is drawn
  const drawn = (/** @type {Element} */ el) => /** @type {HTMLElement} */ (el).innerText ?? el.textContent ?? "";
  const linesOf = (/** @type {Element} */ el) => drawn(el).split(/[\n\t]+/).map(tidy).filter(Boolean);
  const selected = (selector = "") => (selector ? everythingIn(document.body).filter((el) => el.matches(selector.split(" >>> ").at(-1) ?? "") && isShown(el)) : []);

  const { subject, name = "", row = "", within = "", sequence = [] } = condition;
  const allRows = selected(condition.rows);
  const isOwn = (/** @type {Element} */ one) => hasWords(drawn(one), row) || [...one.querySelectorAll("input")].some((el) => el.type === "text" && hasWords(el.value, row));
  const ownRows = row ? allRows.filter(isOwn) : allRows;
  const oneRow = ownRows.find((one) => linesOf(one).some((line) => isJust(line, row))) ?? ownRows[0];
  const tops = row && subject !== "count" ? ownRows.filter((one) => one === oneRow) : within ? allRows : [document.body];
  const place = row ? `The row ${quote(recall(row))}` : within ? `The list ${quote(within)}` : "The page";
  const elements = tops.flatMap(everythingIn).filter((el) => isShown(el) || el.matches("option, input[type=checkbox], input[type=radio], input[type=file]"));
  const lines = elements.filter((el) => tops.includes(el) || !el.parentElement || el.matches("body")).filter((el) => !el.matches("style, script")).flatMap(linesOf);

  /** @param {Element} el */
  function valueIn(el) {
    const field = /** @type {HTMLInputElement & HTMLSelectElement} */ (el);
    if (el.matches("[type=password]")) return "*".repeat(field.value.length);
    if (el.matches("[type=checkbox], [type=radio], [aria-checked]")) return String(el.matches(ON));
    if (el.matches("select")) return [...field.selectedOptions].map((one) => one.label).join(", ");
    return tidy(el.getAttribute("aria-valuenow") ?? (el.matches("input, textarea") ? field.value : drawn(el)));
  }

  /** @param {Element} el */
  function namesOf(el) {
    const labels = [...(/** @type {HTMLInputElement} */ (el).labels ?? []), ...(el.getAttribute("aria-labelledby") ?? "").split(" ").flatMap((id) => document.getElementById(id) ?? [])];
    const icons = [...el.querySelectorAll("svg, i")].flatMap((one) => [...one.classList].filter((mark) => /^(lucide|fa|bi|icon|mdi)-/.test(mark)).map((mark) => mark.replace(/^\w+-|-?\d+$/g, "")));
    const said = ["aria-label", "placeholder", "title"].map((key) => el.getAttribute(key));
    const own = el.matches("input[type=submit], input[type=button]") ? el.getAttribute("value") : el.matches("select, textarea") ? "" : drawn(el);
    // An icon beside words only adorns them.
    return [own, ...labels.map(drawn), ...said, el.querySelector("img")?.alt, ...(/\p{L}/u.test(own ?? "") ? [] : icons)].map(tidy).filter(Boolean);
  }

  /** The one that the first run found, if it still answers to the name, or else the likeliest. @param {string} kinds */
  function controlNamed(kinds, mayBePart = true) {
    const all = elements.filter((el) => el.matches(kinds));
    const called = (/** @type {typeof isJust} */ fits) => all.filter((el) => namesOf(el).some((one) => fits(one, name)));
    const known = selected(condition.selector).find((el) => elements.includes(el));
    const found = [...called(isJust), ...(mayBePart ? called(hasWords) : [])];
    return known && (found.includes(known) || !found.length) ? known : found[0];
  }

  /** @param {Element} one */
  function cellUnder(one) {
    const cells = (/** @type {Element | null | undefined} */ line) => [...(line?.children ?? [])].filter(isShown);
    const heads = cells(one.closest("table, [role=table], [role=grid]")?.querySelector("tr:has(> th), [role=row]:has(> [role=columnheader])"));
    const head = heads.find((el) => isJust(drawn(el), name)) ?? heads.find((el) => hasWords(drawn(el), name));
    return head && cells(one)[heads.indexOf(head)];
  }

  /** What stands with a label: the rest of its line, or else the nearest line around it, a figure first. @param {Element[]} among */
  function besideLabel(among) {
    const holders = among.filter((el) => hasWords(el.textContent ?? "", name) && ![...el.children].some((one) => hasWords(one.textContent ?? "", name)) && isShown(el));
    const rank = (/** @type {Element} */ el) => (el.closest("nav, a, button, [role=tab], option") ? 2 : 0) + (isJust(drawn(el).replace(/\d/g, ""), name) ? 0 : 1);
    let at = /** @type {Element | null} */ (holders.toSorted((one, other) => rank(one) - rank(other))[0] ?? null);
    for (let up = 0; at && up < 5; up++, at = at.parentElement) {
      const others = linesOf(at).filter((line) => !isJust(line, name));
      const found = others.find((line) => /\d/.test(line) && hasWords(line, name)) ?? others.find((line) => /\d/.test(line)) ?? others.find((line) => !hasWords(line, name));
      if (found) return found;
    }
    return holders.length ? tidy(drawn(holders[0])) : undefined;
  }

  /** @param {string} text */
  function numberIn(text) {
    const [digits] = (text.slice(Math.max(text.search(/[-−]?[$€£¥]/), 0)).match(NUMBER) ?? text.match(NUMBER) ?? [""]);
    return digits ? Number(digits.replace("−", "-").replace(/[$€£¥]|,(?=\d{3})/g, "").replace(",", ".")) : Number.NaN;
  }

  /** @param {string} value @param {string} seen */
  function compared(value, seen) {
    if (condition.remember) return answer(true, seen, value);
    const [, sign = "=", operand] = condition.compare.match(/^\s*(>=|<=|!=|>|<|==?)?\s*(.*)$/s);
    const [, key, operator, amount] = operand.match(/^\{\{(\w+)\}\}\s*(?:([-+*])\s*(.+))?$/) ?? [];
    const text = recall(key ? `{{${key}}}` : operand);
    const by = operator ? numberIn(recall(amount)) : 0;
    const wanted = operator === "*" ? numberIn(text) * by : numberIn(text) + (operator === "-" ? -by : by);
    const told = key ? `${seen} It was ${quote(text)}.` : seen;
    if (operator || /[<>]/.test(sign) || (!key && /^\W*[\d.,]+\W*$/.test(text))) {
      const distance = numberIn(value) - wanted;
      if (Number.isNaN(distance)) return answer(null, `${told} That is no number to compare.`);
      const order = Math.abs(distance) < 0.011 ? "=" : distance < 0 ? "<" : ">";
      return answer(sign === "!=" ? order !== "=" : sign.includes(order), told, value);
    }
    const isSame = key || !text ? value === text : sign === "!=" ? isJust(value, operand) : hasPart(value, operand);
    return answer(isSame !== (sign === "!="), told, value);
  }

  function present() {
    const line = lines.find((one) => hasPart(one, name));
    if (line || hasPart(lines.join(" "), name)) return answer(true, `${place} shows ${quote(line ?? recall(name))}.`);
    const others = elements.flatMap((el) => [...(el.matches(CONTROL) ? namesOf(el) : []), el.matches(FIELD) ? valueIn(el) : "", el.getAttribute("alt") ?? ""]);
    const other = others.find((one) => hasPart(one, name));
    if (other) return answer(true, `${place} has ${quote(other)}.`);
    return answer(false, `${place} does not show ${quote(recall(name))}.${row ? ` It shows ${quote(lines.join(" | "))}.` : ""}`);
  }

  /** A message about it, an option, and the echo of a search for it are not the thing itself. */
  function absent() {
    const apart = elements.filter((el) => isToast(el) || el.matches("select, [role=combobox]")).flatMap(linesOf);
    const isEcho = (/** @type {string} */ line) => either(name).some((one) => ["“", "'", '"'].some((mark) => line.toLowerCase().includes(mark + one.toLowerCase())));
    const isSought = elements.some((el) => el.matches("input") && hasWords(valueIn(el), name));
    const showing = lines.filter((line) => hasWords(line, name) && !(isSought && isEcho(line)));
    const left = apart.reduce((rest, line) => rest.filter((_, at) => at !== rest.indexOf(line)), showing);
    return left.length ? answer(false, `${place} shows ${quote(left[0])}.`) : answer(true, `${place} does not show ${quote(recall(name))}.`);
  }

  function ofControl() {
    const control = controlNamed(CONTROL, subject !== "no_control");
    const called = quote((control && namesOf(control)[0]) || name);
    if (!control) return answer(subject === "no_control" || (subject === "control" ? false : null), `${place} has no control ${called}.`);
    if (subject.endsWith("control")) return answer(subject === "control", `${place} has the control ${called}.`);
    if (subject.endsWith("abled")) {
      const isOff = control.matches(":disabled, [readonly]") || Boolean(control.closest("[aria-disabled=true], .disabled"));
      return answer(isOff === (subject === "disabled"), `${called} is ${isOff ? "disabled" : "enabled"}.`);
    }
    const isOn = control.matches(ON) || Boolean(control.querySelector(":checked"));
    const isMarked = isOn || control.matches(CAN_BE_ON) || [...(control.parentElement?.children ?? [])].some((el) => el.matches(ON));
    if (!isMarked) return answer(null, `Nothing in the markup of ${called} says whether it is selected.`);
    return answer(isOn === (subject === "selected"), `${called} is ${isOn ? "" : "not "}selected.`);
  }

  function value() {
    if (!name) return compared(lines.join(" | "), `${place} shows ${quote(lines.join(" | "))}.`);
    const [cell, field] = [row && cellUnder(oneRow), controlNamed(`${FIELD}, [role=switch], [role=checkbox]`, false)];
    const found = cell ? tidy(drawn(cell)) : field ? valueIn(field) : besideLabel(elements);
    if (found === undefined) return answer(null, `${place} has no field or label ${quote(name)}.`);
    return compared(found, `${quote(name)} shows ${quote(found)}.`);
  }

  /** The smallest elements that show the text, or else the control of that name. */
  function holdersOfName() {
    const holds = (/** @type {Element} */ el) => hasPart(el.textContent ?? "", name);
    const all = elements.filter((el) => isShown(el) && holds(el) && ![...el.children].some(holds));
    const exact = all.filter((el) => isJust(drawn(el), name));
    const control = all.length ? undefined : controlNamed(CONTROL);
    return control ? [control] : [...new Set([...exact, ...all])];
  }

  /** Whatever scrolls around it must show it too. @param {Element} el */
  function isInView(el) {
    const box = el.getBoundingClientRect();
    for (let at = el.parentElement; at && !at.matches("html, body"); at = at.parentElement) {
      const frame = at.getBoundingClientRect();
      const isOut = box.bottom <= frame.top || box.top >= frame.bottom || box.right <= frame.left || box.left >= frame.right;
      if (isOut && getComputedStyle(at).overflow !== "visible") return false;
    }
    return box.bottom > 0 && box.top < innerHeight && box.right > 0 && box.left < innerWidth;
  }

  function inView() {
    const holders = holdersOfName();
    if (!holders.length) return answer(null, `${place} does not show ${quote(recall(name))}.`);
    const isSeen = holders.some(isInView);
    return answer(isSeen, `${quote(recall(name))} is ${isSeen ? "in" : "outside"} the window.`);
  }

  function look() {
    const el = name ? holdersOfName()[0] : tops[0];
    if (!el) return answer(null, `${place} does not show ${quote(recall(name))}.`);
    for (const one of document.getAnimations()) if (one instanceof CSSTransition) one.finish();
    const around = [];
    for (let at = /** @type {Element | null} */ (el); at; at = at.parentElement) around.push(getComputedStyle(at));
    const [own] = around;
    const behind = around.map((one) => (one.backgroundImage === "none" ? one.backgroundColor : one.backgroundImage.slice(0, 80))).find((one) => one !== "rgba(0, 0, 0, 0)");
    const opacity = around.reduce((all, one) => all * Number(one.opacity), 1).toFixed(2);
    const font = `${own.fontFamily.slice(0, 50)} ${own.fontSize} ${own.fontWeight} ${own.fontStyle} ${own.textDecorationLine}`;
    const words = `${font}, ${own.color} on ${behind ?? "white"}, border ${own.borderTopColor}, opacity ${opacity}`;
    return compared(words, `${name ? quote(recall(name)) : place} looks ${quote(words)}.`);
  }

  const firstRows = (/** @type {Element[]} */ rows) => rows.slice(0, 4).map((one) => quote(linesOf(one).slice(0, 2).join(" ").slice(0, 40))).join(", ");

  function count() {
    const seen = `There ${ownRows.length === 1 ? "is 1 row" : `are ${ownRows.length} rows`}${row ? ` with ${quote(recall(row))}` : ""}${ownRows.length ? `: ${firstRows(ownRows)}` : ""}.`;
    const reading = compared(String(ownRows.length), seen);
    return reading.holds || condition.rows ? reading : answer(null, "The page has no list to count.");
  }

  function everyRow() {
    if (!allRows.length) return answer(null, "The page has no rows to look at.");
    const odd = allRows.filter((one) => !hasPart(drawn(one), name));
    return answer(!odd.length, odd.length ? `${odd.length} of ${allRows.length} rows lack ${quote(recall(name))}: ${firstRows(odd)}.` : `All ${allRows.length} rows show it.`);
  }

  /** A card has no columns, so a price, a date and a title are known by their looks. @param {Element} one */
  function keyOf(one) {
    const cell = cellUnder(one);
    if (cell) return tidy(drawn(cell));
    const struck = [...one.querySelectorAll("*")].filter((el) => getComputedStyle(el).textDecorationLine.includes("line-through")).map(drawn);
    const own = linesOf(one).map((line) => struck.reduce((rest, text) => rest.replace(tidy(text), ""), line));
    if (/^(price|[$€£¥])$/i.test(name)) return own.find((line) => MONEY.test(line));
    if (/^date$/i.test(name)) return own.find((line) => DATE.test(line));
    if (/^(title|name)$/i.test(name)) return tidy(one.querySelector("h1, h2, h3, h4, h5, h6")?.textContent) || undefined;
    return besideLabel(everythingIn(one));
  }

  function order() {
    if (sequence.length) {
      const text = (allRows.length ? allRows.flatMap(linesOf) : lines).join("\n").toLowerCase();
      const places = sequence.map((/** @type {string} */ one) => text.indexOf(tidy(recall(one)).toLowerCase()));
      if (places.includes(-1)) return answer(null, `${place} does not show ${quote(recall(sequence[places.indexOf(-1)]))}.`);
      const found = sequence.toSorted((/** @type {string} */ one, /** @type {string} */ other) => places[sequence.indexOf(one)] - places[sequence.indexOf(other)]);
      return answer(found.join() === sequence.join(), `They stand in the order ${found.map(recall).map(quote).join(", ")}.`);
    }
    const keys = allRows.flatMap((one) => keyOf(one) || []);
    if (keys.length < 2) return answer(null, `No two rows show ${quote(name)}.`);
    const dates = keys.map((key) => Date.parse(key.match(DATE)?.[0] ?? ""));
    const numbers = dates.some(Number.isNaN) ? keys.map((key) => (/^(title|name)$/i.test(name) ? Number.NaN : numberIn(key))) : dates;
    const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
    const step = (/** @type {number} */ at) => (numbers.some(Number.isNaN) ? collator.compare(keys[at + 1], keys[at]) : numbers[at + 1] - numbers[at]);
    const wrong = keys.slice(1).findIndex((_, at) => step(at) * (condition.descending ? -1 : 1) < 0);
    return answer(wrong < 0, `The rows show ${keys.slice(Math.max(wrong - 3, 0)).slice(0, 6).map(quote).join(", ")}.`);
  }

  if (!tops.length && subject !== "count" && (row || !condition.rows)) {
    return answer(null, row ? `No row shows ${quote(recall(row))}.` : `The page has no list ${quote(within)}.`);
  }
  /** @type {Record<string, () => Reading>} */
  const readers = { present, absent, value, count, order, look, every_row: everyRow, in_view: inView };
  return (readers[subject] ?? ofControl)();
}
