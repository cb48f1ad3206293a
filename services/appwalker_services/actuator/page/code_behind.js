/**
 * What React, Vue or Svelte knows of the code behind an element. It runs in the page's own world.
 *
 * A lead is a function whose place the engine knows, with texts to look for in its script, or a stack.
 *
 * @typedef {{ code?: unknown, near?: string[], stack?: string }} Lead
 * @param {any} el
 */
export default function codeBehind(el) {
  const MAX_LEVELS = 12;
  const EVENTS = ["onClick", "onSubmit", "onChange", "onSelect", "onValueChange", "onCheckedChange"];
  /** @type {Lead[]} */
  const handlers = [];
  /** @type {Lead[]} */
  const places = [];
  const label = (el.textContent ?? "").trim().slice(0, 60) || el.getAttribute("aria-label") || "";
  const ownKey = (/** @type {any} */ node, /** @type {RegExp} */ name) => Reflect.ownKeys(node).find((key) => name.test(String(key))) ?? "";
  const note = (/** @type {unknown} */ code) => typeof code === "function" && handlers.push({ code });
  const sender = el.type === "submit" && el.form ? [el, el.form] : [el];

  function ofReact() {
    const renders = (/** @type {any} */ fiber) => [fiber?.type, fiber?.type?.render, fiber?.type?.type].find((one) => typeof one === "function");
    const chain = [];
    // The element, and the components around it that draw nothing else. One that was given no props is its user.
    for (let at = el[ownKey(el, /^__reactFiber/)]; at && chain.length < MAX_LEVELS; at = at.return) {
      if (chain.length && (typeof at.type === "string" || at.child?.sibling)) break;
      chain.push(at);
    }
    if (!chain.length) return null;
    const passes = (/** @type {any} */ fiber) => fiber.memoizedProps?.children !== undefined;
    const used = chain.findLast(passes) ?? chain[0];
    const formProps = sender[1]?.[ownKey(sender[1], /^__reactProps/)];
    for (const props of [...chain.slice(0, chain.indexOf(used) + 1).map((fiber) => fiber.memoizedProps).reverse(), formProps]) for (const name of EVENTS) note(props?.[name]);
    let owner = used._debugOwner;
    for (let at = used.return; at && !renders(owner); at = at.return) owner = passes(at) ? null : at;
    // Babel counts the lines that a dev server has put before the file, so a source map goes first.
    const written = used._debugSource;
    places.push({ stack: used._debugStack?.stack }, { code: renders(owner), near: [written ? `lineNumber: ${written.lineNumber},` : label] });
    return { component: owner?.type?.displayName ?? renders(owner)?.name ?? owner?.name, file: written?.fileName, line: written?.lineNumber };
  }

  function ofVue() {
    let instance = el.__vueParentComponent;
    for (const one of sender) for (const name of EVENTS) note(one[ownKey(one, /_vei/)]?.[name]?.value);
    if (!instance) return handlers.length ? {} : null;
    if (instance.subTree?.el === el && instance.slots?.default && instance.parent) instance = instance.parent;
    places.push({ code: instance.render, near: [label] });
    return { component: instance.type.name ?? instance.type.__name ?? instance.type.__file?.match(/(\w+)\.vue$/)?.[1], file: instance.type.__file };
  }

  function ofSvelte() {
    for (const one of sender) for (const type of ["click", "submit", "change"]) note([one[`__${type}`]].flat()[0] ?? one[ownKey(one, /^Symbol\(events\)/)]?.[type]);
    const at = el.__svelte_meta?.loc;
    // Before version 5, which also names an element's parent, lines count from 0.
    const line = at && at.line + ("char" in at ? 1 : 0);
    return at ? { component: at.file.match(/([\w+-]+)\.svelte$/)?.[1], file: at.file, line } : null;
  }

  const stated = ofReact() ?? (el.__svelte_meta ? ofSvelte() : ofVue());
  if (!stated) return null;
  const leads = [...handlers, ...places];
  const about = { ...stated, leads: leads.map(({ near, stack }) => ({ near: near?.filter(Boolean), stack })) };
  return Object.assign(leads.map((lead) => lead.code), { about: JSON.stringify(about) });
}
