//! Every intrinsic that dxilc knows, by its name without `llvm.` and without its types.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, PI};

use dxilc_ir::{BinaryOp, CastOp, FloatPredicate, IntPredicate, Op as IrOp, RmwOp, Type, Value};
use dxilc_spec::DxOp::*;
use dxilc_spec::{BarrierMode, QuadOp as Neighbour, Signedness, WaveBitOp, WaveOp};

use super::Rule::{Binary, Ignore, Op, Pair, Reduce, Sample as Texture, Ternary, Unary, Whole};
use super::transfer::{copy_memory, fill_memory};
use super::{Call, Entry, bits, float, handles, integer, textures, vector};
use crate::edit::{Editor, Values, float_bits};

const DEVICE: u32 = BarrierMode::UAV_FENCE_GLOBAL.bits();
const GROUP: u32 = BarrierMode::GROUPSHARED_FENCE.bits();
const SYNC: u32 = BarrierMode::SYNC_THREAD_GROUP.bits();
const SUM: u32 = WaveOp::Sum.code();
const PRODUCT: u32 = WaveOp::Product.code();
const MIN: u32 = WaveOp::Min.code();
const MAX: u32 = WaveOp::Max.code();
const SIGNED: u32 = Signedness::Signed.code();
const UNSIGNED: u32 = Signedness::Unsigned.code();

pub(super) fn entry(name: &str) -> Option<Entry> {
    match name.strip_prefix("dx.") {
        Some(name) => name.strip_prefix("resource.").map_or_else(|| directx(name), resource),
        None => generic(name),
    }
}

#[rustfmt::skip]
fn generic(name: &str) -> Option<Entry> {
    Some(match name {
        // It gives nothing, but stays until vectors are split, since it bounds their indices.
        "assume" => ("i", Whole(|_, _| Values::new())),
        "dbg" | "debugtrap" | "stackrestore" | "stacksave" | "donothing" | "experimental.convergence"
        | "experimental.noalias.scope.decl" | "fake.use" | "invariant.end" | "invariant.start"
        | "lifetime" | "prefetch" | "pseudoprobe" | "sideeffect" | "trap" | "var.annotation" => ("*", Ignore),
        "annotation" | "arithmetic.fence" | "canonicalize" | "expect" | "launder.invariant.group"
        | "ptr.annotation" | "ssa.copy" | "strip.invariant.group" | "threadlocal.address" => ("_*", Whole(first_argument)),
        "is.constant" => ("_", Whole(|_, _| Values::from_slice(&[Value::FALSE]))),
        "memcpy" => ("ppii", Whole(|ed, call| copy(ed, call, false))),
        "memmove" => ("ppii", Whole(|ed, call| copy(ed, call, true))),
        "memset" => ("piii", Whole(fill)),

        "fabs" => ("F", Op(FAbs, &[])),
        "cos" => ("F", Op(Cos, &[])),
        "sin" => ("F", Op(Sin, &[])),
        "tan" => ("F", Op(Tan, &[])),
        "acos" => ("F", Op(Acos, &[])),
        "asin" => ("F", Op(Asin, &[])),
        "atan" => ("F", Op(Atan, &[])),
        "cosh" => ("F", Op(Hcos, &[])),
        "sinh" => ("F", Op(Hsin, &[])),
        "tanh" => ("F", Op(Htan, &[])),
        "exp2" => ("F", Op(Exp, &[])),
        "log2" => ("F", Op(Log, &[])),
        "sqrt" => ("F", Op(Sqrt, &[])),
        "fmuladd" => ("FFF", Op(FMad, &[])),
        "maxnum" | "maximumnum" => ("FF", Op(FMax, &[])),
        "minnum" | "minimumnum" => ("FF", Op(FMin, &[])),
        "maximum" => ("FF", Binary(|ed, a, b| ed.strict_extreme(FMax, a, b))),
        "minimum" => ("FF", Binary(|ed, a, b| ed.strict_extreme(FMin, a, b))),
        "roundeven" | "rint" | "nearbyint" => ("F", Unary(|ed, x| ed.round(Round_ne, x))),
        "floor" => ("F", Unary(|ed, x| ed.round(Round_ni, x))),
        "ceil" => ("F", Unary(|ed, x| ed.round(Round_pi, x))),
        "trunc" => ("F", Unary(|ed, x| ed.round(Round_z, x))),
        "round" => ("F", Unary(float::round_half_away)),
        "lrint" | "llrint" => ("F", Whole(|ed, call| float::round_to_int(ed, call, |ed, x| ed.round(Round_ne, x)))),
        "lround" | "llround" => ("F", Whole(|ed, call| float::round_to_int(ed, call, float::round_half_away))),
        "exp" => ("F", Unary(|ed, x| build!(ed, (unary Exp (fmul x LOG2_E))))),
        "exp10" => ("F", Unary(|ed, x| build!(ed, (unary Exp (fmul x LOG2_10))))),
        "log" => ("F", Unary(|ed, x| build!(ed, (fmul (unary Log x) LN_2)))),
        "log10" => ("F", Unary(|ed, x| build!(ed, (fmul (unary Log x) LOG10_2)))),
        "pow" => ("FF", Binary(float::power)),
        "powi" => ("Fi", Binary(float::integer_power)),
        "ldexp" => ("Fi", Binary(float_bits::scale)),
        "atan2" => ("FF", Binary(float::angle)),
        "copysign" => ("FF", Binary(float_bits::copy_sign)),
        "fma" => ("FFF", Ternary(float::fused_multiply_add)),
        "is.fpclass" => ("Fi", Binary(float_bits::is_in_classes)),
        "sincos" => ("F", Pair(|ed, x| [ed.op(Sin, x), ed.op(Cos, x)])),
        "modf" => ("F", Pair(|ed, x| float::split_fraction(ed, x[0]))),
        "frexp" => ("F", Pair(|ed, x| float_bits::split_exponent(ed, x[0]))),
        "fptosi.sat" => ("F", Whole(|ed, call| float::saturate_to_int(ed, call, CastOp::FpToSi))),
        "fptoui.sat" => ("F", Whole(|ed, call| float::saturate_to_int(ed, call, CastOp::FpToUi))),

        "smax" => ("II", Binary(|ed, a, b| ed.extreme(IMax, a, b))),
        "smin" => ("II", Binary(|ed, a, b| ed.extreme(IMin, a, b))),
        "umax" => ("II", Binary(|ed, a, b| ed.extreme(UMax, a, b))),
        "umin" => ("II", Binary(|ed, a, b| ed.extreme(UMin, a, b))),
        "abs" => ("Ii", Unary(|ed, x| build!(ed, (extreme IMax x (neg x))))),
        "bitreverse" => ("I", Unary(bits::reverse_bits)),
        "bswap" => ("I", Unary(bits::swap_bytes)),
        "ctpop" => ("I", Unary(bits::count_ones)),
        "ctlz" => ("Ii", Unary(bits::leading_zeros)),
        "cttz" => ("Ii", Unary(bits::trailing_zeros)),
        "fshl" => ("III", Ternary(|ed, a, b, by| integer::funnel(ed, BinaryOp::Shl, [a, b], by))),
        "fshr" => ("III", Ternary(|ed, a, b, by| integer::funnel(ed, BinaryOp::LShr, [b, a], by))),
        "scmp" => ("II", Whole(|ed, call| integer::order(ed, call, IntPredicate::Sgt))),
        "ucmp" => ("II", Whole(|ed, call| integer::order(ed, call, IntPredicate::Ugt))),
        "uadd.with.overflow" => ("II", Pair(integer::add_unsigned)),
        "usub.with.overflow" => ("II", Pair(|ed, x| [ed.sub(x[0], x[1]), ed.ult(x[0], x[1])])),
        "sadd.with.overflow" => ("II", Pair(|ed, x| integer::add_signed(ed, BinaryOp::Add, x))),
        "ssub.with.overflow" => ("II", Pair(|ed, x| integer::add_signed(ed, BinaryOp::Sub, x))),
        "umul.with.overflow" => ("II", Pair(|ed, x| integer::multiply(ed, CastOp::ZExt, x))),
        "smul.with.overflow" => ("II", Pair(|ed, x| integer::multiply(ed, CastOp::SExt, x))),
        "uadd.sat" => ("II", Binary(|ed, a, b| build!(ed, (add (extreme UMin a (not b)) b)))),
        "usub.sat" => ("II", Binary(|ed, a, b| build!(ed, (sub (extreme UMax a b) b)))),
        "sadd.sat" => ("II", Binary(|ed, a, b| integer::saturate(ed, BinaryOp::Add, a, b))),
        "ssub.sat" => ("II", Binary(|ed, a, b| integer::saturate(ed, BinaryOp::Sub, a, b))),
        "ushl.sat" => ("II", Binary(|ed, a, b| integer::saturate(ed, BinaryOp::LShr, a, b))),
        "sshl.sat" => ("II", Binary(|ed, a, b| integer::saturate(ed, BinaryOp::AShr, a, b))),

        "vector.reduce.add" => ("I", Reduce(|ed, a, b| ed.add(a, b))),
        "vector.reduce.mul" => ("I", Reduce(|ed, a, b| ed.mul(a, b))),
        "vector.reduce.and" => ("I", Reduce(|ed, a, b| ed.and(a, b))),
        "vector.reduce.or" => ("I", Reduce(|ed, a, b| ed.or(a, b))),
        "vector.reduce.xor" => ("I", Reduce(|ed, a, b| ed.xor(a, b))),
        "vector.reduce.smax" => ("I", Reduce(|ed, a, b| ed.extreme(IMax, a, b))),
        "vector.reduce.smin" => ("I", Reduce(|ed, a, b| ed.extreme(IMin, a, b))),
        "vector.reduce.umax" => ("I", Reduce(|ed, a, b| ed.extreme(UMax, a, b))),
        "vector.reduce.umin" => ("I", Reduce(|ed, a, b| ed.extreme(UMin, a, b))),
        "vector.reduce.fadd" => ("ff", Reduce(|ed, a, b| build!(ed, (fadd a (resize_float b {ed.ty(a)}))))),
        "vector.reduce.fmul" => ("ff", Reduce(|ed, a, b| build!(ed, (fmul a (resize_float b {ed.ty(a)}))))),
        "vector.reduce.fmax" => ("F", Reduce(|ed, a, b| ed.op(FMax, &[a, b]))),
        "vector.reduce.fmin" => ("F", Reduce(|ed, a, b| ed.op(FMin, &[a, b]))),
        "vector.reduce.fmaximum" => ("F", Reduce(|ed, a, b| ed.strict_extreme(FMax, a, b))),
        "vector.reduce.fminimum" => ("F", Reduce(|ed, a, b| ed.strict_extreme(FMin, a, b))),
        "experimental.cttz.elts" => ("Ii", Whole(vector::count_zero_lanes)),
        "stepvector" => ("", Whole(|ed, call| (0..).zip(call.results).map(|(lane, &ty)| ed.int(ty, lane)).collect())),
        "vector.reverse" => ("_", Whole(|_, call| call.arguments[0].iter().rev().copied().collect())),
        "matrix.multiply" => ("nniii", Whole(vector::multiply_matrices)),
        "matrix.transpose" => ("nii", Whole(vector::transpose)),
        "matrix.column.major.load" => ("piiii", Whole(vector::load_matrix)),
        "matrix.column.major.store" => ("npiiii", Whole(vector::store_matrix)),
        _ => return None,
    })
}

#[rustfmt::skip]
fn directx(name: &str) -> Option<Entry> {
    Some(match name {
        "saturate" => ("F", Op(Saturate, &[])),
        "isnan" => ("F", Op(IsNaN, &[])),
        "isinf" => ("F", Op(IsInf, &[])),
        "frac" => ("F", Op(Frc, &[])),
        "rsqrt" => ("F", Op(Rsqrt, &[])),
        "firstbitlow" => ("I", Op(FirstbitLo, &[])),
        "firstbituhigh" => ("I", Unary(|ed, x| bits::first_high_bit(ed, FirstbitHi, x))),
        "firstbitshigh" => ("I", Unary(|ed, x| bits::first_high_bit(ed, FirstbitSHi, x))),
        "imul" => ("II", Op(IMul, &[])),
        "umul" => ("II", Op(UMul, &[])),
        "imad" => ("III", Op(IMad, &[])),
        "umad" => ("III", Op(UMad, &[])),
        "dot2" => ("F*", Op(Dot2, &[])),
        "dot3" => ("F*", Op(Dot3, &[])),
        "dot4" => ("F*", Op(Dot4, &[])),
        "asdouble" => ("II", Whole(vector::make_doubles)),
        "splitdouble" => ("F", Op(SplitDouble, &[])),
        "legacyf32tof16" => ("F", Op(LegacyF32ToF16, &[])),
        "legacyf16tof32" => ("I", Op(LegacyF16ToF32, &[])),
        "dot2add" => ("f*", Op(Dot2AddHalf, &[])),
        "dot4add.i8packed" => ("III", Op(Dot4AddI8Packed, &[])),
        "dot4add.u8packed" => ("III", Op(Dot4AddU8Packed, &[])),

        "all" => ("N", Whole(|ed, call| vector::test_lanes(ed, call, BinaryOp::And))),
        "any" => ("N", Whole(|ed, call| vector::test_lanes(ed, call, BinaryOp::Or))),
        "sign" => ("N", Unary(sign)),
        "nclamp" => ("FFF", Ternary(|ed, x, low, high| build!(ed, (extreme FMin (extreme FMax x low) high)))),
        "sclamp" => ("III", Ternary(|ed, x, low, high| build!(ed, (extreme IMin (extreme IMax x low) high)))),
        "uclamp" => ("III", Ternary(|ed, x, low, high| build!(ed, (extreme UMin (extreme UMax x low) high)))),
        "fdot" => ("FF", Whole(|ed, call| vector::dot_product(ed, call, FMad))),
        "sdot" => ("II", Whole(|ed, call| vector::dot_product(ed, call, IMad))),
        "udot" => ("II", Whole(|ed, call| vector::dot_product(ed, call, UMad))),
        "cross" => ("FF", Whole(vector::cross)),
        "normalize" => ("F", Whole(vector::normalize)),
        "degrees" => ("F", Unary(|ed, x| ed.fmul(x, 180.0 / PI))),
        "radians" => ("F", Unary(|ed, x| ed.fmul(x, PI / 180.0))),
        "lerp" => ("FFF", Ternary(|ed, a, b, t| build!(ed, (fadd (fmul (fsub b a) t) a)))),
        "step" => ("FF", Binary(|ed, edge, x| build!(ed, (select (olt x edge) (like x 0.0) 1.0)))),
        "interlocked.add" => ("pi", Binary(|ed, pointer, x| atomic(ed, RmwOp::Add, pointer, x))),
        "interlocked.or" => ("pi", Binary(|ed, pointer, x| atomic(ed, RmwOp::Or, pointer, x))),

        "thread.id" => ("i", Op(ThreadId, &[])),
        "group.id" => ("i", Op(GroupId, &[])),
        "thread.id.in.group" => ("i", Op(ThreadIdInGroup, &[])),
        "flattened.thread.id.in.group" => ("", Op(FlattenedThreadIdInGroup, &[])),
        "device.memory.barrier" => ("", Op(Barrier, &[DEVICE])),
        "device.memory.barrier.with.group.sync" => ("", Op(Barrier, &[DEVICE | SYNC])),
        "group.memory.barrier" => ("", Op(Barrier, &[GROUP])),
        "group.memory.barrier.with.group.sync" => ("", Op(Barrier, &[GROUP | SYNC])),
        "all.memory.barrier" => ("", Op(Barrier, &[DEVICE | GROUP])),
        "all.memory.barrier.with.group.sync" => ("", Op(Barrier, &[DEVICE | GROUP | SYNC])),

        "discard" => ("i", Op(Discard, &[])),
        "ddx.coarse" => ("F", Op(DerivCoarseX, &[])),
        "ddy.coarse" => ("F", Op(DerivCoarseY, &[])),
        "ddx.fine" => ("F", Op(DerivFineX, &[])),
        "ddy.fine" => ("F", Op(DerivFineY, &[])),
        "load.input" => ("iiii", Whole(vector::load_input)),
        "store.output" => ("iiin", Whole(vector::store_output)),

        "wave.is.first.lane" => ("", Op(WaveIsFirstLane, &[])),
        "wave.getlaneindex" => ("", Op(WaveGetLaneIndex, &[])),
        "wave.get.lane.count" => ("", Op(WaveGetLaneCount, &[])),
        "wave.any" => ("i", Op(WaveAnyTrue, &[])),
        "wave.all" => ("i", Op(WaveAllTrue, &[])),
        "wave.all.equal" => ("N", Op(WaveActiveAllEqual, &[])),
        "wave.ballot" => ("i", Op(WaveActiveBallot, &[])),
        "wave.readlane" => ("Ni", Op(WaveReadLaneAt, &[])),
        "wave.readlane.first" => ("N", Op(WaveReadLaneFirst, &[])),
        "wave.active.countbits" => ("i", Op(WaveAllBitCount, &[])),
        "wave.prefix.bit.count" => ("i", Op(WavePrefixBitCount, &[])),
        "wave.reduce.sum" => ("N", Op(WaveActiveOp, &[SUM, SIGNED])),
        "wave.reduce.usum" => ("I", Op(WaveActiveOp, &[SUM, UNSIGNED])),
        "wave.product" => ("N", Op(WaveActiveOp, &[PRODUCT, SIGNED])),
        "wave.uproduct" => ("I", Op(WaveActiveOp, &[PRODUCT, UNSIGNED])),
        "wave.reduce.min" => ("N", Op(WaveActiveOp, &[MIN, SIGNED])),
        "wave.reduce.umin" => ("I", Op(WaveActiveOp, &[MIN, UNSIGNED])),
        "wave.reduce.max" => ("N", Op(WaveActiveOp, &[MAX, SIGNED])),
        "wave.reduce.umax" => ("I", Op(WaveActiveOp, &[MAX, UNSIGNED])),
        "wave.reduce.and" => ("I", Op(WaveActiveBit, &[WaveBitOp::And as u32])),
        "wave.reduce.or" => ("I", Op(WaveActiveBit, &[WaveBitOp::Or as u32])),
        "wave.reduce.xor" => ("I", Op(WaveActiveBit, &[WaveBitOp::Xor as u32])),
        "wave.prefix.sum" => ("N", Op(WavePrefixOp, &[SUM, SIGNED])),
        "wave.prefix.usum" => ("I", Op(WavePrefixOp, &[SUM, UNSIGNED])),
        "wave.prefix.product" => ("N", Op(WavePrefixOp, &[PRODUCT, SIGNED])),
        "wave.prefix.uproduct" => ("I", Op(WavePrefixOp, &[PRODUCT, UNSIGNED])),
        "quad.read.across.x" => ("N", Op(QuadOp, &[Neighbour::AcrossX as u32])),
        "quad.read.across.y" => ("N", Op(QuadOp, &[Neighbour::AcrossY as u32])),
        "quad.read.across.diagonal" => ("N", Op(QuadOp, &[Neighbour::AcrossDiagonal as u32])),
        _ => return None,
    })
}

#[rustfmt::skip]
fn resource(name: &str) -> Option<Entry> {
    Some(match name {
        "handlefrombinding" => ("iiii*", Whole(handles::explicit_handle)),
        "handlefromimplicitbinding" => ("iiii*", Whole(handles::implicit_handle)),
        "handlefromheap" => ("i*", Whole(handles::heap_handle)),
        "casthandle" => ("_", Whole(first_argument)),
        "nonuniformindex" => ("i", Unary(|ed, x| ed.emit(IrOp::NonUniform, ed.ty(x), &[x]))),
        "getpointer" => ("hi", Whole(textures::element_pointer)),
        "getbasepointer" => ("h", Whole(textures::element_pointer)),
        "updatecounter" => ("hi", Op(BufferUpdateCounter, &[])),
        "atomic.binop" => ("hiiii", Whole(|ed, call| textures::atomic(ed, call, AtomicBinOp))),
        "atomic.compare.exchange" => ("h*", Whole(|ed, call| textures::atomic(ed, call, AtomicCompareExchange))),
        "load.rawbuffer" => ("hii", Whole(textures::load_raw)),
        "store.rawbuffer" => ("hii_", Whole(textures::store_raw)),
        "load.cbufferrow" => ("hi", Op(CBufferLoadLegacy, &[])),
        "load.typedbuffer" => ("hi", Whole(textures::load_texel)),
        "load.level" => ("hii*", Whole(textures::load_texel)),
        "store.typedbuffer" | "store.texture" => ("hin", Whole(textures::store_texel)),
        "getdimensions.x" => ("h", Whole(|ed, call| textures::dimensions(ed, call, &[0]))),
        "getdimensions.xy" => ("h", Whole(|ed, call| textures::dimensions(ed, call, &[0, 1]))),
        "getdimensions.levels.xy" => ("hi", Whole(|ed, call| textures::dimensions(ed, call, &[0, 1, 3]))),
        "sample" => ("hhfi*", Texture(Sample, &[(2, 4), (3, 3), (4, 1)])),
        "samplebias" => ("hhffi*", Texture(SampleBias, &[(2, 4), (4, 3), (3, 1), (5, 1)])),
        "samplelevel" => ("hhffi", Texture(SampleLevel, &[(2, 4), (4, 3), (3, 1)])),
        "samplegrad" => ("hhfffi*", Texture(SampleGrad, &[(2, 4), (5, 3), (3, 3), (4, 3), (6, 1)])),
        "samplecmp" => ("hhffi*", Texture(SampleCmp, &[(2, 4), (4, 3), (3, 1), (5, 1)])),
        "samplecmplevelzero" => ("hhffi", Texture(SampleCmpLevelZero, &[(2, 4), (4, 3), (3, 1)])),
        "gather" => ("hhfii", Texture(TextureGather, &[(2, 4), (4, 2), (3, 1)])),
        "gather.cmp" => ("hhffii", Texture(TextureGatherCmp, &[(2, 4), (5, 2), (4, 1), (3, 1)])),
        "calculate.lod" => ("hhf", Whole(|ed, call| textures::level_of_detail(ed, call, true))),
        "calculate.lod.unclamped" => ("hhf", Whole(|ed, call| textures::level_of_detail(ed, call, false))),
        _ => return None,
    })
}

fn first_argument(_: &mut Editor, call: &mut Call) -> Values {
    call.arguments[0].clone()
}

fn copy(ed: &mut Editor, call: &Call, overlaps: bool) -> Values {
    let aligns = [call.alignment(ed, 0), call.alignment(ed, 1)];
    copy_memory(ed, [0, 1, 2].map(|index| call.scalar(index)), aligns, overlaps);
    Values::new()
}

fn fill(ed: &mut Editor, call: &mut Call) -> Values {
    fill_memory(ed, [0, 1, 2].map(|index| call.scalar(index)), call.alignment(ed, 0));
    Values::new()
}

fn atomic(ed: &mut Editor, op: RmwOp, pointer: Value, value: Value) -> Value {
    ed.append(IrOp::AtomicRmw(op), ed.ty(value), &[pointer, value]).into()
}

fn sign(ed: &mut Editor, x: Value) -> Value {
    let [positive, negative] = match ed.ty(x).is_float() {
        true => [FloatPredicate::Ogt, FloatPredicate::Olt].map(|test| ed.fcmp(test, x, 0.0)),
        false => [ed.sgt(x, 0), ed.slt(x, 0)],
    };
    build!(ed, (sub (resize positive {Type::I32}) (resize negative {Type::I32})))
}
