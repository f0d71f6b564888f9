//! Text files whose cells are separated by commas, semicolons, tabs or bars.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::sheet::Sheet;
use crate::numeric::slices::breathe;
use crate::text::Result;
use crate::{ensure, say};

/// In order of preference: a comma is the likeliest to be part of a number or a sentence.
const DELIMITERS: [u8; 4] = *b"\t;|,";
const SAMPLED_ROWS: usize = 200;

pub async fn read(bytes: &[u8]) -> Result<Sheet> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, _, is_damaged) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    let is_binary = text.bytes().any(|byte| byte < b' ' && !matches!(byte, b'\t'..=b'\r' | 0x1a));
    ensure!(!is_binary && !is_damaged, "error.binary_file");

    let delimiter = DELIMITERS
        .into_iter()
        .rev()
        .max_by_key(|&delimiter| regularity(&text, delimiter))
        .unwrap_or(b',');
    let mut sheet = Sheet::new(Some(delimiter));
    let mut reader = records(&text, delimiter);
    let mut record = csv::StringRecord::new();
    let mut lines = LineCounter { text: text.as_bytes(), counted_to: 0, line: 1 };
    while reader.read_record(&mut record).map_err(|_| say!("error.binary_file"))? {
        let line = lines.line_at(record.position().map_or(0, |position| position.byte() as usize));
        // A quote that is never closed swallows the rest of the file into one cell.
        let raw = &text.as_bytes()[lines.counted_to..reader.position().byte() as usize];
        let is_unclosed = record.as_slice().contains(['\n', '\r'])
            && raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
        ensure!(!is_unclosed, "error.open_quote", line = line);
        sheet.push_row(line, record.iter())?;
        if sheet.rows().is_multiple_of(1024) {
            breathe().await;
        }
    }
    Ok(sheet)
}

fn records(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// How many of the first rows this delimiter cuts into the same number of cells, two or more.
fn regularity(text: &str, delimiter: u8) -> usize {
    let widths: Vec<usize> = records(text, delimiter)
        .into_byte_records()
        .take(SAMPLED_ROWS)
        .flatten()
        .map(|record| record.len())
        .collect();
    let rows_of = |&width: &usize| widths.iter().filter(|&&other| other == width).count();
    widths.iter().filter(|&&width| width > 1).map(rows_of).max().unwrap_or(0)
}

/// Line numbers as an editor shows them, whichever way the lines end.
struct LineCounter<'a> {
    text: &'a [u8],
    counted_to: usize,
    line: usize,
}

impl LineCounter<'_> {
    /// The line of the first character at or after `offset` that does not end a line.
    fn line_at(&mut self, offset: usize) -> usize {
        let start = offset
            + self.text[offset..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        let passed = &self.text[self.counted_to..start];
        let count = |ending: u8| passed.iter().filter(|&&byte| byte == ending).count();
        self.line += count(b'\n').max(count(b'\r'));
        self.counted_to = start;
        self.line
    }
}
