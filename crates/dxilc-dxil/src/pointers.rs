//! Gives every pointer its pointee, as LLVM 3.7 demands.
//!
//! Objects have their types, and so have the addresses computed from them. A parameter points
//! to an array of words, as passes leave it.

use dxilc_ir::{
    AttributeTarget, AttributeValue, Body, CastOp, Cfg, Const, ConstKind, Context, Error, Func,
    Inst, InstFlags, Layouts, MdData, Module, Op, Result, Type, TypeData, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::insert::Inserter;

pub(crate) fn type_pointers(module: &mut Module) -> Result<()> {
    let Module { cx, bodies } = module;
    let present: SmallVec<[Func; 8]> =
        cx.functions.keys().filter(|&func| !cx.functions[func].removed).collect();
    for &func in &present {
        type_parameters(cx, func, &mut bodies[func])?;
    }
    cx.typed_pointers = true;
    let mut constants = TypedConstants::default();
    for &func in &present {
        let body = &mut bodies[func];
        let touches_memory = |inst| {
            use Op::*;
            matches!(body[inst].op, Load | Store | AtomicRmw(_) | CmpXchg | Call(_))
                || is_opaque(cx, body[inst].ty)
        };
        if body.insts().any(touches_memory) {
            let (cfg, mut inserter) = (Cfg::new(body), Inserter::new(cx, body));
            let mut visit =
                |inserter: &mut Inserter, inst| constants.type_instruction(inserter, inst);
            cfg.order().iter().try_for_each(|&block| inserter.block(block, &mut visit))?;
        }
    }
    if !cx.named_metadata("llvm.dbg.cu").is_empty() {
        constants.type_metadata(cx);
    }
    Ok(())
}

fn is_opaque(cx: &Context, ty: Type) -> bool {
    matches!(cx.types[ty], TypeData::Pointer { pointee: None, .. })
}

/// How many bytes a pointer parameter leads to, if its attributes tell.
pub fn bytes_behind(cx: &Context, layouts: &mut Layouts, func: Func, index: usize) -> Option<u32> {
    let (notes, target) = (cx.functions[func].notes, AttributeTarget::Param(index as u32));
    let mut values = ["byval", "sret", "dereferenceable"]
        .into_iter()
        .filter_map(|it| cx.attribute(notes, target, it));
    let bytes = values.find_map(|value| match value {
        AttributeValue::Type(ty) => Some(layouts.size(cx, ty)),
        AttributeValue::Int(bytes) => u32::try_from(bytes).ok(),
        _ => None,
    });
    bytes.map(|bytes| bytes.max(1))
}

fn type_parameters(cx: &mut Context, func: Func, body: &mut Body) -> Result<()> {
    let (result, params) = cx.types.signature(cx.functions[func].ty);
    if is_opaque(cx, result) {
        let why = format!("`{}` returns a pointer, which DXIL cannot", cx.function_name(func));
        return Err(Error::new(cx.functions[func].origin, why));
    }
    if body.layout.is_empty() || !params.iter().any(|&param| is_opaque(cx, param)) {
        return Ok(());
    }
    let (mut params, mut layouts) = (params.to_vec(), Layouts::new(cx));
    let mut accessed = vec![None; params.len()];
    for inst in body.insts() {
        if let Some(pointee) = accessed_type(cx, body, inst)
            && let Some(Op::Param(index)) = body.operands(inst)[0].as_inst().map(|it| body[it].op)
        {
            accessed[index as usize] = Some(pointee);
        }
    }
    for (index, ty) in params.iter_mut().enumerate() {
        let TypeData::Pointer { space, pointee: None } = cx.types[*ty] else { continue };
        let words = bytes_behind(cx, &mut layouts, func, index).map_or(1, |it| it.div_ceil(4));
        let pointee = accessed[index].unwrap_or_else(|| cx.types.array(Type::I32, words));
        *ty = cx.types.pointer(space, Some(pointee));
        let param = body.params[index];
        body[param].ty = *ty;
    }
    cx.functions[func].ty = cx.types.function(result, &params);
    Ok(())
}

/// What an instruction takes its first operand to point to.
fn accessed_type(cx: &Context, body: &Body, inst: Inst) -> Option<Type> {
    match body[inst].op {
        Op::Gep(source) => Some(source),
        Op::Load => Some(body[inst].ty),
        Op::Store | Op::AtomicRmw(_) | Op::CmpXchg => {
            Some(body.type_of(cx, body.operands(inst)[1]))
        }
        _ => None,
    }
}

/// The type of the address that indices lead to from a pointer.
fn element_pointer(cx: &mut Context, pointer: Type, indices: &[Value]) -> Type {
    let step = |ty, index: &Value| match cx.types[ty] {
        TypeData::Array { element, .. } | TypeData::Vector { element, .. } => Some(element),
        _ => cx.types.member(ty, cx.constants.bits(index.as_const()?)? as u32),
    };
    let source = cx.types.pointee(pointer);
    let element = source.and_then(|source| indices.iter().skip(1).try_fold(source, step));
    cx.pointer_to(element.unwrap_or(Type::I8), cx.types.address_space(pointer).unwrap_or(0))
}

/// How to view a pointer as one to `wanted`: the op, its further operands and its type.
fn conversion(cx: &mut Context, from: Type, wanted: Type) -> Option<(Op, Vec<Value>, Type)> {
    let source = cx.types.pointee(from).filter(|&source| source != wanted)?;
    let ty = cx.pointer_to(wanted, cx.types.address_space(from)?);
    let mut first_members = std::iter::successors(Some(source), |&ty| cx.types.member(ty, 0));
    Some(match first_members.position(|member| member == wanted) {
        Some(depth) => (Op::Gep(source), vec![Value::ZERO; depth + 1], ty),
        None => (Op::Cast(CastOp::Bitcast), Vec::new(), ty),
    })
}

fn convert_constant(cx: &mut Context, pointer: Const, wanted: Type) -> Const {
    let Some((op, rest, ty)) = conversion(cx, cx.constants[pointer].ty, wanted) else {
        return pointer;
    };
    let operands =
        [pointer].into_iter().chain(rest.iter().filter_map(|it| it.as_const())).collect();
    cx.constants.intern(ty, ConstKind::Expr { op, inbounds: !rest.is_empty(), operands })
}

/// Makes an operand point to `wanted`.
fn convert_operand(inserter: &mut Inserter, inst: Inst, index: usize, wanted: Type) {
    let pointer = inserter.body.operands(inst)[index];
    let from = inserter.body.type_of(inserter.cx, pointer);
    inserter.body.operands_mut(inst)[index] = if let Some(constant) = pointer.as_const() {
        convert_constant(inserter.cx, constant, wanted).into()
    } else if let Some((op, rest, ty)) = conversion(inserter.cx, from, wanted) {
        let converted = inserter.insert(op, ty, &[&[pointer], &rest[..]].concat());
        inserter.body[converted].flags.set(InstFlags::INBOUNDS, !rest.is_empty());
        converted.into()
    } else {
        return;
    };
}

/// The typed counterpart of each constant with an opaque pointer type.
#[derive(Default)]
struct TypedConstants(FxHashMap<Const, Const>);

impl TypedConstants {
    fn get(&mut self, cx: &mut Context, constant: Const) -> Const {
        let TypeData::Pointer { space, pointee: None } = cx.types[cx.constants[constant].ty] else {
            return constant;
        };
        if let Some(&typed) = self.0.get(&constant) {
            return typed;
        }
        let typed = match cx.constants[constant].kind.clone() {
            ConstKind::Global(global) => cx.global_address(global),
            ConstKind::Function(func) => cx.function_address(func),
            ConstKind::Expr { op: op @ Op::Gep(source), inbounds, mut operands } => {
                let base = self.get(cx, operands[0]);
                operands[0] = convert_constant(cx, base, source);
                let indices: SmallVec<[Value; 4]> =
                    operands[1..].iter().map(|&it| it.into()).collect();
                let ty = element_pointer(cx, cx.constants[operands[0]].ty, &indices);
                cx.constants.intern(ty, ConstKind::Expr { op, inbounds, operands })
            }
            mut kind => {
                if let ConstKind::Expr { operands, .. } = &mut kind {
                    operands.iter_mut().for_each(|operand| *operand = self.get(cx, *operand));
                }
                let ty = cx.pointer_to(Type::I32, space);
                cx.constants.intern(ty, kind)
            }
        };
        *self.0.entry(constant).or_insert(typed)
    }

    /// Debug info names functions and variables.
    fn type_metadata(&mut self, cx: &mut Context) {
        let values = cx.metadata.iter().filter_map(|(md, _)| Some((md, cx.md_as_const(md)?)));
        for (md, constant) in values.collect::<Vec<_>>() {
            let typed = self.get(cx, constant);
            cx.metadata.set(md, MdData::Value(typed));
        }
    }

    fn type_instruction(&mut self, inserter: &mut Inserter, inst: Inst) -> Result<()> {
        for operand in inserter.body.operands_mut(inst) {
            if let Some(constant) = operand.as_const() {
                *operand = self.get(inserter.cx, constant).into();
            }
        }
        if let Some(pointee) = accessed_type(inserter.cx, inserter.body, inst) {
            convert_operand(inserter, inst, 0, pointee);
        }
        if let Op::Call(callee) = inserter.body[inst].op {
            type_callee(inserter.cx, inserter.body, inst, callee)?;
        }
        if is_opaque(inserter.cx, inserter.body[inst].ty) {
            inserter.body[inst].ty = result_type(inserter.cx, inserter.body, inst)?;
        }
        Ok(())
    }
}

/// A declaration takes the pointers that its first call passes.
fn type_callee(cx: &mut Context, body: &Body, call: Inst, callee: Func) -> Result<()> {
    let passed: SmallVec<[Type; 8]> =
        body.operands(call).iter().map(|&it| body.type_of(cx, it)).collect();
    let (result, params) = cx.types.signature(cx.functions[callee].ty);
    if params.iter().any(|&param| is_opaque(cx, param)) {
        cx.functions[callee].ty = cx.types.function(result, &passed);
    } else if !passed.starts_with(params) {
        let why = format!(
            "`{}` is given pointers to objects of different sizes",
            cx.function_name(callee)
        );
        return Err(Error::new(body[call].origin, why));
    }
    Ok(())
}

fn result_type(cx: &mut Context, body: &Body, inst: Inst) -> Result<Type> {
    let (operands, space) =
        (body.operands(inst), cx.types.address_space(body[inst].ty).unwrap_or(0));
    let pointee = match body[inst].op {
        Op::Alloca(ty) => Some(ty),
        Op::Gep(_) => {
            return Ok(element_pointer(cx, body.type_of(cx, operands[0]), &operands[1..]));
        }
        Op::Cast(_) => cx.types.pointee(body.type_of(cx, operands[0])),
        _ => None,
    };
    let unknown =
        || Error::new(body[inst].origin, "DXIL cannot tell which object this points into");
    Ok(cx.pointer_to(pointee.ok_or_else(unknown)?, space))
}
