//! The values that threads compute with. Integers are mathematical ones, cut to their width.

use half::f16;
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

/// A value of any type. The accessors panic on another type, which verified IR never has.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Val {
    /// `undef` or `poison`. Numbers do not stay so: they become noise when they are made.
    #[default]
    Undefined,
    Int(Int),
    Float(Float),
    Pointer(Pointer),
    /// The index of a bound buffer's object.
    Handle(usize),
    /// A convergence token. Threads that made it together hold the same number.
    Token(u64),
    /// A vector, array or struct.
    Many(Vec<Val>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pointer {
    pub object: usize,
    pub offset: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Int {
    pub width: u32,
    pub bits: BigUint,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Float {
    pub width: u32,
    pub bits: u64,
}

impl Val {
    /// `number` modulo two to the power of `width`.
    pub(super) fn wrap(width: u32, number: impl Into<BigInt>) -> Self {
        let bits = number.into() & ((BigInt::one() << width) - 1u8);
        Self::Int(Int { width, bits: bits.into_parts().1 })
    }

    pub(super) fn bool(value: bool) -> Self {
        Self::wrap(1, value)
    }

    pub(super) fn i32(value: impl Into<BigInt>) -> Self {
        Self::wrap(32, value)
    }

    /// The nearest float of this width.
    pub(super) fn round(width: u32, value: f64) -> Self {
        let bits = match width {
            16 => {
                let exponent = ((value.to_bits() >> 52 & 0x7ff) as i32 - 1023).clamp(-14, 16);
                let step = 2f64.powi(exponent - 10);
                f16::from_f64((value / step).round_ties_even() * step).to_bits().into()
            }
            32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        };
        Self::Float(Float { width, bits })
    }

    pub(super) fn int(&self) -> &Int {
        let Self::Int(int) = self else { panic!("{self:?} is no integer") };
        int
    }

    pub(super) fn float(&self) -> Float {
        let Self::Float(float) = self else { panic!("{self:?} is no float") };
        *float
    }

    /// The low 32 bits of an integer.
    pub(super) fn u32(&self) -> u32 {
        self.int().bits.iter_u32_digits().next().unwrap_or(0)
    }

    pub(super) fn is_true(&self) -> bool {
        !self.int().bits.is_zero()
    }

    /// The members of a vector or aggregate; a scalar is its own single lane.
    pub(super) fn lanes(&self) -> &[Val] {
        match self {
            Self::Many(lanes) => lanes,
            scalar => std::slice::from_ref(scalar),
        }
    }

    /// A number or a vector as one integer, with the first lane lowest.
    pub(super) fn to_bits(&self) -> Int {
        match self {
            Self::Float(float) => Int { width: float.width, bits: float.bits.into() },
            Self::Many(lanes) => {
                let empty = Int { width: 0, bits: BigUint::zero() };
                lanes.iter().map(Self::to_bits).fold(empty, |low, high| Int {
                    width: low.width + high.width,
                    bits: low.bits | high.bits << low.width,
                })
            }
            other => other.int().clone(),
        }
    }

    /// The number in the low bits of `bits`.
    pub(super) fn from_bits(scalar: Scalar, bits: BigUint) -> Self {
        let int = Self::wrap(scalar.width, bits);
        match int.int().bits.to_u64() {
            Some(bits) if scalar.is_float => Self::Float(Float { width: scalar.width, bits }),
            _ => int,
        }
    }
}

/// The type of a number.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scalar {
    pub width: u32,
    pub is_float: bool,
}

impl Int {
    pub(super) fn unsigned(&self) -> BigInt {
        self.bits.clone().into()
    }

    pub(super) fn signed(&self) -> BigInt {
        self.unsigned() - (BigInt::from(self.is_negative()) << self.width)
    }

    pub(super) fn read(&self, signed: bool) -> BigInt {
        if signed { self.signed() } else { self.unsigned() }
    }

    pub(super) fn is_negative(&self) -> bool {
        self.bits.bit(u64::from(self.width) - 1)
    }
}

/// The least and the greatest integer of a width.
pub(super) fn range(width: u32, signed: bool) -> (BigInt, BigInt) {
    let top = BigInt::one() << (width - u32::from(signed));
    (if signed { -&top } else { BigInt::zero() }, top - 1)
}

pub(super) fn fits(number: &BigInt, width: u32, signed: bool) -> bool {
    let (least, greatest) = range(width, signed);
    least <= *number && *number <= greatest
}

impl Float {
    pub(super) fn value(self) -> f64 {
        match self.width {
            16 => f16::from_bits(self.bits as u16).to_f64(),
            32 => f32::from_bits(self.bits as u32).into(),
            _ => f64::from_bits(self.bits),
        }
    }

    pub(super) fn is_negative(self) -> bool {
        self.bits >> (self.width - 1) != 0
    }

    pub(super) fn with_sign(self, negative: bool) -> Val {
        let sign = 1 << (self.width - 1);
        Val::Float(Self {
            bits: if negative { self.bits | sign } else { self.bits & !sign },
            ..self
        })
    }

    /// The bit that stands for this number in the mask of `llvm.is.fpclass`.
    pub(super) fn class(self) -> u32 {
        let (fraction_bits, least_normal) = match self.width {
            16 => (10, f16::MIN_POSITIVE.to_f64()),
            32 => (23, f32::MIN_POSITIVE.into()),
            _ => (52, f64::MIN_POSITIVE),
        };
        let size = match self.value().abs() {
            size if size.is_nan() => return 1 << (self.bits >> (fraction_bits - 1) & 1),
            0.0 => 0,
            f64::INFINITY => 3,
            size if size < least_normal => 1,
            _ => 2,
        };
        if self.is_negative() { 1 << (5 - size) } else { 1 << (6 + size) }
    }
}

/// Masks of [`Float::class`].
pub(super) mod class {
    pub(crate) const NAN: u32 = 0x3;
    pub(crate) const INFINITE: u32 = 0x204;
    pub(crate) const NORMAL: u32 = 0x108;
    pub(crate) const SUBNORMAL: u32 = 0x90;
    pub(crate) const FINITE: u32 = 0x1f8;
}

/// Applies `each` to every lane of the vectors among `args`; scalars stand for all lanes.
pub(super) fn lanewise<E>(
    args: &[Val],
    mut each: impl FnMut(&[Val]) -> Result<Val, E>,
) -> Result<Val, E> {
    let Some(vector) = args.iter().find(|arg| matches!(arg, Val::Many(_))) else {
        return each(args);
    };
    let lane = |index: usize| {
        let pick = |arg: &Val| arg.lanes()[index.min(arg.lanes().len() - 1)].clone();
        each(&args.iter().map(pick).collect::<Vec<_>>())
    };
    (0..vector.lanes().len()).map(lane).collect::<Result<_, E>>().map(Val::Many)
}
