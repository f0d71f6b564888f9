//! Finds the table in a sheet: its header and its rows, among titles and footnotes.

use super::date::{self, DateOrder};
use super::number::{self, Decimal};
use super::sheet::Sheet;
use crate::numeric::stats::sorted;
use crate::text::{Result, Text};
use crate::{ensure, say};

const SAMPLED_ROWS: usize = 200;
const TOTALS: [&str; 7] = ["total", "totals", "grand total", "sum", "合计", "总计", "平均"];

pub struct Layout {
    /// One distinct name for each of `columns`.
    pub names: Vec<String>,
    pub columns: Vec<usize>,
    pub rows: Vec<usize>,
}

fn is_value(cell: &str) -> bool {
    [Decimal::Point, Decimal::Comma].iter().any(|&decimal| number::parse(cell, decimal).is_some())
        || [DateOrder::DayFirst, DateOrder::MonthFirst]
            .iter()
            .any(|&order| date::parse(cell, order).is_some())
}

fn is_word(cell: &str) -> bool {
    !number::is_missing(cell) && !is_value(cell)
}

/// What the rows of the table look like, judged from a sample.
struct Body<'a> {
    sheet: &'a Sheet,
    /// How many cells a typical row fills.
    usual_fill: usize,
    /// The columns that hold mostly numbers or dates.
    value_columns: Vec<usize>,
}

impl<'a> Body<'a> {
    fn new(sheet: &'a Sheet) -> Self {
        let sample = 0..sheet.rows().min(SAMPLED_ROWS);
        let fills: Vec<f64> = sample.clone().map(|row| filled(sheet, row) as f64).collect();
        let usual_fill = sorted(&fills)[fills.len() * 2 / 3] as usize;
        let holds_values = |&column: &usize| {
            let cells = || {
                sample
                    .clone()
                    .filter(|&row| 2 * filled(sheet, row) > usual_fill)
                    .map(|row| sheet.cell(row, column))
            };
            cells().filter(|cell| is_value(cell)).count()
                >= cells().filter(|cell| is_word(cell)).count().max(1)
        };
        let widest = sample.clone().map(|row| sheet.width(row)).max().unwrap_or(0);
        Self { sheet, usual_fill, value_columns: (0..widest).filter(holds_values).collect() }
    }

    fn is_full(&self, row: usize) -> bool {
        2 * filled(self.sheet, row) > self.usual_fill
    }

    fn count_in_value_columns(&self, row: usize, test: fn(&str) -> bool) -> usize {
        self.value_columns.iter().filter(|&&column| test(self.sheet.cell(row, column))).count()
    }

    /// Mostly words where the table has values.
    fn is_label_row(&self, row: usize) -> bool {
        self.count_in_value_columns(row, is_word) > self.count_in_value_columns(row, is_value)
    }

    /// Names may be whole numbers, such as years, but only beside a word.
    fn could_be_header(&self, row: usize) -> bool {
        let is_measurement = |cell: &str| is_value(cell) && cell.parse::<u32>().is_err();
        self.count_in_value_columns(row, is_word) > 0
            || (self.sheet.cells(row).any(is_word) && !self.sheet.cells(row).any(is_measurement))
    }

    /// The fullest of the label rows that sit on top of the data.
    fn header(&self) -> (Option<usize>, usize) {
        let rows = self.sheet.rows();
        let first_full = (0..rows).find(|&row| self.is_full(row)).unwrap_or(0);
        let is_data = |&row: &usize| {
            self.is_full(row)
                && self.count_in_value_columns(row, is_value) > 0
                && !self.is_label_row(row)
        };
        let first_data = (first_full..rows.min(SAMPLED_ROWS)).find(is_data).unwrap_or(first_full);
        match (first_full..first_data).rev().max_by_key(|&row| filled(self.sheet, row)) {
            Some(header) => (Some(header), first_data),
            None if self.could_be_header(first_full) => (Some(first_full), first_full + 1),
            None => (None, first_full),
        }
    }

    /// A source line, a comment, a total or a repeat of the header.
    fn is_aside(&self, row: usize, header: Option<usize>) -> bool {
        let first = self.sheet.cell(row, 0);
        let repeats_header =
            header.is_some_and(|header| self.sheet.cells(row).eq(self.sheet.cells(header)));
        let is_remark = self.sheet.width(row) == 1
            && self.usual_fill > 1
            && is_word(first)
            && (self.value_columns.contains(&0)
                || first.contains([' ', ':', '：'])
                || !first.contains(char::is_alphanumeric));
        let is_total = row + 3 >= self.sheet.rows()
            && TOTALS.iter().any(|total| first.trim_end_matches(':').eq_ignore_ascii_case(total));
        repeats_header || is_remark || is_total
    }
}

fn filled(sheet: &Sheet, row: usize) -> usize {
    sheet.cells(row).filter(|cell| !cell.is_empty()).count()
}

pub fn find(sheet: &Sheet, header_row: Option<usize>, notes: &mut Vec<Text>) -> Result<Layout> {
    ensure!(sheet.rows() > 0, "error.empty_file");
    let body = Body::new(sheet);
    let (header, first_data) = match header_row {
        Some(chosen) => {
            let row = (0..sheet.rows()).find(|&row| sheet.line(row) - 1 == chosen);
            let row = row.ok_or_else(|| say!("error.header_row", row = chosen))?;
            (Some(row), row + 1)
        }
        None => body.header(),
    };
    let (rows, skipped): (Vec<usize>, Vec<usize>) = (0..sheet.rows())
        .filter(|&row| Some(row) != header)
        .partition(|&row| row >= first_data && !body.is_aside(row, header));
    ensure!(!rows.is_empty(), "error.no_rows");
    if !skipped.is_empty() {
        notes.push(say!(
            "note.skipped_lines",
            count = skipped.len(),
            lines = Text::list(skipped.iter().map(|&row| sheet.line(row).to_string()))
        ));
    }
    if header.is_none() {
        notes.push(say!("note.no_header"));
    }

    // A row longer than the header and most of its fellows has had a cell split in two.
    let width = rows.iter().chain(&header).map(|&row| sheet.width(row)).max().unwrap_or(0);
    let mut too_long = rows
        .iter()
        .filter(|&&row| header.is_some_and(|header| sheet.width(row) > sheet.width(header)));
    if let (Some(_), Some(header), Some(&row)) = (sheet.delimiter, header, too_long.next()) {
        return Err(say!(
            "error.ragged_row",
            line = sheet.line(row),
            have = sheet.width(row),
            need = sheet.width(header)
        ));
    }
    let is_used = |&column: &usize| {
        header.iter().chain(&rows).any(|&row| !sheet.cell(row, column).is_empty())
    };
    let columns: Vec<usize> = (0..width).filter(is_used).collect();
    let names = distinct_names(
        columns.iter().map(|&column| header.map_or("", |header| sheet.cell(header, column))),
    );
    Ok(Layout { names, columns, rows })
}

fn distinct_names<'a>(written: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (position, written) in written.enumerate() {
        let one_line = written.split_whitespace().collect::<Vec<_>>().join(" ");
        let base = if one_line.is_empty() { format!("#{}", position + 1) } else { one_line };
        let candidates =
            (1..).map(|copy| if copy == 1 { base.clone() } else { format!("{base} ({copy})") });
        names.extend(candidates.into_iter().find(|name| !names.contains(name)));
    }
    names
}
