//! DXIL operations: what a row of the op table holds, and how to look one up.

mod class;
mod table;

pub use table::DxOp;

use crate::{ShaderModel, Stage, Stages};

impl DxOp {
    /// The op with this opcode.
    pub fn from_code(code: u32) -> Option<Self> {
        Self::ALL.get(code as usize).copied()
    }

    /// The first argument of the op's `dx.op.*` call.
    pub const fn code(self) -> u32 {
        self as u32
    }

    /// The op's name, spelled as its variant is.
    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// Whether the op's result changes with which lanes of the wave are active.
    pub fn depends_on_active_lanes(self) -> bool {
        self.info().traits.contains(OpTraits::WAVE)
            && !matches!(self, Self::WaveGetLaneCount | Self::WaveGetLaneIndex)
    }

    /// The op's row in the table.
    #[inline]
    pub fn info(self) -> &'static OpInfo {
        &table::TABLE[self as usize]
    }
}

/// One row of the op table.
#[derive(Debug)]
pub struct OpInfo {
    pub name: &'static str,
    pub class: &'static OpClass,
    /// What [`OpType::Overload`] may be. Empty if the op's function has no type suffix.
    pub overloads: Overloads,
    /// Element types of the vector overloads, which came with shader model 6.9.
    pub vector_overloads: Overloads,
    /// The entry points that may reach the op; see also [`OpInfo::allowed_in`].
    pub stages: Stages,
    pub since: ShaderModel,
    pub effects: Effects,
    pub traits: OpTraits,
}

impl OpInfo {
    /// Whether `stage` may use the op. `Library` stands for a function that is no entry point.
    pub fn allowed_in(&self, stage: Stage) -> bool {
        self.stages.has(stage)
            || (stage == Stage::Library && self.traits.contains(OpTraits::IN_LIBRARY))
    }
}

/// The function that a group of ops shares, named `dx.op.<name>[.<overload>]`.
#[derive(Debug)]
pub struct OpClass {
    pub name: &'static str,
    pub result: OpType,
    /// The operands that follow the opcode.
    pub params: &'static [(&'static str, OpType)],
    /// Bit `n` is set if `params[n]` must be a constant.
    constant_params: u32,
}

impl OpClass {
    const fn new(
        name: &'static str,
        result: OpType,
        params: &'static [(&'static str, OpType)],
        is_constant: &[bool],
    ) -> Self {
        let (mut constant_params, mut index) = (0, 0);
        while index < is_constant.len() {
            constant_params |= (is_constant[index] as u32) << index;
            index += 1;
        }
        Self { name, result, params, constant_params }
    }

    /// Whether `params[index]` must be a constant.
    #[inline]
    pub fn must_be_constant(&self, index: usize) -> bool {
        index < self.params.len() && self.constant_params >> index & 1 != 0
    }
}

/// What an op does to memory, as its function's attributes say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effects {
    /// `readnone`
    None,
    /// `readonly`
    Reads,
    Writes,
}

/// The type of an op's operand or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OpType {
    Void,
    /// The overload type itself.
    Overload,
    /// The element type of a vector overload.
    Element,
    /// `i1`, or a vector of it as long as a vector overload.
    LanesI1,
    /// `i32`, or a vector of it as long as a vector overload.
    LanesI32,
    I1,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
    F32Pointer,
    /// `%dx.types.ResRet.<overload>`: four values (or one vector) and an `i32` status.
    ResRet,
    /// `%dx.types.CBufRet.<overload>`: one 16-byte row.
    CBufRet,
    /// `%dx.types.fouri32` or `%dx.types.fouri16`, after the overload.
    FourOverload,
    Handle,
    NodeHandle,
    NodeRecordHandle,
    HitObject,
    Dimensions,
    SamplePos,
    ResBind,
    ResourceProperties,
    NodeInfo,
    NodeRecordInfo,
    I32Carry,
    TwoI32,
    FourI32,
    SplitDouble,
}

impl OpType {
    /// The name and fields of a struct that is the same for every overload. The handle types have
    /// no field listed: each wraps one `i8*`.
    pub const fn fixed_struct(self) -> Option<(&'static str, &'static [OpType])> {
        use OpType::{F32, I1, I8, I32};
        Some(match self {
            Self::Handle => ("dx.types.Handle", &[]),
            Self::NodeHandle => ("dx.types.NodeHandle", &[]),
            Self::NodeRecordHandle => ("dx.types.NodeRecordHandle", &[]),
            Self::HitObject => ("dx.types.HitObject", &[]),
            Self::Dimensions => ("dx.types.Dimensions", &[I32; 4]),
            Self::SamplePos => ("dx.types.SamplePos", &[F32; 2]),
            Self::ResBind => ("dx.types.ResBind", &[I32, I32, I32, I8]),
            Self::ResourceProperties => ("dx.types.ResourceProperties", &[I32; 2]),
            Self::NodeInfo => ("dx.types.NodeInfo", &[I32; 2]),
            Self::NodeRecordInfo => ("dx.types.NodeRecordInfo", &[I32; 2]),
            Self::I32Carry => ("dx.types.i32c", &[I32, I1]),
            Self::TwoI32 => ("dx.types.twoi32", &[I32; 2]),
            Self::FourI32 => ("dx.types.fouri32", &[I32; 4]),
            Self::SplitDouble => ("dx.types.splitdouble", &[I32; 2]),
            _ => return None,
        })
    }
}

bitflags::bitflags! {
    /// A set of overload types.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Overloads: u16 {
        const F16 = 1;
        const F32 = 1 << 1;
        const F64 = 1 << 2;
        const I1 = 1 << 3;
        const I8 = 1 << 4;
        const I16 = 1 << 5;
        const I32 = 1 << 6;
        const I64 = 1 << 7;
        /// A pointer to a user's struct.
        const UDT = 1 << 8;
        /// A resource's struct, by value.
        const OBJECT = 1 << 9;
    }

    /// What sets an op apart for attributes, shader flags and validation.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct OpTraits: u16 {
        /// A wave or quad op.
        const WAVE = 1;
        /// Takes derivatives, openly or to choose a mip level.
        const GRADIENT = 1 << 1;
        /// Returns a derivative.
        const DERIVATIVE = 1 << 2;
        /// Writes sampler feedback.
        const FEEDBACK = 1 << 3;
        /// Its function is `noduplicate`.
        const BARRIER = 1 << 4;
        /// Its function is `noreturn`.
        const NO_RETURN = 1 << 5;
        /// Its function is `argmemonly`.
        const ARG_MEMORY = 1 << 6;
        /// Though limited to some stages, it may stand in a library's plain function.
        const IN_LIBRARY = 1 << 7;
        /// A linker can rewrite it for any shader model, so it does not raise a library's minimum.
        const TRANSLATED = 1 << 8;
        /// The opcode is set aside and means nothing yet.
        const RESERVED = 1 << 9;
        /// A float result takes `dx.precise` under `-enable-precise`.
        const PRECISE = 1 << 10;
        /// Samples or gathers through a comparison sampler.
        const COMPARISON = 1 << 11;
    }
}

impl OpTraits {
    /// With any of these, the result depends on which lanes run the op together.
    pub const CONVERGENT: Self = Self::WAVE.union(Self::GRADIENT).union(Self::BARRIER);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_index_the_table() {
        for (code, &op) in (0..).zip(DxOp::ALL) {
            assert_eq!(op.code(), code);
            assert_eq!(DxOp::from_name(op.name()), Some(op));
        }
    }

    #[test]
    fn constant_operands_are_counted_without_the_opcode() {
        let class = DxOp::WaveActiveOp.info().class;
        assert_eq!(class.params[1], ("op", OpType::I8));
        assert_eq!(class.constant_params, 0b110);
    }

    #[test]
    fn twenty_eight_ops_take_precise() {
        let takes_precise = |op: &&DxOp| op.info().traits.contains(OpTraits::PRECISE);
        assert_eq!(DxOp::ALL.iter().filter(takes_precise).count(), 28);
    }
}
