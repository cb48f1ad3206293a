/**
 * @typedef {{ element?: Element, failureSummary?: string, impact?: string }} AxeNode
 * @typedef {{ id: string, help: string, helpUrl: string, impact: string, nodes: AxeNode[] }} AxeRule
 * @typedef {{ run(context: Document, options: object): Promise<{ violations: AxeRule[] }> }} Axe
 */

/**
 * The serious and critical rules that the document breaks, as records/audit.py has them.
 * @param {Axe} axe
 * @param {(element: Element) => string} selectorOf
 */
export default async function violations(axe, selectorOf) {
  const maxElements = 5;
  // Preloading would fetch style sheets and media, as if the app had.
  const options = { resultTypes: ["violations"], elementRef: true, selectors: false, iframes: false, preload: false };
  const isSerious = (/** @type {AxeNode} */ node) => node.impact === "serious" || node.impact === "critical";
  // What lies behind a dialog has been seen without it.
  const inDialog = (/** @type {AxeNode} */ node) => Number(Boolean(node.element?.closest("dialog, [role*=dialog]")));
  return (await axe.run(document, options)).violations
    .map((rule) => ({ rule, nodes: rule.nodes.filter(isSerious).sort((a, b) => inDialog(b) - inDialog(a)) }))
    .filter(({ nodes }) => nodes.length)
    .map(({ rule, nodes }) => ({
      rule: rule.id,
      impact: rule.impact,
      help: rule.help,
      help_url: rule.helpUrl.replace(/\?.*/, ""),
      count: nodes.length,
      selectors: nodes.slice(0, maxElements).flatMap(({ element }) => (element ? [selectorOf(element)] : [])),
      summary: (nodes[0].failureSummary ?? "").split("\n").slice(0, 10).join("\n"),
    }));
}
