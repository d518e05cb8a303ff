//! The Invariance Reduction Process: subtract invariant vectors, drop empty stacks, and merge twin stacks.

use mexlab_core::{Claim, Known, UBig};

use super::{Runs, SetNim, solved::Rule};
use crate::grid::{Decision, Position};

/// What one step does. Stacks are numbered from 0 in the game before the step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// An invariant vector is subtracted this many times.
    Subtract(Vec<usize>, UBig),
    /// These empty stacks are dropped.
    Drop(Vec<usize>),
    /// Each of these groups of stacks lies in the same sets, and becomes one stack.
    Merge(Vec<Vec<usize>>),
}

/// One step of a reduction. It keeps the outcome.
#[derive(Clone, Debug)]
pub struct Step {
    /// What is done.
    pub change: Change,
    /// The game reached.
    pub game: SetNim,
    /// The position reached.
    pub position: Position,
    /// For each stack of the game reached, the stacks that it stands for.
    groups: Vec<Vec<usize>>,
}

impl Step {
    /// The decision at `before`, from that of the position reached. A removal from merged stacks is shared out in
    /// only one of the possible ways.
    pub(super) fn lifted(&self, before: &[UBig], small: Decision) -> Decision {
        let lift = |option: &Position| {
            let mut lifted = before.to_vec();
            for ((group, from), to) in self.groups.iter().zip(&self.position).zip(option) {
                let mut owed = from - to;
                for &stack in group {
                    let share = (&owed).min(&lifted[stack]).clone();
                    lifted[stack] -= &share;
                    owed -= share;
                }
            }
            lifted
        };
        Decision::of(
            small.moves.iter().map(lift).collect(),
            small.all_moves && matches!(self.change, Change::Drop(_)),
        )
    }
}

/// The invariant vectors of the solved games.
fn known_invariants(Runs { ring, n, k }: Runs) -> Vec<Vec<usize>> {
    let every = |gap: usize| {
        (0..gap).map(move |start| (0..n).map(|place| usize::from(place % gap == start)).collect())
    };
    match (ring, n, k) {
        (true, 4, 2) | (true, 8, 3) => every(2).collect(),
        (true, 6, 3) => every(3).chain(every(2)).collect(),
        (true, 5, 2) | (true, 7, 3) => every(1).collect(),
        (true, ..) if k + 1 == n => every(1).collect(),
        (false, ..) if 2 * k >= n && k < n => every(n - 1).take(1).collect(),
        _ => Vec::new(),
    }
}

impl SetNim {
    fn regrouped(&self, position: &[UBig], groups: Vec<Vec<usize>>, change: Change) -> Step {
        let kept = |set: &Vec<usize>| {
            (0..groups.len()).filter(|&at| set.binary_search(&groups[at][0]).is_ok()).collect()
        };
        let position = groups.iter().map(|group| group.iter().map(|&stack| &position[stack]).sum()).collect();
        Step { change, game: Self::new(groups.len(), self.sets.iter().map(kept)), position, groups }
    }

    fn subtracting(&self, position: &[UBig], vector: &[usize]) -> Option<Step> {
        let times = position.iter().zip(vector).filter(|(_, one)| **one == 1).map(|(size, _)| size).min()?;
        (!times.is_zero()).then(|| Step {
            change: Change::Subtract(vector.to_vec(), times.clone()),
            game: self.clone(),
            position: position.iter().zip(vector).map(|(size, &one)| size - times * one).collect(),
            groups: (0..self.stacks).map(|stack| vec![stack]).collect(),
        })
    }

    pub(super) fn dropping(&self, position: &[UBig], empty: Vec<usize>) -> Step {
        let groups =
            (0..self.stacks).filter(|stack| !empty.contains(stack)).map(|stack| vec![stack]).collect();
        self.regrouped(position, groups, Change::Drop(empty))
    }

    /// The next step that needs no invariant vector. The last stack is never dropped.
    pub(super) fn simplified(&self, position: &[UBig]) -> Option<Step> {
        let empty: Vec<usize> =
            (0..self.stacks).filter(|&stack| position[stack].is_zero()).take(self.stacks - 1).collect();
        if empty.is_empty() { self.merging(position) } else { Some(self.dropping(position, empty)) }
    }

    pub(super) fn merging(&self, position: &[UBig]) -> Option<Step> {
        let (masks, mut groups) = (self.memberships(), Vec::<Vec<usize>>::new());
        for stack in 0..self.stacks {
            match groups.iter_mut().find(|group| masks[group[0]] == masks[stack]) {
                Some(group) => group.push(stack),
                None => groups.push(vec![stack]),
            }
        }
        let merged: Vec<Vec<usize>> = groups.iter().filter(|group| group.len() > 1).cloned().collect();
        (!merged.is_empty()).then(|| self.regrouped(position, groups, Change::Merge(merged)))
    }

    /// The next subtraction of a vector that is known to be invariant.
    fn invariant_step(&self, position: &[UBig]) -> Option<Known<Step>> {
        let (runs, order) = self.as_runs()?;
        let step = known_invariants(runs).into_iter().find_map(|arranged| {
            let mut vector = vec![0; self.stacks];
            order.iter().zip(arranged).for_each(|(&stack, one)| vector[stack] = one);
            self.subtracting(position, &vector)
        })?;
        Some(Rule::of(runs)?.claim().of(step))
    }

    /// Reduces a position until no step applies. The vectors `seen` are taken to be invariant as well.
    pub fn trace(&self, position: &[UBig], seen: &[Vec<usize>]) -> Known<Vec<Step>> {
        let (mut steps, mut claim) = (Vec::<Step>::new(), Claim::proved("reduction"));
        loop {
            let (game, at) = steps.last().map_or((self, position), |step| (&step.game, &step.position));
            let observed = || {
                let step =
                    seen.iter().filter(|_| game == self).find_map(|vector| game.subtracting(at, vector))?;
                Some(Claim::new(mexlab_core::Status::Observed, "table").of(step))
            };
            let plain = || Some(Claim::proved("reduction").of(game.simplified(at)?));
            let Some(next) = game.invariant_step(at).or_else(observed).or_else(plain) else {
                return claim.of(steps);
            };
            claim = claim.and(next.claim);
            steps.push(next.value);
        }
    }
}
