/**
 * Puts text where the caret is, as an input method does, if the caret is in this frame.
 * @param {string} text
 */
export default function insertText(text) {
  const focused = document.activeElement;
  if (focused && focused !== document.body && !focused.matches("iframe, frame")) document.execCommand("insertText", false, text);
}
