//! Shader flags, as an entry's metadata holds them, and the device features they ask for.

macro_rules! flags {
    ($($bit:literal $flag:ident $(= $feature_bit:literal)?: $description:literal;)*) => {
        bitflags::bitflags! {
            /// The mask under an entry's property tag 0.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct ShaderFlags: u64 {
                $(#[doc = $description] const $flag = 1 << $bit;)*
            }

            /// The mask in a container's SFI0 part.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct Features: u64 {
                $($(const $flag = 1 << $feature_bit;)?)*
                const MINIMUM_PRECISION = 1 << 4;
                const NATIVE_16_BIT = 1 << 18;
            }
        }

        /// Each flag, the feature that it alone asks for, and its description.
        const TABLE: &[(ShaderFlags, Features, &str)] = &[$((
            ShaderFlags::$flag,
            Features::from_bits_retain(0 $(| 1 << $feature_bit)?),
            $description,
        )),*];
    };
}

// The descriptions are the labels that listings print and that tests of them match.
flags! {
    0 DISABLE_OPTIMIZATIONS: "Disable shader optimizations";
    1 DISABLE_MATH_REFACTORING: "Disable math refactoring";
    2 DOUBLES = 0: "Double-precision floating point";
    3 FORCE_EARLY_DEPTH_STENCIL: "Force early depth-stencil test";
    4 RAW_AND_STRUCTURED_BUFFERS: "Raw and structured buffers";
    5 LOW_PRECISION_PRESENT: "Low-precision data types present";
    6 DOUBLE_EXTENSIONS = 5: "Double-precision extensions for 11.1";
    7 SHADER_EXTENSIONS = 6: "Shader extensions for 11.1";
    8 ALL_RESOURCES_BOUND: "All resources bound for the duration of shader execution";
    9 VIEWPORT_AND_TARGET_ARRAY_INDEX = 13:
        "SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer";
    10 INNER_COVERAGE = 10: "PS Inner Coverage";
    11 STENCIL_REF = 9: "PS Output Stencil Ref";
    12 TILED_RESOURCES = 8: "Tiled resources";
    13 TYPED_UAV_LOAD_ADDITIONAL_FORMATS = 11: "Typed UAV Load Additional Formats";
    14 LEVEL_9_COMPARISON_FILTERING = 7: "Comparison filtering for feature level 9";
    15 MAX_64_UAVS = 3: "64 UAV slots";
    16 UAVS_AT_EVERY_STAGE = 2: "UAVs at every shader stage";
    17 SHADER_MODEL_4_BUFFERS = 1: "Raw and Structured buffers";
    18 ROVS = 12: "Raster Ordered UAVs";
    19 WAVE_OPS = 14: "Wave level operations";
    20 INT64_OPS = 15: "64-Bit integer";
    21 VIEW_ID = 16: "View Instancing";
    22 BARYCENTRICS = 17: "Barycentrics";
    23 NATIVE_LOW_PRECISION: "Enable native low-precision data types";
    24 SHADING_RATE = 19: "Shading Rate";
    25 RAYTRACING_1_1 = 20: "Raytracing tier 1.1 features";
    26 SAMPLER_FEEDBACK = 21: "Sampler feedback";
    27 ATOMIC_INT64_ON_TYPED_RESOURCE = 22: "64-bit Atomics on Typed Resources";
    28 ATOMIC_INT64_ON_GROUPSHARED = 23: "64-bit Atomics on Group Shared";
    29 DERIVATIVES_IN_MESH_AND_AMPLIFICATION = 24: "Derivatives in mesh and amplification shaders";
    30 RESOURCE_HEAP_INDEXING = 25: "Resource descriptor heap indexing";
    31 SAMPLER_HEAP_INDEXING = 26: "Sampler descriptor heap indexing";
    32 ATOMIC_INT64_ON_HEAP_RESOURCE = 28: "64-bit Atomics on Heap Resources";
    33 RESOURCES_MAY_NOT_ALIAS: "Any UAV may not alias any other UAV";
    34 ADVANCED_TEXTURE_OPS = 29: "Advanced Texture Ops";
    35 WRITEABLE_MSAA_TEXTURES = 30: "Writeable MSAA Textures";
    36 RESERVED = 27: "<RESERVED>";
    37 SAMPLE_CMP_GRADIENT_OR_BIAS = 31: "SampleCmp with gradient or bias";
    38 EXTENDED_COMMAND_INFO = 32: "Extended command info";
    39 USES_DERIVATIVES = 40: "Function uses derivatives";
    40 REQUIRES_GROUP = 41: "Function requires visible group";
}

impl ShaderFlags {
    /// The device features that these flags ask for.
    pub fn features(self) -> Features {
        let precision = if !self.contains(Self::LOW_PRECISION_PRESENT) {
            Features::empty()
        } else if self.contains(Self::NATIVE_LOW_PRECISION) {
            Features::NATIVE_16_BIT
        } else {
            Features::MINIMUM_PRECISION
        };
        let rows = TABLE.iter().filter(|row| self.contains(row.0));
        rows.fold(precision, |features, row| features | row.1)
    }

    /// A label for each flag that is no feature by itself, in bit order.
    pub fn descriptions(self) -> impl Iterator<Item = &'static str> {
        TABLE.iter().filter(move |row| self.contains(row.0) && row.1.is_empty()).map(|row| row.2)
    }
}

impl Features {
    /// A label for each feature, in bit order.
    pub fn descriptions(self) -> impl Iterator<Item = &'static str> {
        let features = (0..u64::BITS).map(|bit| Self::from_bits_retain(1 << bit));
        features.filter(move |&feature| self.contains(feature)).filter_map(
            |feature| match feature {
                Self::MINIMUM_PRECISION => Some("Minimum-precision data types"),
                Self::NATIVE_16_BIT => Some("Native low-precision data types"),
                _ => TABLE.iter().find(|row| row.1 == feature).map(|row| row.2),
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn low_precision_is_minimum_unless_native() {
        let (present, native) =
            (ShaderFlags::LOW_PRECISION_PRESENT, ShaderFlags::NATIVE_LOW_PRECISION);
        assert_eq!(present.features().bits(), 0x10);
        assert_eq!((present | native).features().bits(), 0x40000);
        assert_eq!((native | ShaderFlags::WAVE_OPS).features().bits(), 0x4000);
    }
}
