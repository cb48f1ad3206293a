// Selectors that survive a reload: nothing generated, nothing that depends on the moment.

const GENERATED = new RegExp(
  [
    "[^\\w-]", // React's :r1:, utility classes with variants
    "\\d{3}",
    "\\d[a-z]+\\d",
    "(^|[_-])(?=[a-z]*\\d+[a-z])[a-z\\d]{5,}($|[_-])",
    "(^|[_-])(?=[a-f]*\\d)[a-f\\d]{6,}($|[_-])",
    "^(css|sc|jsx|svelte|emotion|jss|ember|radix|headlessui|react-aria|mui|ext-gen|yui|rc_select|select2|ui-id|_r_|el-id|v)[-_\\d]",
    "zq[a-z]{5}",
  ].join("|"),
  "i",
);
const SCRAMBLED = /[a-z][A-Z]{2}[a-z]|([A-Z][a-z]?){4}|[bcdfghjklmnpqrstvwxz]{6}/;
const STATE_CLASS =
  /(^|[_-])(active|open(ed|ing)?|show(n|ing)?|selected|current|checked|focus(ed)?|hover(ed)?|collaps(ed|ing)|expanded|disabled|hidden|visible|loading|in|fade|odd|even|first|last|(in)?valid|error|dirty|pristine|(un)?touched|done|completed|editing)($|[_-])|^(is|has|ng)-/i;
const TEST_IDS = ["data-testid", "data-test", "data-test-id", "data-cy", "data-qa"];
const NAMING = ["name", "aria-label", "data-action", "placeholder", "title"];

const isStable = (name) => Boolean(name) && name.length < 50 && !GENERATED.test(name) && !SCRAMBLED.test(name);
const classesOf = remembered((el) => (attr(el, "class") ?? "").split(/\s+/).filter((name) => isStable(name) && !STATE_CLASS.test(name)));
const quoted = (value) => `"${value.replace(/["\\]/g, "\\$&")}"`;
const rootOf = (el) => Node.prototype.getRootNode.call(el);
const counter = remembered((root) => remembered((selector) => root.querySelectorAll(selector).length));
const isUnique = (el, selector) => counter(rootOf(el))(selector) === 1;

/** Selectors that name the element by what it is, best first. Not all of them are unique. */
function* descriptions(el) {
  const tag = CSS.escape(tagOf(el));
  const plain = (value) => value && value.length < 80 && !/[\n\r\f]|\d{3}|zq[a-z]{5}/i.test(value);
  for (const name of TEST_IDS) if (plain(attr(el, name))) yield `[${name}=${quoted(attr(el, name))}]`;
  if (isStable(attr(el, "id"))) yield `#${CSS.escape(attr(el, "id"))}`;
  const href = attr(el, "href");
  if (href && href.length < 100 && !/^(#$|javascript:|https?:)|[\n\r\f]|[\w-]{20}|zq[a-z]{5}|\d{6}/i.test(href)) yield `${tag}[href=${quoted(href)}]`;
  for (const name of NAMING) {
    const value = attr(el, name);
    if (!plain(value) || (name === "name" && !isStable(value.replace(/[[\].]/g, "_")))) continue;
    const choice = name === "name" && is(el, "[type=radio], [type=checkbox], [type=submit], button") && attr(el, "value");
    yield `${tag}[${name}=${quoted(value)}]${plain(choice) ? `[value=${quoted(choice)}]` : ""}`;
  }
  const classes = classesOf(el).map((name) => `.${CSS.escape(name)}`);
  if (classes.length) yield tag + classes[0];
  if (classes.length > 1) yield tag + classes.slice(0, 3).join("");
  if (/^(body|main|nav|header|footer|aside|form|dialog|table|h1)$|-/.test(tag)) yield tag;
}

const uniqueDescription = remembered((el) => {
  for (const selector of descriptions(el)) if (isUnique(el, selector)) return selector;
  return null;
});

const positions = remembered((parent) => {
  const counts = new Map();
  const found = new Map();
  for (const child of parent instanceof Element ? childrenOf(parent) : parent.children) {
    counts.set(tagOf(child), (counts.get(tagOf(child)) ?? 0) + 1);
    found.set(child, counts.get(tagOf(child)));
  }
  return { counts, found };
});

function stepTo(el) {
  const { counts, found } = positions(parentNodeOf(el));
  return CSS.escape(tagOf(el)) + (counts.get(tagOf(el)) > 1 ? `:nth-of-type(${found.get(el)})` : "");
}

function pathFrom(start, el) {
  const parent = parentNodeOf(el);
  if (parent instanceof ShadowRoot) return `:host > ${stepTo(el)}`;
  return parent instanceof Element ? `${start(parent)} > ${stepTo(el)}` : stepTo(el);
}
const anchoredPath = remembered((el) => uniqueDescription(el) ?? pathFrom(anchoredPath, el));
const barePath = remembered((el) => pathFrom(barePath, el));

function localSelector(el) {
  if (uniqueDescription(el)) return uniqueDescription(el);
  const anchor = closest(el, (at) => rootOf(at) === rootOf(el) && uniqueDescription(at));
  const [description] = descriptions(el);
  const short = anchor && description && `${uniqueDescription(anchor)} ${description}`;
  return short && isUnique(el, short) ? short : anchoredPath(el);
}

const hostPrefix = (el) => (rootOf(el) instanceof ShadowRoot ? `${selectorOf(rootOf(el).host)} >>> ` : "");
const selectorOf = remembered((el) => hostPrefix(el) + localSelector(el));
const pathOf = (el) => hostPrefix(el) + barePath(el);

function alternativesOf(el) {
  const best = localSelector(el);
  const second = [...descriptions(el)].slice(0, 3).find((selector) => selector !== best && isUnique(el, selector));
  return [second, barePath(el)].filter((one) => one && one !== best).map((one) => hostPrefix(el) + one);
}

/** CSS, with one of Playwright's `:has-text("...")`. */
function selectIn(root, selector) {
  const [, rows, text, rest] = selector.match(/^(.+):has-text\("([^"\\]+)"\)(.*)$/) ?? [];
  if (!rows) return [...root.querySelectorAll(selector)];
  const own = [...root.querySelectorAll(rows)].filter((row) => row.textContent.replace(/\s+/g, " ").toLowerCase().includes(text.toLowerCase()));
  return rest ? own.flatMap((row) => [...row.querySelectorAll(`:scope${rest}`)]) : own;
}

function select(selector) {
  try {
    let roots = [document];
    let found = [];
    for (const part of selector.split(" >>> ")) {
      found = roots.flatMap((root) => selectIn(root, part));
      roots = found.map((el) => el.shadowRoot).filter(Boolean);
    }
    return found;
  } catch {
    return []; // not CSS
  }
}
