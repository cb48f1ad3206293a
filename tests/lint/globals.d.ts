// What modules may use beyond the DOM. It is also the one input that tsc needs to start.
interface Window {
  /** The probe, in the page's own world. */
  __appwalker?: unknown;
}
