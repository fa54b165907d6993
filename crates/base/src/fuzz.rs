//! Mutation fuzzing for the readers that this crate has written itself. Each reader's tests hold its samples and its rules.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

const QUICK_CASES: u64 = 1500;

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

fn mutate(random: &mut fastrand::Rng, samples: &[&str]) -> String {
    let pick = |random: &mut fastrand::Rng| {
        samples[random.usize(..samples.len())]
            .chars()
            .collect::<Vec<_>>()
    };
    let span = |random: &mut fastrand::Rng, length: usize| {
        let (start, longest) = (random.usize(..=length), 1 << random.usize(..7));
        start..length.min(start + random.usize(..=longest))
    };
    let mut text = pick(random);
    for _ in 0..1 << random.usize(..5) {
        let (mut gone, other) = (span(random, text.len()), pick(random));
        if random.bool() {
            gone.end = gone.start;
        }
        let new = match random.u8(..4) {
            0 => Vec::new(),
            1 => other[span(random, other.len())].to_vec(),
            _ => PIECES[random.usize(..PIECES.len())].chars().collect(),
        };
        text.splice(gone, new);
    }
    text.into_iter().collect()
}

/// Gives `read` mutations of the samples: the same few at each run, or as many as fit in `FUZZ_SECONDS`.
pub fn run(samples: &[&str], read: impl Fn(&str)) {
    let seconds = std::env::var("FUZZ_SECONDS").map_or(0, |seconds| {
        seconds.parse().expect("FUZZ_SECONDS is a number")
    });
    let (end, mut seed) = (Instant::now() + Duration::from_secs(seconds), 0);
    while seed < QUICK_CASES || Instant::now() < end {
        let text = mutate(&mut fastrand::Rng::with_seed(seed), samples);
        assert!(
            catch_unwind(AssertUnwindSafe(|| read(&text))).is_ok(),
            "case {seed}: {text:?}"
        );
        seed += 1;
    }
    println!("{seed} cases");
}
