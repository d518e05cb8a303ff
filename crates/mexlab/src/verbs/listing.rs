//! `values`: the terms go by once, and are passed on, sifted or counted, and perhaps drawn.

use mexlab_core::{
    Budget, Claim, Facts, Kind, Layout, Result, Sink, Terms, UBig,
    summary::{Breakdown, Summary},
};
use mexlab_plot::{Picture, summary_figure};

use super::Filter;
use crate::{
    adapters::Remarks,
    report::{Label, Report},
};

/// Which terms to compute, and what to make of them.
pub(crate) struct Selection {
    pub layout: Layout,
    pub selected: Selected,
    pub plot: bool,
    /// Whether a summary should fit exponents.
    pub grows: bool,
}

pub(crate) enum Selected {
    All,
    /// The positions at which one term stands.
    Positions(Filter),
    /// Only counts.
    Summary(Breakdown),
}

impl Selection {
    /// The JSON key of what is handed over. A summary hands over nothing.
    pub fn key(&self) -> Option<&'static str> {
        match self.selected {
            Selected::Summary(_) => None,
            Selected::Positions(_) => Some("positions"),
            Selected::All if self.layout.kind == Kind::Pairs => Some("pairs"),
            Selected::All => Some("values"),
        }
    }

    /// The facts that are known before any term is.
    pub fn heading(&self, label: &Label) -> Facts {
        Facts::new().with("ruleset", label.name.clone()).and(label.conventions()).and(self.layout.facts())
    }

    /// How many terms to take between two looks at the budget. A solver does not know what its terms cost here:
    /// to write out a heap, or to find its digits, takes about the square of its length.
    fn block_length(&self) -> usize {
        let words = self.layout.first.iter().map(|heap| heap.as_words().len()).max().unwrap_or(0);
        match self.selected {
            Selected::Summary(Breakdown { modulus: None, base: None }) => usize::MAX,
            _ if words <= 2 => usize::MAX,
            _ => ((1 << 20) / (words * words)).max(1),
        }
    }

    /// Has `list` compute the terms, and hands what is selected to `sink`. A picture is wrapped at `period`.
    pub fn run(
        &self,
        label: &Label,
        period: Option<UBig>,
        budget: &Budget,
        list: impl FnOnce(&mut Sink, &mut Remarks) -> Result<Claim>,
        mut sink: impl FnMut(Terms) -> Result<()>,
    ) -> Result<Report> {
        let layout = &self.layout;
        let mut summary = match &self.selected {
            Selected::Summary(breakdown) => Some(Summary::new(layout, self.grows, breakdown)?),
            _ => None,
        };
        let mut picture = self.plot.then(|| Picture::new(layout, period));
        let mut remarks = Remarks::default();
        let mut packed = Vec::new();
        let mut done = 0;
        let mut take_block = |terms: Terms| {
            picture.iter_mut().for_each(|picture| picture.add(done, terms));
            match &self.selected {
                Selected::All => sink(terms)?,
                Selected::Positions(filter) => sink(Terms::Data(&filter.positions(layout, done, terms)))?,
                Selected::Summary(_) => summary.iter_mut().for_each(|summary| summary.add(done, terms)),
            }
            done += terms.len() as u64;
            Ok(())
        };
        let most = self.block_length();
        let mut take = |terms: Terms| {
            let mut is_first = true;
            layout.conform(terms, &mut packed).in_blocks(most, |block| {
                if !std::mem::take(&mut is_first) {
                    budget.check()?;
                }
                take_block(block)
            })
        };
        let claim = list(&mut take, &mut remarks).or_else(|error| Claim::stopped("table", error))?;

        let mut facts =
            self.heading(label).and(summary.as_ref().map(|summary| summary.facts(done)).unwrap_or_default());
        if done < layout.count() {
            facts = facts.with("reached", done.checked_sub(1).map(|last| layout.position(last)));
        }
        let title = label.title();
        let drawn = |picture: Picture| {
            summary
                .and_then(|summary| summary_figure(&summary, &title, done))
                .unwrap_or_else(|| picture.figure(&title, done))
        };
        let figure = remarks.figure.or_else(|| picture.map(drawn));
        Ok(Report { figure, ..Report::new(claim, facts.and(remarks.facts)) })
    }
}
