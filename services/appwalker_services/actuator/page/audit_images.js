// Pictures that did not load.

function isBrokenImage(image) {
  const source = image.getAttribute("src")?.trim() || image.getAttribute("srcset") || image.currentSrc;
  if (!image.complete || image.naturalWidth > 0 || !source || source === "#") return false;
  // A script has yet to fill in the real source.
  if ((image.dataset.src || image.dataset.srcset) && image.dataset.src !== source) return false;
  const isPixel = ["width", "height"].some((side) => /^[012](px)?$/.test(image.getAttribute(side) ?? ""));
  // A broken picture with an empty `alt` and no size shrinks to nothing, and is missing all the same.
  const shrank = image.getAttribute("alt") === "" && image.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && isVisible(parentOf(image));
  return !isPixel && (isVisible(image) || shrank);
}

function brokenImageSpots() {
  const broken = matching("img").slice(0, 2000).filter(isBrokenImage).map((el) => ({ el }));
  return fewOf(broken).map(({ el }) => ({ ...spotOf(el, el.alt), src: (el.currentSrc || el.src).slice(0, 2000) }));
}

/** Reading every element's style is slow, so it is done only where a style sheet's file is known to have failed. */
function failedBackgrounds(elements) {
  const failed = performance.getEntriesByType("resource").filter((entry) => entry.initiatorType === "css" && entry.responseStatus >= 400);
  if (!failed.length) return [];
  const drawn = elements.slice(0, 4000).filter((el) => styleOf(el).backgroundImage !== "none" && isVisible(el));
  const urls = new Set(failed.map((entry) => entry.name));
  return [...urls].filter((url) => drawn.some((el) => styleOf(el).backgroundImage.includes(url))).slice(0, MAX_SPOTS);
}
