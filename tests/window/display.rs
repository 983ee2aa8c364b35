//! A private X display, and programs on it.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Stops its process when a test ends, however it ends.
pub struct Process(Child);

impl Process {
    fn start(command: &mut Command) -> Self {
        let child = command.stdout(Stdio::piped()).spawn();
        Self(child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")))
    }

    pub fn terminate(&self) {
        let command = format!("kill {}", self.0.id());
        Command::new("sh").args(["-c", &command]).status().unwrap();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.0.try_wait().unwrap().is_none() {
            self.terminate();
            self.0.wait().unwrap();
        }
    }
}

pub struct Display {
    name: String,
    _server: Process,
}

pub struct Program {
    pub process: Process,
    pub window: String,
}

impl Display {
    pub fn start() -> Self {
        let arguments = "-displayfd 1 -screen 0 1920x1080x24 -nolisten tcp -noreset";
        let mut server = Process::start(Command::new("Xvfb").args(arguments.split(' ')));
        let mut number = String::new();
        let mut output = BufReader::new(server.0.stdout.as_mut().unwrap());
        output.read_line(&mut number).unwrap();
        Self {
            name: format!(":{}", number.trim()),
            _server: server,
        }
    }

    /// Starts a program, and gives the focus to its window.
    pub fn open(&self, mut command: Command, title: &str) -> Program {
        let mut process = Process::start(command.env("DISPLAY", &self.name));
        let mut window = String::new();
        wait_until(|| {
            assert_eq!(process.0.try_wait().unwrap(), None, "it stopped early");
            window = self.run_xdotool(&["search", "--onlyvisible", "--name", title]);
            !window.is_empty()
        });
        self.xdotool(&format!("windowfocus --sync {window}"));
        Program { process, window }
    }

    pub fn set_layout(&self, layout: &str) {
        let mut command = Command::new("setxkbmap");
        let status = command.args(["-display", &self.name, layout]).status();
        assert!(status.unwrap().success());
    }

    pub fn xdotool(&self, words: &str) {
        self.run_xdotool(&Vec::from_iter(words.split(' ')));
    }

    fn run_xdotool(&self, words: &[&str]) -> String {
        let mut command = Command::new("xdotool");
        command.args(words).env("DISPLAY", &self.name);
        let output = command.stderr(Stdio::inherit()).output().unwrap();
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }
}

impl Program {
    /// Waits for it to succeed, and returns what it printed.
    pub fn finish(mut self) -> Vec<u8> {
        let child = &mut self.process.0;
        wait_until(|| child.try_wait().unwrap().is_some());
        assert!(child.wait().unwrap().success());
        let mut printed = Vec::new();
        let mut output = child.stdout.take().unwrap();
        output.read_to_end(&mut printed).unwrap();
        printed
    }
}

/// The limit allows for installing the toolchain.
#[track_caller]
pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(300), "timed out");
        std::thread::sleep(Duration::from_millis(50));
    }
}
