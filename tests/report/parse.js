// Reads a JSON list of Mermaid sources on stdin, and prints what Mermaid, with its defaults, makes of each.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");

async function read(source) {
  try {
    await mermaid.parse(source);
    const { db } = await mermaid.mermaidAPI.getDiagramFromText(source);
    const { maxTextSize } = mermaid.mermaidAPI.getConfig();
    return { nodes: db.getVertices().size, edges: db.getEdges().length, fits: source.length <= maxTextSize };
  } catch (error) {
    return { error: String(error) };
  }
}

const results = [];
for (const source of JSON.parse(readFileSync(0, "utf8"))) results.push(await read(source));
console.log(JSON.stringify(results));
