//! Writes a [`Program`] as DXIL's named metadata, for the stages that LLVM IR can describe.

use dxilc_ir::{Context, Md, Type};
use dxilc_spec::{ResourceClass, ResourceKind, ShaderFlags, Stage, Version};

use super::carried::write_bytes;
use super::{NodeBuilder, element_tag, resource_tag, tag};
use crate::{Element, Entry, Program, Resource};

impl Program {
    /// Writes every record. `names` keeps resource names, which a shader leaves to its reflection.
    pub(crate) fn write_metadata(&self, cx: &mut Context, names: bool) {
        let mut write_version = |name, Version { major, minor }| {
            let node = NodeBuilder::of_ints(cx, &[major, minor]);
            set_last(cx, name, vec![node]);
        };
        write_version("dx.version", self.dxil_version);
        if let Some(validator) = self.validator {
            write_version("dx.valver", validator);
        }
        let model = NodeBuilder::default()
            .string(cx, self.stage.profile_prefix().unwrap_or("lib"))
            .ints(cx, &[self.shader_model.major, self.shader_model.minor])
            .finish(cx);
        set_last(cx, "dx.shaderModel", vec![model]);
        let resources = self.resource_lists(cx, names);
        if let Some(resources) = resources {
            set_last(cx, "dx.resources", vec![resources]);
        }
        if self.dependencies.iter().any(|&word| word != 0) {
            let state = NodeBuilder::of_array(cx, Type::I32, self.dependencies.iter().copied());
            set_last(cx, "dx.viewIdState", vec![state]);
        }
        let records = self.entry_records(cx, resources);
        set_last(cx, "dx.entryPoints", records);
    }

    fn entry_records(&self, cx: &mut Context, resources: Option<Md>) -> Vec<Md> {
        if !self.is_library() {
            return self.entries.iter().map(|it| self.entry_record(cx, it, resources)).collect();
        }
        let properties = flags_property(cx, self.flags).finish_list(cx);
        let mut first = NodeBuilder::default();
        first.md(None).string(cx, "").md(None).md(resources).md(properties);
        let mut records = vec![first.finish(cx)];
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_key(|entry| &entry.name);
        records.extend(entries.iter().map(|entry| self.entry_record(cx, entry, None)));
        records
    }

    fn entry_record(&self, cx: &mut Context, entry: &Entry, resources: Option<Md>) -> Md {
        let mut signatures = NodeBuilder::default();
        for signature in &entry.signatures {
            let mut list = NodeBuilder::default();
            for element in &signature.elements {
                list.md(self.element_record(cx, element));
            }
            signatures.md(list.finish_list(cx));
        }
        let function = cx.function_address(entry.function);
        NodeBuilder::default()
            .constant(cx, function)
            .string(cx, &entry.name)
            .md(signatures.finish_list(cx))
            .md(resources)
            .md(self.properties(cx, entry))
            .finish(cx)
    }

    fn properties(&self, cx: &mut Context, entry: &Entry) -> Option<Md> {
        let mut list = flags_property(cx, entry.flags);
        if self.is_library() {
            list.ints(cx, &[tag::STAGE, entry.stage.code()]);
        }
        self.stage_properties(cx, entry, &mut list);
        if self.is_library() {
            let space = NodeBuilder::of_ints(cx, &[0]);
            list.tagged(cx, tag::AUTO_BINDING_SPACE, space);
            if let Some(root) = &entry.root_signature
                && self.shader_model.at_least(6, 7)
            {
                let bytes = write_bytes(cx, &root.to_bytes());
                list.tagged(cx, tag::ROOT_SIGNATURE, bytes);
            }
        }
        list.finish_list(cx)
    }

    fn stage_properties(&self, cx: &mut Context, entry: &Entry, list: &mut NodeBuilder) {
        let mut with_threads = |cx: &mut Context, tag, rest: &[u32]| {
            let mut state = NodeBuilder::of_ints(cx, &entry.num_threads);
            if !rest.is_empty() {
                state = NodeBuilder::default().md(state).ints(cx, rest).finish(cx);
            }
            list.tagged(cx, tag, state);
        };
        let (mesh, payload) = (entry.mesh, entry.payload_size);
        match entry.stage {
            Stage::Compute | Stage::Node => with_threads(cx, tag::NUM_THREADS, &[]),
            Stage::Amplification => with_threads(cx, tag::AMPLIFICATION, &[payload]),
            Stage::Mesh => {
                let state = [mesh.max_vertices, mesh.max_primitives, mesh.topology, payload];
                with_threads(cx, tag::MESH, &state);
            }
            Stage::Miss | Stage::Callable => _ = list.ints(cx, &[tag::PAYLOAD_SIZE, payload]),
            Stage::AnyHit | Stage::ClosestHit => {
                let attributes = entry.attribute_size;
                list.ints(cx, &[tag::PAYLOAD_SIZE, payload, tag::ATTRIBUTE_SIZE, attributes]);
            }
            _ => {}
        }
        if let Some(size) = entry.wave_size {
            let sizes = [size.min, size.max, size.preferred];
            let (tag, count) = match self.shader_model.at_least(6, 8) {
                true => (tag::WAVE_RANGE, 3),
                false => (tag::WAVE_SIZE, 1),
            };
            let sizes = NodeBuilder::of_ints(cx, &sizes[..count]);
            list.tagged(cx, tag, sizes);
        }
    }

    fn element_record(&self, cx: &mut Context, element: &Element) -> Md {
        let usage = if self.validator_version().at_least(1, 5) { element.usage_mask } else { 0 };
        let mut extra = NodeBuilder::default();
        for pair in [
            [element_tag::STREAM, element.stream],
            [element_tag::DYNAMIC_INDEX_MASK, element.dynamic_index_mask.into()],
            [element_tag::USAGE_MASK, usage.into()],
        ] {
            if pair[1] != 0 {
                extra.ints(cx, &pair);
            }
        }
        let (row, column) = element.start.unwrap_or((u32::MAX, u8::MAX));
        NodeBuilder::default()
            .ints(cx, &[element.id])
            .string(cx, &element.name)
            .number(cx, Type::I8, element.component_type.code())
            .number(cx, Type::I8, element.semantic.code())
            .md(NodeBuilder::of_ints(cx, &element.indices))
            .number(cx, Type::I8, element.interpolation.code())
            .ints(cx, &[element.rows])
            .number(cx, Type::I8, element.columns)
            .ints(cx, &[row])
            .number(cx, Type::I8, column)
            .md(extra.finish_list(cx))
            .finish(cx)
    }

    fn resource_lists(&self, cx: &mut Context, names: bool) -> Option<Md> {
        let mut lists = NodeBuilder::default();
        for &class in ResourceClass::ALL {
            let mut list = NodeBuilder::default();
            for resource in &self.resources[class] {
                list.md(self.resource_record(
                    cx,
                    resource,
                    if names { &resource.name } else { "" },
                ));
            }
            lists.md(list.finish_list(cx));
        }
        lists.finish_list(cx)
    }

    fn resource_record(&self, cx: &mut Context, resource: &Resource, name: &str) -> Md {
        let Resource { binding, ty, .. } = resource;
        let mut record = NodeBuilder::default();
        record
            .ints(cx, &[resource.id])
            .md(resource.symbol.map(|symbol| cx.md_value(symbol)))
            .string(cx, name)
            .ints(cx, &[binding.space, binding.lower_bound, binding.size]);
        match ty.class {
            ResourceClass::Srv => record.ints(cx, &[ty.kind.code(), ty.sample_count]),
            ResourceClass::CBuffer => record.ints(cx, &[ty.size]),
            ResourceClass::Sampler => record.ints(cx, &[ty.sampler_kind.code()]),
            ResourceClass::Uav => record
                .ints(cx, &[ty.kind.code()])
                .number(cx, Type::I1, ty.globally_coherent)
                .number(cx, Type::I1, ty.has_counter)
                .number(cx, Type::I1, ty.rasterizer_ordered),
        };
        record.md(self.resource_properties(cx, resource)).finish(cx)
    }

    fn resource_properties(&self, cx: &mut Context, resource: &Resource) -> Option<Md> {
        let (ty, validator) = (&resource.ty, self.validator_version());
        let mut list = NodeBuilder::default();
        match ty.kind {
            ResourceKind::CBuffer | ResourceKind::Sampler | ResourceKind::RawBuffer => &mut list,
            ResourceKind::StructuredBuffer => list.ints(cx, &[resource_tag::STRIDE, ty.size]),
            kind if kind.is_feedback() => list.ints(cx, &[resource_tag::FEEDBACK, ty.feedback]),
            _ => list.ints(cx, &[resource_tag::COMPONENT_TYPE, ty.component_type.code()]),
        };
        if resource.has_64_bit_atomics && validator.at_least(1, 6) {
            list.ints(cx, &[resource_tag::ATOMIC_64, 1]);
        }
        if ty.reorder_coherent && validator.at_least(1, 9) {
            list.ints(cx, &[resource_tag::REORDER_COHERENT]).number(cx, Type::I1, true);
        }
        list.finish_list(cx)
    }
}

fn flags_property(cx: &mut Context, flags: ShaderFlags) -> NodeBuilder {
    let mut list = NodeBuilder::default();
    if !flags.is_empty() {
        list.ints(cx, &[tag::FLAGS]).number(cx, Type::I64, flags.bits());
    }
    list
}

/// Sets named metadata and moves it behind all other, so that the order is DXC's.
fn set_last(cx: &mut Context, name: &str, operands: Vec<Md>) {
    let name = cx.strings.intern(name);
    cx.metadata.named.retain(|(other, _)| *other != name);
    cx.metadata.named.push((name, operands));
}
