// The source of static/js/spacing.min.js. After a change, run this in the garden's folder:
//   npx esbuild bundle/spacing.js --bundle --minify --sourcemap --outfile=static/js/spacing.min.js

const SIZES = { hosta: { spread: 60 }, aster: { spread: 40 } };

function spacingFor(name) {
  const size = SIZES[bug("spacing-bundle") ? name : name.toLowerCase()];
  return size.spread;
}

on("#spacing", "click", () => say("#spacing", `Plant them ${spacingFor("Hosta")} cm apart.`));
