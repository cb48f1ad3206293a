// Fields, the forms that they belong to, and what the page says against their values.

const FIELD =
  "input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), select, textarea, " +
  "[contenteditable=''], [contenteditable=true], [contenteditable=plaintext-only], [role=combobox]";
const TOGGLE = ":is([role=checkbox], [role=switch], [role=radio]):not(input)";
const TICK_INPUT = "input[type=checkbox], input[type=radio]";
const BUTTON = "button, input[type=submit], input[type=button], input[type=image], [role=button], a[class*=btn], a[class*=button]";
const CODE_EDITOR = ".CodeMirror, .cm-editor, .monaco-editor, .ace_editor";
const SUBMIT_WORDS =
  /^\W*(submit|save|send|add|create|post|apply|search|find|go|ok|next|continue|finish|done|confirm|sign|log ?in|register|subscribe|join|book|calculate|convert|check|run|try|execute|upload|update|invite|generate|look ?up|redeem|verify|place|get|request|schedule|track|speichern|senden|weiter|suchen|enregistrer|envoyer|suivant|guardar|enviar|siguiente|buscar)/i;
const RETREAT_WORDS = /^\W*(cancel|close|back|previous|prev|reset|clear|dismiss|skip|×|✕|abbrechen|zurück|annuler|retour|cancelar|atrás)(\W|$)/i;
const ERROR_MARK = "[role=alert], [class*=error i], [class*=invalid i], [id*=error i], [class*=danger], [class*=warning], .err";
const COMPLAINT =
  /\b(must|required|invalid|not (a )?valid|too (short|long|small|large|many|weak)|at (least|most)|already|cannot|can't|should|incorrect|wrong|doesn't match|do not match|please (enter|choose|select|provide|use|fill)|is taken|not allowed|needs? )/i;
const GOOD_NEWS = /success|saved|created|added|thank|sent\b/i;

// A toggle that only its role makes one is a field where it stands in a form. Elsewhere it is a button.
const isToggle = remembered((el) => is(el, TOGGLE) && (is(groupOf(el), "form, [role=form]") || groups().has(groupOf(el))));
const isField = remembered((el) => !widgets.isPart(el) && (is(el, FIELD) || Boolean(widgets.at(el)) || isToggle(el)));

/** The native input that a toggle keeps in or beside itself, so that a form sends and validates it. */
function twinOf(toggle) {
  const next = toggle.nextElementSibling;
  const isHidden = next && is(next, TICK_INPUT) && (is(next, "[aria-hidden=true], [tabindex='-1']") || !isVisible(faceOf(next)));
  return all(toggle, TICK_INPUT)[0] ?? (isHidden ? next : null);
}
const toggles = remembered(() => matching(TOGGLE).filter((el) => isVisible(el) && isToggle(el)));
const twins = remembered(() => new Set(toggles().map(twinOf)));
const radioGroupOf = (el) => (is(el, TOGGLE) && attr(el, "role") === "radio" ? (closest(el, "[role=radiogroup], fieldset") ?? closest(el, (at) => all(at, "[role=radio]").length > 1) ?? parentOf(el)) : null);
const isChecked = (el) => Boolean(el.checked ?? attr(el, "aria-checked") === "true");

// What each field held before the walker first touched it: the leash asks what the page put there.
const originals = new WeakMap();
const refused = new WeakSet(); // fields that native validation has stopped a submit for
addEventListener("invalid", (event) => refused.add(event.target), true);

function kindOf(el) {
  if (widgets.at(el)) return widgets.at(el).field.kind;
  if (is(el, TOGGLE)) return radioGroupOf(el) ? "radio" : "checkbox";
  if (closest(el, CODE_EDITOR)) return "code";
  if (tagOf(el) === "input") return el.type;
  return is(el, "select, textarea") ? tagOf(el) : "richtext";
}

function valueOf(el) {
  if (widgets.at(el)) return tidy(widgets.at(el).field.value, 200);
  if (kindOf(el) === "password") return el.value ? "********" : "";
  if (is(el, TOGGLE)) return tidy(attr(el, "value"), 200);
  const editor = closest(el, CODE_EDITOR);
  return tidy(editor ? editor.innerText : is(el, "input, select, textarea") ? el.value : el.innerText, 200);
}

function touch(el) {
  if (!originals.has(el)) originals.set(el, { value: valueOf(el), checked: isChecked(el) });
}

/** What a user clicks to reach the field: itself, its label, or the editor drawn in its place. */
function faceOf(el) {
  if (!is(el, FIELD)) return el;
  const editor = closest(el, CODE_EDITOR);
  if (editor) return el.checkVisibility() ? editor : el;
  if (is(el, "input[role=combobox]")) return widgets.faceOfInput(el);
  const hiddenChoice = is(el, "[type=checkbox], [type=radio], [type=file]") && !isVisible(el);
  return (hiddenChoice && ([...el.labels].find(isVisible) ?? (el.type === "file" && widgets.chooserOf(el)))) || el;
}

const nativeFields = remembered(() => [...new Set([...matching(FIELD), ...widgets.elements()])].filter((el) => isField(el) && isVisible(faceOf(el)) && !closest(parentOf(el), "[contenteditable=true]")));
const visibleFields = remembered(() => [...nativeFields().filter((el) => !twins().has(el)), ...toggles()]);
const isTyped = (el) => !/^(checkbox|radio|range|color)$/.test(kindOf(el));
const fileFaces = remembered(() => matching("input[type=file]").map(faceOf));
const isOfWidget = (el) => Boolean(widgets.at(el)) || widgets.isPart(el) || widgets.isStepper(el) || fileFaces().some((face) => isInside(el, face));
const buttonsIn = remembered((el) => all(el, BUTTON).filter((button) => isVisible(button) && !is(button, `${FIELD}, ${TOGGLE}`) && !isOfWidget(button) && frameOf(button)?.el === frameOf(el)?.el));

const groupOf = remembered((field) => (widgets.at(field)?.owner ? field : (field.form ?? closest(field, "form, [role=form]") ?? grouping.groupOf(field))));
const groups = remembered(() => new Set(nativeFields().slice(0, 300).map(groupOf)));

function formOf(el) {
  if (isField(el)) return groupOf(el);
  if (!is(el, BUTTON) || (is(el, "a[href]") && placeOf(el)) || isOfWidget(el)) return null;
  if (el.form) return el.form;
  const group = closest(el, (at) => groups().has(at) && !isField(at));
  const row = rowOf(el);
  const inList = group && row && isInside(row.el, group) && (is(row.el, "li, tr") ? !SUBMIT_WORDS.test(nameOf(el)) : row.el !== group && grouping.isInCard(el));
  return group && !inList && frameOf(el)?.el === frameOf(group)?.el ? group : null;
}

const followsField = (el, form) => (fieldsByHolder().get(form) ?? []).some((field) => field.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING);

function submits(el, form) {
  if (!form || isField(el) || RETREAT_WORDS.test(nameOf(el))) return false;
  if (el.form && /^(submit|image)$/.test(el.type)) return true;
  if (is(el, "[aria-haspopup], [aria-expanded], [type=reset]") || grouping.servesOneField(el, form)) return false;
  const rivals = buttonsIn(form).filter((button) => !RETREAT_WORDS.test(nameOf(button)));
  const hasReal = rivals.some((button) => button.form && button.type === "submit");
  return SUBMIT_WORDS.test(nameOf(el)) || (!hasReal && (rivals.length <= 2 || (el.disabled && (/\p{L}/u.test(nameOf(el)) || followsField(el, form)))));
}

function describeForm(form) {
  const real = tagOf(form) === "form";
  const hidden = {};
  for (const input of all(form, "input[type=hidden][name]").slice(0, 20)) {
    hidden[tidy(input.name, 40)] = /^[\w:./-]{0,15}$/.test(input.value) && !/token|csrf|nonce|sec/i.test(input.name) ? input.value : "";
  }
  const declared = real && (attr(form, "action") !== null || attr(form, "method") !== null);
  return {
    key: selectorOf(form),
    action: declared ? (URL.parse(attr(form, "action") ?? "", document.baseURI)?.href ?? "") : "",
    method: real ? (attr(form, "method") ?? "").toLowerCase() : "",
    validates: real && !form.noValidate,
    heading: tidy(all(form, "legend")[0]?.textContent, 80) || sectionOf(form),
    hints: tidy([attr(form, "id"), attr(form, "class"), attr(form, "name"), attr(form, "role"), attr(form, "aria-label")].join(" ")),
    hidden,
  };
}

const fieldsByHolder = remembered(() => byHolder(visibleFields()));
const fieldCount = (el) => fieldsByHolder().get(el)?.length ?? 0;

/** The ancestors of a field that hold no other field. */
function* ownWrappers(el) {
  for (let at = parentOf(el), up = 0; at && up < 4 && fieldCount(at) <= 1 && !is(at, "form, body"); at = parentOf(at), up++) yield at;
}

function complaintAbout(el, native) {
  if (refused.has(native) && native.validationMessage) return native.validationMessage;
  const flagged = [el, radioGroupOf(el)].find((one) => one && attr(one, "aria-invalid") === "true");
  const linked = flagged && (textOfIds(flagged, "aria-errormessage") || textOfIds(flagged, "aria-describedby"));
  if (linked) return linked;
  const neighbours = [...ownWrappers(el)].flatMap((wrapper) => all(wrapper, ERROR_MARK));
  if (el.nextElementSibling && is(el.nextElementSibling, ERROR_MARK)) neighbours.push(el.nextElementSibling);
  const message = neighbours.find((one) => isMessage(one) && tidy(one.textContent).length > 2);
  return message ? tidy(message.innerText, 300) : flagged ? "invalid" : "";
}

const isMessage = (el) => el instanceof HTMLElement && !is(el, `${FIELD}, ${BUTTON}, a, label, form`) && isVisible(el) && !all(el, FIELD).length;

function alertsOf() {
  if (!visibleFields().length) return [];
  const marked = matching(ERROR_MARK).slice(0, 60).filter((el) => isMessage(el) && !GOOD_NEWS.test(attr(el, "class") ?? ""));
  const worded = matching("p, span, small, li, div, output").slice(0, 1500).filter((el) => !el.firstElementChild && el.textContent.length < 250 && COMPLAINT.test(el.textContent) && isMessage(el));
  const texts = [...marked, ...worded].map((el) => tidy(el.innerText, 300));
  return [...new Set(texts)].filter((text) => text.length > 2 && (COMPLAINT.test(text) || !GOOD_NEWS.test(text))).slice(0, 20);
}

/** For a field with no label of its own: the text that stands before it. */
function nearbyText(el) {
  const wrapper = [...ownWrappers(el)].find((at) => tidy(contentName(at, el)));
  const before = el.previousElementSibling;
  return tidy(wrapper ? contentName(wrapper, el) : before && !isField(before) ? before.textContent : "", 160);
}

function describeField(el) {
  const text = (name) => tidy(attr(el, name), 200);
  const options = tagOf(el) === "select" ? [...el.options] : el.list ? [...el.list.options] : [];
  const [native, group] = [(isToggle(el) && twinOf(el)) || el, radioGroupOf(el)];
  const groupName = group && (attr(group, "name") || attr(group, "aria-label") || textOfIds(group, "aria-labelledby") || `choice ${matching("[role=radiogroup], fieldset").indexOf(group) + 1}`);
  return {
    kind: kindOf(el),
    name: tidy(attr(native, "name") || groupName, 200),
    ...Object.fromEntries(["placeholder", "autocomplete", "inputmode", "min", "max", "step", "accept"].map((name) => [name, text(name)])),
    ...(kindOf(el) === "richtext" && { placeholder: text("aria-placeholder") || text("data-placeholder") }),
    id: isStable(attr(el, "id")) ? attr(el, "id") : "",
    pattern: (attr(el, "pattern") ?? "").slice(0, 500),
    min_length: el.minLength >= 0 ? el.minLength : null,
    max_length: el.maxLength >= 0 ? el.maxLength : null,
    required: Boolean(native.required) || attr(group ?? el, "aria-required") === "true",
    readonly: Boolean(el.readOnly) && kindOf(el) !== "combobox",
    multiple: Boolean(el.multiple),
    options: options.slice(0, 60).map((one) => ({ label: tidy(one.label || one.value), value: tidy(one.value), selected: one.selected, disabled: one.disabled })),
    help: textOfIds(el, "aria-describedby") || text("title") || (widgets.at(el) && kindOf(el) !== "text" && nameOf(el) ? "" : nearbyText(el)),
    ...widgets.at(el)?.field,
    ...(originals.get(el) ?? { value: valueOf(el), checked: isChecked(el) }),
    complaint: complaintAbout(el, native),
  };
}

/** What the fields hold now, by selector. */
function currentValues() {
  const now = (el) => (/^(checkbox|radio)$/.test(kindOf(el)) ? (isChecked(el) ? "check" : "") : String(widgets.at(el)?.field.value ?? el.value ?? el.innerText).slice(0, 20000).toWellFormed());
  return Object.fromEntries(visibleFields().slice(0, 300).map((el) => [selectorOf(el), now(el)]));
}

const MAX_NOTICES = 60;
const MAX_NOTICE_CHARS = 600;
const BAD_MARK = /(?<![a-z])(errors?|errorlist|errornote|err|danger|invalid|fail(ed|ure)?|negative|destructive|critical)(?![a-z])/i;
const GOOD_MARK = /(?<![a-z])(success|positive)(?![a-z])/i;
const BOX_MARK = /alert|flash|toast|snack|messag|msg|notif|notice|banner|callout|feedback|summary|errorlist|errornote/i;
const NO_NOTICE = "a, button, label, legend, select, textarea, script, style, nav, tr, [role=button], [role=row], [class*=badge i]";

/** The words that style it, without those that wait for a state, as in `aria-invalid:text-red`. */
function marksOf(el) {
  const words = ["class", "role", "data-type", "data-variant", "variant"].flatMap((name) => (attr(el, name) ?? "").split(/\s+/));
  return words.filter((word) => !word.includes(":")).join(" ").replace(/([a-z])([A-Z])/g, "$1 $2");
}

const toneOfColour = remembered((colour) => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
  if (red > 110 && red > 1.8 * green && red > 1.5 * blue) return "bad";
  return green > 80 && green > 1.5 * red && green > 1.3 * blue ? "good" : "";
});

function toneOf(el) {
  let marks = "";
  for (let at = el, up = 0; at && up < 4 && !is(at, "form, body"); at = at.parentElement, up++) {
    if (at.textContent.trim().length > MAX_NOTICE_CHARS || at.querySelector("input, select, textarea")) break;
    marks += ` ${marksOf(at)}`;
  }
  const isBad = BAD_MARK.test(marks);
  if (isBad !== GOOD_MARK.test(marks)) return { tone: isBad ? "bad" : "good", is_boxed: BOX_MARK.test(marks), is_marked: true };
  if (/alert|flash|toast|snack/i.test(marks)) return { tone: "plain", is_boxed: true, is_marked: true };
  return { tone: closest(el, "h1, h2, h3") ? "" : toneOfColour(styleOf(el).color) };
}

/** Text that is styled as an error, a success or a message, in whatever language. */
function noticesOf() {
  const found = [];
  for (const el of survey().elements) {
    const hasWords = el instanceof HTMLElement && tagOf(el) !== "form" && [...el.childNodes].some((node) => node instanceof Text && /\p{L}{2}/u.test(node.data));
    if (!hasWords || el.textContent.length > MAX_NOTICE_CHARS || el.closest(NO_NOTICE) || !el.checkVisibility({ visibilityProperty: true })) continue;
    const notice = toneOf(el);
    if (notice.tone) found.push(...el.innerText.split("\n").map((line) => ({ text: tidy(line, MAX_NOTICE_CHARS), ...notice })).filter((one) => one.text));
    if (found.length >= MAX_NOTICES) break;
  }
  return found;
}
