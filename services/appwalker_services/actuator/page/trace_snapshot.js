// Copies the DOM in the form that Playwright's trace viewer draws. It runs in the reader's world, and only reads.
(targetSelector) => {
  const MAX_NODES = 20000;
  const MAX_TEXT = 20000;
  const MAX_CHARS = 1500000;
  const SHORT_SHEET = 400;
  const LEFT_OUT = /^(script|noscript|template|base|meta|object|embed)$/;
  const SECRET_NAME = /token|secret|csrf|xsrf|nonce|passw|api.?key|credential|authorization|^(hx-headers|srcdoc|integrity|crossorigin)$|^on/i;
  const SECRET_FIELD = /passw|passphrase|secret|token|api.?key|one-time-code/i;

  // A form's fields shadow its properties, so these go through the prototypes.
  const getter = (type, name) => Object.getOwnPropertyDescriptor(type.prototype, name).get;
  const [typeOf, firstOf, nextOf] = ["nodeType", "firstChild", "nextSibling"].map((name) => getter(Node, name));
  const [tagOf, shadowOf, topOf, leftOf] = ["localName", "shadowRoot", "scrollTop", "scrollLeft"].map((name) => getter(Element, name));
  const { getAttribute, getAttributeNames } = Element.prototype;

  const known = (globalThis.tracedSheets ??= new Map());
  const target = targetSelector && globalThis.reader("element", targetSelector);
  const found = { frames: [], sheets: {} };
  let room = MAX_CHARS;

  function kept(text) {
    const fits = text.length <= MAX_TEXT ? text : text.startsWith("data:") ? "" : text.slice(0, MAX_TEXT);
    room -= fits.length;
    return fits.toWellFormed();
  }

  const rulesOf = (sheet) => [...(sheet?.cssRules ?? [])].map((rule) => rule.cssText).join("\n");

  function snapshot(doc, frame) {
    let nodes = 0;
    const made = (node) => (nodes++, node);

    /** A long sheet is sent once, as if it were a file beside the page. */
    function sheet(text, media = "") {
      if (text.length <= SHORT_SHEET || !doc.baseURI.startsWith("http")) return made(["style", { media }, made(kept(text))]);
      if (!known.has(text)) {
        known.set(text, new URL(`?inline-style=${Math.round(performance.timeOrigin)}-${known.size}`, doc.baseURI).href);
        found.sheets[known.get(text)] = text.toWellFormed();
      }
      return made(["link", { rel: "stylesheet", href: known.get(text), media }]);
    }

    const adopted = (root) => [...root.adoptedStyleSheets].map((one) => sheet(rulesOf(one)));

    function addChildren(parent, into) {
      for (let child = firstOf.call(parent); child && nodes < MAX_NODES && room > 0; child = nextOf.call(child)) {
        const type = typeOf.call(child);
        const copy = type === Node.TEXT_NODE ? made(kept(child.data)) : type === Node.ELEMENT_NODE ? element(child) : null;
        if (copy !== null) into.push(copy);
      }
      return into;
    }

    function addState(el, tag, attributes) {
      if (tag === "input" || tag === "textarea") {
        const isSecret = el.type === "password" || SECRET_FIELD.test(`${el.name} ${el.id} ${el.autocomplete}`);
        if (/^(checkbox|radio)$/.test(el.type)) attributes.__playwright_checked_ = String(el.checked);
        else if (el.type === "hidden") delete attributes.value;
        else {
          delete attributes.value;
          attributes.__playwright_value_ = isSecret ? (el.value && "********") : kept(el.value);
        }
      } else if (tag === "option") attributes.__playwright_selected_ = String(el.selected);
      else if (tag === "img" && el.currentSrc) attributes.__playwright_current_src__ = kept(el.currentSrc);
      else if (tag === "dialog" && el.open) {
        delete attributes.open;
        attributes.__playwright_dialog_open_ = el.matches(":modal") ? "modal" : "true";
      } else if (tag === "canvas") attributes.__playwright_bounding_rect__ = JSON.stringify(el.getBoundingClientRect());
      else if (tag === "iframe" || tag === "frame") {
        const id = `${frame}-${found.frames.length}-${nodes}`;
        attributes.src = el.contentDocument?.documentElement ? (snapshot(el.contentDocument, id), `/snapshot/frame@${id}`) : "";
      }
      if ("popover" in attributes && el.matches(":popover-open")) attributes.__playwright_popover_open_ = "true";
      if (topOf.call(el)) attributes.__playwright_scroll_top_ = String(topOf.call(el));
      if (leftOf.call(el)) attributes.__playwright_scroll_left_ = String(leftOf.call(el));
      if (el === target) attributes.__playwright_target__ = "next";
    }

    function element(el) {
      const tag = tagOf.call(el);
      if (LEFT_OUT.test(tag) || (tag === "link" && !/stylesheet/i.test(el.rel))) return null;
      // Styles that a script inserts rule by rule are not in the element's text.
      if (tag === "style") return sheet(el.textContent.trim() || rulesOf(el.sheet), el.media);
      const attributes = {};
      for (const name of getAttributeNames.call(el)) if (!SECRET_NAME.test(name)) attributes[name] = kept(getAttribute.call(el, name) ?? "");
      addState(el, tag, attributes);
      const copy = [tag, attributes];
      const shadow = shadowOf.call(el);
      if (shadow) copy.push(made([...addChildren(shadow, ["template", { __playwright_shadow_root_: "open" }]), ...adopted(shadow)]));
      if (tag === "head") copy.push(made(["base", { href: doc.baseURI }]));
      if (tag !== "textarea") addChildren(el, copy);
      if (tag === "head") copy.push(...adopted(doc));
      return made(copy);
    }

    const html = JSON.stringify(element(doc.documentElement));
    const { innerWidth: width, innerHeight: height } = doc.defaultView;
    found.frames.push({ frame, url: doc.URL, doctype: doc.doctype?.name ?? "", html, nodes, width, height });
  }

  if (document.documentElement) snapshot(document, "");
  return found;
}
