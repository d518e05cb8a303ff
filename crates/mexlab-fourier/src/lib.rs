//! All sums or all differences of two sets of numbers, modulo a power of two.
//!
//! # Idea
//! Write each set as a polynomial with coefficients 0 and 1. The coefficient of x^h in the product of two counts the
//! ways to write h as a sum, and a Fourier transform gives all of those counts at once.
//!
//! The transforms are in double precision, and only zero against non-zero matters. For 0/1 vectors of length
//! n the error is below 20 n log2(n) 2^-53 (Percival, Math. Comp. 72, 2003), which is under 0.001 for
//! n <= 2^33. So comparing with one half is exact.
//!
//! ```
//! let mut fourier = mexlab_fourier::Fourier::default();
//! let mut sums = fourier.spectrum(64, &mut [1, 2].into_iter());
//! sums.multiply(&fourier.spectrum(64, &mut [0, 4].into_iter()));
//! assert_eq!(fourier.members(sums), [0b110_0110]);
//! ```
//!
//! This crate is a part of `mexlab`, which is the stable interface. It stands alone because the transforms are slow
//! to compile.

use realfft::{RealFftPlanner, num_complex::Complex};

/// The longest transform whose result is exact.
pub const LONGEST: u64 = 1 << 33;

/// The transform of a count for each residue.
pub struct Spectrum(Vec<Complex<f64>>);

impl Spectrum {
    /// That of the empty set, modulo `length`.
    pub fn empty(length: usize) -> Self {
        Self(vec![Complex::default(); length / 2 + 1])
    }

    /// Becomes that of the sums of a member of its own and one of `other`.
    pub fn multiply(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(term, factor)| *term *= factor);
    }

    /// Gains each difference of a member of `upper` and one of `lower`.
    pub fn add_differences(&mut self, upper: &Self, lower: &Self) {
        for (term, (upper, lower)) in self.0.iter_mut().zip(upper.0.iter().zip(&lower.0)) {
            *term += upper * lower.conj();
        }
    }
}

/// The plans of the transforms so far, and their buffer.
pub struct Fourier {
    planner: RealFftPlanner<f64>,
    signal: Vec<f64>,
}

impl Default for Fourier {
    // Inlined, this would compile the transforms again in every crate that calls it.
    #[inline(never)]
    fn default() -> Self {
        Self { planner: RealFftPlanner::new(), signal: Vec::new() }
    }
}

impl Fourier {
    /// The transform of a set. Its members lie below `length`, which is a power of two from 2 on.
    pub fn spectrum(&mut self, length: usize, members: &mut dyn Iterator<Item = usize>) -> Spectrum {
        self.signal.clear();
        self.signal.resize(length, 0.0);
        members.for_each(|member| self.signal[member] = 1.0);
        let mut spectrum = Spectrum::empty(length);
        let plan = self.planner.plan_fft_forward(length);
        plan.process(&mut self.signal, &mut spectrum.0).expect("the buffers have the lengths of the plan");
        spectrum
    }

    /// The residues whose count is not zero: residue 64w + i is bit i of word w.
    pub fn members(&mut self, mut spectrum: Spectrum) -> Vec<u64> {
        let length = 2 * (spectrum.0.len() - 1);
        self.signal.resize(length, 0.0);
        let plan = self.planner.plan_fft_inverse(length);
        plan.process(&mut spectrum.0, &mut self.signal).expect("the spectrum is that of real numbers");
        // The inverse transform leaves a factor of the length.
        let half = length as f64 / 2.0;
        let word =
            |counts: &[f64]| counts.iter().rev().fold(0, |word, &count| word << 1 | u64::from(count > half));
        self.signal.chunks(64).map(word).collect()
    }
}
