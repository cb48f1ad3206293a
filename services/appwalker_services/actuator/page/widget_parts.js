/**
 * For the driver, while it sets a widget: what the widget has opened, and the part of it to click next.
 *
 * @param {import("./reader.d.ts").Reader} reader
 * @param {import("./reader.d.ts").Widgets} widgets
 * @param {(el: Element) => void} aimAt Makes it the target of the pointer and of the focus.
 */
export default function widgetParts(reader, widgets, aimAt) {
  const { BUTTON, DIALOG, all, attr, closest, is, isDisabled, isInside, isVisible, matching, nameOf, says } = reader;
  const MAX_TRANSITION_MS = 600;
  /** @type {Element} */
  let widget;
  /** What showed before the widget was opened, and so is none of its own. @type {Set<Element>} */
  let before = new Set();

  const buttons = () => matching(BUTTON).filter(isVisible);
  const ownList = () => widgets.lists().find(({ el, owner }) => el === widget || owner === widget) ?? widgets.lists().findLast(({ el }) => !before.has(el));
  const ownCalendar = () => widgets.calendars().find(({ root }) => isInside(root, widget) || isInside(widget, root)) ?? widgets.calendars().findLast(({ root }) => !before.has(root));
  /** A list with no listbox around it. */
  const looseOptions = () => matching("[role=option]:not(option)").filter((el) => isVisible(el) && !before.has(el));
  const options = () => ownList()?.options ?? looseOptions();

  /** @param {Element | null | undefined} el */
  function take(el) {
    if (el) aimAt(el);
    return Boolean(el);
  }

  return {
    /** @param {Element} el */
    begin(el) {
      widget = el;
      const shown = [...widgets.lists().map((list) => list.el), ...widgets.calendars().map(({ root }) => root)];
      before = new Set([...shown, ...buttons(), ...matching("[role=option]").filter(isVisible)]);
      return { is_open: Boolean(ownList() || ownCalendar()), is_typed: el instanceof HTMLInputElement && !el.readOnly };
    },

    /** A popup that is still sliding would move its parts from under the pointer. Says whether one was. */
    endTransitions() {
      const isBrief = (/** @type {Animation} */ one) => one.playState === "running" && one.playbackRate && Number(one.effect?.getComputedTiming().endTime) <= MAX_TRANSITION_MS;
      const running = document.getAnimations().filter(isBrief);
      for (const animation of running) animation.finish();
      return running.length > 0;
    },

    options: () => options().map(widgets.optionOf),
    option: (/** @type {string} */ label) => take(options().find((el) => widgets.optionOf(el).label === label)),

    /** The box that narrows the list: the widget itself, or one that has taken the focus. */
    searchBox: () => take(matching("input:focus:read-write")[0]),

    /** Scrolls on through a list that draws only what is in view. Says whether it moved. */
    scrollList() {
      const pane = closest(options()[0] ?? null, (el) => el.scrollHeight > el.clientHeight + 4 && !is(el, "html, body"));
      const top = pane?.scrollTop;
      pane?.scrollBy({ top: pane.clientHeight, behavior: "instant" });
      return pane?.scrollTop !== top;
    },

    calendar() {
      const calendar = ownCalendar();
      if (!calendar) return null;
      const dates = (/** @type {(day: { isFree: boolean, isChosen: boolean }) => boolean} */ test) => calendar.days.filter(test).map((day) => day.date);
      return { shown: dates(() => true), free: dates((day) => day.isFree), chosen: dates((day) => day.isChosen), is_range: calendar.isRange };
    },
    setYear: (/** @type {string} */ date) => Boolean(ownCalendar()?.setYear(date)),
    toward: (/** @type {string} */ date) => take(ownCalendar()?.toward(date)),

    /** The "OK" of its popup. */
    confirmer: () => take(buttons().find((el) => !before.has(el) && says("confirms_pick", nameOf(el)) && !isDisabled(el) && !closest(el, (at) => is(at, `form, ${DIALOG}`) && isInside(widget, at)))),

    units: () => widgets.segmentsOf(widget).map(({ unit }) => unit),
    segment: (/** @type {number} */ index) => take(widgets.segmentsOf(widget)[index]?.el),
    star: (/** @type {number} */ count) => take(widget.children[count - 1]),
    number: () => Number(attr(widget, "aria-valuenow")),
    isRefused: () => attr(widget, "aria-invalid") === "true",

    /** What is left open of it. The widget is the target again. */
    popup() {
      aimAt(widget);
      const shown = ownList()?.el ?? ownCalendar()?.root;
      const expanded = attr(widget, "aria-expanded") ?? all(widget, "[aria-expanded]").map((el) => attr(el, "aria-expanded"))[0];
      const isOpen = shown ? !before.has(shown) && expanded !== "false" : expanded === "true";
      return { is_open: isOpen && widget.isConnected, in_dialog: Boolean(closest(widget, DIALOG)) };
    },

    leave() {
      for (const el of matching(":focus")) if (el instanceof HTMLElement) el.blur();
    },
  };
}
