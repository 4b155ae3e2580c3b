//! Values sent through memory, so that control flow can change under them. Promotion undoes it.

use dxilc_ir::{Block, Cfg, Inst, Op, Result, SecondaryMap, Value};

use super::Editor;

impl Editor<'_> {
    /// Demotes each use whose pair of defining and using blocks `crosses`, and the phis of each
    /// block that `loses_phis`.
    pub(crate) fn demote(
        &mut self,
        cfg: &Cfg,
        crosses: impl Fn(Block, Block) -> bool,
        loses_phis: impl Fn(Block) -> bool,
    ) -> Result<()> {
        let mut homes = self.body.inst_table(None);
        for &block in cfg.order() {
            for &inst in &self.body.blocks[block] {
                homes[inst] = Some(block).filter(|_| !matches!(self.body[inst].op, Op::Alloca(_)));
            }
        }
        let crossing = |value: Value, user: Block| {
            value.as_inst().filter(|&inst| homes[inst].is_some_and(|home| crosses(home, user)))
        };

        let mut slots = SecondaryMap::<Inst, Option<Inst>>::new();
        let mut locals = Vec::new();
        // For each block, the phis that take a value from it, and where in their operands.
        let mut outgoing = SecondaryMap::<Block, Vec<(Inst, usize)>>::new();
        let mut phi_slots = SecondaryMap::<Inst, Option<Inst>>::new();
        for &block in cfg.order() {
            for position in 0..self.body.blocks[block].len() {
                let inst = self.body.blocks[block][position];
                let (is_phi, operands) = (self.body[inst].op == Op::Phi, self.operands(inst));
                if is_phi && loses_phis(block) {
                    locals.push(self.create_local(self.body[inst].ty));
                    phi_slots[inst] = locals.last().copied();
                }
                for (index, &value) in operands.iter().enumerate() {
                    let source = operands.get(index + 1).and_then(|it| it.as_block());
                    let source = source.filter(|_| is_phi);
                    if let Some(source) = source {
                        outgoing[source].push((inst, index));
                    }
                    if let Some(used) = crossing(value, source.unwrap_or(block))
                        && slots[used].is_none()
                    {
                        locals.push(self.create_local(self.body[used].ty));
                        slots[used] = locals.last().copied();
                    }
                }
            }
        }
        if locals.is_empty() {
            return Ok(());
        }

        let reload = |ed: &mut Self, user: Inst, index: usize| {
            let used = crossing(ed.body.operands(user)[index], ed.block);
            if let Some((used, Some(slot))) = used.map(|used| (used, slots[used])) {
                let value = ed.load(ed.body[used].ty, slot.into(), 0);
                ed.body.operands_mut(user)[index] = value;
            }
        };
        let mut unsaved = Vec::new();
        self.rewrite(cfg.order(), |ed, inst| {
            let op = ed.body[inst].op;
            if op != Op::Phi {
                for (slot, value) in unsaved.drain(..) {
                    ed.store(Value::from(slot), Value::from(value), 0);
                }
                (0..ed.body.operands(inst).len()).for_each(|index| reload(ed, inst, index));
            }
            for &(phi, index) in outgoing[ed.block].iter().filter(|_| op.is_terminator()) {
                reload(ed, phi, index);
                if let Some(slot) = phi_slots[phi] {
                    ed.store(slot.into(), ed.body.operands(phi)[index], 0);
                }
            }
            ed.keep(inst);
            unsaved.extend(slots[inst].map(|slot| (slot, inst)));
        })?;
        for (phi, slot) in phi_slots.iter().filter_map(|(phi, slot)| Some((phi, (*slot)?))) {
            self.body[phi].op = Op::Load;
            self.body.set_operands(phi, &[slot.into()]);
        }
        self.prepend(locals);
        Ok(())
    }
}
