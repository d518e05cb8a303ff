//! Exact fractions, and lists of them, as people type and paste them.

use crate::{Datum, Error, Fraction, IBig, Result, Text, UBig, number::within_limit, ops::BitTest};

/// The most digits of a denominator, and the largest exponent. So a fraction that is not 0 is no float 0 either.
const MOST_DIGITS: usize = 300;

/// Arithmetic in a fraction may go this deep in brackets.
const MOST_DEPTH: usize = 32;

/// What Python and NumPy print round a number or a list.
const WRAPPERS: [&str; 6] = ["np.float64", "np.int64", "np.array", "array", "Fraction", "Decimal"];

impl From<Fraction> for Datum {
    fn from(value: Fraction) -> Self {
        Self::Fraction(value.to_string())
    }
}

impl<'a> Text<'a> {
    /// Reads `0.16`, `4/25`, `16%`, `1.6e-1`, `\frac{4}{25}` or arithmetic such as `1-1/3`, exactly.
    pub fn fraction(self) -> Result<Fraction> {
        sum(self, 0)
    }

    /// Reads a fraction above 0. `what` names it in errors.
    pub fn positive_fraction(self, what: &str) -> Result<Fraction> {
        Some(self.fraction()?)
            .filter(|value| *value > Fraction::ZERO)
            .ok_or_else(|| self.error(format!("{what} must be positive, and `{self}` is not")))
    }

    /// Reads a fraction from 0 to 1.
    pub fn probability(self) -> Result<Fraction> {
        Some(self.fraction()?)
            .filter(|value| (Fraction::ZERO..=Fraction::ONE).contains(value))
            .ok_or_else(|| self.error(format!("a probability lies between 0 and 1, and {self} does not")))
    }

    /// The items of a list, in brackets or not, without their quotes. They are parted by semicolons, or else by
    /// commas, or else by spaces.
    pub fn items(self) -> Result<Vec<Self>> {
        let list = bare(self);
        let list = list.inside_brackets().unwrap_or(list);
        let mut parts = Vec::new();
        for separators in [&[';'][..], &[','], &[' ', '\n']] {
            if parts.len() < 2 {
                parts = list.split(separators)?;
                parts.retain(|part| !part.is_empty() || separators.len() == 1);
            }
        }
        while parts.pop_if(|last| last.is_empty()).is_some() {}
        Ok(parts.into_iter().map(Text::unquoted).collect())
    }

    /// Parses each item of a list such as `p = (1/2, 1/2)`, or of one row or one column in `@FILE`.
    pub fn list<T>(self, mut parse: impl FnMut(Text) -> Result<T>) -> Result<Vec<T>> {
        let Some(mut source) = self.named_table()? else {
            return self.unnamed().items()?.into_iter().map(parse).collect();
        };
        let rows = source.rows().count();
        if rows < 2 || bare(source.text().unnamed()).inside_brackets().is_some() {
            let text = if rows == 1 { source.rows().next() } else { Some(source.text()) };
            return text
                .map_or(Ok(Vec::new()), |text| text.unnamed().items()?.into_iter().map(parse).collect());
        }
        let cell = |row: Text| match row.items()?[..] {
            [only] => parse(only),
            _ => Err(row
                .error("this table has several columns")
                .with_help("keep one row or column, with decimal points")),
        };
        source.rows().map(cell).collect()
    }

    /// Drops the `p =` or `(p0, p1) =` before a list.
    #[must_use]
    pub fn unnamed(self) -> Self {
        let is_name = |name: &str| {
            name.trim_start_matches('(').starts_with(char::is_alphabetic)
                && name.chars().all(|c| c.is_alphanumeric() || "(,_ )".contains(c))
        };
        self.as_str()
            .find('=')
            .filter(|&at| is_name(&self.as_str()[..at]))
            .map_or(self, |at| self.skip(at + 1).trim())
    }
}

/// Drops quotes, and a wrapper with one argument.
fn bare(text: Text) -> Text {
    let text = text.unquoted();
    let wrapper = WRAPPERS.iter().find(|name| text.as_str().starts_with(*name));
    let inside = wrapper.and_then(|name| text.skip(name.len()).inside_brackets());
    inside
        .filter(|inside| inside.split(&[',']).is_ok_and(|parts| parts.len() == 1))
        .map_or(text, Text::unquoted)
}

/// The parts between those `operators` that stand outside brackets and after an operand, each with its operator.
fn operands<'a>(text: Text<'a>, operators: [char; 2]) -> Result<Vec<(char, Text<'a>)>> {
    text.split(&[])?;
    let (typed, mut parts) = (text.as_str(), Vec::new());
    let (mut depth, mut start, mut operator) = (0, 0, operators[0]);
    for (at, letter) in typed.char_indices() {
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        if depth == 0 && operators.contains(&letter) {
            let before = typed[start..at].trim_end();
            let doubled = typed[at + 1..].starts_with(letter) && operators[0] == '*';
            if !before.is_empty() && !before.ends_with(['e', 'E', '^', '*', '/']) && !doubled {
                parts.push((operator, text.slice(start..at).trim()));
                (start, operator) = (at + 1, letter);
            }
        }
    }
    parts.push((operator, text.skip(start).trim()));
    Ok(parts)
}

fn too_fine(text: Text) -> Error {
    text.error(format!("a fraction is limited to {MOST_DIGITS} digits below the line or after the point"))
}

fn sum(text: Text, depth: usize) -> Result<Fraction> {
    let checked = |value: Fraction| {
        if value.denominator().bit_len() > MOST_DIGITS * 10 / 3 {
            return Err(too_fine(text));
        }
        within_limit(value.numerator().clone()).map(|_| value).map_err(|error| text.locate(error))
    };
    let mut total = Fraction::ZERO;
    for (sign, term) in operands(bare(text), ['+', '-'])? {
        let mut product = if sign == '+' { Fraction::ONE } else { Fraction::NEG_ONE };
        for (operator, part) in operands(term, ['*', '/'])? {
            product = checked(match (operator, factor(part, depth)?) {
                ('*', value) => product * value,
                (_, value) if value.is_zero() => return Err(text.error(format!("`{text}` divides by zero"))),
                (_, value) => product / value,
            })?;
        }
        total = checked(total + product)?;
    }
    Ok(total)
}

fn factor(text: Text, depth: usize) -> Result<Fraction> {
    let (typed, inner) = (text.as_str(), |part: Text| sum(part.trim(), depth + 1));
    let unreadable =
        || text.error(format!("cannot read `{text}` as a number")).with_help("write 0.16, 4/25 or 16%");
    let quotient = |top, bottom| match (inner(top)?, inner(bottom)?) {
        (_, bottom) if bottom.is_zero() => Err(text.error(format!("`{text}` divides by zero"))),
        (top, bottom) => Ok(top / bottom),
    };
    if depth > MOST_DEPTH {
        return Err(text.error(format!("a fraction is limited to {MOST_DEPTH} levels of brackets")));
    }
    if let Some(front) = typed.strip_suffix("\\%").or(typed.strip_suffix('%')) {
        return Ok(inner(text.slice(0..front.len()))? / Fraction::from(100));
    }
    if let Some(rest) = typed.strip_prefix(['-', '+']) {
        return inner(text.skip(typed.len() - rest.len()))
            .map(|size| if typed.starts_with('-') { -size } else { size });
    }
    if let Some(inside) = text.inside_brackets().filter(|inside| !inside.as_str().contains(',')) {
        return inner(inside);
    }
    if let Some(list) =
        typed.strip_prefix("Fraction").and_then(|rest| text.skip(typed.len() - rest.len()).inside_brackets())
    {
        let [top, bottom] = list.split(&[','])?[..] else { return Err(unreadable()) };
        return quotient(top, bottom);
    }
    if ["\\frac{", "\\tfrac{", "\\dfrac{"].iter().any(|start| typed.starts_with(start)) {
        let (open, middle) = typed.find('{').zip(typed.find("}{")).ok_or_else(unreadable)?;
        return quotient(text.slice(open..middle + 1), text.skip(middle + 1));
    }
    let signs = [("½", 1, 2_u8), ("⅓", 1, 3), ("⅔", 2, 3), ("¼", 1, 4), ("¾", 3, 4), ("⅙", 1, 6)];
    if let Some(&(_, top, bottom)) = signs.iter().find(|sign| sign.0 == typed) {
        return Ok(Fraction::from_parts(top.into(), bottom.into()));
    }
    if let Some(at) = typed.find("^-") {
        let power = text.skip(at + 2).bounded("a negative exponent", 0, MOST_DIGITS as u64)?;
        let base = text.slice(0..at).bounded("the base of a negative power", 1, u64::MAX)?;
        return Ok(Fraction::from_parts(IBig::ONE, UBig::from(base).pow(power as usize)));
    }
    decimal(text)?.map_or_else(|| text.integer().map(Fraction::from).map_err(|_| unreadable()), Ok)
}

/// The value of digits with a point, a decimal comma or a negative exponent. Others are left to the integers.
fn decimal(text: Text) -> Result<Option<Fraction>> {
    let typed = text.as_str().replace('_', "");
    let (digits, exponent) = typed.split_once(['e', 'E']).unwrap_or((&typed, "0"));
    let (whole, part) = digits.split_once(['.', ',']).unwrap_or((digits, ""));
    let (all, plain) = (format!("{whole}{part}"), whole.len() == digits.len() && !exponent.starts_with('-'));
    let (Ok(exponent), false) = (exponent.parse::<i32>(), plain) else { return Ok(None) };
    if all.is_empty() || !all.bytes().all(|digit| digit.is_ascii_digit()) {
        return Ok(None);
    }
    if digits.contains(',') && part.len() == 3 && whole != "0" {
        let error = text.error(format!("`{text}` is ambiguous: the comma may mark thousands or decimals"));
        return Err(error.with_help(format!("write {all} or {whole}.{part}")));
    }
    let exponent = i64::from(exponent) - part.len() as i64;
    if all.len().max(exponent.unsigned_abs() as usize) > MOST_DIGITS + 1 {
        return Err(too_fine(text));
    }
    let scale = UBig::from(10_u8).pow(exponent.unsigned_abs() as usize);
    let value =
        |top: IBig| if exponent < 0 { Fraction::from_parts(top, scale) } else { (top * scale).into() };
    Ok(all.parse().ok().map(value))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;

    fn list(typed: &str) -> Result<String> {
        let values =
            Source::new(typed).with_files(&crate::Budget::new()).text().list(|item| item.fraction())?;
        Ok(values.iter().map(Fraction::to_string).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn every_spelling_is_the_same_fraction() {
        let spellings = "0.16; .160; 4/25; 16%; 16 %; 1.6e-1; 16E-02; 0,16; ０．１６; 1-21/25; 1 - 84%; 1/5*4/5; 2**2/5^2; \
            16*10^-2; (1+3)/25; -4/-25; $\\frac{4}{25}$; Fraction(4, 25); Fraction('0.16'); np.float64(0.16); \"0.16\"; 16\\%";
        for typed in spellings.split("; ") {
            assert_eq!(Source::new(typed).text().fraction().unwrap().to_string(), "4/25", "{typed}");
        }
    }

    #[test]
    fn what_is_wrong_or_ambiguous_is_named() {
        let deep = format!("{}1{}", "(".repeat(900), ")".repeat(900));
        for (typed, says) in [
            ("1/0", "by zero"),
            ("1,000", "ambiguous"),
            ("1 1/2", "cannot read"),
            ("", "cannot read"),
            ("nan", "cannot read"),
            ("1e-999999999", "300 digits"),
            ("1/3^9999", "300 digits"),
            (&deep, "levels"),
            (&"-".repeat(9999), "cannot read"),
        ] {
            let error = Source::new(typed).text().fraction().unwrap_err().to_string();
            assert!(error.contains(says), "{typed}: {error}");
        }
    }

    #[test]
    fn a_list_reads_however_it_is_typed_or_saved() {
        for typed in [
            "1/4,3/4,",
            "p = (¼, ¾)",
            "(p_0, p_1) = (.25, .75)",
            "[0.25 0.75]",
            "0,25; 0,75",
            "array([0.25, 0.75])",
            "'25%','75%'",
        ] {
            assert_eq!(list(typed).unwrap(), "1/4 3/4", "{typed}");
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        let saved = |content: &str| {
            std::fs::write(&file, content).unwrap();
            list(&format!("@{}", file.path().display()))
        };
        for content in ["p\r\n0.25\r\n\r\n0.75 # last", "a,b\n0.25,0.75\n,", "[0.25,\n 0.75]"] {
            assert_eq!(saved(content).unwrap(), "1/4 3/4", "{content}");
        }
        assert!(saved("0,0.25\n1,0.75").unwrap_err().to_string().contains("line 1"));
    }
}
