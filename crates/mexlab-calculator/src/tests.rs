//! The calculator with a catalogue of its own. The tests of the command cover the notation.

use mexlab_core::{Budget, Claim, Datum, Known, Player, Result, Source, Status, Text, UBig};
use mexlab_values::{Game, Games};

use crate::{Calculator, Catalogue, Ruleset, Settings};

/// Nim, under a name with a hyphen, whose values are said to be only observed.
struct Nim;

impl Ruleset for Nim {
    fn name(&self) -> &str {
        "plain-nim"
    }

    fn values(&mut self, games: &mut Games, heaps: &[UBig]) -> Result<Known<Vec<Game>>> {
        let values = heaps.iter().map(|heap| games.nimber(heap.clone())).collect();
        Ok(Claim::new(Status::Observed, "guess").of(values))
    }

    fn options(&self, heap: &UBig, _: Player, _: &Budget) -> Result<Vec<Vec<UBig>>> {
        Ok((0..u32::try_from(heap).unwrap()).map(|smaller| vec![smaller.into()]).collect())
    }
}

impl Catalogue for Nim {
    fn names(&self) -> Vec<&str> {
        vec![self.name()]
    }

    fn check_name(&self, name: Text) -> Result<()> {
        if name.as_str() == self.name() { Ok(()) } else { Err(name.error("no such ruleset")) }
    }

    fn load(&self, _: Text, _: &Budget) -> Result<Box<dyn Ruleset>> {
        Ok(Box::new(Self))
    }
}

#[test]
fn heaps_come_from_the_catalogue_with_their_claim() {
    let mut calculator = Calculator::new(&Nim, Settings::default(), &Budget::new());
    let answer = calculator.evaluate(Source::new("plain-nim[5] + *3").text()).unwrap();
    assert_eq!(answer.facts.get("value"), Some(&Datum::Game("*6".into())));
    assert_eq!(answer.facts.get("left_moves"), Some(&vec!["plain-nim[3] + *3"].into()));
    assert_eq!(answer.claim.status, Status::Observed);
    assert!(calculator.evaluate(Source::new("kayles[5]").text()).is_err());
}

#[test]
fn a_brief_answer_says_when_it_is_not_proved() {
    let mut calculator = Calculator::new(&Nim, Settings::default(), &Budget::new());
    let mut briefly = |line| calculator.briefly(Source::new(line).text()).unwrap();
    assert_eq!(briefly("let g = {0|*}"), "^");
    assert_eq!(briefly("g > 0"), "yes: > (the first is greater than the second)");
    assert_eq!(briefly("g > plain-nim[1]"), "no: || (the two are confused)  # observed");
}
