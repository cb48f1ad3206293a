// Text that may have been meant for a program and not for a reader. The patterns are wide on purpose.

const ODD_TEXT = new RegExp(
  [
    "undefined|Undefined|UNDEFINED|NaN|\\b(null|nil|None|nan|Infinity)\\b|\\[object |Invalid [dD]ate",
    "\\{\\{|\\$\\{|<%|\\{%|[%#]\\{|\\{\\w+\\}|%(\\(\\w+\\)|\\d\\$)?[sd]\\b|\\b__\\w+__|%[A-Z_]{4,}%|[A-Z]_[A-Z]{4,11}\\s*$",
    "(?<![\\w.@/-])[A-Za-z][\\w-]{0,40}[.:][A-Za-z][\\w-]{0,40}(\\.[A-Za-z]|_[A-Za-z])|^\\s*[a-z]\\w+\\.[a-z]\\w+\\s*$",
    "[tT]ranslation missing|\\[missing |\\?\\?\\?\\w",
    " object (at 0x|\\(\\d)|<(built-in|bound) method|#<[A-Z]|\\w@[0-9a-f]{6,8}\\b|System\\.\\w+\\.|function ?\\w*\\(.{0,40}\\) ?\\{|\\) => ",
    "\\d\\.\\d{0,6}(0{8}|9{8})|&(amp|lt|gt|quot|nbsp|#x?\\w+);|Ã[\\u0080-¿]|â€",
  ].join("|"),
);
const TRACE_TEXT = new RegExp(
  [
    "Traceback \\(most recent|Stack ?trace:|goroutine \\d+ \\[|\\.rb:\\d+:in |SQLSTATE\\[|ORA-\\d{5}|error in your SQL syntax",
    "\\bat \\S[^\\n]{0,160}(:\\d+:\\d+|\\.(java|kt|scala):\\d+\\)|:line \\d+)|\\.php on line \\d+",
    "\\b[A-Z]\\w{1,40}(Error|Exception)(: | at /)|Cannot read propert|is not a function\\b|Error: .{0,20}\\bE(CONN[A-Z]+|NOENT|ACCES|TIMEDOUT)",
  ].join("|"),
);
const NAMING_ATTRIBUTES = ["aria-label", "alt", "title", "placeholder"];
const MAX_ODD_TEXTS = 40;

const isLive = inherited((el) => is(el, "[role=alert], [role=status], [aria-live], output") || /toast|snack|flash|alert/i.test(labelsOf(el)));

/** The column heading or the term that an element stands under. */
function termOf(el) {
  const cell = closest(el, "td, dd");
  if (!cell) return tidy(el.labels?.[0]?.textContent, 60);
  if (tagOf(cell) === "dd") return tidy(cell.previousElementSibling?.textContent, 60);
  const heads = closest(cell, "table")?.rows[0]?.cells[cell.cellIndex];
  return tidy((heads?.localName === "th" ? heads : cell.previousElementSibling)?.textContent, 60);
}

/** Some 300 characters around a position, so that a long paragraph still shows what matched. */
const textAround = (text, at) => text.slice(Math.max(0, at - 150), at + 300);

function* oddPieces() {
  for (const { el, text, line, offset } of pageText().pieces) {
    const at = text.search(ODD_TEXT);
    if (at >= 0) yield { el, own: textAround(text, at), text: textAround(line.text, offset + at) };
  }
}

function* oddAttributes() {
  const odd = (el, text, attribute) => (ODD_TEXT.test(text?.slice(0, 300) ?? "") ? [{ el, own: text, text, attribute }] : []);
  const shown = (found) => found.filter(({ el }) => isVisible(el));
  for (const name of NAMING_ATTRIBUTES) for (const el of matching(`[${name}]`).slice(0, 2000)) yield* shown(odd(el, attr(el, name), name));
  for (const el of matching("input:not([type=password], [type=checkbox], [type=radio], [type=file], [type=hidden]), textarea").slice(0, 300)) {
    if (el.value.length < 80) yield* shown(odd(el, el.value, "value"));
  }
  for (const el of matching("option").slice(0, 1000)) yield* shown(odd(closest(el, "select") ?? el, el.label, ""));
  for (const el of matching(".sr-only, .visually-hidden, .screen-reader-text").slice(0, 300)) {
    if (!isVisible(el) && isVisible(parentOf(el))) yield* odd(el, rawTextOf(el), "").map((found) => ({ ...found, unseen: true }));
  }
  const title = document.querySelector("head > title");
  if (title) yield* odd(title, title.text, "").map((found) => ({ ...found, unseen: true }));
}

function oddTextSpots() {
  const found = [...oddPieces(), ...oddAttributes()];
  const samples = found.filter(({ el }) => isCodeSample(el)).slice(0, 3);
  const others = fewOf(found.filter(({ el }) => !isCodeSample(el)), ({ own }) => own.match(ODD_TEXT)?.[0], MAX_ODD_TEXTS);
  return [
    ...others.map(({ el, own, text, attribute = "", unseen = false }) => ({
      ...spotOf(el, text),
      own: tidy(own, 300),
      tag: tagOf(el),
      attribute,
      unseen: unseen || /^(aria-label|alt|title)$/.test(attribute),
      label: termOf(el),
      in_control: isInControl(el),
      live: isLive(el),
      repeated: (rowOf(el)?.count ?? 0) > 1,
    })),
    ...samples.map(({ own, text }) => ({ text: tidy(text, 300), own: tidy(own, 300), in_code: true })),
  ];
}

function traceSpots() {
  const lines = [...pageText().lines.values()];
  const found = [];
  for (const [index, line] of lines.entries()) {
    const at = line.text.slice(0, 8000).search(TRACE_TEXT);
    if (at < 0 || closest(line.el, `[contenteditable=true], ${CODE_EDITOR}`)) continue;
    const { el } = line.pieces.findLast(({ offset }) => offset <= at) ?? line;
    found.push({
      ...spotOf(line.el, ""),
      text: line.text.slice(Math.max(0, at - 200), at + 2000).trim().toWellFormed(),
      in_code: isCodeSample(el),
      in_link: Boolean(closest(el, "a[href], summary")),
      lead: tidy(lines.slice(Math.max(0, index - 2), index).map(({ text }) => text.trim().slice(-200)).join(" "), 400),
    });
    if (found.length === 4) break;
  }
  return found;
}
