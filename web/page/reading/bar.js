/** The part of the page's header that is always in sight: Run here, progress, Stop and messages. */
import { button, element } from "./dom.js";

/** @param {number} bytes */
function megabytes(bytes) {
  return (bytes / 1e6).toFixed(0);
}

export class Bar {
  #status = element("span", "km-here-status");
  #size = element("span", "km-here-size");
  #progress = element("progress", "");
  #messages = element("div", "km-here-messages");
  /** @type {Map<string, HTMLElement>} */
  #shown = new Map();
  #start;
  #stop;

  /** @param {{start: () => void, stop: () => void}} actions */
  constructor({ start, stop }) {
    this.#start = button("Run here", start, "km-here-primary");
    this.#stop = button("Stop", stop);
    this.#stop.title = "Ends whatever is running, and keeps your edits";
    this.#status.role = "status";
    this.#messages.role = "alert";
    this.#progress.ariaLabel = "Download";
    this.#stop.hidden = this.#progress.hidden = true;
    const words = element("span", "km-here-words", this.#status, this.#size);
    const controls = element("div", "km-here-bar", this.#start, words, this.#stop);
    document.querySelector(".header-article-items__start")?.after(controls);
    document.querySelector(".bd-header-article")?.append(this.#progress, this.#messages);
  }

  /** Offers Run here if nothing is loaded or loading, and Stop otherwise. @param {boolean} on */
  set started(on) {
    const [shown, hidden] = on ? [this.#stop, this.#start] : [this.#start, this.#stop];
    const hadFocus = document.activeElement === hidden;
    shown.hidden = false;
    hidden.hidden = true;
    // Not to Stop itself, which a second press of Enter would then hit.
    this.#status.tabIndex = -1;
    if (hadFocus) (on ? this.#status : shown).focus();
    if (!on) {
      this.status = "";
      this.showDownload(0, 0);
    }
  }

  /** @param {string} text */
  set status(text) {
    if (this.#status.textContent !== text) this.#status.textContent = text;
  }

  /** @param {number} loaded @param {number} total Both in bytes. */
  showDownload(loaded, total) {
    const done = loaded >= total;
    this.#size.textContent = done ? "" : `${megabytes(loaded)} of ${megabytes(total)} MB`;
    this.#progress.hidden = done;
    if (!done) this.#progress.value = loaded / total;
  }

  /** Replaces the last message on this topic. @param {string} topic @param {string} text */
  tell(topic, text) {
    if (this.#shown.get(topic)?.firstChild?.textContent === text) return;
    this.retract(topic);
    const dismiss = button("Dismiss", () => this.retract(topic));
    const message = element("div", "km-here-message", element("p", "", text), dismiss);
    this.#shown.set(topic, message);
    this.#messages.append(message);
  }

  /** @param {string} topic */
  retract(topic) {
    this.#shown.get(topic)?.remove();
    this.#shown.delete(topic);
  }
}
