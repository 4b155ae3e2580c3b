//! Instructions: what they do, apart from their operands.

use dxilc_spec::DxOp;

use crate::{Func, Notes, Origin, Type, Value};

keywords! {
    /// Arithmetic on two operands of the result's type.
    BinaryOp {
        Add "add", Sub "sub", Mul "mul", UDiv "udiv", SDiv "sdiv", URem "urem", SRem "srem",
        Shl "shl", LShr "lshr", AShr "ashr", And "and", Or "or", Xor "xor",
        FAdd "fadd", FSub "fsub", FMul "fmul", FDiv "fdiv", FRem "frem",
    }
}

impl BinaryOp {
    /// Whether the operands are floats.
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }

    /// Whether the operands may be swapped.
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | FAdd | FMul)
    }
}

keywords! {
    /// Conversions, in the order of their bitcode numbers.
    CastOp {
        Trunc "trunc", ZExt "zext", SExt "sext", FpToUi "fptoui", FpToSi "fptosi",
        UiToFp "uitofp", SiToFp "sitofp", FpTrunc "fptrunc", FpExt "fpext",
        PtrToInt "ptrtoint", IntToPtr "inttoptr", Bitcast "bitcast", AddrSpace "addrspacecast",
    }
}

keywords! {
    /// Integer comparisons, in the order of their bitcode numbers, which start at 32.
    IntPredicate {
        Eq "eq", Ne "ne", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule",
        Sgt "sgt", Sge "sge", Slt "slt", Sle "sle",
    }
}

impl IntPredicate {
    /// The comparison that holds when this one does not.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The same comparison of swapped operands.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    /// The same comparison of signed operands.
    pub fn signed(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Sgt, Sge, Slt, Sle, Sgt, Sge, Slt, Sle][self as usize]
    }

    /// The same comparison of unsigned operands.
    pub fn unsigned(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Ugt, Uge, Ult, Ule, Ugt, Uge, Ult, Ule][self as usize]
    }

    /// Whether the operands are taken as signed.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Sgt | Self::Sge | Self::Slt | Self::Sle)
    }
}

keywords! {
    /// Float comparisons. The bits of their numbers stand for equal, greater, less and unordered.
    FloatPredicate {
        False "false", Oeq "oeq", Ogt "ogt", Oge "oge", Olt "olt", Ole "ole", One "one", Ord "ord",
        Uno "uno", Ueq "ueq", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Une "une", True "true",
    }
}

impl FloatPredicate {
    /// The comparison that holds when this one does not.
    pub fn inverse(self) -> Self {
        Self::ALL[self as usize ^ 15]
    }
}

keywords! {
    /// The operations of `atomicrmw`, in the order of their bitcode numbers.
    RmwOp {
        Exchange "xchg", Add "add", Sub "sub", And "and", Nand "nand", Or "or", Xor "xor",
        Max "max", Min "min", UMax "umax", UMin "umin", FAdd "fadd", FSub "fsub", FMax "fmax",
        FMin "fmin", UIncWrap "uinc_wrap", UDecWrap "udec_wrap", USubCond "usub_cond",
        USubSat "usub_sat", FMaximum "fmaximum", FMinimum "fminimum",
    }
}

keywords! {
    /// Atomic orderings, in the order of their bitcode numbers.
    Ordering {
        NotAtomic "notatomic", Unordered "unordered", Monotonic "monotonic", Acquire "acquire",
        Release "release", AcqRel "acq_rel", SeqCst "seq_cst",
    }
}

/// What an instruction does. Each variant lists its operands; blocks are operands too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A parameter of the function. It is in no block.
    Param(u32),
    /// What is left of a replaced instruction; see [`crate::Body::replace`].
    Alias(Value),
    /// What is left of a removed instruction, or a placeholder for one to come.
    Nop,

    /// `[left, right]`
    Binary(BinaryOp),
    /// `[value]`
    FNeg,
    /// `[left, right]`
    ICmp(IntPredicate),
    /// `[left, right]`
    FCmp(FloatPredicate),
    /// `[value]`
    Cast(CastOp),
    /// `[condition, if_true, if_false]`
    Select,
    /// `[value]`
    Freeze,
    /// `[value, block, value, block, ...]`. A predecessor may be listed once, or once per edge as
    /// LLVM's formats have it.
    Phi,
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, element, index]`
    InsertElement,
    /// `[left, right, mask]`
    Shuffle,
    /// `[aggregate]`. A path of several indices is a chain of these.
    ExtractValue(u32),
    /// `[aggregate, member]`
    InsertValue(u32),

    /// `[count]` objects of this type.
    Alloca(Type),
    /// `[pointer, indices...]`, with the source element type.
    Gep(Type),
    /// `[pointer]`
    Load,
    /// `[pointer, value]`
    Store,
    /// `[pointer, value]`
    AtomicRmw(RmwOp),
    /// `[pointer, expected, new]`, giving `{old, i1}`.
    CmpXchg,
    /// `[]`
    Fence,

    /// `[arguments...]`, then the token if the call has [`InstFlags::CONVERGENCE_TOKEN`].
    Call(Func),
    /// A DXIL op and its overload type (`void` if it has none): the op's operands but its code.
    Dx(DxOp, Type),

    /// `[pointer, i32 index]`: the pointer moved by the index times this many bytes.
    /// This and the next five exist only between passes.
    Offset(u32),
    /// `[i32 index, i1 non_uniform]`: a handle within the binding of this number.
    Handle(u32),
    /// `[handle, i32 coordinates...]`: a pointer to an element of a resource. For a struct in a
    /// raw buffer, a poison handle of a structured buffer of that struct follows the byte offset.
    ElementPointer,
    /// `[pointer]`: one of the four words that tell elements of resources apart where their
    /// addresses cannot: the binding from 1, the index in it, and the second and third coordinate.
    /// All are 0 for a variable.
    ElementKey(u32),
    /// `[]`: `true`, in a way that no optimizer sees through.
    OpaqueTrue,
    /// `[value]`: the value, marked as an index that may differ between lanes.
    NonUniform,

    /// `[target]`
    Jump,
    /// `[condition, if_true, if_false]`
    Branch,
    /// `[value, default, case, target, case, target, ...]`
    Switch,
    /// `[]` or `[value]`
    Return,
    /// `[]`
    Unreachable,
}

impl Op {
    /// Whether this ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Jump | Self::Branch | Self::Switch | Self::Return | Self::Unreachable)
    }
}

bitflags::bitflags! {
    /// Flags of instructions. LLVM's other poison-generating flags are dropped on reading.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct InstFlags: u16 {
        const REASSOC = 1;
        const NO_NANS = 1 << 1;
        const NO_INFS = 1 << 2;
        const NO_SIGNED_ZEROS = 1 << 3;
        const ALLOW_RECIPROCAL = 1 << 4;
        const CONTRACT = 1 << 5;
        const APPROX_FUNC = 1 << 6;
        /// Every fast-math flag.
        const FAST = (1 << 7) - 1;
        const NO_UNSIGNED_WRAP = 1 << 7;
        const NO_SIGNED_WRAP = 1 << 8;
        const EXACT = 1 << 9;
        const INBOUNDS = 1 << 10;
        const VOLATILE = 1 << 11;
        /// A `tail` call.
        const TAIL = 1 << 12;
        /// The last operand of this call is its `convergencectrl` token.
        const CONVERGENCE_TOKEN = 1 << 13;
        /// This DXIL op carries `dx.precise`.
        const PRECISE = 1 << 14;
    }
}

/// An instruction. Its operands are in its body's pool; see [`crate::Body::operands`].
#[derive(Clone, Copy, Debug)]
pub struct InstData {
    pub op: Op,
    /// The result's type; `void` if there is none.
    pub ty: Type,
    pub flags: InstFlags,
    /// Zero if not given, else one more than the alignment's logarithm, as in bitcode.
    pub encoded_align: u8,
    pub ordering: Ordering,
    pub notes: Notes,
    pub origin: Origin,
    pub(crate) start: u32,
    pub(crate) len: u32,
}

const _: () = assert!(size_of::<Op>() == 8 && size_of::<InstData>() == 36);

impl InstData {
    /// A plain instruction.
    #[inline]
    pub fn new(op: Op, ty: Type, origin: Origin) -> Self {
        let (flags, ordering, notes) = (InstFlags::empty(), Ordering::NotAtomic, Notes::NONE);
        Self { op, ty, flags, encoded_align: 0, ordering, notes, origin, start: 0, len: 0 }
    }

    /// The alignment in bytes, if one is given.
    pub fn align(&self) -> Option<u32> {
        Some(1 << self.encoded_align.checked_sub(1)?.min(31))
    }

    /// Sets the alignment to the greatest power of two that divides `bytes`; zero clears it.
    pub fn set_align(&mut self, bytes: u32) {
        self.encoded_align = if bytes == 0 { 0 } else { bytes.trailing_zeros() as u8 + 1 };
    }
}
