// Conveniences only: the page reads whole without them.
(() => {
  const COPIED_MS = 1500;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  document.documentElement.classList.add("scripted");

  function reveal(hash) {
    const target = document.getElementById(hash.slice(1));
    if (target?.closest("[hidden]")) filter("");
    for (let part = target; part; part = part.parentElement) {
      if (part.matches("details")) part.open = true;
    }
    return target;
  }

  function filter(query) {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const cards = all(".finding:not(.mission)");
    for (const card of cards) {
      const text = all(".message, .about, .steps, .places, pre", card).map((part) => part.textContent);
      const whole = text.join(" ").toLowerCase();
      card.hidden = !words.every((word) => whole.includes(word));
    }
    for (const group of all("[data-group]")) {
      group.hidden = !group.querySelector(".finding:not([hidden])");
      group.open = words.length > 0;
    }
    const shown = cards.filter((card) => !card.hidden).length;
    document.querySelector("#filter").value = query;
    document.querySelector(".filter output").value = words.length ? `${shown} of ${cards.length}` : "";
  }

  async function copy(button) {
    const code = button.previousElementSibling;
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), COPIED_MS);
  }

  function fold(button) {
    const open = button.textContent === "Expand all";
    for (const part of all(".finding:not(.mission), details[data-group]")) part.open = open;
    button.textContent = open ? "Collapse all" : "Expand all";
  }

  function enlarge(button) {
    const dialog = document.querySelector(".enlarged");
    dialog.lastElementChild.replaceChildren(button.firstElementChild.cloneNode(true));
    dialog.showModal();
  }

  const clicks = {
    "[data-copy]": copy,
    "[data-fold]": fold,
    "[data-enlarge]": enlarge,
    ".enlarged": (dialog) => dialog.close(),
    'a[href^="#"]:not(.node)': (link) => reveal(link.hash),
  };
  document.addEventListener("click", (event) => {
    for (const [selector, act] of Object.entries(clicks)) {
      const target = event.target.closest(selector);
      if (target) act(target);
    }
  });
  document.querySelector("#filter")?.addEventListener("input", (event) => filter(event.target.value));
  addEventListener("hashchange", () => reveal(location.hash));
  reveal(location.hash)?.scrollIntoView();
})();
