//! A scratch project with a cache and a PATH of its own.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use go_arcade_toolchain::{Toolchain, cache_folder};
use serde_json::Value;
use tempfile::TempDir;

const PINS: &str = "set_io clock 15\nset_io button 53\nset_io leds[0] 56\nset_io leds[1] 57\n\
                    set_io leds[2] 59\nset_io leds[3] 60\n";

/// Module `top` with `body`, after any modules in `others`.
pub fn top(others: &str, body: &str) -> String {
    format!(
        "{others}\nmodule top(input clock, input button, output [3:0] leds);\n{body}\nendmodule\n"
    )
}

/// A counter that goes up by `step` while the button is down.
pub fn counter(step: u32) -> String {
    let body = format!(
        "reg [3:0] n = 0; assign leds = n; always @(posedge clock) if (button) n <= n + {step};"
    );
    top("", &body)
}

pub struct Project {
    folder: TempDir,
}

impl Project {
    /// It lies under the temporary folder and has a space and a quote in its name.
    pub fn without_toolchain() -> Self {
        let folder = tempfile::Builder::new()
            .prefix("Jo's games")
            .tempdir()
            .unwrap();
        let project = Self { folder };
        project.write("pins.pcf", PINS);
        project.write("bin/.keep", "");
        project
    }

    /// It shares the user's installed toolchain, but none of their bitstreams.
    pub fn new() -> Self {
        let project = Self::without_toolchain();
        Toolchain::Pinned.install().unwrap();
        fs::create_dir(project.path("cache")).unwrap();
        symlink(
            cache_folder("toolchain").unwrap(),
            project.path("cache/toolchain"),
        )
        .unwrap();
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn add_design(&self, name: &str, verilog: &str) {
        self.write(&format!("{name}/{name}.v"), verilog);
    }

    /// Puts a shell script on PATH. `pause NAME` in it waits for as long as `pause-NAME` exists.
    pub fn add_program(&self, name: &str, script: &str) {
        let preamble = r#"#!/bin/sh
PATH=/usr/bin:/bin
pause() { while [ -e "$PROJECT/pause-$1" ]; do touch "$PROJECT/paused"; sleep 0.02; done; }"#;
        let name = format!("bin/{name}");
        self.write(&name, format!("{preamble}\n{script}\n"));
        fs::set_permissions(self.path(&name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Puts the pinned tools on PATH for `--toolchain system`. Each can be paused, and runs the
    /// shell script `after-TOOL` when it is done.
    pub fn add_system_tools(&self) {
        for tool in ["yosys", "nextpnr-ice40", "icepack", "iceunpack", "icemulti"] {
            let package = if tool == "yosys" {
                "yosys"
            } else {
                "nextpnr_ice40"
            };
            let wasm = tool.replace("unpack", "pack");
            let launcher = concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/../go-arcade-toolchain/src/launcher.py"
            );
            let script = format!(
                r#"case $1 in -V|--version) echo "{tool} 9.9"; exit;; esac
case $2 in *probe.v*) cat "$PROJECT/verdict"; exit;; esac
pause {tool}
"$REAL_TOOLS/venv/bin/python" -I "{launcher}" "$REAL_TOOLS/compiled" \
    yowasp_{package} {wasm}.wasm 0 0 {tool} "$@" || exit
[ ! -e "$PROJECT/after-{tool}" ] || . "$PROJECT/after-{tool}""#
            );
            self.add_program(tool, &script);
        }
    }

    pub fn start(&self, arguments: &[&str]) -> Child {
        let test = env::current_exe().unwrap();
        let synth = test
            .parent()
            .unwrap()
            .with_file_name("examples/synth_verilog");
        assert!(
            synth.exists(),
            "run `cargo build --examples`, or all of `cargo test`"
        );
        let mut command = Command::new(synth);
        command
            .args(arguments)
            .current_dir(self.path(""))
            .process_group(0);
        command
            .env("PATH", self.path("bin"))
            .env("PROJECT", self.path(""));
        command
            .env("GO_ARCADE_CACHE", self.path("cache"))
            .env("TMPDIR", self.path(""));
        command.env("REAL_TOOLS", real_tools());
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    /// Starts `synth`, and returns once a stand-in program has come to `pause STAGE`.
    pub fn start_until(&self, stage: &str, arguments: &[&str]) -> Child {
        self.write(&format!("pause-{stage}"), "");
        fs::remove_file(self.path("paused")).ok();
        let mut child = self.start(arguments);
        let deadline = Instant::now() + Duration::from_secs(120);
        while !self.has("paused") {
            if child.try_wait().unwrap().is_some() || Instant::now() > deadline {
                self.resume(stage);
                panic!("it never came to {stage}: {:?}", finish(child));
            }
            thread::sleep(Duration::from_millis(10));
        }
        child
    }

    pub fn resume(&self, stage: &str) {
        fs::remove_file(self.path(&format!("pause-{stage}"))).unwrap();
    }

    /// Ends `synth` and its tools at `stage`, with no chance to tidy up.
    pub fn interrupt_at(&self, stage: &str, arguments: &[&str]) {
        let child = self.start_until(stage, arguments);
        let kill = format!("kill -KILL -{}", child.id());
        assert!(
            Command::new("/bin/sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        assert!(!finish(child).succeeded);
        self.resume(stage);
    }

    pub fn succeed(&self, arguments: &[&str]) -> Run {
        let run = finish(self.start(arguments));
        assert!(run.succeeded, "{}", run.errors);
        run
    }

    /// Expects an orderly failure whose message holds each of `phrases`.
    #[track_caller]
    pub fn fail(&self, arguments: &[&str], phrases: &[&str]) -> Run {
        let run = finish(self.start(arguments));
        assert!(
            !run.succeeded && !run.errors.contains("panicked"),
            "{run:#?}"
        );
        for phrase in phrases {
            assert!(
                run.errors.contains(phrase),
                "no {phrase:?} in:\n{}",
                run.errors
            );
        }
        run
    }
}

/// The folder of the user's installed toolchain.
fn real_tools() -> PathBuf {
    Toolchain::Pinned.install().unwrap();
    let folders = fs::read_dir(cache_folder("toolchain").unwrap()).unwrap();
    let installed_at = |folder: &Path| folder.join("installed").metadata().ok()?.modified().ok();
    let folders = folders.map(|entry| entry.unwrap().path());
    // Another checkout may have installed other versions since.
    let folders = folders.filter(|folder| folder.join("compiled/yosys.bin").exists());
    folders.max_by_key(|folder| installed_at(folder)).unwrap()
}

#[derive(Debug)]
pub struct Run {
    pub succeeded: bool,
    pub output: String,
    pub errors: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.output).unwrap()
    }

    pub fn ran_yosys(&self) -> bool {
        self.errors.contains("Synthesising")
    }
}

pub fn finish(child: Child) -> Run {
    let Output {
        status,
        stdout,
        stderr,
    } = child.wait_with_output().unwrap();
    Run {
        succeeded: status.success(),
        output: String::from_utf8(stdout).unwrap(),
        errors: String::from_utf8(stderr).unwrap(),
    }
}
