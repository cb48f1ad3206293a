// The reader runs in an isolated world, out of reach of the page's scripts. The reader*.js and audit*.js
// files share one closure. A form's fields shadow its properties (<input name="id">), so whatever may be
// asked of a form goes through the prototypes.

const MAX_ELEMENTS = 15000;

const getter = (type, name) => {
  const get = Object.getOwnPropertyDescriptor(type.prototype, name).get;
  return (node) => get.call(node);
};
const attr = (el, name) => Element.prototype.getAttribute.call(el, name);
const is = (el, selector) => Element.prototype.matches.call(el, selector);
const all = (el, selector) => [...(el instanceof Element ? Element.prototype.querySelectorAll : el.querySelectorAll).call(el, selector)];
const rectOf = (el) => Element.prototype.getBoundingClientRect.call(el);
const tagOf = getter(Element, "localName");
const childrenOf = getter(Element, "children");
const childNodesOf = getter(Node, "childNodes");
const attributesOf = getter(Element, "attributes");
const parentNodeOf = getter(Node, "parentNode");
const rawTextOf = getter(Node, "textContent");
const tidy = (text, length = 120) => (text ?? "").slice(0, length * 20).replace(/\s+/g, " ").trim().slice(0, length).toWellFormed();

// Each meaning's pattern is for text in the form that `plain` gives it in Python.
const plain = (text) => (text ?? "").replace(/([a-z\d])([A-Z])/g, "$1 $2").normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize().toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join(" ") ?? "";
const patterns = {};
const says = (meaning, text) => (patterns[meaning] ??= new RegExp(WORDS[meaning])).test(plain(text));

// What is worked out during one call holds until the next, when the page may have changed.
let memories = new Map();
function remembered(compute) {
  return (key) => {
    let memory = memories.get(compute);
    if (!memory) memories.set(compute, (memory = new Map()));
    let value = memory.get(key);
    if (value === undefined && !memory.has(key)) memory.set(key, (value = compute(key)));
    return value;
  };
}

function parentOf(el) {
  const parent = parentNodeOf(el);
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

function hostOf(el) {
  const root = Node.prototype.getRootNode.call(el);
  return root instanceof ShadowRoot ? root.host : null;
}

function closest(el, test) {
  if (typeof test === "string") return el ? (Element.prototype.closest.call(el, test) ?? closest(hostOf(el), test)) : null;
  for (let at = el; at; at = parentOf(at)) if (test(at)) return at;
  return null;
}

/** Whether `el` is drawn inside `ancestor`, through slots and shadow roots. */
function isInside(el, ancestor) {
  for (let at = el; at; at = at.assignedSlot ?? parentOf(at)) if (at === ancestor) return true;
  return false;
}

/** For each element, those of the given ones that it is or holds. */
function byHolder(elements) {
  const found = new Map();
  for (const el of elements) for (let at = el; at; at = at.assignedSlot ?? parentOf(at)) found.get(at)?.push(el) ?? found.set(at, [el]);
  return found;
}

const survey = remembered(() => {
  const found = { elements: [], roots: [], cutOff: false };
  const visit = (root) => {
    found.roots.push(root);
    let list = root.querySelectorAll("*");
    if (list.length > MAX_ELEMENTS) {
      // Leave out the middle of long lists, not whatever follows them.
      list = root.querySelectorAll(":not(:nth-child(n+200):nth-last-child(n+20), :nth-child(n+200):nth-last-child(n+20) *)");
      found.cutOff = true;
    }
    for (const el of list) {
      if (found.elements.length >= MAX_ELEMENTS) return void (found.cutOff = true);
      if (DEV_TOOLS.test(tagOf(el))) continue;
      found.elements.push(el);
      if (el.shadowRoot instanceof ShadowRoot) visit(el.shadowRoot);
    }
  };
  visit(document);
  return found;
});
const DEV_TOOLS = /^(nextjs-portal|vite-error-overlay|vite-plugin-checker.*|astro-dev-toolbar|nuxt-devtools.*)$/;

const matching = (selector) => survey().roots.flatMap((root) => [...root.querySelectorAll(selector)]);
const styleOf = remembered((el) => getComputedStyle(el));
const boxOf = remembered(rectOf);

/** Whether a user can see it, if need be after scrolling. */
const isVisible = remembered((el) => {
  if (tagOf(el) === "area") return Boolean(imageOfArea(el));
  // Styled checkboxes and uploads are often a transparent input on top of their picture.
  const seeThrough = is(el, "input[type=checkbox], input[type=radio], input[type=file], select");
  if (!Element.prototype.checkVisibility.call(boxedAround(el), { visibilityProperty: true, opacityProperty: !seeThrough })) return false;
  if (seeThrough && parentOf(el) && !Element.prototype.checkVisibility.call(parentOf(el), { opacityProperty: true })) return false;
  const box = drawnBox(el);
  if (box.width <= 1 && box.height <= 1) return false;
  if (box.width < 1 || box.height < 1) return false;
  if (box.right + scrollX <= 0 && styleOf(clipperOf(el)?.el ?? document.body ?? el).direction !== "rtl" && !scrolledAncestor(el)) return false;
  if (box.bottom + scrollY <= 0 && !scrolledAncestor(el)) return false;
  return !isClippedAway(el, box);
});

/** A control with `display: contents` has no box, and is drawn where its parent is. */
const isUnboxed = (el) => is(el, "a, button, summary, [role], [onclick]") && styleOf(el).display === "contents";
const boxedAround = (el) => (isUnboxed(el) && closest(el, (at) => styleOf(at).display !== "contents")) || el;

/** An element with no size of its own is as large as what it holds. */
function drawnBox(el) {
  if (tagOf(el) === "area") return areaBox(el);
  if (isUnboxed(el)) {
    const content = new Range();
    content.selectNodeContents(el);
    return [...content.getClientRects()].find((one) => one.width >= 1 && one.height >= 1) ?? new DOMRect();
  }
  const box = boxOf(el);
  if ((box.width >= 1 && box.height >= 1) || styleOf(el).overflow !== "visible") return box;
  return [...childrenOf(el)].map(boxOf).find((inner) => inner.width >= 1 && inner.height >= 1) ?? box;
}

const scrolledAncestor = (el) => closest(el, (at) => at.scrollTop > 0 || at.scrollLeft > 0);

/** The nearest ancestor that cuts off what sticks out of it, or pins it to the window. */
const clipperOf = remembered((el) => {
  const { position } = styleOf(el);
  if (position === "fixed") return { window: true };
  let parent = el.assignedSlot ?? parentOf(el);
  if (position === "absolute") parent = parent && closest(parent, (at) => styleOf(at).position !== "static");
  if (!parent || parent === document.body || parent === document.documentElement) return null;
  return styleOf(parent).overflow === "visible" || styleOf(parent).display === "contents" ? clipperOf(parent) : { el: parent };
});

function isClippedAway(el, box) {
  const clipper = clipperOf(el);
  if (!clipper) return false;
  const frame = clipper.window ? new DOMRect(0, 0, innerWidth, innerHeight) : boxOf(clipper.el);
  if (frame.width < 2 || frame.height < 2) return true;
  const style = clipper.el && styleOf(clipper.el);
  const scrolls = (axis) => style && /auto|scroll/.test(style[axis]);
  if (!scrolls("overflowX") && (box.right <= frame.left + 1 || box.left >= frame.right - 1)) return true;
  if (!scrolls("overflowY") && (box.bottom <= frame.top + 1 || box.top >= frame.bottom - 1)) return true;
  return Boolean(clipper.el) && isClippedAway(clipper.el, frame);
}

function imageOfArea(area) {
  const name = area.closest("map")?.name;
  return name && matching("img[usemap]").find((image) => image.useMap === `#${name}` && isVisible(image));
}

function areaBox(area) {
  const image = boxOf(imageOfArea(area));
  const n = area.coords.split(/[\s,]+/).map(Number);
  if (area.shape === "default" || n.length < 3) return image;
  if (/^circ/i.test(area.shape)) return new DOMRect(image.x + n[0] - n[2], image.y + n[1] - n[2], 2 * n[2], 2 * n[2]);
  const [xs, ys] = [0, 1].map((odd) => n.filter((_, i) => i % 2 === odd));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(image.x + x, image.y + y, Math.max(...xs) - x, Math.max(...ys) - y);
}

function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit?.shadowRoot && (inner = hit.shadowRoot.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

function hash(text) {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  return (value >>> 0).toString(36);
}

/** The event types that each element listens to, as the probe knows them. */
const listeners = remembered(() => {
  const found = new Map();
  const take = (event) => {
    event.stopImmediatePropagation();
    const target = event.composedPath()[0];
    found.set(target, new Set([...(found.get(target) ?? []), ...event.detail.trim().split(" ")]));
  };
  addEventListener("appwalker:listens", take, true);
  dispatchEvent(new Event("appwalker:ask"));
  removeEventListener("appwalker:listens", take, true);
  return found;
});
const listensTo = (el, ...types) => types.some((type) => listeners().get(el)?.has(type));
const isHeard = (el, ...types) => listensTo(document, ...types) || Boolean(closest(el, (at) => listensTo(at, ...types)));
