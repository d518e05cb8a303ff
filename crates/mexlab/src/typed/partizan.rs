//! Partizan subtraction games.

use std::{fmt, ops::RangeInclusive};

use mexlab_core::{Budget, Decision, Error, Kind, Known, Move, Outcome, Player, Result, UBig};
use mexlab_heaps::{
    partizan::{Class, Forms, Method, Partizan, PartizanGame, Shape, Solved},
    period::Cycle,
};

use super::{naturals, range};
use crate::Value;

/// A subtraction game in which Left and Right each have a set of moves.
///
/// ```
/// use mexlab::{Budget, Class, Outcome, PartizanSubtraction, Player};
///
/// let budget = Budget::new();
/// let game = PartizanSubtraction::new([1, 2], [1, 3])?;
/// assert_eq!(game.class(&budget)?.value, Class::Strong(Player::Left));
/// assert_eq!(game.play([10_u64.pow(18)], &budget)?.value.outcome, Outcome::L);
/// assert_eq!(game.values(0..=2, &budget)?.value[2].to_string(), "^");
/// # Ok::<(), mexlab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartizanSubtraction(PartizanGame);

impl PartizanSubtraction {
    /// The game with these positive moves for Left and for Right. Each player needs one.
    pub fn new(
        left: impl IntoIterator<Item = impl TryInto<UBig>>,
        right: impl IntoIterator<Item = impl TryInto<UBig>>,
    ) -> Result<Self> {
        let rules = Partizan::new(naturals(left, "a move")?, naturals(right, "a move")?);
        let rules =
            rules.ok_or_else(|| Error::input("each player needs a move, and every move must be positive"))?;
        Ok(Self(PartizanGame { rules, misere: false, method: Method::Auto }))
    }

    /// The same game, in which who cannot move wins.
    #[must_use]
    pub fn misere(self) -> Self {
        Self(PartizanGame { misere: true, ..self.0 })
    }

    fn shape(&self, budget: &Budget) -> Result<Known<Shape>> {
        match self.0.outcomes().solve(None, &budget.for_search())? {
            Solved::Found(shape) | Solved::InBlocks(shape, _) => Ok(shape),
            Solved::Stopped { cause, .. } => Err(cause),
        }
    }

    /// Who wins the large heaps.
    pub fn class(&self, budget: &Budget) -> Result<Known<Class>> {
        Ok(self.shape(budget)?.map(|shape| shape.class))
    }

    /// The least preperiod and period of the outcomes.
    pub fn outcome_cycle(&self, budget: &Budget) -> Result<Known<Cycle>> {
        let Known { value: shape, claim } = self.shape(budget)?;
        let preperiod =
            shape.preperiod.ok_or_else(|| Error::budget("the period is known, but not the preperiod"))?;
        Ok(claim.of(Cycle { preperiod, period: shape.period }))
    }

    /// The outcomes of a range of heaps.
    pub fn outcomes(&self, heaps: RangeInclusive<u64>, budget: &Budget) -> Result<Known<Vec<Outcome>>> {
        let layout = range(Kind::Outcomes, heaps)?;
        budget.admit(2.0 * layout.count() as f64, "the list of outcomes")?;
        let mut all = Vec::new();
        let claim = self.0.outcomes().stream(layout.first_heap(), layout.count(), budget, |block| {
            all.extend_from_slice(block);
            Ok(())
        })?;
        Ok(claim.of(all))
    }

    /// The values of a range of heaps. Misère play has none.
    pub fn values(&self, heaps: RangeInclusive<u64>, budget: &Budget) -> Result<Known<Vec<Value>>> {
        if self.0.misere {
            return Err(Error::input("misère play has outcomes and no values"));
        }
        budget.admit(500.0 * range(Kind::GameValues, heaps.clone())?.count() as f64, "the list of values")?;
        let Forms { mut games, mut table } = Forms::new(&self.0.rules, budget);
        let values = table.values_at(&mut games, &naturals(heaps, "a heap")?)?;
        let values =
            values.into_iter().map(|value| budget.check().and_then(|()| Value::taken(&games, value)));
        Ok(Forms::claim().of(values.collect::<Result<_>>()?))
    }

    /// The winner of a sum of heaps, and each player's winning moves.
    pub fn play(
        &self,
        heaps: impl IntoIterator<Item = impl TryInto<UBig>>,
        budget: &Budget,
    ) -> Result<Known<Decision<(Player, Move)>>> {
        self.0.decide(
            &naturals(heaps, "a heap")?,
            &mut Forms::new(&self.0.rules, &budget.for_search()),
            budget,
        )
    }
}

impl fmt::Display for PartizanSubtraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.rules.fmt(f)
    }
}
