// The helpers for steps that an app should stop. They use the imports of helpers.ts, and refusals.py has the same ones.

function daysFromToday(days: number) {
  const day = new Date();
  day.setDate(day.getDate() + days);
  return day.toLocaleDateString("sv");
}

function skipBefore(clock: string) {
  test.skip(new Date().toTimeString().slice(0, 5) <= clock, `This test needs a time of day after ${clock}`);
}

/** Returns a way to do steps that the app may rightly keep from being done. The first such ends them. */
function untilStopped(page: Page) {
  let isStopped = false;
  return async function attempt(step: () => Promise<unknown>) {
    page.setDefaultTimeout(LATE_MS);
    try {
      if (!isStopped) await step();
    } catch {
      isStopped = true;
    }
  };
}

async function linesOf(page: Page) {
  const text = await page.locator("body").innerText();
  return text.split(/[\t\n]/).map((line) => line.replace(/\s+/g, " ").trim());
}

async function timesShown(page: Page, pattern: string) {
  return (await linesOf(page)).filter((line) => new RegExp(pattern).test(line)).length;
}

/** `words` is a pattern for lower-case text with no punctuation. */
async function timesSaid(page: Page, words: string) {
  const plain = (await linesOf(page)).map((line) => (line.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" "));
  return plain.filter((line) => new RegExp(words).test(line)).length;
}

async function comesTrue(page: Page, condition: () => Promise<boolean>) {
  for (let waited = 0; waited < LATE_MS; waited += 100) {
    if (await condition()) return true;
    await page.waitForTimeout(100);
  }
  return false;
}

async function showsMore(page: Page, pattern: string, times: number) {
  return comesTrue(page, async () => (await timesShown(page, pattern)) > times);
}

async function showsWithoutObjection(page: Page, pattern: string, objection: string, times: number) {
  const invalid = page.locator("[aria-invalid=true]");
  const objects = await comesTrue(page, async () => (await invalid.count()) > 0 || (await timesSaid(page, objection)) > times);
  return !objects && (await timesShown(page, pattern)) > 0;
}

function watchDialogs(page: Page) {
  const found: string[] = [];
  page.on("dialog", (dialog) => found.push(dialog.message()));
  return found;
}

async function asksOrOffers(page: Page, dialogs: string[], words: string, times: number) {
  const drawn = page.locator("dialog, [role=dialog], [role=alertdialog]").locator("visible=true");
  return comesTrue(page, async () => dialogs.length > 0 || (await drawn.count()) > 0 || (await timesSaid(page, words)) > times);
}
