//! Reads the properties of a work graph node.

use dxilc_ir::Result;

use super::Fields;
use crate::{Node, NodeId, NodePort, NodeRecord};

/// Reads the property with this tag, whose value is `list[at]`.
pub(super) fn property(
    node: &mut Node,
    tag: u32,
    list: Fields,
    at: usize,
    unknown: &mut bool,
) -> Result<()> {
    match tag {
        13 => node.launch = list.int(at)?,
        14 => node.is_program_entry = list.flag(at)?,
        15 => node.id = id(list.node(at)?)?,
        16 => node.local_root_table = non_negative(list.int(at)?),
        17 => node.shares_input_of = id(list.node(at)?)?,
        18 => node.dispatch_grid = list.node(at)?.ints(0)?,
        19 => node.max_recursion_depth = list.int(at)?,
        20 => node.inputs = list.node(at)?.map_nodes(0, |it| port(it, unknown))?,
        21 => node.outputs = list.node(at)?.map_nodes(0, |it| port(it, unknown))?,
        _ => node.max_dispatch_grid = list.node(at)?.ints(0)?,
    }
    Ok(())
}

fn non_negative(value: u32) -> Option<u32> {
    (value.cast_signed() >= 0).then_some(value)
}

fn id(fields: Fields) -> Result<NodeId> {
    Ok(NodeId { name: fields.string(0)?.to_owned(), index: fields.int(1)? })
}

fn port(list: Fields, unknown: &mut bool) -> Result<NodePort> {
    let mut port = NodePort::default();
    list.for_each_tag(|tag, at| {
        match tag {
            0 => port.target = id(list.node(at)?)?,
            1 => port.flags = list.int(at)?,
            2 => port.record = record(list.node(at)?, unknown)?,
            3 => port.max_records = list.int(at)?,
            4 => port.max_records_shared_with = non_negative(list.int(at)?),
            5 => port.array_size = list.int(at)?,
            6 => port.allows_sparse_nodes = list.flag(at)?,
            _ => *unknown = true,
        }
        Ok(())
    })?;
    Ok(port)
}

fn record(list: Fields, unknown: &mut bool) -> Result<NodeRecord> {
    let mut record = NodeRecord::default();
    list.for_each_tag(|tag, at| {
        match tag {
            0 => record.size = list.int(at)?,
            1 => {
                record.dispatch_grid = list.node(at)?.ints(0)?;
                *unknown |= list.node(at)?.len() > 3;
            }
            2 => record.alignment = list.int(at)?,
            _ => *unknown = true,
        }
        Ok(())
    })?;
    Ok(record)
}
