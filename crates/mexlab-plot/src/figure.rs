//! What a picture shows, as plain data.

use serde::Serialize;

use crate::Axis;

/// A picture: a titled stack of panels.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figure {
    pub(crate) title: String,
    pub(crate) panels: Vec<Panel>,
}

impl Figure {
    /// The panels from top to bottom.
    #[doc(hidden)]
    pub fn new(title: impl Into<String>, panels: impl IntoIterator<Item = Panel>) -> Self {
        Self { title: title.into(), panels: panels.into_iter().collect() }
    }
}

/// One pair of axes and what lies between them.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Panel {
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) raster: Option<Raster>,
    pub(crate) series: Vec<Series>,
    pub(crate) square: bool,
}

impl Panel {
    /// Dots and lines. The axes fit the data.
    pub fn chart(x: Axis, y: Axis, series: impl IntoIterator<Item = Series>) -> Self {
        Self { x, y, raster: None, series: series.into_iter().collect(), square: false }
    }

    /// A grid of coloured cells.
    pub fn raster(x: Axis, y: Axis, raster: Raster) -> Self {
        Self { raster: Some(raster), ..Self::chart(x, y, []) }
    }

    /// Draws `series` over what is there.
    #[must_use]
    pub fn with(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// Makes the panel as high as it is wide, for a map of a plane.
    #[must_use]
    pub fn square(self) -> Self {
        Self { square: true, ..self }
    }
}

/// Points with a name. A series with an empty name stays out of the legend.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Series {
    pub(crate) name: String,
    pub(crate) points: Vec<(f64, f64)>,
    pub(crate) joined: bool,
    pub(crate) errors: Vec<f64>,
}

impl Series {
    /// Separate dots.
    pub fn dots(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect(), joined: false, errors: Vec::new() }
    }

    /// Points joined in order.
    pub fn line(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { joined: true, ..Self::dots(name, points) }
    }

    /// Gives each point a bar that reaches this far up and down.
    #[must_use]
    pub fn with_errors(self, errors: impl IntoIterator<Item = f64>) -> Self {
        Self { errors: errors.into_iter().collect(), ..self }
    }
}

/// The content of a raster, row by row, starting with the row of least y.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cells {
    /// Each cell is a place in the list of names. A cell past the list stays blank.
    Classes(Vec<u32>, Vec<String>),
    /// Each cell is a number on a colour scale with this name. NaN stays blank.
    Scale(Vec<f64>, String),
}

/// A grid of cells.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Raster {
    pub(crate) cells: Cells,
    pub(crate) columns: usize,
    pub(crate) first: (f64, f64),
    pub(crate) step: (f64, f64),
}

impl Raster {
    /// Cells in rows of `columns`, centred on the whole numbers from (0, 0). The last row may be short.
    pub fn new(cells: Cells, columns: usize) -> Self {
        Self { cells, columns: columns.max(1), first: (0.0, 0.0), step: (1.0, 1.0) }
    }

    /// Centres the first cell on `first`, and spaces the cells by `step`.
    #[must_use]
    pub fn placed(self, first: (f64, f64), step: (f64, f64)) -> Self {
        Self { first, step, ..self }
    }

    pub(crate) fn rows(&self) -> usize {
        let len = match &self.cells {
            Cells::Classes(cells, _) => cells.len(),
            Cells::Scale(cells, _) => cells.len(),
        };
        len.div_ceil(self.columns).max(1)
    }
}
