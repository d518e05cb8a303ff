//! All-but games.

use std::{cell::RefCell, fmt};

use mexlab_core::{Budget, Claim, Datum, Error, Facts, Known, Outcome, Result, Sink, Text, UBig};
use mexlab_heaps::{
    allbut::{self, Arithmetic},
    period::MAX_PATTERN,
    repeat::Repeat,
    stream,
    sum::{Addition, HeapGame, Judgement},
};

use super::{
    octal::{self, GENUS},
    tabled,
};
use crate::{
    Kind, Layout, Options, Solution, Verdict,
    flags::MISERE,
    play,
    registry::Entry,
    ruleset::{Play, Ruleset, Solve, Values, serves},
};

pub(super) const ENTRIES: &[Entry] = &[Entry {
    name: "allbut",
    form: "allbut(SET)",
    summary: "take any number of tokens but those in a set",
    rules: "Take any positive number of tokens that is not in the finite SET. The values repeat with a \
            constant added, the saltus. With an empty set this is Nim.",
    source: "Angela Siegel, Finite excluded subtraction sets, 2005; Sleator and Slusky, arXiv 1202.2986",
    methods: &[],
    examples: &["mexlab solve 'allbut(2,3,7)'", "mexlab play 'allbut(2,3,7)' 10^30 12"],
    flags: &[&MISERE, &GENUS],
    build: |arguments, options| {
        let forbidden = tabled::small_set(arguments.all(), "a forbidden move", 1_000_000_000)?;
        let table = allbut::AllBut::new(forbidden.into_iter().map(|take| take as usize).collect());
        Ok(Box::new(AllBut { table: table.into(), addition: tabled::addition(options) }))
    },
}];

struct AllBut {
    table: RefCell<allbut::AllBut>,
    addition: Addition,
}

fn claim() -> Claim {
    Claim::proved("window")
}

impl AllBut {
    /// The value of one heap in the chosen kind of play.
    fn value(&self, heap: &UBig, budget: &Budget) -> Result<UBig> {
        let value = self.table.borrow_mut().nim_value(heap, budget)?;
        Ok(allbut::value_of_sum(&[value], self.addition))
    }
}

impl fmt::Display for AllBut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "allbut({})", tabled::listed(self.table.borrow().forbidden().iter().copied()))
    }
}

impl Ruleset for AllBut {
    serves!(solve, values, heap, play);
}

impl Solve for AllBut {
    fn solve(&self, options: &Options) -> Result<Solution> {
        let Arithmetic { preperiod, period, saltus } =
            self.table.borrow_mut().solve(self.addition, options.budget())?;
        let shown =
            (0..(preperiod + period).min(MAX_PATTERN)).map(|heap| self.value(&heap.into(), options.budget()));
        let shown: Vec<UBig> = shown.collect::<Result<_>>()?;
        let periodicity = tabled::periodicity(Repeat { preperiod, period }, |heap| &shown[heap]);
        let details = Facts::new()
            .with("saltus", saltus)
            .shown_as(format!("{saltus}, added to the values in each period"));
        Ok(Solution::new(claim(), Some(periodicity), details))
    }
}

impl Values for AllBut {
    fn layout(&self, options: &Options) -> Result<Layout> {
        octal::layout(options)
    }

    fn method(&self, _: &Layout) -> &'static str {
        claim().method
    }

    fn stream(&self, layout: &Layout, options: &Options, sink: &mut Sink) -> Result<Claim> {
        let budget = options.budget();
        let last = tabled::last_heap(layout);
        self.table.borrow_mut().reach(Some(&last), budget)?;
        // No value is past its heap by more than 1, so these fit the compact form.
        if layout.kind != Kind::Genera && last < u32::MAX.into() {
            let value = |heap: &UBig| Ok(self.value(heap, budget)?.try_into().unwrap_or(u32::MAX));
            return stream::by_formula(&layout.first[0], layout.len(), budget, sink, value).map(|()| claim());
        }
        tabled::stream_data(layout, budget, sink, |heap| {
            Ok(match layout.kind {
                Kind::Genera => allbut::genus(&[self.table.borrow_mut().nim_value(heap, budget)?]).into(),
                Kind::Outcomes => Outcome::impartial(self.value(heap, budget)?.is_zero()).into(),
                _ => self.value(heap, budget)?.into(),
            })
        })?;
        Ok(claim())
    }
}

impl HeapGame for AllBut {
    fn options(&self, heap: &UBig, budget: &Budget) -> Result<Vec<Vec<UBig>>> {
        budget.admit(200.0 * heap.to_f64().value(), "the list of moves")?;
        let (table, heap) = (self.table.borrow(), usize::try_from(heap).unwrap_or(usize::MAX));
        let takes = (1..=heap).filter(|take| table.forbidden().binary_search(take).is_err());
        Ok(takes.map(|take| vec![(heap - take).into()]).collect())
    }

    fn nim_values(&self, heaps: &[UBig], budget: &Budget) -> Result<Known<Vec<u32>>> {
        let large =
            |_| Error::input("this nim-value is past 2^32").with_help("`play` takes heaps of any size");
        let values = heaps.iter().map(|heap| u32::try_from(self.value(heap, budget)?).map_err(large));
        Ok(claim().of(values.collect::<Result<_>>()?))
    }

    fn addition(&self) -> Addition {
        self.addition
    }
}

impl Play for AllBut {
    fn play(&self, position: &[Text], options: &Options) -> Result<Verdict> {
        let (heaps, budget, mut table) = (play::heaps(position)?, options.budget(), self.table.borrow_mut());
        let values: Vec<UBig> =
            heaps.iter().map(|heap| table.nim_value(heap, budget)).collect::<Result<_>>()?;
        let (value, moves) = (
            allbut::value_of_sum(&values, self.addition),
            table.winning_moves(&heaps, self.addition, budget)?,
        );
        // The values may be too large for a judgement, so they are added to its verdict.
        let judgement = Judgement { losing: value.is_zero(), value: None, heap_values: Vec::new(), moves };
        let details = Facts::new()
            .with(
                "heap_values",
                Datum::list(values.chunks(1).map(|own| allbut::value_of_sum(own, self.addition))),
            )
            .hidden_if(heaps.len() == 1)
            .with_some("genus", (self.addition == Addition::Misere).then(|| allbut::genus(&values)));
        Ok(Verdict {
            value: value.into(),
            details,
            ..play::of_judgement(Ok(claim().of(judgement)), &heaps, options)?
        })
    }
}
