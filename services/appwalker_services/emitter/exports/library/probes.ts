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

const IS_SCROLLED_DOWN = ([html]: any) => html.scrollTop > 100;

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

// The title and the menu tell the app, and the headings and controls tell the screen. Each has a vote.
const IS_ANOTHER_SCREEN = (bodies: any, features: any) => {
  const { title, headings, controls, menu, hasControl } = JSON.parse(features);
  const within = (root: any): any =>
    [...(root?.querySelectorAll("*") ?? [])].flatMap((one: any) => [one, ...within(one.shadowRoot ?? one.contentDocument)]);
  const elements = bodies.flatMap(within).filter((one: any) => one.checkVisibility());
  const textOf = (one: any) =>
    [one.innerText, one.value, ...["aria-label", "title", "alt", "placeholder"].map((name: any) => one.getAttribute(name))].join(" ");
  const wordsOf = (text: any) => text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const vote = (names: any, text: any, votes: any) => {
    const shown = text.toLowerCase();
    const wanted = names.map(wordsOf).filter((name: any) => name.length);
    const found = wanted.filter((name: any) => 2 * name.filter((word: any) => shown.includes(word)).length > name.length);
    return wanted.length ? (2 * found.length >= wanted.length ? votes : -votes) : 0;
  };
  const all = elements.map(textOf).join(" ");
  const titles = elements.filter((one: any) => one.matches("h1, h2, h3, h4, h5, h6, [role=heading], dialog, [role*=dialog]"));
  const own = [vote(headings, titles.map(textOf).join(" "), 1), vote(controls, all, 0.75 * Math.min(controls.length, 3))];
  const app = vote([title], document.title, 1.5) + vote(menu, all, 0.75 * Math.min(menu.length, 3));
  return own[0] + own[1] + app < 0 || (!hasControl && own[0] + own[1] < 0 && Math.max(...own) <= 0);
};

// Whether a login form or a maintenance notice stands in the page's place. An empty `login` allows the form.
const IS_BARRIER = ([body]: any, [login, logout, maintenance]: any) => {
  const plain = (text: any) =>
    (text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ");
  const lines = [document.title, ...(body?.innerText ?? "").split("\n")].map(plain);
  const says = (pattern: any, texts: any) => texts.some((text: any) => new RegExp(pattern).test(text));
  const shown = (selector: any) => [...document.querySelectorAll(selector)].filter((one: any) => one.checkVisibility());
  const controls = shown("a[href], button, input, select, textarea");
  const own = controls.filter((one: any) => !one.closest("nav, header, footer, aside"));
  const labels = controls.map((one: any) => plain(one.innerText || one.value || ""));
  const hasPassword = own.length <= 10 && own.some((one: any) => one.type === "password");
  const asks = login && hasPassword && says(login, [plain(location.pathname), ...lines, ...labels]) && !says(logout, labels);
  const isNotice = own.length <= 4 && lines.join(" ").split(" ").length <= 120;
  return Boolean(asks) || (isNotice && says(maintenance, lines.filter((line: any) => !labels.includes(line))));
};

// Of the calendars that show, the one that the control is or has opened.
const OWN_CALENDAR = (calendars: any, control: any) =>
  calendars.find((one: any) => one.root.contains(control) || control.contains(one.root)) ?? calendars.at(-1);

// What to type into each segment of a date or a time, which its upper limit tells.
const SEGMENT_KEYS = (segments: any, value: any) => {
  const [year, month, day, hour, minute] = (value.includes("-") ? value : `0-0-0T${value}`).split(/\D/);
  const limits = segments.map((segment: any) => Number(segment.getAttribute("aria-valuemax")));
  return limits.map((max: any, index: any) => {
    if (max > 999) return year;
    if (max === 59) return limits[index - 1] === 59 ? "00" : minute;
    if (limits[index + 1] === 59) return max > 12 ? hour : String(hour % 12 || 12).padStart(2, "0");
    return max >= 28 ? day : max === 12 && year !== "0" && limits.indexOf(12) === index ? month : hour < 12 ? "A" : "P";
  });
};

// The visible texts that hold one of the words, in lower case and without accents or punctuation.
const LINES_WITH = (elements: any, words: any) => {
  const pattern = new RegExp(words);
  const plain = (text: any) =>
    (text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ");
  return elements
    .filter((one: any) => one.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true }))
    .map((one: any) => plain([...one.childNodes].map((node: any) => (node.nodeType === 3 ? node.data : " ")).join("")))
    .filter((line: any) => pattern.test(line));
};
