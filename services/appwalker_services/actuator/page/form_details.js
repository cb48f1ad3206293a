// What a walkthrough asks of a page beside its controls. It runs in the reader's world, and only reads.
(question, ...args) => {
  const MAX_ELEMENTS = 8000;
  const MAX_NOTICES = 60;
  const MAX_NOTICE_CHARS = 600;
  const BAD = /(?<![a-z])(errors?|errorlist|errornote|err|danger|invalid|fail(ed|ure)?|negative|destructive|critical)(?![a-z])/i;
  const GOOD = /(?<![a-z])(success|positive)(?![a-z])/i;
  const BOX = /alert|flash|toast|snack|messag|msg|notif|notice|banner|callout|feedback|summary|errorlist|errornote/i;
  const NO_NOTICE = "a, button, label, legend, select, textarea, script, style, nav, tr, [role=button], [role=row], [class*=badge i]";

  // A form's fields shadow its properties, so these go through the prototypes.
  const attr = (el, name) => Element.prototype.getAttribute.call(el, name) ?? "";
  const closest = (el, selector) => Element.prototype.closest.call(el, selector);
  const element = (selector) => globalThis.reader("element", selector);
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim().toWellFormed();
  const isShown = (el) => el.checkVisibility({ visibilityProperty: true });

  function* elementsOf(root) {
    for (const el of [...root.querySelectorAll("*")].slice(0, MAX_ELEMENTS)) {
      if (el instanceof HTMLElement && !(el instanceof HTMLFormElement)) yield el;
      if (el.shadowRoot instanceof ShadowRoot) yield* elementsOf(el.shadowRoot);
    }
  }

  /** The words that style it, without those that wait for a state, as in `aria-invalid:text-red`. */
  const marksOf = (el) =>
    ["class", "role", "data-type", "data-variant", "variant"]
      .flatMap((name) => attr(el, name).split(/\s+/))
      .filter((word) => !word.includes(":"))
      .join(" ")
      .replace(/([a-z])([A-Z])/g, "$1 $2");

  function colourOf(el) {
    const pen = (colourOf.pen ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }));
    pen.clearRect(0, 0, 1, 1);
    pen.fillStyle = getComputedStyle(el).color;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
    if (red > 110 && red > 1.8 * green && red > 1.5 * blue) return "bad";
    return green > 80 && green > 1.5 * red && green > 1.3 * blue ? "good" : "";
  }

  function toneOf(el) {
    let marks = "";
    for (let at = el, up = 0; at && up < 4 && !(at instanceof HTMLFormElement) && at !== document.body; at = at.parentElement, up++) {
      if (at.textContent.trim().length > MAX_NOTICE_CHARS || at.querySelector("input, select, textarea")) break;
      marks += ` ${marksOf(at)}`;
    }
    if (BAD.test(marks) !== GOOD.test(marks)) return { tone: BAD.test(marks) ? "bad" : "good", is_boxed: BOX.test(marks), is_marked: true };
    if (/alert|flash|toast|snack/i.test(marks)) return { tone: "plain", is_boxed: true, is_marked: true };
    return { tone: closest(el, "h1, h2, h3") ? "" : colourOf(el) };
  }

  const questions = {
    values: (selectors) =>
      selectors.map((selector) => {
        const el = element(selector);
        if (!el || /^(checkbox|radio)$/.test(el.type)) return el?.checked ? "check" : "";
        if (/^(checkbox|radio|switch)$/.test(attr(el, "role"))) return attr(el, "aria-checked") === "true" ? "check" : "";
        return String(el.value ?? el.innerText).slice(0, 20000);
      }),

    /** Text that is styled as an error, a success or a message, in whatever language. */
    notices() {
      const found = [];
      for (const el of elementsOf(document)) {
        const hasWords = [...el.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && /\p{L}{2}/u.test(node.data));
        if (!hasWords || el.textContent.length > MAX_NOTICE_CHARS || closest(el, NO_NOTICE) || !isShown(el)) continue;
        const notice = toneOf(el);
        if (notice.tone) found.push(...el.innerText.split("\n").map(tidy).filter(Boolean).map((text) => ({ text, ...notice })));
        if (found.length >= MAX_NOTICES) break;
      }
      return found;
    },

    /** For a checkbox, switch or radio that only its role makes one: its form, and what a native one would tell. */
    toggles(selectors, formKeys) {
      const forms = formKeys.map((key) => [key, element(key)]).filter(([, form]) => form);
      const holds = (outer, inner) => Node.prototype.contains.call(outer, inner);
      return selectors.map((selector) => {
        const el = element(selector);
        const around = el ? forms.filter(([, form]) => holds(form, el)) : [];
        const [form] = around.find(([, one]) => around.every(([, other]) => holds(other, one))) ?? [];
        if (!form) return null;
        const isRadio = attr(el, "role") === "radio";
        const group = isRadio ? (closest(el, "[role=radiogroup], fieldset") ?? el.parentElement) : el;
        const twin = el.nextElementSibling?.matches("input[type=checkbox], input[type=radio]") ? el.nextElementSibling : null;
        const textOf = (name) => tidy(attr(group, name).split(/\s+/).map((id) => el.getRootNode().getElementById(id)?.innerText).join(" ")).slice(0, 300);
        const groupName = attr(group, "aria-label") || textOf("aria-labelledby") || `choice ${[...document.querySelectorAll("[role=radiogroup], fieldset")].indexOf(group) + 1}`;
        const field = {
          kind: isRadio ? "radio" : "checkbox",
          name: tidy(twin?.name || attr(group, "name") || (isRadio ? groupName : "")).slice(0, 200),
          required: attr(group, "aria-required") === "true" || Boolean(twin?.required),
          checked: attr(el, "aria-checked") === "true",
          complaint: attr(group, "aria-invalid") === "true" ? textOf("aria-errormessage") || textOf("aria-describedby") || "invalid" : "",
        };
        return { form, field };
      });
    },
  };
  return questions[question](...args);
}
