//! From nextpnr's text of every configuration bit to a `.bin`, and back again as a check.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use go_arcade_toolchain::{Tool, Toolchain};

/// Packs `routed.asc` in `folder`.
pub(crate) fn pack(toolchain: Toolchain, folder: &Path) -> Result<Vec<u8>> {
    // -s keeps the flash awake, so that a warm boot does not have to wake it.
    toolchain.run(Tool::Icepack, folder, ["-s", "routed.asc", "packed.bin"])?;
    toolchain.run(Tool::Iceunpack, folder, ["packed.bin", "unpacked.asc"])?;
    let read = |name| {
        let path = folder.join(name);
        fs::read(&path).with_context(|| format!("cannot read {}", path.display()))
    };
    let [routed, unpacked] = [read("routed.asc")?, read("unpacked.asc")?].map(String::from_utf8);
    let (routed, unpacked) = (routed?, unpacked?);
    let (routed, unpacked) = (sections(&routed), sections(&unpacked));
    let mut headings = routed.keys().chain(unpacked.keys());
    if let Some(heading) = headings.find(|heading| routed.get(*heading) != unpacked.get(*heading)) {
        let tools = toolchain.identity()?;
        bail!("the bitstream does not unpack to what was placed: `{heading}` differs ({tools})");
    }
    read("packed.bin")
}

/// The rows under each heading, such as `logic_tile 1 2`, that sets anything.
fn sections(text: &str) -> BTreeMap<&str, Vec<&str>> {
    let mut sections = BTreeMap::new();
    for section in text.trim_start_matches('.').split("\n.") {
        let mut lines = section.lines().filter(|line| !line.is_empty());
        let (heading, rows) = (lines.next().unwrap_or_default(), Vec::from_iter(lines));
        let is_remark = heading.starts_with("comment") || heading.starts_with("sym");
        let is_blank = !rows.is_empty() && rows.iter().all(|row| row.trim_matches('0').is_empty());
        if !is_remark && !is_blank {
            sections.insert(heading, rows);
        }
    }
    sections
}
