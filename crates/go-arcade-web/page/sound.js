// Plays the board's samples end to end, and tells the board how to keep in step with them.

/** Seconds of sound to keep queued, the most, and the least that leaves time to fade out. */
const LEAD = 0.07;
const MOST_LEAD = 0.3;
const FADE = 0.008;
/** The most by which the sound card's clock may bend the board's pace. */
const MOST_BEND = 0.004;

export class Sound {
  /** @param {number} sampleRate */
  constructor(sampleRate) {
    this.sampleRate = sampleRate;
    /** @type {GainNode | undefined} */
    this.fader = undefined;
    /** The end of the queue, in samples, so that no rounding leaves a gap. */
    this.end = 0;
    this.meanLead = LEAD;
  }

  /** Browsers allow sound only from a press. */
  start() {
    if (!this.fader) {
      const context = new AudioContext({ sampleRate: this.sampleRate });
      this.fader = new GainNode(context, { gain: 0 });
      this.fader.connect(context.destination);
    }
    /** @type {AudioContext} */ (this.fader.context).resume();
  }

  /** What to multiply the board's pace by, so that the queue neither drains nor grows. */
  get pace() {
    return 1 + Math.max(-MOST_BEND, Math.min(MOST_BEND, (LEAD - this.meanLead) / 4));
  }

  /** Queues 16-bit samples. If no more come in time, they fade out. @param {number[]} samples */
  play(samples) {
    const { fader, sampleRate } = this;
    const lead = this.end / sampleRate - (fader?.context.currentTime ?? 0);
    if (fader?.context.state !== "running" || lead > MOST_LEAD || samples.length === 0) {
      this.meanLead = LEAD;
      return;
    }
    if (lead < 2 * FADE) {
      this.end = Math.ceil((fader.context.currentTime + LEAD) * sampleRate);
      fader.gain.setTargetAtTime(1, this.end / sampleRate, FADE / 8);
    } else {
      fader.gain.cancelScheduledValues(this.end / sampleRate - 1.5 * FADE);
      this.meanLead += (lead - this.meanLead) / 64;
    }
    const buffer = new AudioBuffer({ length: samples.length, sampleRate });
    buffer.getChannelData(0).set(samples.map((sample) => sample / 32768));
    const source = new AudioBufferSourceNode(fader.context, { buffer });
    source.connect(fader);
    source.start(this.end / sampleRate);
    this.end += samples.length;
    fader.gain.setTargetAtTime(0, this.end / sampleRate - FADE, FADE / 8);
  }
}
