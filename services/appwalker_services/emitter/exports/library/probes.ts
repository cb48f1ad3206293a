// Functions that exported tests run in the page. Each stands alone. The only type syntax
// allowed is `: any`, which is stripped where a Python test holds one as a string.

// Whether the text shows, in the same letter case, in an element or in its attribute.
const SHOWS_TEXT = (elements: any, [text, attribute]: any) =>
  elements.some((element: any) => {
    const shown = attribute
      ? (attribute === "value" ? element.value : element.getAttribute(attribute))
      : element.localName === "title" || element.checkVisibility()
        ? `${element.innerText ?? element.textContent} ${element.value ?? ""} ${element.shadowRoot?.textContent ?? ""}`
        : "";
    const literal = text.trim().split(/\s+/).map((word: any) => word.replace(/[^\w]/g, "\\$&")).join("\\s*");
    return new RegExp(literal).test(shown ?? "");
  });

const IS_LOADING = (elements: any, text: any) =>
  elements.some((element: any) => {
    if (!element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true })) return false;
    const shown = (element.innerText ?? "").replace(/\s+/g, " ").trim();
    const spins = element
      .getAnimations({ subtree: true })
      .some((one: any) => one.playState === "running" && one.effect.getTiming().iterations === Infinity);
    const isMarked = /spin|load|skeleton/i.test(`${element.getAttribute("class")} ${element.getAttribute("src")}`);
    const isBusy = element.matches("[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])");
    return spins || isBusy || (shown ? Boolean(text) && shown.includes(text) : isMarked && element.clientHeight > 0);
  });

const IS_BROKEN_IMAGE = (images: any) =>
  images.some((image: any) => image.checkVisibility() && image.complete && image.naturalWidth === 0);

const TEXT_OVERLAPS = (elements: any, otherSelector: any) => {
  const lines = (element: any) => {
    if (!element?.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true })) return [];
    const own = [...element.childNodes].filter((node: any) => node.nodeType === 3 && node.data.trim());
    return (own.length ? own : [element]).flatMap((node: any) => {
      const range = document.createRange();
      range.selectNodeContents(node);
      return [...range.getClientRects()];
    });
  };
  const enter = (host: any, selector: any) => (host?.shadowRoot ?? host)?.querySelector(selector);
  const others = lines(otherSelector.split(" >>> ").reduce(enter, document));
  // Neighbouring lines may share a few pixels of their boxes without their letters touching.
  const cross = (a: any, b: any) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.height, b.height) / 4;
  return elements.flatMap(lines).some((line: any) => others.some((other: any) => cross(line, other)));
};

const TEXT_IS_CLIPPED = (elements: any) =>
  elements.some((element: any) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    const text = range.getBoundingClientRect();
    for (let box = element; text.width && box && box !== document.body; box = box.parentElement) {
      const style = getComputedStyle(box);
      const edge = box.getBoundingClientRect();
      if (style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none") return false;
      if (/hidden|clip/.test(style.overflowX) && Math.max(text.right - edge.right, edge.left - text.left) > 2) return true;
      if (/hidden|clip/.test(style.overflowY) && Math.max(text.bottom - edge.bottom, edge.top - text.top) > 3) return true;
      if (/auto|scroll/.test(style.overflow)) return false;
    }
    return false;
  });

const SCROLLS_SIDEWAYS = ([html]: any) => html.scrollWidth > html.clientWidth + 1;

// Calls reportEffect() once the page differs from how it is now, or uses something outside itself.
const PAGE_CHANGES = async (control: any) => {
  const own: any = window;
  let view: any = own;
  while (view.frameElement) view = view.parent;
  const cosmetic = /focus|hover|ripple|waves|tooltip/i;
  const attempt = (read: any) => { try { return read(); } catch { return ""; } };
  const jumpsToTop = Boolean(control.closest("a[href='#']"));
  const isDecoration = (element: any) =>
    element.matches("[role=tooltip], .tooltip") ||
    (element !== control && control.contains(element) && !element.textContent.trim() &&
      (cosmetic.test(element.getAttribute("class")) || getComputedStyle(element).position === "absolute"));
  const describe = (element: any) => [
    [...element.childNodes].filter((node: any) => node.nodeType === 3).map((node: any) => node.data).join(""),
    [...element.classList].filter((name: any) => !cosmetic.test(name)),
    [...element.attributes]
      .filter(({ name }: any) => !cosmetic.test(name) && !/^(class|aria-describedby)$/.test(name))
      .filter(({ name, value }: any) => name !== "style" || value)
      .map(({ name, value }: any) => `${name}=${value}`),
    element.value, element.checked, element.paused, element.scrollLeft, jumpsToTop || element.scrollTop,
    element.matches(":focus") && !element.contains(control) && !control.contains(element),
    attempt(() => element.toDataURL?.()),
  ];
  const snapshot = () => {
    const stored = attempt(() => JSON.stringify([view.localStorage, view.sessionStorage, view.document.cookie]));
    const parts = new Map([["address", view.location.href.replace(/#$/, "")], ["storage", stored]]);
    const visit = (element: any, key: any) => {
      parts.set(key, JSON.stringify(describe(element)));
      const inner = element.shadowRoot ?? element.contentDocument;
      [...element.children, ...(inner?.children ?? [])]
        .filter((child: any) => child.checkVisibility() || getComputedStyle(child).display === "contents")
        .filter((child: any) => !isDecoration(child))
        .forEach((child: any, index: any) => visit(child, `${key} > ${child.localName}:${index}`));
    };
    visit(view.document.documentElement, "html");
    return parts;
  };
  // Clocks and polls are stopped; whatever still changes in the next second is left out.
  const stopTimers = () => {
    for (const one of [own, view]) for (let id = one.setTimeout(() => {}); id > 0; id--) one.clearTimeout(id);
  };
  stopTimers();
  let before = snapshot();
  const changes = () => {
    const [old, now] = [before, (before = snapshot())];
    return [...old.keys(), ...now.keys()].filter((key: any) => old.get(key) !== now.get(key));
  };
  const restless = new Set();
  for (let round = 0; round < 6; round++) {
    await new Promise((done: any) => setTimeout(done, 200));
    changes().forEach((key: any) => restless.add(key));
  }
  stopTimers();
  setInterval(() => changes().some((key: any) => !restless.has(key)) && own.reportEffect("page"), 100);
  for (const type of ["copy", "invalid", "fullscreenchange", "beforeprint"]) {
    own.addEventListener(type, () => own.reportEffect(type), true);
  }
  own.navigation?.addEventListener("navigate", ({ destination }: any) => {
    if (!destination.sameDocument) own.reportEffect("navigation");
  });
  const outlets: any = [[own.navigator.clipboard, "writeText"], [own.navigator.clipboard, "write"],
    [own.navigator, "share"], [own, "print"], [own.WebSocket.prototype, "send"], [own.HTMLMediaElement.prototype, "play"]];
  for (const [owner, name] of outlets) if (owner) owner[name] = async () => own.reportEffect(name);
};
