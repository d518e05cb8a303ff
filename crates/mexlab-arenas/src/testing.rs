//! Arenas for the tests.

use fastrand::Rng;
use serde_json::Value;

use crate::{Description, Input, Vertex};

pub fn described(json: &Value) -> Description {
    Description::read(&Input::new("test", json.to_string())).unwrap()
}

pub fn random_lists(rng: &mut Rng, size: usize, degree: usize) -> Vec<Vec<Vertex>> {
    (0..size).map(|_| (0..rng.usize(1..=degree)).map(|_| rng.u32(..size as u32)).collect()).collect()
}

pub fn random_numbers(rng: &mut Rng, size: usize, below: u64) -> Vec<u64> {
    (0..size).map(|_| rng.u64(..below)).collect()
}
