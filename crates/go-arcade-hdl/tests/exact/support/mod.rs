#[macro_use]
pub mod case;
pub mod generator;
pub mod plain_generator;
pub mod rustc;
pub mod tools;

/// The message with which a block is refused. Checks that nothing was written.
pub fn refusal(block: &impl rust_hdl::prelude::Block) -> String {
    let folder = tempfile::tempdir().unwrap();
    let error = go_arcade_hdl::write_verilog(block, &folder.path().join("refused.v")).unwrap_err();
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
    error.to_string()
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in: {text}");
    }
}
