//! Calls of intrinsics and DXIL ops, which the active threads make together.

use dxilc_ir::{Func, Type};
use dxilc_spec::DxOp;

use super::dxil::equivalent_intrinsic;
use super::memory::scalar;
use super::resources::Call;
use super::value::Val;
use super::wave::WAVE_LANES;
use super::{Machine, Result, fault, intrinsics, wave};

/// The same call in each active thread, with its convergence token.
pub(super) type Calls<'a> = [(Call<'a>, Option<Val>)];

impl Machine<'_> {
    /// Threads with different tokens are not converged in the callee, so they run it apart.
    pub(super) fn call_function(&mut self, func: Func, calls: &Calls) -> Result<Vec<Val>> {
        let mut results = vec![None; calls.len()];
        while let Some(first) = results.iter().position(Option::is_none) {
            let group = || (first..calls.len()).filter(|&at| calls[at].1 == calls[first].1);
            let threads = group().map(|at| (calls[at].0.thread, calls[at].0.args.to_vec()));
            for (at, result) in group().zip(self.run(func, threads.collect())?) {
                results[at] = Some(result);
            }
        }
        Ok(results.into_iter().flatten().collect())
    }

    pub(super) fn call_op(&mut self, op: DxOp, calls: &Calls) -> Result<Vec<Val>> {
        match equivalent_intrinsic(op, calls[0].0.args) {
            Some(name) => self.call_intrinsic(name, calls),
            None => calls.iter().map(|(call, _)| self.dxil_op(op, call)).collect(),
        }
    }

    pub(super) fn call_intrinsic(&mut self, name: &str, calls: &Calls) -> Result<Vec<Val>> {
        if name.ends_with(".with.group.sync") {
            if calls.len() != self.thread_count() {
                return fault("not every thread reaches a barrier");
            }
            self.memory.synchronize();
        }
        // Threads are converged if they are here together and hold the same token.
        let partners = |token: &Option<Val>| -> Vec<&Call> {
            calls.iter().filter(|(_, other)| other == token).map(|(call, _)| call).collect()
        };
        let each = calls.iter().map(|(call, token)| {
            if name.starts_with("experimental.convergence.") {
                let leader = partners(token)[0].thread as u64;
                return Ok(Val::Token(self.fuel << 8 | leader));
            }
            if !name.starts_with("dx.wave.") && !name.starts_with("dx.quad.") {
                return self.call_alone(name, call);
            }
            let mut lanes = partners(token);
            lanes.retain(|other| other.thread / WAVE_LANES == call.thread / WAVE_LANES);
            let lanes: Vec<_> = lanes.iter().map(|it| (it.thread % WAVE_LANES, it.args)).collect();
            wave::evaluate(&name["dx.".len()..], call.thread % WAVE_LANES, &lanes)
        });
        each.collect()
    }

    fn call_alone(&mut self, name: &str, call: &Call) -> Result<Val> {
        let (cx, args) = (self.cx, call.args);
        if let Some(name) = name.strip_prefix("dx.resource.") {
            return self.resource_intrinsic(name, call);
        }
        match name {
            "dx.flattened.thread.id.in.group" => return Ok(Val::i32(call.thread)),
            "dx.group.id" => return Ok(Val::i32(0)),
            "dx.thread.id" | "dx.thread.id.in.group" => {
                let axis = args[0].u32() as usize;
                let step: usize = self.group_size[..axis].iter().product();
                return Ok(Val::i32(call.thread / step % self.group_size[axis]));
            }
            "dx.interlocked.add" | "dx.interlocked.or" => {
                let operation = &name["dx.interlocked.".len()..];
                let change = |old: &Val| intrinsics::combine(operation, old, &args[1]);
                return self.memory.update(args[0].pointer()?, call.result, call.thread, change);
            }
            "memcpy" | "memcpy.inline" | "memmove" => {
                let len = args[2].u32() as usize;
                let bytes = self.memory.read(args[1].pointer()?, len, call.access())?;
                self.memory.write(args[0].pointer()?, &bytes, call.access())?;
            }
            "memset" | "memset.inline" => {
                let bytes = vec![args[1].u32() as u8; args[2].u32().min(1 << 24) as usize];
                self.memory.write(args[0].pointer()?, &bytes, call.access())?;
            }
            "assume" if !args[0].is_true() => return fault("an assumption is false"),
            // Markers, and fences: memory is always coherent here.
            _ if call.result == Type::VOID => {}
            _ => {
                return intrinsics::evaluate(name, args, scalar(cx, cx.types.lanes(call.result).0));
            }
        }
        Ok(Val::Undefined)
    }
}
