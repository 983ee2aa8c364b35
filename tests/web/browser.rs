//! Headless Chromium, driven through its DevTools pipe. The benchmark shares it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// Chromium takes commands on descriptor 3 and answers on 4. As root it has no sandbox.
const LAUNCH: &str = r#"
    [ "$(id -u)" = 0 ] && set -- "$@" --no-sandbox
    exec "${CHROMIUM:-chromium}" --headless --disable-gpu --disable-quic --no-first-run \
        --disable-background-networking --disable-component-update --disable-sync \
        --remote-debugging-pipe "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
const PATIENCE: Duration = Duration::from_secs(60);

/// A browser with one tab.
pub struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Value,
    sent: u64,
    /// The address of everything that the tab has asked for.
    pub requests: Vec<String>,
    _profile: tempfile::TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut process = Command::new("sh")
            .args(["-c", LAUNCH, "sh"])
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut browser = Self {
            answers: BufReader::new(process.stdout.take().unwrap()),
            process,
            session: Value::Null,
            sent: 0,
            requests: Vec::new(),
            _profile: profile,
        };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let tab = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session = browser.call("Target.attachToTarget", tab)["sessionId"].take();
        for method in ["Page.enable", "Runtime.enable", "Network.enable"] {
            browser.call(method, json!({}));
        }
        browser
    }

    /// Panics if the page throws an exception meanwhile.
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.sent += 1;
        let mut command = json!({"id": self.sent, "method": method, "params": parameters});
        if !method.starts_with("Target.") && !method.starts_with("SystemInfo.") {
            command["sessionId"] = self.session.clone();
        }
        let pipe = self.process.stdin.as_mut().unwrap();
        let written = pipe.write_all(format!("{command}\0").as_bytes());
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).unwrap();
            let is_alive = written.is_ok() && bytes.pop() == Some(0);
            assert!(is_alive, "`chromium`, or $CHROMIUM, is missing or has died");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            assert!(message["error"].is_null(), "{method}: {message}");
            assert!(message["method"] != "Runtime.exceptionThrown", "{message}");
            if message["method"] == "Network.requestWillBeSent" {
                let address = message["params"]["request"]["url"].as_str();
                self.requests.push(address.unwrap().to_owned());
            } else if message["id"] == self.sent {
                return message["result"].take();
            }
        }
    }

    /// The value of some JavaScript, or of the promise that it makes.
    pub fn eval(&mut self, code: &str) -> Value {
        let parameters = json!({"expression": code, "returnByValue": true, "awaitPromise": true});
        let mut answer = self.call("Runtime.evaluate", parameters);
        assert!(answer["exceptionDetails"].is_null(), "{code}: {answer}");
        answer["result"]["value"].take()
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        let start = Instant::now();
        while self.eval(&format!("Boolean({condition})")) != true {
            assert!(start.elapsed() < PATIENCE, "never came true: {condition}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Runs `code` at the start of each page that is opened from now on.
    pub fn prepare(&mut self, code: &str) {
        let source = json!({"source": code});
        self.call("Page.addScriptToEvaluateOnNewDocument", source);
    }

    pub fn open(&mut self, page: &Path) {
        self.open_address(&format!("file://{}", page.display()));
    }

    pub fn open_address(&mut self, address: &str) {
        self.eval("globalThis.isOld = true");
        let answer = self.call("Page.navigate", json!({"url": address}));
        assert!(answer["errorText"].is_null(), "{address}: {answer}");
        self.wait_for("!globalThis.isOld && document.readyState == 'complete'");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium quits when its pipe closes.
        drop(self.process.stdin.take());
        _ = std::io::copy(&mut self.answers, &mut std::io::sink());
        _ = self.process.wait();
    }
}
