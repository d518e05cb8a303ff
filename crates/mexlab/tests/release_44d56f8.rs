//! A program written against the release 44d56f8, which uses all of its public Rust interface.
//!
//! It stands for the programs of users, so it is never edited to suit a change: if it stops compiling or
//! passing, the change breaks a promise. Types are spelt out so that a changed type is caught too.

use std::{
    borrow::Cow,
    cmp::Ordering,
    fmt::{Debug, Display},
    hash::Hash,
    io,
    ops::Range,
    panic::{RefUnwindSafe, UnwindSafe},
    str::FromStr,
    sync::{Arc, Mutex},
    time::Duration,
};

use mexlab::{
    Budget, Claim, Dag, Datum, Error, ErrorKind, Fact, Facts, Figure, IBig, Impartial, Kind, Layout, Listing,
    MisereSolver, Moves, Options, Outcome, Partizan, PartizanSolver, Periodicity, Place, Player, Progress,
    Report, Result, Solution, Solver, Status, Stream, Successors, Survey, Terms, UBig, Value, Verdict,
};

/// Compiles only if each of the types has all of the traits.
macro_rules! implement {
    ($($type:ty),+ => $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        $(check::<$type>();)+
    }};
}

#[allow(dead_code, reason = "it need only compile")]
fn types_keep_their_traits() {
    implement!(Claim, Dag, Datum, Error, ErrorKind, Fact, Facts, Figure, Kind, Layout, Listing, Moves, Outcome,
        Periodicity, Place, Player, Progress, Report, Solution, Status, Successors<u32>, Terms, Verdict
        => Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
    implement!(Budget, Options, Value => Clone + Debug + Send + Sync + Unpin);
    implement!(Solver<Kayles>, MisereSolver<Kayles>, PartizanSolver<Uneven> => Send + Sync + Unpin);
    implement!(Survey => Debug + Send + Sync + Unpin);
    implement!(Stream => Debug + Unpin);

    implement!(ErrorKind, Kind, Outcome, Player, Progress, Status, Terms => Copy);
    implement!(Datum, Fact, Facts, Figure, Listing, Moves, Report, Solution, Verdict => PartialEq);
    implement!(Claim, ErrorKind, Kind, Layout, Periodicity, Place => Eq);
    implement!(Outcome, Player, Status, Value => Eq + Hash);
    implement!(Status => Ord);
    implement!(Budget, Dag, Facts, Options, Periodicity, Successors<Kayles> => Default);
    implement!(Datum, Error, Outcome, Report, Status, Value => Display);
    implement!(Error => std::error::Error + From<io::Error> + 'static);
    implement!(Value => FromStr<Err = Error>);
    implement!(Facts => FromIterator<Fact>);
    implement!(Report => From<Solution> + From<Verdict>);
    implement!(bool, u8, u16, u32, u64, u128, usize, i32, i64, i128, UBig, IBig, f64, char, &str, String, Facts,
        Outcome, Option<u32>, Vec<u32> => Into<Datum>);
    implement!(&Kayles => Impartial<Position = u32>);
}

/// Both traits serve as objects.
#[allow(dead_code, reason = "it need only compile")]
type Objects = (Box<dyn Impartial<Position = u32>>, Box<dyn Partizan<Position = u32>>);

fn big(number: u32) -> UBig {
    UBig::from(number)
}

#[test]
fn solve() -> Result<()> {
    let solution: Solution = mexlab::solve("2,4,7", &Options::new())?;
    let found: [Option<&UBig>; 2] = [solution.preperiod(), solution.period()];
    assert_eq!(found, [Some(&big(8)), Some(&big(3))]);

    let Solution { ruleset, claim, periodicity, details, figure, .. } = solution.clone();
    let _: (&String, &Facts, &Option<Figure>) = (&ruleset, &details, &figure);
    assert_eq!((ruleset.as_str(), figure), ("{2,4,7}", None));
    assert_eq!(details.get("max"), Some(&Datum::from(3_u32)));

    let Periodicity { preperiod, period, pattern, .. } = periodicity.unwrap();
    assert_eq!((preperiod, period), (Some(big(8)), Some(big(3))));
    assert_eq!(pattern, Some("00112203(102)".to_owned()));

    let Claim { status, method, note, .. } = claim;
    let _: (&'static str, Option<String>) = (method, note);
    assert_eq!(status, Status::Proved);
    assert_eq!(Report::from(solution).get("period"), Some(&Datum::from(3_u32)));

    let outcomes = mexlab::solve("2,4,7", &Options::default().outcomes())?;
    assert_eq!(outcomes.preperiod(), Some(&big(4)));
    Ok(())
}

#[test]
fn play() -> Result<()> {
    let verdict: Verdict = mexlab::play("2,3", [4], &Options::new())?;
    let Verdict { ruleset, position, claim, outcome, value, moves, all_moves, details, .. } = verdict.clone();
    let _: (&String, &Claim, &Facts) = (&ruleset, &claim, &details);
    assert_eq!((position, value), (Datum::from(vec![4_u32]), Datum::from(2_u32)));
    assert_eq!((outcome, all_moves), (Some(Outcome::N), true));
    assert_eq!(moves, Moves::Impartial(vec![vec![1_u32].into()]));
    assert_ne!(moves, Moves::Unknown);
    assert_eq!(Report::from(verdict).get("outcome"), Some(&Outcome::N.into()));

    let partizan = mexlab::play::<&str>("1,2:1,3", vec!["3"], &Options::new())?;
    let expected = Moves::Partizan { left: vec![vec![2_u32].into()], right: vec![vec![0_u32].into()] };
    assert_eq!(partizan.moves, expected);
    assert_eq!(mexlab::play("1..3", [1, 1], &Options::new().misere())?.outcome, Some(Outcome::N));
    Ok(())
}

#[test]
fn values() -> Result<()> {
    let Listing { layout, terms, report, .. } = mexlab::values("squares", &Options::new().from(2).to("4"))?;
    assert_eq!(terms, [0_u32, 1, 2].map(Datum::from).to_vec());
    assert_eq!(report.claim.status, Status::Proved);
    assert_eq!(layout.position(1), Datum::from(3_u32));
    let Layout { kind, first, shape, .. } = layout;
    assert_eq!((kind, first, shape), (Kind::NimValues, vec![big(2)], vec![3_u64]));

    let kind = |ruleset, options: Options| mexlab::values(ruleset, &options.to(3)).map(|all| all.layout.kind);
    assert_eq!(kind("1,2", Options::new().outcomes())?, Kind::Outcomes);
    assert_eq!(kind("cumulative(2,3)", Options::new())?, Kind::Scores);
    assert_eq!(kind("1:2", Options::new())?, Kind::GameValues);
    assert_eq!(kind("kayles", Options::new().switch("genus"))?, Kind::Genera);
    assert_eq!(kind("wythoff", Options::new().switch("--pairs"))?, Kind::Pairs);
    Ok(())
}

#[test]
fn stream() -> Result<()> {
    let stream: Stream = Stream::new("1", &Options::new().to(4))?;
    let (layout, key): (&Layout, Option<&'static str>) = (stream.layout(), stream.key());
    assert_eq!((layout.kind, key), (Kind::NimValues, Some("values")));
    let mut seen: Vec<Datum> = Vec::new();
    let report: Report = stream.run(|terms: Terms| {
        seen.extend((0..terms.len()).map(|index| terms.get(index)));
        Ok(())
    })?;
    assert_eq!((seen, report.passed), ([0_u32, 1, 0, 1, 0].map(Datum::from).to_vec(), true));

    let mut losing: Vec<usize> = Vec::new();
    Terms::Losing(&[0b101_u64], 3_usize).for_each_losing(|index| losing.push(index));
    assert_eq!(losing, [0, 2]);
    assert_eq!(Terms::Nimbers(&[7_u32]).get(0), Datum::from(7_u32));
    assert!(Terms::Data(&[] as &[Datum]).is_empty());
    Ok(())
}

#[test]
fn reports_and_facts() -> Result<()> {
    let report: Report = mexlab::run("solve", &["2,5,7"], &Options::new())?;
    let lines: Vec<(String, String)> = report.lines();
    assert!(lines.contains(&("period".to_owned(), "22".to_owned())));
    assert!(report.to_string().contains("22"));
    let all: Facts = report.all_facts();
    assert_eq!(serde_json::to_value(&all).unwrap()["status"], "proved");

    let Report { claim, facts, passed, figure, document, .. } = report;
    let _: (&Claim, &Option<String>) = (&claim, &document);
    assert_eq!((passed, figure, document), (true, None, None));
    let period: &Datum = facts.get("period").unwrap();
    assert_eq!(period.as_integer(), Some(&IBig::from(22)));
    assert_eq!(serde_json::to_string(period).unwrap(), "22");
    let Fact { key, datum, .. } = facts.iter().next().unwrap().clone();
    let key: Cow<'static, str> = key;
    assert_eq!((&*key, datum.as_str()), ("ruleset", Some("{2,5,7}")));
    assert_eq!(facts.iter().cloned().collect::<Facts>(), facts);

    let list = Datum::List(vec![
        Datum::Null,
        Datum::Bool(true),
        Datum::Integer(IBig::from(-1)),
        Datum::Real(0.5_f64),
        Datum::Text("a".to_owned()),
        Datum::Fraction("1/2".to_owned()),
        Datum::Game("*".to_owned()),
        Datum::Record(Facts::default()),
    ]);
    assert_eq!(serde_json::to_string(&list).unwrap(), r#"[null,true,-1,0.5,"a","1/2","*",{}]"#);
    let items: &[Datum] = list.as_list().unwrap();
    assert_eq!(items[7].as_record(), Some(&Facts::default()));

    let commands: Vec<Facts> = mexlab::describe_commands();
    let solve = commands.iter().find(|command| command.get("name") == Some(&"solve".into())).unwrap();
    assert!(["about", "operands", "flags", "examples"].iter().all(|key| solve.get(key).is_some()));
    let flag = solve.get("flags").unwrap().as_list().unwrap()[0].as_record().unwrap();
    assert!(["name", "value", "help", "repeats"].iter().all(|key| flag.get(key).is_some()));
    Ok(())
}

#[test]
fn outcomes_and_statuses() {
    // These two are exhaustive, so a program may match them without a wildcard.
    let letter = |outcome| match outcome {
        Outcome::P => "P",
        Outcome::N => "N",
        Outcome::L => "L",
        Outcome::R => "R",
    };
    let other = |player| match player {
        Player::Left => Player::Right,
        Player::Right => Player::Left,
    };
    assert_eq!(Outcome::L.to_string(), letter(Outcome::L));
    assert_eq!(Player::Left.opponent(), other(Player::Left));
    assert!(Outcome::R.won_by(Player::Right) && !Outcome::P.won_by(Player::Left));

    let statuses = [Status::Proved, Status::Formula, Status::Observed, Status::Estimated, Status::Unknown];
    assert!(statuses.is_sorted());
    assert_eq!(
        statuses.map(|status| status.to_string()).join(" "),
        "proved formula observed estimated unknown"
    );
}

#[test]
fn errors() {
    let refused: Result<Solution, Error> = mexlab::solve("2,x5", &Options::new());
    let error = refused.unwrap_err();
    assert_eq!((error.kind(), error.is_stop()), (ErrorKind::Input, false));
    let Place { file, flag, line, excerpt, span, .. } = error.place().unwrap().clone();
    let _: (&Option<String>, &Option<&'static str>, &usize, &Range<usize>) = (&file, &flag, &line, &span);
    let excerpt: String = excerpt;
    assert_eq!((file, flag, &excerpt[span]), (None, None, "x5"));

    let own = Error::input("bad").with_help(String::from("mend it"));
    assert_eq!((own.to_string().as_str(), own.help()), ("bad", Some("mend it")));
    assert_eq!(Error::budget("spent").kind(), ErrorKind::Budget);
    assert!(Error::new(ErrorKind::Interrupted, "stopped").is_stop());
    assert_eq!(Error::from(io::Error::other("disk")).kind(), ErrorKind::Io);
    assert_eq!(Error::from(io::Error::from(io::ErrorKind::BrokenPipe)).kind(), ErrorKind::ClosedPipe);
    assert!(mexlab::solve("1", &Options::new().with("no-such-flag", 1)).is_err());
}

#[test]
fn budgets() -> Result<()> {
    let small = Budget::new().with_memory_limit(1 << 20);
    assert_eq!(small.memory_limit(), 1_u64 << 20);
    assert!(small.check_memory(1_usize).is_ok() && small.check_memory(1 << 30).is_err());
    assert_eq!(Budget::parse(None, Some("1G"))?.memory_limit(), 1 << 30);
    assert!(Budget::parse(Some("0s"), None)?.check().is_err());

    let spent = Options::new().outcomes().within(Budget::default().with_time_limit(Duration::ZERO));
    assert_eq!(mexlab::solve("5,40,151,186,191", &spent)?.claim.status, Status::Unknown);

    // The observer stops a search that would not end.
    let stopper = Arc::new(Mutex::new(Budget::new()));
    let shared = Arc::clone(&stopper);
    let watched = Budget::new().with_progress(move |progress: Progress| {
        let Progress { unit, done, total, .. } = progress;
        let _: (&str, u64, Option<u64>) = (unit, done, total);
        shared.lock().unwrap().interrupt();
    });
    *stopper.lock().unwrap() = watched.clone();
    let options = Options::new().outcomes().within(watched);
    assert_eq!(mexlab::solve("5,40,151,186,191", &options)?.claim.status, Status::Unknown);
    let budget: &Budget = options.budget();
    assert!(budget.is_interrupted());
    Ok(())
}

#[test]
fn figures() -> Result<()> {
    let figure: Figure = mexlab::solve("2,3", &Options::new().plot())?.figure.unwrap();
    let (svg, png): (String, Vec<u8>) = (figure.to_svg()?, figure.to_png()?);
    assert!(svg.contains("<svg") && png.starts_with(b"\x89PNG"));
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("game.svg");
    figure.save(&path)?;
    assert_eq!(std::fs::read_to_string(path)?, svg);
    Ok(())
}

#[test]
fn game_values() -> Result<()> {
    let budget = Budget::new();
    let report: Report = mexlab::eval("{3||2*|1*}", &Options::new())?;
    assert_eq!(report.get("mean"), Some(&Datum::Fraction("9/4".into())));

    let (zero, star): (Value, Value) = ("0".parse()?, Value::parse("sub(1)[1]", &budget)?);
    let up = Value::from_options(std::slice::from_ref(&zero), std::slice::from_ref(&star), &budget)?;
    assert_eq!((up.to_string(), up.latex()), ("^".to_owned(), "{\\uparrow}".to_owned()));
    assert_eq!(up.outcome(), Outcome::L);
    assert_eq!(up.plus(&star, &budget)?, Value::from_str("^*")?);
    assert_eq!(zero.minus(&up, &budget)?, up.negative(&budget)?);
    assert_eq!((up.compare(&zero, &budget)?, up.compare(&star, &budget)?), (Some(Ordering::Greater), None));
    assert_eq!(up.options(Player::Right, &budget)?, vec![star]);
    assert_eq!(up.report(&Options::new())?.get("atomic_weight"), Some(&Datum::Game("1".into())));
    Ok(())
}

#[test]
fn surveys() -> Result<()> {
    let family = Options::new().with("max", 10);
    let checked: Report = mexlab::survey("a,b", &family.clone().with("check", "period == a+b"))?;
    assert_eq!((checked.passed, checked.get("counterexamples")), (false, Some(&7_u32.into())));

    let folder = tempfile::tempdir()?;
    let keeper: Survey = Survey::new("a,b", &family.clone().with("out", folder.path().display()))?;
    let mut worker = Survey::new("a,b", &family)?;
    let (manifest, missing): (String, Vec<u64>) = (keeper.manifest()?, keeper.missing_parts()?);
    assert!(!missing.is_empty());
    for part in missing {
        let bytes: Vec<u8> = worker.solve_part(&manifest, part)?;
        keeper.add_part(part, &bytes)?;
    }
    assert!(keeper.missing_parts()?.is_empty());
    assert_eq!(keeper.run()?.get("rulesets"), Some(&45_u32.into()));
    Ok(())
}

/// Knock down one pin or two neighbours from a row.
struct Kayles;

impl Impartial for Kayles {
    type Position = u32;

    fn options(&self, &pins: &u32, to: &mut Successors<u32>) -> Result<()> {
        for rest in (1..=pins.min(2)).map(|taken| pins - taken) {
            to.push(rest);
            (1..=rest / 2).for_each(|left| to.push_sum([left, rest - left]));
        }
        Ok(())
    }

    fn canonical(&self, pins: u32) -> u32 {
        pins
    }

    fn shortcut(&self, &pins: &u32) -> Option<u32> {
        (pins <= 3).then_some(pins)
    }
}

/// Left takes one token and Right takes two.
struct Uneven;

impl Partizan for Uneven {
    type Position = u32;

    fn options(&self, heap: &u32, mover: Player, to: &mut Successors<u32>) -> Result<()> {
        let taken = if mover == Player::Left { 1 } else { 2 };
        heap.checked_sub(taken).into_iter().for_each(|rest| to.push(rest));
        Ok(())
    }

    fn canonical(&self, heap: u32) -> u32 {
        heap
    }
}

/// A game that keeps the default methods, and can be neither sent nor shared between threads, nor can its positions.
struct Local<'a>(&'a std::cell::Cell<u32>);

impl Impartial for Local<'_> {
    type Position = std::rc::Rc<u32>;

    fn options(&self, heap: &Self::Position, to: &mut Successors<Self::Position>) -> Result<()> {
        self.0.set(self.0.get() + 1);
        (0..**heap).for_each(|smaller| to.push(smaller.into()));
        Ok(())
    }
}

impl Partizan for Local<'_> {
    type Position = std::rc::Rc<u32>;

    fn options(&self, heap: &Self::Position, _: Player, to: &mut Successors<Self::Position>) -> Result<()> {
        Impartial::options(self, heap, to)
    }
}

#[test]
fn impartial_games_of_ones_own() -> Result<()> {
    let budget = Budget::new();
    let mut solver: Solver<Kayles> = Solver::new(Kayles, &budget);
    solver.set_budget(&budget);
    assert_eq!(solver.nim_value(&[5])?, 4_u32);
    assert_eq!(solver.outcome(&[1, 4])?, Outcome::P);
    assert!(solver.has_value(&[5, 1], 5)?);
    let moves: Vec<(usize, Vec<u32>)> = solver.winning_moves(&[5])?;
    assert_eq!(moves, [(0, vec![2, 2])]);
    let (game, searched): (&Kayles, usize) = (solver.game(), solver.searched());
    assert!(searched > 0);
    assert_eq!(MisereSolver::new(game, &budget).outcome(&[1, 1])?, Outcome::N);

    let calls = std::cell::Cell::new(0);
    assert_eq!(Solver::new(Local(&calls), &budget).nim_value(&[3.into()])?, 3);
    assert_eq!(MisereSolver::new(Local(&calls), &budget).outcome(&[1.into()])?, Outcome::P);
    assert_eq!(PartizanSolver::new(Local(&calls), &budget).outcome(&[1.into()])?, Outcome::N);
    Ok(())
}

#[test]
fn partizan_games_of_ones_own() -> Result<()> {
    let mut solver: PartizanSolver<Uneven> = PartizanSolver::new(Uneven, &Budget::new());
    assert!(solver.wins(&[1], Player::Left)?);
    assert_eq!(solver.outcome(&[3])?, Outcome::P);
    assert_eq!(Value::of(&mut solver, &[2])?, "{1|0}".parse()?);
    Ok(())
}

#[test]
fn graphs_of_games() -> Result<()> {
    let budget = Budget::new();
    let dag: Dag = Dag::of(&Kayles, &[3], &budget)?;
    let birthdays: Vec<u32> = dag.fold(|options: &[u32]| options.last().map_or(0, |latest| latest + 1));
    assert_eq!(birthdays[dag.position_count() - 1], 3);

    let countdown = |&heap: &u8, to: &mut Successors<u8>| {
        heap.checked_sub(1).into_iter().for_each(|smaller| to.push(smaller));
        Ok(())
    };
    let (path, positions): (Dag, Vec<u8>) = Dag::explore([2], countdown, &budget)?;
    let options: &[u32] = path.options(2);
    assert_eq!((positions, options), (vec![0, 1, 2], &[1][..]));
    Ok(())
}
