//! An entry point's inputs and outputs as signature elements.
//!
//! Names and order are those of naga's HLSL, so that input layouts made for it still fit, and a
//! vertex shader from either compiler links with a pixel shader from the other.

use dxilc_ir::{Context, Func, Md, Type};
use dxilc_spec::{ComponentType, InterpolationMode, Semantic};
use naga::{
    Binding, BuiltIn, ConservativeDepth, EarlyDepthTest, EntryPoint, Handle, Interpolation,
    Sampling, Scalar, ScalarKind, ShaderStage, TypeInner,
};

use crate::Options;
use crate::types::fixed_length;

/// An argument or result with a binding, or such a member of one.
#[derive(Clone, Copy)]
pub(crate) struct Varying<'m> {
    pub(crate) binding: &'m Binding,
    pub(crate) ty: Handle<naga::Type>,
    /// Which member of its struct it is.
    pub(crate) member: Option<u32>,
}

impl Varying<'_> {
    pub(crate) fn location(&self) -> Option<u32> {
        if let Binding::Location { location, .. } = *self.binding { Some(location) } else { None }
    }

    pub(crate) fn built_in(&self) -> Option<BuiltIn> {
        self.binding.to_built_in()
    }
}

/// The varyings of one argument or result.
pub(crate) fn varyings<'m>(
    module: &'m naga::Module,
    ty: Handle<naga::Type>,
    binding: &'m Option<Binding>,
) -> impl Iterator<Item = Varying<'m>> {
    let members = match &module.types[ty].inner {
        TypeInner::Struct { members, .. } if binding.is_none() => &members[..],
        _ => &[],
    };
    let members = (0..).zip(members).filter_map(|(index, member)| {
        Some(Varying { binding: member.binding.as_ref()?, ty: member.ty, member: Some(index) })
    });
    binding.iter().map(move |binding| Varying { binding, ty, member: None }).chain(members)
}

pub(crate) fn inputs<'m>(
    module: &'m naga::Module,
    function: &'m naga::Function,
) -> impl Iterator<Item = Varying<'m>> {
    function.arguments.iter().flat_map(|argument| varyings(module, argument.ty, &argument.binding))
}

/// One row of a signature. Clip and cull distances take one for each four of their floats.
#[derive(Clone, Copy)]
pub(crate) struct Element<'m> {
    pub(crate) varying: Varying<'m>,
    pub(crate) semantic: Semantic,
    pub(crate) index: u32,
    pub(crate) scalar: Scalar,
    pub(crate) columns: u32,
    interpolation: InterpolationMode,
}

pub(crate) struct Signatures<'m> {
    pub(crate) inputs: Vec<Element<'m>>,
    pub(crate) outputs: Vec<Element<'m>>,
    /// Every output, also those without an element.
    pub(crate) results: Vec<Varying<'m>>,
}

impl<'m> Signatures<'m> {
    pub(crate) fn of(module: &'m naga::Module, entry: &'m EntryPoint, options: &Options) -> Self {
        let is_vertex = entry.stage == ShaderStage::Vertex;
        let mut inputs: Vec<_> = inputs(module, &entry.function).collect();
        let result = entry.function.result.iter();
        let mut results: Vec<_> =
            result.flat_map(|it| varyings(module, it.ty, &it.binding)).collect();

        let locations_first = |it: &Varying| (it.built_in(), it.location());
        let is_offset = |it: &Varying| {
            matches!(it.built_in(), Some(BuiltIn::VertexIndex | BuiltIn::InstanceIndex))
        };
        if !is_vertex || options.special_constants.is_some() && inputs.iter().any(is_offset) {
            inputs.sort_by_key(locations_first);
        }
        if is_vertex {
            results.sort_by_key(locations_first);
            if let Some(read) = &options.fragment_inputs {
                results.retain(|it| it.location().is_none_or(|location| read.contains(&location)));
            }
        }
        let depth = depth_semantic(entry, options);
        let side =
            |is_output| Side { module, is_output, is_interpolated: is_vertex == is_output, depth };
        Self {
            inputs: side(false).elements(&inputs),
            outputs: side(true).elements(&results),
            results,
        }
    }

    /// Whether the position must come out the same in every pipeline.
    pub(crate) fn is_invariant(&self) -> bool {
        self.results.iter().any(|it| it.built_in() == Some(BuiltIn::Position { invariant: true }))
    }

    /// Writes `!dx.semantic.signatures`, leaving the packing to the back end.
    pub(crate) fn record(&self, cx: &mut Context, entry: Func) {
        if self.inputs.is_empty() && self.outputs.is_empty() {
            return;
        }
        let [inputs, outputs] = [&self.inputs, &self.outputs].map(|elements| {
            let nodes: Vec<_> =
                (0..).zip(elements).map(|(id, it)| Some(it.record(cx, id))).collect();
            (!nodes.is_empty()).then(|| cx.metadata.node(&nodes))
        });
        let entry = cx.function_address(entry);
        let entry = cx.md_value(entry);
        let triple = cx.metadata.node(&[Some(entry), inputs, outputs]);
        cx.set_named_metadata("dx.semantic.signatures", vec![triple]);
    }
}

/// What `frag_depth` is written as; nothing if the shader promises to leave the depth as it is.
fn depth_semantic(entry: &EntryPoint, options: &Options) -> Option<Semantic> {
    match entry.early_depth_test {
        Some(EarlyDepthTest::Allow { conservative }) => match conservative {
            ConservativeDepth::Unchanged => None,
            _ if options.multisampled => Some(Semantic::Depth),
            ConservativeDepth::GreaterEqual => Some(Semantic::DepthGreaterEqual),
            ConservativeDepth::LessEqual => Some(Semantic::DepthLessEqual),
        },
        _ => Some(Semantic::Depth),
    }
}

/// The inputs or the outputs of an entry point.
struct Side<'m> {
    module: &'m naga::Module,
    is_output: bool,
    /// Whether the rasterizer lies on this side.
    is_interpolated: bool,
    depth: Option<Semantic>,
}

impl<'m> Side<'m> {
    fn elements(&self, varyings: &[Varying<'m>]) -> Vec<Element<'m>> {
        let mut elements: Vec<Element> = Vec::with_capacity(varyings.len());
        for &varying in varyings {
            let Some((semantic, mut index)) = self.semantic(varying.binding) else { continue };
            if semantic == Semantic::Barycentrics {
                index = elements.iter().filter(|it| it.semantic == semantic).count() as u32;
            }
            let (scalar, count) = self.scalars(varying);
            let interpolation = self.interpolation(varying.binding, scalar);
            elements.extend((0..count.div_ceil(4).min(8)).map(|row| {
                let columns = (count - 4 * row).min(4);
                Element { varying, semantic, index: index + row, scalar, columns, interpolation }
            }));
        }
        elements
    }

    /// The type and number of a varying's scalars; for a per-vertex input, those of one vertex.
    fn scalars(&self, varying: Varying) -> (Scalar, u32) {
        let types = &self.module.types;
        let (inner, repeats) = match types[varying.ty].inner {
            TypeInner::Array { base, size, .. } => (
                &types[base].inner,
                fixed_length(self.module, size).filter(|_| varying.built_in().is_some()),
            ),
            ref inner => (inner, None),
        };
        let (size, scalar) = inner.vector_size_and_scalar().unwrap_or((None, Scalar::F32));
        (scalar, repeats.or(size.map(u32::from)).unwrap_or(1))
    }

    /// The semantic and its index, unless the varying stays out of the signature.
    fn semantic(&self, binding: &Binding) -> Option<(Semantic, u32)> {
        let built_in = match *binding {
            Binding::Location { location, blend_src, .. }
                if self.is_output && !self.is_interpolated =>
            {
                return Some((Semantic::Target, blend_src.unwrap_or(location)));
            }
            Binding::Location { location, .. } => return Some((Semantic::Arbitrary, location)),
            Binding::BuiltIn(built_in) => built_in,
        };
        let semantic = match built_in {
            BuiltIn::Position { .. } => Semantic::Position,
            BuiltIn::ClipDistances => Semantic::ClipDistance,
            BuiltIn::CullDistance => Semantic::CullDistance,
            BuiltIn::VertexIndex => Semantic::VertexId,
            BuiltIn::InstanceIndex => Semantic::InstanceId,
            BuiltIn::FragDepth => self.depth?,
            BuiltIn::FrontFacing => Semantic::IsFrontFace,
            BuiltIn::PrimitiveIndex => Semantic::PrimitiveId,
            BuiltIn::Barycentric { .. } => Semantic::Barycentrics,
            BuiltIn::SampleIndex => Semantic::SampleIndex,
            BuiltIn::SampleMask if self.is_output => Semantic::Coverage,
            _ => return None,
        };
        Some((semantic, 0))
    }

    fn interpolation(&self, binding: &Binding, scalar: Scalar) -> InterpolationMode {
        use InterpolationMode::*;
        // Conservative depth needs the position to be taken at the centroid.
        let is_conservative = self.depth.is_some_and(|it| it != Semantic::Depth);
        match *binding {
            _ if !self.is_interpolated => Undefined,
            _ if scalar.kind != ScalarKind::Float => Constant,
            Binding::BuiltIn(BuiltIn::Position { .. }) if is_conservative => {
                LinearNoperspectiveCentroid
            }
            Binding::BuiltIn(
                BuiltIn::Position { .. } | BuiltIn::Barycentric { perspective: false },
            ) => LinearNoperspective,
            Binding::BuiltIn(_) => Linear,
            Binding::Location { interpolation, sampling, .. } => {
                let [center, centroid, sample] = match interpolation {
                    Some(Interpolation::Flat | Interpolation::PerVertex) => [Constant; 3],
                    Some(Interpolation::Linear) => [
                        LinearNoperspective,
                        LinearNoperspectiveCentroid,
                        LinearNoperspectiveSample,
                    ],
                    Some(Interpolation::Perspective) | None => {
                        [Linear, LinearCentroid, LinearSample]
                    }
                };
                match sampling {
                    Some(Sampling::Centroid) => centroid,
                    Some(Sampling::Sample) => sample,
                    _ => center,
                }
            }
        }
    }
}

impl Element<'_> {
    fn component_type(&self) -> ComponentType {
        match self.scalar {
            Scalar::F16 => ComponentType::F16,
            Scalar::F32 => ComponentType::F32,
            Scalar::F64 => ComponentType::F64,
            Scalar::I16 => ComponentType::I16,
            Scalar::I32 => ComponentType::I32,
            Scalar::I64 => ComponentType::I64,
            Scalar::U16 => ComponentType::U16,
            Scalar::U64 => ComponentType::U64,
            _ => ComponentType::U32,
        }
    }

    fn record(&self, cx: &mut Context, id: u32) -> Md {
        const UNALLOCATED: u32 = u32::MAX;
        let byte = |cx: &mut Context, value: u32| {
            let value = cx.int(Type::I8, value.into());
            cx.md_value(value)
        };
        let name = if self.semantic == Semantic::Arbitrary { "LOC" } else { self.semantic.name() };
        let (index, rows, stream) = (cx.md_i32(self.index), cx.md_i32(1), cx.md_i32(0));
        let no_mask = byte(cx, 0);
        let fields = [
            cx.md_i32(id),
            cx.md_string(name),
            cx.md_i32(self.component_type().code()),
            cx.md_i32(self.semantic.code()),
            cx.metadata.node(&[Some(index)]),
            cx.md_i32(self.interpolation.code()),
            rows,
            byte(cx, self.columns),
            cx.md_i32(UNALLOCATED),
            byte(cx, UNALLOCATED),
            no_mask,
            no_mask,
            stream,
        ];
        cx.metadata.node(&fields.map(Some))
    }
}
