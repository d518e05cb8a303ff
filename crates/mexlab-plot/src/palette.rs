//! Colours that stay apart under the common kinds of colour blindness.

use plotters::style::RGBColor;

pub(crate) const INK: RGBColor = RGBColor(40, 40, 40);
pub(crate) const GRID: RGBColor = RGBColor(228, 228, 228);
pub(crate) const BLANK: RGBColor = RGBColor(255, 255, 255);

/// The Okabe-Ito colours.
const DISTINCT: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(213, 94, 0),
    RGBColor(240, 228, 66),
    RGBColor(0, 0, 0),
];

/// Five evenly spaced stops of viridis.
const STOPS: [[f64; 3]; 5] =
    [[68., 1., 84.], [59., 82., 139.], [33., 145., 140.], [94., 201., 98.], [253., 231., 37.]];

/// The colour of series number `index`.
pub(crate) fn series(index: usize) -> RGBColor {
    DISTINCT[index % DISTINCT.len()]
}

/// The colour of a class among `count`. Two classes are figure and ground.
pub(crate) fn class(index: usize, count: usize) -> RGBColor {
    match count {
        _ if index >= count => BLANK,
        2 => [RGBColor(16, 52, 96), RGBColor(244, 234, 212)][index],
        ..=8 => DISTINCT[index],
        _ => scale(index as f64 / (count - 1) as f64),
    }
}

/// The colour at `share` of the way along the scale.
pub(crate) fn scale(share: f64) -> RGBColor {
    if share.is_nan() {
        return BLANK;
    }
    let place = share.clamp(0.0, 1.0) * 4.0;
    let below = (place as usize).min(3);
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let (from, to) = (STOPS[below][channel], STOPS[below + 1][channel]);
        (from + (to - from) * (place - below as f64)) as u8
    });
    RGBColor(red, green, blue)
}
