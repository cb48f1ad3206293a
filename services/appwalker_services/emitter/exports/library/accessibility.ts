// Never imported, like helpers.ts, whose imports it uses. accessibility.py has the same helper.

/** The elements that break a rule of axe-core seriously. */
async function breachesOf(page: Page, rule: string) {
  const axe: any = await import("axe-core").catch(() => {
    throw new Error("This test needs axe-core: npm install --save-dev axe-core");
  });
  await page.evaluate(`${(axe.default ?? axe).source};undefined`);
  const result: any = await page.evaluate((id) => (window as any).axe.run({ runOnly: [id], iframes: false }), rule);
  const nodes: any[] = result.violations.flatMap((one: any) => one.nodes);
  return nodes.filter((node) => ["serious", "critical"].includes(node.impact)).map((node) => `${rule}: ${node.target}`);
}
