//! Games with long periods, eight at a time.
//!
//! # Idea
//! One long walk is a chain in which each word waits for the one before, so a [`Team`] walks eight games in little
//! more than the time of one. A hash for every word of every lane would undo that gain. So a [`Watch`] looks at a
//! lane only once in a *stage* of many words.
//!
//! The slowest game sets the pace of a team, so games with like moves follow each other. When too few games are
//! left to repay a team, each walks on alone from where it is.
//!
//! # Cost
//! A game is walked for one period and at most four times its preperiod.

use mexlab_checker::Sequence;
use mexlab_core::{Budget, Result, Task};

use super::{
    Findings, Found, Question, single,
    team::{self, Team},
};
use crate::{
    bits,
    kernel::abreast::WALKS,
    period::{STAGE, Sighting, Watch},
    walk::{Ending, Layers, Tape, Walker},
};

/// The longest move of a hunted game. Past it, one game fills a vector by itself.
const LONGEST: usize = 511;

/// Fewer games than this are quicker walked alone.
const FEWEST: u32 = 3;

/// The stages between looks at the budget.
const BETWEEN_LOOKS: usize = 1 << 10;

/// A game for the hunt: its number, and its moves.
pub(super) type Quarry = (usize, Vec<usize>);

pub(super) struct Hunt {
    question: Question,
    pub(super) team: Team,
}

/// A game while it is hunted.
struct Chase {
    quarry: Quarry,
    walker: Layers,
    watch: Watch,
}

/// Where the games of a hunt end up.
struct Bag<'a> {
    found: &'a mut Findings,
    /// The games that a watch cannot decide.
    escaped: Vec<Quarry>,
    budget: &'a Budget,
    /// Counts the games that are done.
    task: Task,
}

impl Hunt {
    pub fn new(question: Question) -> Self {
        Self { question, team: Team::new(question) }
    }

    /// Whether it takes a game with these moves.
    pub fn suits(moves: &[usize]) -> bool {
        (2..=team::MOST_MOVES).contains(&moves.len()) && moves[moves.len() - 1] <= LONGEST
    }

    /// Solves the games, or finds them past the limit on steps. Returns those that need the general search.
    pub fn solve(
        &mut self,
        mut games: Vec<Quarry>,
        found: &mut Findings,
        budget: &Budget,
    ) -> Result<Vec<Quarry>> {
        let key = |moves: &[usize]| team::key(&moves[..moves.len() - 1], moves[moves.len() - 1]);
        // The two least moves set the cost. The second goes down and up in turn, so that it never jumps.
        let place = |moves: &[usize]| {
            let size = moves[0].ilog2();
            (size, if size.is_multiple_of(2) { moves[1] } else { LONGEST - moves[1] })
        };
        games.sort_by_cached_key(|(_, moves)| (key(moves), place(moves)));
        let quiet = budget.clone().with_progress(|_| {});
        let mut bag =
            Bag { found, escaped: Vec::new(), budget: &quiet, task: budget.task(super::GAMES, None) };
        for alike in games.chunk_by(|one, other| key(&one.1) == key(&other.1)) {
            if alike.len() < FEWEST as usize {
                bag.escaped.extend_from_slice(alike);
            } else {
                self.solve_alike(alike, &mut bag)?;
            }
        }
        Ok(bag.escaped)
    }

    /// Hunts games of one key.
    fn solve_alike(&mut self, alike: &[Quarry], bag: &mut Bag) -> Result<()> {
        let Some((&largest, others)) = alike[0].1.split_last() else { return Ok(()) };
        self.team.begin(others, largest, Watch::words_needed(largest));
        let mut waiting = alike.iter();
        let mut chases: [Option<Chase>; WALKS] = Default::default();
        for (lane, chase) in chases.iter_mut().enumerate() {
            *chase = self.seat(lane, waiting.next(), bag.budget)?;
        }
        let mut stages = 0;
        while self.team.busy().count_ones() >= FEWEST {
            stages += 1;
            bag.budget.check_every(BETWEEN_LOOKS, stages)?;
            self.team.walk(STAGE);
            for (lane, seat) in chases.iter_mut().enumerate() {
                let Some(chase) = seat else { continue };
                let (planes, end) = (self.team.planes(), self.team.end());
                if let Some(sighting) = chase.watch.look(|plane, back| planes[plane][end - 1 - back].0[lane])
                {
                    bag.add(chase, sighting, self.team.max(lane))?;
                    *seat = self.seat(lane, waiting.next(), bag.budget)?;
                }
            }
        }
        for lane in bits::ones_of(self.team.busy()) {
            let Some(chase) = &mut chases[lane] else { continue };
            let (planes, end) = (self.team.planes(), self.team.end());
            let tape = chase.watch.tape(|plane, back| planes[plane][end - 1 - back].0[lane]);
            let (sighting, max) = chase.alone(tape, self.team.max(lane), bag.budget)?;
            bag.add(chase, sighting, max)?;
        }
        Ok(())
    }

    /// Gives a lane to the next game, if there is one.
    fn seat(&mut self, lane: usize, next: Option<&Quarry>, budget: &Budget) -> Result<Option<Chase>> {
        let Some(quarry @ (_, moves)) = next else {
            self.team.vacate(lane);
            return Ok(None);
        };
        let Question { sequence, boundary, misere, max_steps } = self.question;
        let largest = moves[moves.len() - 1];
        self.team.seat(lane, &moves[..moves.len() - 1], largest);
        let planes = if sequence == Sequence::Values { moves.len() } else { 1 };
        let walker = Layers::new(moves, planes, Ending { boundary, misere, start: &[] });
        let watch = Watch::new(&walker, max_steps, budget)?;
        Ok(Some(Chase { quarry: quarry.clone(), walker, watch }))
    }
}

impl Chase {
    /// Walks on from `tape` with no team. Returns the end of the watch, and the largest term.
    fn alone(&mut self, mut tape: Tape, max: u32, budget: &Budget) -> Result<(Sighting, u32)> {
        let shape = self.walker.shape();
        let mut found = Found { max, ..Found::default() };
        // `Tape::advance` would keep too few old words for the watch.
        let kept = tape.planes[0].len();
        let piece = shape.piece();
        loop {
            budget.check()?;
            tape.planes.iter_mut().for_each(|plane| plane.resize(kept + piece, 0));
            self.walker.extend(&mut tape.planes, kept);
            single::note_terms(&mut found, &tape.planes, shape, 64 * kept..64 * (kept + piece));
            for end in (kept + STAGE..=kept + piece).step_by(STAGE) {
                if let Some(sighting) = self.watch.look(|plane, back| tape.planes[plane][end - 1 - back]) {
                    return Ok((sighting, found.max));
                }
            }
            tape.planes.iter_mut().for_each(|plane| drop(plane.drain(..piece)));
        }
    }
}

impl Bag<'_> {
    /// Takes a game whose watch has ended.
    fn add(&mut self, chase: &Chase, sighting: Sighting, max: u32) -> Result<()> {
        let cycle = match sighting {
            Sighting::Repeat(repeat) => chase.watch.cycle(&chase.walker, repeat, self.budget)?,
            Sighting::Unclear => None,
            Sighting::PastLimit => return self.task.advance(1),
        };
        let Some((preperiod, period)) = cycle else {
            self.escaped.push(chase.quarry.clone());
            return Ok(());
        };
        self.found.set(chase.quarry.0, Found { preperiod, period, max, letters: 0 });
        self.task.advance(1)
    }
}
