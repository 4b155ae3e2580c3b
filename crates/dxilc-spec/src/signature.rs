//! Semantics, interpolation, and what each system value means at each point of the pipeline.

use crate::{ShaderModel, Stage, Version};

coded_enum! {
    /// Which of an entry's three signatures is meant.
    SignatureKind {
        Input = 0,
        Output = 1,
        /// A hull or domain shader's patch constants, or a mesh shader's primitive outputs.
        PatchOrPrimitive = 2,
    }
}

coded_enum! {
    /// A place where values enter or leave a stage. `Cp` is a control point, `Pc` the
    /// patch-constant function.
    SignaturePoint {
        VsIn = 0, VsOut = 1, PcIn = 2, HsIn = 3, HsCpIn = 4, HsCpOut = 5, PcOut = 6, DsIn = 7,
        DsCpIn = 8, DsOut = 9, GsVertexIn = 10, GsIn = 11, GsOut = 12, PsIn = 13, PsOut = 14,
        CsIn = 15, MsIn = 16, MsOut = 17, MsPrimitiveOut = 18, AsIn = 19,
    }
}

impl SignaturePoint {
    /// The point that `element` of a stage's signature stands for, if the stage has that signature.
    pub fn of(stage: Stage, kind: SignatureKind, element: Semantic) -> Option<Self> {
        use SignatureKind::*;
        Some(match (stage, kind) {
            (Stage::Vertex, Input) => Self::VsIn,
            (Stage::Vertex, Output) => Self::VsOut,
            (Stage::Hull, Input) => Self::HsCpIn,
            (Stage::Hull, Output) => Self::HsCpOut,
            (Stage::Hull, PatchOrPrimitive) => Self::PcOut,
            (Stage::Domain, Input) => Self::DsCpIn,
            (Stage::Domain, Output) => Self::DsOut,
            (Stage::Domain, PatchOrPrimitive) => Self::DsIn,
            (Stage::Geometry, Input) if element == Semantic::PrimitiveId => Self::GsIn,
            (Stage::Geometry, Input) => Self::GsVertexIn,
            (Stage::Geometry, Output) => Self::GsOut,
            (Stage::Pixel, Input) => Self::PsIn,
            (Stage::Pixel, Output) => Self::PsOut,
            (Stage::Compute, Input) => Self::CsIn,
            (Stage::Mesh, Input) => Self::MsIn,
            (Stage::Mesh, Output) => Self::MsOut,
            (Stage::Mesh, PatchOrPrimitive) => Self::MsPrimitiveOut,
            (Stage::Amplification, Input) => Self::AsIn,
            _ => return None,
        })
    }

    /// How elements at this point are given rows and columns.
    pub const fn packing(self) -> Packing {
        match self {
            Self::VsIn => Packing::InputAssembler,
            Self::PcOut | Self::DsIn => Packing::PatchConstant,
            Self::PsOut => Packing::Target,
            Self::PcIn | Self::HsIn | Self::GsIn | Self::CsIn | Self::MsIn | Self::AsIn => {
                Packing::None
            }
            _ => Packing::Vertex,
        }
    }
}

/// A scheme for placing a signature's elements in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    None,
    /// Each element starts a new row.
    InputAssembler,
    /// Elements share a row if they are interpolated alike.
    Vertex,
    PatchConstant,
    /// The row is the semantic index.
    Target,
}

/// How a semantic is treated at a [`SignaturePoint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpretation {
    /// Ordinary data, even if its name is a system value's.
    Arbitrary,
    SystemValue,
    /// Supplied by the hardware, and packed after everything else in its row.
    Generated,
    /// Read by an op of its own, and absent from the signature.
    NotInSignature,
    /// In the signature, without a register.
    NotPacked,
    Target,
    TessFactor,
    /// Read by an op of its own, yet listed in the signature without a register.
    Shadow,
    ClipCull,
}

impl Interpretation {
    /// Whether the element gets a register.
    pub const fn is_packed(self) -> bool {
        !matches!(self, Self::NotInSignature | Self::NotPacked | Self::Shadow)
    }
}

macro_rules! semantics {
    ($($code:literal $semantic:ident $name:literal:
       $($interpretation:ident($($point:ident)*) $($minor:literal)?),*;)*) => {
        coded_enum! {
            /// A system value, or `Arbitrary` for a name that the user chose.
            Semantic { $($semantic = $code),* }
        }

        impl Semantic {
            /// The name in HLSL; empty for `Arbitrary`.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$semantic => $name,)* }
            }

            /// What it means at `point`, or `None` if it is not allowed there.
            pub fn interpretation(
                self,
                point: SignaturePoint,
                model: ShaderModel,
            ) -> Option<Interpretation> {
                let (interpretation, minor) = match (self, point) {
                    $($((Self::$semantic, $(SignaturePoint::$point)|*) => {
                        (Interpretation::$interpretation, 0 $(+ $minor)?)
                    })*)*
                    _ => return None,
                };
                (model >= Version::new(6, minor)).then_some(interpretation)
            }
        }
    };
}

// A number after a list of points is the `x` of the first shader model 6.`x` that allows them.
semantics! {
    0 Arbitrary "": Arbitrary(VsIn VsOut HsCpIn HsCpOut PcOut DsIn DsCpIn DsOut GsVertexIn GsOut
        PsIn MsOut MsPrimitiveOut);
    1 VertexId "SV_VertexID": SystemValue(VsIn);
    2 InstanceId "SV_InstanceID": SystemValue(VsIn), Arbitrary(VsOut HsCpIn HsCpOut DsCpIn DsOut
        GsVertexIn GsOut PsIn);
    3 Position "SV_Position": Arbitrary(VsIn PcOut DsIn), SystemValue(VsOut HsCpIn HsCpOut DsCpIn
        DsOut GsVertexIn GsOut PsIn MsOut);
    4 RenderTargetArrayIndex "SV_RenderTargetArrayIndex": Arbitrary(VsIn PcOut DsIn),
        SystemValue(VsOut HsCpIn HsCpOut DsCpIn DsOut GsVertexIn GsOut PsIn MsPrimitiveOut);
    5 ViewportArrayIndex "SV_ViewportArrayIndex": Arbitrary(VsIn PcOut DsIn), SystemValue(VsOut
        HsCpIn HsCpOut DsCpIn DsOut GsVertexIn GsOut PsIn MsPrimitiveOut);
    6 ClipDistance "SV_ClipDistance": Arbitrary(VsIn PcOut DsIn), ClipCull(VsOut HsCpIn HsCpOut
        DsCpIn DsOut GsVertexIn GsOut PsIn MsOut);
    7 CullDistance "SV_CullDistance": Arbitrary(VsIn PcOut DsIn), ClipCull(VsOut HsCpIn HsCpOut
        DsCpIn DsOut GsVertexIn GsOut PsIn MsOut);
    8 OutputControlPointId "SV_OutputControlPointID": NotInSignature(HsIn);
    9 DomainLocation "SV_DomainLocation": NotInSignature(DsIn);
    10 PrimitiveId "SV_PrimitiveID": NotInSignature(PcIn HsIn DsIn), Shadow(GsIn), Generated(GsOut
        PsIn), SystemValue(MsPrimitiveOut);
    11 GsInstanceId "SV_GSInstanceID": NotInSignature(GsIn);
    12 SampleIndex "SV_SampleIndex": Shadow(PsIn);
    13 IsFrontFace "SV_IsFrontFace": Generated(GsOut PsIn);
    14 Coverage "SV_Coverage": NotInSignature(PsIn), NotPacked(PsOut);
    15 InnerCoverage "SV_InnerCoverage": NotInSignature(PsIn);
    16 Target "SV_Target": Target(PsOut);
    17 Depth "SV_Depth": NotPacked(PsOut);
    18 DepthLessEqual "SV_DepthLessEqual": NotPacked(PsOut);
    19 DepthGreaterEqual "SV_DepthGreaterEqual": NotPacked(PsOut);
    20 StencilRef "SV_StencilRef": NotPacked(PsOut);
    21 DispatchThreadId "SV_DispatchThreadID": NotInSignature(CsIn MsIn AsIn);
    22 GroupId "SV_GroupID": NotInSignature(CsIn MsIn AsIn);
    23 GroupIndex "SV_GroupIndex": NotInSignature(CsIn MsIn AsIn);
    24 GroupThreadId "SV_GroupThreadID": NotInSignature(CsIn MsIn AsIn);
    25 TessFactor "SV_TessFactor": TessFactor(PcOut DsIn);
    26 InsideTessFactor "SV_InsideTessFactor": TessFactor(PcOut DsIn);
    27 ViewId "SV_ViewID": NotInSignature(VsIn PcIn HsIn DsIn GsIn PsIn) 1, NotInSignature(MsIn);
    28 Barycentrics "SV_Barycentrics": NotPacked(PsIn) 1;
    29 ShadingRate "SV_ShadingRate": SystemValue(VsOut HsCpIn HsCpOut DsCpIn DsOut GsVertexIn GsOut
        PsIn) 4, SystemValue(MsPrimitiveOut);
    30 CullPrimitive "SV_CullPrimitive": NotInSignature(PsIn), NotPacked(MsPrimitiveOut);
    31 StartVertexLocation "SV_StartVertexLocation": NotInSignature(VsIn) 8;
    32 StartInstanceLocation "SV_StartInstanceLocation": NotInSignature(VsIn) 8;
}

impl Semantic {
    /// The semantic with this name, in any case and without an index. `None` is for a name that
    /// starts with `SV_` but is no system value.
    pub fn from_name(name: &str) -> Option<Self> {
        if !name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_")) {
            return Some(Self::Arbitrary);
        }
        Self::ALL.iter().copied().find(|semantic| semantic.name().eq_ignore_ascii_case(name))
    }
}

coded_enum! {
    /// How the rasterizer interpolates an element.
    InterpolationMode {
        Undefined = 0,
        Constant = 1,
        Linear = 2,
        LinearCentroid = 3,
        LinearNoperspective = 4,
        LinearNoperspectiveCentroid = 5,
        LinearSample = 6,
        LinearNoperspectiveSample = 7,
    }
}

impl InterpolationMode {
    /// Whether it makes the pixel shader run once for each sample.
    pub const fn is_per_sample(self) -> bool {
        matches!(self, Self::LinearSample | Self::LinearNoperspectiveSample)
    }
}
