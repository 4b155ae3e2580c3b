//! RDAT. Validators compare its bytes, so everything is added in DXC's order.

use dxilc_container::{NULL_REF, RuntimeDataBuilder, Table, encode_target};
use dxilc_ir::{Func, Global, Layouts, Linkage, Module, Op, SecondaryMap};
use dxilc_spec::{GROUPSHARED_SPACE, Stage, Stages};

use crate::handles::variable_behind;
use crate::lower::OP_PREFIX;
use crate::{Compatibility, Entry, Node, NodeId, NodePort, Program, Resource};

/// The variables and functions that a function's code names, each once and in order of their ids.
#[derive(Clone, Default)]
struct Uses {
    variables: Vec<Global>,
    callees: Vec<Func>,
}

fn uses(module: &Module) -> SecondaryMap<Func, Uses> {
    let mut all = SecondaryMap::<_, Uses>::new();
    for func in module.definitions() {
        let (body, Uses { variables, callees }) = (&module.bodies[func], &mut all[func]);
        for inst in body.insts() {
            if let Op::Call(callee) = body[inst].op {
                callees.push(callee);
            }
            let constants = body.operands(inst).iter().filter(|it| it.as_const().is_some());
            variables.extend(constants.filter_map(|&it| variable_behind(&module.cx, body, it)));
        }
        variables.sort_unstable();
        variables.dedup();
        callees.sort_unstable();
        callees.dedup();
    }
    all
}

impl Program {
    /// The bytes of a library's RDAT part, for a module whose ops are instructions.
    pub fn runtime_data(&self, module: &Module) -> Vec<u8> {
        let mut out = RuntimeDataBuilder::new(self.validator_version());
        let mut resource_indices = SecondaryMap::new();
        for (index, resource) in (0..).zip(self.resources.iter()) {
            add_resource(&mut out, resource);
            if let Some(global) = resource.global {
                resource_indices[global] = Some(index);
            }
        }
        let uses = uses(module);
        let imports = add_imports(&mut out, module, &uses);
        let needs =
            Compatibility::of_functions(module, self, crate::FlagAnalysis::new(module, self));
        let mut entries = SecondaryMap::new();
        self.entries.iter().for_each(|entry| entries[entry.function] = Some(entry));
        for func in module.definitions() {
            let name = module.cx.function_name(func);
            let plain = name.strip_prefix("\u{1}?").and_then(|rest| rest.split('@').next());
            let mut record = vec![out.string(name), out.string(plain.unwrap_or(name))];
            let mut resources: Vec<_> =
                uses[func].variables.iter().filter_map(|&it| resource_indices[it]).collect();
            resources.sort_unstable();
            let callees = uses[func].callees.iter().filter_map(|&it| imports[it]).collect();
            for list in [resources, callees] {
                record.push(if list.is_empty() { NULL_REF } else { out.array(&list) });
            }
            record.extend(function_facts(entries[func], needs[func]));
            if self.validator_version().at_least(1, 8) {
                let shared = || groupshared_bytes(module, &uses, func);
                record.extend(
                    entries[func].map_or([0, NULL_REF], |it| add_entry(&mut out, it, shared)),
                );
            }
            out.record(Table::Functions, &record);
        }
        if self.validator_version().at_least(1, 4) {
            self.subobjects.iter().for_each(|subobject| out.subobject(subobject));
        }
        out.finish()
    }
}

fn add_resource(out: &mut RuntimeDataBuilder, resource: &Resource) {
    let Resource { ty, binding, .. } = resource;
    let flags = [
        (0, ty.globally_coherent),
        (1, ty.has_counter),
        (2, ty.rasterizer_ordered),
        (4, resource.has_64_bit_atomics),
        (5, ty.reorder_coherent),
    ];
    let record = [
        ty.class.code(),
        ty.kind.code(),
        resource.id,
        binding.space,
        binding.lower_bound,
        binding.upper_bound(),
        out.string(&resource.name),
        flags.into_iter().fold(0, |all, (bit, flag)| all | u32::from(flag) << bit),
    ];
    out.record(Table::Resources, &record);
}

/// Adds the name of each called function that another library must define.
fn add_imports(
    out: &mut RuntimeDataBuilder,
    module: &Module,
    uses: &SecondaryMap<Func, Uses>,
) -> SecondaryMap<Func, Option<u32>> {
    let mut callees: Vec<_> = uses.values().flat_map(|uses| &uses.callees).copied().collect();
    callees.sort_unstable();
    let mut names = SecondaryMap::new();
    for func in callees.into_iter().filter(|&func| !module.is_defined(func)) {
        let name = module.cx.function_name(func);
        let is_built_in = name.starts_with("llvm.") || name.starts_with(OP_PREFIX);
        if !is_built_in && module.cx.functions[func].linkage == Linkage::External {
            names[func] = Some(out.string(name));
        }
    }
    names
}

fn function_facts(entry: Option<&Entry>, needs: Compatibility) -> [u32; 7] {
    let stage = entry.map_or(Stage::Library, |entry| entry.stage);
    let ray = entry.filter(|_| Stages::RAY_TRACING.has(stage));
    let features = needs.flags.features().bits();
    [
        stage.code(),
        ray.map_or(0, |entry| entry.payload_size),
        ray.map_or(0, |entry| entry.attribute_size),
        features as u32,
        (features >> 32) as u32,
        needs.stages.bits().into(),
        encode_target(stage, needs.shader_model),
    ]
}

/// The bytes of the groupshared variables that a function or its callees use.
fn groupshared_bytes(module: &Module, uses: &SecondaryMap<Func, Uses>, root: Func) -> u32 {
    let (mut pending, mut is_seen, mut variables) = (vec![root], SecondaryMap::new(), Vec::new());
    while let Some(func) = pending.pop() {
        if !std::mem::replace(&mut is_seen[func], true) {
            pending.extend(&uses[func].callees);
            variables.extend(&uses[func].variables);
        }
    }
    variables.sort_unstable();
    variables.dedup();
    let (cx, mut layouts) = (&module.cx, Layouts::new(&module.cx));
    let shared = variables
        .into_iter()
        .map(|it: Global| &cx.globals[it])
        .filter(|it| it.space == GROUPSHARED_SPACE);
    shared.fold(0, |total, global| total.wrapping_add(layouts.size(cx, global.ty)))
}

/// The last two words of an entry's record: wave sizes and flags, and its node.
fn add_entry(out: &mut RuntimeDataBuilder, entry: &Entry, shared: impl Fn() -> u32) -> [u32; 2] {
    let size = entry.wave_size.unwrap_or_default();
    let is_program_entry = entry.node.as_ref().is_some_and(|node| node.is_program_entry);
    let bytes = [size.min as u8, size.max.max(size.min) as u8, is_program_entry.into(), 0];
    let node = entry.node.as_ref().map(|node| add_node(out, node, entry.num_threads, shared()));
    [u32::from_le_bytes(bytes), node.unwrap_or(NULL_REF)]
}

/// The value of an attribute of a node or port.
enum Attribute<'a> {
    Number(u32),
    Id(&'a NodeId),
    Triple([u32; 3]),
}

/// Adds the attributes whose conditions hold, each under its kind, and the array of them.
fn add_attributes(
    out: &mut RuntimeDataBuilder,
    table: Table,
    attributes: &[(u32, bool, Attribute)],
) -> u32 {
    let mut records = Vec::new();
    for (kind, _, value) in attributes.iter().filter(|attribute| attribute.1) {
        let value = match value {
            Attribute::Number(number) => *number,
            Attribute::Triple(numbers) => out.array(numbers),
            Attribute::Id(id) => {
                let record = [out.string(&id.name), id.index];
                out.record(Table::NodeIds, &record)
            }
        };
        records.push(out.record(table, &[*kind, value]));
    }
    out.array(&records)
}

fn add_node(out: &mut RuntimeDataBuilder, node: &Node, threads: [u32; 3], shared: u32) -> u32 {
    use Attribute::{Id, Number, Triple};
    let triple = |kind, numbers| (kind, numbers != [0; 3], Triple(numbers));
    let attributes = [
        (1, !node.id.name.is_empty(), Id(&node.id)),
        triple(2, threads),
        (6, node.local_root_table.is_some(), Number(node.local_root_table.unwrap_or(0))),
        (3, !node.shares_input_of.name.is_empty(), Id(&node.shares_input_of)),
        triple(4, node.dispatch_grid),
        (5, node.max_recursion_depth != 0, Number(node.max_recursion_depth)),
        triple(7, node.max_dispatch_grid),
    ];
    let attributes = add_attributes(out, Table::NodeAttributes, &attributes);
    let [inputs, outputs] = [&node.inputs, &node.outputs].map(|ports| {
        let records: Vec<_> = ports.iter().map(|port| add_port(out, port)).collect();
        out.array(&records)
    });
    out.record(Table::Nodes, &[node.launch, shared, attributes, outputs, inputs])
}

fn add_port(out: &mut RuntimeDataBuilder, port: &NodePort) -> u32 {
    use Attribute::{Id, Number};
    const OUTPUT: u32 = 2;
    let (is_output, has_record) = (port.flags & OUTPUT != 0, port.record.size != 0);
    let shared = port.max_records_shared_with.filter(|_| is_output && port.max_records == 0);
    let [offset, component_type, components] = port.record.dispatch_grid;
    let grid = offset & 0xffff | (components & 3 | component_type << 2) << 16;
    let attributes = [
        (1, is_output, Id(&port.target)),
        (6, is_output, Number(port.array_size)),
        (2, port.max_records != 0, Number(port.max_records)),
        (3, shared.is_some(), Number(shared.unwrap_or(0))),
        (7, is_output && port.allows_sparse_nodes, Number(1)),
        (4, has_record, Number(port.record.size)),
        (5, has_record && component_type != 0, Number(grid)),
        (8, has_record && port.record.alignment != 0, Number(port.record.alignment)),
    ];
    let attributes = add_attributes(out, Table::NodePortAttributes, &attributes);
    out.record(Table::NodePorts, &[port.flags, attributes])
}
