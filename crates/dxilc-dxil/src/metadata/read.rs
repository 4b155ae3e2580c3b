//! Reads a [`Program`] from a DXIL module's metadata.

use dxilc_ir::{
    CastOp, Const, ConstKind, Context, Error, Func, Module, Op, Result, Type, TypeData,
};
use dxilc_spec::{
    ComponentType, InterpolationMode, Interpretation, ResourceClass, ResourceKind, SamplerKind,
    Semantic, ShaderFlags, SignatureKind, SignaturePoint, Stage, Version,
};

use super::carried::root_signature;
use super::{Fields, check_expansion, element_tag, read_node, resource_tag, tag};
use crate::{
    Binding, Element, Entry, Geometry, Mesh, Options, Program, Resource, ResourceType, WaveSize,
};

/// The version in the first operand of `dx.valver`.
pub(crate) fn validator_version(cx: &Context) -> Result<Option<Version>> {
    Fields::all(cx, "dx.valver").next().map(version).transpose()
}

fn version(fields: Fields) -> Result<Version> {
    let [major, minor] = fields.exactly(2)?.ints(0)?;
    Ok(Version::new(major, minor))
}

fn required<'a>(cx: &'a Context, name: &'static str) -> Result<Fields<'a>> {
    let missing = || Error::unlocated(format!("the module has no `{name}` metadata"));
    Fields::single(cx, name)?.ok_or_else(missing)
}

impl Program {
    /// Reads what a DXIL module's metadata records. Only its form is checked, not its meaning.
    pub fn read(module: &Module) -> Result<Self> {
        let cx = &module.cx;
        check_expansion(cx, "dx.entryPoints")?;
        let model = required(cx, "dx.shaderModel")?.exactly(3)?;
        let (prefix, [major, minor]) = (model.string(0)?, model.ints(1)?);
        let stage = Stage::from_profile_prefix(prefix)
            .ok_or_else(|| model.malformed(format_args!("`{prefix}` is no profile")))?;
        let mut program = Self::new(stage, Version::new(major, minor));
        program.dxil_version = version(required(cx, "dx.version")?)?;
        program.validator = Fields::single(cx, "dx.valver")?.map(version).transpose()?;
        program.read_entries(cx)?;
        let flag = |flag| program.flags.contains(flag);
        program.options = Options {
            native_low_precision: flag(ShaderFlags::NATIVE_LOW_PRECISION),
            disable_optimizations: flag(ShaderFlags::DISABLE_OPTIMIZATIONS),
            all_resources_bound: flag(ShaderFlags::ALL_RESOURCES_BOUND),
            // Microsoft's validator takes a module without any flag for one with the defaults.
            resources_may_alias: !program.flags.is_empty()
                && !flag(ShaderFlags::RESOURCES_MAY_NOT_ALIAS),
        };
        if let Some(state) = Fields::single(cx, "dx.viewIdState")? {
            program.dependencies = state.exactly(1)?.array(0)?;
        }
        program.read_carried(cx)?;
        Ok(program)
    }

    fn read_entries(&mut self, cx: &Context) -> Result<()> {
        let mut records = Fields::all(cx, "dx.entryPoints");
        let first = match records.next() {
            Some(first) if self.is_library() => first,
            _ => required(cx, "dx.entryPoints")?,
        };
        self.read_resources(first.exactly(5)?.list(3)?)?;
        if !self.is_library() {
            self.read_entry(first)?;
            self.flags = self.entries[0].flags;
            return Ok(());
        }
        // The first record has no function to name; its properties are read all the same.
        let mut whole = Entry::new(Func::from_u32(0), String::new(), Stage::Library);
        self.read_properties(&mut whole, first.list(4)?)?;
        self.flags = whole.flags;
        records.try_for_each(|record| self.read_entry(record.exactly(5)?))
    }

    fn read_entry(&mut self, record: Fields) -> Result<()> {
        let function = record.function(0)?;
        let function = function.ok_or_else(|| record.malformed("an entry has no function"))?;
        let mut entry = Entry::new(function, record.string(1)?.to_owned(), self.stage);
        self.read_properties(&mut entry, record.list(4)?)?;
        if record.get(2).is_some() {
            let lists = record.node(2)?.exactly(3)?;
            for (&kind, signature) in SignatureKind::ALL.iter().zip(&mut entry.signatures) {
                let read = |fields| self.read_element(fields, entry.stage, kind);
                signature.elements = lists.list(kind as usize)?.map_nodes(0, read)?;
            }
        }
        self.entries.push(entry);
        Ok(())
    }

    fn read_properties(&mut self, entry: &mut Entry, list: Fields) -> Result<()> {
        list.for_each_tag(|tag, at| {
            match tag {
                tag::FLAGS => {
                    entry.flags = ShaderFlags::from_bits_retain(list.long(at)?);
                    entry.early_depth_stencil =
                        entry.flags.contains(ShaderFlags::FORCE_EARLY_DEPTH_STENCIL);
                }
                tag::STAGE => entry.stage = list.coded(at, "shader stage", Stage::from_code)?,
                tag::PAYLOAD_SIZE => entry.payload_size = list.int(at)?,
                tag::ATTRIBUTE_SIZE => entry.attribute_size = list.int(at)?,
                tag::FIRST_OF_NODE..=tag::LAST_OF_NODE => {
                    let node = entry.node.get_or_insert_default();
                    read_node::property(node, tag, list, at, &mut self.has_unknown_tags)?;
                }
                _ if tag <= tag::WAVE_RANGE => read_state(entry, tag, list.node(at)?)?,
                _ => self.has_unknown_tags = true,
            }
            self.has_unknown_tags |= tag == tag::WAVE_RANGE && !self.shader_model.at_least(6, 8);
            Ok(())
        })
    }

    fn read_element(
        &mut self,
        fields: Fields,
        stage: Stage,
        kind: SignatureKind,
    ) -> Result<Element> {
        let mut element = Element::from_fields(fields.exactly(11)?)?;
        let point = SignaturePoint::of(stage, kind, element.semantic);
        let meaning = point.and_then(|it| element.semantic.interpretation(it, self.shader_model));
        if meaning == Some(Interpretation::Arbitrary) {
            element.semantic = Semantic::Arbitrary;
        }
        if (fields.int(8)? == u32::MAX) != (fields.int(9)? as u8 == u8::MAX) {
            return Err(fields.malformed("an element has only one of a row and a column"));
        }
        if element.indices.is_empty() && element.semantic != Semantic::Arbitrary {
            element.indices.push(0);
        }
        let extra = fields.list(10)?;
        extra.for_each_tag(|tag, at| {
            match tag {
                element_tag::STREAM => element.stream = extra.int(at)?,
                element_tag::GLOBAL_SYMBOL => {}
                element_tag::DYNAMIC_INDEX_MASK => {
                    element.dynamic_index_mask = extra.int(at)? as u8
                }
                element_tag::USAGE_MASK => element.usage_mask = extra.int(at)? as u8,
                _ => self.has_unknown_tags = true,
            }
            Ok(())
        })?;
        Ok(element)
    }

    fn read_resources(&mut self, lists: Fields) -> Result<()> {
        if lists.len() == 0 {
            return Ok(());
        }
        for &class in ResourceClass::ALL {
            let list = lists.exactly(4)?.list(class as usize)?;
            self.resources[class] = list.map_nodes(0, |it| self.read_resource(class, it))?;
        }
        Ok(())
    }

    fn read_resource(&mut self, class: ResourceClass, fields: Fields) -> Result<Resource> {
        let [space, lower_bound, size] = fields.ints(3)?;
        let binding = Binding { space, lower_bound, size };
        let name = fields.string(2)?.to_owned();
        let mut resource = Resource::new(name, binding, resource_type(class, fields)?);
        resource.id = fields.int(0)?;
        let symbol = fields.constant(1)?;
        if fields.cx.types.address_space(fields.cx.constants[symbol].ty).is_none() {
            return Err(fields.malformed("a resource's symbol must be a pointer"));
        }
        read_symbol(&mut resource, fields.cx, symbol);
        let (extra, ty) = (fields.list(fields.len() - 1)?, &mut resource.ty);
        extra.for_each_tag(|tag, at| {
            use ResourceClass::{CBuffer, Sampler, Srv, Uav};
            match (class, tag) {
                (Srv | Uav, resource_tag::COMPONENT_TYPE) => {
                    ty.component_type = extra.coded(at, "type", ComponentType::from_code)?;
                }
                (Srv | Uav, resource_tag::STRIDE) => ty.size = extra.int(at)?,
                (Uav, resource_tag::FEEDBACK) => ty.feedback = extra.int(at)?,
                (Uav, resource_tag::ATOMIC_64) => resource.has_64_bit_atomics = extra.flag(at)?,
                (Uav, resource_tag::REORDER_COHERENT) => ty.reorder_coherent = extra.flag(at)?,
                (CBuffer, 0) if extra.flag(at)? => ty.kind = ResourceKind::TBuffer,
                (CBuffer, 0) | (Sampler, _) => {}
                _ => self.has_unknown_tags = true,
            }
            Ok(())
        })?;
        Ok(resource)
    }
}

impl Element {
    /// Reads the operands that `dx.entryPoints` and `dx.semantic.signatures` have in common.
    pub(crate) fn from_fields(fields: Fields) -> Result<Self> {
        let indices = fields.node(4)?;
        let [rows, columns, row, column] = fields.ints(6)?;
        Ok(Self {
            id: fields.int(0)?,
            name: fields.string(1)?.to_owned(),
            component_type: fields.coded(2, "component type", ComponentType::from_code)?,
            semantic: fields.coded(3, "semantic kind", Semantic::from_code)?,
            indices: (0..indices.len()).map(|index| indices.int(index)).collect::<Result<_>>()?,
            interpolation: fields.coded(5, "interpolation mode", InterpolationMode::from_code)?,
            rows,
            columns: columns as u8,
            start: (row != u32::MAX && column as u8 != u8::MAX).then_some((row, column as u8)),
            stream: 0,
            dynamic_index_mask: 0,
            usage_mask: 0,
        })
    }
}

/// Reads a property whose value is a node.
fn read_state(entry: &mut Entry, tag: u32, state: Fields) -> Result<()> {
    let tessellation = &mut entry.tessellation;
    match tag {
        tag::NUM_THREADS => entry.num_threads = state.ints(0)?,
        tag::GEOMETRY => {
            let [input_primitive, max_vertices, streams, topology, instances] =
                state.exactly(5)?.ints(0)?;
            entry.geometry =
                Geometry { input_primitive, max_vertices, streams, topology, instances };
        }
        tag::DOMAIN => {
            [tessellation.domain, tessellation.input_control_points] = state.exactly(2)?.ints(0)?;
        }
        tag::HULL => {
            tessellation.patch_function = state.exactly(7)?.function(0)?;
            [tessellation.input_control_points, tessellation.output_control_points] =
                state.ints(1)?;
            [tessellation.domain, tessellation.partitioning, tessellation.output_primitive] =
                state.ints(3)?;
            tessellation.max_factor = state.float(6)?;
        }
        tag::MESH => {
            let [max_vertices, max_primitives, topology, size] = state.exactly(5)?.ints(1)?;
            entry.mesh = Mesh { max_vertices, max_primitives, topology };
            (entry.num_threads, entry.payload_size) = (state.node(0)?.ints(0)?, size);
        }
        tag::AMPLIFICATION => {
            entry.payload_size = state.exactly(2)?.int(1)?;
            entry.num_threads = state.node(0)?.ints(0)?;
        }
        tag::WAVE_SIZE => {
            entry.wave_size = Some(WaveSize { min: state.int(0)?, max: 0, preferred: 0 })
        }
        tag::WAVE_RANGE => {
            let [min, max, preferred] = state.ints(0)?;
            entry.wave_size = Some(WaveSize { min, max, preferred });
        }
        tag::ROOT_SIGNATURE => entry.root_signature = Some(root_signature(state)?),
        // The space for automatic bindings matters to a linker alone.
        _ => _ = state.int(0)?,
    }
    Ok(())
}

fn resource_type(class: ResourceClass, fields: Fields) -> Result<ResourceType> {
    let mut ty = ResourceType::new(class, ResourceKind::Invalid);
    let kind = || fields.coded(6, "resource kind", ResourceKind::from_code);
    match class {
        ResourceClass::Srv => (ty.kind, ty.sample_count) = (kind()?, fields.exactly(9)?.int(7)?),
        ResourceClass::Uav => {
            let flags = fields.exactly(11)?.ints(7)?.map(|flag| flag != 0);
            [ty.globally_coherent, ty.has_counter, ty.rasterizer_ordered] = flags;
            ty.kind = kind()?;
        }
        ResourceClass::CBuffer => {
            (ty.kind, ty.size) = (ResourceKind::CBuffer, fields.exactly(8)?.int(6)?);
        }
        ResourceClass::Sampler => {
            ty.sampler_kind =
                fields.exactly(8)?.coded(6, "sampler kind", SamplerKind::from_code)?;
            ty.kind = ResourceKind::Sampler;
        }
    }
    Ok(ty)
}

/// Finds the variable behind a symbol, and what its type says about the contents.
fn read_symbol(resource: &mut Resource, cx: &Context, symbol: Const) {
    let address = match &cx.constants[symbol].kind {
        ConstKind::Expr { op: Op::Cast(CastOp::Bitcast), operands, .. } => operands[0],
        _ => symbol,
    };
    if let ConstKind::Global(global) = cx.constants[address].kind {
        resource.global = Some(global);
    }
    resource.symbol = Some(symbol);
    let Some(class) = resource.class_type(cx) else { return };
    let is_block = matches!(resource.ty.kind, ResourceKind::CBuffer | ResourceKind::TBuffer);
    resource.contents = if is_block { Some(class) } else { cx.types.member(class, 0) };
    if let Some(element) = resource.contents.filter(|_| resource.ty.kind.is_typed()) {
        resource.ty.component_count = component_count(cx, element);
    }
}

/// How many scalars a type has, as far as a byte can count.
fn component_count(cx: &Context, ty: Type) -> u8 {
    let (mut count, mut pending) = (0_u8, vec![(ty, 1_u32)]);
    for _ in 0..u8::MAX {
        let Some((ty, times)) = pending.pop() else { break };
        match cx.types[ty] {
            TypeData::Array { element, len } | TypeData::Vector { element, len } => {
                pending.push((element, times.saturating_mul(len)));
            }
            TypeData::Struct { ref fields, .. } => {
                pending.extend(fields.iter().take(u8::MAX.into()).map(|&field| (field, times)));
            }
            _ => count = count.saturating_add(times.try_into().unwrap_or(u8::MAX)),
        }
    }
    count
}
