//! The comments behind instructions: source positions and variables, and the names of ops and their operands.

use dxilc_dxil::ResourceType;
use dxilc_ir::{Body, ConstKind, DebugKey, DebugKind, Inst, Module, Op, Value};
use dxilc_spec::{DxOp, ResourceClass, ResourceKind};

use crate::names::word;

/// Ends a cycle of scopes.
const MAX_SCOPES: usize = 256;

pub(super) fn print(module: &Module) -> String {
    dxilc_llvm::print_commented(module, &mut |out, body, inst| comment(out, module, body, inst))
}

fn comment(out: &mut String, module: &Module, body: &Body, inst: Inst) {
    let cx = &module.cx;
    let callee = if let Op::Call(func) = body[inst].op { cx.function_name(func) } else { "" };
    if callee.starts_with("llvm.dbg.") {
        return out.extend(variable(module, body.operands(inst)));
    }
    let position = body[inst].origin.debug.expand().and_then(|it| cx.source_positions(it).next());
    if let Some(position) = position.filter(|it| it.line != 0) {
        *out += &format!(" ; line:{} col:{}", position.line, position.column);
    }
    let constant = |index: usize| body.operands(inst).get(index)?.as_const();
    let code = constant(0).and_then(|code| cx.constants.bits(code));
    let Some(code) = code.filter(|_| callee.starts_with("dx.op.")) else { return };
    let Some(op) = u32::try_from(code).ok().and_then(DxOp::from_code) else {
        return *out += &format!("  ; invalid DXIL opcode #{code}");
    };
    let names: Vec<_> = op.info().class.params.iter().map(|param| param.0).collect();
    *out += &format!("  ; {}({})", op.name(), names.join(","));
    if op == DxOp::AnnotateHandle
        && let Some(ty) = constant(2).and_then(|it| ResourceType::from_constant(cx, it))
    {
        *out += &format!("  resource: {}", resource(&ty));
    }
}

/// Names the variable, its piece and its function, from the operands of a debug record.
fn variable(module: &Module, operands: &[Value]) -> Option<String> {
    let cx = &module.cx;
    let [variable, piece] =
        operands.last_chunk()?.map(|it| match cx.constants[it.as_const()?].kind {
            ConstKind::Metadata(md) => Some(md),
            _ => None,
        });
    let piece =
        piece.filter(|&md| cx.debug_node(md).is_some_and(|it| it.kind == DebugKind::Expression))?;
    let variable = cx.debug_node(variable?)?;
    let name = |node| cx.debug_text(node, DebugKey::Name).replace(char::is_control, "\u{FFFD}");
    let mut text =
        format!(" ; var:\"{}\" {}", name(variable), dxilc_llvm::metadata_text(module, piece));
    let scopes = std::iter::successors(Some(variable), |it| cx.debug_node(it.md(DebugKey::Scope)?));
    if let Some(function) = scopes.take(MAX_SCOPES).find(|it| it.kind == DebugKind::Subprogram) {
        text += &format!(" func:\"{}\"", name(function));
    }
    Some(text)
}

fn resource(ty: &ResourceType) -> String {
    let word_if = |condition, word| if condition { word } else { "" };
    let access = match ty.class {
        ResourceClass::Uav if ty.rasterizer_ordered => "ROV",
        ResourceClass::Uav if !ty.kind.is_feedback() => "RW",
        _ => "",
    };
    let name = match ty.kind {
        ResourceKind::RawBuffer | ResourceKind::Sampler => ty.class_name()[1],
        kind => kind.variant_name(),
    };
    let arguments = match ty.kind {
        ResourceKind::StructuredBuffer => {
            format!("<stride={}{}>", ty.size, word_if(ty.has_counter, ", counter"))
        }
        kind if kind.is_typed() && ty.component_count > 1 => {
            format!("<{}x{}>", ty.component_count, ty.component_type.variant_name())
        }
        kind if kind.is_typed() => format!("<{}>", ty.component_type.variant_name()),
        kind if kind.is_feedback() => format!("<{}>", word("MinMip MipRegionUsed", ty.feedback)),
        _ => String::new(),
    };
    let globally = word_if(ty.globally_coherent, "globallycoherent ");
    [globally, word_if(ty.reorder_coherent, "reordercoherent "), access, name, &arguments].concat()
}
