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
const FRAME = new RegExp(
  [
    'File "[^"\\n]+", line \\d+', // Python
    "at \\S[^\\n]{0,200}(:\\d+:\\d+|:line \\d+)|at [\\w$/]+\\.[\\w$.<>`+\\[\\],]+\\([^\\n]{0,200}\\)", // JavaScript, Java, .NET
    "#\\d+ (\\S+\\.php\\(\\d+\\): |\\{main\\})|(from )?\\S+\\.e?rb:\\d+:in ", // PHP, Ruby
  ]
    .map((one) => `^\\s*(${one})`)
    .join("|"),
);
const FRAMES_CAPTION = /^\s*(traceback|(stack|back) ?trace|call stack)( \(most recent call last\))?:?\s*($|\n)/i;
const RAISED = /^\s*((\w+(\.|::|\\))*[A-Z]\w*(Error|Exception)\b|(\w+(\.|::|\\))+\w+: |[A-Z][a-z]+([A-Z][a-z]+)+(: |\s*$)|(Error|Exception): )/;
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

/** For a `nan` by itself, which is also a word: what stands before it, and whether its like are numbers. */
function figureOf(el) {
  const { pieces } = pageText();
  const before = pieces[pieces.findIndex((piece) => piece.el === el) - 1];
  const alike = pieces.filter((piece) => tagPath(piece.el) === tagPath(el) && piece.text.trim() !== "nan").slice(0, 200).filter((piece) => spotShapeOf(piece.el) === spotShapeOf(el));
  return {
    caption: before && before.text.trim().length < 40 && !closest(el, "td, li") ? tidy(before.text) : "",
    among_numbers: alike.length > 0 && alike.every(({ text }) => /^\P{L}*\d[^\p{L}]*\p{L}{0,3}\s*$/u.test(text.slice(0, 40))),
  };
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
      ...(text.trim() === "nan" && !attribute ? figureOf(el) : {}),
    })),
    ...samples.map(({ own, text }) => ({ text: tidy(text, 300), own: tidy(own, 300), in_code: true })),
  ];
}

/** The last line of the stack that starts at a line, or -1. A frame may have its source under it. */
function stackEnd(lines, start) {
  const caption = lines[start]?.text.match(FRAMES_CAPTION);
  const opens = (index) => FRAME.test(lines[index]?.text.slice(index === start && caption ? caption[0].length : 0) ?? "");
  let end = opens(start) ? start : caption && opens(start + 1) ? start + 1 : -1;
  while (end >= 0 && (opens(end + 1) || opens(end + 2))) end += opens(end + 1) ? 1 : 2;
  if (end < 0 || !/most recent/.test(caption?.[0] ?? "")) return end;
  const isWhole = lines[end].text.split("\n").some((one) => /^\S/.test(one) && RAISED.test(one));
  return isWhole ? end : ([end + 1, end + 2].find((index) => RAISED.test(lines[index]?.text ?? "")) ?? end);
}

/** An error, its caption and its frames are one trace, also where each is a block of its own. */
function traceSpots() {
  const lines = [...pageText().lines.values()];
  const isTitle = (el) => Boolean(closest(el, "a[href], summary"));
  const found = [];
  for (let index = 0; index < lines.length && found.length < 4; index++) {
    const line = lines[index];
    const heads = RAISED.test(line.text.slice(0, 300)) && !isTitle(line.pieces[0].el);
    const end = Math.max(stackEnd(lines, index), heads ? stackEnd(lines, index + 1) : -1);
    const marked = line.text.slice(0, 8000).search(TRACE_TEXT);
    const at = end > index || (marked < 0 && (end === index || (heads && line.text.split("\n", 3).some((one) => FRAME.test(one))))) ? 0 : marked;
    const parts = lines.slice(index, Math.max(index, end) + 1);
    if (at < 0 || parts.some(({ el }) => closest(el, `[contenteditable=true], ${CODE_EDITOR}`))) continue;
    const { el } = line.pieces.findLast(({ offset }) => offset <= at) ?? line;
    const alert = closest(el, "[role=alert]");
    const before = lines.slice(Math.max(0, index - 2), index).filter((one) => !alert || isInside(one.el, alert));
    const text = parts.map((one) => one.text).join("\n").slice(Math.max(0, at - 200), at + 2000);
    const last = parts.length > 1 && !text.endsWith(parts.at(-1).text) ? `\n${tidy(parts.at(-1).text, 300)}` : "";
    found.push({
      ...spotOf(line.el, ""),
      text: (text + last).trim().toWellFormed(),
      in_code: isCodeSample(el) || parts.slice(1).some((one) => isCodeSample(one.pieces[0].el)),
      in_link: isTitle(el),
      in_alert: Boolean(alert),
      lead: tidy(before.map((one) => one.text.trim().slice(-200)).join(" "), 400),
    });
    index += parts.length - 1;
  }
  return found;
}
