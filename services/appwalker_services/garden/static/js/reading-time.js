// Shared by every guide.

const WORDS_PER_MINUTE = 200;
const reader = { words: (element) => element.textContent.trim().split(/\s+/).length };
const words = bug("guides-shared") ? reader.countWords($("main")) : reader.words($("main"));
$("#reading-time").textContent = `A ${Math.ceil(words / WORDS_PER_MINUTE)} minute read`;
