// The emulator's `Monitor`, without its complaints about timing.

export class Monitor {
  /** @param {MonitorFacts} facts */
  constructor(facts) {
    this.facts = facts;
    /** The colour pins of each recent clock. The board fills it. */
    this.ring = new Uint16Array(facts.ring);
    /** The clocks that it has been given. */
    this.clock = 0;
    /** @type {number[]} The clock at which each row of the last whole picture began. */
    this.rows = [];
    this.lock = Monitor.unlocked();
    this.palette = Uint32Array.from(facts.palette);
  }

  static unlocked() {
    return {
      levels: 0,
      // When each pin last changed, and when its last pulse began.
      hsyncEdge: NaN,
      vsyncEdge: NaN,
      lastHsync: NaN,
      lastVsync: NaN,
      frameLines: NaN,
      /** @type {number[]} When each line since the last vsync began. */
      lines: [],
    };
  }

  get hasSignal() {
    return this.rows.length > 0;
  }

  unlock() {
    this.rows = [];
    this.lock = Monitor.unlocked();
  }

  /** @param {number} now @param {number} pins */
  change(now, pins) {
    const { facts, lock } = this;
    const changed = lock.levels ^ pins;
    lock.levels = pins;
    /** @type {(start: number, range: number[]) => boolean} */
    const isPulse = (start, [least, end]) => now - start >= least && now - start < end;
    if (changed & facts.hsync) {
      if (isPulse(lock.hsyncEdge, facts.hsyncPulse)) this.endLine(lock.hsyncEdge, now);
      lock.hsyncEdge = now;
    }
    if (changed & facts.vsync) {
      const start = lock.vsyncEdge;
      if (isPulse(start, facts.vsyncPulse) && lock.lastHsync + 8 >= start) this.endFrame(start);
      lock.vsyncEdge = now;
    }
  }

  /** @param {number} start @param {number} end */
  endLine(start, end) {
    const { facts, lock } = this;
    lock.lastHsync = start;
    const seen = lock.lines.push(Math.floor((start + end) / 2) - facts.lineStartToMidHsync);
    const isLastRow = seen + facts.frontPorchLines === (lock.frameLines || facts.frameLines);
    if (isLastRow && !Number.isNaN(lock.lastVsync)) this.takeRows(seen);
  }

  /** @param {number} start */
  endFrame(start) {
    const { facts, lock } = this;
    const lines = lock.lines.filter((line) => line + facts.lineClocks / 2 < start).length;
    if (!Number.isNaN(lock.lastVsync)) lock.frameLines = lines;
    lock.lastVsync = start;
    this.takeRows(lines - facts.frontPorchLines);
    lock.lines.splice(0, lines);
  }

  /** @param {number} end */
  takeRows(end) {
    if (end >= this.facts.height) this.rows = this.lock.lines.slice(end - this.facts.height, end);
  }

  /** @param {number} clocks */
  advance(clocks) {
    this.clock += clocks;
    const { facts, lock, clock: now } = this;
    const waitingSince = Number.isNaN(lock.lastVsync) ? lock.lines[0] : lock.lastVsync;
    if (now - waitingSince > facts.patience) this.unlock();
    else if (now - this.rows[0] > facts.oldestRow) this.rows = [];
  }

  /** Writes the picture as RGBA, or black if there is none. @param {Uint32Array} pixels */
  draw(pixels) {
    const { ring, palette } = this;
    const { width } = this.facts;
    const last = ring.length - 1;
    if (!this.hasSignal) pixels.fill(palette[0]);
    let at = 0;
    for (const row of this.rows) {
      const start = row & last;
      for (let x = 0; x < width; x++) pixels[at++] = palette[ring[(start + x) & last]];
    }
  }
}
