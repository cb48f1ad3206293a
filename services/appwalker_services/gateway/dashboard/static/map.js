// Adds to the report's graph: dragging, zooming by the wheel, and a selected state that has its own URL.
(() => {
  const DRAG_PX = 5;
  const WHEEL_STEP = 40;
  const main = document.querySelector("main");
  let [dragged, wheeled] = [false, 0];

  const chosenNode = () => document.querySelector(`.node[data-screen="${document.querySelector("#map")?.dataset.chosen}"]`);
  const mark = () => chosenNode()?.classList.add("selected");

  async function show(url, byKeyboard) {
    const before = chosenNode();
    history.pushState(null, "", url);
    main.ariaBusy = "true";
    const isShown = await live.refresh();
    main.ariaBusy = null;
    if (!isShown) return;
    const panel = document.querySelector("#state");
    if (!panel) return before?.focus();
    chosenNode()?.scrollIntoView({ block: "nearest", inline: "nearest" });
    panel.scrollTop = 0;
    panel.scrollIntoView({ block: "nearest" });
    if (byKeyboard) panel.focus();
  }

  function choose(event) {
    const link = event.target.closest("#map :is(.node, [data-swap])");
    if (!dragged && (!link || event.ctrlKey || event.metaKey || event.shiftKey)) return link && event.stopPropagation();
    event.preventDefault();
    event.stopPropagation();
    if (!dragged) show(event.target.dataset.href ?? link.getAttribute("href"), event.detail === 0);
  }

  function drag(start) {
    const canvas = start.target.closest(".canvas > svg")?.parentElement;
    if (!canvas || start.pointerType !== "mouse" || start.button) return; // a finger scrolls by itself
    const [left, top] = [canvas.scrollLeft, canvas.scrollTop];
    const held = new AbortController();
    const move = (event) => {
      const [dx, dy] = [event.clientX - start.clientX, event.clientY - start.clientY];
      dragged ||= Math.hypot(dx, dy) > DRAG_PX;
      if (dragged) canvas.scrollTo(left - dx, top - dy);
    };
    const letGo = () => {
      held.abort();
      setTimeout(() => (dragged = false)); // after the click that ends a drag
    };
    addEventListener("pointermove", move, { signal: held.signal });
    addEventListener("pointerup", letGo, { signal: held.signal });
  }

  function wheel(event) {
    if (!(event.ctrlKey || event.metaKey) || !event.target.closest(".canvas")) return;
    event.preventDefault();
    wheeled += event.deltaY;
    if (Math.abs(wheeled) < WHEEL_STEP) return;
    document.querySelector(`[aria-label="Zoom ${wheeled < 0 ? "in" : "out"}"]`).click();
    wheeled = 0;
  }

  if (!document.querySelector("#summary")) return;
  main.addEventListener("click", choose, { capture: true });
  main.addEventListener("pointerdown", drag);
  main.addEventListener("dragstart", (event) => event.target.closest?.(".canvas") && event.preventDefault());
  main.addEventListener("wheel", wheel, { passive: false });
  main.addEventListener("keydown", (event) => event.key === "Escape" && main.querySelector("[data-leave]")?.click());
  addEventListener("popstate", live.refresh);
  document.addEventListener("redrawn", mark);
  mark();
  chosenNode()?.scrollIntoView({ block: "nearest", inline: "nearest" });
})();
