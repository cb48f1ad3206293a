/**
 * Gives a way to read a file that the page has offered. A page often revokes a blob's address at once.
 * @param {(owner: object, name: string, around: (original: Function, self: any, args: any[]) => unknown) => void} wrap
 */
export default function watchDownloads(wrap) {
  const MAX_BLOBS = 4;
  const WITHIN_MS = 4000;
  const { apply } = Reflect;
  const nativeFetch = fetch;
  /** @type {Map<string, Blob>} */
  const blobs = new Map();

  wrap(URL, "createObjectURL", (original, self, args) => {
    const url = apply(original, self, args);
    if (args[0] instanceof Blob && !/^(image|video|audio)\//.test(args[0].type)) blobs.set(url, args[0]);
    if (blobs.size > MAX_BLOBS) blobs.delete([...blobs.keys()][0]);
    return url;
  });

  /** @param {string} url */
  async function streamOf(url) {
    if (url.startsWith("blob:")) return blobs.get(url)?.stream();
    if (new URL(url).origin !== location.origin) return null;
    const answer = await nativeFetch(url, { signal: AbortSignal.timeout(WITHIN_MS), redirect: "manual" });
    return answer.ok && !answer.headers.get("content-type")?.includes("html") ? answer.body : null;
  }

  /** Null where it is not UTF-8, is longer than `mostChars`, or is not to be had. @param {string} url @param {number} mostChars */
  return async (url, mostChars) => {
    try {
      const pieces = (await streamOf(url))?.pipeThrough(new TextDecoderStream("utf-8", { fatal: true })).getReader();
      for (let text = ""; pieces && text.length <= mostChars; ) {
        const { done, value } = await pieces.read();
        if (done) return text;
        text += value;
      }
      await pieces?.cancel();
      return null;
    } catch {
      return null;
    }
  };
}
