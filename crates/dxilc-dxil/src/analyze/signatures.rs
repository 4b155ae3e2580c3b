//! Reads `dx.semantic.signatures`, and completes its elements as DXC would.

use dxilc_ir::{Context, Result};
use dxilc_spec::{
    ComponentType, InterpolationMode, Interpretation, Packing, Semantic, SignatureKind,
    SignaturePoint,
};

use super::EntryIndices;
use crate::metadata::Fields;
use crate::{Element, Entry, Program, pack};

/// Why an entry that reads inputs or writes outputs, yet has no signatures, is refused.
pub(crate) const NO_SIGNATURES: &str = "uses inputs or outputs, but `dx.semantic.signatures` does \
    not describe them: clang 21 to 23 record no semantics, so no signature can be built";

impl Program {
    pub(super) fn read_semantic_signatures(
        &mut self,
        cx: &Context,
        at: &EntryIndices,
    ) -> Result<()> {
        for record in Fields::all(cx, "dx.semantic.signatures") {
            let Some(index) = record.exactly(3)?.function(0)?.and_then(|func| at[func]) else {
                continue;
            };
            for kind in [SignatureKind::Input, SignatureKind::Output] {
                let mut elements = record.list(1 + kind as usize)?.map_nodes(0, element)?;
                let entry = &self.entries[index];
                self.complete(entry, kind, &mut elements).map_err(|why| entry.error(cx, why))?;
                self.entries[index].signatures[kind as usize].elements = elements;
            }
        }
        Ok(())
    }

    pub(super) fn check_signatures_recorded(&self, cx: &Context, entry: &Entry) -> Result<()> {
        let is_access = |name: &str| {
            name.starts_with("llvm.dx.load.input") || name.starts_with("llvm.dx.store.output")
        };
        if !self.is_library()
            && cx.named_metadata("dx.semantic.signatures").is_empty()
            && cx.functions.keys().any(|func| is_access(cx.function_name(func)))
        {
            return Err(entry.error(cx, NO_SIGNATURES));
        }
        Ok(())
    }

    /// Checks the elements of one signature, fills in their defaults and gives them registers.
    fn complete(
        &self,
        entry: &Entry,
        kind: SignatureKind,
        elements: &mut [Element],
    ) -> Result<(), String> {
        let role = if kind == SignatureKind::Input { "input" } else { "output" };
        let mut packed = Vec::with_capacity(elements.len());
        let mut packing = Packing::None;
        for (id, element) in (0..).zip(elements) {
            let meaning = Semantic::from_name(&element.name).and_then(|semantic| {
                let point = SignaturePoint::of(entry.stage, kind, semantic)?;
                Some((semantic, point, semantic.interpretation(point, self.shader_model)?))
            });
            let Some((semantic, point, interpretation)) = meaning else {
                let (name, stage, model) = (&element.name, entry.stage, self.shader_model);
                return Err(format!(
                    "cannot have the {role} `{name}` as a {stage} shader of model {model}"
                ));
            };
            if element.id != id {
                return Err(format!("gives its {role} number {id} the id {}", element.id));
            }
            element.normalize(semantic, point, interpretation);
            match interpretation.is_packed() {
                true => packed.push((element, interpretation)),
                false => element.start = None,
            }
            packing = point.packing();
        }
        if packed.iter().all(|(element, _)| element.start.is_some()) {
            return Ok(());
        }
        pack::place_all(&mut packed, packing, self.options.native_low_precision)
            .map_err(|name| format!("has no register left for its {role} `{name}`"))
    }
}

fn element(fields: Fields) -> Result<Element> {
    let element = Element { stream: fields.int(12)?, ..Element::from_fields(fields.exactly(13)?)? };
    let Element { name, rows, columns, start, .. } = &element;
    let (row, column) = start.unwrap_or_default();
    let fault = if !(1..=4).contains(columns) || *rows == 0 {
        "must have at least one row, and 1 to 4 columns"
    } else if *rows as usize != element.indices.len() {
        "needs one semantic index for each row"
    } else if row.saturating_add(*rows) > pack::ROWS || column.saturating_add(*columns) > 4 {
        "lies outside the 32 registers of a signature"
    } else if name.contains('\0') {
        "has a zero byte in its name, where a signature would end it"
    } else if name.ends_with(|last: char| last.is_ascii_digit()) {
        "must give its number as a semantic index, and not in its name"
    } else if element.stream != 0 {
        "has a stream, which only a geometry shader's outputs can"
    } else {
        return Ok(element);
    };
    Err(fields.malformed(format_args!("the element `{name}` {fault}")))
}

impl Element {
    fn normalize(&mut self, semantic: Semantic, point: SignaturePoint, meaning: Interpretation) {
        use InterpolationMode::*;
        self.semantic = Semantic::Arbitrary;
        if meaning != Interpretation::Arbitrary {
            self.semantic = semantic;
            semantic.name().clone_into(&mut self.name);
        }
        if self.component_type == ComponentType::I1 {
            self.component_type = ComponentType::U32;
        }
        let is_smooth = self.component_type.is_float() && self.component_type.bits() <= 32;
        let is_position = self.semantic == Semantic::Position;
        self.interpolation = match self.interpolation {
            _ if point.packing() != Packing::Vertex => Undefined,
            Undefined | Linear if is_position => LinearNoperspective,
            LinearCentroid if is_position => LinearNoperspectiveCentroid,
            LinearSample if is_position => LinearNoperspectiveSample,
            Undefined if is_smooth => Linear,
            Undefined => Constant,
            stated => stated,
        };
    }
}
