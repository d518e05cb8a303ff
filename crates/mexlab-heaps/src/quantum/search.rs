//! Grover's search on simulated amplitudes, and the same search as a circuit.

use std::{f64::consts::PI, fmt::Write};

/// How many Grover steps to take, and the phase of each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    /// The number of steps, each of which is one query.
    pub steps: u64,
    /// The phase: π in the ordinary search.
    pub phase: f64,
}

impl Plan {
    /// This many ordinary steps.
    pub fn ordinary(steps: u64) -> Self {
        Self { steps, phase: PI }
    }

    /// The ordinary steps that are best for this many marked columns.
    pub fn best(columns: usize, marked: usize) -> Self {
        Self::ordinary((PI / (4.0 * (marked.max(1) as f64 / columns as f64).sqrt().asin()) - 1e-9) as u64)
    }

    /// The steps that find a single marked column with certainty.
    pub fn exact(columns: usize) -> Self {
        let sine = (columns as f64).sqrt().recip();
        // At 1 and 4 columns the bound is a whole number, which rounding must not push up.
        let steps = (PI / (4.0 * sine.asin()) - 0.5 - 1e-9).ceil().max(0.0);
        let ratio = (PI / (4.0 * steps + 2.0)).sin() / sine;
        Self { steps: steps as u64, phase: if ratio > 1.0 - 1e-12 { PI } else { 2.0 * ratio.asin() } }
    }
}

/// One complex amplitude for each column of a row.
#[derive(Clone, Debug, Default)]
pub(super) struct Register {
    real: Vec<f64>,
    imaginary: Vec<f64>,
    /// Whether any imaginary part may differ from 0. Ordinary steps leave them all 0.
    complex: bool,
}

/// The sum in eight lanes, which the compiler can keep in vectors.
fn total(parts: &[f64]) -> f64 {
    let ((groups, tail), mut lanes) = (parts.as_chunks::<8>(), [0.0; 8]);
    groups.iter().for_each(|group| lanes.iter_mut().zip(group).for_each(|(lane, part)| *lane += part));
    lanes.iter().chain(tail).sum()
}

/// e^(i phase) as its real and imaginary parts.
fn turn(phase: f64) -> (f64, f64) {
    if phase == PI { (-1.0, 0.0) } else { (phase.cos(), phase.sin()) }
}

impl Register {
    /// Starts again from equal amplitudes.
    pub fn reset(&mut self, columns: usize) {
        self.real.clear();
        self.real.resize(columns, (columns as f64).sqrt().recip());
        if std::mem::take(&mut self.complex) {
            self.imaginary.clear();
        }
        self.imaginary.resize(columns, 0.0);
    }

    /// The oracle's half of a step: turns the marked amplitudes by `phase`.
    pub fn turn_marked(&mut self, marked: &[usize], phase: f64) {
        let (cos, sin) = turn(phase);
        self.complex |= sin != 0.0;
        for &column in marked {
            let (x, y) = (self.real[column], self.imaginary[column]);
            (self.real[column], self.imaginary[column]) = (x * cos - y * sin, x * sin + y * cos);
        }
    }

    /// The other half: adds (e^(i phase) - 1) times the mean to every amplitude.
    pub fn diffuse(&mut self, phase: f64) {
        let ((cos, sin), count) = (turn(phase), self.real.len() as f64);
        let (x, y) =
            (total(&self.real) / count, if self.complex { total(&self.imaginary) / count } else { 0.0 });
        self.real.iter_mut().for_each(|part| *part += (cos - 1.0) * x - sin * y);
        if self.complex {
            self.imaginary.iter_mut().for_each(|part| *part += sin * x + (cos - 1.0) * y);
        }
    }

    pub fn probability(&self, column: usize) -> f64 {
        self.real[column].powi(2) + self.imaginary[column].powi(2)
    }

    /// The column that a measurement gives, for a draw from the unit interval.
    pub fn measure(&self, mut draw: f64) -> usize {
        let last = self.real.len() - 1;
        let reached = |&column: &usize| {
            draw -= self.probability(column);
            draw < 0.0
        };
        (0..last).find(reached).unwrap_or(last)
    }
}

/// The qubits that hold a row of this many columns.
pub fn qubits(columns: usize) -> u32 {
    columns.next_power_of_two().ilog2().max(1)
}

/// The search as an OpenQASM 3 program. Qubit 0 is the lowest bit of the column.
pub fn circuit(qubits: u32, marked: &[usize], plan: Plan) -> String {
    let all: Vec<String> = (0..qubits).map(|bit| format!("q[{bit}]")).collect();
    let controls = if qubits > 1 { format!("ctrl({}) @ ", qubits - 1) } else { String::new() };
    let phase = if plan.phase == PI { "pi".to_owned() } else { plan.phase.to_string() };
    let turn = format!("{controls}p({phase}) {};\n", all.join(", "));
    let mut oracle = String::new();
    for column in marked {
        let flips: String =
            (0..qubits).filter(|bit| column >> bit & 1 == 0).map(|bit| format!("x q[{bit}];\n")).collect();
        oracle += &format!("// mark column {column}\n{flips}{turn}{flips}");
    }
    let mut text =
        format!("OPENQASM 3.0;\ninclude \"stdgates.inc\";\nqubit[{qubits}] q;\nbit[{qubits}] c;\nh q;\n");
    for step in 1..=plan.steps {
        // Writing to a string cannot fail.
        write!(text, "// step {step}\n{oracle}// diffuse\nh q;\nx q;\n{turn}x q;\nh q;\n").ok();
    }
    text + "c = measure q;\n"
}
