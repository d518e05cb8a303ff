//! Solves one subtraction game, plays it, and looks for the longest period among its neighbours.

use mexlab::{Budget, Result, Subtraction, SubtractionSurvey};

fn main() -> Result<()> {
    let budget = Budget::new();
    let game = Subtraction::new([2, 5, 7])?;
    let cycle = game.cycle(&budget)?;
    println!("{game} has period {} ({})", cycle.value.period, cycle.claim.status);
    println!("its first values are {:?}", game.nim_values(0..=21, &budget)?.value);

    for win in game.play([100, 205], &budget)?.value.moves {
        println!("from 100 and 205, take heap {} to {}", win.heap + 1, win.leaves[0]);
    }

    let members = SubtractionSurvey::new((8..=100).map(|n| [2, 5, 7, n]))?.run(&budget)?.value;
    let decided = members.iter().filter_map(|member| Some((member.cycle?.period, &member.moves)));
    if let Some((period, moves)) = decided.max() {
        println!("with a fourth move up to 100, {moves:?} has the longest period: {period}");
    }
    Ok(())
}
