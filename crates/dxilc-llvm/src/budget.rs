//! Bounds what a small input can expand to, through splats and references to large things.

use dxilc_ir::{Const, Context, Error, Limits, Origin, Result};
use smallvec::SmallVec;

use crate::typing;

const ITEMS_PER_BYTE: usize = 16;

pub(crate) struct Budget {
    items: usize,
    value_scalars: usize,
}

impl Budget {
    pub(crate) fn new(input_bytes: usize, &Limits { value_scalars, .. }: &Limits) -> Self {
        let items = input_bytes.saturating_add(value_scalars).saturating_mul(ITEMS_PER_BYTE);
        Self { items, value_scalars }
    }

    /// The vector of `len` copies of `lane`.
    pub(crate) fn splat(
        &mut self,
        cx: &mut Context,
        lane: Const,
        len: u32,
        origin: Origin,
    ) -> Result<Const> {
        Limits::check(len as usize, self.value_scalars, "value_scalars", origin)?;
        self.spend(len as usize, origin)?;
        let ty = cx.types.vector(cx.constants[lane].ty, len);
        Ok(typing::aggregate(cx, ty, &SmallVec::<[Const; 16]>::from_elem(lane, len as usize)))
    }

    /// Pays for making this many items that the input does not spell out.
    pub(crate) fn spend(&mut self, items: usize, origin: Origin) -> Result<()> {
        let refusal = || Error::new(origin, "the input expands to far more than its own size");
        self.items = self.items.checked_sub(items).ok_or_else(refusal)?;
        Ok(())
    }
}
