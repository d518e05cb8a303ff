//! The catalogue of rulesets, and the way from a user's text to one of them.

use mexlab_core::{Arguments, Error, Result, Source, Text};

use crate::{
    Options,
    flags::Flag,
    games::{self, FAMILIES},
    ruleset::Ruleset,
};

/// One kind of ruleset in the catalogue.
pub(crate) struct Entry {
    /// The name that users type, in lower case.
    pub name: &'static str,
    /// How it is written, with its arguments.
    pub form: &'static str,
    /// A few words for the list of games.
    pub summary: &'static str,
    /// The rules, and whether they are reconstructed.
    pub rules: &'static str,
    /// The papers.
    pub source: &'static str,
    /// The names that `--method` takes, each with a few words.
    pub methods: &'static [(&'static str, &'static str)],
    /// Commands to paste. The tests run them.
    pub examples: &'static [&'static str],
    /// The flags that it takes beyond those of the verb.
    pub flags: &'static [&'static Flag],
    pub build: fn(Arguments, &Options) -> Result<Box<dyn Ruleset>>,
}

pub(crate) fn entries() -> impl Iterator<Item = &'static Entry> {
    FAMILIES.iter().copied().flatten()
}

pub(crate) fn find(name: Text) -> Result<&'static Entry> {
    let typed = name.as_str().to_lowercase().replace('_', "-");
    let typed = if typed == "subtraction" { "sub" } else { &typed };
    entries().find(|entry| entry.name == typed).ok_or_else(|| {
        let error = name.error(format!("unknown ruleset `{name}`"));
        if typed == "range" {
            return error.with_help("a range is written 1..9, with both ends included");
        }
        error.with_help("`mexlab games` lists them all").suggesting(typed, entries().map(|entry| entry.name))
    })
}

/// The entry that `text` names, and its arguments. Text that is no name is a bare set.
pub(crate) fn identify(text: Text<'_>) -> Result<(&'static Entry, Arguments<'_>)> {
    // An unclosed bracket would otherwise make a name look like a bad set.
    if !text.as_str().starts_with('@') {
        text.split(&[])?;
    }
    match text.as_call().filter(|_| !text.is_printed_list()) {
        // `sub(...)` means what its argument would mean bare.
        Some((name, Some(list))) if name.as_str().eq_ignore_ascii_case("sub") => {
            let arguments = Arguments::new(name, Some(list));
            if let Some((name, list)) = arguments.all().as_call().filter(|(name, _)| find(*name).is_ok()) {
                return Ok((find(name)?, Arguments::new(name, list)));
            }
            Ok((find(Source::new(games::bare_name(arguments.all())).text())?, arguments))
        }
        Some((name, list)) => Ok((find(name)?, Arguments::new(name, list))),
        None => Ok((find(Source::new(games::bare_name(text)).text())?, Arguments::bare(text))),
    }
}

/// The ruleset written `typed`, once the options are found fit for `command`, whose own flags are `own`.
pub(crate) fn build(
    typed: &str,
    command: &str,
    own: &[&Flag],
    options: &Options,
) -> Result<Box<dyn Ruleset>> {
    let source = Source::new(typed);
    if source.text().is_empty() {
        return Err(Error::input("the ruleset is missing").with_help("the empty set is written {}"));
    }
    let (entry, arguments) = identify(source.text()).map_err(|error| advised(error, typed))?;
    let brought = entry.flags.iter().filter(|flag| flag.commands.contains(&command));
    let known: Vec<&Flag> = own.iter().chain(brought).copied().collect();
    options.check(&known, &format!("`{command}` of the ruleset `{}`", entry.name))?;
    (entry.build)(arguments, options).map_err(|error| advised(error, typed))
}

/// Adds what was probably meant by a ruleset that could not be read.
fn advised(error: Error, typed: &str) -> Error {
    let code = typed.strip_prefix(['0', '4']).unwrap_or(typed).strip_prefix('.');
    if error.place().is_none_or(|place| place.flag.is_some()) {
        error
    } else if std::path::Path::new(typed).is_file() {
        error.with_help(format!("to read the moves from a file, write @{typed}"))
    } else if code.is_some_and(|code| code.chars().all(|digit| digit.is_digit(8))) {
        error.with_help(format!("an octal game is written 'octal({typed})'"))
    } else {
        error
    }
}

/// The refusal of a verb that `ruleset` cannot serve.
pub(crate) fn unsupported(ruleset: &dyn Ruleset, verb: &str) -> Error {
    let verbs = [
        ("`solve`", ruleset.as_solve().is_some()),
        ("`values`", ruleset.as_values().is_some()),
        ("`play`", ruleset.as_play().is_some() || ruleset.as_heap().is_some()),
    ];
    let served: Vec<&str> = verbs.iter().filter(|(_, served)| *served).map(|(verb, _)| *verb).collect();
    Error::input(format!("{ruleset} has no `{verb}`"))
        .with_help(format!("it serves {}", served.join(" and ")))
}
