//! Subgroup and quad operations, as wave ops on each lane of a vector.

use dxilc_ir::{BinaryOp, IntPredicate, Result, Type, Value};
use dxilc_spec::{DxOp, QuadOp, Signedness, WaveBitOp, WaveOp};
use naga::{
    BallotFindBitOrder, CollectiveOperation, Direction, GatherMode, ScalarKind, Statement,
    SubgroupOperation,
};
use smallvec::smallvec;

use crate::code::{Code, Values};
use crate::function::Emitter;

impl Emitter<'_, '_> {
    pub(crate) fn subgroup(&mut self, statement: &Statement) -> Result<()> {
        let (result, value) = match *statement {
            Statement::SubgroupBallot { result, predicate } => {
                let predicate = self.optional(predicate)?.unwrap_or(Value::TRUE);
                let words = self.code.dx(DxOp::WaveActiveBallot, Type::VOID, &[predicate]);
                (result, self.code.leading(words, 4))
            }
            Statement::SubgroupGather { mode, argument, result } => {
                (result, self.gather(mode, self.value(argument)?)?)
            }
            Statement::SubgroupCollectiveOperation { op, collective_op, argument, result } => (
                result,
                self.collective(op, collective_op, self.kind(argument), self.value(argument)?)?,
            ),
            Statement::SubgroupBallotFindBit { order, argument, result } => {
                let ballot = self.value(argument)?;
                (result, self.code.find_bit(order, ballot))
            }
            _ => return Err(self.unsupported("ray tracing pipelines")),
        };
        self.define(result, value);
        Ok(())
    }

    fn gather(&mut self, mode: GatherMode, value: Value) -> Result<Value> {
        let mut relative = |op, distance| -> Result<_> {
            let distance = self.value(distance)?;
            let own = self.code.dx(DxOp::WaveGetLaneIndex, Type::VOID, &[]);
            Ok((DxOp::WaveReadLaneAt, Some(self.code.binary(op, own, distance))))
        };
        let (op, operand) = match mode {
            GatherMode::ShuffleDown(distance) => relative(BinaryOp::Add, distance)?,
            GatherMode::ShuffleUp(distance) => relative(BinaryOp::Sub, distance)?,
            GatherMode::ShuffleXor(mask) => relative(BinaryOp::Xor, mask)?,
            GatherMode::BroadcastFirst => (DxOp::WaveReadLaneFirst, None),
            GatherMode::Broadcast(lane) | GatherMode::Shuffle(lane) => {
                (DxOp::WaveReadLaneAt, Some(self.value(lane)?))
            }
            GatherMode::QuadBroadcast(lane) => (DxOp::QuadReadLaneAt, Some(self.value(lane)?)),
            GatherMode::QuadSwap(direction) => {
                let neighbour = match direction {
                    Direction::X => QuadOp::AcrossX,
                    Direction::Y => QuadOp::AcrossY,
                    Direction::Diagonal => QuadOp::AcrossDiagonal,
                };
                (DxOp::QuadOp, Some(self.code.i8(neighbour.code())))
            }
        };
        Ok(self.code.wave(op, value, operand.as_slice()))
    }

    fn collective(
        &mut self,
        operation: SubgroupOperation,
        scope: CollectiveOperation,
        kind: ScalarKind,
        value: Value,
    ) -> Result<Value> {
        use SubgroupOperation::*;
        let is_scan = scope != CollectiveOperation::Reduce;
        if is_scan && !matches!(operation, Add | Mul) {
            return Err(self.unsupported("subgroup scans other than sums and products"));
        }
        let code = &mut self.code;
        let arithmetic = match operation {
            All => return Ok(code.dx(DxOp::WaveAllTrue, Type::VOID, &[value])),
            Any => return Ok(code.dx(DxOp::WaveAnyTrue, Type::VOID, &[value])),
            And => return Ok(code.wave_bits(WaveBitOp::And, value)),
            Or => return Ok(code.wave_bits(WaveBitOp::Or, value)),
            Xor => return Ok(code.wave_bits(WaveBitOp::Xor, value)),
            Add => WaveOp::Sum,
            Mul => WaveOp::Product,
            Min => WaveOp::Min,
            Max => WaveOp::Max,
        };
        let signedness =
            if kind == ScalarKind::Uint { Signedness::Unsigned } else { Signedness::Signed };
        let operands = [code.i8(arithmetic.code()), code.i8(signedness.code())];
        let result = code.wave(
            if is_scan { DxOp::WavePrefixOp } else { DxOp::WaveActiveOp },
            value,
            &operands,
        );
        Ok(match (scope, operation) {
            (CollectiveOperation::InclusiveScan, Add) => code.add(value, result),
            (CollectiveOperation::InclusiveScan, _) => code.mul(value, result),
            _ => result,
        })
    }
}

impl Code<'_> {
    fn wave(&mut self, op: DxOp, value: Value, rest: &[Value]) -> Value {
        let overload = self.shape(value).0;
        self.map_lanes(value, |code, lane| {
            let mut operands: Values = smallvec![lane];
            operands.extend_from_slice(rest);
            code.dx(op, overload, &operands)
        })
    }

    fn wave_bits(&mut self, op: WaveBitOp, value: Value) -> Value {
        let op = self.i8(op.code());
        self.wave(DxOp::WaveActiveBit, value, &[op])
    }

    /// The position of the lowest or highest set bit of a ballot's four words.
    fn find_bit(&mut self, order: BallotFindBitOrder, ballot: Value) -> Value {
        let (positions, weakest_first) = match order {
            BallotFindBitOrder::Lsb => (self.apply("llvm.dx.firstbitlow", &[ballot]), [3, 2, 1, 0]),
            BallotFindBitOrder::Msb => {
                (self.first_leading_bit(ScalarKind::Uint, ballot), [0, 1, 2, 3])
            }
        };
        let none = self.i32(u32::MAX);
        weakest_first.into_iter().fold(none, |found, index| {
            let [word, position] = [ballot, positions].map(|it| self.member(it, index));
            let position = self.with_int(BinaryOp::Add, position, u64::from(index) * 32);
            let has_bit = self.compare_int(IntPredicate::Ne, word, 0);
            self.select(has_bit, position, found)
        })
    }
}
