//! Chooses registers for the resources that have none, as DXC does.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use dxilc_dxil::{Binding, Resource};
use dxilc_ir::{Error, Result};
use rustc_hash::FxHashMap;

/// In the order of their ranks, each gets the first free range of its class and space.
pub(super) fn assign(resources: &mut [(Resource, Option<u32>)]) -> Result<()> {
    if resources.iter().all(|it| it.1.is_none()) {
        return Ok(());
    }
    let mut order: Vec<_> = resources.iter_mut().collect();
    // An unbounded range takes all that is left, so it waits for the others.
    order.sort_by_key(|(Resource { binding, name, .. }, rank)| match rank {
        None => (0, binding.lower_bound),
        Some(_) if name == "$Globals" => (1, 0),
        Some(rank) => (2 + u32::from(binding.size == Binding::UNBOUNDED), *rank),
    });
    let mut spaces = FxHashMap::<_, VecDeque<RangeInclusive<u32>>>::default();
    for (resource, rank) in order {
        let binding = &mut resource.binding;
        let free = spaces.entry((resource.ty.class, binding.space));
        let free = free.or_insert_with(|| [0..=u32::MAX].into());
        if rank.is_some() {
            let fits = |gap: &RangeInclusive<u32>| match binding.size {
                Binding::UNBOUNDED => *gap.end() == u32::MAX,
                size => gap.end() - gap.start() >= size - 1,
            };
            let Some(gap) = free.iter().find(|gap| fits(gap)) else {
                let message = format!("no free register is left for `{}`", resource.name);
                return Err(Error::new(resource.origin, message));
            };
            binding.lower_bound = *gap.start();
        }
        take(free, binding.lower_bound, binding.upper_bound());
    }
    Ok(())
}

/// Ranges are taken in rising order or from within one gap, so only one gap is ever met.
fn take(free: &mut VecDeque<RangeInclusive<u32>>, first: u32, last: u32) {
    let index = free.partition_point(|gap| *gap.end() < first);
    let Some((start, end)) = free.remove(index).map(RangeInclusive::into_inner) else { return };
    if last < end {
        free.insert(index, start.max(last + 1)..=end);
    }
    if start < first {
        free.insert(index, start..=first - 1);
    }
}
