//! Axes: their scale, range and ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use serde::Serialize;

/// A labelled axis.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Axis {
    pub(crate) label: String,
    whole: bool,
    log: bool,
    reversed: bool,
}

impl Axis {
    /// A linear axis.
    pub fn real(label: impl Into<String>) -> Self {
        Self { label: label.into(), whole: false, log: false, reversed: false }
    }

    /// A linear axis with ticks only at whole numbers.
    pub fn whole(label: impl Into<String>) -> Self {
        Self { whole: true, ..Self::real(label) }
    }

    /// A logarithmic axis. Points that are not positive are left out.
    pub fn log(label: impl Into<String>) -> Self {
        Self { log: true, ..Self::real(label) }
    }

    /// The same axis running leftwards or downwards.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { reversed: true, ..self }
    }

    /// Where a value lies along the axis, or something not finite if nowhere.
    pub(crate) fn project(&self, value: f64) -> f64 {
        if self.log { value.log10() } else { value }
    }

    /// The scale that holds the projected `values`, with a share of `margin` to spare at each end.
    pub(crate) fn fit(&self, values: impl Iterator<Item = f64>, margin: f64) -> Scale {
        let (low, high) = bounds(values);
        let spare = if high > low { (high - low) * margin } else { 0.5_f64.max(low.abs() * 1e-6) };
        Scale { axis: self.clone(), low: low - spare, high: high + spare, cell: None }
    }
}

/// The least and greatest finite value, or 0 and 1 if there is none.
pub(crate) fn bounds(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let ends = values.filter(|value| value.is_finite()).map(|value| (value, value));
    ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0))
}

/// A number in few characters.
pub(crate) fn short(value: f64) -> String {
    let trimmed = |text: String| text.trim_end_matches('0').trim_end_matches('.').to_owned();
    match value.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e7 => trimmed(format!("{value:.6}")),
        _ => {
            let text = format!("{value:.6e}");
            let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
            format!("{}e{exponent}", trimmed(digits.to_owned()))
        }
    }
}

/// An axis fitted to its data.
#[derive(Clone)]
pub(crate) struct Scale {
    axis: Axis,
    low: f64,
    high: f64,
    /// The size of a cell, where the ticks must stand at the centres of cells.
    cell: Option<f64>,
}

impl Scale {
    /// The scale of `count` cells. Where they are few, a tick off a cell's centre would name no cell.
    pub(crate) fn of_cells(axis: &Axis, first: f64, step: f64, count: usize) -> Self {
        let edges = [-0.5, count as f64 - 0.5].map(|at| first + step * at);
        Self {
            cell: (axis.whole && step > 1.0 && count <= 100).then_some(step),
            ..axis.fit(edges.into_iter(), 0.0)
        }
    }

    /// The share of the way along the axis at which a pixel's centre lies, in the direction of the data.
    pub(crate) fn share(&self, pixel: usize, pixels: usize) -> f64 {
        let share = (pixel as f64 + 0.5) / pixels as f64;
        if self.axis.reversed { 1.0 - share } else { share }
    }

    /// The values at the start and the end of the drawn axis.
    pub(crate) fn ends(&self) -> (f64, f64) {
        if self.axis.reversed { (self.high, self.low) } else { (self.low, self.high) }
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let (start, end) = self.ends();
        from + (f64::from(to - from) * ((value - start) / (end - start)).clamp(-1.0, 2.0)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let span = self.high - self.low;
        let rough = span / hint.max_num_points().max(1) as f64;
        if let Some(cell) = self.cell {
            let ticks = (0..).map(|at| self.low + cell / 2.0 + f64::from(at) * (rough / cell).ceil() * cell);
            return ticks.take(hint.max_num_points()).filter(|&tick| tick <= self.high).collect();
        }
        if self.axis.log && span < 2.0 {
            let decades = self.low.floor() as i32..=self.high.ceil() as i32;
            let ticks =
                decades.flat_map(|decade| [1.0_f64, 2.0, 5.0].map(|digit| f64::from(decade) + digit.log10()));
            return ticks.filter(|tick| self.range().contains(tick)).collect();
        }
        let unit = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|digit| digit * unit).into_iter().find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * unit).max(if self.axis.whole || self.axis.log { 1.0 } else { 0.0 });
        let first = (self.low / step).ceil();
        (0..=hint.max_num_points())
            .map(|at| (first + at as f64) * step)
            .filter(|&tick| tick <= self.high)
            .collect()
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        short(if self.axis.log { 10_f64.powf(*value) } else { *value })
    }
}
