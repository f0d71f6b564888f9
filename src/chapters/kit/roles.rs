//! Which column is the target, which are factors, and which tells the time: guessed, unless picked.

use serde::{Deserialize, Serialize};

use super::classes::holds_classes;
use super::{Goal, Needs, Testing};
use crate::chapters::runtime::State;
use crate::numeric::stats;
use crate::table::{Column, Kind, Table};
use crate::text::{Result, Text};
use crate::{ensure, say};

/// The roles that a reader can give out. Each holds column numbers, or for `positive` a class's.
pub const PICKS: [&str; 6] = ["target", "factors", "time", "positive", "across", "up"];

const MOST_FACTORS: usize = 100;
/// Fewer distinct dates than this are too few to split by.
const FEWEST_DATES: usize = 10;

/// Words in a target's name, the surest kind first.
const TARGET_WORDS: [&[&str]; 3] = [
    &["y", "target", "label", "outcome", "class", "标签", "目标"],
    &["next", "forward", "fwd", "future", "下期", "下月", "未来", "下季"],
    &["return", "returns", "ret", "收益率", "涨跌", "涨幅"],
];
const IDENTIFIER_WORDS: [&str; 11] =
    ["id", "index", "obs", "rowid", "code", "ticker", "symbol", "stkcd", "permno", "代码", "序号"];
const YEAR_WORDS: [&str; 3] = ["year", "年份", "年度"];

/// A choice of columns, as the page offers it. Its label is the phrase `pick.{id}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picker {
    pub id: String,
    pub options: Vec<(usize, Text)>,
    pub chosen: Vec<usize>,
    /// The least and the most that may be chosen.
    pub count: [usize; 2],
}

impl Picker {
    pub fn new(id: &str, options: Vec<(usize, Text)>, chosen: &[usize], count: [usize; 2]) -> Self {
        Self { id: id.into(), options, chosen: chosen.to_vec(), count }
    }
}

pub struct Roles {
    pub target: usize,
    pub factors: Vec<usize>,
    pub time: Option<usize>,
    /// A text or date column that names the rows.
    pub names: Option<usize>,
    pub pickers: Vec<Picker>,
    pub notices: Vec<Text>,
}

/// `usual` is a shipped sample's target and factors, by name.
pub fn assign(table: &Table, state: &State, usual: Option<&[&str]>) -> Result<Roles> {
    let (columns, needs) = (&table.columns, &state.demo.needs);
    for role in ["target", "factors", "time"] {
        let is_known = state.pick(role).unwrap_or(&[]).iter().all(|&column| column < columns.len());
        ensure!(is_known, "error.no_such_column", role = role, count = columns.len());
    }
    let usual: Option<Vec<usize>> = usual.map(|names| {
        names
            .iter()
            .filter_map(|name| columns.iter().position(|column| column.name == *name))
            .collect()
    });
    let chosen_target =
        state.pick("target").or(usual.as_deref()).and_then(|chosen| chosen.first().copied());
    let target = chosen_target
        .or_else(|| guess_target(columns, needs.goal))
        .ok_or_else(|| too_few_factors(columns, needs))?;
    let can_be_target = |column: &Column| {
        column.kind == Kind::Number || (column.kind == Kind::Text && needs.goal != Goal::Number)
    };
    ensure!(
        can_be_target(&columns[target]),
        "error.text_column",
        column = columns[target].name.as_str()
    );

    let mut notices = Vec::new();
    let mut factors = state.pick("factors").or(usual.as_deref()).unwrap_or(&[]).to_vec();
    factors.retain(|&column| column != target);
    if state.pick("factors").is_none() && factors.len() < needs.drawn {
        factors = guess_factors(columns, target, &mut notices);
        if factors.len() < needs.drawn {
            return Err(too_few_factors(columns, needs));
        }
    }
    let mut seen = Vec::new();
    factors.retain(|&column| {
        !seen.contains(&column) && {
            seen.push(column);
            true
        }
    });
    ensure!(
        (needs.drawn..=MOST_FACTORS).contains(&factors.len()),
        "error.factor_count",
        least = needs.drawn,
        most = MOST_FACTORS
    );
    let time = state
        .pick("time")
        .map_or_else(|| guess_time(columns, target), |chosen| chosen.first().copied());
    let (row_dates, time) = (time, time.filter(|_| needs.testing != Testing::None));
    let is_text = |column: &&usize| columns[**column].kind == Kind::Text;
    if let Some(&column) = factors.iter().chain(&time).find(is_text) {
        return Err(say!("error.text_column", column = columns[column].name.as_str()));
    }

    let offer = |test: &dyn Fn(usize, &Column) -> bool| {
        columns
            .iter()
            .enumerate()
            .filter(|(index, column)| test(*index, column))
            .map(|(index, column)| (index, column.name.as_str().into()))
            .collect()
    };
    let mut pickers = vec![
        Picker::new("target", offer(&|_, column| can_be_target(column)), &[target], [1, 1]),
        Picker::new(
            "time",
            offer(&|index, column| column.kind != Kind::Text && index != target),
            time.as_slice(),
            [0, 1],
        ),
        Picker::new(
            "factors",
            offer(&|index, column| column.kind == Kind::Number && index != target),
            &factors,
            [needs.drawn, MOST_FACTORS],
        ),
    ];
    pickers.retain(|picker| picker.id != "time" || needs.testing != Testing::None);
    let names = (0..columns.len())
        .filter(|&index| index != target && !holds_classes(&columns[index]))
        .find(|index| is_text(&index));
    Ok(Roles { target, factors, time, names: names.or(row_dates), pickers, notices })
}

/// Which of the factors go on the axes, as positions among them, and the pickers to change that.
pub fn drawn(state: &State, factors: &[(usize, Text)]) -> Result<([usize; 2], Vec<Picker>)> {
    let axes = state.demo.needs.drawn;
    let picked = |role| {
        state.pick(role).and_then(|chosen| {
            factors.iter().position(|(column, _)| chosen.first() == Some(column))
        })
    };
    let across = picked("across").unwrap_or(usize::from(axes > 1 && picked("up") == Some(0)));
    let up = picked("up")
        .filter(|&up| up != across)
        .unwrap_or(usize::from(across == 0 && factors.len() > 1));
    let roles = [("across", across), ("up", up)].into_iter().take(if factors.len() > axes {
        axes
    } else {
        0
    });
    Ok((
        [across, up],
        roles
            .map(|(role, at)| Picker::new(role, factors.to_vec(), &[factors[at].0], [1, 1]))
            .collect(),
    ))
}

fn is_named(column: &Column, words: &[&str]) -> bool {
    let name = column.name.to_lowercase();
    let has = |word: &&str| {
        if word.is_ascii() {
            name.split(|c: char| !c.is_ascii_alphanumeric()).any(|part| part == *word)
        } else {
            name.contains(word)
        }
    };
    words.iter().any(has)
}

fn is_identifier(column: &Column) -> bool {
    let is_whole = column.values.iter().all(|value| value.is_nan() || value.fract() == 0.0);
    let is_unnamed = column.name == "#1" || column.name.starts_with("Unnamed");
    let counts_up = column.values.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    is_whole && (is_named(column, &IDENTIFIER_WORDS) || (is_unnamed && counts_up))
}

fn is_measurement(column: &Column) -> bool {
    column.kind == Kind::Number && !is_identifier(column)
}

fn is_constant(column: &Column) -> bool {
    let [least, most] = stats::extent(column.values.iter().copied());
    least >= most
}

/// A column named like a target; else, for classes, one that holds classes; else the last or first measurement.
fn guess_target(columns: &[Column], goal: Goal) -> Option<usize> {
    let wants_classes = goal != Goal::Number;
    let is_usable =
        |column: &Column| is_measurement(column) || (wants_classes && column.kind == Kind::Text);
    let is_grouping = |column: &Column| {
        wants_classes
            && is_usable(column)
            && holds_classes(column)
            && !is_named(column, &YEAR_WORDS)
    };
    let is_plain = |column: &Column| is_measurement(column) && !is_named(column, &YEAR_WORDS);
    let named = |words: &[&str]| {
        columns.iter().rposition(|column| is_usable(column) && is_named(column, words))
    };
    // A column of one class counts, so that it is reported and not silently passed over.
    let grouping = || {
        let first_text =
            columns.iter().position(|column| column.kind == Kind::Text && is_grouping(column));
        columns
            .last()
            .filter(|last| is_grouping(last) && !is_constant(last))
            .map(|_| columns.len() - 1)
            .or(first_text)
    };
    let last_number =
        columns.iter().rposition(is_measurement).filter(|&last| is_plain(&columns[last]));
    TARGET_WORDS
        .into_iter()
        .find_map(named)
        .or_else(grouping)
        .or(last_number)
        .or_else(|| columns.iter().position(is_plain))
}

fn guess_factors(columns: &[Column], target: usize, notices: &mut Vec<Text>) -> Vec<usize> {
    let mut factors: Vec<usize> = (0..columns.len())
        .filter(|&index| index != target && is_measurement(&columns[index]))
        .collect();
    let mut leave_out = |reason: &str, test: &dyn Fn(usize, &Column) -> bool| {
        let left_out: Vec<usize> = factors
            .iter()
            .enumerate()
            .filter(|&(rank, &index)| test(rank, &columns[index]))
            .map(|(_, &index)| index)
            .collect();
        factors.retain(|index| !left_out.contains(index));
        if !left_out.is_empty() {
            notices.push(say!(
                reason,
                columns = Text::list(left_out.iter().map(|&index| columns[index].name.as_str()))
            ));
        }
    };
    leave_out("notice.constant_columns", &|_, column| is_constant(column));
    leave_out("notice.sparse_columns", &|_, column| {
        2 * column.values.iter().filter(|value| value.is_nan()).count() > column.values.len()
    });
    // Another forward return, or a label, would give the answer away.
    leave_out("notice.outcome_columns", &|_, column| {
        is_named(column, &TARGET_WORDS[0][1..])
            || (is_named(column, TARGET_WORDS[1]) && is_named(column, TARGET_WORDS[2]))
    });
    leave_out("notice.surplus_columns", &|rank, _| rank >= MOST_FACTORS);
    let texts = columns
        .iter()
        .enumerate()
        .filter(|&(index, column)| index != target && column.kind == Kind::Text);
    let texts: Vec<&str> = texts.map(|(_, column)| column.name.as_str()).collect();
    if !texts.is_empty() {
        notices.push(say!("notice.text_columns", columns = Text::list(texts)));
    }
    factors
}

fn guess_time(columns: &[Column], target: usize) -> Option<usize> {
    let tells_time = |column: &Column| {
        let is_calendar = column.kind == Kind::Date
            || (column.kind == Kind::Number
                && is_named(column, &YEAR_WORDS)
                && column.values.iter().all(|year| (1800.0..2200.0).contains(year)));
        is_calendar && stats::distinct(&column.values).len() >= FEWEST_DATES
    };
    (0..columns.len()).find(|&index| index != target && tells_time(&columns[index]))
}

/// Says why, where a text or a constant column is the reason.
fn too_few_factors(columns: &[Column], needs: &Needs) -> Text {
    let named = |key: &str, test: fn(&Column) -> bool| {
        let names: Vec<&str> = columns
            .iter()
            .filter(|column| test(column))
            .map(|column| column.name.as_str())
            .collect();
        if names.is_empty() { Text::Empty } else { say!(key, columns = Text::list(names)) }
    };
    say!(
        "error.few_factors",
        need = needs.drawn,
        text = named("error.few_factors.text", |column| column.kind == Kind::Text),
        constant = named("error.few_factors.constant", |column| column.kind == Kind::Number
            && is_constant(column)),
    )
}
