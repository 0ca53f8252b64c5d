//! The values that one lane can have, from above and from below.

use svesim_lanes::junk;
use svesim_lanes::vector::low_mask;

use super::Bounds;

const MOST_SAMPLES: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct Possible {
    /// No value lies outside these. `None` if it may be poison, or is too wide.
    pub bounds: Option<Bounds>,
    /// Distinct values that a use can see, given one answer for each `freeze`.
    pub samples: Vec<u64>,
    /// All uses are sure to see one value.
    pub is_settled: bool,
    /// Each use is sure to be able to see any value.
    pub is_undef: bool,
}

impl Possible {
    pub(super) fn exactly(bits: u32, value: u64) -> Self {
        let bounds = Some(Bounds::exactly(bits, value));
        Self { bounds, samples: vec![value], is_settled: true, is_undef: false }
    }

    pub(super) fn undef(bits: u32, seed: u64) -> Self {
        if bits > 64 {
            return Self::default();
        }
        let ones = low_mask(bits);
        let random = (0..3).map(|at| junk::word(seed, at) & ones);
        let samples = distinct([0, ones, 1, ones >> 1, ones ^ ones >> 1].into_iter().chain(random));
        Self { bounds: Some(Bounds::any(bits)), samples, is_settled: false, is_undef: true }
    }

    /// Whether two uses can see different values.
    pub fn varies(&self) -> bool {
        self.samples.len() > 1
    }

    /// A function of two uses. It gives `None` for poison.
    pub(super) fn combine(
        [a, b]: [&Self; 2],
        bounds: impl FnOnce(Bounds, Bounds) -> Option<Bounds>,
        f: impl Fn(u64, u64) -> Option<u64>,
    ) -> Self {
        // Undef can match the other operand, which is where a comparison turns.
        let seen = |it: &Self, other: &Self| {
            [&it.samples[..], if it.is_undef { &other.samples[..] } else { &[] }].concat()
        };
        let (xs, ys) = (seen(a, b), seen(b, a));
        let pairs = xs.iter().flat_map(|&x| ys.iter().map(move |&y| (x, y)));
        Self {
            bounds: a.bounds.zip(b.bounds).and_then(|(a, b)| bounds(a, b)),
            samples: distinct(pairs.filter_map(|(x, y)| f(x, y))),
            is_settled: a.is_settled && b.is_settled,
            is_undef: false,
        }
    }

    pub(super) fn map(
        &self,
        bounds: impl FnOnce(Bounds) -> Bounds,
        f: impl Fn(u64) -> u64,
    ) -> Self {
        let samples = distinct(self.samples.iter().map(|&it| f(it)));
        Self { bounds: self.bounds.map(bounds), samples, is_undef: false, ..*self }
    }

    pub(super) fn select(&self, a: &Self, b: &Self) -> Self {
        if let Some(only) = self.bounds.and_then(Bounds::only) {
            return if only == 1 { a } else { b }.clone();
        }
        let arms = self.samples.iter().map(|&it| if it == 1 { a } else { b });
        Self {
            bounds: self.bounds.and(a.bounds.zip(b.bounds)).map(|(a, b)| a.join(b)),
            samples: distinct(arms.flat_map(|arm| arm.samples.iter().copied())),
            is_settled: self.is_settled && a.is_settled && b.is_settled,
            is_undef: false,
        }
    }

    pub(super) fn frozen(&self, seed: u64) -> Self {
        let sample = self.samples.get(seed as usize % self.samples.len().max(1));
        let samples = sample.copied().into_iter().collect();
        Self { bounds: self.bounds, samples, is_settled: true, is_undef: false }
    }

    /// Bytes side by side, lowest first. Each is given as a lane and its place in that.
    pub(super) fn of_bytes(bytes: &[(&Self, u32)]) -> Self {
        let gather = |part: &dyn Fn(&Self) -> Option<u64>| {
            let mut highest_first = bytes.iter().rev();
            highest_first.try_fold(0, |all, (it, at)| Some(all << 8 | part(it)? >> (8 * at) & 0xff))
        };
        let zeros = gather(&|it| Some(it.bounds?.known().0));
        let known = zeros.zip(gather(&|it| Some(it.bounds?.known().1)));
        let sample =
            |at: usize| gather(&|it| it.samples.get(at % it.samples.len().max(1)).copied());
        Self {
            bounds: known
                .map(|(zeros, ones)| Bounds::with_bits(8 * bytes.len() as u32, zeros, ones)),
            samples: distinct((0..MOST_SAMPLES).filter_map(sample)),
            is_settled: bytes.iter().all(|it| it.0.is_settled),
            is_undef: bytes.iter().all(|it| it.0.is_undef),
        }
    }
}

fn distinct(values: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut found = Vec::new();
    for value in values {
        if found.len() < MOST_SAMPLES && !found.contains(&value) {
            found.push(value);
        }
    }
    found
}
