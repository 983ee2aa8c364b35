// Shows the board: its picture, in whole steps, and its lamps.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Leaves the page alone if nothing is new. @param {string} id @param {string} text */
export function say(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

export class Panel {
  /** @param {number} grain The design's pixels are this many of the monitor's wide and high. */
  constructor(grain) {
    this.grain = grain;
    this.canvas = /** @type {HTMLCanvasElement} */ (element("screen"));
    this.context = /** @type {CanvasRenderingContext2D} */ (
      this.canvas.getContext("2d", { alpha: false })
    );
    this.image = new ImageData(this.canvas.width, this.canvas.height);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.lamps = [...element("leds").querySelectorAll("li"), ...document.querySelectorAll("rect")];
    new ResizeObserver(() => this.fit()).observe(element("stage"));
    addEventListener("resize", () => this.fit());
    this.fit();
  }

  /** Gives each of the design's pixels a whole number of the display's, if there is room. */
  fit() {
    const { canvas, grain } = this;
    const { width, height } = element("stage").getBoundingClientRect();
    const room = Math.min(width / canvas.width, height / canvas.height) * devicePixelRatio;
    const steps = Math.floor(room * grain + 1e-3);
    const scale = (steps > 0 ? steps / grain : room) / devicePixelRatio;
    element("monitor").style.width = `${Math.ceil(canvas.width * scale)}px`;
    element("monitor").style.height = `${Math.ceil(canvas.height * scale)}px`;
    // A size would be rounded, and a transform is not.
    canvas.style.transform = `scale(${scale})`;
    const slack = Math.floor((width - canvas.width * scale) / 4);
    document.body.style.setProperty("--slack", `${slack}px`);
    canvas.style.imageRendering = steps > 0 ? "" : "auto";
  }

  /** @param {import("./board.js").Board} board */
  show(board) {
    board.monitor.draw(this.pixels);
    this.context.putImageData(this.image, 0, 0);
    // The eye sees about the square root of the time for which a lamp is on.
    board.lamps.brightness.forEach((brightness, number) => {
      this.lamps[number].style.setProperty("--lit", Math.sqrt(brightness).toFixed(2));
    });
  }
}
