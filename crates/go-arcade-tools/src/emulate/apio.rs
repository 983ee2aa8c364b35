//! `apio.ini`, the settings of a project that is built with Apio.

use std::collections::BTreeMap;

type Section = BTreeMap<String, String>;

/// The options of the environment to run, over those that are common.
pub(super) fn options(text: &str) -> Section {
    let mut sections: Vec<(String, Section)> = Vec::new();
    let mut key = String::new();
    for line in text.lines() {
        let content = line.split([';', '#']).next().unwrap_or_default().trim();
        if let Some(name) = content.strip_prefix('[') {
            let name = name.trim_end_matches(']').replace(' ', "");
            sections.push((name.to_lowercase(), Section::new()));
            key.clear();
        } else if let Some((_, section)) = sections.last_mut() {
            // An indented line goes on with a list.
            if line.starts_with([' ', '\t']) && key == "defines" {
                section
                    .entry(key.clone())
                    .or_default()
                    .extend(["\n", content]);
            } else if let Some((name, value)) = content.split_once(['=', ':']) {
                key = name.trim().to_lowercase();
                section.insert(key.clone(), value.trim().to_owned());
            }
        }
    }
    let named = |wanted: &str| {
        sections
            .iter()
            .find(|(name, _)| name == wanted)
            .map(|(_, section)| section)
    };
    let default = named("apio")
        .and_then(|apio| named(&format!("env:{}", apio.get("default-env")?.to_lowercase())));
    let environments = sections.iter().filter(|(name, _)| name.starts_with("env"));
    let environments = Vec::from_iter(
        default
            .into_iter()
            .chain(environments.map(|(_, section)| section)),
    );
    let is_go_board = |section: &&&Section| {
        section
            .get("board")
            .is_some_and(|board| board.eq_ignore_ascii_case("go-board"))
    };
    let chosen = environments
        .iter()
        .find(is_go_board)
        .or(environments.first());
    named("common")
        .into_iter()
        .chain(chosen.copied())
        .flat_map(Section::clone)
        .collect()
}
