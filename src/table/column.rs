//! Decides what each column holds, and reads its cells as that.

use std::collections::BTreeMap;

use super::date::{self, DateOrder};
use super::layout::Layout;
use super::number::{self, Decimal, is_missing};
use super::sheet::Sheet;
use super::{Column, Kind, Options};
use crate::numeric::slices::breathe;
use crate::numeric::stats::sorted_by;
use crate::say;
use crate::text::{Result, Text};

/// A column's kind is judged from about this many cells, spread over its length.
const SAMPLED_CELLS: usize = 1000;
const DATE_NAMES: [&str; 9] =
    ["date", "dt", "day", "month", "time", "period", "日期", "月份", "时间"];

/// One column's cells, before they are typed.
struct Cells<'a> {
    sheet: &'a Sheet,
    rows: &'a [usize],
    column: usize,
    name: &'a str,
}

pub async fn read_all(
    sheet: &Sheet,
    layout: &Layout,
    options: &Options,
    notes: &mut Vec<Text>,
) -> Result<Vec<Column>> {
    let all: Vec<Cells> = layout
        .columns
        .iter()
        .zip(&layout.names)
        .map(|(&column, name)| Cells { sheet, rows: &layout.rows, column, name })
        .collect();
    // A text file is written in one locale, so one column can settle another's decimal mark.
    let file_decimal = sheet.delimiter.and_then(|_| all.iter().find_map(Cells::evident_decimal));
    let mut columns = Vec::new();
    for cells in &all {
        let kind = options.kinds.get(cells.name).copied().unwrap_or_else(|| cells.guess_kind());
        let mut labels = Vec::new();
        let values = match kind {
            Kind::Number => cells.numbers(
                file_decimal,
                options.percent.iter().any(|name| name == cells.name),
                notes,
            )?,
            Kind::Date => cells.dates(options.date_order, notes)?,
            Kind::Text => cells.texts(&mut labels),
        };
        columns.push(Column { name: cells.name.into(), kind, values, labels });
        breathe().await;
    }
    Ok(columns)
}

/// Blanks the codes that stand for a missing number, where they lie far below all real values. Returns how many.
fn blank_stand_ins(values: &mut [f64]) -> usize {
    let is_stand_in = |value: f64| [-99.99, -999.0, -9999.0].contains(&value);
    let lowest_real = values
        .iter()
        .filter(|value| !is_stand_in(**value))
        .fold(0.0, |lowest, &value| if value < lowest { value } else { lowest });
    values
        .iter_mut()
        .filter(|value| is_stand_in(**value) && **value < 1.5 * lowest_real)
        .map(|value| *value = f64::NAN)
        .count()
}

impl<'a> Cells<'a> {
    fn all(&self) -> impl Iterator<Item = &'a str> {
        self.rows.iter().map(|&row| self.sheet.cell(row, self.column))
    }

    fn sample(&self) -> impl Iterator<Item = &'a str> {
        let stride = self.rows.len().div_ceil(SAMPLED_CELLS);
        self.rows
            .iter()
            .step_by(stride)
            .map(|&row| self.sheet.cell(row, self.column))
            .filter(|cell| !is_missing(cell))
    }

    fn guess_kind(&self) -> Kind {
        let total = self.sample().count();
        // A few stray words do not change a column's kind.
        let mostly = |test: &dyn Fn(&str) -> bool| {
            let fitting = self.sample().filter(|cell| test(cell)).count();
            2 * fitting > total && total - fitting <= (total / 5).max(1)
        };
        let is_number = |cell: &str| {
            [Decimal::Point, Decimal::Comma]
                .iter()
                .any(|&decimal| number::parse(cell, decimal).is_some())
        };
        let is_date = |cell: &str| {
            [DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst]
                .iter()
                .any(|&order| date::parse(cell, order).is_some())
        };
        let is_code = |cell: &str| {
            cell.bytes().all(|byte| byte.is_ascii_digit())
                && ((cell.starts_with('0') && cell.len() > 2) || cell.len() > 17)
        };
        if total > 0 && !mostly(&is_number) {
            return if mostly(&is_date) { Kind::Date } else { Kind::Text };
        }
        let name = self.name.to_lowercase();
        let may_be_dates = name == "#1" || DATE_NAMES.iter().any(|word| name.contains(word));
        let are_serials = (name.ends_with("date") || name.ends_with("日期"))
            && self.sample().all(|cell| date::from_serial(cell).is_some());
        if total > 0
            && (are_serials
                || (may_be_dates
                    && self.sample().all(|cell| cell.parse::<u32>().is_ok() && is_date(cell))))
        {
            Kind::Date
        } else if self.sample().any(is_code) {
            Kind::Text
        } else {
            Kind::Number
        }
    }

    /// The decimal mark that reads more of the cells than the other does.
    fn evident_decimal(&self) -> Option<Decimal> {
        let read_by =
            |decimal| self.sample().filter(|cell| number::parse(cell, decimal).is_some()).count();
        let (point, comma) = (read_by(Decimal::Point), read_by(Decimal::Comma));
        (point != comma && 2 * point.max(comma) > self.sample().count())
            .then_some(if point > comma { Decimal::Point } else { Decimal::Comma })
    }

    fn decimal(&self, of_file: Option<Decimal>) -> Result<Decimal> {
        if let Some(decimal) = self.evident_decimal().or(of_file) {
            return Ok(decimal);
        }
        // Semicolons are what spreadsheets write where the comma is the decimal mark.
        let doubtful: &[char] = match self.sheet.delimiter {
            Some(b',') => &[],
            Some(b';') => &[',', '.'],
            _ => &[','],
        };
        match self
            .sample()
            .find(|cell| cell.contains(doubtful) && number::parse(cell, Decimal::Point).is_some())
        {
            Some(cell) => Err(say!("error.ambiguous_number", column = self.name, cell = cell)),
            None => Ok(Decimal::Point),
        }
    }

    fn numbers(
        &self,
        file_decimal: Option<Decimal>,
        all_percent: bool,
        notes: &mut Vec<Text>,
    ) -> Result<Vec<f64>> {
        let decimal = self.decimal(file_decimal)?;
        let (mut percents, mut multiples) = (0, 0);
        let read = |cell: &str| {
            let written = number::parse(cell, decimal)?;
            let written = if all_percent && written.power != -2 {
                number::parse(&format!("{}%", written.value), Decimal::Point)?
            } else {
                written
            };
            (percents, multiples) = (
                percents + usize::from(written.power < 0),
                multiples + usize::from(written.power > 0),
            );
            Some(written.value)
        };
        let mut values = self.read(read, notes);
        let stand_ins = blank_stand_ins(&mut values);
        for (key, count) in [
            ("note.percent", percents),
            ("note.multiples", multiples),
            ("note.stand_ins", stand_ins),
        ] {
            notes.extend((count > 0).then(|| say!(key, column = self.name, count = count)));
        }
        Ok(values)
    }

    fn dates(&self, chosen: Option<DateOrder>, notes: &mut Vec<Text>) -> Result<Vec<f64>> {
        let order = chosen.map_or_else(|| self.evident_order(), Ok)?;
        if self.sample().any(|cell| date::without_time(cell).1) {
            notes.push(say!("note.time_dropped", column = self.name));
        }
        Ok(self.read(|cell| date::parse(cell, order).or_else(|| date::from_serial(cell)), notes))
    }

    /// The order that reads the most cells. Orders that tie must agree on every date.
    fn evident_order(&self) -> Result<DateOrder> {
        let doubtful: Vec<&str> = self
            .all()
            .filter(|cell| cell.bytes().take(4).any(|byte| !byte.is_ascii_digit()))
            .collect();
        let read_by =
            |order| doubtful.iter().filter(|cell| date::parse(cell, order).is_some()).count();
        let orders = [DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst]
            .map(|order| (read_by(order), order));
        let orders = sorted_by(&orders, |&(read, _)| -(read as f64));
        let ((most, best), (next_most, runner_up)) = (orders[0], orders[1]);
        match doubtful.iter().find(|cell| {
            most == next_most && date::parse(cell, best) != date::parse(cell, runner_up)
        }) {
            Some(&cell) => Err(say!("error.ambiguous_date", column = self.name, cell = cell)),
            None => Ok(best),
        }
    }

    /// Reads every cell, and notes how many could not be read.
    fn read(&self, mut parse: impl FnMut(&str) -> Option<f64>, notes: &mut Vec<Text>) -> Vec<f64> {
        let values: Vec<f64> = self.all().map(|cell| parse(cell).unwrap_or(f64::NAN)).collect();
        let mut strays = self
            .all()
            .zip(&values)
            .zip(self.rows)
            .filter(|((cell, value), _)| value.is_nan() && !is_missing(cell));
        if let Some(((cell, _), &row)) = strays.next() {
            notes.push(say!(
                "note.unreadable",
                column = self.name,
                count = 1 + strays.count(),
                cell = cell,
                line = self.sheet.line(row)
            ));
        }
        values
    }

    fn texts(&self, labels: &mut Vec<String>) -> Vec<f64> {
        let mut positions = BTreeMap::new();
        let position = |cell: &'a str| {
            // `="000123"` is how exports stop Excel from dropping the zeros.
            let text =
                cell.strip_prefix("=\"").and_then(|inner| inner.strip_suffix('"')).unwrap_or(cell);
            // "None" is a fair name for a category.
            if is_missing(text) && !text.eq_ignore_ascii_case("none") {
                return f64::NAN;
            }
            *positions.entry(text).or_insert_with(|| {
                labels.push(text.into());
                (labels.len() - 1) as f64
            })
        };
        self.all().map(position).collect()
    }
}
