//! A thermograph as data and as a picture.

use mexlab_core::{Datum, Facts, Player};
use mexlab_plot::{Axis, Figure, Panel, Series};
use mexlab_values::{Dyadic, Thermograph};

/// A value longer than this is left out of the title.
const TITLE_ROOM: usize = 36;

/// The corners of each wall, as pairs of a temperature and a value.
pub(crate) fn corners(thermograph: &Thermograph) -> Facts {
    let corner = |(temperature, value): (Dyadic, Dyadic)| {
        Datum::list([temperature, value].map(|number| Datum::Fraction(number.to_string())))
    };
    let wall = |player| Datum::list(thermograph.wall(player).into_iter().map(corner));
    Facts::new().with("left", wall(Player::Left)).with("right", wall(Player::Right))
}

/// The thermograph as the books draw it: temperature upwards, and greater values to the left.
pub(crate) fn picture(thermograph: &Thermograph, value: &str) -> Figure {
    let mean = thermograph.mean().to_f64();
    // The walls meet at the foot of the mast. A game that is not hot has only the mast.
    let foot = thermograph.temperature().to_f64().max(0.0);
    let is_hot = foot > 0.0;
    let top = if is_hot { 1.3 * foot } else { 1.0 };

    let wall = |name, player| {
        Series::line(name, thermograph.wall(player).iter().map(|(t, value)| (value.to_f64(), t.to_f64())))
    };
    let mut series = Vec::new();
    if is_hot {
        series.extend([wall("Left's wall", Player::Left), wall("Right's wall", Player::Right)]);
    }
    series.push(Series::line("mast", [(mean, foot), (mean, top)]));

    let name = if value.len() > TITLE_ROOM { String::new() } else { format!(" of {value}") };
    let title =
        format!("Thermograph{name}: temperature {}, mean {}", thermograph.temperature(), thermograph.mean());
    Figure::new(title, [Panel::chart(Axis::real("value").reversed(), Axis::real("temperature"), series)])
}
