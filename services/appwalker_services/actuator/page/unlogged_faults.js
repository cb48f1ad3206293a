/**
 * Tells the driver what WebDriver BiDi does not: which errors are exceptions or rejections, what a policy has
 * refused, which sockets are a page's own, and which of those did not open.
 * @param {(fault: string) => void} tell
 */
export default function reportFaults(tell) {
  const { stringify } = JSON;
  const { construct } = Reflect;

  addEventListener("error", ({ error, message }) => {
    // Another origin's script hides its message from the page, and not from the log.
    const what = error === null || error === undefined ? "" : String(message).replace(/^uncaught exception: /, "");
    tell(stringify({ kind: "exception", what: what.slice(0, 200), stack: "" }));
  });

  addEventListener("unhandledrejection", ({ reason }) => {
    const what = String(reason?.message ?? reason).replace(/^\[object (\w+)\]$/, "$1");
    tell(stringify({ kind: "rejection", what: what.slice(0, 200), stack: String(reason?.stack ?? "").slice(0, 5000) }));
  });

  addEventListener(
    "securitypolicyviolation",
    ({ disposition, blockedURI, effectiveDirective }) => {
      if (disposition === "enforce") tell(stringify({ kind: "policy", what: blockedURI, directive: effectiveDirective }));
    },
    true,
  );

  let isLeaving = false;
  addEventListener("beforeunload", () => {
    isLeaving = true;
  });

  globalThis.WebSocket = new Proxy(WebSocket, {
    construct(original, args, target) {
      const socket = construct(original, args, target);
      tell(stringify({ kind: "gated", what: socket.url }));
      const { close } = socket;
      let isExcused = false;
      socket.addEventListener("open", () => {
        isExcused = true;
      });
      socket.close = (/** @type {unknown[]} */ ...given) => {
        isExcused = true;
        close.apply(socket, given);
      };
      socket.addEventListener("error", () => isExcused || isLeaving || tell(stringify({ kind: "socket", what: socket.url })));
      return socket;
    },
  });
}
