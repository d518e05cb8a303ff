//! Misère take-and-break games: a table while the heaps are tame, and a search of sums after that.

use mexlab_core::{Budget, Error, Result, UBig};
use rustc_hash::FxHashMap;

use super::TakeAndBreak;
use crate::{
    genus::{Genus, Tame},
    period::Cycle,
    table::{Growing, goal},
};

/// A sum as its sorted heaps, without those that play as Nim heaps of 0 or 1.
type Sum = Box<[u32]>;

/// What a tame heap equals in every misère sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Likeness {
    EmptyHeap,
    OneToken,
    Neither,
}

impl Likeness {
    fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Neither, _) | (_, Self::Neither) => Self::Neither,
            _ if self == other => Self::EmptyHeap,
            _ => Self::OneToken,
        }
    }

    /// A game is like a Nim heap of 1 if it has options and all are like 0, and like 0 if all are like 1.
    fn of_options(options: &[Self]) -> Self {
        if options.iter().all(|&option| option == Self::OneToken) {
            Self::EmptyHeap
        } else if options.iter().all(|&option| option == Self::EmptyHeap) {
            Self::OneToken
        } else {
            Self::Neither
        }
    }
}

/// The genus of any sum of heaps of one game.
#[derive(Clone, Debug)]
pub struct MisereTable {
    rules: TakeAndBreak,
    /// The heaps from 0, as far as they are tame and have been looked at.
    tame: Growing<Tame>,
    /// What each of those is like.
    likenesses: Vec<Likeness>,
    wild: bool,
    /// Searched sums, each as a place in `genera`. Places 2k and 2k + 1 differ by a Nim heap of 1.
    sums: FxHashMap<Sum, u32>,
    genera: Vec<Genus>,
    places: FxHashMap<Genus, u32>,
    bytes: usize,
}

impl MisereTable {
    /// A table with nothing computed yet.
    pub fn new(rules: &TakeAndBreak) -> Self {
        Self {
            rules: rules.clone(),
            tame: Growing::new(rules.proof()),
            likenesses: Vec::new(),
            wild: false,
            sums: FxHashMap::default(),
            genera: Vec::new(),
            places: FxHashMap::default(),
            bytes: 0,
        }
    }

    /// The heaps from 0 that are known to be tame.
    pub fn tame(&self) -> &[Tame] {
        self.tame.terms()
    }

    /// The least wild heap, if it has been reached.
    pub fn first_wild(&self) -> Option<usize> {
        self.wild.then_some(self.tame().len())
    }

    /// The period of the genus, once every heap is proved tame.
    pub fn repeat(&self) -> Option<Cycle<usize>> {
        self.tame.cycle()
    }

    /// Extends the tame heaps to `heap` or, with no heap, without end. A period or a wild heap ends it.
    pub fn reach(&mut self, heap: Option<&UBig>, budget: &Budget) -> Result<()> {
        let (len, budget) = goal(heap, 64, budget);
        let task = budget.task("heaps", len.map(|len| len as u64));
        let (mut options, mut likenesses) = (Vec::new(), Vec::new());
        while !self.wild && self.repeat().is_none() && self.tame().len() < len.unwrap_or(usize::MAX) {
            options.clear();
            likenesses.clear();
            self.rules.for_each_option(self.tame().len(), |a, b| {
                options.push(self.tame()[a] + self.tame()[b]);
                likenesses.push(self.likenesses[a].plus(self.likenesses[b]));
            });
            let Some(tame) = Tame::of_options(&options) else {
                self.wild = true;
                break;
            };
            self.tame.push(tame);
            self.likenesses.push(Likeness::of_options(&likenesses));
            budget.check_memory(64 * self.tame().len())?;
            task.advance(1)?;
        }
        Ok(())
    }

    /// The sum of `heaps`, if they are all known to be tame.
    fn tame_sum<'a>(&self, heaps: impl IntoIterator<Item = &'a UBig>) -> Option<Tame> {
        heaps.into_iter().try_fold(Tame::EMPTY, |sum, heap| Some(sum + self.tame.get(heap)?))
    }

    /// The genus of the sum of `heaps`.
    pub fn genus(&mut self, heaps: &[UBig], budget: &Budget) -> Result<Genus> {
        if self.tame_sum(heaps).is_none() {
            self.reach(heaps.iter().max(), budget)?;
        }
        if let Some(tame) = self.tame_sum(heaps) {
            return Ok(tame.into());
        }
        let small = |heap| u32::try_from(heap).ok().filter(|&heap| budget.fits(200.0 * f64::from(heap)));
        let Some(heaps) = heaps.iter().map(small).collect::<Option<Vec<u32>>>() else {
            let wild = self.tame().len();
            return Err(Error::budget(format!(
                "heap {wild} is wild, and these heaps are too large to search"
            )));
        };
        let mut sum = Vec::new();
        let odd = self.simplify(heaps.into_iter(), &mut sum);
        let place = self.search(sum.into(), &budget.for_search())?;
        Ok(self.genera[(place ^ odd) as usize].clone())
    }

    /// Writes the heaps that matter to `sum`, and gives the parity of the Nim heaps of 1 among the others.
    fn simplify(&self, heaps: impl Iterator<Item = u32>, sum: &mut Vec<u32>) -> u32 {
        let mut odd = 0;
        sum.clear();
        for heap in heaps {
            match self.likenesses.get(heap as usize) {
                Some(Likeness::EmptyHeap) => {}
                Some(Likeness::OneToken) => odd ^= 1,
                _ => sum.push(heap),
            }
        }
        sum.sort_unstable();
        odd
    }

    fn search(&mut self, start: Sum, budget: &Budget) -> Result<u32> {
        let (task, mut work) = (budget.task("positions", None), 0);
        let (mut stack, mut option, mut found) = (vec![start.clone()], Vec::new(), Vec::new());
        while let Some(sum) = stack.pop() {
            if self.sums.contains_key(&sum) {
                continue;
            }
            let (depth, mut waiting) = (stack.len(), 0);
            found.clear();
            for at in (0..sum.len()).filter(|&at| at == 0 || sum[at] != sum[at - 1]) {
                // The options of one long sum can outgrow any budget by themselves.
                let more = (sum[at] as usize).saturating_mul(48 + size_of_val(&*sum));
                if waiting + more > 1 << 20 {
                    budget.check().and_then(|()| budget.check_memory(self.bytes + 2 * (waiting + more)))?;
                }
                self.rules.for_each_option(sum[at] as usize, |a, b| {
                    let others = sum[..at].iter().chain(&sum[at + 1..]).copied();
                    let odd = self.simplify(others.chain([a as u32, b as u32]), &mut option);
                    match self.sums.get(&option[..]) {
                        Some(place) => found.push(place ^ odd),
                        None => {
                            waiting += 48 + size_of_val(&option[..]);
                            stack.push(option[..].into());
                        }
                    }
                });
            }
            work += 1 + found.len() + stack.len() - depth;
            if waiting > 0 {
                budget.check_memory(self.bytes + 2 * waiting + (96 + size_of_val(&*sum)) * stack.len())?;
                stack.insert(depth, sum);
            } else {
                found.sort_unstable();
                found.dedup();
                let options: Vec<&Genus> = found.iter().map(|&place| &self.genera[place as usize]).collect();
                let place = self.intern(Genus::of_options(&options));
                self.bytes += 96 + size_of_val(&*sum);
                self.sums.insert(sum, place);
            }
            if work > 1 << 14 {
                task.advance(std::mem::take(&mut work) as u64)?;
                budget.check_memory(self.bytes)?;
            }
        }
        Ok(self.sums[&start])
    }

    fn intern(&mut self, genus: Genus) -> u32 {
        if !self.places.contains_key(&genus) {
            for genus in [genus.clone(), genus.plus_one()] {
                self.places.insert(genus.clone(), self.genera.len() as u32);
                self.genera.push(genus);
            }
        }
        self.places[&genus]
    }
}
