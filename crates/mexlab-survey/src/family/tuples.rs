//! The values of the variables for which each side's moves increase strictly and lie within 1..=max:
//! counted without listing them, and listed from any place in dictionary order.

use mexlab_core::{Error, IBig, Result, expr::Expr};
use rustc_hash::FxHashMap;

use super::{
    MOST_RULESETS,
    linear::{self, Bound, Linear},
    too_large,
};

/// The most steps that counting may take: under a second.
const MOST_STEPS: u64 = 40_000_000;

/// The most counts that are remembered.
const MOST_REMEMBERED: usize = 1 << 20;

/// One move of a template.
pub(super) struct Move {
    expr: Expr,
    linear: Option<Linear>,
    /// The variable that it is, if it is no more than that.
    variable: Option<usize>,
    /// How many variables it needs.
    needs: usize,
    /// Whether it must pass the move before it.
    follows: bool,
    /// Whether it ends a range that the move before it starts, and so may equal that move.
    pub ends_range: bool,
    never_falls: bool,
}

impl Move {
    pub fn new(expr: Expr, follows: bool, variables: usize) -> Self {
        let needs = expr.variables().max().map_or(0, |last| last + 1);
        let linear = Linear::of(&expr, variables);
        Self {
            variable: (0..variables).find(|&at| linear == Some(Linear::variable(at, variables))),
            linear,
            needs,
            follows,
            ends_range: false,
            never_falls: expr.never_falls(),
            expr,
        }
    }

    /// The last move of a range.
    pub fn ending_range(expr: Expr, variables: usize) -> Self {
        Self { ends_range: true, ..Self::new(expr, true, variables) }
    }

    /// The least amount by which it passes the move before it.
    fn gap(&self) -> i64 {
        i64::from(!self.ends_range)
    }

    /// The value; zero, which no move may be, where there is none.
    #[inline]
    pub fn value(&self, variables: &[i64]) -> i64 {
        match (self.variable.and_then(|at| variables.get(at)), &self.linear) {
            (Some(&value), _) => value,
            (None, Some(linear)) => linear.value(variables),
            (None, None) => {
                self.expr.evaluate_small(variables).unwrap_or_else(|| self.exact_value(variables))
            }
        }
    }

    fn exact_value(&self, variables: &[i64]) -> i64 {
        match self.expr.evaluate(&variables.iter().map(|&value| value.into()).collect::<Vec<IBig>>()) {
            Ok(value) => i64::try_from(&value).unwrap_or(if value > IBig::ZERO { i64::MAX } else { 0 }),
            Err(_) => 0,
        }
    }

    /// How much it grows with the last variable, if it is linear.
    pub fn slope(&self) -> Option<i64> {
        self.linear.as_ref().map(|linear| linear.factors.last().copied().unwrap_or(0))
    }
}

/// The number of ways to go on from some first variables, by those of them that later ranges depend on.
type Counts = FxHashMap<Box<[i64]>, u64>;

pub(super) struct Tuples {
    pub moves: Vec<Move>,
    pub count: u64,
    max: i64,
    /// By variable: the linear constraints that bound it.
    levels: Vec<Vec<Bound>>,
    /// By variable: the earlier variables that it or a later one depends on.
    relevant: Vec<Vec<usize>>,
    /// Whether every move is linear, so that every value in a range is valid.
    linear: bool,
    counts: Counts,
}

impl Tuples {
    /// `limits` are the user's ranges, by variable. A variable of a move that is not linear starts at 0 and
    /// ends at `max`, unless it has a range.
    pub fn new(moves: Vec<Move>, names: &[String], limits: &[(usize, [i64; 2])], max: i64) -> Result<Self> {
        let count = names.len();
        let number = |constant| Linear::constant(constant, count);
        let curved = |at: usize| {
            moves.iter().any(|step| step.linear.is_none() && step.expr.variables().any(|used| used == at))
        };
        let defaults = (0..count)
            .filter(|&at| curved(at) && limits.iter().all(|limit| limit.0 != at))
            .map(|at| (at, [0, max]));
        let mut constraints = Vec::new();
        for (at, [low, high]) in limits.iter().copied().chain(defaults) {
            let variable = Linear::variable(at, count);
            constraints.extend([variable.exceeds(&number(low), 0), number(high).exceeds(&variable, 0)]);
        }
        for side in moves.chunk_by(|_, next| next.follows) {
            let (floor, ceiling) = (number(0), number(max + 1));
            let places = side.iter().scan(0, |place, step| {
                *place += step.gap();
                Some(*place)
            });
            let top = side.iter().map(Move::gap).sum::<i64>() + 1;
            let inner =
                side.iter().zip(places).filter_map(|(step, place)| Some((step.linear.as_ref()?, place)));
            let chain: Vec<(&Linear, i64)> =
                [(&floor, 0)].into_iter().chain(inner).chain([(&ceiling, top)]).collect();
            constraints
                .extend(chain.windows(2).map(|pair| pair[1].0.exceeds(pair[0].0, pair[1].1 - pair[0].1)));
        }

        let linear = moves.iter().all(|step| step.linear.is_some());
        let mut tuples = Self {
            moves,
            count: 0,
            max,
            levels: Vec::new(),
            relevant: Vec::new(),
            linear,
            counts: Counts::default(),
        };
        let Some(levels) = linear::by_last_variable(constraints, count) else { return Ok(tuples) };
        for (at, level) in levels.iter().enumerate() {
            if [1, -1].iter().any(|&sign| level.iter().all(|bound| bound.factor.signum() != sign)) {
                let error = Error::input(format!(
                    "the moves leave `{}` without bounds, so the family is infinite",
                    names[at]
                ));
                return Err(error.with_help(format!("narrow it, as in --range {}=1..50", names[at])));
            }
            let matters =
                |earlier: &usize| !linear || levels[at..].iter().flatten().any(|bound| bound.uses(*earlier));
            tuples.relevant.push((0..at).filter(matters).collect());
        }
        tuples.levels = levels;
        let (mut counts, mut steps) = (Counts::default(), 0);
        let total = if tuples.valid(&[]) { tuples.ways(&mut Vec::new(), &mut counts, &mut steps) } else { 0 };
        if total > MOST_RULESETS {
            return Err(too_large());
        }
        Ok(Self { count: total, counts, ..tuples })
    }

    /// Whether the moves that these first variables fix are in order and in range.
    #[inline]
    fn valid(&self, variables: &[i64]) -> bool {
        let mut floor = 0;
        self.linear
            || self.moves.iter().all(|step| {
                floor = if step.follows { floor } else { 0 };
                if step.needs > variables.len() {
                    return true;
                }
                let below = std::mem::replace(&mut floor, step.value(variables));
                floor >= (below + step.gap()).max(1) && floor <= self.max
            })
    }

    /// The range of the next variable. A rising move that it completes cuts the range where it passes `max`.
    #[inline]
    fn range(&self, before: &mut Vec<i64>) -> [i64; 2] {
        let [low, mut high] = linear::range(&self.levels[before.len()], before);
        if self.linear || before.iter().any(|&value| value < 1) {
            return [low, high];
        }
        let needs = before.len() + 1;
        for step in self.moves.iter().filter(|step| step.never_falls && step.needs == needs) {
            let mut fits = low.max(1) - 1;
            while fits < high {
                let middle = fits + (high - fits + 1) / 2;
                before.push(middle);
                (fits, high) =
                    if step.value(before) > self.max { (fits, middle - 1) } else { (middle, high) };
                before.pop();
            }
        }
        [low, high]
    }

    /// The number of valid tuples that start with `before`, or `u64::MAX` once counting has taken too long.
    fn ways(&self, before: &mut Vec<i64>, fresh: &mut Counts, steps: &mut u64) -> u64 {
        let at = before.len();
        *steps += if self.linear { 1 } else { 4 };
        if at == self.levels.len() {
            return 1;
        }
        let [low, high] = self.range(before);
        if self.linear && at + 1 == self.levels.len() {
            return (high + 1 - low).max(0) as u64;
        }
        let key: Box<[i64]> =
            self.relevant[at].iter().map(|&earlier| before[earlier]).chain([at as i64]).collect();
        *steps += 6;
        if let Some(&known) = self.counts.get(&key).or_else(|| fresh.get(&key)) {
            return known;
        }
        let mut total = 0_u64;
        for value in low..=high {
            before.push(value);
            *steps += u64::from(!self.linear) * 2;
            total =
                total.saturating_add(if self.valid(before) { self.ways(before, fresh, steps) } else { 0 });
            before.pop();
            if *steps > MOST_STEPS || total > MOST_RULESETS {
                return u64::MAX;
            }
        }
        if fresh.len() < MOST_REMEMBERED && self.count == 0 {
            fresh.insert(key, total);
        }
        total
    }

    /// Visits `count` tuples from number `first` on, in runs: a tuple, and how many follow from raising its
    /// last variable by one at a time.
    pub fn visit(&self, mut first: u64, mut count: u64, run: &mut dyn FnMut(&[i64], u64)) {
        self.descend(&mut Vec::with_capacity(self.levels.len()), &mut first, &mut count, run);
    }

    fn descend(
        &self,
        before: &mut Vec<i64>,
        skip: &mut u64,
        left: &mut u64,
        run: &mut dyn FnMut(&[i64], u64),
    ) {
        if before.len() == self.levels.len() {
            *left -= 1;
            return run(before, 1);
        }
        let [low, high] = self.range(before);
        if self.linear && before.len() + 1 == self.levels.len() {
            let first = low + std::mem::take(skip) as i64;
            let count = ((high + 1 - first).max(0) as u64).min(*left);
            before.push(first);
            run(before, count);
            before.pop();
            *left -= count;
            return;
        }
        for value in low..=high {
            if *left == 0 {
                return;
            }
            before.push(value);
            if self.valid(before) {
                let ways = if *skip > 0 { self.ways(before, &mut Counts::default(), &mut 0) } else { 1 };
                match skip.checked_sub(ways) {
                    Some(rest) => *skip = rest,
                    None => self.descend(before, skip, left, run),
                }
            }
            before.pop();
        }
    }
}
