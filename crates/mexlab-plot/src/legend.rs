//! The key beside a panel, where it hides no data.

use plotters::{coord::Shift, prelude::*};

use crate::{
    Cells, Panel,
    axis::{bounds, short},
    draw::{Drawn, clipped, font},
    palette,
};

const LINE: i32 = 24;

/// The most entries that fit beside a panel.
const ROOM: usize = 14;

/// The entries of a panel's key. One with no colour is a heading.
pub(crate) fn entries(panel: &Panel) -> Vec<(String, Option<RGBColor>)> {
    let mut entries = Vec::new();
    match panel.raster.as_ref().map(|raster| &raster.cells) {
        Some(Cells::Classes(_, names)) => {
            let shown = names.iter().enumerate().step_by(names.len().div_ceil(ROOM).max(1));
            entries
                .extend(shown.map(|(index, name)| (name.clone(), Some(palette::class(index, names.len())))));
        }
        Some(Cells::Scale(cells, name)) => {
            let (low, high) = bounds(cells.iter().copied());
            let whole = cells.iter().all(|cell| cell.is_nan() || cell.fract() == 0.0);
            let grain = if whole { 1.0 } else { 10_f64.powf((high - low).max(1e-12).log10().floor() - 2.0) };
            let stops = (0..=6)
                .rev()
                .map(|stop| ((low + (high - low) * f64::from(stop) / 6.0) / grain).round() * grain);
            entries.push((name.clone(), None));
            entries.extend(stops.map(|stop| (short(stop), Some(shade(stop, (low, high))))));
            entries.dedup();
        }
        None => {}
    }
    let named = panel.series.iter().enumerate().filter(|(_, series)| !series.name.is_empty());
    entries.extend(named.map(|(index, series)| (series.name.clone(), Some(palette::series(index)))));
    entries.into_iter().map(|(name, colour)| (clipped(&name, 32), colour)).collect()
}

/// The colour of `value` on a scale between the two bounds.
pub(crate) fn shade(value: f64, (low, high): (f64, f64)) -> RGBColor {
    palette::scale((value - low) / (high - low).max(f64::MIN_POSITIVE))
}

/// The pixels to keep free for the key of `panel`.
pub(crate) fn width(panel: &Panel) -> u32 {
    entries(panel).iter().map(|(name, _)| 44 + 9 * name.chars().count() as u32).max().unwrap_or(16)
}

pub(crate) fn draw<B: DrawingBackend>(area: &DrawingArea<B, Shift>, panel: &Panel) -> Drawn<B> {
    for (row, (name, colour)) in (0..).zip(entries(panel)) {
        let top = 14 + row * LINE;
        if let Some(colour) = colour {
            area.draw(&Rectangle::new([(4, top), (20, top + 16)], colour.filled()))?;
            area.draw(&Rectangle::new([(4, top), (20, top + 16)], palette::INK))?;
        }
        area.draw_text(&name, &font(17), (if colour.is_some() { 28 } else { 4 }, top + 1))?;
    }
    Ok(())
}
