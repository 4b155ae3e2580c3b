//! A table in which equal entries share one id.

use std::hash::{BuildHasher, Hash};
use std::ops::Index;

use cranelift_entity::{EntityRef, PrimaryMap};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Debug)]
pub(crate) struct Interner<Id: EntityRef, Data> {
    pub(crate) entries: PrimaryMap<Id, Data>,
    ids: HashTable<Id>,
}

impl<Id: EntityRef, Data: Hash + Eq> Interner<Id, Data> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        let entries = PrimaryMap::with_capacity(capacity);
        Self { entries, ids: HashTable::with_capacity(capacity) }
    }

    pub(crate) fn intern(&mut self, data: Data) -> Id {
        let Self { entries, ids } = self;
        let hash = FxBuildHasher.hash_one(&data);
        if let Some(&id) = ids.find(hash, |&id| entries[id] == data) {
            return id;
        }
        let id = entries.push(data);
        ids.insert_unique(hash, id, |&id| FxBuildHasher.hash_one(&entries[id]));
        id
    }
}

impl<Id: EntityRef, Data> Index<Id> for Interner<Id, Data> {
    type Output = Data;

    #[inline]
    fn index(&self, id: Id) -> &Data {
        &self.entries[id]
    }
}
