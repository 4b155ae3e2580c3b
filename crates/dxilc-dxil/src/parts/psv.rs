//! PSV0.

use dxilc_container::{Psv, PsvElement, PsvResource, PsvResourceType};
use dxilc_ir::{Layouts, Module};
use dxilc_spec::{
    GROUPSHARED_SPACE, ResourceClass, ResourceKind, Semantic, ShaderFlags, Stage, Stages,
};

use crate::{Element, Entry, Program, ResourceType, Signature};

impl Program {
    /// The contents of a shader's PSV0 part. Its tables come from [`Self::dependencies`].
    pub fn psv(&self, module: &Module) -> Psv<'_> {
        let layout = Psv::layout_for(self.validator_version());
        let mut psv = Psv { layout, resources: self.psv_resources(), ..Psv::default() };
        let Some(entry) = self.shader() else { return psv };
        psv.stage_info = stage_info(module, entry);
        psv.wave_lanes = match entry.wave_size.filter(|size| size.min != 0) {
            Some(size) if entry.stage == Stage::Compute => [size.min, size.max.max(size.min)],
            _ => [0, u32::MAX],
        };
        if layout >= 1 {
            self.add_signatures(&mut psv, entry);
        }
        if layout >= 2 && Stages::THREAD_GROUPS.has(entry.stage) {
            psv.num_threads = entry.num_threads;
        }
        if layout >= 3 {
            psv.entry_name = &entry.name;
        }
        psv
    }

    /// The bound ranges, as PSV0 lists them and as root signatures are checked against.
    pub(crate) fn psv_resources(&self) -> Vec<PsvResource> {
        let is_extended = Psv::layout_for(self.validator_version()) >= 2;
        let resources = self.resources.iter().map(|resource| PsvResource {
            view: view(&resource.ty),
            space: resource.binding.space,
            lower_bound: resource.binding.lower_bound,
            upper_bound: resource.binding.upper_bound(),
            kind: if is_extended { resource.ty.kind.code() } else { 0 },
            flags: (is_extended && resource.has_64_bit_atomics).into(),
        });
        resources.collect()
    }

    fn add_signatures<'a>(&self, psv: &mut Psv<'a>, entry: &'a Entry) {
        let [inputs, outputs, third] = &entry.signatures;
        let third_rows = third.rows(0) as u8;
        psv.stage = entry.stage.code() as u8;
        psv.uses_view_id = self.flags.contains(ShaderFlags::VIEW_ID);
        psv.stage_extra = match entry.stage {
            Stage::Geometry => entry.geometry.max_vertices as u16,
            Stage::Hull | Stage::Domain => third_rows.into(),
            Stage::Mesh => u16::from_le_bytes([third_rows, entry.mesh.topology as u8]),
            _ => 0,
        };
        psv.input_rows = inputs.rows(0) as u8;
        psv.output_rows = [0, 1, 2, 3].map(|stream| outputs.rows(stream) as u8);
        psv.elements = entry.signatures.each_ref().map(|signature| {
            signature.elements.iter().take(u8::MAX.into()).map(|it| self.psv_element(it)).collect()
        });
        psv.dependencies = self.psv_dependencies(psv, entry.stage, third_rows);
    }

    fn psv_element<'a>(&self, element: &'a Element) -> PsvElement<'a> {
        PsvElement {
            name: if element.semantic == Semantic::Arbitrary { &element.name } else { "" },
            indices: element.indices.iter().take(u8::MAX.into()).copied().collect(),
            start: element.start.map(|(row, column)| (row as u8, column & 3)),
            columns: element.columns,
            semantic: element.semantic as u8,
            component_type: self.register_type(element.component_type),
            interpolation: element.interpolation as u8,
            dynamic_index_mask: element.dynamic_index_mask,
            stream: element.stream as u8,
        }
    }

    /// Rearranges `dx.viewIdState`: all masks of the view come first, and tables count whole rows.
    fn psv_dependencies(&self, psv: &Psv, stage: Stage, third_rows: u8) -> Vec<u32> {
        let (mut view_masks, mut tables) = (Vec::new(), Vec::new());
        let streams = if stage == Stage::Geometry { 4 } else { 1 };
        let mut rows: Vec<_> =
            psv.output_rows[..streams].iter().map(|&it| (psv.input_rows, it)).collect();
        match stage {
            Stage::Hull | Stage::Mesh => rows.push((psv.input_rows, third_rows)),
            Stage::Domain => rows.push((third_rows, psv.output_rows[0])),
            _ => {}
        }
        let mut stated = self.dependency_tables();
        for (index, (input_rows, output_rows)) in rows.into_iter().enumerate() {
            let table = stated.next().unwrap_or_default();
            let words = usize::from(output_rows).div_ceil(8);
            let copy = |into: &mut Vec<u32>, from: &[u32], len| {
                into.extend(from.iter().copied().chain(std::iter::repeat(0)).take(len));
            };
            if psv.uses_view_id && !(stage == Stage::Domain && index == 1) {
                copy(&mut view_masks, table.view_mask, words);
            }
            copy(&mut tables, table.masks, 4 * usize::from(input_rows) * words);
        }
        view_masks.append(&mut tables);
        view_masks
    }
}

fn view(ty: &ResourceType) -> PsvResourceType {
    use PsvResourceType::*;
    match (ty.kind, ty.class == ResourceClass::Uav) {
        (ResourceKind::Sampler, _) => Sampler,
        (ResourceKind::CBuffer, _) => Cbv,
        (ResourceKind::StructuredBuffer, true) if ty.has_counter => UavStructuredWithCounter,
        (ResourceKind::StructuredBuffer, true) => UavStructured,
        (ResourceKind::StructuredBuffer, false) => SrvStructured,
        (ResourceKind::RawBuffer, true) => UavRaw,
        (ResourceKind::RawBuffer | ResourceKind::RTAccelerationStructure, _) => SrvRaw,
        (_, true) => UavTyped,
        (_, false) => SrvTyped,
    }
}

fn stage_info(module: &Module, entry: &Entry) -> [u32; 4] {
    let [inputs, outputs, _] = &entry.signatures;
    let (geometry, patch, mesh) = (entry.geometry, entry.tessellation, entry.mesh);
    let has_position = outputs.has(Semantic::Position).into();
    match entry.stage {
        Stage::Vertex => [has_position, 0, 0, 0],
        Stage::Hull => [
            patch.input_control_points,
            patch.output_control_points,
            patch.domain,
            patch.output_primitive,
        ],
        Stage::Domain => [patch.input_control_points, has_position, patch.domain, 0],
        Stage::Geometry => [
            geometry.input_primitive,
            geometry.topology,
            (geometry.streams & 15).max(1),
            has_position,
        ],
        Stage::Pixel => {
            [u32::from(outputs.has_depth()) | u32::from(inputs.is_per_sample()) << 8, 0, 0, 0]
        }
        Stage::Mesh => {
            let limits = mesh.max_vertices & 0xffff | mesh.max_primitives << 16;
            [groupshared_bytes(module), 0, entry.payload_size, limits]
        }
        Stage::Amplification => [entry.payload_size, 0, 0, 0],
        _ => [0; 4],
    }
}

impl Signature {
    fn has_depth(&self) -> bool {
        let depths = [Semantic::Depth, Semantic::DepthLessEqual, Semantic::DepthGreaterEqual];
        depths.into_iter().any(|depth| self.has(depth))
    }

    fn is_per_sample(&self) -> bool {
        self.has(Semantic::SampleIndex)
            || self.elements.iter().any(|element| element.interpolation.is_per_sample())
    }
}

fn groupshared_bytes(module: &Module) -> u32 {
    let mut layouts = Layouts::new(&module.cx);
    let shared =
        module.cx.globals.values().filter(|it| it.space == GROUPSHARED_SPACE && !it.removed);
    shared.fold(0, |total, global| total.wrapping_add(layouts.size(&module.cx, global.ty)))
}
