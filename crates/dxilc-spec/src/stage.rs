//! Shader stages, and sets of them.

use std::fmt;

use crate::{ShaderModel, Version};

macro_rules! stages {
    ($($code:literal $stage:ident $set:ident: $name:literal, $prefix:expr, $minor:literal;)*) => {
        coded_enum! {
            /// What a module or an entry point is compiled as.
            Stage { $($stage = $code),* }
        }

        impl Stage {
            /// The name in a target triple and in the `hlsl.shader` attribute.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$stage => $name,)* }
            }

            /// The start of a profile, as `cs` in `cs_6_0`. Stages that exist only inside a
            /// library have none.
            pub const fn profile_prefix(self) -> Option<&'static str> {
                match self { $(Self::$stage => $prefix,)* }
            }

            /// The first shader model with this stage.
            pub const fn since(self) -> ShaderModel {
                match self { $(Self::$stage => Version::new(6, $minor),)* }
            }
        }

        bitflags::bitflags! {
            /// A set of stages, with bit `n` for the stage whose code is `n`.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct Stages: u16 {
                $(const $set = 1 << $code;)*
            }
        }
    };
}

stages! {
    0 Pixel PIXEL: "pixel", Some("ps"), 0;
    1 Vertex VERTEX: "vertex", Some("vs"), 0;
    2 Geometry GEOMETRY: "geometry", Some("gs"), 0;
    3 Hull HULL: "hull", Some("hs"), 0;
    4 Domain DOMAIN: "domain", Some("ds"), 0;
    5 Compute COMPUTE: "compute", Some("cs"), 0;
    6 Library LIBRARY: "library", Some("lib"), 3;
    7 RayGeneration RAY_GENERATION: "raygeneration", None, 3;
    8 Intersection INTERSECTION: "intersection", None, 3;
    9 AnyHit ANY_HIT: "anyhit", None, 3;
    10 ClosestHit CLOSEST_HIT: "closesthit", None, 3;
    11 Miss MISS: "miss", None, 3;
    12 Callable CALLABLE: "callable", None, 3;
    13 Mesh MESH: "mesh", Some("ms"), 5;
    14 Amplification AMPLIFICATION: "amplification", Some("as"), 5;
    15 Node NODE: "node", None, 8;
}

impl Stage {
    /// The inverse of [`Stage::name`].
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|stage| stage.name() == name)
    }

    /// The inverse of [`Stage::profile_prefix`].
    pub fn from_profile_prefix(prefix: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|stage| stage.profile_prefix() == Some(prefix))
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Stages {
    pub const ANY: Self = Self::all();
    /// The stages that run in thread groups.
    pub const THREAD_GROUPS: Self =
        Self::COMPUTE.union(Self::MESH).union(Self::AMPLIFICATION).union(Self::NODE);
    /// The stages whose lanes form quads.
    pub(crate) const QUADS: Self = Self::THREAD_GROUPS.union(Self::PIXEL);
    pub const TESSELLATION: Self = Self::HULL.union(Self::DOMAIN);
    /// The stages that see a whole input primitive.
    pub const PRIMITIVES: Self = Self::TESSELLATION.union(Self::GEOMETRY);
    /// The stages that have signatures.
    pub const GRAPHICS: Self =
        Self::PRIMITIVES.union(Self::VERTEX).union(Self::PIXEL).union(Self::MESH);
    /// The stages that run for a candidate or committed hit.
    pub(crate) const HIT: Self = Self::INTERSECTION.union(Self::ANY_HIT).union(Self::CLOSEST_HIT);
    pub(crate) const HIT_OR_MISS: Self = Self::HIT.union(Self::MISS);
    /// The stages that may trace a ray.
    pub(crate) const TRACING: Self =
        Self::RAY_GENERATION.union(Self::CLOSEST_HIT).union(Self::MISS);
    /// The stages that may call a callable shader.
    pub(crate) const CALLING: Self = Self::TRACING.union(Self::CALLABLE);
    pub const RAY_TRACING: Self = Self::HIT.union(Self::CALLING);

    /// The set of one stage.
    pub const fn of(stage: Stage) -> Self {
        Self::from_bits_retain(1 << stage.code())
    }

    /// Whether `stage` is in the set.
    pub const fn has(self, stage: Stage) -> bool {
        self.contains(Self::of(stage))
    }
}
