/** Buttons, keys and a slider that move through numbered steps. */
import { clamp, html } from "./dom.js";
import { iconButton, setIcon } from "./frame.js";

const SPEEDS = [0.5, 1, 4, 16];

export class Player {
  /**
   * @param {import("./frame.js").Frame} frame
   * @param {number} milliseconds A step's length at normal speed.
   * @param {(step: number) => void} go
   */
  constructor(frame, milliseconds, go) {
    this.go = go;
    this.milliseconds = milliseconds;
    this.step =
      this.least =
      this.most =
      this.timer =
        0;
    this.frame = frame;
    this.extensible = false;
    /** @param {() => number} target */
    const jump = (target) => () => {
      this.pause();
      this.move(target());
    };
    const keys = {
      Home: jump(() => this.least),
      ArrowLeft: jump(() => this.step - 1),
      ArrowRight: jump(() => this.step + 1),
      End: jump(() => this.most),
      " ": () => this.timer ? this.pause() : this.play(),
    };
    frame.bind("step", { ArrowLeft: keys.ArrowLeft, ArrowRight: keys.ArrowRight });
    frame.bind("jump", { Home: keys.Home, End: keys.End });
    frame.bind("play", { " ": keys[" "] });
    this.playButton = iconButton("play", "Play", keys[" "]);
    this.playButton.classList.add("km-primary");
    /** @type {HTMLInputElement} */
    this.slider = html("input", {
      type: "range",
      "aria-label": "Position",
      input: jump(() => this.slider.valueAsNumber),
    });
    this.speed = html(
      "select",
      { "aria-label": "Speed" },
      ...SPEEDS.map((value) => html("option", { value, selected: value === 1 }, `${value}×`)),
    );
    /** Lies under the slider, for a picture of the whole run. */
    this.track = html("div", { class: "km-track" });
    this.node = html(
      "div",
      { class: "km-player" },
      iconButton("first", "Go to the start", keys.Home),
      iconButton("back", "Step back", keys.ArrowLeft),
      this.playButton,
      iconButton("next", "Step", keys.ArrowRight),
      iconButton("last", "Go to the end", keys.End),
      html("div", { class: "km-scrubber" }, this.track, this.slider),
      this.speed,
    );
  }

  get stepMilliseconds() {
    return this.milliseconds / Number(this.speed.value);
  }

  /** @param {number} step @param {number} least @param {number} most @param {string} spoken */
  show(step, least, most, spoken) {
    Object.assign(this, { step, least, most });
    Object.assign(this.slider, { min: least, max: most, value: step, ariaValueText: spoken });
  }

  /** @param {boolean} running Whether a step past the last one can advance the card itself. */
  follow(running) {
    this.extensible = running && this.frame.live;
  }

  /** @param {number} step */
  move(step) {
    if (step <= this.most || !this.extensible) this.go(clamp(step, this.least, this.most));
    else this.frame.send("_advances", this.frame.model.get("_advances") + 1);
  }

  play() {
    const ended = () => this.step >= this.most && !this.extensible;
    const tick = () => {
      this.move(this.step + 1);
      if (ended() || !this.node.isConnected) this.pause();
      else this.timer = setTimeout(tick, this.stepMilliseconds);
    };
    if (ended()) this.go(this.least);
    setIcon(this.playButton, "pause", "Pause");
    tick();
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = 0;
    setIcon(this.playButton, "play", "Play");
  }
}
