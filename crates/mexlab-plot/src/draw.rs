//! Drawing a figure on any backend.

use std::sync::Once;

use plotters::{coord::Shift, element::BitMapElement, prelude::*};

use crate::{
    Cells, Figure, Panel, Raster,
    axis::{Scale, bounds},
    legend, palette,
};

pub(crate) type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

/// The width of a panel with its axes and without its key.
const WIDTH: u32 = 960;
const TITLE_HEIGHT: u32 = 44;

pub(crate) fn font(size: u32) -> TextStyle<'static> {
    static REGISTER: Once = Once::new();
    // A font that failed to load shows up as an error when text is drawn.
    REGISTER.call_once(|| {
        plotters::style::register_font("sans-serif", FontStyle::Normal, dejavu::sans::regular()).ok();
    });
    ("sans-serif", size).into_font().color(&palette::INK)
}

/// The start of `text`, without the control characters that XML forbids.
pub(crate) fn clipped(text: &str, most: usize) -> String {
    let mut shown: String = text.chars().take(most).map(|c| if c.is_control() { ' ' } else { c }).collect();
    shown.extend(text.chars().nth(most).map(|_| '…'));
    shown
}

impl Figure {
    fn height_of(&self, panel: &Panel) -> u32 {
        match self.panels.len() {
            _ if panel.square => WIDTH - 32,
            1 => 600,
            _ => 400,
        }
    }

    pub(crate) fn size(&self) -> (u32, u32) {
        let key = self.panels.iter().map(legend::width).max().unwrap_or(0);
        (WIDTH + key, TITLE_HEIGHT + self.panels.iter().map(|panel| self.height_of(panel)).sum::<u32>())
    }

    pub(crate) fn draw<B: DrawingBackend>(&self, backend: B) -> Drawn<B> {
        let root = backend.into_drawing_area();
        root.fill(&palette::BLANK)?;
        root.draw_text(&clipped(&self.title, 80), &font(23), (24, 14))?;
        let mut rest = root.split_vertically(TITLE_HEIGHT).1;
        for panel in &self.panels {
            let (area, below) = rest.split_vertically(self.height_of(panel));
            let (plot, key) = area.split_horizontally(WIDTH);
            draw_panel(&plot, panel)?;
            legend::draw(&key, panel)?;
            rest = below;
        }
        root.present()
    }
}

fn scales(panel: &Panel) -> (Scale, Scale) {
    if let Some(raster) = &panel.raster {
        return (
            Scale::of_cells(&panel.x, raster.first.0, raster.step.0, raster.columns),
            Scale::of_cells(&panel.y, raster.first.1, raster.step.1, raster.rows()),
        );
    }
    let xs = panel.series.iter().flat_map(|series| &series.points).map(|point| panel.x.project(point.0));
    let ys = panel.series.iter().flat_map(|series| {
        let errors = series.errors.iter().chain(std::iter::repeat(&0.0));
        series.points.iter().zip(errors).flat_map(|(point, error)| [point.1 - error, point.1 + error])
    });
    (panel.x.fit(xs, 0.015), panel.y.fit(ys.map(|y| panel.y.project(y)), 0.04))
}

fn draw_panel<B: DrawingBackend>(area: &DrawingArea<B, Shift>, panel: &Panel) -> Drawn<B> {
    let (x, y) = scales(panel);
    let mut chart = ChartBuilder::on(area)
        .margin(12)
        .x_label_area_size(56)
        .y_label_area_size(88)
        .build_cartesian_2d(x.clone(), y.clone())?;
    chart
        .configure_mesh()
        .x_desc(clipped(&panel.x.label, 80))
        .y_desc(clipped(&panel.y.label, 48))
        .x_labels(10)
        .y_labels(8)
        .label_style(font(16))
        .axis_desc_style(font(19))
        .axis_style(palette::INK)
        .bold_line_style(palette::GRID)
        .light_line_style(TRANSPARENT)
        .max_light_lines(0)
        .draw()?;
    if let Some(raster) = &panel.raster {
        let size = chart.plotting_area().dim_in_pixel();
        let image =
            BitMapElement::with_owned_buffer((x.ends().0, y.ends().1), size, pixels(raster, size, &x, &y));
        chart.draw_series(image)?;
    }
    let place = |(x, y): (f64, f64)| (panel.x.project(x), panel.y.project(y));
    let shown = |(x, y): &(f64, f64)| x.is_finite() && y.is_finite();
    for (index, series) in panel.series.iter().enumerate() {
        let colour = palette::series(index);
        let points = series.points.iter().copied().map(place).filter(shown);
        if series.joined {
            chart.draw_series(LineSeries::new(points, colour.stroke_width(2)))?;
        } else if series.points.len() > 3000 {
            let dot = |point| EmptyElement::at(point) + Rectangle::new([(-1, -1), (1, 1)], colour.filled());
            chart.draw_series(points.map(dot))?;
        } else {
            let radius = if series.points.len() > 300 { 2 } else { 3 };
            chart.draw_series(points.map(|point| Circle::new(point, radius, colour.filled())))?;
        }
        let bars =
            series.points.iter().zip(&series.errors).map(|(&(x, y), e)| [(x, y - e), (x, y + e)].map(place));
        chart
            .draw_series(bars.filter(|bar| bar.iter().all(shown)).map(|bar| PathElement::new(bar, colour)))?;
    }
    Ok(())
}

/// The raster as RGB rows. A pixel that covers several cells takes their mean colour, so that a fine
/// pattern shows as a tint and not as moiré.
fn pixels(raster: &Raster, (width, height): (u32, u32), x: &Scale, y: &Scale) -> Vec<u8> {
    let range =
        if let Cells::Scale(cells, _) = &raster.cells { bounds(cells.iter().copied()) } else { (0.0, 1.0) };
    let colour = |index: usize| match &raster.cells {
        Cells::Classes(cells, names) => {
            cells.get(index).map(|&cell| palette::class(cell as usize, names.len()))
        }
        Cells::Scale(cells, _) => cells.get(index).map(|&cell| legend::shade(cell, range)),
    };
    let covered = |scale: &Scale, pixel: u32, pixels: u32, cells: usize| {
        let each = (cells / pixels as usize).max(1);
        let first =
            (scale.share(pixel as usize, pixels as usize) * cells as f64 - (each - 1) as f64 / 2.0) as usize;
        first..(first + each).min(cells).max(first + 1)
    };
    let mut bytes = Vec::new();
    for pixel_y in (0..height).rev() {
        let rows = covered(y, pixel_y, height, raster.rows());
        for pixel_x in 0..width {
            let columns = covered(x, pixel_x, width, raster.columns);
            let mut sum = [0; 3];
            for index in
                rows.clone().flat_map(|row| columns.clone().map(move |column| row * raster.columns + column))
            {
                let RGBColor(red, green, blue) = colour(index).unwrap_or(palette::BLANK);
                sum = [sum[0] + usize::from(red), sum[1] + usize::from(green), sum[2] + usize::from(blue)];
            }
            bytes.extend(sum.map(|channel| (channel / (rows.len() * columns.len())) as u8));
        }
    }
    bytes
}
