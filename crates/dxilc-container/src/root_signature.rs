//! The RTS0 part: a serialized root signature, versions 1.0 to 1.2.

mod check;

use dxilc_spec::{ResourceClass, Stage};

pub use check::RootSignatureError;

use crate::Error;
use crate::bytes::{Put, Reader};

const HEADER_SIZE: u32 = 24;
const PARAMETER_SIZE: u32 = 12;
const SMALLEST_RANGE_SIZE: usize = 20;

/// The layout of a root signature. The discriminant is the number that it stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RootSignatureVersion {
    V1_0 = 1,
    /// Adds flags to descriptors and ranges.
    V1_1,
    /// Adds flags to static samplers.
    V1_2,
}

impl RootSignatureVersion {
    pub fn from_code(code: u32) -> Option<Self> {
        [Self::V1_0, Self::V1_1, Self::V1_2].into_iter().find(|&version| version as u32 == code)
    }
}

/// The stages that see a parameter: a `D3D12_SHADER_VISIBILITY`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visibility(pub u32);

impl Visibility {
    pub const ALL: Self = Self(0);

    /// Each single stage, in order of its code from 1, and the root flag that denies it access.
    const STAGES: [(Stage, u32); 7] = [
        (Stage::Vertex, 0x2),
        (Stage::Hull, 0x4),
        (Stage::Domain, 0x8),
        (Stage::Geometry, 0x10),
        (Stage::Pixel, 0x20),
        (Stage::Amplification, 0x100),
        (Stage::Mesh, 0x200),
    ];
}

/// The registers and constants that a pipeline offers its shaders. Flags and codes are Direct3D's.
#[derive(Clone, Debug, PartialEq)]
pub struct RootSignature {
    pub version: RootSignatureVersion,
    pub flags: u32,
    pub parameters: Vec<RootParameter>,
    pub static_samplers: Vec<StaticSampler>,
}

/// One slot of a root signature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RootParameter {
    pub visibility: Visibility,
    pub payload: RootPayload,
}

/// What a slot holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RootPayload {
    Table(Vec<DescriptorRange>),
    Constants {
        register: u32,
        space: u32,
        count: u32,
    },
    /// One buffer; `class` is never `Sampler`.
    Descriptor {
        class: ResourceClass,
        register: u32,
        space: u32,
        flags: u32,
    },
}

/// Consecutive registers in a descriptor table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DescriptorRange {
    pub class: ResourceClass,
    /// `u32::MAX` if unbounded.
    pub count: u32,
    pub register: u32,
    pub space: u32,
    pub flags: u32,
    /// The position in the table; `u32::MAX` follows the range before.
    pub offset: u32,
}

/// A sampler whose state is part of the root signature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StaticSampler {
    pub filter: u32,
    pub address: [u32; 3],
    pub mip_lod_bias: f32,
    pub max_anisotropy: u32,
    pub comparison: u32,
    pub border_color: u32,
    pub min_lod: f32,
    pub max_lod: f32,
    pub register: u32,
    pub space: u32,
    pub visibility: Visibility,
    pub flags: u32,
}

impl StaticSampler {
    /// A sampler from its fields in serialized order, with floats as their bits.
    pub fn from_words(words: [u32; 13], flags: u32) -> Self {
        let [filter, u, v, w, bias, max_anisotropy, comparison, border_color, rest @ ..] = words;
        let [min_lod, max_lod, register, space, visibility] = rest;
        Self {
            filter,
            address: [u, v, w],
            mip_lod_bias: f32::from_bits(bias),
            max_anisotropy,
            comparison,
            border_color,
            min_lod: f32::from_bits(min_lod),
            max_lod: f32::from_bits(max_lod),
            register,
            space,
            visibility: Visibility(visibility),
            flags,
        }
    }
}

/// The class of a root descriptor for each parameter type from 2.
const DESCRIPTOR_CLASSES: [ResourceClass; 3] =
    [ResourceClass::CBuffer, ResourceClass::Srv, ResourceClass::Uav];

impl RootSignature {
    pub fn to_bytes(&self) -> Vec<u8> {
        let put_flags = |out: &mut Vec<u8>, since, flags| {
            if self.version >= since {
                out.put(&[flags]);
            }
        };
        let mut out = Vec::new();
        let (parameters, samplers) = (self.parameters.len(), self.static_samplers.len());
        out.put(&[self.version as u32, parameters as u32, HEADER_SIZE, samplers as u32, 0]);
        out.put(&[self.flags]);
        for parameter in &self.parameters {
            let kind = match parameter.payload {
                RootPayload::Table(_) => 0,
                RootPayload::Constants { .. } => 1,
                RootPayload::Descriptor { class, .. } => {
                    2 + DESCRIPTOR_CLASSES.iter().take_while(|&&other| other != class).count()
                }
            };
            out.put(&[kind as u32, parameter.visibility.0, 0]);
        }
        for (index, parameter) in (0..).zip(&self.parameters) {
            out.point_here(HEADER_SIZE + PARAMETER_SIZE * index + 8);
            match parameter.payload {
                RootPayload::Table(ref ranges) => {
                    out.put(&[ranges.len() as u32, out.offset() + 8]);
                    for range in ranges {
                        out.put(&[range.class.code(), range.count, range.register, range.space]);
                        put_flags(&mut out, RootSignatureVersion::V1_1, range.flags);
                        out.put(&[range.offset]);
                    }
                }
                RootPayload::Constants { register, space, count } => {
                    out.put(&[register, space, count]);
                }
                RootPayload::Descriptor { register, space, flags, .. } => {
                    out.put(&[register, space]);
                    put_flags(&mut out, RootSignatureVersion::V1_1, flags);
                }
            }
        }
        out.point_here(16);
        for sampler in &self.static_samplers {
            out.put(&[sampler.filter]);
            out.put(&sampler.address);
            out.put(&[sampler.mip_lod_bias.to_bits(), sampler.max_anisotropy, sampler.comparison]);
            out.put(&[sampler.border_color, sampler.min_lod.to_bits(), sampler.max_lod.to_bits()]);
            out.put(&[sampler.register, sampler.space, sampler.visibility.0]);
            put_flags(&mut out, RootSignatureVersion::V1_2, sampler.flags);
        }
        out
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let mut part = Reader::new("root signature", bytes);
        let [version, parameter_count, parameters_at, sampler_count, samplers_at, flags] =
            part.words()?;
        let version = RootSignatureVersion::from_code(version).ok_or(part.invalid("version"))?;
        let read_flags =
            |from: &mut Reader<'_>, since| if version >= since { from.word() } else { Ok(0) };
        let read_range = |from: &mut Reader<'_>| {
            let [class, count, register, space] = from.words()?;
            let class = ResourceClass::from_code(class).ok_or(from.invalid("range type"))?;
            let flags = read_flags(from, RootSignatureVersion::V1_1)?;
            Ok(DescriptorRange { class, count, register, space, flags, offset: from.word()? })
        };
        // Tables that share their ranges could make a small part stand for a huge signature.
        let mut ranges_left = bytes.len() / SMALLEST_RANGE_SIZE;
        let parameters = part.at(parameters_at)?.list(parameter_count, |header| {
            let [kind, visibility, payload_at] = header.words()?;
            let mut from = part.at(payload_at)?;
            let [first, second] = from.words()?;
            let payload = match kind {
                0 => {
                    let left = ranges_left.checked_sub(first as usize);
                    ranges_left = left.ok_or(part.invalid("range count"))?;
                    RootPayload::Table(part.at(second)?.list(first, read_range)?)
                }
                1 => RootPayload::Constants { register: first, space: second, count: from.word()? },
                _ => RootPayload::Descriptor {
                    class: *DESCRIPTOR_CLASSES
                        .get(kind as usize - 2)
                        .ok_or(part.invalid("parameter type"))?,
                    register: first,
                    space: second,
                    flags: read_flags(&mut from, RootSignatureVersion::V1_1)?,
                },
            };
            Ok(RootParameter { visibility: Visibility(visibility), payload })
        })?;
        let static_samplers = part.at(samplers_at)?.list(sampler_count, |from| {
            let words = from.words()?;
            Ok(StaticSampler::from_words(words, read_flags(from, RootSignatureVersion::V1_2)?))
        })?;
        Ok(Self { version, flags, parameters, static_samplers })
    }
}
