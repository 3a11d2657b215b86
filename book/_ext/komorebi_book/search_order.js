// Sphinx runs this after its own search code.
{
  const { Scorer } = /** @type {any} */ (globalThis);
  // @ts-ignore: Sphinx declares it with `const`, so it is no property of `globalThis`.
  const search = /** @type {any} */ (Search);
  // A glossary's term scores 100 when it is the whole query.
  const ABOVE_ALL = 1000, BELOW_THE_GLOSSARY = 50;
  let sought = "";

  // A name may be typed as code has it: `km.Session`, `cb_push_back(0, 1);`, `km::Writer::run`.
  const parse = search._parseQuery;
  search._parseQuery = (/** @type {string} */ query) => {
    sought = query.trim().replace(/^[`'"]|[`'"]$/g, "")
      .replace(/^([\w.:]+)(<.*>)?(\(.*\))?;?$/, "$1")
      .replace(/^(km::\w+)::.*/, "$1")
      .replace(/^km\./, "komorebi.");
    return parse(sought);
  };

  /** For the entry of just what was sought, or else of a name that ends so. @param {string} name */
  const bonus = (name) => {
    if (name === sought) return 2 * ABOVE_ALL;
    const [lower, wanted] = [name.toLowerCase(), sought.toLowerCase()];
    if (![".", "::"].some((joint) => `${joint}${lower}`.endsWith(`${joint}${wanted}`))) return 0;
    const isPlainWord = /^[a-z]+$/.test(sought);
    return isPlainWord ? BELOW_THE_GLOSSARY : ABOVE_ALL + 100 * Number(name.endsWith(sought));
  };

  // Among equal matches the earliest lesson comes first, as it is the one that teaches the word.
  // Sphinx would sort their titles as text: 1, 10, 11.
  Scorer.score = (/** @type {[string, string, string, string | null, number]} */ result) => {
    const [page, name, , kindOfEntry, score] = result;
    const lesson = Number(page.match(/^lessons\/(\d+)/)?.[1] ?? 99);
    return score + (kindOfEntry ? bonus(name) : 0) - lesson / 100;
  };
}
