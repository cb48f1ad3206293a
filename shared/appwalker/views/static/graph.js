// Zoom, cross links, selection and arrow keys for the state graph.
// A page that changes the graph, or adds it late, says so with the event "redrawn".
(function wire() {
  const graph = document.querySelector(".graph");
  if (!graph) return document.addEventListener("redrawn", wire, { once: true });
  const MAX_CURVES = 16; // Past this the targets are only outlined: a menu's lines would hide them.
  const [MIN_SCALE, MAX_SCALE] = [0.1, 2];
  const [PHONE_PX, PHONE_SCALE] = [500, 0.72];
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  const canvas = graph.querySelector(".canvas");
  const svg = canvas.firstElementChild;
  const panel = graph.querySelector(".selection");
  const size = svg.viewBox.baseVal;
  let nodes, byNumber;
  let scale = 1;

  function boxOf(node) {
    const [x, y, width] = ["x", "y", "width"].map((name) => Number(node.lastElementChild.getAttribute(name)));
    return { x, y: y + 22, width };
  }

  function zoom(how) {
    const fit = Math.min(canvas.clientWidth / size.width, (innerHeight * 0.75) / size.height, 1);
    const wanted = { fit, reset: 1 }[how] ?? scale * Number(how);
    const change = Math.min(Math.max(wanted, MIN_SCALE), MAX_SCALE) / scale;
    const [left, top] = [canvas.scrollLeft, canvas.scrollTop];
    scale *= change;
    svg.setAttribute("width", Math.floor(size.width * scale));
    svg.setAttribute("height", Math.floor(size.height * scale));
    canvas.scrollTo(left * change, top * change);
  }

  function curve(source, target) {
    const [from, to] = [boxOf(source), boxOf(target)];
    const [start, end] = [from.x + from.width, to.x > from.x ? to.x : to.x + to.width];
    return `M${start} ${from.y}C${start + 40} ${from.y} ${end + (to.x > from.x ? -40 : 40)} ${to.y} ${end} ${to.y}`;
  }

  function trace(node) {
    const targets = new Set(node?.dataset.links.split(" ").flatMap((number) => byNumber.get(number) ?? []));
    for (const other of nodes) {
      other.classList.toggle("linked", targets.has(other));
      other.classList.toggle("traced", other === node);
    }
    svg.classList.toggle("tracing", targets.size > 0);
    const curves = targets.size > MAX_CURVES ? [] : [...targets].map((target) => curve(node, target));
    svg.querySelector(".cross").setAttribute("d", curves.join(""));
  }

  function select(node, state) {
    for (const other of nodes) other.classList.toggle("selected", other === node);
    panel.hidden = !node;
    if (!node) return;
    const row = document.getElementById(`screen-${node.dataset.screen}`);
    const parts = [".what", state ? `figure[data-state="${state}"]` : "figure", ".index"];
    const more = Object.assign(document.createElement("a"), { href: `#${row.id}`, textContent: "All about this screen" });
    panel.lastElementChild.replaceChildren(...parts.flatMap((part) => row.querySelector(part)?.cloneNode(true) ?? []), more);
    panel.classList.remove("left");
    const [chosen, cover] = [node.getBoundingClientRect(), panel.getBoundingClientRect()];
    panel.classList.toggle("left", chosen.right > cover.left && chosen.bottom > cover.top);
    panel.scrollIntoView({ block: "nearest" });
  }

  function neighbour(node, [right, down]) {
    const here = boxOf(node);
    const distance = (other) => {
      const [dx, dy] = [boxOf(other).x - here.x, boxOf(other).y - here.y];
      const ahead = dx * right + dy * down;
      return ahead > 0 ? ahead + 3 * Math.abs(dx * down + dy * right) : Infinity;
    };
    return nodes.reduce((best, other) => (distance(other) < distance(best) ? other : best), node);
  }

  // The graph is one stop for the Tab key.
  const makeTabStop = (node) => nodes.forEach((other) => other.setAttribute("tabindex", other === node ? 0 : -1));
  function findNodes() {
    nodes = [...svg.querySelectorAll(".node")];
    byNumber = new Map(nodes.map((node) => [node.dataset.screen, node]));
    makeTabStop(svg.querySelector(".node:focus") ?? svg.querySelector('[tabindex="0"]') ?? nodes[0]);
  }
  findNodes();
  document.addEventListener("redrawn", () => {
    findNodes();
    zoom(1);
  });
  if (canvas.clientWidth < PHONE_PX) zoom(PHONE_SCALE);

  svg.addEventListener("pointerover", (event) => trace(event.target.closest(".node")));
  svg.addEventListener("pointerleave", () => trace(null));
  graph.addEventListener("focusin", (event) => trace(event.target.closest(".node")));
  graph.addEventListener("focusout", () => trace(null));
  graph.addEventListener("click", (event) => {
    const node = event.target.closest(".node");
    if (node) {
      event.preventDefault();
      makeTabStop(node);
      select(node, event.target.dataset.state);
    } else if (event.target.matches("[data-zoom]")) zoom(event.target.dataset.zoom);
    else if (event.target.matches("[data-close]") || svg.contains(event.target)) select(null);
  });
  graph.addEventListener("keydown", (event) => {
    const node = event.target.closest(".node");
    if (event.key === "Escape") select(null);
    if (!node || !(event.key in ARROWS)) return;
    event.preventDefault();
    const next = neighbour(node, ARROWS[event.key]);
    makeTabStop(next);
    next.focus();
  });
})();
