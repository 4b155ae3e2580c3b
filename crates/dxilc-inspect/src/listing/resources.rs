//! The tables of buffer definitions and resource bindings.

use dxilc_dxil::{Binding, Program, Resource, Shape, Variable};
use dxilc_ir::{Context, Result};
use dxilc_spec::{ResourceClass, ResourceKind};

use crate::names::{self, word};

/// Where the comments with offsets start.
const OFFSET_COLUMN: usize = 54;

pub(super) fn definitions(out: &mut String, program: &Program, cx: &Context) -> Result<()> {
    out.push_str(";\n; Buffer Definitions:\n;\n");
    for (resource, layout) in program.resources.iter().zip(program.layouts(cx)?) {
        let title = match resource.ty.kind {
            ResourceKind::CBuffer => "cbuffer",
            ResourceKind::TBuffer => "tbuffer",
            ResourceKind::StructuredBuffer => "Resource bind info for",
            _ => continue,
        };
        say!(out, "; {title} {}", resource.name);
        out.push_str("; {\n;\n");
        match &layout {
            Some(whole) => variable(out, whole, 3, program.options.native_low_precision),
            None => say!(out, ";   [{} x i8] (type annotation not present)", resource.ty.size),
        }
        if !matches!(layout, Some(Variable { shape: Shape::Struct(..), .. })) {
            out.push_str(";\n");
        }
        out.push_str("; }\n;\n");
    }
    Ok(())
}

fn variable(out: &mut String, it: &Variable, indent: usize, native_low_precision: bool) {
    let margin = format!(";{:indent$}", "");
    let is_outermost = indent == 3;
    let close = |out: &mut String, start: &str| {
        let declaration = format!("{margin}{start} {};", names::declarator(it));
        let size = if is_outermost { format!(" Size: {:>5}", it.size) } else { String::new() };
        say!(out, "{declaration:<OFFSET_COLUMN$}; Offset:{:>5}{size}", it.offset);
    };
    let Shape::Struct(name, members) = &it.shape else {
        return close(out, &names::hlsl_type(&it.shape, native_low_precision));
    };
    say!(out, "{margin}struct {name}");
    *out += &format!("{margin}{{\n;\n");
    if members.is_empty() {
        say!(out, "{margin}    /* empty struct */");
    }
    members.iter().for_each(|member| variable(out, member, indent + 4, native_low_precision));
    say!(out, "{margin}");
    close(out, "}");
    out.push_str(";\n");
}

pub(super) fn bindings(out: &mut String, program: &Program) {
    out.push_str(concat!(
        ";\n; Resource Bindings:\n;\n",
        "; Name                                 Type  Format         Dim      ID      HLSL Bind  Count\n",
        "; ------------------------------ ---------- ------- ----------- ------- -------------- ------\n",
    ));
    for resource in program.resources.iter() {
        let (name, code) = (&resource.name, resource.ty.class.code());
        let Binding { space, lower_bound, size } = resource.binding;
        let class = word("texture UAV cbuffer sampler", code);
        let (format, dimension) = format_and_dimension(resource);
        let id = format!("{}{}", word("T U CB S", code), resource.id);
        let space = if space == 0 { String::new() } else { format!(",space{space}") };
        let bind = format!("{}{lower_bound}{space}", word("t u cb s", code));
        let count = if size == Binding::UNBOUNDED { "unbounded".into() } else { size.to_string() };
        say!(out, "; {name:<31}{class:>10}{format:>8}{dimension:>12}{id:>8}{bind:>15}{count:>6}");
    }
    out.push_str(";\n");
}

fn format_and_dimension(Resource { ty, .. }: &Resource) -> (&'static str, String) {
    let access = match ty.class {
        ResourceClass::Uav if ty.has_counter => "r/w+cnt",
        ResourceClass::Uav => "r/w",
        _ => "r/o",
    };
    let shapes = "invalid 1d 2d 2dMS 3d cube 1darray 2darray 2darrayMS cubearray buf rawbuf \
        structbuf cbuffer sampler tbuffer ras fbtex2d fbtex2darray";
    let (component, shape) =
        (names::component_type(ty.component_type), word(shapes, ty.kind.code()));
    match ty.kind {
        ResourceKind::CBuffer | ResourceKind::Sampler => ("NA", "NA".into()),
        ResourceKind::RawBuffer => ("byte", access.into()),
        ResourceKind::StructuredBuffer => ("struct", access.into()),
        _ if ty.sample_count != 0 => (component, format!("{shape}{}", ty.sample_count)),
        _ => (component, shape.into()),
    }
}
