//! Words for the reader, kept as keys and arguments until the language is known.

pub mod number;
mod words;

use serde::{Deserialize, Serialize};

pub use words::Words;

/// Something to say, in no language yet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Text {
    #[default]
    Empty,
    /// A key into the content files, with the values of its `{placeholders}`.
    Phrase(String, Vec<(String, Text)>),
    /// The reader's own words, such as a column's name. Never translated or interpreted.
    Verbatim(String),
    Number(f64),
    /// A number shown to enough digits to reconcile with another program.
    Precise(f64),
    /// A fraction, shown as a percentage.
    Percent(f64),
    /// A fraction, shown as whole percentage points with no sign, where there is little room.
    Points(f64),
    Count(u64),
    List(Vec<Text>),
}

/// Every failure is something to say: it names the cause in the reader's language.
pub type Result<T> = std::result::Result<T, Text>;

/// Builds a [`Text::Phrase`]: `say!("error.few_rows", have = 1, need = 2)`.
#[macro_export]
macro_rules! say {
    ($key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::text::Text::phrase(&$key)$(.with(stringify!($name), $crate::text::Text::from($value)))*
    };
}

/// Returns the phrase as an error unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($phrase:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::say!($($phrase)+));
        }
    };
}

impl Text {
    // These two are called from hundreds of places, where inlining would only grow the download.
    #[inline(never)]
    pub fn phrase(key: &str) -> Self {
        Self::Phrase(key.into(), Vec::new())
    }

    #[inline(never)]
    pub fn with(mut self, name: &str, value: Text) -> Self {
        if let Self::Phrase(_, arguments) = &mut self {
            arguments.push((name.into(), value));
        }
        self
    }

    pub fn list<T: Into<Text>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// The number behind this text, if it is one.
    pub fn value(&self) -> Option<f64> {
        match *self {
            Self::Number(value)
            | Self::Precise(value)
            | Self::Percent(value)
            | Self::Points(value) => Some(value),
            Self::Count(count) => Some(count as f64),
            _ => None,
        }
    }

    /// The phrase's key, or "" for any other text.
    pub fn key(&self) -> &str {
        match self {
            Self::Phrase(key, _) => key,
            _ => "",
        }
    }
}

impl From<&str> for Text {
    #[inline(never)]
    fn from(words: &str) -> Self {
        Self::Verbatim(words.into())
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        Self::Verbatim(words)
    }
}

impl From<&Text> for Text {
    fn from(text: &Text) -> Self {
        text.clone()
    }
}

impl From<f64> for Text {
    fn from(value: f64) -> Self {
        Self::Number(value)
    }
}

impl From<usize> for Text {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}
