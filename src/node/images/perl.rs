//! Perl, for the one program that the Job tutorial runs: the digits of pi.

use super::{Image, PLAIN};
use crate::api::Duration;
use crate::node::programs::{Call, Ending, Tool};
use crate::sh::Stream;

const MOST_DIGITS: usize = 10_000;
/// The real one takes about this many seconds for 2,000 digits.
const DIGITS_PER_SECOND: usize = 400;
const LIMB: u64 = 1_000_000_000;
const LIMB_DIGITS: usize = 9;

pub(super) const IMAGE: Image = Image {
    name: "perl",
    repositories: &["perl"],
    command: &["perl", "-de0"],
    tools: &[Tool { name: "perl", run }],
    extras: "cpan cpanm curl gcc git make ps wget",
    bytes: 380_000_000,
    ..PLAIN
};

fn run(call: &mut Call) -> Ending {
    let asked = |word: &String| word.strip_prefix("print bpi(")?.trim_end_matches(';').strip_suffix(')')?.parse().ok();
    match call.arguments().iter().find_map(asked) {
        Some(digits @ 1..=MOST_DIGITS) => {
            let after = Duration::from_seconds((digits / DIGITS_PER_SECOND) as i64);
            Ending::Later { after, stream: Stream::Out, text: pi(digits) + "\n", code: 0 }
        }
        _ => call.not_simulated(),
    }
}

/// Pi rounded to so many digits, from the series 2 + 1/3 (2 + 2/5 (2 + 3/7 (…))), which gains a bit with each term.
fn pi(digits: usize) -> String {
    let mut limbs = vec![0; digits / LIMB_DIGITS + 4];
    for term in (1..=(limbs.len() as u64 - 1) * 30).rev() {
        let mut carry = 0;
        for limb in &mut limbs {
            let value = carry * LIMB + *limb * term;
            (*limb, carry) = (value / (2 * term + 1), value % (2 * term + 1));
        }
        limbs[0] += 2;
    }
    // Half a unit of the last digit makes the cut below a rounding.
    limbs[(digits - 1) / LIMB_DIGITS + 1] += 5 * 10u64.pow((LIMB_DIGITS - 1 - (digits - 1) % LIMB_DIGITS) as u32);
    for at in (1..limbs.len()).rev() {
        limbs[at - 1] += limbs[at] / LIMB;
        limbs[at] %= LIMB;
    }
    let fraction: String = limbs[1..].iter().map(|limb| format!("{limb:09}")).collect();
    format!("{}.{}", limbs[0], &fraction[..digits - 1]).trim_end_matches('.').into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn pi_is_rounded_at_its_last_digit() {
        assert_eq!([1, 3, 5, 20].map(super::pi), ["3", "3.14", "3.1416", "3.1415926535897932385"]);
        assert!(super::pi(2000).ends_with("780275901"));
    }
}
