//! The generator's types, their layout and their constants.

use std::fmt;

use half::f16;
use num_bigint::BigInt;

use super::{Feature, Generator};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Ty {
    Void,
    Int(u32),
    Float(u32),
    Vector(u32, Box<Ty>),
    Array(u32, Box<Ty>),
    Struct(Vec<Ty>),
    /// To an initialized value that no other thread writes.
    Pointer(Box<Ty>, Place),
    /// To a structured buffer, or to a byte-address buffer if the element is `i8`.
    Handle {
        element: Box<Ty>,
        writable: bool,
    },
    /// Any other type, as it is spelled.
    Other(String),
}

/// What is known about the memory behind a pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    pub space: u32,
    pub writable: bool,
    pub aligned: bool,
}

impl Place {
    pub(super) const PRIVATE: Self = Self { space: 0, writable: true, aligned: true };
    pub(super) const CBUFFER: Self = Self { space: 2, writable: false, aligned: true };
    pub(super) const GROUPSHARED: Self = Self { space: 3, writable: true, aligned: true };
}

pub(super) const I1: Ty = Ty::Int(1);
pub(super) const I8: Ty = Ty::Int(8);
pub(super) const I32: Ty = Ty::Int(32);
pub(super) const F32: Ty = Ty::Float(32);

impl fmt::Display for Ty {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Void => write!(out, "void"),
            Self::Int(bits) => write!(out, "i{bits}"),
            Self::Float(16) => write!(out, "half"),
            Self::Float(32) => write!(out, "float"),
            Self::Float(_) => write!(out, "double"),
            Self::Vector(len, element) => write!(out, "<{len} x {element}>"),
            Self::Array(len, element) => write!(out, "[{len} x {element}]"),
            Self::Struct(fields) => write!(out, "{{ {} }}", list(fields)),
            Self::Pointer(_, Place { space: 0, .. }) => write!(out, "ptr"),
            Self::Pointer(_, Place { space, .. }) => write!(out, "ptr addrspace({space})"),
            Self::Handle { element, writable } => {
                write!(out, "target(\"dx.RawBuffer\", {element}, {}, 0)", u8::from(*writable))
            }
            Self::Other(text) => write!(out, "{text}"),
        }
    }
}

/// Items with commas between them.
pub(super) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Ty {
    pub(super) fn vector(self, len: u32) -> Self {
        Self::Vector(len, self.into())
    }

    pub(super) fn array(self, len: u32) -> Self {
        Self::Array(len, self.into())
    }

    pub(super) fn pointer(self, place: Place) -> Self {
        Self::Pointer(self.into(), place)
    }

    /// A vector's element, or else the type itself.
    pub(super) fn lane(&self) -> &Self {
        match self {
            Self::Vector(_, element) => element,
            _ => self,
        }
    }

    pub(super) fn lane_count(&self) -> u32 {
        match self {
            Self::Vector(len, _) => *len,
            _ => 1,
        }
    }

    /// This shape, with other lanes.
    pub(super) fn with_lane(&self, lane: Self) -> Self {
        match self {
            Self::Vector(len, _) => lane.vector(*len),
            _ => lane,
        }
    }

    /// The width of a number or of a vector's lanes; zero for anything else.
    pub(super) fn width(&self) -> u32 {
        match self.lane() {
            Self::Int(bits) | Self::Float(bits) => *bits,
            _ => 0,
        }
    }

    pub(super) fn is_float(&self) -> bool {
        matches!(self.lane(), Self::Float(_))
    }

    pub(super) fn is_data(&self) -> bool {
        !matches!(self, Self::Void | Self::Pointer(..) | Self::Handle { .. } | Self::Other(_))
    }

    pub(super) fn members(&self) -> Vec<Self> {
        match self {
            Self::Vector(len, element) | Self::Array(len, element) => {
                vec![(**element).clone(); *len as usize]
            }
            Self::Struct(fields) => fields.clone(),
            _ => Vec::new(),
        }
    }

    /// Whether `test` holds for every number in this type.
    pub(super) fn all_scalars(&self, test: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Self::Vector(_, element) | Self::Array(_, element) => element.all_scalars(test),
            Self::Struct(fields) => fields.iter().all(|field| field.all_scalars(test)),
            scalar => test(scalar),
        }
    }

    pub(super) fn contains(&self, part: &Self) -> bool {
        self == part || self.members().iter().any(|member| member.contains(part))
    }

    pub(super) fn align(&self) -> u32 {
        match self {
            Self::Int(1) => 4,
            Self::Int(bits) | Self::Float(bits) => bits.div_ceil(8).next_power_of_two().min(8),
            _ => self.members().iter().map(Self::align).max().unwrap_or(4),
        }
    }

    /// Where each member starts, and last where the last one ends.
    pub(super) fn offsets(&self) -> Vec<u32> {
        let (mut offsets, mut end) = (Vec::new(), 0u32);
        for member in self.members() {
            offsets.push(end.next_multiple_of(member.align()));
            end = end.next_multiple_of(member.align()) + member.size();
        }
        offsets.push(end);
        offsets
    }

    pub(super) fn size(&self) -> u32 {
        let bytes = match self {
            Self::Int(bits) | Self::Float(bits) => bits.div_ceil(8),
            _ => self.offsets().pop().unwrap_or(0),
        };
        bytes.next_multiple_of(self.align())
    }

    /// Whether every bit of its memory belongs to a number, so that any other type may view it.
    pub(super) fn is_dense(&self) -> bool {
        match self {
            Self::Int(bits) | Self::Float(bits) => *bits == self.size() * 8,
            _ => {
                let members = self.members();
                members.iter().all(Self::is_dense)
                    && members.iter().map(Self::size).sum::<u32>() == self.size()
            }
        }
    }

    /// Whether the generator keeps this in memory. The lanes of other vectors have no addresses.
    pub(super) fn is_storable(&self) -> bool {
        match self {
            Self::Vector(_, element) => element.is_dense(),
            _ => self.is_data() && self.members().iter().all(Self::is_storable),
        }
    }
}

pub(super) fn float_literal(width: u32, value: f64) -> String {
    match width {
        16 => format!("0xH{:04X}", f16::from_f64(value).to_bits()),
        32 => format!("0x{:016X}", f64::from(value as f32).to_bits()),
        _ => format!("0x{:016X}", value.to_bits()),
    }
}

pub(super) fn int_literal(width: u32, value: impl Into<BigInt>) -> String {
    let half = BigInt::from(1) << (width - 1);
    let signed: BigInt = ((value.into() + &half) & (&half * 2 - 1)) - half;
    if width == 1 { (signed != BigInt::ZERO).to_string() } else { signed.to_string() }
}

impl Generator<'_> {
    pub(super) fn int_type(&mut self) -> Ty {
        Ty::Int(match self.choices.below(8) {
            0 => 1,
            1 if self.has(Feature::Int64) => 64,
            2 if self.has(Feature::Narrow) => 8,
            3 if self.has(Feature::Narrow) || self.has(Feature::Native16) => 16,
            4 if self.has(Feature::OddWidths) => {
                self.choices.pick(&[2, 3, 4, 7, 12, 17, 24, 31, 33, 48, 63])
            }
            5 if self.has(Feature::Wide) => self.choices.pick(&[65, 96, 128, 128, 160, 256]),
            _ => 32,
        })
    }

    pub(super) fn float_type(&mut self) -> Ty {
        Ty::Float(match self.choices.below(4) {
            0 if self.has(Feature::Native16) => 16,
            1 if self.has(Feature::Doubles) => 64,
            _ => 32,
        })
    }

    pub(super) fn scalar_type(&mut self) -> Ty {
        if self.sometimes(Feature::Floats, 35) { self.float_type() } else { self.int_type() }
    }

    pub(super) fn lane_count(&mut self) -> u32 {
        self.choices.pick(&[1, 2, 2, 2, 3, 3, 4, 4, 4, 5, 8])
    }

    /// `lane`, or a vector of it.
    pub(super) fn shape(&mut self, lane: Ty) -> Ty {
        if self.sometimes(Feature::Vectors, 30) { lane.vector(self.lane_count()) } else { lane }
    }

    pub(super) fn data_type(&mut self) -> Ty {
        let scalar = self.scalar_type();
        let inner = self.shape(scalar);
        if self.sometimes(Feature::Aggregates, 25) { self.container_of(inner) } else { inner }
    }

    pub(super) fn storable_type(&mut self) -> Ty {
        Some(self.data_type()).filter(Ty::is_storable).unwrap_or(I32)
    }

    /// A type for a phi or a parameter.
    pub(super) fn any_type(&mut self) -> Ty {
        let indirect = self.function.scope.iter().filter(|value| !value.ty.is_data());
        match self.choices.any(indirect).cloned() {
            Some(value) if self.sometimes(Feature::PointerChoices, 40) => value.ty,
            _ => self.data_type(),
        }
    }

    /// An array or struct that holds `inner`, at some depth.
    pub(super) fn container_of(&mut self, inner: Ty) -> Ty {
        let outer = if self.choices.percent(55) {
            let most = (64 / inner.size()).clamp(2, 6);
            inner.array(self.choices.between(1, most))
        } else {
            let mut fields: Vec<_> =
                (0..self.choices.below(3)).map(|_| self.scalar_type()).collect();
            fields.insert(self.choices.below(fields.len() as u32 + 1) as usize, inner);
            Ty::Struct(fields)
        };
        if outer.size() <= 48 && self.choices.percent(30) {
            self.container_of(outer)
        } else {
            outer
        }
    }

    /// A constant, with the edges of each range more likely than the rest.
    pub(super) fn literal(&mut self, ty: &Ty) -> String {
        let (open, close) = match *ty {
            Ty::Int(width) => return int_literal(width, self.integer(width)),
            Ty::Float(width) => return float_literal(width, self.float()),
            _ if self.choices.percent(10) => return "zeroinitializer".into(),
            Ty::Vector(..) => ("<", ">"),
            Ty::Array(..) => ("[", "]"),
            _ => ("{ ", " }"),
        };
        let members = ty.members().into_iter().map(|it| format!("{it} {}", self.literal(&it)));
        format!("{open}{}{close}", list(members))
    }

    fn integer(&mut self, width: u32) -> BigInt {
        let power = |exponent| BigInt::from(1) << exponent;
        match self.choices.below(8) {
            0 | 1 => self.choices.below(3).into(),
            2 => self.choices.below(70).into(),
            3 => -BigInt::from(self.choices.between(1, 2)),
            4 => power(width - 1) - self.choices.below(2),
            5 => power(self.choices.below(width)) - self.choices.below(2),
            _ => (0..width.div_ceil(32))
                .fold(BigInt::ZERO, |high, _| (high << 32) + self.choices.below(u32::MAX)),
        }
    }

    fn float(&mut self) -> f64 {
        if self.sometimes(Feature::SpecialFloats, 25) {
            return self.choices.pick(&[
                -0.0,
                f64::NAN,
                f64::INFINITY,
                f64::NEG_INFINITY,
                3e9,
                0.1,
            ]);
        }
        match self.choices.below(3) {
            0 => self.choices.pick(&[0.0, 1.0, -1.0, 2.0, 0.5]),
            _ => (f64::from(self.choices.below(200)) - 100.0) / 8.0,
        }
    }
}
