// A display whose refreshes and clock are the test's to give, so that no result depends on the
// computer's speed.
globalThis.display = { ms: 0, heard: [] };
performance.now = () => display.ms;
globalThis.requestAnimationFrame = (callback) => {
  display.callback = callback;
};

display.refresh = (ms) => {
  display.ms += ms;
  display.callback(display.ms);
};

// Runs up to the start of a frame. `events` are a script's, as `[frame, control, isDown]`.
display.runTo = (end, events = []) => {
  while (player.board.frame < end) {
    const { frame } = player.board;
    for (const [at, ...move] of events) if (at === frame) player.controls.moves.push(move);
    if (player.isPaused) throw new Error("the page is paused");
    while (player.board.frame === frame) display.refresh(8);
  }
};

display.listen = () => {
  const play = player.sound.play.bind(player.sound);
  player.sound.play = (samples) => {
    display.heard.push(...samples);
    play(samples);
  };
};
