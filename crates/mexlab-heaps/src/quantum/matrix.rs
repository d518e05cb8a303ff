//! A game as a triangular 0/1 matrix: row j has a 1 in column i if heap j may become heap i.

use std::collections::BTreeMap;

use mexlab_core::{Result, Text};

/// The largest heap. A row of this length is a circuit of 24 qubits.
pub const MAX_HEAP: u64 = 1 << 24;

/// A matrix, held by its 1s.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Matrix {
    /// That of a subtraction set, in increasing order. It has rows without end.
    Set(Vec<usize>),
    /// The columns of the 1s of each row from row 0, in increasing order.
    Rows(Vec<Vec<usize>>),
    /// The same for only the rows that are listed, of which there is at least one.
    Listed(BTreeMap<usize, Vec<usize>>),
}

impl Matrix {
    /// Reads a list of moves such as `3: 0, 2`, or rows of 0s and 1s: a triangle from row 1, or a square
    /// from row 0.
    pub fn read(text: Text) -> Result<Self> {
        let lines: Vec<Text> = text.content_lines().collect();
        // Titles and headings start with a word.
        let is_title =
            |line: &&Text| line.as_str().trim_start_matches(['"', ',', ';']).starts_with(char::is_alphabetic);
        match &lines[lines.iter().take_while(is_title).count()..] {
            [] => Err(text
                .error("the matrix has no row")
                .with_help("give rows of 0s and 1s, or moves like `3: 0, 2`")),
            lines if lines[0].as_str().contains(':') => Self::read_moves(lines),
            lines => Self::read_cells(lines),
        }
    }

    fn read_moves(lines: &[Text]) -> Result<Self> {
        let (mut rows, mut heap) = (BTreeMap::<usize, Vec<usize>>::new(), 0);
        for line in lines {
            for mut item in line.split(&[',', ';'])? {
                if let Some(colon) = item.as_str().find(':') {
                    heap = item.slice(0..colon).trim().bounded("a heap", 0, MAX_HEAP)? as usize;
                    item = item.skip(colon + 1).trim();
                }
                let row = rows.entry(heap).or_default();
                if item.as_str().starts_with(['@', '-']) {
                    return Err(item.error("a move must reach a heap, which is a number from 0"));
                }
                for target in item.sequence("a heap")? {
                    let smaller = usize::try_from(&target).ok().filter(|&target| target < heap);
                    row.push(
                        smaller
                            .ok_or_else(|| item.error(format!("heap {heap} must move to a smaller heap")))?,
                    );
                }
            }
        }
        for row in rows.values_mut() {
            row.sort_unstable();
            row.dedup();
        }
        Ok(Self::Listed(rows))
    }

    fn read_cells(lines: &[Text]) -> Result<Self> {
        let mut rows: Vec<(Text, Vec<bool>)> = Vec::new();
        for &line in lines {
            let (mut cells, mut offset) = (Vec::new(), 0);
            for word in line.as_str().split([',', ';', ' ', '"', '[', ']']) {
                match word.parse::<f64>() {
                    _ if word.bytes().all(|digit| b"01".contains(&digit)) => {
                        cells.extend(word.bytes().map(|digit| digit == b'1'))
                    }
                    Ok(cell) if cell == 0.0 || cell == 1.0 => cells.push(cell == 1.0),
                    _ => {
                        return Err(line
                            .slice(offset..offset + word.len())
                            .error("an entry of the matrix must be 0 or 1"));
                    }
                }
                offset += word.len() + 1;
            }
            rows.extend((!cells.is_empty()).then_some((line, cells)));
        }
        let (count, square) = (rows.len(), rows.first().is_some_and(|(_, cells)| cells.len() > 1));
        let mut all = vec![Vec::new(); usize::from(!square)];
        for (line, cells) in rows {
            let heap = all.len();
            let (expected, shape) = if square { (count, "square") } else { (heap, "triangular") };
            if cells.len() != expected {
                return Err(line.error(format!(
                    "row {heap} of this {shape} matrix needs {expected} entries, and has {}",
                    cells.len()
                )));
            }
            if cells[heap..].contains(&true) {
                let error = line.error(format!("heap {heap} must move to a smaller heap"));
                return Err(
                    error.with_help("a square matrix starts at row 0, and has 1s only below its diagonal")
                );
            }
            all.push((0..heap).filter(|&column| cells[column]).collect());
        }
        Ok(Self::Rows(all))
    }

    /// The last row, if there is one.
    pub fn last_row(&self) -> Option<usize> {
        match self {
            Self::Set(_) => None,
            Self::Rows(rows) => Some(rows.len().saturating_sub(1)),
            Self::Listed(rows) => rows.keys().last().copied(),
        }
    }

    /// The columns of the 1s of a row, in increasing order.
    pub fn row(&self, heap: usize) -> Vec<usize> {
        match self {
            Self::Set(moves) => moves[..moves.partition_point(|&take| take <= heap)]
                .iter()
                .rev()
                .map(|take| heap - take)
                .collect(),
            Self::Rows(rows) => rows[heap].clone(),
            Self::Listed(rows) => rows.get(&heap).cloned().unwrap_or_default(),
        }
    }

    /// The first row up to `last` with two 1s. A game with none is restricted.
    pub fn crowded_row(&self, last: usize) -> Option<usize> {
        (1..=last).find(|&heap| self.row(heap).len() > 1)
    }
}
