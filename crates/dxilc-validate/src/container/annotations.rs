//! The rules on annotations of structs, functions and ray payloads, and on cbuffers' layouts.

use dxilc_dxil::Fields;
use dxilc_ir::{Context, Result, Type, TypeData};
use dxilc_spec::{ComponentType, ResourceClass};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Rule;
use crate::checker::{Checker, Subject};
use crate::describe::Place;
use crate::module::cbuffer_struct;

const OF_STRUCTS: u32 = 0;
const OF_FUNCTIONS: u32 = 1;

const MATRIX: u32 = 2;
const OFFSET: u32 = 3;
const SEMANTIC: u32 = 4;
const NAME: u32 = 6;
const COMPONENT_TYPE: u32 = 7;
const RESOURCE: u32 = 10;
const BIT_FIELDS: u32 = 11;
const LAST_TAG: u32 = 13;

const COLUMN_MAJOR: u32 = 2;
/// Two bits for each of four stages.
const PAYLOAD_ACCESS: u32 = 0x3333;
const ROW_BYTES: u64 = 16;

/// How a struct lies in a cbuffer.
struct Layout {
    size: u32,
    members: Vec<Member>,
}

#[derive(Clone, Copy, Default)]
struct Member {
    offset: u32,
    component_type: u32,
    /// Rows, columns and orientation.
    matrix: Option<[u32; 3]>,
}

type Layouts = FxHashMap<Type, Layout>;

pub(super) fn check(checker: &Checker) {
    let layouts = match read_payloads(checker).and_then(|()| read_types(checker.cx)) {
        Ok(layouts) => layouts,
        Err(error) => return checker.at(Place::Module).report(Rule::MetaWellFormed, &error),
    };
    let mut checked = FxHashSet::default();
    for resource in &checker.program.resources[ResourceClass::CBuffer] {
        let subject = checker.at(Place::Resource(resource));
        let mut pending =
            Vec::from_iter(cbuffer_struct(checker.cx, resource).filter(|_| !layouts.is_empty()));
        while let Some(ty) = pending.pop() {
            if let Some(layout) = layouts.get(&ty).filter(|_| checked.insert(ty)) {
                check_layout(&subject, ty, layout, &layouts, &mut pending);
            }
        }
    }
}

fn read_types(cx: &Context) -> Result<Layouts> {
    let mut layouts = Layouts::default();
    for (index, list) in Fields::all(cx, "dx.typeAnnotations").enumerate() {
        if index >= 2 || list.len() < 3 || list.len() % 2 == 0 {
            return Err(list.malformed("it is not one or two lists of pairs"));
        }
        for at in (1..list.len()).step_by(2) {
            match list.int(0)? {
                OF_STRUCTS => {
                    let (ty, count) = annotated_struct(cx, list, at)?;
                    layouts.insert(ty, read_struct(list.node(at + 1)?, count)?);
                }
                OF_FUNCTIONS => read_function(cx, list, at)?,
                _ => return Err(list.malformed("a list is of neither structs nor functions")),
            }
        }
    }
    Ok(layouts)
}

/// The struct that operand `at` is a value of, and how many fields it has.
fn annotated_struct(cx: &Context, list: Fields, at: usize) -> Result<(Type, usize)> {
    let ty = cx.constants[list.constant(at)?].ty;
    match &cx.types[ty] {
        TypeData::Struct { fields, .. } => Ok((ty, fields.len())),
        _ => Err(list.malformed("an annotated type is no struct")),
    }
}

/// A size, a node for each field, and perhaps one for template arguments.
fn read_struct(node: Fields, count: usize) -> Result<Layout> {
    // HLSL's empty struct has one field in LLVM, and none here.
    let count = if node.len() == 1 { 0 } else { count };
    if node.len() != count + 2 {
        node.exactly(count + 1)?;
    }
    let members = (1..=count).map(|at| read_member(node.node(at)?)).collect::<Result<_>>()?;
    Ok(Layout { size: node.int(0)?, members })
}

fn read_member(node: Fields) -> Result<Member> {
    let mut member = Member::default();
    node.for_each_tag(|tag, at| {
        match tag {
            MATRIX => member.matrix = Some(node.node(at)?.exactly(3)?.ints(0)?),
            OFFSET => member.offset = node.int(at)?,
            COMPONENT_TYPE => member.component_type = node.int(at)?,
            SEMANTIC | NAME => _ = node.string(at)?,
            RESOURCE => _ = node.constant(at)?,
            BIT_FIELDS => _ = node.node(at)?,
            _ if (MATRIX..=LAST_TAG).contains(&tag) => _ = node.int(at)?,
            _ => return Err(node.malformed(format_args!("{tag} is no tag of a field"))),
        }
        Ok(())
    })?;
    Ok(member)
}

/// For the result and each parameter: its direction, its annotation and its semantic indices.
fn read_function(cx: &Context, list: Fields, at: usize) -> Result<()> {
    let func = list.function(at)?.ok_or_else(|| list.malformed("a function is missing"))?;
    let (_, params) = cx.types.signature(cx.functions[func].ty);
    list.node(at + 1)?.exactly(params.len() + 1)?.map_nodes(0, |param| {
        param.exactly(3)?.int(0)?;
        read_member(param.node(1)?)?;
        let indices = param.node(2)?;
        (0..indices.len()).try_for_each(|index| indices.int(index).map(drop))
    })?;
    Ok(())
}

fn read_payloads(checker: &Checker) -> Result<()> {
    for list in Fields::all(checker.cx, "dx.dxrPayloadAnnotations") {
        if list.int(0)? != OF_STRUCTS || list.len() % 2 == 0 || !checker.has_validator(6) {
            return Err(list.malformed("this validator version knows no such list"));
        }
        let (_, count) = annotated_struct(checker.cx, list, 1)?;
        list.node(2)?.exactly(count)?.map_nodes(0, |field| {
            field.for_each_tag(|tag, at| match tag == 0 && field.int(at)? & !PAYLOAD_ACCESS == 0 {
                true => Ok(()),
                false => Err(field.malformed("a field has an unknown tag or kind of access")),
            })
        })?;
    }
    Ok(())
}

/// Checks one struct, and adds the structs in it to `inner`.
fn check_layout(
    subject: &Subject,
    ty: Type,
    layout: &Layout,
    all: &Layouts,
    inner: &mut Vec<Type>,
) {
    let cx = subject.checker.cx;
    let mut ranges = Vec::new();
    for (mut element, &member) in cx.types.children(ty).zip(&layout.members) {
        let (start, mut count) = (u64::from(member.offset), 1_u32);
        while let TypeData::Array { element: next, len } = cx.types[element] {
            subject.require(start % ROW_BYTES == 0, Rule::SmCBufferArrayOffsetAlignment);
            (element, count) = (next, count.saturating_mul(len));
        }
        let nested = all.get(&element).map(|it| u64::from(it.size));
        let size = nested.unwrap_or_else(|| plain_size(subject.checker, element, member));
        let before_last =
            size.next_multiple_of(ROW_BYTES).saturating_mul(count.saturating_sub(1).into());
        let end = (start + size).saturating_add(before_last);
        subject.require(end <= layout.size.into(), Rule::SmCBufferElementOverflow);
        inner.push(element);
        // Other members may lie in the gaps of a struct.
        ranges
            .extend((size > 0).then_some((start, if nested.is_some() { start + 1 } else { end })));
    }
    ranges.sort_unstable();
    subject.require(ranges.windows(2).all(|it| it[0].1 <= it[1].0), Rule::SmCBufferOffsetOverlap);
}

/// The bytes in a scalar, vector or matrix.
fn plain_size(checker: &Checker, ty: Type, member: Member) -> u64 {
    let component = match ComponentType::from_code(member.component_type).map(ComponentType::bits) {
        Some(64) => 8,
        Some(16) if checker.program.options.native_low_precision => 2,
        _ => 4,
    };
    match (&checker.cx.types[ty], member.matrix) {
        (TypeData::Struct { .. }, Some([rows, columns, orientation])) => {
            let (rows, columns) =
                if orientation == COLUMN_MAJOR { (columns, rows) } else { (rows, columns) };
            u64::from(rows.saturating_sub(1)) * ROW_BYTES + u64::from(columns) * 4
        }
        (TypeData::Struct { .. }, None) => 0,
        _ => component * u64::from(checker.cx.types.lanes(ty).1),
    }
}
