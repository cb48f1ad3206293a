// What only a screenshot shows: the element under a point, and the areas that a script paints.

const LEAST_CANVAS_PX = 120; // smaller ones are sparklines, icons and avatars
const MAX_CANVASES = 4;

const liesInView = ({ x, y }) => x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;

/** The control that a click on `el` goes to, or else `el` itself. */
const controlAround = (el) => closest(el, (at) => isSemantic(at) || (!holdsControls(at) && isClickable(at))) ?? el;

/** What lies at a point of the page. A frame hides what would be clicked, so it counts as nothing. */
function controlAt(point) {
  const inView = () => ({ x: point.x - scrollX, y: point.y - scrollY });
  if (!liesInView(inView())) {
    scrollTo({ left: point.x - innerWidth / 2, top: point.y - innerHeight / 2, behavior: "instant" });
    memories = new Map();
  }
  const hit = liesInView(inView()) && elementAt(inView().x, inView().y);
  return hit && !is(hit, "iframe, frame, object, embed") ? controlAround(hit) : undefined;
}

/** The top left corner inside the border, from which Playwright too measures a position. */
const cornerOf = (el) => ({ x: rectOf(el).left + el.clientLeft, y: rectOf(el).top + el.clientTop });

const offsetIn = (el, point) => ({ x: Math.round(point.x - scrollX - cornerOf(el).x), y: Math.round(point.y - scrollY - cornerOf(el).y) });

/** Like `freePoint`, for one given point of the element. */
function givenPoint(el, offset) {
  const at = () => ({ x: cornerOf(el).x + offset.x, y: cornerOf(el).y + offset.y });
  if (!liesInView(at())) scrollBy({ left: at().x - innerWidth / 2, top: at().y - innerHeight / 2, behavior: "instant" });
  const hit = liesInView(at()) && elementAt(at().x, at().y);
  if (!hit) return {};
  if (!isInside(hit, el)) return { cover: hit };
  // The leash has ruled on `el`, and not on a control that has since appeared inside it.
  const inner = controlAround(hit);
  return inner !== el && isInside(inner, el) && (is(inner, `${SEMANTIC}, iframe, frame`) || isClickable(inner)) ? {} : { point: at() };
}

/** The centre in the page, for a control that neither a name nor a row tells from others. */
function pageCentreOf(el, alike) {
  if ((nameOf(el) && !alike) || rowOf(el) || isField(el) || !isSemantic(el) || closest(el, isPinned)) return null;
  const { x, y, width, height } = drawnBox(faceOf(el));
  return { x: Math.round(x + width / 2 + scrollX), y: Math.round(y + height / 2 + scrollY) };
}

function canvasesInView() {
  const boxes = matching("canvas").filter((el) => isVisible(el) && !isObscured(el)).map((el) => {
    const box = boxOf(el);
    const [x, y] = [Math.max(0, Math.round(box.left)), Math.max(0, Math.round(box.top))];
    return { x, y, width: Math.round(Math.min(box.right, innerWidth)) - x, height: Math.round(Math.min(box.bottom, innerHeight)) - y };
  });
  return boxes.filter(({ width, height }) => Math.min(width, height) >= LEAST_CANVAS_PX).slice(0, MAX_CANVASES);
}
