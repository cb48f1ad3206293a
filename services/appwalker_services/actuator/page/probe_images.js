/**
 * Ends the loop of an image whose error handler gives it a fallback that fails too. Such a page never rests.
 * @param {(target: EventTarget, type: string, handler: (event: Event) => void) => void} listen
 */
export default function stopImageLoops(listen) {
  const MAX_FAILURES = 3;
  /** @type {WeakMap<HTMLImageElement, { src: string, count: number }>} */
  const failures = new WeakMap();

  listen(window, "error", (event) => {
    const image = event.target;
    if (!(image instanceof HTMLImageElement)) return;
    const last = failures.get(image);
    const count = last?.src === image.src ? last.count + 1 : 1;
    failures.set(image, { src: image.src, count });
    if (count >= MAX_FAILURES) event.stopImmediatePropagation();
  });
}
