/**
 * Shows times in the reader's zone. An option has its time in `data-at`, and the rest of its words in `data-rest`.
 *
 * @param {Document} root
 */
function localise(root) {
  const clock = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
  for (const one of root.querySelectorAll("time, [data-at]")) {
    const moment = new Date(one.getAttribute("data-at") ?? one.getAttribute("datetime") ?? "");
    one.textContent = clock.format(moment) + (one.getAttribute("data-rest") ?? "");
  }
}
localise(document);
