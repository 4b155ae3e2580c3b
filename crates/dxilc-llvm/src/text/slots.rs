//! Tables from names and numbers to what they stand for.

use rustc_hash::FxHashMap;

use super::cursor::Name;

pub(super) struct Slots<'a, T> {
    numbered: Vec<Option<T>>,
    /// Numbers from here on go in the map, so that a huge one allocates nothing.
    dense_limit: usize,
    others: FxHashMap<Name<'a>, Option<T>>,
}

impl<'a, T: Copy> Slots<'a, T> {
    /// A table for this many bytes of text, with room for as many numbers and names.
    pub(super) fn new(text_len: usize, numbers: usize, names: usize) -> Self {
        let others = FxHashMap::with_capacity_and_hasher(names, Default::default());
        Self { numbered: vec![None; numbers], dense_limit: (text_len / 4).max(numbers), others }
    }

    #[inline(always)]
    pub(super) fn slot(&mut self, name: Name<'a>) -> &mut Option<T> {
        match name {
            Name::Number(number) if (number as usize) < self.numbered.len() => {
                &mut self.numbered[number as usize]
            }
            _ => self.other_slot(name),
        }
    }

    #[inline(never)]
    fn other_slot(&mut self, name: Name<'a>) -> &mut Option<T> {
        match name {
            Name::Number(number) if (number as usize) < self.dense_limit => {
                self.numbered.resize((2 * number as usize + 1).min(self.dense_limit), None);
                &mut self.numbered[number as usize]
            }
            _ => self.others.entry(name).or_insert(None),
        }
    }
}
