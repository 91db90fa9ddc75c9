//! Marks: short words that a trial puts after its candidates, to see which of them shows where.
//!
//! No two are alike, so a slow rebuild is never taken for the effect of a later trial.

use std::hash::{BuildHasher, RandomState};

/// Hexadecimal digits in a mark's number.
const DIGITS: usize = 4;

pub(super) struct Marks {
    /// Letters alone: they pass every escape, and turn a count into no number at all.
    stem: String,
    next: usize,
}

impl Marks {
    pub fn new() -> Self {
        let random = RandomState::new().hash_one(()).to_le_bytes();
        let letters = random[..3].iter().map(|byte| char::from(b'a' + byte % 26));
        Self { stem: "zq".chars().chain(letters).collect(), next: 0 }
    }

    /// Reserves `count` marks, and gives the number of the first.
    pub fn reserve(&mut self, count: usize) -> usize {
        self.next += count;
        self.next - count
    }

    pub fn spell(&self, number: usize) -> String {
        format!("{}{number:0DIGITS$x}", self.stem)
    }

    /// `text` without marks, and each one's number with the offset where it stood.
    pub fn take_from(&self, text: &str) -> (String, Vec<(usize, usize)>) {
        let (mut plain, mut marks, mut done) = (String::new(), Vec::new(), 0);
        // A page may show a text in capitals.
        for (at, stem) in text.to_ascii_lowercase().match_indices(&self.stem) {
            let digits = at + stem.len()..at + stem.len() + DIGITS;
            let number = text.get(digits.clone()).and_then(|it| usize::from_str_radix(it, 16).ok());
            if let Some(number) = number {
                plain += &text[done..at];
                marks.push((number, plain.len()));
                done = digits.end;
            }
        }
        (plain + &text[done..], marks)
    }
}
