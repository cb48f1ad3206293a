// Never imported, like helpers.ts: these make requests fail, and look at what the page does about it.

/** From now on these calls fail in the browser, with status 500 or as if offline, and reach no server. */
async function failRequests(page: Page, how: string, method: string, route: string, ...marks: string[]) {
  await page.context().route(
    (url) => isOnRoute(url.href, route),
    (intercepted, request) => {
      const sent = `${decoded(new URL(request.url()).search)} ${request.postData() ?? ""}`;
      const isMarked = marks.every((mark) => new RegExp(`(?<!\\w)${mark.replace(/\W/g, "\\$&")}(?!\\w)`).test(sent));
      const isCall = ["xhr", "fetch"].includes(request.resourceType());
      if (!(isMarked && isCall && request.method() === method)) return intercepted.fallback();
      INJECTED.add(request);
      if (how === "offline") return intercepted.abort("internetdisconnected");
      const error = "Internal Server Error";
      return intercepted.fulfill({ status: 500, json: { error, message: error } });
    },
  );
}

/** Returns a way to wait for a new line with one of the words, or for an alert(). */
async function watchBadNews(page: Page, linesWith: (elements: any, words: any) => string[], words: string) {
  const read = () => page.locator("body *").evaluateAll(linesWith, words);
  const known = await read();
  let wasAlerted = false;
  page.on("dialog", (dialog) => (wasAlerted ||= dialog.type() === "alert"));
  return async () => {
    for (let waited = 0; waited < SLOW_MS; waited += 100) {
      const lines = await read().catch(() => []); // another document may be loading
      if (wasAlerted || lines.some((line) => !known.includes(line))) return true;
      await page.waitForTimeout(100);
    }
    return false;
  };
}
