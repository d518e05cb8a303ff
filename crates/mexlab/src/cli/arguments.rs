//! From the table of commands to a parser, and from the words typed to a request.

use std::{
    ffi::OsString,
    io::{self, IsTerminal, Write},
};

use clap::{Arg, ArgAction, ArgMatches, error::ErrorKind};
use clap_complete::Shell;
use mexlab_core::{Budget, Result};

use crate::{
    Options,
    catalogue::{self, Entry},
    commands::{self, Command},
    flags::{Flag, INTERACTIVE, METHOD, MISERE, OUTCOMES, style},
    report::WIDTH,
};

const JSON: Flag = Flag::switch("json", "Print the answer as one JSON object");
const QUIET: Flag = Flag::switch("quiet", "Show no progress");
const THREADS: Flag = Flag::valued("threads", "N", "Use N threads [default: all cores]");
const TIME_LIMIT: Flag =
    Flag::valued("time-limit", "TIME", "Such as 30s, 5m or none [default: 60s for a search]");
const MEMORY_LIMIT: Flag =
    Flag::valued("memory-limit", "SIZE", "Such as 500M or 4G [default: half the memory]");
const GLOBAL: [&Flag; 5] = [&JSON, &THREADS, &TIME_LIMIT, &MEMORY_LIMIT, &QUIET];

/// Put before a word that starts with a minus and is no flag, so that the parser takes it as it is.
/// No real argument can hold this character.
const SHIELD: char = '\0';
/// Stands for the spaces of an example until the help is laid out, so that none is wrapped.
const GLUE: &str = "\u{a0}";

/// The most games that a heading of the help names.
const MOST_NAMED: usize = 4;

/// What the user asked for.
pub(super) struct Request {
    pub command: String,
    pub operands: Vec<String>,
    pub options: Options,
    pub json: bool,
    pub quiet: bool,
    /// Zero for all cores.
    pub threads: usize,
}

/// The flags of a command, with those that only the terminal acts on.
fn flags_of(command: &Command) -> Vec<&'static Flag> {
    let mut flags = command.all_flags();
    flags.extend((command.name == "play").then_some(&INTERACTIVE));
    flags
}

fn flag_argument(flag: &Flag) -> Arg {
    let argument = Arg::new(flag.name).long(flag.name).help(flag.help);
    match flag.value {
        Some(value) => {
            argument.value_name(value).action(if flag.repeats { ArgAction::Append } else { ArgAction::Set })
        }
        None => argument.action(ArgAction::SetTrue),
    }
}

/// Where a flag stands in the help.
enum Section {
    Common,
    Picture,
    /// The games that take it.
    Games(Vec<&'static str>),
}

impl Section {
    fn rank(&self) -> u8 {
        match self {
            Self::Common => 0,
            Self::Picture => 1,
            Self::Games(_) => 2,
        }
    }

    fn heading(&self) -> Option<String> {
        match self {
            Self::Common => None,
            Self::Picture => Some("Options of --plot".to_owned()),
            Self::Games(names) if names.len() > MOST_NAMED => {
                Some(format!("Options of {} and others", names[..MOST_NAMED - 1].join(", ")))
            }
            Self::Games(names) => Some(format!("Options of {}", names.join(", "))),
        }
    }
}

fn section(flag: &Flag, command: &Command) -> Section {
    let takes = |entry: &&Entry| {
        entry.flags.iter().any(|own| own.name == flag.name && own.commands.contains(&command.name))
    };
    let games: Vec<&str> = catalogue::entries().filter(takes).map(|entry| entry.name).collect();
    let is_among = |flags: &[&Flag]| flags.iter().any(|own| own.name == flag.name);
    if is_among(command.flags) || is_among(&[&OUTCOMES, &MISERE, &METHOD]) {
        Section::Common
    } else if is_among(style::FLAGS) {
        Section::Picture
    } else if games.is_empty() {
        Section::Common
    } else {
        Section::Games(games)
    }
}

fn with_examples(parser: clap::Command, examples: &[&str]) -> clap::Command {
    let glued: Vec<String> = examples.iter().map(|example| example.replace(' ', GLUE)).collect();
    parser.after_help(format!("Examples:\n  {}", glued.join("\n  ")))
}

fn subcommand(command: &Command, word: &'static str) -> clap::Command {
    let operands = command.operands.iter().map(|&(name, help)| {
        let operand = Arg::new(name).value_name(name.trim_matches(['[', ']', '.'])).help(help);
        let operand = operand.required(!name.starts_with('['));
        if name.ends_with("...") { operand.action(ArgAction::Append).num_args(1..) } else { operand }
    });
    let parser = clap::Command::new(word).about(command.about).args(operands);
    let mut flags: Vec<_> =
        flags_of(command).into_iter().map(|flag| (section(flag, command), flag)).collect();
    flags.sort_by_key(|(section, _)| section.rank());
    let flags = flags.into_iter().map(|(section, flag)| match section.heading() {
        Some(heading) => flag_argument(flag).help_heading(heading),
        None => flag_argument(flag),
    });
    with_examples(parser.args(flags), command.examples)
}

fn parser() -> clap::Command {
    parser_of(commands::all())
}

/// Enough of the parser for these words. All of it would take as long to build as a small game takes to solve.
fn parser_for(typed: &[OsString]) -> clap::Command {
    let is_named =
        |command: &&Command| typed.get(1).and_then(|word| word.to_str()) == command.name.split(' ').next();
    if commands::all().any(|command| is_named(&command)) {
        parser_of(commands::all().filter(is_named))
    } else {
        parser()
    }
}

fn parser_of(commands: impl Iterator<Item = &'static Command>) -> clap::Command {
    let mut parser = clap::Command::new("mexlab")
        .bin_name("mexlab")
        .about("Solves subtraction games and their relatives, and says how each answer is known")
        .version(env!("CARGO_PKG_VERSION"))
        .max_term_width(WIDTH)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .args(GLOBAL.map(|flag| flag_argument(flag).global(true).help_heading("Options of every command")));
    for command in commands {
        let Some((group, word)) = command.name.split_once(' ') else {
            parser = parser.subcommand(subcommand(command, command.name));
            continue;
        };
        if parser.find_subcommand(group).is_none() {
            let about =
                commands::GROUP_ABOUT.iter().find(|(name, _)| *name == group).map_or("", |(_, about)| about);
            let new =
                clap::Command::new(group).about(about).subcommand_required(true).arg_required_else_help(true);
            parser = parser.subcommand(with_examples(new, &command.examples[..1]));
        }
        parser = parser.mut_subcommand(group, |group| group.subcommand(subcommand(command, word)));
    }
    let shell = Arg::new("SHELL").required(true).value_parser(clap::value_parser!(Shell)).help("Your shell");
    let completions =
        clap::Command::new("completions").about("Print a script of shell completions").arg(shell);
    let examples: Vec<&str> = commands::all().take(3).map(|command| command.examples[0]).collect();
    with_examples(parser.subcommand(with_examples(completions, &["mexlab completions bash"])), &examples)
}

/// Puts together a set that the shell has cut up: `2, 5, 7` at its spaces, or `{2,5,7}` into three words.
fn rejoined(mut words: Vec<OsString>) -> Vec<OsString> {
    let word =
        |at: usize| words.get(at).and_then(|word| word.to_str()).filter(|word| !word.starts_with("--"));
    let (Some(command @ ("solve" | "values" | "play" | "expand" | "quantum" | "survey")), Some(first)) =
        (word(1), word(2))
    else {
        return words;
    };
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let (mut set, mut end) = (first.to_owned(), 3);
    while let Some(next) = word(end) {
        let open = set.matches(['(', '[', '{']).count() > set.matches([')', ']', '}']).count();
        // After the ruleset of `play`, a number is a heap.
        let expanded = command != "play" && is_number(first) && is_number(next);
        if set.starts_with('@') || !(open || expanded || set.ends_with(',')) {
            break;
        }
        (set, end) = (format!("{set} {next}"), end + 1);
    }
    words.splice(2..end, [set.into()]);
    words
}

fn shielded(argument: OsString) -> OsString {
    match argument.to_str() {
        Some("-" | "-h" | "-V") | None => argument,
        Some(word) if word.starts_with('-') && !word.starts_with("--") => format!("{SHIELD}{word}").into(),
        Some(_) => argument,
    }
}

fn given<'a>(matches: &'a ArgMatches, id: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    matches.get_many::<String>(id).into_iter().flatten().map(|value| value.trim_start_matches(SHIELD))
}

fn options_of(matches: &ArgMatches, flags: &[&Flag]) -> Options {
    flags.iter().fold(Options::new(), |options, flag| match flag.value {
        Some(_) => given(matches, flag.name).fold(options, |options, value| options.with(flag.name, value)),
        None if matches.get_flag(flag.name) => options.switch(flag.name),
        None => options,
    })
}

/// The commands or the flags that may stand where an unknown one does, as a paragraph.
fn choices(fault: ErrorKind, typed: &[OsString]) -> Option<String> {
    let mut top = parser();
    top.build();
    let command =
        typed.iter().skip(1).fold(&top, |command, word| command.find_subcommand(word).unwrap_or(command));
    let (what, names): (_, Vec<String>) = match fault {
        ErrorKind::InvalidSubcommand => {
            ("commands", command.get_subcommands().map(|inner| inner.get_name().to_owned()).collect())
        }
        ErrorKind::UnknownArgument => (
            "flags",
            command.get_arguments().filter_map(|flag| Some(format!("--{}", flag.get_long()?))).collect(),
        ),
        _ => return None,
    };
    let layout = textwrap::Options::new(WIDTH).word_splitter(textwrap::WordSplitter::NoHyphenation);
    Some(textwrap::fill(&format!("The {what} are {}.", names.join(", ")), layout) + "\n\n")
}

/// The request; or the exit status, when help, a usage error or completions were all there was to print.
pub(super) fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Result<Request, u8>> {
    let typed = rejoined(arguments.into_iter().collect());
    let top = match parser_for(&typed).try_get_matches_from(typed.iter().cloned().map(shielded)) {
        Ok(matches) => matches,
        Err(usage) if usage.use_stderr() => {
            let text = usage.render().to_string().replace(SHIELD, "").replace(GLUE, " ");
            let choices = choices(usage.kind(), &typed).unwrap_or_default();
            write!(io::stderr(), "{}", text.replacen("Usage:", &format!("{choices}Usage:"), 1))?;
            return Ok(Err(super::BAD_INPUT));
        }
        Err(help) => {
            let coloured = cfg!(unix) && io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
            let text = if coloured { help.render().ansi().to_string() } else { help.render().to_string() };
            return Ok(Err(io::stdout().write_all(text.replace(GLUE, " ").as_bytes()).map(|()| 0)?));
        }
    };
    let (mut words, mut matches) = (Vec::new(), &top);
    while let Some((word, inner)) = matches.subcommand() {
        words.push(word);
        matches = inner;
    }
    let Some(command) = commands::all().find(|command| command.name == words.join(" ")) else {
        let mut script = Vec::new();
        for &shell in matches.get_many::<Shell>("SHELL").into_iter().flatten() {
            clap_complete::generate(shell, &mut parser(), "mexlab", &mut script);
        }
        return Ok(Err(io::stdout().write_all(&script).map(|()| 0)?));
    };

    let global = options_of(matches, &GLOBAL);
    let budget = Budget::parse(global.all(&TIME_LIMIT).last(), global.all(&MEMORY_LIMIT).last())?;
    Ok(Ok(Request {
        command: command.name.to_owned(),
        operands: command
            .operands
            .iter()
            .flat_map(|(name, _)| given(matches, name))
            .map(str::to_owned)
            .collect(),
        options: options_of(matches, &flags_of(command)).within(budget),
        json: global.has(&JSON),
        quiet: global.has(&QUIET),
        threads: global.read(&THREADS, |typed| typed.bounded("the number of threads", 1, 1024))?.unwrap_or(0)
            as usize,
    }))
}
