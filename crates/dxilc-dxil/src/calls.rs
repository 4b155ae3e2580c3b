//! Passes what is known of a function on to its callers.

use dxilc_ir::{Func, SecondaryMap};

/// The calls between a module's functions.
#[derive(Default)]
pub(crate) struct Calls(Vec<(Func, Func)>);

impl Calls {
    pub(crate) fn add(&mut self, caller: Func, callee: Func) {
        if self.0.last() != Some(&(callee, caller)) {
            self.0.push((callee, caller));
        }
    }

    /// Merges each function's fact into those of its callers, until nothing changes.
    pub(crate) fn propagate<T: Copy + PartialEq>(
        &mut self,
        facts: &mut SecondaryMap<Func, T>,
        merge: impl Fn(T, T) -> T,
    ) {
        self.0.sort_unstable();
        self.0.dedup();
        let mut pending: Vec<_> = self.0.iter().map(|&(callee, _)| callee).collect();
        pending.dedup();
        while let Some(callee) = pending.pop() {
            let first = self.0.partition_point(|call| call.0 < callee);
            for &(_, caller) in self.0[first..].iter().take_while(|call| call.0 == callee) {
                let merged = merge(facts[caller], facts[callee]);
                if std::mem::replace(&mut facts[caller], merged) != merged {
                    pending.push(caller);
                }
            }
        }
    }
}
