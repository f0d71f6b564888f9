//! A grid of untyped cells, whatever kind of file they came from.

use super::{MOST_CELLS, MOST_COLUMNS};
use crate::ensure;
use crate::text::Result;

/// All cells share one string, since a large file has tens of millions.
pub struct Sheet {
    text: String,
    /// Where each cell begins, and where the last one ends.
    cell_starts: Vec<u32>,
    /// Each row's first cell, and the cell after the last row.
    row_starts: Vec<u32>,
    /// Each row's number as the reader's editor shows it. Empty rows are not stored.
    lines: Vec<u32>,
    widest: usize,
    /// What separated the cells, in a text file.
    pub delimiter: Option<u8>,
}

impl Sheet {
    pub fn new(delimiter: Option<u8>) -> Self {
        Self {
            text: String::new(),
            cell_starts: vec![0],
            row_starts: vec![0],
            lines: Vec::new(),
            widest: 0,
            delimiter,
        }
    }

    /// Adds a row, with its cells trimmed and its trailing empty cells dropped.
    pub fn push_row<'a>(
        &mut self,
        line: usize,
        cells: impl Iterator<Item = &'a str>,
    ) -> Result<()> {
        let first = self.cell_starts.len();
        let mut width = 0;
        for (position, cell) in cells.enumerate() {
            let cell = cell.trim_matches(|c: char| {
                c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
            });
            self.text.push_str(cell);
            self.cell_starts.push(self.text.len() as u32);
            if !cell.is_empty() {
                width = position + 1;
            }
        }
        self.cell_starts.truncate(first + width);
        if width > 0 {
            self.row_starts.push((self.cell_starts.len() - 1) as u32);
            self.lines.push(line as u32);
            self.widest = self.widest.max(width);
        }
        ensure!(width <= MOST_COLUMNS, "error.many_columns", most = MOST_COLUMNS);
        ensure!(self.widest * self.rows() <= MOST_CELLS, "error.many_cells", most = MOST_CELLS);
        Ok(())
    }

    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    pub fn line(&self, row: usize) -> usize {
        self.lines[row] as usize
    }

    pub fn width(&self, row: usize) -> usize {
        (self.row_starts[row + 1] - self.row_starts[row]) as usize
    }

    /// Empty past the row's end.
    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> &str {
        if column >= self.width(row) {
            return "";
        }
        let cell = self.row_starts[row] as usize + column;
        &self.text[self.cell_starts[cell] as usize..self.cell_starts[cell + 1] as usize]
    }

    pub fn cells(&self, row: usize) -> impl Iterator<Item = &str> {
        (0..self.width(row)).map(move |column| self.cell(row, column))
    }
}
