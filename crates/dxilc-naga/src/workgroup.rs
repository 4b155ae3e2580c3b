//! Zeroes workgroup memory, with all threads of the group together.

use dxilc_ir::{IntPredicate, Result, Type, Value};
use dxilc_spec::DxOp;
use naga::{AddressSpace, EntryPoint, Handle, TypeInner};

use crate::code::Code;
use crate::function::Emitter;
use crate::types::fixed_length;

/// Consecutive elements of one type.
struct Run {
    start: Value,
    element: Type,
    count: u32,
}

impl Emitter<'_, '_> {
    pub(crate) fn zero_workgroup_memory(&mut self, entry: &EntryPoint) -> Result<()> {
        if !self.unit.options.checks.zero_workgroup_memory {
            return Ok(());
        }
        let mut runs = Vec::new();
        for (handle, variable) in self.module.global_variables.iter() {
            if variable.space == AddressSpace::WorkGroup && !self.info[handle].is_empty() {
                let start = self.unit.variable(&mut self.code, handle)?;
                self.split_into_runs(variable.ty, start, &mut runs)?;
            }
        }
        if runs.is_empty() {
            return Ok(());
        }
        let thread = self.code.dx(DxOp::FlattenedThreadIdInGroup, Type::I32, &[]);
        runs.sort_by_key(|run| run.count);
        for equally_long in runs.chunk_by(|a, b| a.count == b.count) {
            self.code.zero_runs(equally_long, thread, thread_count(entry));
        }
        self.workgroup_barrier();
        Ok(())
    }

    fn split_into_runs(
        &mut self,
        handle: Handle<naga::Type>,
        start: Value,
        runs: &mut Vec<Run>,
    ) -> Result<()> {
        let inner = &self.module.types[handle].inner;
        let (ty, contents) =
            (self.unit.types.stored(self.code.cx, handle)?, self.unit.types.contents(inner));
        self.check_scalars(runs.len() as u32)?;
        match (contents.only, inner) {
            (Some(element), _) => runs.push(Run { start, element, count: contents.count }),
            (_, TypeInner::Struct { members, .. }) => {
                for (index, member) in (0..).zip(members) {
                    let start = self.code.member_address(ty, start, index);
                    self.split_into_runs(member.ty, start, runs)?;
                }
            }
            (_, &TypeInner::Array { base, size, .. }) => {
                let element = self.unit.types.stored(self.code.cx, base)?;
                runs.push(Run {
                    start,
                    element,
                    count: fixed_length(self.module, size).unwrap_or(0),
                });
            }
            _ => runs.push(Run { start, element: ty, count: 1 }),
        }
        Ok(())
    }
}

impl Code<'_> {
    /// Thread `t` zeroes the elements `t`, `t + threads` and so on.
    fn zero_runs(&mut self, runs: &[Run], thread: Value, threads: u32) {
        let count = runs[0].count;
        if count == threads {
            return self.zero_elements(runs, thread);
        }
        if count > threads {
            let counter = self.begin_count(thread);
            self.zero_elements(runs, counter.index.into());
            return self.end_count(counter, threads, count);
        }
        let (body, after) = (self.body.create_block(), self.body.create_block());
        let has_work = self.compare_int(IntPredicate::Ult, thread, count.into());
        self.branch(has_work, body, after);
        self.start(body);
        self.zero_elements(runs, if count == 1 { Value::ZERO } else { thread });
        self.jump(after);
        self.start(after);
    }

    fn zero_elements(&mut self, runs: &[Run], index: Value) {
        for run in runs {
            let (address, zero) =
                (self.gep(run.element, run.start, &[index]), self.cx.zero(run.element));
            self.store_value(address, zero.into());
        }
    }
}

pub(crate) fn thread_count(entry: &EntryPoint) -> u32 {
    entry.workgroup_size.into_iter().fold(1, u32::saturating_mul)
}
