//! Runs one thread group of a compute shader, in modern IR or in DXIL.
//!
//! All threads run in lockstep, block by block. What the IR leaves undefined is noise if it is a
//! value, and a [`Fault`] if it is behaviour. Nothing here is shared with the compiler's folder.

mod arithmetic;
mod calls;
mod dxil;
mod instructions;
mod intrinsics;
mod memory;
mod resources;
mod schedule;
mod value;
mod wave;

use std::collections::HashMap;

use dxilc_ir::{
    Block, Body, ConstKind, Context, Func, Global, Inst, InstFlags, Module, Op, SecondaryMap, Type,
    Value, ValueKind,
};
use dxilc_spec::DxOp;

use self::memory::Memory;
use self::resources::Call;
use self::schedule::Region;
use self::value::{Pointer, Val, class};
use crate::buffers::{Buffer, Buffers, Register};

/// Why a shader has no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Fault(String);

type Result<T> = std::result::Result<T, Fault>;

fn fault<T>(reason: impl Into<String>) -> Result<T> {
    Err(Fault(reason.into()))
}

/// What a shader leaves behind.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub buffers: Buffers,
    /// Arithmetic met a subnormal, infinite or NaN float, which devices treat in their own ways.
    pub met_special_floats: bool,
}

/// Instructions that a group may run, each counted once for all its active threads.
const FUEL: u64 = 3_000_000;

/// Runs the module's entry point. Different seeds give different noise.
pub fn interpret(module: &Module, buffers: &Buffers, noise_seed: u64) -> Result<Outcome> {
    let cx = &module.cx;
    let Some((entry, group_size)) = dxil_entry(cx).or_else(|| modern_entry(module)) else {
        return fault("there is no compute entry point");
    };
    let mut machine = Machine {
        module,
        cx,
        group_size,
        memory: Memory::new(cx, noise_seed),
        buffers: buffers.clone().into_iter().collect(),
        globals: HashMap::new(),
        fuel: FUEL,
        met_special_floats: false,
    };
    for buffer in buffers.values() {
        machine.memory.add_buffer(buffer.bytes.clone());
    }
    machine.run(entry, (0..machine.thread_count()).map(|thread| (thread, Vec::new())).collect())?;
    for (object, (_, buffer)) in machine.buffers.iter_mut().enumerate() {
        buffer.bytes = machine.memory.contents(object).to_vec();
    }
    let Machine { buffers, met_special_floats, .. } = machine;
    Ok(Outcome { buffers: buffers.into_iter().collect(), met_special_floats })
}

fn modern_entry(module: &Module) -> Option<(Func, Vec<usize>)> {
    module.definitions().find_map(|func| {
        let size =
            module.cx.string_attribute(module.cx.functions[func].notes, "hlsl.numthreads")?;
        Some((func, size.split(',').map(|count| count.parse().ok()).collect::<Option<_>>()?))
    })
}

fn dxil_entry(cx: &Context) -> Option<(Func, Vec<usize>)> {
    const THREAD_COUNT_TAG: u64 = 4;
    let entry = *cx.named_metadata("dx.entryPoints").first()?;
    let function = cx.md_as_const(cx.metadata.operand(entry, 0)?)?;
    let ConstKind::Function(func) = cx.constants[function].kind else { return None };
    let number = |md: Option<_>| cx.md_as_bits(md?);
    let mut properties = cx.metadata.operands(cx.metadata.operand(entry, 4)?).chunks_exact(2);
    let counts = properties.find(|pair| number(pair[0]) == Some(THREAD_COUNT_TAG))?[1]?;
    let counts = cx.metadata.operands(counts).iter().map(|&count| Some(number(count)? as usize));
    Some((func, counts.collect::<Option<_>>()?))
}

struct Machine<'a> {
    module: &'a Module,
    cx: &'a Context,
    group_size: Vec<usize>,
    memory: Memory<'a>,
    /// Their bytes are the first objects in `memory`.
    buffers: Vec<(Register, Buffer)>,
    /// By variable and owning thread.
    globals: HashMap<(Global, Option<usize>), Pointer>,
    fuel: u64,
    met_special_floats: bool,
}

/// One thread's call of a function.
struct Frame {
    thread: usize,
    values: SecondaryMap<Inst, Val>,
    /// The block that it waits to run, until it returns.
    next: Option<Block>,
    result: Val,
}

impl Machine<'_> {
    fn thread_count(&self) -> usize {
        self.group_size.iter().product()
    }

    /// Calls a function in these threads, each with its arguments.
    fn run(&mut self, func: Func, threads: Vec<(usize, Vec<Val>)>) -> Result<Vec<Val>> {
        let body = &self.module.bodies[func];
        let frame = |(thread, args): (usize, Vec<Val>)| {
            let mut values = body.inst_table(Val::Undefined);
            body.params.iter().zip(args).for_each(|(&param, arg)| values[param] = arg);
            Frame { thread, values, next: Some(body.entry()), result: Val::Undefined }
        };
        let mut frames: Vec<Frame> = threads.into_iter().map(frame).collect();
        self.run_regions(body, &schedule::regions(body), &mut frames)?;
        Ok(frames.into_iter().map(|frame| frame.result).collect())
    }

    fn run_regions(&mut self, body: &Body, regions: &[Region], frames: &mut [Frame]) -> Result<()> {
        for region in regions {
            match *region {
                Region::Block(block) => {
                    let waiting = frames.iter_mut().filter(|frame| frame.next == Some(block));
                    self.run_block(body, block, &mut waiting.collect::<Vec<_>>())?;
                }
                Region::Cycle(head, ref inside) => loop {
                    self.run_regions(body, inside, frames)?;
                    if !frames.iter().any(|frame| frame.next == Some(head)) {
                        break;
                    }
                },
            }
        }
        Ok(())
    }

    fn run_block(&mut self, body: &Body, block: Block, active: &mut [&mut Frame]) -> Result<()> {
        if active.is_empty() {
            return Ok(());
        }
        for &inst in &body.blocks[block][body.phis(block).len()..] {
            self.fuel -= 1;
            if self.fuel == 0 {
                return fault("the shader does not finish");
            }
            if body[inst].op.is_terminator() {
                return active.iter_mut().try_for_each(|frame| self.leave(body, block, frame));
            }
            for (mut value, frame) in
                self.execute(body, inst, active)?.into_iter().zip(&mut *active)
            {
                self.memory.settle(body[inst].ty, &mut value);
                frame.values[inst] = value;
            }
        }
        Ok(())
    }

    fn operand(&mut self, value: Value, frame: &Frame) -> Result<Val> {
        match value.kind() {
            ValueKind::Inst(inst) => Ok(frame.values[inst].clone()),
            ValueKind::Const(constant) => self.constant(constant, frame.thread),
            ValueKind::Block(_) => Ok(Val::Undefined),
        }
    }

    fn operands(&mut self, body: &Body, inst: Inst, frame: &Frame) -> Result<Vec<Val>> {
        body.operands(inst).iter().map(|&operand| self.operand(operand, frame)).collect()
    }

    /// The result of an instruction in each active thread.
    fn execute(&mut self, body: &Body, inst: Inst, active: &[&mut Frame]) -> Result<Vec<Val>> {
        let data = &body[inst];
        let types: Vec<Type> =
            body.operands(inst).iter().map(|&it| body.type_of(self.cx, it)).collect();
        let with_operands =
            |frame: &&mut Frame| Ok((frame.thread, self.operands(body, inst, frame)?));
        let threads = active.iter().map(with_operands).collect::<Result<Vec<_>>>()?;
        let computes = matches!(
            data.op,
            Op::Binary(_) | Op::FNeg | Op::FCmp(_) | Op::Cast(_) | Op::Call(_) | Op::AtomicRmw(_)
        );
        self.met_special_floats |= computes && threads.iter().any(|(_, args)| any_special(args));

        // A `dx.op` function takes the op's code first.
        let calls = |skipped: usize| -> Vec<_> {
            let has_token = data.flags.contains(InstFlags::CONVERGENCE_TOKEN);
            let kept = skipped..types.len() - usize::from(has_token);
            let (arg_types, result) = (&types[kept.clone()], data.ty);
            let each = threads.iter().map(|&(thread, ref args)| {
                let call = Call { thread, args: &args[kept.clone()], arg_types, result };
                (call, args.get(kept.end).cloned())
            });
            each.collect()
        };
        let results = match data.op {
            Op::Call(func) if self.module.is_defined(func) => self.call_function(func, &calls(0)),
            Op::Call(func) => {
                let name = self.cx.function_name(func);
                let op = name
                    .strip_prefix("dx.op.")
                    .and_then(|_| DxOp::from_code(threads[0].1[0].u32()));
                match (op, intrinsics::base_name(name)) {
                    (Some(op), _) => self.call_op(op, &calls(1)),
                    (None, Some(name)) => self.call_intrinsic(name, &calls(0)),
                    (None, None) => fault(format!("`{name}` has no code")),
                }
            }
            Op::Dx(op, _) => self.call_op(op, &calls(0)),
            _ => threads
                .iter()
                .map(|(thread, args)| self.step(data, args, &types, *thread))
                .collect(),
        }?;
        self.met_special_floats |= computes && any_special(&results);
        Ok(results)
    }

    /// Runs a block's terminator, and the phis of the block that it leads to.
    fn leave(&mut self, body: &Body, block: Block, frame: &mut Frame) -> Result<()> {
        let terminator = body.terminator(block);
        let mut args = self.operands(body, terminator, frame)?;
        let target = match body[terminator].op {
            Op::Jump => 0,
            Op::Branch => 2 - usize::from(args[0].is_true()),
            Op::Switch => {
                (2..args.len()).step_by(2).find(|&at| args[at] == args[0]).unwrap_or(0) + 1
            }
            Op::Return => {
                (frame.next, frame.result) = (None, args.pop().unwrap_or_default());
                return Ok(());
            }
            _ => return fault("`unreachable` is reached"),
        };
        frame.next = body.operands(terminator)[target].as_block();
        let mut arriving = Vec::new();
        for &phi in frame.next.iter().flat_map(|&next| body.phis(next)) {
            if let Some((value, _)) = body.incoming(phi).find(|&(_, from)| from == block) {
                arriving.push((phi, self.operand(value, frame)?));
            }
        }
        arriving.into_iter().for_each(|(phi, value)| frame.values[phi] = value);
        Ok(())
    }
}

fn any_special(values: &[Val]) -> bool {
    values.iter().any(|value| match value {
        Val::Float(float) => float.class() & (class::NAN | class::INFINITE | class::SUBNORMAL) != 0,
        Val::Many(members) => any_special(members),
        _ => false,
    })
}
