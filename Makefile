# Shorthands for Cargo. `make flash DESIGN=pong BOARD=icestick` chooses what to flash, and where.
CARGO ?= cargo
BOARD ?= go-board

.PHONY: build test flash crosscheck lockstep soak bench pictures dist

build:
	$(CARGO) run --bin synth -- $(DESIGN) --board $(BOARD)

test:
	$(CARGO) test

flash:
	$(CARGO) run --bin synth -- $(DESIGN) --board $(BOARD) --flash

# Needs Debian's verilator, iverilog, yosys, nextpnr-ice40, fpga-icestorm, chromium and more: see .ci/run.
crosscheck:
	$(CARGO) test -- --ignored --skip ten_minutes

# Whole-game tests that start, score, lose and win, with RustHDL's simulator running the Rust beside
# the emulator. For any other, name it: make lockstep TESTS=pong::
TESTS ?= the_menu_shows a_keyboard_that_waits pong::the_computer_wins pong::the_left_player_wins \
	arcade_levels_0_and_1 three_collisions finishes_three_mazes the_game_ends_at_zero wins_make_a_streak \
	who_never_attacks wins_loot the_tank_drives_on
lockstep:
	LOCKSTEP=1 $(CARGO) test --test games -- $(TESTS)

# Ten emulated minutes of mashing and line noise in each game.
soak:
	$(CARGO) test --test games -- --ignored ten_minutes

bench:
	$(CARGO) bench --profile dev --bench speed -- $(ONLY)

# The window's screenshot needs Xvfb and xdotool, and the page's Chromium.
pictures:
	UPDATE_PICTURES=1 $(CARGO) test
	UPDATE_PICTURES=1 $(CARGO) test --test window -- --ignored screenshot
	UPDATE_PICTURES=1 $(CARGO) test --test web -- --ignored whole_steps

# An archive of the commands, which hold the pins and the assets, and the arcade as a web page.
# The dev profile is optimised.
DIST = go-arcade-$(shell $(CARGO) -vV | sed -n 's/^host: //p')
dist:
	$(CARGO) install --locked --path . --root target/dist/$(DIST) --no-track --force --profile dev
	target/dist/$(DIST)/bin/emulate arcade --web target/dist/$(DIST)/arcade.html
	cp -R README.md LICENSE docs target/dist/$(DIST)
	tar -czf target/dist/$(DIST).tar.gz -C target/dist $(DIST)
	@echo target/dist/$(DIST).tar.gz
