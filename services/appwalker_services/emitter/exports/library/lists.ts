// The helpers about downloads. They use the imports of helpers.ts, and lists.py has the same ones.

async function watchDownloads(page: Page) {
  const found: any[] = [];
  page.on("download", (download) => found.push(download));
  return found;
}

/** Whether a file came, with these words. With a `delimiter`, no line may be wider than the first. */
async function fileHolds(page: Page, downloads: any[], words: string, delimiter: string) {
  for (let waited = 0; !downloads.length && waited < SLOW_MS; waited += 100) await page.waitForTimeout(100);
  if (!downloads.length) return false;
  const pieces = await (await downloads.at(-1).createReadStream()).toArray();
  const text = (await new Blob(pieces).text()).toLowerCase();
  const widths = text.replace(/\x22[^\x22]*\x22/g, "").trim().split("\n").map((line) => line.split(delimiter).length);
  const isEven = !delimiter || widths.every((width) => width <= widths[0]);
  return isEven && words.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}
