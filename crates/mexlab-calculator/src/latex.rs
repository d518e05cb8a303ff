//! The calculator's notation as LaTeX mathematics, and back.

use mexlab_core::Source;

/// An expression as it was typed or pasted, in plain notation even if it came as LaTeX.
pub fn typed_source(typed: &str) -> Source {
    if typed.contains(['\\', '$']) { Source::new(&from_latex(typed)) } else { Source::new(typed) }
}

/// A value or position, as the calculator prints it, for LaTeX's mathematics mode.
pub fn to_latex(text: &str) -> String {
    let mut out = String::new();
    let mut rest = text;
    // The length of the run of such letters at the start of a text.
    let run = |text: &str, within: fn(char) -> bool| text.len() - text.trim_start_matches(within).len();
    let digits = |text: &str| run(text, |letter| letter.is_ascii_digit());
    // Inside the brackets of a ruleset, `^`, `*` and `v` are not game values.
    let mut depth = 0_usize;
    while let Some(letter) = rest.chars().next() {
        let word = &rest[..run(rest, |letter| letter.is_ascii_alphabetic())];
        let after_word = &rest[word.len()..];
        let (piece, length) = match letter {
            '0'..='9' => {
                let (top, after) = rest.split_at(digits(rest));
                match after.strip_prefix('/').map(|after| &after[..digits(after)]) {
                    Some(bottom) => (format!("\\frac{{{top}}}{{{bottom}}}"), top.len() + 1 + bottom.len()),
                    None => (top.to_owned(), top.len()),
                }
            }
            _ if rest.starts_with("let ") => (String::new(), 4),
            _ if word == "g" && digits(after_word) > 0 => {
                (format!("g_{{{}}}", &after_word[..digits(after_word)]), 1 + digits(after_word))
            }
            'v' if word == "v" => ("{\\downarrow}".to_owned(), 1),
            _ if !word.is_empty() => (format!("\\mathrm{{{word}}}"), word.len()),
            '^' if depth == 0 => ("{\\uparrow}".to_owned(), 1),
            '^' => ("\\hat{}".to_owned(), 1),
            '*' => ("{\\ast}".to_owned(), 1),
            '|' => match run(rest, |letter| letter == '|') {
                1 => ("\\mid ".to_owned(), 1),
                bars => (format!("\\mathrel{{{}}}", &rest[..bars]), bars),
            },
            ';' => (";\\allowbreak".to_owned(), 1),
            '{' | '}' | '$' | '&' | '#' | '%' | '_' => (format!("\\{letter}"), 1),
            '\\' | '~' => (format!("\\texttt{{\\char{}}}", letter as u32), 1),
            _ => (letter.to_string(), letter.len_utf8()),
        };
        let is_call =
            rest.len() < text.len() && text[..text.len() - rest.len()].ends_with(char::is_alphabetic);
        depth += usize::from(letter == '(' && (is_call || depth > 0));
        depth = depth.saturating_sub(usize::from(letter == ')'));
        out.push_str(&piece);
        rest = &rest[length..];
    }
    out
}

/// The commands of LaTeX with their plain notation. A command comes before any that it starts with.
const COMMANDS: [(&str, &str); 20] = [
    ("uparrow", "^"),
    ("Uparrow", "^^"),
    ("downarrow", "v"),
    ("Downarrow", "vv"),
    ("ast", "*"),
    ("star", "*"),
    ("mid", "|"),
    ("|", "||"),
    ("pm", "+-"),
    ("hat{}", "^"),
    ("{", "{"),
    ("}", "}"),
    ("allowbreak", ""),
    ("left", ""),
    ("right", ""),
    ("leq", "<="),
    ("geq", ">="),
    (",", " "),
    (";", " "),
    (" ", " "),
];

/// The plain notation for LaTeX such as [`to_latex`] writes. What is not understood stays, for the parser
/// to point at.
pub(crate) fn from_latex(text: &str) -> String {
    /// What stands in the braces at the start of `text`, and the text after them.
    fn argument(text: &str) -> Option<(&str, &str)> {
        let (inside, after) = text.strip_prefix('{')?.split_at(text.find(['}', '\\'])? - 1);
        Some((inside, after.strip_prefix('}')?))
    }
    /// The plain notation for the command at the start of `text`, and the text after it.
    fn command(text: &str) -> Option<(String, &str)> {
        let name = text.strip_prefix('\\')?;
        if let Some(after) = name.strip_prefix("frac").or(name.strip_prefix("tfrac")) {
            let (top, after) = argument(after)?;
            return argument(after).map(|(bottom, after)| (format!("{top}/{bottom}"), after));
        }
        if let Some(after) = name.strip_prefix("mathrm").or(name.strip_prefix("mathrel")) {
            return argument(after).map(|(inside, after)| (inside.to_owned(), after));
        }
        let (name, plain, after) =
            COMMANDS.iter().find_map(|(n, plain)| Some((n, plain, name.strip_prefix(n)?)))?;
        // As in TeX, the space that ends a command's name is no space. Between bars it still parts two runs.
        let spaced = name.ends_with(char::is_alphabetic) && *name != "mid";
        Some(((*plain).to_owned(), if spaced { after.trim_start() } else { after }))
    }
    let mut out = String::new();
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        let symbol = |(plain, _): &(String, &str)| ["^", "^^", "v", "vv", "*"].contains(&plain.as_str());
        let grouped = || {
            let (plain, after) = command(rest.strip_prefix('{')?).filter(symbol)?;
            Some((plain, after.strip_prefix('}')?))
        };
        let index = || argument(rest.strip_prefix('_')?).map(|(inside, after)| (inside.to_owned(), after));
        let plain =
            || (if letter == '$' { String::new() } else { letter.to_string() }, &rest[letter.len_utf8()..]);
        let (piece, after) = command(rest).or_else(grouped).or_else(index).unwrap_or_else(plain);
        out.push_str(&piece);
        rest = after;
    }
    out
}
