//! Mutation fuzzing for the readers that this project has written itself. Each reader's tests hold
//! its samples and its rules.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;

/// How many cases every run tries.
const QUICK_CASES: u64 = 1500;

/// Text on which readers often go wrong.
const PIECES: [&str; 40] = [
    "\n",
    "\r",
    "\r\n",
    "\t",
    " ",
    "\0",
    "\u{feff}",
    "\u{a0}",
    "\u{2028}",
    "\u{3000}",
    "é",
    "İ",
    "ß",
    "订",
    "😀",
    "：",
    "\"",
    "'",
    "`",
    "```",
    "\\",
    "|",
    "#",
    "=",
    ",",
    ";",
    ":",
    ".",
    "-",
    "*",
    "[",
    "]",
    "(",
    ")",
    "<!--",
    "-->",
    "0",
    "-1",
    "99999999999999999999",
    "null",
];

/// Gives `read` mutations of the samples: the same few at each run, or as many as fit in
/// `FUZZ_SECONDS`. A panic in `read` fails the test, and shows the text that caused it.
pub fn run(samples: &[&str], read: impl Fn(&str)) {
    let end = Instant::now() + time_to_fuzz();
    let mut seed = 0;
    while seed < QUICK_CASES || Instant::now() < end {
        let text = mutate(&mut Rng::with_seed(seed), samples);
        let outcome = catch_unwind(AssertUnwindSafe(|| read(&text)));
        assert!(outcome.is_ok(), "case {seed}: {text:?}");
        seed += 1;
    }
    println!("{seed} cases");
}

fn time_to_fuzz() -> Duration {
    match std::env::var("FUZZ_SECONDS") {
        Ok(seconds) => Duration::from_secs(seconds.parse().expect("FUZZ_SECONDS is a number")),
        Err(_) => Duration::ZERO,
    }
}

/// One of the samples after up to 16 edits. An edit deletes, inserts or replaces a piece of text.
fn mutate(random: &mut Rng, samples: &[&str]) -> String {
    let mut text = pick_chars(random, samples);
    let edits = 1 << random.usize(..5);
    for _ in 0..edits {
        let mut replaced = pick_range(random, text.len());
        let other = pick_chars(random, samples);
        if random.bool() {
            replaced.end = replaced.start;
        }
        let replacement = match random.u8(..4) {
            0 => Vec::new(),
            1 => other[pick_range(random, other.len())].to_vec(),
            _ => pick_chars(random, &PIECES),
        };
        text.splice(replaced, replacement);
    }
    text.into_iter().collect()
}

fn pick_chars(random: &mut Rng, texts: &[&str]) -> Vec<char> {
    texts[random.usize(..texts.len())].chars().collect()
}

/// A range of up to 64 places within `length`. Short ones are the most likely.
fn pick_range(random: &mut Rng, length: usize) -> Range<usize> {
    let start = random.usize(..=length);
    let longest = 1 << random.usize(..7);
    let end = start + random.usize(..=longest);
    start..end.min(length)
}
