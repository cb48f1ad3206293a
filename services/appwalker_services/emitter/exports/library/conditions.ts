// The helpers for an expectation's conditions. They use the imports of helpers.ts, and conditions.py has the same ones.

async function expectThat(page: Page, readCondition: any, condition: string, remembered: Record<string, string>) {
  let reading: any;
  for (let turn = 0; turn < LATE_MS / 200 && !reading?.holds; turn++) {
    await page.waitForTimeout(200);
    await page.waitForLoadState();
    reading = await page.evaluate(readCondition, [condition, remembered]);
  }
  expect(reading.holds, reading.seen).toBe(true);
  const { remember } = JSON.parse(condition);
  if (remember) remembered[remember] = reading.value;
}

/** Returns a way to ask whether the form that is about to be sent was taken. */
async function watchForm(page: Page, fieldValues: any, success: string, objection: string) {
  const fields = page.locator("input, textarea");
  const before: string[] = await fields.evaluateAll(fieldValues);
  const [good, bad] = [await timesSaid(page, success), await timesSaid(page, objection)];
  const statuses: number[] = [];
  page.on("response", (one) => one.request().method() !== "GET" && statuses.push(one.status()));
  async function isTaken() {
    await page.waitForLoadState();
    const now: string[] = await fields.evaluateAll(fieldValues);
    const typed = [...new Set(before)].filter(Boolean);
    const isGone = now.length < before.length || typed.filter((one) => now.includes(one)).length * 2 < typed.length;
    const isSent = statuses.some((status) => status < 400) && (await timesSaid(page, objection)) <= bad;
    return (await timesSaid(page, success)) > good || isSent || (isGone && !statuses.length);
  }
  return () => comesTrue(page, isTaken);
}

/** The words may be in the file's name, or in its text. */
async function isDownloaded(page: Page, downloads: any[], words: string) {
  if (!(await fileHolds(page, downloads, "", ""))) return false;
  return downloads.at(-1).suggestedFilename().toLowerCase().includes(words.toLowerCase()) || fileHolds(page, downloads, words, "");
}
