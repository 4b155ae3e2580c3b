//! Operations across the lanes of a wave.

use super::intrinsics::{combine, fold};
use super::value::{Val, lanewise};
use super::{Result, fault};

/// As in the CPU runner, so that its results can be compared.
pub(super) const WAVE_LANES: usize = 8;

/// The result in lane `own` of `llvm.dx.<name>`, given each active lane and its arguments.
pub(super) fn evaluate(name: &str, own: usize, active: &[(usize, &[Val])]) -> Result<Val> {
    let args_of = |lane| active.iter().find(|(other, _)| *other == lane).map(|(_, args)| *args);
    let read = |lane| args_of(lane).map_or(Val::Undefined, |args| args[0].clone());
    let own_arg = |index: usize| args_of(own).map_or(0, |args| args[index].u32() as usize);
    let ballot = || active.iter().map(|(lane, args)| args[0].u32() << lane).sum::<u32>();
    let values = |end| -> Vec<Val> {
        active.iter().filter(|(lane, _)| *lane < end).map(|(_, args)| args[0].clone()).collect()
    };
    Ok(match name {
        "wave.getlaneindex" => Val::i32(own),
        "wave.get.lane.count" => Val::i32(WAVE_LANES),
        "wave.is.first.lane" => Val::bool(own == active[0].0),
        "wave.any" => Val::bool(ballot() != 0),
        "wave.all" => Val::bool(ballot().count_ones() as usize == active.len()),
        "wave.ballot" => Val::Many([ballot(), 0, 0, 0].map(Val::i32).into()),
        "wave.active.countbits" => Val::i32(ballot().count_ones()),
        "wave.prefix.bit.count" => Val::i32((ballot() & ((1 << own) - 1)).count_ones()),
        "wave.readlane" => read(own_arg(1)),
        "wave.readlane.first" => read(active[0].0),
        "quad.readlane" => read(own & !3 | own_arg(1)),
        "quad.read.across.x" => read(own ^ 1),
        "quad.read.across.y" => read(own ^ 2),
        "quad.read.across.diagonal" => read(own ^ 3),
        "wave.all.equal" => lanewise(&values(WAVE_LANES), |lanes| {
            Ok(Val::bool(lanes.iter().all(|lane| *lane == lanes[0])))
        })?,
        _ => match name.strip_prefix("wave.prefix.") {
            Some(kind) => lanewise(&[values(own), vec![read(own)]].concat(), |lanes| {
                let (operation, before) = (operation(kind, &lanes[0])?, &lanes[..lanes.len() - 1]);
                let start = identity(&lanes[0], kind.ends_with("product"));
                before.iter().try_fold(start, |sum, next| combine(operation, &sum, next))
            })?,
            None => {
                let kind = name.rsplit('.').next().unwrap_or(name);
                lanewise(&values(WAVE_LANES), |lanes| fold(operation(kind, &lanes[0])?, lanes))?
            }
        },
    })
}

fn identity(sample: &Val, of_product: bool) -> Val {
    match sample {
        Val::Float(float) => Val::round(float.width, of_product.into()),
        int => Val::wrap(int.int().width, of_product),
    }
}

fn operation<'a>(kind: &'a str, sample: &Val) -> Result<&'a str> {
    let (on_integers, on_floats) = match kind {
        "sum" | "usum" => ("add", "fadd"),
        "product" | "uproduct" => ("mul", "fmul"),
        "min" => ("smin", "minnum"),
        "max" => ("smax", "maxnum"),
        "umin" | "umax" | "and" | "or" | "xor" => (kind, kind),
        _ => return fault(format!("the wave operation `{kind}` is not interpreted")),
    };
    Ok(if matches!(sample, Val::Float(_)) { on_floats } else { on_integers })
}
