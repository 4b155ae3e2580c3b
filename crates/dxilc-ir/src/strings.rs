//! Interned text.

use std::hash::BuildHasher;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

id!(
    /// Interned text.
    Str,
    "str"
);

impl Str {
    /// The empty string, which also stands for "no name".
    pub const EMPTY: Self = Self(0);
}

impl Default for Str {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// All of a module's text, in one buffer.
#[derive(Clone, Debug)]
pub struct Strings {
    text: String,
    /// String `n` lies between `bounds[n]` and `bounds[n + 1]`.
    bounds: Vec<usize>,
    ids: HashTable<Str>,
}

impl Default for Strings {
    fn default() -> Self {
        let mut bounds = Vec::with_capacity(128);
        bounds.push(0);
        let text = String::with_capacity(4096);
        let mut strings = Self { text, bounds, ids: HashTable::with_capacity(112) };
        strings.intern("");
        strings
    }
}

impl Strings {
    /// The id of `text`.
    pub fn intern(&mut self, text: &str) -> Str {
        let hash = FxBuildHasher.hash_one(text);
        if let Some(&id) = self.ids.find(hash, |&id| self.bytes(id) == text.as_bytes()) {
            return id;
        }
        let Self { text: all, bounds, ids } = self;
        let id = Str(bounds.len() as u32 - 1);
        all.push_str(text);
        bounds.push(all.len());
        ids.insert_unique(hash, id, |&id| FxBuildHasher.hash_one(slice(all, bounds, id)));
        id
    }

    /// The size of a table indexed by strings.
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The id of `text`, if the module has it anywhere.
    pub fn find(&self, text: &str) -> Option<Str> {
        self.ids
            .find(FxBuildHasher.hash_one(text), |&id| self.bytes(id) == text.as_bytes())
            .copied()
    }

    /// Quicker than indexing, where only equality matters.
    #[inline]
    pub(crate) fn bytes(&self, id: Str) -> &[u8] {
        &self.text.as_bytes()[self.bounds[id.0 as usize]..self.bounds[id.0 as usize + 1]]
    }
}

fn slice<'a>(text: &'a str, bounds: &[usize], id: Str) -> &'a str {
    &text[bounds[id.0 as usize]..bounds[id.0 as usize + 1]]
}

impl Index<Str> for Strings {
    type Output = str;

    #[inline]
    fn index(&self, id: Str) -> &str {
        slice(&self.text, &self.bounds, id)
    }
}
