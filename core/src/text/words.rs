//! Turns [`Text`] into one language.

use std::collections::BTreeMap;

use super::{Text, number};

/// A longer list is cut short, so that a thousand column names do not become one message.
const LISTED_ITEMS: usize = 12;

/// One language's phrases, as one demo sees them: `svm/tube:control.c` overrides `control.c`.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    pub phrases: &'a BTreeMap<String, String>,
    pub demo: &'a str,
}

impl Words<'_> {
    pub fn find(&self, key: &str) -> Option<&str> {
        let own = self.phrases.get(&format!("{}:{key}", self.demo));
        own.or_else(|| self.phrases.get(key)).map(String::as_str)
    }

    pub fn say(&self, text: &Text) -> String {
        match text {
            Text::Empty => String::new(),
            Text::Phrase(key, arguments) => match self.find(key) {
                Some(template) => self.fill(template, arguments),
                None => format!("⟦{key}⟧"),
            },
            Text::Verbatim(words) => words.clone(),
            Text::Number(value) => number::significant(*value, 4),
            Text::Precise(value) => number::significant(*value, 10),
            Text::Percent(value) => number::percent(*value),
            Text::Points(value) => number::significant((100.0 * value).round(), 3),
            Text::Count(count) => number::grouped(&count.to_string()),
            Text::List(items) => {
                let shown = items.iter().take(LISTED_ITEMS).map(|item| self.say(item));
                let more = (items.len() > LISTED_ITEMS).then(|| "…".to_string());
                let separator = self.find("list.separator").unwrap_or(", ");
                shown.chain(more).collect::<Vec<_>>().join(separator)
            }
        }
    }

    /// One pass over the template, so that braces in a reader's words are never expanded.
    fn fill(&self, template: &str, arguments: &[(String, Text)]) -> String {
        let mut pieces = template.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_string();
        for piece in pieces {
            let (name, rest) = piece.split_once('}').unwrap_or((piece, ""));
            match arguments.iter().find(|(given, _)| given == name) {
                Some((_, value)) => filled += &self.say(value),
                None => filled += &format!("⟦{name}⟧"),
            }
            filled += rest;
        }
        filled
    }
}
