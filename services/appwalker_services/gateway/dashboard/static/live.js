// Keeps a page up to date: fetches it again and changes only what differs, so focus, scrolling and typing survive.
const live = (() => {
  const POLL_MS = 2000;
  const PATIENCE_MS = 20000;
  const SET_HERE = ["open", "tabindex"];
  const main = document.querySelector("main");
  const trouble = document.querySelector("#trouble");
  let [shown, latest] = ["", 0];

  // Resolves to the page and whether it is an answer or an error. Without a session, it leaves to sign in.
  async function load(url, options = {}) {
    const response = await fetch(url, { ...options, headers: { Accept: "text/html" } });
    if (response.redirected && new URL(response.url).pathname === "/sign-in") location.assign(response.url);
    const text = await response.text();
    const page = new DOMParser().parseFromString(text, "text/html");
    globalThis.localise(page);
    return { ok: response.ok, status: response.status, text, page };
  }

  function mend(old, fresh) {
    if (!(old instanceof Element)) {
      if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
      return;
    }
    if (old.hasAttribute("data-keep") || old.hasAttribute("aria-disabled")) return;
    for (const name of old.getAttributeNames()) {
      if (!fresh.hasAttribute(name) && !SET_HERE.includes(name)) old.removeAttribute(name);
    }
    const readers = old.matches(".canvas > svg") ? ["width", "height"] : ["open"]; // zoom and folds are the reader's
    for (const { name, value } of fresh.attributes) {
      if (!readers.includes(name) && old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    const kind = (node) => `${node.nodeName}#${node.id ?? ""}`;
    const wanted = new Set([...fresh.childNodes].map(kind));
    for (const child of [...old.childNodes]) if (!wanted.has(kind(child))) child.remove();
    let place = old.firstChild;
    for (const child of [...fresh.childNodes]) {
      // Nothing is moved, since that would take the focus away: what stands before a match is dropped.
      const match = child.id ? [...old.children].find((one) => kind(one) === kind(child)) : place;
      const isAhead = match && place && (match === place || place.compareDocumentPosition(match) & Node.DOCUMENT_POSITION_FOLLOWING);
      if (isAhead && kind(match) === kind(child)) {
        while (place !== match) place = dropped(place);
        mend(match, child);
        place = match.nextSibling;
      } else old.insertBefore(child, place);
    }
    while (place) place = dropped(place);
  }

  function dropped(node) {
    const next = node.nextSibling;
    node.remove();
    return next;
  }

  // Resolves to false where the page could not be had, or a later call overtook this one.
  async function refresh() {
    const turn = ++latest;
    const answer = await load(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
    if (turn !== latest) return false;
    trouble.hidden = Boolean(answer?.ok);
    if (!answer?.ok) {
      const cause = answer?.page.querySelector("#answer")?.textContent ?? "App Walker does not answer.";
      const words = `${cause} This page may be out of date.`;
      if (trouble.textContent !== words) trouble.textContent = words;
      return false;
    }
    const fresh = answer.page.querySelector("#main");
    if (fresh && answer.text !== shown) {
      shown = answer.text;
      mend(main, fresh);
      document.dispatchEvent(new Event("redrawn"));
    }
    return true;
  }

  async function poll() {
    if (!document.hidden && !main.ariaBusy) await refresh();
    if (main.hasAttribute("data-live")) setTimeout(poll, POLL_MS);
  }

  if (main.hasAttribute("data-live")) setTimeout(poll, POLL_MS);
  return { load, refresh };
})();
