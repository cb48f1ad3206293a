// Never imported: each exported test gets a copy of the definitions that it uses.
// helpers.py has the same ones, widgets.ts those that set widgets, and probes.ts those that run in the page.
import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test, type Locator, type Page, type Request } from "@playwright/test";

// How long an error or an effect may lag behind its cause.
const LATE_MS = 3000;

// How long a request or a spinner may take.
const SLOW_MS = 10_000;

// The requests that the test itself has made fail.
const INJECTED = new Set<Request>();

/** Declines confirm() as the walk did, and returns a way to wait until the app is done. */
async function prepare(page: Page) {
  const context = page.context();
  context.on("dialog", (dialog) => (dialog.type() === "confirm" ? dialog.dismiss() : dialog.accept()));
  const deadlines = new Map<Request, number>();
  context.on("request", (request) => deadlines.set(request, Date.now() + SLOW_MS));
  context.on("requestfinished", (request) => deadlines.delete(request));
  context.on("requestfailed", (request) => deadlines.delete(request));
  return async function settle(lateMs = 0): Promise<void> {
    for (let waited = 0, busy = true; busy && waited < SLOW_MS; waited += 200) {
      busy = [...deadlines.values()].some((deadline) => deadline > Date.now());
      await page.waitForTimeout(200);
    }
    if (lateMs) {
      await page.waitForTimeout(lateMs);
      await settle();
    }
  };
}

/** On an error page, as at a wrong base URL, the bug would seem to be gone. */
async function visit(page: Page, url: string) {
  const response = await page.goto(url);
  expect(response?.status() ?? 200, `The status of ${page.url()}`).toBeLessThan(400);
}

/** Exactly this name, but for an icon or a mark that CSS draws beside it. */
function named(label: string) {
  const marks = "[\\s*:\\u2000-\\u2bff\\ue000-\\uf8ff]*";
  return new RegExp(`^${marks}${label.replace(/[!-/:-@[-^`{-~]/g, "\\$&")}${marks}$`);
}

function uniqueWord() {
  return "zq" + String.fromCharCode(...Array.from({ length: 5 }, () => 97 + Math.floor(Math.random() * 26)));
}

function secret(name: string) {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}: this test needs a login`);
  return value;
}

/** APPWALKER_URL_SECRET has a line `NAME=VALUE` for each secret that was taken out of a URL. */
function withUrlSecret(url: string, name: string) {
  const lines = (process.env.APPWALKER_URL_SECRET ?? "").split("\n").map((line) => line.trim());
  const value = lines.find((line) => line.startsWith(`${name}=`))?.slice(name.length + 1);
  if (!value) throw new Error(`Set APPWALKER_URL_SECRET to ${name}=VALUE: this test's URL needs it`);
  const lead = name === "path" ? "/" : `${name}=`;
  return url.split(`${lead}[redacted]`).join(lead + value);
}

/** The present TOTP code for a base32 secret. */
function oneTimeCode(key: string) {
  const digits = [...key.toUpperCase().replace(/[\s=-]/g, "")];
  const bits = digits.map((d) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(d).toString(2).padStart(5, "0"));
  const rawKey = Buffer.from((bits.join("").match(/.{8}/g) ?? []).map((byte) => parseInt(byte, 2)));
  const counter = Buffer.alloc(8);
  counter.writeUInt32BE(Math.floor(Date.now() / 30_000), 4);
  const mac = createHmac("sha1", rawKey).update(counter).digest();
  return String((mac.readUInt32BE(mac[19] & 15) & 0x7fffffff) % 1_000_000).padStart(6, "0");
}

/** Whether APPWALKER_SESSION (a storageState file) or APPWALKER_HEADERS (`Name: value` lines) is set. */
async function useSavedLogin(page: Page, appUrl: string) {
  const lines = [...(process.env.APPWALKER_HEADERS ?? "").matchAll(/^([^:\n]+):(.*)$/gm)];
  if (lines.length) {
    // page.route() would let the headers follow a redirect to another site.
    const cdp = await page.context().newCDPSession(page);
    cdp.on("Fetch.requestPaused", ({ requestId, request }) => {
      const pairs = [...Object.entries(request.headers), ...lines.map((line) => line.slice(1))];
      const merged = new Map(pairs.map(([name, value]) => [name.trim().toLowerCase(), value.trim()]));
      const headers = [...merged].map(([name, value]) => ({ name, value }));
      cdp.send("Fetch.continueRequest", { requestId, headers }).catch(() => {});
    });
    await cdp.send("Fetch.enable", { patterns: [{ urlPattern: `${new URL(appUrl).origin}/*` }] });
  }
  const path = process.env.APPWALKER_SESSION;
  if (path) {
    // Playwright restores all of the file but sessionStorage. Once for each tab, so that a logout holds.
    type Saved = { origin: string; sessionStorage?: { name: string; value: string }[] };
    const restore = (origins: Saved[]) => {
      const items = origins.find((one) => one.origin === location.origin)?.sessionStorage ?? [];
      if (!items.length || sessionStorage.appwalker) return;
      sessionStorage.appwalker = 1;
      for (const one of items) sessionStorage[one.name] = one.value;
    };
    await page.context().addInitScript(restore, JSON.parse(readFileSync(path, "utf8").trim()).origins ?? []);
  }
  return Boolean(lines.length || path);
}

function isOnRoute(url: string, route: string) {
  const literals = route.split("{id}").map((part) => part.replace(/\W/g, "\\$&"));
  return new RegExp(`^${literals.join("[^/]+")}$`).test(new URL(url).pathname);
}

/** A GraphQL query only reads. */
function isQuery(request: Request) {
  const body = request.postData() ?? "";
  return /"query":\s*"(\s|\\n)*(query\b|\{)/.test(body) && !body.includes("mutation");
}

/** Keeps a request that the walk held back from the server. */
async function block(page: Page, method: string, route: string) {
  await page.context().route(
    (url) => isOnRoute(url.href, route),
    (intercepted, request) =>
      request.method() === method && !isQuery(request) ? intercepted.abort("blockedbyclient") : intercepted.fallback(),
  );
}

/** A link names it by mistake, so nothing is sent there. */
async function cutOffHost(page: Page, host: string) {
  await page.context().route(
    (url) => url.host === host,
    (intercepted) => intercepted.abort("namenotresolved"),
  );
}

/** Returns a switch. While it is on, no write and no socket message reaches the server, as in the walk. */
async function writeGate(page: Page) {
  let isShut = false;
  await page.context().route(/./, (intercepted, request) => {
    const writes = !["GET", "HEAD", "OPTIONS"].includes(request.method()) && !isQuery(request);
    return isShut && writes ? intercepted.abort("blockedbyclient") : intercepted.fallback();
  });
  await page.context().routeWebSocket(/./, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((message) => isShut || server.send(message));
  });
  return async (shut: boolean) => {
    isShut = shut;
  };
}

/** Locators cannot enter a closed shadow root. */
async function openShadowRoots(page: Page) {
  await page.context().addInitScript(() => {
    const attach = Element.prototype.attachShadow;
    Element.prototype.attachShadow = function (init) {
      return attach.call(this, { ...init, mode: "open" });
    };
  });
}

async function popupOf(page: Page, action: () => Promise<unknown>) {
  const [popup] = await Promise.all([page.waitForEvent("popup"), action()]);
  return popup;
}

async function scrollToEnd(region: Locator) {
  for (let eighths = 1; eighths <= 8; eighths++) {
    await region.evaluate((box, part) => box.scrollTo(0, box.scrollHeight * part), eighths / 8);
    await region.page().waitForTimeout(50);
  }
}

function sampleFile(name: string, mimeType: string, contentBase64: string) {
  return { name, mimeType, buffer: Buffer.from(contentBase64, "base64") };
}

/** The control is a file input, or something that opens one. */
async function upload(control: Locator, file: ReturnType<typeof sampleFile>) {
  if (await control.evaluate((element) => element.matches("input[type=file]"))) return control.setInputFiles(file);
  const [chooser] = await Promise.all([control.page().waitForEvent("filechooser"), control.click()]);
  await chooser.setFiles(file);
}

/** Word by word, as tools differ in how they join an error's name, message and arguments. */
function mentions(text: string, part: string) {
  return (part.match(/[\p{L}\p{N}_]+/gu) ?? []).every((word) => text.includes(word));
}

/** Uncaught exceptions and unhandled rejections, in frames, workers and popups too. */
async function watchErrors(page: Page, part: string) {
  const found: string[] = [];
  page.context().on("weberror", (event) => {
    const text = `${event.error().name}: ${event.error().message}`;
    // Of a thrown object that is no Error, Playwright tells only the class.
    if (mentions(`Uncaught (in promise) ${text}`, part) || /^: [A-Z]\w*$/.test(text)) found.push(text);
  });
  return found;
}

async function watchConsole(page: Page, part: string) {
  const found: string[] = [];
  page.context().on("console", (line) => {
    const isProblem = ["error", "assert"].includes(line.type()) || (line.type() === "warning" && part);
    const text = line.text();
    if (isProblem && mentions(text, part) && !text.startsWith("Failed to load resource")) found.push(text);
  });
  return found;
}

/** Requests that get no answer, a server error, or `status`; with no `status`, any error. */
async function watchFailures(page: Page, isWanted: (request: Request) => boolean, status = 0) {
  const found: string[] = [];
  const note = (request: Request, problem: unknown) => {
    let hop: Request | null = request;
    while (hop && !isWanted(hop)) hop = hop.redirectedFrom();
    if (hop && !INJECTED.has(request)) found.push(`${request.method()} ${request.url()}: ${problem}`);
  };
  page.context().on("response", (response) => {
    const got = response.status();
    if (got >= 400 && (got >= 500 || [0, got].includes(status))) note(response.request(), got);
  });
  page.context().on("requestfailed", (request) => {
    const problem = request.failure()?.errorText ?? "";
    if (!/ABORTED|BLOCKED_BY_CLIENT/.test(problem)) note(request, problem);
  });
  return found;
}

function requestTo(method: string, route: string) {
  return (request: Request) => ["", request.method()].includes(method) && isOnRoute(request.url(), route);
}

function requestWith(part: string) {
  return (request: Request) => request.url().includes(part) && !request.url().endsWith("/favicon.ico");
}

function decoded(url: string) {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}

/** `url` and `status` are patterns. With no `status`, any success will do. */
async function watchAnswers(page: Page, method: string, url: string, status: string) {
  const found: string[] = [];
  const isWanted = (hop: Request) => ["", hop.method()].includes(method) && new RegExp(url).test(decoded(hop.url()));
  page.context().on("response", (response) => {
    let hop: Request | null = response.request();
    while (hop && !isWanted(hop)) hop = hop.redirectedFrom();
    if (hop && new RegExp(`^(${status || "2..|304"})$`).test(String(response.status()))) found.push(response.url());
  });
  return found;
}

async function isAnswered(page: Page, answers: string[]) {
  for (let waited = 0; !answers.length && waited < SLOW_MS; waited += 100) await page.waitForTimeout(100);
  return answers.length > 0;
}

async function expectUrl(page: Page, pattern: string) {
  await page.waitForURL((url) => new RegExp(pattern).test(decoded(url.href)), { timeout: SLOW_MS });
}

function pageLoad(request: Request) {
  return request.isNavigationRequest();
}

async function watchGraphqlErrors(page: Page, route: string, part: string) {
  const found: string[] = [];
  page.context().on("response", async (response) => {
    if (!isOnRoute(response.url(), route)) return;
    for (const result of [await response.json().catch(() => null)].flat()) {
      const errors: string[] = (result?.errors ?? []).map((error: unknown) => JSON.stringify(error));
      found.push(...errors.filter((error) => mentions(error, part)));
    }
  });
  return found;
}

/** What a user sees of the control's work from now on, leaving out hover, focus and ticking clocks. */
async function watchFeedback(control: Locator, pageChanges: (control: any) => Promise<void>) {
  const found: string[] = [];
  await control.hover();
  await control.focus();
  await control.page().exposeFunction("reportEffect", (effect: string) => found.push(effect));
  await control.evaluate(pageChanges);
  control.page().on("dialog", () => found.push("dialog"));
  return found;
}

/** All that the control does from now on, seen or not. */
async function watchEffects(control: Locator, pageChanges: (control: any) => Promise<void>) {
  const page = control.page();
  const found = await watchFeedback(control, pageChanges);
  page.context().on("request", () => found.push("request"));
  page.on("popup", () => found.push("popup"));
  page.on("download", () => found.push("download"));
  page.on("filechooser", () => found.push("file chooser"));
  return found;
}

async function hasEffect(page: Page, effects: string[]) {
  for (let waited = 0; !effects.length && waited < LATE_MS; waited += 100) await page.waitForTimeout(100);
  return effects.length > 0;
}

/** Throws where the page's script does not yield, or its renderer is gone. */
async function isResponsive(page: Page) {
  return Boolean(await page.waitForFunction(() => true, null, { timeout: LATE_MS }));
}

async function stays(elements: Locator, probe: (elements: any, argument: any) => boolean, argument: string) {
  for (let waited = 0; waited < SLOW_MS; waited += 250) {
    if (!(await elements.evaluateAll(probe, argument))) return false;
    await elements.page().waitForTimeout(250);
  }
  return true;
}

async function expectContent(region: Locator) {
  const content = region.getByText(/\S/).or(region.locator("img, svg, canvas, video, iframe, input"));
  await expect(content.locator("visible=true").first(), "The screen is blank").toBeVisible();
}
