//! Bidding tic-tac-toe. The winner of an auction places his own mark, and a draw is a loss for X, player 0.

use super::{Bidding, Objective};
use crate::Vertex;

const BOARDS: Vertex = 19_683;
const MARKS: [char; 3] = ['.', 'X', 'O'];
const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

fn cells(board: Vertex) -> [u32; 9] {
    std::array::from_fn(|cell| board / 3_u32.pow(cell as u32) % 3)
}

fn has_line(board: Vertex, mark: u32) -> bool {
    let cells = cells(board);
    LINES.iter().any(|line| line.iter().all(|&cell| cells[cell] == mark))
}

impl Bidding {
    /// Tic-tac-toe. A vertex is the nine cells as digits in base 3, so vertex 0 is the empty board.
    pub fn tic_tac_toe() -> Self {
        let moves = [1, 2].map(|mark| {
            let options = |board: Vertex| {
                let empty = (0..9).zip(cells(board)).filter(|&(_, cell)| cell == 0);
                let options: Vec<Vertex> = empty.map(|(cell, _)| board + mark * 3_u32.pow(cell)).collect();
                if options.is_empty() || has_line(board, 1) || has_line(board, 2) {
                    vec![board]
                } else {
                    options
                }
            };
            (0..BOARDS).map(options).collect()
        });
        Self { moves, objective: Objective::Reach((0..BOARDS).map(|board| has_line(board, 1)).collect()) }
    }

    /// A board of tic-tac-toe by rows, such as `X../.O./...`.
    pub fn board_name(board: Vertex) -> String {
        let marks = cells(board).map(|cell| MARKS[cell as usize]);
        marks.chunks(3).map(String::from_iter).collect::<Vec<_>>().join("/")
    }

    /// The vertex of a board written so, with or without the slashes.
    pub fn board_named(name: &str) -> Option<Vertex> {
        let digit = |letter: char| MARKS.iter().position(|&mark| mark == letter.to_ascii_uppercase());
        let digits: Vec<usize> =
            name.chars().filter(|letter| !"/ ".contains(*letter)).map(digit).collect::<Option<_>>()?;
        (digits.len() == 9).then(|| digits.iter().rev().fold(0, |board, &digit| 3 * board + digit as Vertex))
    }
}
