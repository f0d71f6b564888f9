//! Numbers as people write them: `1,234.5`, `1.234,5`, `+1.5%`, `(20)`, `$3`, `187K`, `2.5亿`.

#[derive(Clone, Copy, PartialEq)]
pub enum Decimal {
    Point,
    Comma,
}

/// Suffixes, each with its power of ten. A longer one comes before any that it ends with.
const SUFFIXES: [(&str, i32); 9] = [
    ("%", -2),
    ("万亿", 12),
    ("万", 4),
    ("亿", 8),
    ("K", 3),
    ("k", 3),
    ("M", 6),
    ("B", 9),
    ("T", 12),
];
const CURRENCIES: [char; 6] = ['$', '€', '£', '¥', '￥', '元'];
const MISSING: [&str; 15] =
    ["", "na", "n/a", "n.a.", "nan", "nat", "null", "none", "<na>", "-", "--", "—", "–", ".", "?"];

pub struct Written {
    pub value: f64,
    /// The power of ten that its suffix stood for.
    pub power: i32,
}

pub fn is_missing(cell: &str) -> bool {
    let is_spreadsheet_error =
        cell.starts_with('#') && (cell.ends_with(['!', '?']) || cell.starts_with("#N/A"));
    is_spreadsheet_error
        || (cell.len() <= 4 && MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word)))
}

#[inline]
pub fn parse(cell: &str, decimal: Decimal) -> Option<Written> {
    if decimal == Decimal::Point
        && let Ok(value) = cell.parse::<f64>()
    {
        return value.is_finite().then_some(Written { value, power: 0 });
    }
    // Chinese input methods type wide digits and signs.
    let narrow = |c: char| {
        if ('！'..='～').contains(&c) { char::from((c as u32 - 0xfee0) as u8) } else { c }
    };
    parse_decorated(&cell.chars().map(narrow).collect::<String>(), decimal)
}

fn parse_decorated(cell: &str, decimal: Decimal) -> Option<Written> {
    let is_ornament = |c: char| c.is_whitespace() || CURRENCIES.contains(&c);
    let cell = cell.trim_matches(is_ornament);
    let bracketed = cell.strip_prefix('(').and_then(|inner| inner.strip_suffix(')'));
    let negated =
        bracketed.or_else(|| cell.strip_prefix(['-', '−', '–'])).or_else(|| cell.strip_suffix('-'));
    let unsigned =
        negated.or_else(|| cell.strip_prefix('+')).unwrap_or(cell).trim_matches(is_ornament);
    let suffixed = SUFFIXES
        .iter()
        .find_map(|(suffix, power)| Some((unsigned.strip_suffix(suffix)?.trim_end(), *power)));
    let (digits, power) = suffixed.unwrap_or((unsigned, 0));
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));

    let (mark, grouping) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let (whole, fraction) = mantissa.split_once(mark).unwrap_or((mantissa, ""));
    let groups: Vec<&str> = whole
        .split(|c: char| c == grouping || c == '\'' || c == '’' || c.is_whitespace())
        .collect();
    let is_grouped_in_threes = match &groups[..] {
        [first, rest @ ..] if !rest.is_empty() => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && rest.iter().all(|group| group.len() == 3)
        }
        _ => true,
    };
    let whole = groups.concat();
    if !is_grouped_in_threes
        || !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit())
    {
        return None;
    }
    // Scaled in the exponent, so that 4.6% is exactly the number that 0.046 is.
    let size: f64 =
        format!("{whole}.{fraction}e{}", exponent.parse::<i32>().ok()?.saturating_add(power))
            .parse()
            .ok()?;
    size.is_finite()
        .then_some(Written { value: if negated.is_some() { -size } else { size }, power })
}
