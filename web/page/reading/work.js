/**
 * The reader's edits, passes and bests, in localStorage. Each has a key of its own, so tabs that work
 * on different cells never write to the same place. book/web-internals.md gives the format.
 */

const FORMAT = 1;
const EDITS = "komorebi-course/edit/";
const PASSES = "komorebi-course/passed/";
const BESTS = "komorebi-course/best/";
const ASIDE = "aside-";

/**
 * @typedef {object} Edit
 * @property {number | string} lesson
 * @property {string} name
 * @property {string} source The reader's text.
 * @property {string | null} base The lesson's text when it was written. Null if it is set aside.
 */

/**
 * @param {string | null} stored
 * @returns {{source: string, base?: string, cycles?: number} | undefined}
 */
function parse(stored) {
  try {
    const record = JSON.parse(stored ?? "");
    return record.format === FORMAT && typeof record.source === "string" ? record : undefined;
  } catch {
    return undefined;
  }
}

/** Sends "change" at any change, "elsewhere" at another tab's, and "storage" after a write. */
export class Work extends EventTarget {
  /** What storage refused, by key. Null is a removal. @type {Map<string, string | null>} */
  #unsaved = new Map();
  /** What was stored when this tab last took or wrote a key. @type {Map<string, string | null>} */
  #known = new Map();
  /** Why storage last refused. @type {unknown} */
  refusal;

  constructor() {
    super();
    const announce = () => {
      this.dispatchEvent(new Event("elsewhere"));
      this.dispatchEvent(new Event("change"));
    };
    addEventListener("storage", announce);
    // A page that the Back button restores has missed its events.
    addEventListener("pageshow", (event) => event.persisted && announce());
    addEventListener("beforeunload", (event) => this.isSaved || event.preventDefault());
  }

  get isSaved() {
    return this.#unsaved.size === 0;
  }

  /** Every lesson's. @returns {Edit[]} */
  edits() {
    return this.#keys().flatMap((key) => {
      const [, lesson, name] = key.startsWith(EDITS) && key.match(/\/(P?\d+)\/([^/]+)$/) || [];
      const stored = name && this.#read(key);
      if (!stored) return [];
      const record = parse(stored);
      const base = name.startsWith(ASIDE) ? null : record?.base ?? null;
      return { lesson: lessonOf(lesson), name, source: record?.source ?? stored, base };
    });
  }

  /**
   * A lesson's edits for this tab to show, which it may therefore replace.
   * @param {number | string} lesson
   */
  take(lesson) {
    const edits = this.edits().filter((edit) => edit.lesson === lesson);
    for (const { name, base } of edits) {
      const key = editKey(lesson, name);
      if (base !== null && !this.#unsaved.has(key)) this.#known.set(key, this.#read(key));
    }
    return edits;
  }

  /**
   * @param {number | string} lesson @param {string} name
   * @param {string} source @param {string} base
   */
  save(lesson, name, source, base) {
    const stored = source === base ? null : JSON.stringify({ format: FORMAT, source, base });
    this.#write(editKey(lesson, name), stored);
  }

  /** @param {Edit} edit */
  discard({ lesson, name }) {
    const key = editKey(lesson, name);
    this.#known.set(key, this.#stored(key));
    this.#write(key, null);
  }

  /** @param {string} exercise @param {string} source @param {boolean} passed */
  noteVerdict(exercise, source, passed) {
    const key = PASSES + exercise;
    if (passed) this.#write(key, JSON.stringify({ format: FORMAT, source }));
    else if (parse(this.#read(key))?.source === source) this.#write(key, null);
  }

  /** Whether the answer that a download would hold is one that passed. @param {string} exercise */
  isDone(exercise) {
    const passed = parse(this.#read(PASSES + exercise));
    const answer = passed && parse(this.#read(editKey(lessonOf(exercise), exercise)));
    return Boolean(answer && answer.source === passed.source);
  }

  /** The fewest cycles of any right answer. @param {string} problem @returns {number | undefined} */
  best(problem) {
    const cycles = parse(this.#read(BESTS + problem))?.cycles;
    return Number.isSafeInteger(cycles) && Number(cycles) > 0 ? cycles : undefined;
  }

  /** @param {string} problem @param {string} source @param {number} cycles */
  noteScore(problem, source, cycles) {
    if (cycles >= (this.best(problem) ?? Infinity)) return;
    this.#write(BESTS + problem, JSON.stringify({ format: FORMAT, source, cycles }));
  }

  /** @param {string} key @param {string | null} value */
  #write(key, value) {
    this.#unsaved.set(key, value);
    for (const [key, value] of this.#unsaved) {
      try {
        if (key.startsWith(EDITS)) this.#setAsideUnseen(key, value);
        if (value === null) localStorage.removeItem(key);
        else localStorage.setItem(key, value);
        this.#known.set(key, value);
        this.#unsaved.delete(key);
      } catch (error) {
        this.refusal = error;
      }
    }
    this.dispatchEvent(new Event("storage"));
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Keeps what this tab is about to replace without having shown it: another tab's text, a newer
   * site's record or a damaged one.
   * @param {string} key @param {string | null} value
   */
  #setAsideUnseen(key, value) {
    const stored = localStorage.getItem(key);
    if (stored === null || stored === value || stored === this.#known.get(key)) return;
    const name = ASIDE + crypto.getRandomValues(new Uint32Array(1))[0].toString(16);
    localStorage.setItem(key.replace(/[^/]+$/, name), stored);
    this.#known.set(key, stored);
  }

  /** @param {string} key */
  #read(key) {
    return this.#unsaved.has(key) ? this.#unsaved.get(key) ?? null : this.#stored(key);
  }

  /** @param {string} key */
  #stored(key) {
    return storage()?.getItem(key) ?? null;
  }

  #keys() {
    return [...new Set([...Object.keys(storage() ?? {}), ...this.#unsaved.keys()])].sort();
  }
}

/** A lesson's number, or a problem's id. @param {string} id Its own, or an exercise's. */
function lessonOf(id) {
  return id.startsWith("P") ? id : parseInt(id);
}

/** @param {number | string} lesson @param {string} name */
function editKey(lesson, name) {
  return `${EDITS}${lesson}/${name}`;
}

/** Merely naming localStorage throws where the reader has forbidden it. */
function storage() {
  try {
    return globalThis.localStorage;
  } catch {
    return null;
  }
}
