//! Classes, shapes and element types of resources.

coded_enum! {
    /// The kind of register that a resource is bound to.
    ResourceClass { Srv = 0, Uav = 1, CBuffer = 2, Sampler = 3 }
}

impl ResourceClass {
    /// The letter of its registers, as in `register(t0)`.
    pub const fn register_letter(self) -> char {
        match self {
            Self::Srv => 't',
            Self::Uav => 'u',
            Self::CBuffer => 'b',
            Self::Sampler => 's',
        }
    }
}

coded_enum! {
    /// The shape of a resource.
    ResourceKind {
        Invalid = 0,
        Texture1D = 1,
        Texture2D = 2,
        Texture2DMS = 3,
        Texture3D = 4,
        TextureCube = 5,
        Texture1DArray = 6,
        Texture2DArray = 7,
        Texture2DMSArray = 8,
        TextureCubeArray = 9,
        TypedBuffer = 10,
        RawBuffer = 11,
        StructuredBuffer = 12,
        CBuffer = 13,
        Sampler = 14,
        TBuffer = 15,
        RTAccelerationStructure = 16,
        FeedbackTexture2D = 17,
        FeedbackTexture2DArray = 18,
    }
}

impl ResourceKind {
    /// How many coordinates address an element, an array's layer included.
    pub const fn coordinate_count(self) -> usize {
        use ResourceKind::*;
        match self {
            Invalid | CBuffer | Sampler | RTAccelerationStructure => 0,
            Texture1D | TypedBuffer | RawBuffer | TBuffer => 1,
            Texture2D | Texture2DMS | Texture1DArray | StructuredBuffer | FeedbackTexture2D => 2,
            Texture3D
            | TextureCube
            | Texture2DArray
            | Texture2DMSArray
            | FeedbackTexture2DArray => 3,
            TextureCubeArray => 4,
        }
    }

    /// How many texel offsets a load or sample takes.
    pub const fn offset_count(self) -> usize {
        use ResourceKind::*;
        match self {
            TextureCube | TextureCubeArray | TypedBuffer | RawBuffer | StructuredBuffer => 0,
            _ => self.gradient_count(),
        }
    }

    /// How many coordinates have a derivative: all but an array's layer.
    pub const fn gradient_count(self) -> usize {
        self.coordinate_count() - self.is_array() as usize
    }

    /// Whether it is a texture that can be read; feedback textures cannot.
    pub const fn is_texture(self) -> bool {
        Self::Texture1D.code() <= self.code() && self.code() <= Self::TextureCubeArray.code()
    }

    /// Whether its elements have a [`ComponentType`].
    pub const fn is_typed(self) -> bool {
        self.is_texture() || matches!(self, Self::TypedBuffer)
    }

    /// Whether it is a texture with layers.
    pub const fn is_array(self) -> bool {
        use ResourceKind::*;
        matches!(
            self,
            Texture1DArray
                | Texture2DArray
                | Texture2DMSArray
                | TextureCubeArray
                | FeedbackTexture2DArray
        )
    }

    pub const fn is_cube(self) -> bool {
        matches!(self, Self::TextureCube | Self::TextureCubeArray)
    }

    pub const fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMS | Self::Texture2DMSArray)
    }

    pub const fn is_feedback(self) -> bool {
        matches!(self, Self::FeedbackTexture2D | Self::FeedbackTexture2DArray)
    }

    pub const fn is_raw_or_structured(self) -> bool {
        matches!(self, Self::RawBuffer | Self::StructuredBuffer)
    }
}

coded_enum! {
    /// What a sampler does with the texels it fetches.
    SamplerKind { Default = 0, Comparison = 1, Mono = 2 }
}

coded_enum! {
    /// The type of one component of a typed resource, signature element or cbuffer field.
    ComponentType {
        Invalid = 0,
        I1 = 1,
        I16 = 2,
        U16 = 3,
        I32 = 4,
        U32 = 5,
        I64 = 6,
        U64 = 7,
        F16 = 8,
        F32 = 9,
        F64 = 10,
        SNormF16 = 11,
        UNormF16 = 12,
        SNormF32 = 13,
        UNormF32 = 14,
        SNormF64 = 15,
        UNormF64 = 16,
        PackedS8x32 = 17,
        PackedU8x32 = 18,
    }
}

impl ComponentType {
    /// The width of the IR type that holds it.
    pub const fn bits(self) -> u32 {
        use ComponentType::*;
        match self {
            Invalid => 0,
            I1 => 1,
            I16 | U16 | F16 | SNormF16 | UNormF16 => 16,
            I32 | U32 | F32 | SNormF32 | UNormF32 | PackedS8x32 | PackedU8x32 => 32,
            I64 | U64 | F64 | SNormF64 | UNormF64 => 64,
        }
    }

    /// Whether the IR type that holds it is a float.
    pub const fn is_float(self) -> bool {
        Self::F16.code() <= self.code() && self.code() <= Self::UNormF64.code()
    }
}
