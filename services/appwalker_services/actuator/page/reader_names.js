// Roles and accessible names, close to what assistive technology and Playwright work out.

const INPUT_ROLES = {
  button: "button", submit: "button", reset: "button", image: "button", file: "button", checkbox: "checkbox",
  radio: "radio", range: "slider", number: "spinbutton", search: "searchbox",
};
const TAG_ROLES = { button: "button", textarea: "textbox", option: "option", dialog: "dialog" };
const UNLABELLED = { submit: "Submit", reset: "Reset" };

function roleOf(el) {
  const given = attr(el, "role")?.trim().split(/\s+/)[0];
  if (given && given !== "presentation" && given !== "none") return given;
  const tag = tagOf(el);
  if (tag === "a" || tag === "area") return rawHref(el) === null ? "" : "link";
  if (tag === "select") return el.multiple || el.size > 1 ? "listbox" : "combobox";
  if (tag === "input") return el.list ? "combobox" : (INPUT_ROLES[el.type] ?? "textbox");
  return TAG_ROLES[tag] ?? "";
}

const rawHref = (el) => attr(el, "href") ?? attr(el, "xlink:href");

function drawnChildren(el) {
  if (tagOf(el) === "slot" && el.assignedNodes().length) return el.assignedNodes();
  return el.shadowRoot instanceof ShadowRoot ? el.shadowRoot.childNodes : childNodesOf(el);
}

function contentName(el, except, budget = { nodes: 150 }) {
  let text = "";
  for (const node of drawnChildren(el)) {
    if (budget.nodes-- < 0) break;
    if (node instanceof Text) text += node.data;
    if (!(node instanceof Element) || node === except || attr(node, "aria-hidden") === "true") continue;
    const { display, visibility } = styleOf(node);
    if (display === "none" || visibility === "hidden" || is(node, "style, script, select, textarea")) continue;
    const own = attr(node, "aria-label") || attr(node, "alt") || (tagOf(node) === "svg" ? node.querySelector("title")?.textContent ?? "" : null);
    const inner = own ?? (contentName(node, except, budget) || attr(node, "title") || "");
    text += display === "inline" && tagOf(node) !== "br" ? inner : ` ${inner} `;
  }
  return text;
}

function textOfIds(el, attribute) {
  const ids = (attr(el, attribute) ?? "").split(/\s+/).filter(Boolean);
  return tidy(ids.map((id) => rootOf(el).getElementById?.(id)?.textContent ?? "").join(" "), 300);
}

const nameOf = remembered((el) => {
  const given = textOfIds(el, "aria-labelledby") || tidy(attr(el, "aria-label"));
  if (given) return tidy(given);
  if (is(el, "input[type=submit], input[type=button], input[type=reset]")) return tidy(el.value) || (UNLABELLED[el.type] ?? "");
  const labels = is(el, "input, select, textarea, button") || is(el, TOGGLE) ? tidy([...(el.labels ?? [])].map((label) => contentName(label, el)).join(" ")) : "";
  if (labels) return labels;
  // What a widget shows is its value. It goes by the label that a person would take for its own.
  const widget = widgets.at(el);
  const label = widget && !widget.owner && widgets.labelBefore(el);
  if (label || widget?.owner) return label ? tidy(contentName(label)) : nameOf(widget.owner);
  if (widget || is(el, "input, select, textarea")) return tidy(attr(el, "alt") || attr(el, "title") || attr(el, "placeholder") || widget?.caption);
  if (gestureSigns.shortcuts().has(el)) return gestureSigns.shortcuts().get(el).about;
  const content = is(el, "[contenteditable], [role=textbox], [role=combobox]") ? "" : tidy(contentName(el));
  return content || tidy(attr(el, "alt") || attr(el, "title"));
});

/** Words that say what a control does where its name does not: an icon's class, an id, a data attribute. */
function hintsOf(el) {
  const words = [];
  for (const part of [el, ...all(el, "i, svg, use, img, span[class], [data-icon]").slice(0, 4)]) {
    for (const { name, value } of attributesOf(part)) {
      if (/^(class|id|name|title|alt|formaction|formmethod|data-.*|hx-.*|(xlink:)?href|src|onclick)$/.test(name) && (part !== el || name !== "href")) {
        const word = name === "src" ? (value.startsWith("data:") ? "" : value.split("/").pop()) : value;
        if (word.length < 120) words.push(/^(data-|hx-)/.test(name) && !word ? name : word);
      }
    }
  }
  const drawn = getComputedStyle(el, "::after").content + getComputedStyle(el, "::before").content;
  return tidy(`${words.join(" ")} ${drawn.replace(/none|normal|"/g, "")}`, 200);
}

/** Its icon's own classes and names, which utility classes crowd out of the hints. A bare drawing gives a hash. */
function iconOf(el) {
  const [icon] = all(el, "svg, i, img, [class*=icon i], [class*=material-symbols]");
  if (!icon) return "";
  const parts = [icon, ...all(icon, "svg, use").slice(0, 2)];
  const names = parts.flatMap((part) => [attr(part, "data-icon") && `icon-${attr(part, "data-icon")}`, attr(part, "data-testid"), rawHref(part), attr(part, "class")]);
  const ligature = /material/.test(attr(icon, "class")) && `icon-${tidy(icon.textContent, 30)}`;
  const file = !attr(icon, "src")?.startsWith("data:") && attr(icon, "src")?.split(/[?#]/)[0].split("/").pop();
  return tidy([icon.firstElementChild && hash(icon.innerHTML), ligature, file, ...names].filter(Boolean).join(" "), 160);
}

const controlCount = remembered((el) => all(el, SEMANTIC).length);

const shownHeadingIn = remembered((at) => all(at, HEADING).find(isVisible));
const hasOwnWords = remembered((one) => [...childNodesOf(one)].some((node) => node instanceof Text && /\p{L}{2}/u.test(node.data)) && !closest(one, BUTTON) && isVisible(one));
const wordedIn = remembered((at) => [at, ...all(at, "*").slice(0, 40)].filter(hasOwnWords));

/** The heading or the first words of the card or row that holds a control. */
function captionOf(el) {
  let first = null;
  for (let at = parentOf(el), up = 0, most = 8; at && up < 5 && !is(at, `main, body, ${DIALOG}`) && controlCount(at) <= most; at = parentOf(at), up++) {
    const heading = shownHeadingIn(at);
    if (heading) return tidy(contentName(heading, el), 80);
    first ??= wordedIn(at).find((one) => !isInside(one, el));
    if (first) most = controlCount(at);
    if (is(at, ROW)) break;
  }
  return first ? tidy(contentName(first, el), 80) : "";
}
