//! Direct3D's rules for a root signature, alone and against a shader's bindings.

use std::fmt;

use dxilc_spec::{ResourceClass, Stage};

use super::{DescriptorRange, RootPayload, RootSignature, StaticSampler, Visibility};
use crate::{PsvResource, PsvResourceType};

const VALID_ROOT_FLAGS: u32 = 0x8000_0fff;
const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;
const DESCRIPTORS_VOLATILE: u32 = 0x1;
const DATA_STATIC: u32 = 0x8;
const DATA_FLAGS: u32 = 0xe;
const KEEP_BOUNDS_CHECKS: u32 = 0x1_0000;

/// A rule that a root signature breaks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RootSignatureError(String);

type Check = Result<(), RootSignatureError>;

fn require(holds: bool, owner: Owner, problem: &str) -> Check {
    if holds { Ok(()) } else { Err(RootSignatureError(format!("{owner} {problem}"))) }
}

/// The item of a root signature that a message is about.
#[derive(Clone, Copy)]
enum Owner {
    Whole,
    Parameter(usize),
    Range(usize, usize),
    Sampler(usize),
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole => write!(f, "the root signature"),
            Self::Parameter(index) => write!(f, "root parameter {index}"),
            Self::Range(parameter, index) => {
                write!(f, "range {index} of root parameter {parameter}")
            }
            Self::Sampler(index) => write!(f, "static sampler {index}"),
        }
    }
}

/// Registers that a root signature binds.
struct Span {
    class: ResourceClass,
    space: u32,
    first: u32,
    last: u32,
    visibility: Visibility,
    owner: Owner,
}

impl Span {
    fn start(&self) -> (ResourceClass, u32, u32) {
        (self.class, self.space, self.first)
    }

    fn is_seen_by(&self, stage: Visibility) -> bool {
        self.visibility == Visibility::ALL || self.visibility == stage
    }
}

impl RootSignature {
    /// Checks the root signature by itself.
    pub fn check(&self) -> Check {
        self.checked_spans().map(drop)
    }

    /// Checks the root signature, and that it gives a shader of `stage` all of `resources`.
    pub fn check_shader(&self, stage: Stage, resources: &[PsvResource]) -> Check {
        let (visibility, deny_flag) = (1..)
            .zip(Visibility::STAGES)
            .find(|(_, row)| row.0 == stage)
            .map_or((Visibility::ALL, 0), |(code, row)| (Visibility(code), row.1));
        let mut spans = self.checked_spans()?;
        spans.retain(|span| span.is_seen_by(visibility));
        for resource in resources {
            check_binding(&spans, resource)?;
        }
        let allowed = resources.is_empty() || self.flags & deny_flag == 0;
        require(
            allowed,
            Owner::Whole,
            "denies access to this stage, but the shader binds resources",
        )
    }

    /// Everything that is bound, in order of class, space and register.
    fn checked_spans(&self) -> Result<Vec<Span>, RootSignatureError> {
        require(self.flags & !VALID_ROOT_FLAGS == 0, Owner::Whole, "has an unknown flag")?;
        let mut spans = Vec::new();
        let mut bind = |owner, visibility, class, space, first, last| {
            spans.push(Span { class, space, first, last, visibility, owner });
            require(space < FIRST_RESERVED_SPACE, owner, "uses a reserved register space")
        };
        for (index, parameter) in self.parameters.iter().enumerate() {
            let (owner, visibility) = (Owner::Parameter(index), parameter.visibility);
            check_visibility(visibility, owner)?;
            match parameter.payload {
                RootPayload::Constants { register, space, .. } => {
                    bind(owner, visibility, ResourceClass::CBuffer, space, register, register)?;
                }
                RootPayload::Descriptor { class, register, space, flags } => {
                    check_flags(flags, DATA_FLAGS, owner)?;
                    bind(owner, visibility, class, space, register, register)?;
                }
                RootPayload::Table(ref ranges) => {
                    check_table(ranges, index)?;
                    for (slot, range) in ranges.iter().enumerate() {
                        let last = match range.count {
                            u32::MAX => u32::MAX,
                            count => range.register + (count - 1),
                        };
                        let owner = Owner::Range(index, slot);
                        bind(owner, visibility, range.class, range.space, range.register, last)?;
                    }
                }
            }
        }
        for (index, sampler) in self.static_samplers.iter().enumerate() {
            let (owner, class) = (Owner::Sampler(index), ResourceClass::Sampler);
            check_sampler(sampler, owner)?;
            let StaticSampler { visibility, space, register, .. } = *sampler;
            bind(owner, visibility, class, space, register, register)?;
        }
        spans.sort_by_key(Span::start);
        (1..=Visibility::STAGES.len() as u32)
            .try_for_each(|stage| check_overlaps(&spans, Visibility(stage)))?;
        Ok(spans)
    }
}

fn check_overlaps(spans: &[Span], stage: Visibility) -> Check {
    let seen = spans.iter().filter(|span| span.is_seen_by(stage));
    for (a, b) in seen.clone().zip(seen.skip(1)) {
        if (a.class, a.space) == (b.class, b.space) && b.first <= a.last {
            let (letter, register, space) = (b.class.register_letter(), b.first, b.space);
            let problem = format!("overlaps {} at {letter}{register} in space {space}", a.owner);
            return require(false, b.owner, &problem);
        }
    }
    Ok(())
}

fn check_binding(spans: &[Span], resource: &PsvResource) -> Check {
    use PsvResourceType::{SrvTyped, UavStructuredWithCounter, UavTyped};
    let (class, space, first) = (resource.view.class(), resource.space, resource.lower_bound);
    // An unbounded array needs only its first register.
    let last = if resource.upper_bound == u32::MAX { first } else { resource.upper_bound };
    let before = &spans[..spans.partition_point(|span| span.start() <= (class, space, first))];
    let cover = before.last().filter(|s| (s.class, s.space) == (class, space) && last <= s.last);
    let problem = match (cover.map(|span| span.owner), resource.view) {
        (None, _) => "is not fully bound in the root signature",
        (Some(Owner::Parameter(_)), SrvTyped | UavTyped | UavStructuredWithCounter) => {
            "is typed or has a counter, so it needs a descriptor table, not a root descriptor"
        }
        _ => return Ok(()),
    };
    let letter = class.register_letter();
    Err(RootSignatureError(format!("the resource at {letter}{first} in space {space} {problem}")))
}

fn check_visibility(visibility: Visibility, owner: Owner) -> Check {
    require(visibility.0 as usize <= Visibility::STAGES.len(), owner, "has an unknown visibility")
}

fn check_flags(flags: u32, allowed: u32, owner: Owner) -> Check {
    const CONFLICT: u32 = DATA_STATIC | DESCRIPTORS_VOLATILE;
    require(flags & !allowed == 0, owner, "has a flag that it cannot take")?;
    require((flags & DATA_FLAGS).count_ones() <= 1, owner, "has more than one DATA_ flag")?;
    require(flags & CONFLICT != CONFLICT, owner, "has both DATA_STATIC and DESCRIPTORS_VOLATILE")
}

fn check_table(ranges: &[DescriptorRange], parameter: usize) -> Check {
    const END: u64 = 1 << 32;
    let is_sampler = |range: &DescriptorRange| range.class == ResourceClass::Sampler;
    let mut next = 0;
    for (slot, range) in ranges.iter().enumerate() {
        let owner = Owner::Range(parameter, slot);
        let same_heap = is_sampler(range) == is_sampler(&ranges[0]);
        require(same_heap, owner, "mixes samplers with other resources in one table")?;
        require(range.count != 0, owner, "has no descriptors")?;
        let data_flags = if is_sampler(range) { 0 } else { DATA_FLAGS };
        check_flags(range.flags, DESCRIPTORS_VOLATILE | KEEP_BOUNDS_CHECKS | data_flags, owner)?;
        let start = if range.offset == u32::MAX { next } else { range.offset.into() };
        require(start < END, owner, "cannot be appended after an unbounded range")?;
        next = END;
        if range.count != u32::MAX {
            let count = u64::from(range.count);
            next = start + count;
            require(
                u64::from(range.register) + count <= END,
                owner,
                "runs past the last register",
            )?;
            require(next <= END, owner, "runs past the largest table offset")?;
        }
    }
    Ok(())
}

fn check_sampler(sampler: &StaticSampler, owner: Owner) -> Check {
    const REDUCTION: u32 = 0x180;
    const COMPARISON: u32 = 0x80;
    const LINEAR: u32 = 0x15;
    const ANISOTROPIC: u32 = 0x55;
    check_visibility(sampler.visibility, owner)?;
    let filter = sampler.filter & !REDUCTION;
    require(filter & !LINEAR == 0 || filter == ANISOTROPIC, owner, "has an unknown filter")?;
    let known_modes = sampler.address.iter().all(|mode| (1..=5).contains(mode));
    require(known_modes, owner, "has an unknown address mode")?;
    let bias_fits = (-16.0..=15.99).contains(&sampler.mip_lod_bias);
    require(bias_fits, owner, "has a mip LOD bias outside -16 to 15.99")?;
    require(sampler.max_anisotropy <= 16, owner, "has a maximum anisotropy above 16")?;
    let compares = sampler.filter & REDUCTION == COMPARISON;
    let known_comparison = !compares || (1..=8).contains(&sampler.comparison);
    require(known_comparison, owner, "has an unknown comparison function")?;
    require(!sampler.min_lod.is_nan() && !sampler.max_lod.is_nan(), owner, "has a NaN LOD limit")?;
    require(sampler.flags <= 3, owner, "has a flag that it cannot take")
}
