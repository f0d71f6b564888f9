//! Every phrase that the code names exists, and every phrase is named.

use std::collections::BTreeSet;
use std::path::Path;

use alphaglass::chapters::DEMOS;
use alphaglass::chapters::kit::PICKS;
use alphaglass::chapters::runtime::State;
use alphaglass::chapters::runtime::control::Kind;
use alphaglass::say;

use crate::harness::{LANGUAGES, ROOT, english, words};

const FAMILIES: [&str; 18] = [
    "error", "expected", "warning", "note", "notice", "alert", "axis", "panel", "legend", "label",
    "tip", "table", "class", "row", "export", "summary", "ui", "book",
];

fn quoted_in(folder: &Path, found: &mut BTreeSet<String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            quoted_in(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "rs" || extension == "ts") {
            found.extend(std::fs::read_to_string(path).unwrap().split('"').map(String::from));
        }
    }
}

fn is_key(text: &str) -> bool {
    let is_plain =
        text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_' || c == '.');
    is_plain && text.split_once('.').is_some_and(|(family, _)| FAMILIES.contains(&family))
}

#[test]
fn the_code_and_the_content_name_the_same_phrases() {
    let mut quoted = BTreeSet::new();
    ["src", "core/src", "www"]
        .iter()
        .for_each(|folder| quoted_in(&Path::new(ROOT).join(folder), &mut quoted));
    for language in LANGUAGES {
        let phrases = words(language, "").phrases;
        let missing: Vec<_> =
            quoted.iter().filter(|text| is_key(text) && !phrases.contains_key(*text)).collect();
        assert!(missing.is_empty(), "missing in {language}: {missing:?}");
        // The page makes some keys from their last part.
        let is_named = |key: &str| {
            quoted.contains(key)
                || (key.starts_with(['u', 'b'])
                    && key.split('.').next_back().is_some_and(|last| quoted.contains(last)))
        };
        let unused: Vec<_> = phrases.keys().filter(|key| is_key(key) && !is_named(key)).collect();
        assert!(unused.is_empty(), "unused in {language}: {unused:?}");
    }
}

#[test]
fn every_control_and_option_has_its_words() {
    for (demo, language) in DEMOS.iter().flat_map(|demo| LANGUAGES.map(|language| (demo, language)))
    {
        let mut keys = vec!["title".to_string(), "hint".to_string()];
        keys.extend(PICKS.map(|role| format!("pick.{role}")));
        for control in State::opening(demo, true).controls() {
            keys.extend([
                format!("control.{}", control.id),
                format!("control.{}.help", control.id),
            ]);
            if let Kind::Choice(options) = &control.kind {
                keys.extend(options.iter().map(|option| format!("option.{option}")));
            }
        }
        keys.retain(|key| words(language, demo.id).find(key).is_none());
        assert!(keys.is_empty(), "{} lacks {keys:?} in {language}", demo.id);
    }
}

#[test]
fn a_readers_braces_are_not_placeholders() {
    assert_eq!(
        english(&say!("export.pair", name = "{value}", value = "{name}")),
        "{value}: {name}"
    );
}
