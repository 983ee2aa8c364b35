//! What `emulate --web` refuses. These need no browser.

use crate::{PROBE, emulate};

#[test]
fn a_page_replaces_no_source_and_takes_no_options_of_a_run() {
    for (options, complaint) in [
        (&["--web", PROBE[1]][..], "--web would overwrite"),
        (&["--web", "tests"], "it is a folder"),
        (
            &["--web", "build/page.html", "--json"],
            "cannot be used with",
        ),
    ] {
        let outcome = emulate(&PROBE).args(options).assert().failure();
        let message = String::from_utf8_lossy(&outcome.get_output().stderr);
        assert!(message.contains(complaint), "{message}");
    }
}
