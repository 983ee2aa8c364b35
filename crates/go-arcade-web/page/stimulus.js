// The emulator's `Stimulus`: presses and releases as changes of the input pins, each at its clock.

/** The changes to come on one device's pins, which sends one thing at a time. */
class Wire {
  /** @type {PinChange[]} */
  changes = [];
  busyUntil = 0;
}

export class Stimulus {
  /** @param {StimulusFacts} facts @param {number} frameClocks */
  constructor(facts, frameClocks) {
    this.facts = facts;
    this.frameClocks = frameClocks;
    this.switches = new Map(Object.keys(facts.switches).map((name) => [name, new Wire()]));
    this.keyboard = new Wire();
    this.wires = [...this.switches.values(), this.keyboard];
    /** @type {Set<string>} */
    this.held = new Set();
    /** @type {Map<string, {start: number, end: number}>} When each key's last move is sent. */
    this.lastSent = new Map();
    /** The key that will repeat, and when. */
    this.repeat = { key: "", due: Infinity };
  }

  /** @param {number} now @param {string} control @param {boolean} isDown */
  set(now, control, isDown) {
    const wasDown = this.held.delete(control);
    if (isDown) this.held.add(control);
    const wire = this.switches.get(control);
    if (!wire) return this.moveKey(now, control, isDown);
    if (isDown === wasDown) return;
    // A change that would cancel the last one before any clock saw it waits for a frame.
    const clock = now < wire.busyUntil ? wire.busyUntil - 1 + this.frameClocks : now;
    wire.busyUntil = clock + 1;
    wire.changes.push({ clock, pin: this.facts.switches[control], level: Number(isDown) });
  }

  /** @param {number} now @param {string} key @param {boolean} isDown */
  moveKey(now, key, isDown) {
    if (isDown) this.repeat = { key, due: now + (this.facts.repeatDelay ?? Infinity) };
    else if (this.repeat.key === key) this.repeat.due = Infinity;
    const last = this.lastSent.get(key);
    const earliest = last && now <= last.start ? last.end + this.frameClocks : now;
    const start = Math.max(earliest, this.keyboard.busyUntil);
    this.send(start, this.facts.scanCodes[key][Number(isDown)]);
    this.lastSent.set(key, { start, end: this.keyboard.busyUntil });
  }

  /** @param {number} now @param {number[]} bytes */
  send(now, bytes) {
    const wire = this.keyboard;
    for (const byte of bytes) {
      const start = Math.max(now, wire.busyUntil, this.facts.firstSend);
      const { changes, clocks } = this.facts.waveforms[byte];
      for (const [delay, pin, level] of changes) {
        wire.changes.push({ clock: start + delay, pin, level });
      }
      wire.busyUntil = start + clocks;
    }
  }

  /** The clock of the next change, or `end` if that is sooner. @param {number} end */
  nextBefore(end) {
    for (const { repeat } = this; repeat.due < end; repeat.due += this.facts.repeatPeriod) {
      this.send(repeat.due, this.facts.scanCodes[repeat.key][1]);
    }
    return Math.min(end, ...this.wires.map((wire) => wire.changes[0]?.clock ?? end));
  }

  /** Takes the changes that are due by `now`. @param {number} now */
  *takeUpTo(now) {
    for (const { changes } of this.wires) {
      while (changes[0]?.clock <= now) yield* changes.splice(0, 1);
    }
  }
}
