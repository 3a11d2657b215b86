// Among equal matches the earliest lesson comes first, as it is the one that teaches the word.
// Sphinx would sort their titles as text: 1, 10, 11.
globalThis.Scorer.score = (/** @type {[string, string, string, string, number]} */ result) => {
  const [page, , , , score] = result;
  return score - Number(page.match(/^lessons\/(\d+)/)?.[1] ?? 99) / 100;
};
