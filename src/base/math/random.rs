/// A random number named by what it is for, so that order and threads cannot change it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct Seed(u64);

impl Seed {
    pub const fn new(number: u64) -> Self {
        Self(0).with(number as i64)
    }

    /// An independent seed for each `part`, mixed by the SplitMix64 finaliser.
    #[inline]
    pub const fn with(self, part: i64) -> Self {
        let mut z = (self.0 ^ part as u64).wrapping_add(0x9e37_79b9_7f4a_7c15);
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(z ^ (z >> 31))
    }

    pub fn with_text(self, text: &str) -> Self {
        text.bytes().fold(self.with(text.len() as i64), |seed, byte| seed.with(byte.into()))
    }

    pub const fn bits(self) -> u64 {
        self.0
    }

    /// Uniform in `0..1`.
    #[inline]
    pub fn unit(self) -> f32 {
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    /// Uniform in `low..high`.
    pub fn between(self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.unit())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_spread_evenly_and_depend_on_order() {
        let seed = Seed::new(7);
        assert_ne!(seed.with(1).with(2), seed.with(2).with(1));
        let mut tenths = [0; 10];
        (0..10_000).for_each(|n| tenths[(seed.with(n).unit() * 10.0) as usize] += 1);
        assert!(tenths.iter().all(|count| (900..1100).contains(count)), "{tenths:?}");
    }
}
