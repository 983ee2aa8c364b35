// The emulator's `Pad`: a latch loads its buttons, and each rising clock edge gives the next.

export class Pad {
  /** @param {PadFacts} facts @param {number} frameClocks */
  constructor(facts, frameClocks) {
    this.facts = facts;
    this.frameClocks = frameClocks;
    /** One bit for each button: as the player has them, and as the pad has them so far. */
    this.wanted = this.down = 0;
    /** @type {{clock: number, bit: number}[]} */
    this.moves = [];
    /** The bit of the button on the data line, or 0. */
    this.place = 0;
    this.clockWasLow = false;
  }

  /** A second move on one clock waits for a frame.
   * @param {number} now @param {string} button @param {boolean} isDown */
  set(now, button, isDown) {
    const bit = 1 << this.facts.buttons.indexOf(button);
    if (Boolean(this.wanted & bit) === isDown) return;
    this.wanted ^= bit;
    const queued = this.moves.filter((move) => move.bit === bit).at(-1);
    this.moves.push({ clock: queued ? queued.clock + this.frameClocks : now, bit });
  }

  /** Makes the moves that are due, and says whether the last button has come up.
   * @param {number} now */
  move(now) {
    if (this.moves.length === 0) return false;
    const wasDown = this.down !== 0;
    for (const { clock, bit } of this.moves) if (clock <= now) this.down ^= bit;
    this.moves = this.moves.filter(({ clock }) => clock > now);
    if (!wasDown || this.down) return false;
    this.place = 0;
    this.clockWasLow = false;
    return true;
  }

  /** The level of the data line, after the trace word at `at`.
   * @param {Int32Array} trace @param {number} at */
  look(trace, at) {
    const { latchBit, clockBit } = this.facts;
    const clock = (trace[2 * at + (clockBit >> 5)] >> clockBit) & 1;
    if ((trace[2 * at + (latchBit >> 5)] >> latchBit) & 1) this.place = 1;
    else if (clock && this.clockWasLow) this.place <<= 1;
    this.clockWasLow = !clock;
    return this.down & this.place ? 0 : 1;
  }
}
