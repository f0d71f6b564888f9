//! From the bytes of a reader's file to named, typed columns.

mod column;
pub mod date;
mod delimited;
mod layout;
mod number;
mod sheet;
mod workbook;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::date::DateOrder;
use crate::text::{Result, Text};
use crate::{ensure, say};

pub const MOST_BYTES: usize = 512 << 20;
pub const MOST_CELLS: usize = 50_000_000;
pub const MOST_COLUMNS: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub columns: Vec<Column>,
    /// What was skipped or converted.
    pub notes: Vec<Text>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub kind: Kind,
    /// A number, a date as YYYYMMDD, or a position in `labels`. NaN where the cell is missing.
    pub values: Vec<f64>,
    /// A text column's distinct texts, in order of first appearance.
    pub labels: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Number,
    Date,
    Text,
}

/// What a reader can settle when the guesses are wrong or the file is ambiguous.
#[derive(Clone, Default)]
pub struct Options {
    pub sheet: Option<SheetChoice>,
    /// The row that holds the names, counted from zero.
    pub header_row: Option<usize>,
    pub date_order: Option<DateOrder>,
    pub kinds: BTreeMap<String, Kind>,
    /// Columns whose plain numbers are percentages.
    pub percent: Vec<String>,
}

#[derive(Clone)]
pub enum SheetChoice {
    Position(usize),
    Name(String),
}

impl Table {
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.values.len())
    }
}

impl Column {
    /// A cell as words; `None` if it is missing.
    pub fn text(&self, row: usize) -> Option<String> {
        let value = Some(self.values[row]).filter(|value| !value.is_nan())?;
        Some(match self.kind {
            Kind::Number => value.to_string(),
            Kind::Date => date::iso(value),
            Kind::Text => self.labels[value as usize].clone(),
        })
    }
}

pub fn check_size(bytes: f64) -> Result<()> {
    ensure!(bytes <= MOST_BYTES as f64, "error.file_size", most = MOST_BYTES >> 20);
    Ok(())
}

/// The content, not the file's name, decides how it is read: exports often carry the wrong extension.
pub async fn read(bytes: &[u8], options: &Options) -> Result<Table> {
    check_size(bytes.len() as f64)?;
    let mut notes = Vec::new();
    let sheet = if workbook::is_workbook(bytes) {
        workbook::read(bytes, options.sheet.as_ref(), &mut notes)?
    } else {
        ensure!(options.sheet.is_none(), "error.not_a_workbook");
        delimited::read(bytes).await?
    };
    let layout = layout::find(&sheet, options.header_row, &mut notes)?;
    if let Some(unknown) =
        options.kinds.keys().chain(&options.percent).find(|name| !layout.names.contains(name))
    {
        return Err(say!("error.unknown_column", column = unknown.as_str()));
    }
    let columns = column::read_all(&sheet, &layout, options, &mut notes).await?;
    Ok(Table { columns, notes })
}
