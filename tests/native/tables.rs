//! The file reader.

use alphaglass::numeric::slices::finish;
use alphaglass::table::date::DateOrder;
use alphaglass::table::{self, Kind, Options, SheetChoice, Table};
use alphaglass::text::Result;
use proptest::prelude::*;

use crate::harness::{ROOT, english, keys, seeded};

const CLEAN: &str = "date,名称,pe,ret\n2021-01-04,示例银行,1234.5,0.046\n2021-01-15,样本医药,,-0.0393\n2021-02-26,模拟科技,17.83,0.1\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<Table> {
    finish(table::read(bytes.as_ref(), &Options::default()))
}

fn workbook() -> Vec<u8> {
    std::fs::read(format!("{ROOT}/tests/files/two-sheets.xlsx")).unwrap()
}

#[test]
fn a_clean_file_is_typed() {
    let table = read(CLEAN).unwrap();
    assert_eq!(
        table.columns.iter().map(|column| column.kind).collect::<Vec<_>>(),
        [Kind::Date, Kind::Text, Kind::Number, Kind::Number]
    );
    let second_row: Vec<_> = table.columns.iter().map(|column| column.text(1)).collect();
    assert_eq!(
        second_row,
        [Some("2021-01-15".into()), Some("样本医药".into()), None, Some("-0.0393".into())]
    );
    assert!(table.notes.is_empty());
}

#[test]
fn other_spellings_read_the_same() {
    let utf16: Vec<u8> = format!("\u{feff}{}", CLEAN.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let spellings: [Vec<u8>; 15] = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace(',', ";").replace('.', ",").into(),
        CLEAN.replace(',', " , ").replace('\n', ",,\n\n").into(),
        format!("Monthly report, 2021\n\n{CLEAN}\nSource: made up").into(),
        CLEAN
            .replace("1234.5", "\"$1,234.50\"")
            .replace("0.046", "+4.6%")
            .replace("-0.0393", "(3.93%)")
            .replace(",,", ",N/A,")
            .into(),
        CLEAN
            .replace("2021-01-04", "1/4/2021")
            .replace("2021-01-15", "1/15/2021")
            .replace("2021-02-26", "2/26/2021")
            .into(),
        CLEAN
            .replace("2021-01-04", "04.01.2021")
            .replace("2021-01-15", "15-Jan-21")
            .replace("2021-02-26", "26.02.2021 00:00")
            .into(),
        CLEAN.replace("2021-01-", "202101").replace("2021-02-", "202102").into(),
        CLEAN
            .replace("2021-01-04", "44200")
            .replace("2021-01-15", "44211")
            .replace("2021-02-26", "44253")
            .into(),
        CLEAN.replace("17.83", "１７．８３").replace("0.046", "4.6％").into(),
        format!("```\n{CLEAN}```").into(),
        encoding_rs::GBK.encode(CLEAN).0.into(),
        utf16,
        workbook(),
    ];
    for spelling in spellings {
        let table = read(&spelling).unwrap_or_else(|cause| {
            panic!("{}: {}", String::from_utf8_lossy(&spelling), english(&cause))
        });
        assert_eq!(format!("{:?}", table.columns), format!("{:?}", read(CLEAN).unwrap().columns));
    }
}

#[test]
fn what_is_ambiguous_or_broken_is_refused_by_name() {
    for (file, cause) in [
        ("when,x\n01/02/2021,1\n03/04/2021,2", "“when”, “01/02/2021”"),
        ("x\ty\n1,234\t2\n5,678\t3", "“x”, the mark in “1,234”"),
        ("x,y\n1,2\n1,234,5\n3,4", "Line 3 has 3 cells"),
        ("x,y\r\n1,2\r\n\r\n\"3,4\r\n5,6\r\n", "line 4 is never closed"),
        (&format!("{}\n", "a,".repeat(2001)), "2,000 columns"),
    ] {
        let refusal = english(&read(file).unwrap_err());
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn strays_are_counted_and_codes_keep_their_zeros() {
    let table = read("code,pe,pe\n000123,1,1\n600000,oops,2\n000001,3,3\n300750,4,4").unwrap();
    assert_eq!(
        (table.columns[0].text(0), table.columns[1].kind, table.columns[2].name.as_str()),
        (Some("000123".into()), Kind::Number, "pe (2)")
    );
    assert!(english(&table.notes[0]).contains("1, the first being “oops” on line 3"));
    assert_eq!(keys(&read("1.5,2\n3,4").unwrap().notes), ["note.no_header"]);
}

#[test]
fn merged_cells_hold_for_each_row_and_stand_ins_are_missing() {
    let panel = read(std::fs::read(format!("{ROOT}/tests/files/merged.xlsx")).unwrap()).unwrap();
    assert_eq!(panel.columns[0].values, [20210129.0, 20210129.0, 20210226.0, 20210226.0]);
    let table = read("smb,pnl\n1.5,-250\n-99.99,-99.99\n-4,3K").unwrap();
    assert!(table.columns[0].values[1].is_nan() && table.columns[1].values[1] == -99.99);
    assert_eq!(keys(&table.notes), ["note.stand_ins", "note.multiples"]);
}

#[test]
fn options_settle_what_guesses_cannot() {
    let options = Options {
        header_row: Some(1),
        date_order: Some(DateOrder::DayFirst),
        kinds: [("id".into(), Kind::Text)].into(),
        percent: vec!["r".into()],
        sheet: None,
    };
    let table = finish(table::read(b"a,b,c\nwhen,id,r\n01/02/2021,7,4.6", &options)).unwrap();
    assert_eq!(
        table.columns.iter().flat_map(|column| column.text(0)).collect::<Vec<_>>(),
        ["2021-02-01", "7", "0.046"]
    );
    assert_eq!(table.columns[1].kind, Kind::Text);
    let sheet = |name: &str| {
        finish(table::read(
            &workbook(),
            &Options { sheet: Some(SheetChoice::Name(name.into())), ..Options::default() },
        ))
    };
    assert_eq!(sheet("about").unwrap().columns[0].name, "note");
    assert!(english(&sheet("nope").unwrap_err()).contains("about, data"));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_numbers_read_back_exactly(values in prop::collection::vec(prop::num::f64::NORMAL, 4..20), delimiter in "[,\t|]") {
        let lines = values.chunks_exact(2).map(|pair| format!("{:e}{delimiter}{:?}\n", pair[0], pair[1]));
        let table = read(format!("a{delimiter}b\n{}", lines.collect::<String>())).unwrap();
        prop_assert!(values.chunks_exact(2).enumerate().all(|(row, pair)| [table.columns[0].values[row], table.columns[1].values[row]] == pair));
    }

    #[test]
    fn no_text_makes_the_reader_panic(text in "[-0-9a,;\t\"\r\n.%:/ 年万é()T]{0,80}") {
        if let Ok(table) = read(&text) {
            prop_assert!(table.rows() > 0 && table.columns.iter().all(|column| column.values.len() == table.rows()));
        }
    }

    #[test]
    fn a_damaged_workbook_is_read_or_refused(at: prop::sample::Index, byte: u8) {
        let mut bytes = workbook();
        *at.get_mut(&mut bytes) = byte;
        let outcome = read(&bytes).map(|table| table.rows()).map_err(|cause| english(&cause));
        prop_assert!(outcome.as_ref().map_or_else(|cause| !cause.contains('⟦'), |&rows| rows > 0), "{outcome:?}");
    }
}
