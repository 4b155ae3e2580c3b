//! The root signature and the subobjects. A container keeps them in parts; a module on its own
//! carries them as metadata.

use dxilc_container::{RootSignature, Subobject, SubobjectKind};
use dxilc_ir::{Context, Md, Result, Type};

use super::{Fields, NodeBuilder, check_expansion};
use crate::Program;

const ROOT_SIGNATURE: &str = "dx.rootSignature";
const SUBOBJECTS: &str = "dx.subobjects";

/// The names and operands of the metadata for an RTS0 part and for subobjects.
pub fn carried_metadata(
    cx: &mut Context,
    root_signature: Option<&[u8]>,
    subobjects: &[Subobject],
) -> [(&'static str, Vec<Md>); 2] {
    [
        (ROOT_SIGNATURE, root_signature.iter().map(|bytes| write_bytes(cx, bytes)).collect()),
        (SUBOBJECTS, subobjects.iter().map(|it| write_subobject(cx, it)).collect()),
    ]
}

/// Takes that metadata out of a module that goes into a container.
pub fn remove_carried_metadata(cx: &mut Context) {
    cx.metadata
        .named
        .retain(|(name, _)| ![ROOT_SIGNATURE, SUBOBJECTS].contains(&&cx.strings[*name]));
}

impl Program {
    pub(super) fn read_carried(&mut self, cx: &Context) -> Result<()> {
        if let Some((fields, entry)) =
            Fields::single(cx, ROOT_SIGNATURE)?.zip(self.entries.first_mut())
        {
            entry.root_signature = Some(root_signature(fields)?);
        }
        check_expansion(cx, SUBOBJECTS)?;
        self.subobjects = Fields::all(cx, SUBOBJECTS).map(read_subobject).collect::<Result<_>>()?;
        Ok(())
    }
}

pub(super) fn root_signature(fields: Fields) -> Result<RootSignature> {
    RootSignature::parse(&read_bytes(fields)?).map_err(|error| fields.malformed(error))
}

pub(super) fn write_bytes(cx: &mut Context, bytes: &[u8]) -> Md {
    NodeBuilder::of_array(cx, Type::I8, bytes.iter().map(|&byte| byte.into()))
}

fn read_bytes(fields: Fields) -> Result<Vec<u8>> {
    Ok(fields.exactly(1)?.array(0)?.into_iter().map(|it| it as u8).collect())
}

fn write_subobject(cx: &mut Context, Subobject { name, kind }: &Subobject) -> Md {
    let mut node = NodeBuilder::default();
    node.string(cx, name).ints(cx, &[kind.code()]);
    match *kind {
        SubobjectKind::StateObjectConfig { flags } => node.ints(cx, &[flags]),
        // The string would be the signature's source text.
        SubobjectKind::RootSignature { ref bytes, .. } => {
            node.md(write_bytes(cx, bytes)).string(cx, "")
        }
        SubobjectKind::Association { ref subobject, ref exports } => {
            let mut names = NodeBuilder::default();
            exports.iter().for_each(|name| _ = names.string(cx, name));
            node.string(cx, subobject).md(names.finish(cx))
        }
        SubobjectKind::ShaderConfig { payload_size, attribute_size } => {
            node.ints(cx, &[payload_size, attribute_size])
        }
        SubobjectKind::PipelineConfig { max_depth, flags } => {
            node.ints(cx, &[max_depth]).ints(cx, flags.as_slice())
        }
        SubobjectKind::HitGroup { kind, shaders: [ref any, ref closest, ref intersection] } => {
            node.ints(cx, &[kind]).string(cx, intersection).string(cx, any).string(cx, closest)
        }
    };
    node.finish(cx)
}

fn read_subobject(fields: Fields) -> Result<Subobject> {
    let text = |fields: Fields, index| fields.string(index).map(String::from);
    let kind = match fields.int(1)? {
        0 => SubobjectKind::StateObjectConfig { flags: fields.int(2)? },
        code @ (1 | 2) => {
            SubobjectKind::RootSignature { local: code == 2, bytes: read_bytes(fields.node(2)?)? }
        }
        8 => {
            let names = fields.node(3)?;
            let exports =
                (0..names.len()).map(|index| text(names, index)).collect::<Result<_>>()?;
            SubobjectKind::Association { subobject: text(fields, 2)?, exports }
        }
        9 => SubobjectKind::ShaderConfig {
            payload_size: fields.int(2)?,
            attribute_size: fields.int(3)?,
        },
        code @ (10 | 12) => SubobjectKind::PipelineConfig {
            max_depth: fields.int(2)?,
            flags: (code == 12).then(|| fields.int(3)).transpose()?,
        },
        11 => SubobjectKind::HitGroup {
            kind: fields.int(2)?,
            shaders: [text(fields, 4)?, text(fields, 5)?, text(fields, 3)?],
        },
        code => return Err(fields.malformed(format_args!("{code} is no kind of subobject"))),
    };
    Ok(Subobject { name: text(fields, 0)?, kind })
}
