/**
 * Lets the browser answer a basic challenge to a WebSocket's handshake, by putting the login into the
 * socket's address. It runs before the app's scripts, which may replace any built-in, and shows them the plain address.
 * @param {Record<string, string>} logins For each origin of the app, its sockets' `ws://user:password@host`.
 */
export default function logInSockets(logins) {
  Object.setPrototypeOf(logins, null);
  if (!(globalThis.origin in logins) || !globalThis.WebSocket) return;
  const { apply, construct, getOwnPropertyDescriptor, defineProperty } = Reflect;
  const NativeURL = URL;
  /** @type {(kind: { prototype: object }, name: string) => (self: object) => string} */
  const getterOf = (kind, name) => {
    const get = /** @type {() => string} */ (getOwnPropertyDescriptor(kind.prototype, name)?.get);
    return (self) => apply(get, self, []);
  };
  const [protocol, host, path, query, user, fragment] = [
    "protocol",
    "host",
    "pathname",
    "search",
    "username",
    "hash",
  ].map((name) => getterOf(URL, name));
  const addressOf = getterOf(WebSocket, "url");
  /** @type {(url: URL) => boolean} */
  const isSecure = (url) => protocol(url) === "wss:" || protocol(url) === "https:";
  /** @type {WeakMap<WebSocket, string>} */
  const shown = new WeakMap();
  const [remember, recall] = [shown.set.bind(shown), shown.get.bind(shown)];

  /** @param {unknown} given */
  function parsed(given) {
    try {
      const url = new NativeURL(`${given}`, globalThis.document?.baseURI ?? location.href);
      return user(url) || fragment(url) ? null : url;
    } catch {
      return null; // the page's own call reports the bad address
    }
  }

  globalThis.WebSocket = new Proxy(WebSocket, {
    construct(original, args, target) {
      const url = args.length ? parsed(args[0]) : null;
      const login = url && logins[`${isSecure(url) ? "https" : "http"}://${host(url)}`];
      if (!url || !login) return construct(original, args, target);
      const rest = path(url) + query(url);
      const socket = construct(original, args.length > 1 ? [login + rest, args[1]] : [login + rest], target);
      remember(socket, `${isSecure(url) ? "wss" : "ws"}://${host(url)}${rest}`);
      return socket;
    },
  });
  defineProperty(WebSocket.prototype, "url", {
    get() {
      return recall(this) ?? addressOf(this);
    },
  });
}
