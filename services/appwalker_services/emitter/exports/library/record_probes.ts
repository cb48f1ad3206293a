// Functions that run in the page, for tests of what became of a record. See probes.ts.

// A number may be written in another way, and a ticked box holds "check".
const HOLDS_VALUE = (elements: any, wanted: any) =>
  elements.slice(0, 1).some((element: any) => {
    const isBox = element.matches("[type=checkbox], [aria-checked]");
    const ticked = element.checked || element.getAttribute("aria-checked") === "true" ? "check" : "";
    const typed = element.matches("input, textarea, select") ? element.value : element.innerText;
    const held = (isBox ? ticked : (element.getAttribute("aria-valuenow") ?? typed)).trim();
    return held === wanted.trim() || (held !== "" && wanted !== "" && Number(held) === Number(wanted));
  });

const HAS_VALUE = (fields: any) => fields.some((field: any) => field.value);

const IS_ONE = (elements: any) => elements.filter((element: any) => element.checkVisibility()).length === 1;

// The words of each row that no test has made, without numbers, which a clock may change.
const OTHER_ROWS = (rows: any) =>
  rows.map((row: any) => row.innerText.replace(/[\d\s]+/g, " ")).filter((text: any) => !/zq[a-z]{5}/i.test(text));

const KEEPS_ROWS = (rows: any, before: any) =>
  before.every((text: any) => rows.some((row: any) => row.innerText.replace(/[\d\s]+/g, " ") === text));

// What each visible field that is typed in holds.
const FIELD_VALUES = (fields: any) =>
  fields.filter((field: any) => field.checkVisibility() && !/^(checkbox|radio|range|color|submit|button)$/.test(field.type)).map((field: any) => field.value);
