//! The verb `values`: a stretch of a game's sequence, or a box of its table.

mod filter;
mod layout;
mod picture;
mod summary;

use std::fmt;

use mexlab_core::{Claim, Datum, Facts, Result, Terms, UBig};
use mexlab_heaps::sum::Addition;
use mexlab_plot::Figure;

pub use layout::{Kind, Layout};

use self::{filter::Filter, picture::Picture, summary::Summary};
use crate::{
    Options, Report, Solution,
    flags::{BASE, FROM, Flag, METHOD, MODULUS, OUTCOMES, PLOT, POSITIONS, SUMMARY, TO},
    registry,
    ruleset::{Ruleset, Values},
};

pub(crate) const FLAGS: &[&Flag] = &[&FROM, &TO, &OUTCOMES, &POSITIONS, &SUMMARY, &MODULUS, &BASE, &PLOT];

/// The answer of [`values`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Listing {
    /// What the terms are and where they stand.
    pub layout: Layout,
    /// The terms in order; with `positions`, the positions that match; with `summary`, nothing.
    pub terms: Vec<Datum>,
    /// The claim, the summary and the picture.
    pub report: Report,
}

/// Lists the terms from `from` to `to`, both included. [`Stream`] does the same without holding them.
pub fn values(ruleset: &str, options: &Options) -> Result<Listing> {
    let stream = Stream::new(ruleset, options)?;
    let (terms, report) = stream.collect()?;
    Ok(Listing { layout: stream.layout, terms, report })
}

/// A checked request for terms, which hands them over in blocks.
pub struct Stream {
    game: Box<dyn Ruleset>,
    options: Options,
    layout: Layout,
    filter: Option<Filter>,
}

impl Stream {
    /// Checks the request. No term is computed yet.
    pub fn new(ruleset: &str, options: &Options) -> Result<Self> {
        match options.has(&SUMMARY) {
            true => options.refuse(&[&POSITIONS], "does not go with --summary, which only counts")?,
            false => options.refuse(&[&MODULUS, &BASE], "goes with --summary")?,
        }
        let mut filter = options.read(&POSITIONS, Filter::read)?;
        let mut options = options.clone();
        if filter.as_ref().is_some_and(Filter::is_outcome) {
            options = options.outcomes();
        }
        let game = registry::build(ruleset, "values", FLAGS, &options)?;
        // The heaps of value 0 are the P-positions, which are far cheaper to find.
        let normal = game.as_heap().is_some_and(|heap| heap.addition() == Addition::Xor);
        let zero = options.read(&POSITIONS, |typed| Ok(typed.as_str() == "0"))? == Some(true);
        if zero && (normal || options.has(&OUTCOMES)) {
            (filter, options) = (Some(Filter::losing()), options.outcomes());
        }
        let layout = lister(&*game)?.layout(&options)?;
        if layout.kind == Kind::GameValues {
            filter = options.read(&POSITIONS, |typed| Filter::of_game_value(typed, options.budget()))?;
        } else if layout.kind == Kind::Genera {
            filter = options.read(&POSITIONS, Filter::of_genus)?;
        }
        options
            .read(&POSITIONS, |typed| filter.iter().try_for_each(|filter| filter.check(&layout, typed)))?;
        Ok(Self { game, options, layout, filter })
    }

    /// What the terms are and where they stand.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The JSON key of what [`Stream::run`] hands over. A summary hands over nothing.
    pub fn key(&self) -> Option<&'static str> {
        match self.layout.kind {
            _ if self.options.has(&SUMMARY) => None,
            _ if self.filter.is_some() => Some("positions"),
            Kind::Pairs => Some("pairs"),
            _ => Some("values"),
        }
    }

    /// What is listed, in a few words.
    #[cfg(feature = "cli")]
    pub(crate) fn subject(&self) -> String {
        self.filter
            .as_ref()
            .map_or_else(|| self.layout.kind.plural(), |filter| format!("positions of {filter}"))
    }

    /// The ruleset with its conventions.
    pub(crate) fn title(&self) -> String {
        self.options.titled(&self.game)
    }

    /// The facts that are known before any term is.
    pub(crate) fn heading(&self) -> Facts {
        Facts::new()
            .with("ruleset", self.game.to_string())
            .and(self.options.conventions())
            .and(self.layout.facts())
    }

    /// Computes the terms and hands them to `sink` in order. An error from `sink` ends the work.
    pub fn run(&self, mut sink: impl FnMut(Terms) -> Result<()>) -> Result<Report> {
        let (lister, layout, options) = (lister(&*self.game)?, &self.layout, &self.options);
        let mut summary =
            options.has(&SUMMARY).then(|| Summary::new(layout, lister.grows(), options)).transpose()?;
        let mut picture = options.has(&PLOT).then(|| Picture::new(layout, self.period()));
        let (mut done, mut packed) = (0, Vec::new());
        let claim = lister.stream(layout, options, &mut |terms| {
            let terms = layout.conform(terms, &mut packed);
            picture.iter_mut().for_each(|picture| picture.add(done, terms));
            match (&mut summary, &self.filter) {
                (Some(summary), _) => summary.add(done, terms),
                (None, Some(filter)) => sink(Terms::Data(&filter.positions(layout, done, terms)))?,
                (None, None) => sink(terms)?,
            }
            done += terms.len() as u64;
            Ok(())
        });
        let claim = claim.or_else(|error| Claim::stopped(lister.method(layout), error))?;
        let title = self.title();
        let figure =
            summary.as_ref().filter(|_| picture.is_some()).and_then(|summary| summary.figure(&title, done));
        let mut facts = self.heading().and(summary.map(|summary| summary.facts(done)).unwrap_or_default());
        if done < layout.len() {
            facts = facts.with("reached", done.checked_sub(1).map(|last| layout.position(last)));
        }
        let (remarks, own_figure) = match lister.remarks(layout, options) {
            Err(error) if error.is_stop() => Default::default(),
            remarks => remarks?,
        };
        let figure = own_figure.or(figure).or_else(|| picture.map(|picture| picture.figure(&title, done)));
        Ok(Report { figure, ..Report::new(claim, facts.and(remarks)) })
    }

    pub(crate) fn collect(&self) -> Result<(Vec<Datum>, Report)> {
        let mut terms = Vec::new();
        let report = self.run(|block| {
            self.options.budget().check_memory(2 * (terms.len() + block.len()) * size_of::<Datum>())?;
            terms.extend((0..block.len()).map(|index| block.get(index)));
            Ok(())
        })?;
        Ok((terms, report))
    }

    /// The period at which to wrap a picture, if a moment's search finds one.
    fn period(&self) -> Option<UBig> {
        let moment = self.options.budget().at_most(std::time::Duration::from_millis(500));
        let dropped = [METHOD.name, PLOT.name, TO.name];
        let options = self.options.keeping(|name| !dropped.contains(&name)).within(moment);
        self.game.as_solve()?.solve(&options).ok()?.period().cloned()
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").field("layout", &self.layout).finish_non_exhaustive()
    }
}

fn lister(game: &dyn Ruleset) -> Result<&dyn Values> {
    game.as_values().ok_or_else(|| registry::unsupported(game, "values"))
}

/// The picture of a solved game: its preperiod and some periods, or a first stretch.
pub(crate) fn picture_of(
    game: &dyn Ruleset,
    solution: &Solution,
    options: &Options,
) -> Result<Option<Figure>> {
    let (Some(lister), Some(_)) = (game.as_values(), &solution.periodicity) else { return Ok(None) };
    let length =
        solution.preperiod().zip(solution.period()).map(|(preperiod, period)| preperiod + 6_u8 * period);
    let last = length.unwrap_or(1000_u32.into()).clamp(24_u32.into(), 250_000_u32.into()) - 1_u8;
    let options = options.keeping(|name| name != METHOD.name).to(last);
    let layout = lister.layout(&options)?;
    let (mut picture, mut done, mut packed) =
        (Picture::new(&layout, solution.period().cloned()), 0, Vec::new());
    let claim = lister.stream(&layout, &options, &mut |terms| {
        picture.add(done, layout.conform(terms, &mut packed));
        done += terms.len() as u64;
        Ok(())
    });
    claim.or_else(|error| Claim::stopped(lister.method(&layout), error))?;
    Ok(Some(picture.figure(&options.titled(&solution.ruleset), done)))
}
