//! The cases of a family with several variables: cones with the same formulas are one case, and are joined
//! wherever their union is convex.

use std::{cmp::Reverse, collections::HashMap};

use mexlab_checker::{
    Class, Condition, Linear, Polynomial, Region,
    theorem::{agree, left_out},
};
use mexlab_core::Budget;

use crate::{
    Row,
    cell::{Answer, Patch, bounds},
    search::Results,
    single::Single,
    witness::is_equation,
    writing,
};

/// With more cones and single members than this, no time is spent on making the theorem short.
const MOST_TIDIED: usize = 600;

/// The most cones of one case that are tried in pairs.
const MOST_PAIRED: usize = 60;

/// The union of regions, if it is seen in time to be convex: the bounds that all keep then hold nothing more.
fn union(regions: &[Region], variables: usize, budget: &Budget) -> Option<Region> {
    budget.check().ok()?;
    let kept = |form: &&Linear| regions.iter().all(|region| region.implies(form));
    // A face may be all that lies between an open cone and its closure.
    let forms =
        regions.iter().flat_map(bounds).flat_map(|form| [form.clone() + 1, -&form, form]).collect::<Vec<_>>();
    let hull = Region::orthant(variables).within(forms.iter().filter(kept));
    left_out(hull.clone(), regions, budget).ok()??.is_empty().then_some(hull)
}

fn joined(mut regions: Vec<Region>, variables: usize, budget: &Budget) -> Vec<Region> {
    if let Some(whole) = union(&regions, variables, budget) {
        return vec![whole];
    }
    if regions.len() > MOST_PAIRED {
        return regions;
    }
    let mut done: Vec<Region> = Vec::new();
    'regions: while let Some(region) = regions.pop() {
        for at in 0..done.len() {
            if let Some(both) = union(&[region.clone(), done[at].clone()], variables, budget) {
                done.remove(at);
                regions.push(both);
                continue 'regions;
            }
        }
        done.push(region);
    }
    done.into_iter().rev().collect()
}

/// A class and a region in the family's own variables as text, without what holds for all of the `family`.
fn clause(class: &Class, region: &Region, family: &Region, names: &[String]) -> String {
    let mut parts = writing::congruences(class, names);
    let mut known = family.clone();
    for form in bounds(region) {
        let (sign, said) = if is_equation(&form, region) {
            ("==", vec![-&form, form.clone()])
        } else {
            (">=", vec![form.clone()])
        };
        if !said.iter().all(|form| known.implies(form)) {
            parts.push(writing::comparison(&form, sign, names));
            if sign == "==" {
                known = known.within(&said);
            }
        }
    }
    if parts.is_empty() {
        parts.extend(bounds(region).iter().map(|form| writing::comparison(form, ">=", names)));
    }
    parts.join(" and ")
}

/// The cones with one answer.
struct Group {
    answer: Answer,
    patches: Vec<Patch>,
    points: Vec<Region>,
}

impl Group {
    fn serves(&self, patch: &Patch) -> bool {
        let mut pairs = self.answer.formulas.iter().zip(&patch.answer.formulas);
        self.answer.class == patch.answer.class
            && pairs.all(|(own, other)| agree(own, other, &patch.region, &patch.piece.class))
    }

    fn row(self, is_tidied: bool, family: &Region, names: &[String], budget: &Budget) -> Row {
        let whole = Class::whole(names.len());
        let in_x = |patch: &Patch| Region::orthant(names.len()).within(&patch.piece.region);
        let (plain, classed): (Vec<&Patch>, Vec<&Patch>) =
            self.patches.iter().partition(|patch| patch.piece.class == whole);
        let mut regions: Vec<Region> = plain.into_iter().map(in_x).chain(self.points).collect();
        if is_tidied && regions.len() > 1 {
            regions = joined(regions, names.len(), budget);
        }
        let plain = regions.iter().map(|region| clause(&whole, region, family, names));
        let classed =
            classed.into_iter().map(|patch| clause(&patch.piece.class, &in_x(patch), family, names));
        Row {
            condition: plain.chain(classed).collect::<Vec<_>>().join(" or "),
            answer: self.answer,
            patches: self.patches,
        }
    }
}

pub fn rows(mut results: Results, members: &Condition, names: &[String], budget: &Budget) -> Vec<Row> {
    let is_tidied = results.patches.len() + results.singles.len() <= MOST_TIDIED && !budget.is_interrupted();
    // A theorem that is checked matters more than one that is short.
    let budget = &budget.share(0.25);
    // Faces come after the cones whose formulas they may share.
    results.patches.sort_by_cached_key(|patch| {
        patch.region.forms().iter().filter(|form| is_equation(form, &patch.region)).count()
    });
    let mut groups: Vec<Group> = Vec::new();
    let mut by_answer: HashMap<Answer, usize> = HashMap::new();
    let mut group_for = |answer: &Answer, groups: &mut Vec<Group>| {
        *by_answer.entry(answer.clone()).or_insert_with(|| {
            groups.push(Group { answer: answer.clone(), patches: Vec::new(), points: Vec::new() });
            groups.len() - 1
        })
    };
    let mut seen = vec![Polynomial::default()];
    for mut patch in results.patches {
        // On a face a formula can be written in many ways, of which the first that was met is the plainest.
        for formula in patch.answer.formulas.iter_mut().filter(|_| is_tidied) {
            match seen.iter().find(|earlier| agree(earlier, formula, &patch.region, &patch.piece.class)) {
                Some(earlier) => *formula = earlier.clone(),
                None => seen.push(formula.clone()),
            }
        }
        let shared = groups.iter().take_while(|_| is_tidied).position(|group| group.serves(&patch));
        let number = shared.unwrap_or_else(|| group_for(&patch.answer, &mut groups));
        groups[number].patches.push(patch);
    }
    for Single { member, answer, .. } in results.singles {
        let shared =
            groups.iter().take_while(|_| is_tidied).position(|group| group.answer.at(&member) == answer);
        let number = shared.unwrap_or_else(|| group_for(&answer, &mut groups));
        let offsets = member
            .into_iter()
            .enumerate()
            .map(|(variable, value)| &Linear::variable(variable) - &value.into());
        let forms: Vec<Linear> = offsets.flat_map(|offset| [-&offset, offset]).collect();
        groups[number].points.push(Region::orthant(names.len()).within(&forms));
    }
    let common = if let [clause] = &members.0[..] { &clause.inequalities[..] } else { &[] };
    let family = Region::orthant(names.len()).within(common);
    let mut rows: Vec<Row> =
        groups.into_iter().map(|group| group.row(is_tidied, &family, names, budget)).collect();
    if !is_tidied {
        // The checker takes the cases in order, so if its time runs out, it is the narrowest that are lost.
        rows.sort_by_cached_key(|row| Reverse(row.samples()));
    }
    rows
}
