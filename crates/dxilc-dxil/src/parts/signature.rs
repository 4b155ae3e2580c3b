//! ISG1, OSG1 and PSG1.

use dxilc_container::{SignaturePart, SignatureRow};
use dxilc_spec::{ComponentType, Interpretation, Semantic, SignatureKind, SignaturePoint, Stage};

use crate::{Element, Entry, Program};

const LINE_DETAIL_FACTOR: u32 = 15;
const LINE_DENSITY_FACTOR: u32 = 16;

impl Program {
    /// The bytes of the part that holds one of a shader's signatures.
    pub fn signature_part(&self, kind: SignatureKind) -> Vec<u8> {
        self.signature_rows(kind).to_bytes(self.validator_version())
    }

    pub(crate) fn signature_rows(&self, kind: SignatureKind) -> SignaturePart<'_> {
        let mut part = SignaturePart::default();
        let Some(entry) = self.shader() else { return part };
        // The counts in PSV0 are bytes, so no valid signature has more elements.
        for element in entry.signature(kind).elements.iter().take(u8::MAX.into()) {
            let is_arbitrary = element.semantic == Semantic::Arbitrary;
            let name = if is_arbitrary { &element.name } else { element.semantic.name() };
            let is_shared = !is_arbitrary || self.validator_version().at_least(1, 7);
            let known = part.names.iter().position(|&other| is_shared && other == name);
            let name = known.unwrap_or_else(|| {
                part.names.push(name);
                part.names.len() - 1
            });
            let point = SignaturePoint::of(entry.stage, kind, element.semantic);
            let meaning =
                point.and_then(|it| element.semantic.interpretation(it, self.shader_model));
            if meaning.is_none_or(|meaning| meaning == Interpretation::NotInSignature) {
                continue;
            }
            let mut row = self.first_row(entry, kind, element, name);
            for &semantic_index in &element.indices {
                part.rows.push(SignatureRow { semantic_index, ..row });
                row.register = row.register.saturating_add(1);
                if row.system_value == LINE_DENSITY_FACTOR {
                    row.system_value = LINE_DETAIL_FACTOR;
                }
            }
        }
        part.sort();
        part
    }

    fn first_row(
        &self,
        entry: &Entry,
        kind: SignatureKind,
        element: &Element,
        name: usize,
    ) -> SignatureRow {
        let is_input = kind == SignatureKind::Input
            || kind == SignatureKind::PatchOrPrimitive && entry.stage == Stage::Domain;
        let mask = element.register_mask();
        let used = element.usage_mask << element.start.map_or(0, |(_, column)| column.min(4));
        SignatureRow {
            stream: element.stream,
            name,
            semantic_index: 0,
            system_value: system_value(element.semantic, entry.tessellation.domain),
            component_type: self.register_type(element.component_type).into(),
            register: element.start.map_or(u32::MAX, |(row, _)| row),
            mask,
            access_mask: match (self.validator_version().at_least(1, 5), is_input) {
                (true, true) => used,
                (true, false) => !used & 15,
                (false, true) => 0,
                (false, false) => !mask,
            },
            min_precision: match element.component_type {
                _ if self.options.native_low_precision => 0,
                ComponentType::F16 => 1,
                ComponentType::I16 => 4,
                ComponentType::U16 => 5,
                _ => 0,
            },
        }
    }

    /// The `D3D_REGISTER_COMPONENT_TYPE`.
    pub(super) fn register_type(&self, ty: ComponentType) -> u8 {
        use ComponentType::*;
        let ty = if ty == I1 && self.validator_version().at_least(1, 5) { U32 } else { ty };
        let index = [U32, I32, F32, U16, I16, F16, U64, I64, F64].iter().position(|&it| it == ty);
        index.map_or(0, |index| index as u8 + 1)
    }
}

/// The `D3D_NAME`.
fn system_value(semantic: Semantic, domain: u32) -> u32 {
    use Semantic::*;
    match (semantic, domain) {
        (Position, _) => 1,
        (ClipDistance, _) => 2,
        (CullDistance, _) => 3,
        (RenderTargetArrayIndex, _) => 4,
        (ViewportArrayIndex, _) => 5,
        (VertexId, _) => 6,
        (PrimitiveId, _) => 7,
        (InstanceId, _) => 8,
        (IsFrontFace, _) => 9,
        (SampleIndex, _) => 10,
        (TessFactor, 3) => 11,
        (InsideTessFactor, 3) => 12,
        (TessFactor, 2) => 13,
        (InsideTessFactor, 2) => 14,
        (TessFactor, 1) => LINE_DENSITY_FACTOR,
        (Barycentrics, _) => 23,
        (ShadingRate, _) => 24,
        (CullPrimitive, _) => 25,
        (Target, _) => 64,
        (Depth, _) => 65,
        (Coverage, _) => 66,
        (DepthGreaterEqual, _) => 67,
        (DepthLessEqual, _) => 68,
        (StencilRef, _) => 69,
        (InnerCoverage, _) => 70,
        _ => 0,
    }
}
