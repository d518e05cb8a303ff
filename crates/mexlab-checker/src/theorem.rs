//! A theorem about a family of games: cases, each with its condition and its two formulas.
//!
//! The checker reads the family, the conditions and the formulas from the same text that a person reads. It then
//! shows that every member of each case is either within one of its proofs, whose conclusion agrees with the
//! formulas, or one of finitely many that it walks. If the theorem says that it is whole, the cases must also
//! leave no member out.

use std::collections::BTreeMap;

use mexlab_core::{
    Budget, Error, Fraction, IBig, Result, Source,
    ops::{BitTest, UnsignedAbs},
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Checked, Class, Clause, Condition, Convention, Linear, Moves, Occurring, Polynomial, Proof, Refusal,
    Region, Rules, Walked, common_modulus, flaw, formula, replay,
};

/// The most variables of a family.
pub const MOST_VARIABLES: usize = 6;
/// The most residue classes into which a case may fall.
pub const MOST_CLASSES: u64 = 1 << 20;
/// The most members that one bounded region may leave to be walked, and the most moves of such a member.
pub const MOST_WALKED: usize = 1 << 16;
/// So few members of a class are walked even where proofs hold them.
const FEW_MEMBERS: usize = 256;
/// With more covers than this, the points of a small region are tested one by one, and the region is not cut.
const MOST_CUTS: usize = 100;
/// By the number of variables, the most inequalities of one region. Its corners grow as a power of that.
const MOST_INEQUALITIES: [usize; MOST_VARIABLES + 1] = [300, 300, 300, 300, 60, 40, 30];
/// The most bits of a number in such an inequality.
const MOST_BITS: usize = 2048;

/// A family of games, as text. Its members are the points with no negative coordinate at which each side's moves
/// are positive and increase, and the conditions hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Family {
    /// The names of the variables.
    pub variables: Vec<String>,
    /// The moves of both players, or Left's and then Right's. Each is a linear form, or two with `..` between.
    pub sides: Vec<Vec<String>>,
    /// Further conditions on the variables.
    #[serde(rename = "where")]
    pub conditions: Vec<String>,
    /// How the games are played.
    pub convention: Convention,
}

/// Whether the cases of a theorem hold every member of the family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Extent {
    /// They do.
    #[serde(rename = "proved")]
    Whole,
    /// They may not.
    #[serde(rename = "unknown")]
    Partial,
}

/// The least preperiod and period of some members of a family.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theorem {
    /// The family.
    pub family: Family,
    /// Whether the cases hold all of its members.
    pub status: Extent,
    /// The cases.
    pub cases: Vec<Case>,
}

/// The statement that every member for which a condition holds has a certain least preperiod and period.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// The condition.
    #[serde(rename = "where")]
    pub condition: String,
    /// The formula of the preperiod.
    pub preperiod: String,
    /// The formula of the period.
    pub period: String,
    /// In a partizan family, the name of the class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// Proofs for all but finitely many of those members.
    pub proofs: Vec<Piece>,
}

/// A proof for the members of one class that lie in one region.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    /// The class. The lengths of the proof are forms in its variables k.
    pub class: Class,
    /// Forms in the family's own variables that are at least 0 in the region.
    pub region: Vec<Linear>,
    /// The values of the k at which comparisons are read off. Each is a constant.
    pub point: Vec<Linear>,
    /// The proof.
    pub proof: Proof,
}

impl Family {
    /// The rules, and the condition for being a member.
    pub fn read(&self) -> Result<(Rules, Condition)> {
        let variables = &self.variables[..];
        let is_name =
            |name: &String| name.len() == 1 && name.chars().all(|letter| letter.is_ascii_alphabetic());
        let is_repeated = (1..variables.len()).any(|at| variables[..at].contains(&variables[at]));
        if variables.len() > MOST_VARIABLES || !variables.iter().all(is_name) || is_repeated {
            return Err(Error::input(format!(
                "a family has up to {MOST_VARIABLES} variables, each a different letter"
            )));
        }
        let form = |text: &str| formula::linear(plain(text)?.text(), variables);
        let moves = |text: &String| match text.split_once("..") {
            Some((least, most)) => Ok(Moves { least: form(least)?, most: form(most)? }),
            None => form(text).map(Moves::single),
        };
        let sides = self.sides.iter().map(|side| side.iter().map(moves).collect()).collect::<Result<_>>()?;
        let rules = Rules { sides, convention: self.convention }.with_short_ranges_listed();
        if let Some(fault) = rules.fault() {
            return Err(Error::input(fault));
        }
        let mut members = Condition::at_least_zero(rules.membership());
        for text in &self.conditions {
            members = both(&members, &formula::condition(plain(text)?.text(), variables)?)?;
        }
        Ok((rules, members))
    }
}

/// A text of a theorem. Typographic signs are refused, since a reader and the checker could see different formulas.
fn plain(text: &str) -> Result<Source> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || " \t\n+-*/%^()<>=!.".contains(letter);
    let fault = || Error::input("a theorem is written in plain ASCII, with no backslash, comma or brace");
    text.chars().all(is_plain).then(|| Source::new(text)).ok_or_else(fault)
}

fn both(one: &Condition, other: &Condition) -> Result<Condition> {
    one.and(other).ok_or_else(|| Error::input("the conditions have too many cases"))
}

impl Theorem {
    /// Checks every case, and that they hold all members if the theorem says so.
    pub fn check(&self, budget: &Budget) -> Checked<()> {
        if self.cases.is_empty() {
            return flaw("a theorem with no case says nothing");
        }
        self.check_cases(budget)?.into_iter().collect::<Checked<()>>()?;
        if self.status == Extent::Whole { self.check_cover(budget) } else { Ok(()) }
    }

    /// The verdict on each case on its own.
    pub fn check_cases(&self, budget: &Budget) -> Checked<Vec<Checked<()>>> {
        let (rules, members) = self.family.read()?;
        let variables = &self.family.variables;
        let task = budget.task("cases", Some(self.cases.len() as u64));
        let checked = |(number, case): (usize, &Case)| {
            budget.check()?;
            case.check(&rules, &members, variables, budget).map_err(|refusal| match refusal {
                Refusal::Flaw(why) => Refusal::Flaw(format!("case {}: {why}", number + 1)),
                other => other,
            })?;
            Ok(task.advance(1)?)
        };
        // Cases differ greatly in size, so each thread takes the next one that is left.
        let cases = self.cases.iter().enumerate().par_bridge();
        let verdicts: BTreeMap<usize, Checked<()>> = cases.map(|case| (case.0, checked(case))).collect();
        Ok(verdicts.into_values().collect())
    }

    /// Checks that every member of the family meets the condition of some case.
    pub fn check_cover(&self, budget: &Budget) -> Checked<()> {
        let (_, members) = self.family.read()?;
        let variables = &self.family.variables;
        let conditions = self.conditions()?;
        let clauses = || conditions.iter().flat_map(|condition| &condition.0);
        let mut moduli = vec![1; variables.len()];
        clauses().chain(&members.0).for_each(|clause| clause.refine(&mut moduli));
        for class in classes(&moduli)? {
            let regions = |clauses: &mut dyn Iterator<Item = &Clause>| -> Checked<Vec<Region>> {
                clauses.filter_map(|clause| region_of(clause, &class, budget).transpose()).collect()
            };
            let covers = regions(&mut clauses())?;
            for region in regions(&mut members.0.iter())? {
                if !left_out(region, &covers, budget)?.is_some_and(|points| points.is_empty()) {
                    return flaw("the cases leave out some members of the family");
                }
            }
        }
        Ok(())
    }

    /// The condition of each case.
    pub fn conditions(&self) -> Result<Vec<Condition>> {
        let read = |case: &Case| formula::condition(plain(&case.condition)?.text(), &self.family.variables);
        self.cases.iter().map(read).collect()
    }
}

fn admit(inequalities: &[Linear], variables: usize) -> Checked<()> {
    let most = MOST_INEQUALITIES[variables];
    if inequalities.len() > most {
        return Err(Error::input(format!("a region is past the limit of {most} inequalities")).into());
    }
    let mut numbers = inequalities.iter().flat_map(|form| form.slopes.iter().chain([form.constant.clone()]));
    if numbers.any(|number| number.unsigned_abs().bit_len() > MOST_BITS) {
        return Err(
            Error::input(format!("a number in a region is past the limit of {MOST_BITS} bits")).into()
        );
    }
    Ok(())
}

fn region_of(clause: &Clause, class: &Class, budget: &Budget) -> Checked<Option<Region>> {
    budget.check()?;
    admit(&clause.inequalities, class.moduli.len())?;
    Ok(clause.region(class))
}

fn classes(moduli: &[u64]) -> Checked<impl Iterator<Item = Class>> {
    Class::all(moduli, MOST_CLASSES).map_or_else(|| flaw("there are too many residue classes"), Ok)
}

/// The first of some numbers that passes a test, which may be slow.
fn find(
    numbers: impl Iterator<Item = usize>,
    test: impl Fn(usize) -> bool,
    budget: &Budget,
) -> Result<Option<usize>> {
    for (tried, number) in numbers.enumerate() {
        budget.check_every(8, tried)?;
        if test(number) {
            return Ok(Some(number));
        }
    }
    Ok(None)
}

/// Whether a clause has so few members that they can be walked. Its congruences need these `moduli`.
fn has_few_members(clause: &Clause, moduli: &[u64], budget: &Budget) -> Checked<bool> {
    if !Region::orthant(moduli.len()).within(&clause.inequalities).is_bounded() {
        return Ok(false);
    }
    for class in classes(moduli)? {
        if region_of(clause, &class, budget)?.is_some_and(|region| !region.is_small(FEW_MEMBERS)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The whole points of `region` that lie in none of `covers`, unless they may be endless or are too many.
pub fn left_out(region: Region, covers: &[Region], budget: &Budget) -> Result<Option<Vec<Vec<IBig>>>> {
    if covers.len() > MOST_CUTS
        && let Some(mut points) = region.points(MOST_WALKED)
    {
        for cover in covers {
            budget.check()?;
            points.retain(|point| !cover.contains(point));
        }
        return Ok(Some(points));
    }
    let mut points = Vec::new();
    // Each part comes with the covers that have been taken from it, so that the work ends.
    let mut parts = vec![(region, Vec::new())];
    while let Some((part, used)) = parts.pop() {
        budget.check()?;
        let unused = || (0..covers.len()).filter(|number| !used.contains(number));
        // Any cover that meets the part will do, but one that holds most of it leaves the least to do.
        let holds_middle = |number: usize| {
            let sum =
                |form: &Linear| part.generators().iter().map(|generator| generator.value(form)).sum::<IBig>();
            covers[number].forms().iter().all(|form| sum(form) >= IBig::ZERO)
        };
        let meets = |number: usize| !part.within(covers[number].forms()).is_empty();
        let cover = match find(unused(), holds_middle, budget)? {
            None => find(unused(), meets, budget)?,
            found => found,
        };
        if let Some(number) = cover {
            let used = [&used[..], &[number]].concat();
            parts.extend(part.outside(covers[number].forms()).into_iter().map(|rest| (rest, used.clone())));
            continue;
        }
        let Some(own) = part.points(MOST_WALKED.saturating_sub(points.len())) else { return Ok(None) };
        points.extend(own);
    }
    Ok(Some(points))
}

impl Case {
    fn check(
        &self,
        rules: &Rules,
        members: &Condition,
        variables: &[String],
        budget: &Budget,
    ) -> Checked<()> {
        let condition = formula::condition(plain(&self.condition)?.text(), variables)?;
        let preperiod = formula::polynomial(plain(&self.preperiod)?.text(), variables)?;
        let period = formula::polynomial(plain(&self.period)?.text(), variables)?;
        if self.class.is_some() && rules.sides.len() == 1 {
            return flaw("only a partizan game has a class");
        }
        let stated = Stated { formulas: [preperiod, period], class: self.class.as_deref() };
        self.proofs
            .par_iter()
            .with_max_len(1)
            .try_for_each(|piece| piece.check(rules, &stated, variables.len(), budget))?;

        let mut has_members = false;
        let mut next_proof = 0;
        for clause in both(&condition, members)?.0 {
            admit(&clause.inequalities, variables.len())?;
            let mut moduli = vec![1; variables.len()];
            clause.refine(&mut moduli);
            // A clause of few members is walked, whatever the classes of the proofs.
            let is_few = has_few_members(&clause, &moduli, budget)?;
            for piece in self.proofs.iter().filter(|_| !is_few) {
                moduli
                    .iter_mut()
                    .zip(&piece.class.moduli)
                    .for_each(|(all, &own)| *all = common_modulus(*all, own));
            }
            for class in classes(&moduli)? {
                let Some(region) = region_of(&clause, &class, budget)?.filter(|region| !region.is_empty())
                else {
                    continue;
                };
                let covering = || self.proofs.iter().filter(|piece| piece.class.contains(&class));
                // The proofs mostly come in the order of the clauses, so the search starts after the last one used.
                let holds = |number: usize| self.proofs[number].holds(&region, &class);
                let holder = find((next_proof..self.proofs.len()).chain(0..next_proof), holds, budget)?;
                next_proof = holder.map_or(next_proof, |number| number + 1);
                let covers: Vec<Region> = match holder {
                    Some(number) => vec![self.proofs[number].region_in(&class)],
                    None => covering()
                        .map(|piece| budget.check().map(|()| piece.region_in(&class)))
                        .collect::<Result<_>>()?,
                };
                has_members =
                    has_members || region.points(MOST_WALKED).is_none_or(|points| !points.is_empty());
                let Some(points) = left_out(region, &covers, budget)? else {
                    return flaw("the proofs leave out too many members to walk");
                };
                points.par_iter().try_for_each(|k| walk(rules, &class.member(k), &stated, budget))?;
            }
        }
        if has_members { Ok(()) } else { flaw("no member of the family meets the condition") }
    }
}

/// What a case says of its members.
pub struct Stated<'a> {
    /// The least preperiod and period.
    pub formulas: [Polynomial; 2],
    /// The class of a partizan game.
    pub class: Option<&'a str>,
}

/// Checks a statement at one member, heap by heap.
pub fn walk(rules: &Rules, member: &[IBig], stated: &Stated, budget: &Budget) -> Checked<()> {
    let whole = |value: Fraction| u64::try_from(value.numerator()).ok().filter(|_| value.is_int());
    let [Some(preperiod), Some(period)] = stated.formulas.each_ref().map(|formula| whole(formula.at(member)))
    else {
        return flaw(format!("at {member:?} a formula gives no number of heaps that can be walked"));
    };
    let Some(sides) = rules.listed_at(member, MOST_WALKED as u64) else {
        return flaw(format!("the member at {member:?} has no proof, and is too large to walk"));
    };
    let claim = Walked::of(sides, rules.convention, preperiod, period);
    if let Some(why) = claim.verify(budget)? {
        return flaw(format!("for {}, {why}", claim.ruleset()));
    }
    if let Some(class) = stated.class
        && claim.occurring(budget)?.class() != class
    {
        return flaw(format!("{} is of another class", claim.ruleset()));
    }
    Ok(())
}

impl Piece {
    /// Its region, in the variables k of its own class or a finer one.
    pub fn region_in(&self, class: &Class) -> Region {
        let forms: Vec<Linear> = self.region.iter().map(|form| class.in_k(form)).collect();
        Region::orthant(class.moduli.len()).within(&forms)
    }

    fn holds(&self, region: &Region, class: &Class) -> bool {
        self.class.contains(class) && self.region.iter().all(|form| region.implies(&class.in_k(form)))
    }

    /// Checks that the proof holds in all of the piece, and that it shows what is stated there.
    fn check(&self, rules: &Rules, stated: &Stated, variables: usize, budget: &Budget) -> Checked<()> {
        let point: Option<Vec<IBig>> = self.point.iter().map(|value| value.as_constant().cloned()).collect();
        let is_shaped = self.class.is_valid(variables)
            && self.region.iter().all(|form| form.slopes.length() <= variables);
        let Some(point) = point.filter(|point| is_shaped && point.len() == variables) else {
            return flaw("a proof's class, region or point does not fit the family");
        };
        admit(&self.region, variables)?;
        let conclusion = replay(&rules.in_class(&self.class), &self.proof, &point, budget)?;
        let assumed = &conclusion.assumptions;
        let region = self.region_in(&self.class);
        if assumed.moduli.iter().any(|&modulus| modulus != 1) {
            return flaw("a proof holds only in a part of its residue class");
        }
        if !assumed.guards.iter().all(|guard| region.implies(guard))
            || !assumed.alternatives.iter().all(|guards| guards.iter().any(|guard| region.implies(guard)))
        {
            return flaw("a proof holds only in a part of its region");
        }
        for (shown, formula) in [conclusion.preperiod, conclusion.period].iter().zip(&stated.formulas) {
            if !agree(&self.class.in_x(shown), formula, &region, &self.class) {
                return flaw("a formula is not the one that its proof shows");
            }
        }
        if let Some(class) = stated.class {
            let (occurring, guards) = Occurring::in_cycle(&self.proof.cycle, variables);
            if occurring.class() != class || !guards.iter().all(|guard| region.implies(guard)) {
                return flaw("the class is not the one that its proof shows");
            }
        }
        Ok(())
    }
}

/// Whether two formulas are seen to be equal in a region: they are the same, or differ by a form that is 0 there.
pub fn agree(one: &Polynomial, other: &Polynomial, region: &Region, class: &Class) -> bool {
    (one - other).as_linear().is_some_and(|(difference, _)| {
        let difference = class.in_k(&difference);
        region.implies(&difference) && region.implies(&-&difference)
    })
}
