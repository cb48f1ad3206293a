/**
 * Catches the file input that the next click opens, which may be in no document.
 * It runs in the page's own world, since only there can it see such an input.
 */
export default function catchFileChooser() {
  /** @type {HTMLInputElement | undefined} */
  let input;
  const note = (/** @type {unknown} */ el) => {
    if (el instanceof HTMLInputElement && el.type === "file") input = el;
  };
  const onClick = (/** @type {Event} */ event) => note(event.composedPath()[0]);
  const prototype = HTMLInputElement.prototype;
  const originals = { click: prototype.click, showPicker: prototype.showPicker, dispatchEvent: prototype.dispatchEvent };
  for (const [name, original] of Object.entries(originals)) {
    Reflect.set(prototype, name, new Proxy(original, {
      apply(method, self, args) {
        note(self);
        return Reflect.apply(method, self, args);
      },
    }));
  }
  addEventListener("click", onClick, true);

  return {
    /** Stops catching. Gives what the input accepts, or null if none was opened. */
    end() {
      Object.assign(prototype, originals);
      removeEventListener("click", onClick, true);
      return input ? input.accept : null;
    },

    /** @param {string} name @param {string} type @param {string} base64 */
    give(name, type, base64) {
      if (!input) return;
      const files = new DataTransfer();
      files.items.add(new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], name, { type }));
      input.files = files.files;
      for (const event of ["input", "change"]) input.dispatchEvent(new Event(event, { bubbles: true }));
    },
  };
}
