//! The source of the generator's decisions.

/// Takes decisions from given bytes while they last, so that a fuzzer can steer, then from a seed.
pub struct Choices<'a> {
    bytes: std::slice::Iter<'a, u8>,
    rng: fastrand::Rng,
}

impl<'a> Choices<'a> {
    pub fn from_seed(seed: u64) -> Self {
        Self { bytes: [].iter(), rng: fastrand::Rng::with_seed(seed) }
    }

    pub fn from_bytes(bytes: &'a [u8]) -> Self {
        Self { bytes: bytes.iter(), ..Self::from_seed(0) }
    }

    /// A number less than `end`.
    pub(crate) fn below(&mut self, end: u32) -> u32 {
        match if end <= 256 { self.bytes.next() } else { None } {
            Some(&byte) => u32::from(byte) % end,
            None => self.rng.u32(..end),
        }
    }

    pub(crate) fn between(&mut self, least: u32, greatest: u32) -> u32 {
        least + self.below(greatest - least + 1)
    }

    pub(crate) fn percent(&mut self, chance: u32) -> bool {
        self.below(100) < chance
    }

    pub(crate) fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u32) as usize].clone()
    }

    /// One of the words in a list.
    pub(crate) fn word(&mut self, words: &'static str) -> &'static str {
        self.pick(&words.split_whitespace().collect::<Vec<_>>())
    }

    pub(crate) fn any<T: Clone>(&mut self, options: impl Iterator<Item = T>) -> Option<T> {
        let options: Vec<T> = options.collect();
        (!options.is_empty()).then(|| self.pick(&options))
    }
}
