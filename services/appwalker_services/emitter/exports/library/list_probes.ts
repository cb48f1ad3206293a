// Functions about lists that exported tests run in the page, by the rules of probes.ts.
// Each takes a finding's facts as JSON.

// Whether a row has the words `present`, none has the words `absent`, and there are `count` rows. Each is optional.
const SHOWS_ROWS = (elements: any, facts: any) => {
  const { present, absent, count } = JSON.parse(facts);
  const rows = elements.filter((row: any) => row.checkVisibility());
  const words = (text: any) => ` ${text.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join(" ")} `;
  const has = (text: any) => rows.some((row: any) => words(row.innerText).includes(words(text)));
  return (!present || has(present)) && !(absent && has(absent)) && (!count || rows.length === Number(count));
};

// Whether the rows run in `direction`, or with none in either. `by` is "number" or "text" for the cells of
// `column`, or "ranks" for the texts that `ranks` has in ascending order, one to a line.
const IS_IN_ORDER = (elements: any, facts: any) => {
  const { by, column, ranks, direction } = JSON.parse(facts);
  const rows = elements.filter((row: any) => row.checkVisibility());
  const words = (text: any) => ` ${text.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join(" ")} `;
  const keyOf = (row: any) => {
    if (by === "ranks") {
      const listed = ranks.split("\n");
      const held = listed.filter((text: any) => words(row.innerText).includes(words(text)));
      return held.length ? listed.indexOf(held.sort((a: any, b: any) => b.length - a.length)[0]) : null;
    }
    const cell = [...row.children].filter((one: any) => one.checkVisibility())[column - 1]?.innerText.trim() ?? "";
    if (by === "text") return /[\p{L}\p{N}]/u.test(cell) ? cell : null;
    return /\d/.test(cell) ? Number.parseFloat(cell.replace(/[^\d.]/g, "")) * (/^\D*[-−(]/.test(cell) ? -1 : 1) : null;
  };
  const keys = rows.map(keyOf).filter((key: any) => key !== null);
  const compare = (a: any, b: any) => (by === "text" ? a.localeCompare(b, undefined, { numeric: true, sensitivity: "base" }) : a - b);
  const runs = (sign: any) => keys.slice(1).every((key: any, at: any) => compare(keys[at], key) * sign <= 0);
  return rows.length > 0 && ((direction !== "descending" && runs(1)) || (direction !== "ascending" && runs(-1)));
};

// Whether a figure agrees with the rows. `figure` is "count" or "range" for the first numbers that `pattern`
// finds on the page, or "sum" for the foot of a table's `column`.
const COUNT_AGREES = (elements: any, facts: any) => {
  const { figure, pattern, column } = JSON.parse(facts);
  const rows = elements.filter((row: any) => row.checkVisibility());
  const amount = (text: any) => {
    const digits = text.replace(/[^\d.,]/g, "").replace(/,(\d\d?)$/, "_$1");
    const plain = digits.includes("_") ? digits.replace(/[.,]/g, "").replace("_", ".") : digits.replace(/,/g, "");
    return (Number.parseFloat(plain) || 0) * (/^\D*[-−(]/.test(text) ? -1 : 1);
  };
  if (figure === "sum") {
    const cellOf = (row: any) => [...row.cells].flatMap((cell: any) => Array(cell.colSpan).fill(cell))[column - 1].innerText;
    const foot = rows[0]?.closest("table").tFoot?.rows[0];
    const sum = rows.reduce((total: any, row: any) => total + amount(cellOf(row)), 0);
    return Boolean(foot) && Math.abs(amount(cellOf(foot)) - sum) <= rows.length / 200;
  }
  const [, first, last] = document.body.innerText.match(new RegExp(pattern, "i")) ?? [];
  return Boolean(first) && rows.length === (figure === "range" ? amount(last) - amount(first) + 1 : amount(first));
};

// All that `pattern` finds in the text.
const TEXT_LIKE = (elements: any, facts: any) =>
  elements.flatMap((element: any) => element.innerText.match(new RegExp(JSON.parse(facts).pattern, "gi")) ?? []).join("\n");

// Whether a toggle is on, and what it is called.
const TOGGLE_STATE = (elements: any) =>
  elements
    .map((toggle: any) => {
      const marks = ["aria-checked", "aria-pressed", "aria-label", "title", "class"].map((name: any) => toggle.getAttribute(name));
      return [toggle.checked, toggle.innerText, ...marks].join();
    })
    .join("\n");
