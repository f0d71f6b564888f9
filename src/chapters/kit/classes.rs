//! Turning a target column into classes, and how each class looks.

use super::Goal;
use crate::numeric::stats;
use crate::scene::{Glyph, Ink};
use crate::table::{Column, Kind};
use crate::text::{Result, Text};
use crate::{ensure, say};

/// More classes than this cannot be told apart in a figure.
pub const MOST_CLASSES: usize = 8;

/// Words whose order is plain, lowest first. Other names are put in alphabetical order.
const RANKED_WORDS: [&[&str]; 3] = [
    &[
        "down", "low", "sell", "weak", "worst", "bad", "small", "跌", "下跌", "低", "卖出", "弱",
        "差",
    ],
    &[
        "flat", "mid", "middle", "medium", "hold", "neutral", "平", "持平", "震荡", "中", "持有",
        "中性",
    ],
    &[
        "up", "high", "buy", "strong", "best", "good", "large", "涨", "上涨", "高", "买入", "强",
        "好",
    ],
];

#[derive(Clone)]
pub struct Class {
    pub name: Text,
    pub ink: Ink,
    pub glyph: Glyph,
}

impl Class {
    /// Two or three classes from lowest to highest.
    pub fn ranked(names: Vec<Text>) -> Vec<Self> {
        let last = names.len().saturating_sub(1);
        let style = |(rank, name)| match rank {
            0 => Self { name, ink: Ink::Down, glyph: Glyph::Down },
            _ if rank == last => Self { name, ink: Ink::Up, glyph: Glyph::Up },
            _ => Self { name, ink: Ink::Flat, glyph: Glyph::Circle },
        };
        names.into_iter().enumerate().map(style).collect()
    }

    pub fn named(names: Vec<Text>) -> Vec<Self> {
        const GLYPHS: [Glyph; 5] =
            [Glyph::Circle, Glyph::Up, Glyph::Square, Glyph::Diamond, Glyph::Down];
        names
            .into_iter()
            .enumerate()
            .map(|(index, name)| Self {
                name,
                ink: Ink::Series(index),
                glyph: GLYPHS[index % GLYPHS.len()],
            })
            .collect()
    }
}

/// Equal shares of ascending values. Each band leaves out its low end and includes its high end.
pub fn quantile_bands(sorted: &[f64], count: usize) -> Vec<[f64; 2]> {
    let edge = |rank: usize| match rank {
        0 => f64::NEG_INFINITY,
        _ if rank == count => f64::INFINITY,
        _ => stats::quantile(sorted, rank as f64 / count as f64),
    };
    (0..count).map(|rank| [edge(rank), edge(rank + 1)]).collect()
}

/// Whether the column names a few groups, rather than measuring something.
pub fn holds_classes(column: &Column) -> bool {
    if column.kind == Kind::Text {
        return column.labels.len() <= MOST_CLASSES;
    }
    let mut seen = Vec::new();
    for value in column.values.iter().filter(|value| !value.is_nan()) {
        if !seen.contains(value) {
            seen.push(*value);
        }
        if seen.len() > MOST_CLASSES {
            return false;
        }
    }
    seen.len() <= 2
        || (seen.iter().all(|value| value.fract() == 0.0) && 2 * seen.len() <= column.values.len())
}

pub struct Labelling {
    /// Each row's position in `classes`.
    pub of_row: Vec<f64>,
    pub classes: Vec<Class>,
    pub notice: Option<Text>,
}

/// Labels the rows whose target is `values`. Quantiles are cut on `known` alone.
pub fn label(column: &Column, values: &[f64], known: &[f64], goal: Goal) -> Result<Labelling> {
    let name = column.name.as_str();
    let distinct = stats::distinct(values);
    ensure!(distinct.len() > 1, "error.one_class_in", column = name);
    if column.kind != Kind::Text && !holds_classes(column) {
        return by_quantile(
            name,
            values,
            known,
            if let Goal::Classes(count) = goal { count } else { 2 },
        );
    }
    ensure!(
        distinct.len() <= MOST_CLASSES,
        "error.many_classes_in",
        column = name,
        have = distinct.len(),
        most = MOST_CLASSES
    );
    let word = |value: &f64| column.labels.get(*value as usize).cloned();
    let rank = |value: &f64| {
        word(value).and_then(|word| {
            RANKED_WORDS.iter().position(|words| words.contains(&word.to_lowercase().as_str()))
        })
    };
    let is_ranked = distinct.len() <= 3 && distinct.iter().all(|value| rank(value).is_some());
    let place = |value: &f64| {
        rank(value)
            .filter(|_| is_ranked)
            .unwrap_or_else(|| distinct.iter().filter(|other| word(other) < word(value)).count())
    };
    let distinct = stats::sorted_by(&distinct, |value| place(value) as f64);
    let names = distinct
        .iter()
        .map(|value| {
            word(value)
                .map_or_else(|| say!("class.value", column = name, value = *value), Text::from)
        })
        .collect();
    let of_row = values
        .iter()
        .map(|value| distinct.iter().position(|known| known == value).unwrap_or(0) as f64)
        .collect();
    Ok(Labelling {
        of_row,
        classes: if is_ranked { Class::ranked(names) } else { Class::named(names) },
        notice: None,
    })
}

fn by_quantile(column: &str, values: &[f64], known: &[f64], count: usize) -> Result<Labelling> {
    let mut bands = quantile_bands(&stats::sorted(known), count);
    // Tied values stay together, which can leave a band empty.
    bands.retain(|&[low, high]| values.iter().any(|&value| low < value && value <= high));
    ensure!(bands.len() > 1, "error.one_class_in", column = column);
    let name = |&[low, high]: &[f64; 2]| match (low.is_finite(), high.is_finite()) {
        (false, _) => say!("class.at_most", column = column, high = high),
        (_, false) => say!("class.above", column = column, low = low),
        _ => say!("class.between", low = low, high = high),
    };
    Ok(Labelling {
        of_row: values
            .iter()
            .map(|&value| bands.partition_point(|band| band[1] < value) as f64)
            .collect(),
        classes: Class::ranked(bands.iter().map(name).collect()),
        notice: Some(say!("notice.quantiles", column = column, count = bands.len())),
    })
}

impl Labelling {
    pub fn one_against_rest(self, one: usize) -> Self {
        let name = self.classes[one].name.clone();
        Self {
            of_row: self.of_row.iter().map(|&class| f64::from(class as usize == one)).collect(),
            notice: Some(say!(
                "notice.one_against_rest",
                class = &name,
                count = self.classes.len()
            )),
            classes: Class::named(vec![say!("class.rest"), name]),
        }
    }
}
