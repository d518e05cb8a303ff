//! Decimal literals: `1000000`, `1_000_000`, `1e6`, `2.5e6`, `5.0`.

use crate::{
    IBig, Result, Text, UBig,
    number::{MAX_DIGITS, past_limit},
};

/// Reads the literal at the start of `text`, and says how many bytes it takes.
pub(super) fn read(text: Text) -> Result<(IBig, usize)> {
    let bytes = text.as_str().as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let digits_end = |mut at: usize| {
        while is_digit(at) || bytes.get(at) == Some(&b'_') && is_digit(at + 1) {
            at += 1;
        }
        at
    };
    let digits = |from: usize, to: usize| text.as_str()[from..to].replace(['_', '.'], "");

    let whole_end = digits_end(0);
    let has_fraction = bytes.get(whole_end) == Some(&b'.') && is_digit(whole_end + 1);
    let mantissa_end = if has_fraction { digits_end(whole_end + 1) } else { whole_end };
    let exponent_start =
        mantissa_end + 1 + usize::from(matches!(bytes.get(mantissa_end + 1), Some(b'+' | b'-')));
    let has_exponent = matches!(bytes.get(mantissa_end), Some(b'e' | b'E')) && is_digit(exponent_start);
    let end = if has_exponent { digits_end(exponent_start) } else { mantissa_end };
    let literal = text.slice(0..end);

    let (mantissa, decimals) = (digits(0, mantissa_end), digits(whole_end, mantissa_end).len() as i64);
    let exponent = if has_exponent { digits(mantissa_end + 1, end).parse::<i32>() } else { Ok(0) };
    let shift = i64::from(exponent.map_err(|_| literal.locate(past_limit()))?) - decimals;
    if mantissa.len() as i64 + shift.max(0) > MAX_DIGITS as i64 {
        return Err(literal.locate(past_limit()));
    }
    if decimals == 3 && !has_exponent && !mantissa.starts_with('0') {
        let message = format!("`{literal}` is ambiguous: the point could mark decimals or thousands");
        return Err(literal.error(message).with_help("write a whole number with no point"));
    }
    let kept = (mantissa.len() as i64 + shift.min(0)).max(0) as usize;
    if mantissa[kept..].bytes().any(|digit| digit != b'0') {
        return Err(literal.error(format!("`{literal}` is not a whole number")));
    }
    let value = mantissa[..kept].parse().unwrap_or(UBig::ZERO) * UBig::from(10_u8).pow(shift.max(0) as usize);
    Ok((value.into(), end))
}
