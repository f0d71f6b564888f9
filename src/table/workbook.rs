//! Excel and OpenDocument workbooks.

use std::io::Cursor;

use calamine::{Data, Dimensions, Reader, SheetVisible, Sheets};

use super::sheet::Sheet;
use super::{MOST_CELLS, MOST_COLUMNS, SheetChoice, check_size};
use crate::numeric::stats::sorted_by;
use crate::text::{Result, Text};
use crate::{ensure, say};

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;
/// A cell's row, column and text.
type Cell = (usize, usize, String);

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// Reads the chosen sheet, or else the visible one with the most cells.
pub fn read(bytes: &[u8], choice: Option<&SheetChoice>, notes: &mut Vec<Text>) -> Result<Sheet> {
    if let Ok(archive) = zip::ZipArchive::new(Cursor::new(bytes)) {
        check_size(archive.decompressed_size().unwrap_or(0) as f64)?;
    }
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| unreadable())?;
    let sheets = workbook.sheets_metadata().to_vec();
    let names = Text::list(sheets.iter().map(|sheet| sheet.name.as_str()));
    let wanted = sheets.iter().enumerate().filter(|(position, sheet)| match choice {
        Some(SheetChoice::Position(chosen)) => position == chosen,
        Some(SheetChoice::Name(chosen)) => sheet.name == *chosen,
        None => {
            sheet.visible == SheetVisible::Visible && sheet.typ == calamine::SheetType::WorkSheet
        }
    });
    let mut fullest: Option<(&str, Vec<Cell>)> = None;
    for (_, sheet) in wanted {
        let cells = cells_of(&mut workbook, &sheet.name)?;
        if fullest.as_ref().is_none_or(|(_, most)| cells.len() > most.len()) {
            fullest = Some((&sheet.name, cells));
        }
    }
    let (name, cells) = fullest.ok_or_else(|| say!("error.unknown_sheet", sheets = &names))?;
    if sheets.len() > 1 {
        notes.push(say!("note.sheet", sheet = name, sheets = names));
    }
    let mut sheet = Sheet::new(None);
    for cells in cells.chunk_by(|a, b| a.0 == b.0) {
        let width = cells.iter().map(|cell| cell.1 + 1).max().unwrap_or(0);
        ensure!(width <= MOST_COLUMNS, "error.many_columns", most = MOST_COLUMNS);
        let mut row = vec![""; width];
        cells.iter().for_each(|(_, column, text)| row[*column] = text);
        sheet.push_row(cells[0].0 + 1, row.into_iter())?;
    }
    Ok(sheet)
}

fn unreadable() -> Text {
    say!("error.bad_workbook")
}

/// The sheet's filled cells, row by row.
fn cells_of(workbook: &mut Workbook, name: &str) -> Result<Vec<Cell>> {
    let mut cells = Vec::new();
    if let Sheets::Xlsx(xlsx) = workbook {
        let merged = xlsx.merge_cells_by_sheet_name(name).unwrap_or_default();
        // Streamed, because a range would be allocated whole out to one stray cell in a far corner.
        let mut reader = xlsx.worksheet_cells_reader(name).map_err(|_| unreadable())?;
        while let Some(cell) = reader.next_cell().map_err(|_| unreadable())? {
            let ((row, column), text) =
                (cell.get_position(), text_of(&cell.get_value().clone().into()));
            cells.extend((!text.is_empty()).then_some((row as usize, column as usize, text)));
            ensure!(cells.len() <= MOST_CELLS, "error.many_cells", most = MOST_CELLS);
        }
        cells = fill_merged(cells, &merged);
    } else {
        let range = workbook.worksheet_range(name).map_err(|_| unreadable())?;
        let (top, left) = range.start().unwrap_or_default();
        cells.extend(range.used_cells().map(|(row, column, data)| {
            (top as usize + row, left as usize + column, text_of(data))
        }));
    }
    Ok(cells)
}

/// A cell that is merged downward holds for each of its rows, as a date does beside its stocks.
fn fill_merged(mut cells: Vec<Cell>, merged: &[Dimensions]) -> Vec<Cell> {
    let (written, mut copies) = (cells.len(), Vec::new());
    for Dimensions { start: (top, left), end: (bottom, _) } in merged {
        let place = |row: u32| {
            cells.partition_point(|cell| (cell.0, cell.1) < (row as usize, *left as usize))
        };
        if let Some((_, column, text)) = cells
            .get(place(*top))
            .filter(|cell| (cell.0, cell.1) == (*top as usize, *left as usize))
        {
            let last = (*bottom as usize).min(cells[written - 1].0);
            copies.extend(
                (*top as usize + 1..=last)
                    .take(written.saturating_sub(copies.len()))
                    .map(|row| (row, *column, text.clone())),
            );
        }
    }
    if copies.is_empty() {
        return cells;
    }
    cells.extend(copies);
    sorted_by(&cells, |cell| cell.0 as f64)
}

fn text_of(data: &Data) -> String {
    match data {
        Data::DateTime(moment) if moment.is_datetime() && (1.0..3e6).contains(&moment.as_f64()) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        other => other.to_string(),
    }
}
