// What the reader's closure lends to its modules. sources.py passes these by name.

import type readCalendars from "../../../../shared/appwalker/forms/calendars.js";
import type readWidgets from "./widgets.js";

export type Calendar = ReturnType<typeof readCalendars>[number];
export type Widgets = ReturnType<typeof readWidgets>;
type Test = string | ((el: Element) => unknown);

export interface Reader {
  BUTTON: string;
  DIALOG: string;
  FIELD: string;
  HEADING: string;
  RETREAT_WORDS: RegExp;
  ROW: string;
  SEMANTIC: string;
  SUBMIT_WORDS: RegExp;
  all(el: Element, selector: string): Element[];
  attr(el: Element, name: string): string | null;
  boxOf(el: Element): DOMRect;
  buttonsIn(el: Element): Element[];
  byHolder(elements: Element[]): Map<Element, Element[]>;
  childrenOf(el: Element): HTMLCollection;
  closest(el: Element | null, test: Test): Element | null;
  contentName(el: Element, except?: Element): string;
  frameOf(el: Element): { el: Element; region: string } | null;
  headings(): Element[];
  inPager(el: Element): boolean;
  is(el: Element, selector: string): boolean;
  isDisabled(el: Element): boolean;
  isField(el: Element): boolean;
  isFrameworkRoot(el: Element | Document): boolean;
  isHeard(el: Element, ...types: string[]): boolean;
  isInside(el: Element, ancestor: Element): boolean;
  isTyped(el: Element): boolean;
  isVisible(el: Element): boolean;
  kindOf(el: Element): string;
  listensTo(el: Element | Document, ...types: string[]): boolean;
  matching(selector: string): Element[];
  nameOf(el: Element): string;
  nativeFields(): Element[];
  parentOf(el: Element): Element | null;
  /** A selector of tags and positions alone. */
  pathOf(el: Element): string;
  patternOf(el: Element): string;
  readCalendars: typeof readCalendars;
  /** Keeps each result until the reader's next call. */
  remembered<Result, Key = void>(compute: (key: Key) => Result): (key: Key) => Result;
  rowOf(el: Element): { el: Element; count: number } | null;
  /** Whether the text holds a word with this meaning, of those that sources.py lists. */
  says(meaning: string, text: string | null): boolean;
  selectorOf(el: Element): string;
  /** How many of its visible children have each signature. */
  siblingCounts(el: Element): Map<string, number>;
  signatureOf(el: Element): string;
  styleOf(el: Element): CSSStyleDeclaration;
  survey(): { elements: Element[]; roots: (Document | ShadowRoot)[] };
  tidy(text: string | null | undefined, length?: number): string;
  valueOf(el: Element): string;
}
