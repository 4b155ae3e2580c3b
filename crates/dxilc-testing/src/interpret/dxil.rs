//! DXIL's ops. Most mean what an intrinsic means.

use dxilc_ir::{RmwOp, Type};
use dxilc_spec::{DxOp, ResourceClass};

use super::resources::Call;
use super::value::{Pointer, Val};
use super::{Machine, Result, fault};
use crate::buffers::{Register, View};

/// The intrinsic that takes an op's leading arguments and gives its result.
pub(super) fn equivalent_intrinsic(op: DxOp, args: &[Val]) -> Option<&'static str> {
    use DxOp::*;
    let choose = |names: &[&'static str], at: usize| names.get(args[at].u32() as usize).copied();
    Some(match op {
        FAbs => "fabs",
        Saturate => "dx.saturate",
        IsNaN => "dx.isnan",
        IsInf => "dx.isinf",
        IsFinite => "dx.isfinite",
        IsNormal => "dx.isnormal",
        Cos => "cos",
        Sin => "sin",
        Tan => "tan",
        Acos => "acos",
        Asin => "asin",
        Atan => "atan",
        Hcos => "cosh",
        Hsin => "sinh",
        Htan => "tanh",
        Exp => "exp2",
        Frc => "dx.frac",
        Log => "log2",
        Sqrt => "sqrt",
        Rsqrt => "dx.rsqrt",
        Round_ne => "roundeven",
        Round_ni => "floor",
        Round_pi => "ceil",
        Round_z => "trunc",
        Bfrev => "bitreverse",
        Countbits => "ctpop",
        FirstbitLo => "dx.firstbitlow",
        FirstbitHi => "dx.firstbituhigh",
        FirstbitSHi => "dx.firstbitshigh",
        FMax => "maxnum",
        FMin => "minnum",
        IMax => "smax",
        IMin => "smin",
        UMax => "umax",
        UMin => "umin",
        IMul => "dx.imul",
        UMul => "dx.umul",
        UAddc => "uadd.with.overflow",
        USubb => "usub.with.overflow",
        FMad => "fmuladd",
        Fma => "fma",
        IMad | UMad => "dx.imad",
        Dot2 | Dot3 | Dot4 => "dx.dot2",
        Dot2AddHalf => "dx.dot2add",
        Dot4AddI8Packed => "dx.dot4add.i8packed",
        Dot4AddU8Packed => "dx.dot4add.u8packed",
        MakeDouble => "dx.asdouble",
        SplitDouble => "dx.splitdouble",
        LegacyF32ToF16 => "dx.legacyf32tof16",
        LegacyF16ToF32 => "dx.legacyf16tof32",
        ThreadId => "dx.thread.id",
        GroupId => "dx.group.id",
        ThreadIdInGroup => "dx.thread.id.in.group",
        FlattenedThreadIdInGroup => "dx.flattened.thread.id.in.group",
        Barrier if args[0].u32() & 1 == 0 => "dx.all.memory.barrier",
        Barrier => "dx.all.memory.barrier.with.group.sync",
        CBufferLoadLegacy => "dx.resource.load.cbufferrow",
        BufferUpdateCounter => "dx.resource.updatecounter",
        WaveIsFirstLane => "dx.wave.is.first.lane",
        WaveGetLaneIndex => "dx.wave.getlaneindex",
        WaveGetLaneCount => "dx.wave.get.lane.count",
        WaveAnyTrue => "dx.wave.any",
        WaveAllTrue => "dx.wave.all",
        WaveActiveAllEqual => "dx.wave.all.equal",
        WaveActiveBallot => "dx.wave.ballot",
        WaveReadLaneAt => "dx.wave.readlane",
        WaveReadLaneFirst => "dx.wave.readlane.first",
        WaveAllBitCount => "dx.wave.active.countbits",
        WavePrefixBitCount => "dx.wave.prefix.bit.count",
        QuadReadLaneAt => "dx.quad.readlane",
        WaveActiveOp if args[2].is_true() && matches!(args[0], Val::Int(_)) => {
            choose(&["dx.wave.sum", "dx.wave.product", "dx.wave.umin", "dx.wave.umax"], 1)?
        }
        WaveActiveOp => {
            choose(&["dx.wave.sum", "dx.wave.product", "dx.wave.min", "dx.wave.max"], 1)?
        }
        WaveActiveBit => choose(&["dx.wave.and", "dx.wave.or", "dx.wave.xor"], 1)?,
        WavePrefixOp => choose(&["dx.wave.prefix.sum", "dx.wave.prefix.product"], 1)?,
        QuadOp => choose(
            &["dx.quad.read.across.x", "dx.quad.read.across.y", "dx.quad.read.across.diagonal"],
            1,
        )?,
        _ => return None,
    })
}

/// By the codes of `AtomicBinOp`.
const ATOMICS: [RmwOp; 9] = {
    use RmwOp::*;
    [Add, And, Or, Xor, Min, Max, UMin, UMax, Exchange]
};

impl Machine<'_> {
    /// An op without an equivalent intrinsic.
    pub(super) fn dxil_op(&mut self, op: DxOp, call: &Call) -> Result<Val> {
        use DxOp::*;
        let args = call.args;
        match op {
            CreateHandle => {
                let space = self.space_of_range(args[0].u32(), args[1].u32());
                self.dxil_handle(&args[0], space, &args[2])
            }
            CreateHandleFromBinding => {
                let binding = args[0].lanes();
                if !(binding[0].u32()..=binding[1].u32()).contains(&args[1].u32()) {
                    return fault("a register lies outside its range");
                }
                self.dxil_handle(&binding[3], Some(binding[2].u32()), &args[1])
            }
            AnnotateHandle => Ok(args[0].clone()),
            CheckAccessFullyMapped => Ok(Val::bool(true)),
            GetDimensions => {
                let [width, height] = self.dimensions(&args[0])?;
                Ok(Val::Many(vec![width, height, Val::Undefined, Val::i32(1)]))
            }
            BufferLoad => self.load_components(call, &args[1..3], 15),
            RawBufferLoad => self.load_components(call, &args[1..3], args[3].u32()),
            TextureLoad => self.load_components(call, &args[2..4], 15),
            BufferStore | RawBufferStore => self.store_components(call, 3),
            TextureStore => self.store_components(call, 4),
            AtomicBinOp => {
                let pointer = self.address(&args[0], &args[2..4])?;
                let op = ATOMICS[args[1].u32() as usize];
                let change = |old: &Val| super::instructions::modified(op, old, &args[5]);
                self.memory.update(pointer, call.result, call.thread, change)
            }
            AtomicCompareExchange => {
                let pointer = self.address(&args[0], &args[1..3])?;
                let change = |old: &Val| Ok(if *old == args[4] { &args[5] } else { old }.clone());
                self.memory.update(pointer, call.result, call.thread, change)
            }
            _ => fault(format!("the op {} is not interpreted", op.name())),
        }
    }

    fn space_of_range(&self, class: u32, range: u32) -> Option<u32> {
        let (cx, lists) = (self.cx, *self.cx.named_metadata("dx.resources").first()?);
        let record =
            cx.metadata.operand(cx.metadata.operand(lists, class as usize)?, range as usize)?;
        Some(cx.md_as_bits(cx.metadata.operand(record, 3)?)? as u32)
    }

    fn dxil_handle(&self, class: &Val, space: Option<u32>, index: &Val) -> Result<Val> {
        match (ResourceClass::from_code(class.u32()), space) {
            (Some(class), Some(space)) => {
                self.handle(Register { class, space, index: index.u32() })
            }
            _ => fault("a handle names no resource"),
        }
    }

    /// Where each of an access's four components lies, if the mask and the element have it.
    fn components(
        &mut self,
        handle: &Val,
        coordinates: &[Val],
        ty: Type,
        mask: u32,
    ) -> Result<[Option<Pointer>; 4]> {
        let (start, size) =
            (self.address(handle, coordinates)?, self.memory.layouts.size(self.cx, ty));
        let (buffer, _) = self.buffer(handle)?;
        let is_typed = matches!(buffer.view, View::Typed | View::Texture2D);
        if !is_typed && start.offset % size.min(4) != 0 {
            return fault("a buffer access is not aligned");
        }
        let count = if is_typed { buffer.stride / size } else { 4 };
        Ok([0, 1, 2, 3]
            .map(|at| (at < count && mask >> at & 1 != 0).then(|| start.plus(at * size))))
    }

    fn load_components(&mut self, call: &Call, coordinates: &[Val], mask: u32) -> Result<Val> {
        let ty = self.cx.types.member(call.result, 0).unwrap_or(Type::VOID);
        let mut values = vec![Val::Undefined; 5];
        for (value, place) in
            values.iter_mut().zip(self.components(&call.args[0], coordinates, ty, mask)?)
        {
            if let Some(pointer) = place {
                *value = self.memory.load(pointer, ty, call.access())?;
            }
        }
        Ok(Val::Many(values))
    }

    /// The four values start at argument `first`, and the mask follows them.
    fn store_components(&mut self, call: &Call, first: usize) -> Result<Val> {
        let (args, ty) = (call.args, call.arg_types[first]);
        let places = self.components(&args[0], &args[1..3], ty, args[first + 4].u32())?;
        for (value, place) in args[first..].iter().zip(places) {
            if let Some(pointer) = place {
                self.memory.store(pointer, ty, value, call.access())?;
            }
        }
        Ok(Val::Undefined)
    }
}
