//! `solve` for vector games: formulas, the periods of rows, colouring schemes and segments.

use mexlab_boards::vector::{
    Vector,
    scheme::{Painting, Scheme},
    segments::{RADII, Segment},
};
use mexlab_core::{Claim, Datum, Error, Facts, Outcome, Result, Status, Text, UBig};
use mexlab_plot::{Axis, Cells, Figure, Panel, Raster};

use super::Game;
use crate::{
    Options, Periodicity, Solution,
    flags::{Flag, HORIZON, METHOD, PLOT},
    games::{boxes, tabled},
    ruleset::Solve,
};

const SOLVE: &[&str] = &["solve"];
pub(super) const ROW: Flag =
    Flag::valued("row", "Y", "The period of the outcomes (0,Y), (1,Y), ...").of(SOLVE);
pub(super) const COLUMN: Flag =
    Flag::valued("column", "X", "The period of the outcomes (X,0), (X,1), ...").of(SOLVE);
pub(super) const SCHEME: Flag =
    Flag::valued("scheme", "TEXT", "Compare a colouring scheme, @FILE or `known` with the P-positions")
        .of(SOLVE);
pub(super) const SEGMENTS: Flag =
    Flag::switch("segments", "Look for wedges with a pattern of their own").of(SOLVE);
pub(super) const RADIUS: Flag =
    Flag::valued("radius", "R", "Look for segments along x + y = R [default: 60000]").of(SOLVE);

/// A mosaic with this side has a whole number of pixels to a cell.
const SIDE: u64 = 424;
/// Up to this many painted cells are listed.
const MOST_LISTED: usize = 100_000;

impl Solve for Game {
    fn solve(&self, options: &Options) -> Result<Solution> {
        let mut asked = [ROW, COLUMN, SCHEME, SEGMENTS].into_iter().filter(|flag| options.has(flag));
        if let (Some(one), Some(other)) = (asked.next(), asked.next()) {
            return Err(Error::input(format!("--{} does not go with --{}", one.name, other.name)));
        }
        let drawn =
            options.has(&PLOT) && self.rules.heaps() == 2 && !options.has(&ROW) && !options.has(&COLUMN);
        for (flag, used, home) in [
            (RADIUS, options.has(&SEGMENTS), "--segments"),
            (HORIZON, drawn || options.has(&SCHEME), "--scheme, or the --plot of a mosaic"),
            (METHOD, false, "`values` and `play`"),
        ] {
            if options.has(&flag) && !used {
                return Err(Error::input(format!("--{} goes with {home}", flag.name)));
            }
        }
        if let Some(y) = options.read(&ROW, |typed| typed.natural("a row"))? {
            return self.line(&self.rules, "row", y, options);
        }
        if let Some(x) = options.read(&COLUMN, |typed| typed.natural("a column"))? {
            return self.line(&self.rules.transposed(), "column", x, options);
        }
        if options.has(&SCHEME) {
            return self.painted(options);
        }
        match self.rules.closed_form() {
            Some(form) if !options.has(&SEGMENTS) => {
                let figure = drawn.then(|| self.mosaic(&[], options)).transpose()?;
                Ok(Solution {
                    figure,
                    ..Solution::new(form.claim, None, Facts::new().with("rule", form.value))
                })
            }
            _ if self.rules.heaps() == 2 => self.segmented(options),
            _ => Err(Error::input("no formula is known for these moves")
                .with_help("`values` and `play` fill a table")),
        }
    }
}

fn map(title: String, cells: Vec<u32>, names: Vec<String>, width: usize) -> Figure {
    let raster = Raster::new(Cells::Classes(cells, names), width);
    Figure::new(title, [Panel::raster(Axis::whole("x"), Axis::whole("y"), raster).square()])
}

impl Game {
    fn line(&self, rules: &Vector, key: &'static str, at: UBig, options: &Options) -> Result<Solution> {
        let details = Facts::new().with(key, at.clone());
        let (repeat, losing) = match rules.row(&at, options.budget()) {
            Ok(found) => found,
            Err(error) => {
                return Ok(Solution::new(
                    Claim::stopped("window", error)?,
                    Some(Periodicity::default()),
                    details,
                ));
            }
        };
        let figure = options.has(&PLOT).then(|| {
            let shown = (repeat.preperiod + 4 * repeat.period).clamp(24, 250_000);
            let cells = (0..shown).map(|place| u32::from(!losing[repeat.reduce(&place.into())])).collect();
            let width = if shown <= 400 { shown } else { repeat.period.min(2000).max(shown.isqrt()) };
            let raster = Raster::new(Cells::Classes(cells, vec!["P".to_owned(), "N".to_owned()]), width);
            let raster = raster.placed((0.0, 0.0), (1.0, if width == shown { 1.0 } else { width as f64 }));
            let panel = Panel::raster(
                Axis::whole("place in the line"),
                Axis::whole("start of the line").reversed(),
                raster,
            );
            Figure::new(format!("{self}: {key} {at}"), [panel])
        });
        let periodicity = tabled::periodicity(repeat, |place| Outcome::impartial(losing[place]));
        Ok(Solution { figure, ..Solution::new(Claim::proved("window"), Some(periodicity), details) })
    }

    fn painted(&self, options: &Options) -> Result<Solution> {
        let last = options.read(&HORIZON, |typed| boxes::corner(typed, 2))?.unwrap_or(vec![105_u8.into(); 2]);
        let read = |typed: Text| match typed.as_str().eq_ignore_ascii_case("known") {
            true => Scheme::known(&self.rules, &last, options.budget()),
            false => typed.inline_or_file(Scheme::read),
        };
        let scheme = options.need(&SCHEME, read)?;
        let Painting { columns, mismatches, first_mismatch } =
            scheme.paint(&self.rules, &last, options.budget())?;
        let (width, height) = (columns.len(), columns[0].len());
        let painted =
            (0..width * height).map(|at| (at / height, at % height)).filter(|&(x, y)| columns[x][y] != 0);
        let count = painted.clone().count();
        let details = Facts::new()
            .with("to", last)
            .with("painted", count)
            .with("matches", mismatches == 0)
            .with("mismatches", mismatches)
            .hidden_if(mismatches == 0)
            .with_some("first_mismatch", first_mismatch.map(Vec::from))
            .with("cells", (count <= MOST_LISTED).then(|| Datum::list(painted.map(|(x, y)| vec![x, y]))))
            .hidden();
        let figure = options.has(&PLOT).then(|| {
            let (width, height) = (width.min(2500), height.min(2500));
            let cells =
                (0..width * height).map(|at| columns[at % width][at / width].trailing_zeros()).collect();
            map(format!("{self}: colouring"), cells, scheme.colours, width)
        });
        let claim = Claim::proved("automaton").noting("this says nothing of the cells outside the box");
        Ok(Solution { figure, ..Solution::new(claim, None, details) })
    }

    fn segmented(&self, options: &Options) -> Result<Solution> {
        let radius = options
            .read(&RADIUS, |typed| typed.bounded("the radius", *RADII.start(), *RADII.end()))?
            .unwrap_or(60_000);
        let segments = self.rules.segments(radius as usize, options.budget())?;
        let record = |Segment { slopes, shifts, at, tile }: &Segment| {
            let letters = |column: &Vec<bool>| {
                column.iter().map(|&loses| if loses { 'P' } else { 'N' }).collect::<String>()
            };
            Facts::new()
                .with("slopes", Datum::list(slopes.map(|slope| (1000.0 * slope).round() / 1000.0)))
                .with("shifts", Datum::list(shifts.map(|shift| Datum::list(shift.map(|part| part as i64)))))
                .with("at", at.to_vec())
                .with("tile", Datum::list(tile.iter().map(letters)))
        };
        let line = |segment: &Segment| {
            let ([[a, b], [c, d]], cells) = (segment.shifts, segment.tile.concat());
            let losing = cells.iter().filter(|&&loses| loses).count();
            format!("{}: shifts ({a},{b}) ({c},{d}); P in {losing} of {}", wedge(segment), cells.len())
        };
        let lines: Vec<String> = segments.iter().map(line).collect();
        let details = Facts::new()
            .with("radius", radius)
            .with("segment_count", segments.len())
            .with("segments", Datum::list(segments.iter().map(record)))
            .shown_as(lines.join("\n"));
        let claim = Claim::new(Status::Observed, "segments")
            .noting("seen in windows along x + y = radius; thin wedges and shifts past 144 are missed");
        let figure = options.has(&PLOT).then(|| self.mosaic(&segments, options)).transpose()?;
        Ok(Solution { figure, ..Solution::new(claim, None, details) })
    }

    /// The P-positions near the origin, each in the colour of the segment whose slopes are nearest.
    fn mosaic(&self, segments: &[Segment], options: &Options) -> Result<Figure> {
        let side = options
            .read(&HORIZON, |typed| typed.bounded("the side of a mosaic", 0, 5000))?
            .map_or(SIDE, |last| last + 1) as usize;
        let losing = self.rules.square(side, options.budget())?;
        let borders: Vec<f64> =
            segments.windows(2).map(|pair| pair[0].slopes[1].midpoint(pair[1].slopes[0])).collect();
        let names =
            if segments.len() < 2 { vec!["P".to_owned()] } else { segments.iter().map(wedge).collect() };
        let colour = |(x, y): (usize, usize)| {
            if losing[x][y] {
                borders.partition_point(|border| border * (x as f64) < y as f64) as u32
            } else {
                u32::MAX
            }
        };
        let cells = (0..side * side).map(|at| colour((at % side, at / side))).collect();
        Ok(map(format!("{self}: P-positions"), cells, names, side))
    }
}

fn wedge(segment: &Segment) -> String {
    format!("y/x {:.2} to {:.2}", segment.slopes[0], segment.slopes[1])
}
