// Loads the design, and runs it at the board's pace.

import { Board } from "./board.js";
import { Controls } from "./controls.js";
import { element, Panel, say } from "./panel.js";
import { Sound } from "./sound.js";

/** The longest that the board runs before the browser gets a turn, checked after so many clocks. */
const TURN_MS = 30;
const SLICE_CLOCKS = 32768;
/** Time that is further behind than this is given up. */
const MOST_FRAMES_OWED = 6;
/** Below this share of the board's speed, over this long, the page says so. */
const SLOW_SPEED = 0.9;
const SPEED_MS = 2000;

class Player {
  /** @param {Design} design @param {WebAssembly.Instance[]} flash */
  constructor(design, flash) {
    this.frameMs = (1000 * design.board.frameClocks) / design.board.clockHz;
    this.board = new Board(design, flash);
    this.panel = new Panel(design.grain);
    this.sound = new Sound(design.board.speaker.sampleHz);
    this.controls = new Controls(design, () => {
      this.sound.start();
      this.pause(false);
    });
    this.isPaused = this.isMuted = this.isSlow = false;
    this.framesOwed = 1;
    this.lastMs = NaN;
    this.measured = { ms: 0, frame: 0 };
    this.listen();
    requestAnimationFrame((ms) => this.refresh(ms));
  }

  listen() {
    /** @type {Record<string, () => void>} */
    const actions = {
      pause: () => this.pause(!this.isPaused),
      mute: () => this.mute(!this.isMuted),
      fullscreen: toggleFullScreen,
      curtain: () => this.pause(false),
    };
    for (const [id, action] of Object.entries(actions)) {
      element(id).addEventListener("click", (event) => {
        // After a click, Enter and Space must go to the game again.
        if (event.detail > 0) element(id).blur();
        action();
      });
    }
    element("fullscreen").hidden = !document.fullscreenEnabled;
    addEventListener("keydown", (event) => {
      if (event.code === "F8" && !event.repeat) actions.pause();
      if (event.code === "F9" && !event.repeat) actions.mute();
    });
    // A touch counts as a press, for the right to make sound, only when it ends.
    addEventListener("pointerup", () => this.sound.start());
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden) return;
      this.controls.releaseAll();
      this.pause(true);
    });
  }

  /** @param {boolean} isPaused */
  pause(isPaused) {
    if (isPaused !== this.isPaused) this.lastMs = NaN;
    this.isPaused = isPaused;
    element("pause").setAttribute("aria-pressed", `${isPaused}`);
    say("curtain", isPaused ? "PAUSED\nPress anything to go on" : "");
  }

  /** @param {boolean} isMuted */
  mute(isMuted) {
    this.isMuted = isMuted;
    element("mute").setAttribute("aria-pressed", `${isMuted}`);
  }

  /** Runs the frames that have fallen due, however often the display asks. @param {number} ms */
  refresh(ms) {
    requestAnimationFrame((next) => this.refresh(next));
    this.controls.pollGamepads();
    if (this.isPaused) return;
    const { board } = this;
    const elapsed = ms - this.lastMs || 0;
    this.lastMs = ms;
    const due = (elapsed * this.sound.pace) / this.frameMs;
    this.framesOwed = Math.min(this.framesOwed + due, MOST_FRAMES_OWED);
    const [first, deadline] = [board.frame, performance.now() + TURN_MS];
    while (this.framesOwed >= 1 && performance.now() < deadline) this.runSlice();
    if (board.frame > first) {
      this.panel.show(board);
      const isDark = !board.monitor.hasSignal && board.framesSinceLoad > 2;
      say("curtain", isDark ? "NO VGA SIGNAL" : "");
    }
    this.watchSpeed(elapsed);
  }

  runSlice() {
    const { board } = this;
    if (board.isAtFrameStart) {
      for (const [control, isDown] of this.controls.moves.splice(0)) board.set(control, isDown);
    }
    board.run(SLICE_CLOCKS);
    if (board.isAtFrameStart) {
      this.framesOwed--;
      const samples = board.speaker.takeSamples();
      this.sound.play(this.isMuted || this.isSlow ? [] : samples);
    }
  }

  /** @param {number} elapsedMs */
  watchSpeed(elapsedMs) {
    const { measured, board } = this;
    // One long gap is the computer's sleep, or the like.
    measured.ms += Math.min(elapsedMs, SPEED_MS / 4);
    if (measured.ms < SPEED_MS) return;
    const speed = ((board.frame - measured.frame) * this.frameMs) / measured.ms;
    this.measured = { ms: 0, frame: board.frame };
    this.isSlow = speed < SLOW_SPEED;
    const share = `${Math.round(100 * speed)}%`;
    say("notice", this.isSlow ? `This device is too slow: ${share} of full speed, no sound` : "");
  }
}

async function toggleFullScreen() {
  if (document.fullscreenElement) return document.exitFullscreen();
  await document.documentElement.requestFullscreen();
  // Where the browser allows it, a tap of Esc still reaches the game.
  await navigator.keyboard?.lock(["Escape"]).catch(() => {});
}

/** @param {FlashImage} image */
async function instantiate(image) {
  const packed = Uint8Array.from(atob(image.module), (character) => character.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return (await WebAssembly.instantiate(await new Response(stream).arrayBuffer())).instance;
}

if (typeof WebAssembly === "undefined" || typeof DecompressionStream === "undefined") {
  say("curtain", "This game needs a recent browser with WebAssembly turned on.");
} else {
  /** @type {Design} */
  const design = JSON.parse(element("design").textContent);
  Promise.all(design.images.map(instantiate)).then(
    (flash) => Object.assign(globalThis, { player: new Player(design, flash) }),
    (error) => say("curtain", `This browser cannot run the game's WebAssembly.\n${error}`),
  );
}
