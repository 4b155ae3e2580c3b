//! Intrinsics that only compute, by their names without `llvm.` and without type suffixes.

use dxilc_ir::{BinaryOp, InstFlags};
use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, Signed, ToPrimitive};

use super::arithmetic::binary;
use super::value::{Float, Scalar, Val, class, fits, lanewise, range};
use super::{Result, fault};

/// `llvm.uadd.sat.v2i32` gives `uadd.sat`.
pub(super) fn base_name(name: &str) -> Option<&str> {
    let name = name.strip_prefix("llvm.")?;
    let is_suffix = |part: &str| {
        let rest = part.strip_prefix(['i', 'f', 'v', 'p', 'a']).unwrap_or(part);
        let is_type = rest.starts_with(|first: char| first.is_ascii_digit());
        (is_type && part != "i8packed") || part == "tdx" || part.contains('_')
    };
    let kept = name.split('.').take_while(|part| !is_suffix(part));
    name.get(..kept.map(|part| part.len() + 1).sum::<usize>().checked_sub(1)?)
}

/// `result` is the type of the result's lanes, if they are numbers.
pub(super) fn evaluate(name: &str, args: &[Val], result: Option<Scalar>) -> Result<Val> {
    if let Some(value) = across_lanes(name, args)? {
        return Ok(value);
    }
    let width = result.map_or(0, |scalar| scalar.width);
    let value = lanewise(args, |args| {
        let value = match args.first() {
            Some(Val::Int(_)) => of_integers(name, args, width),
            Some(Val::Float(_)) => of_floats(name, args, width),
            _ => None,
        };
        value.map_or_else(|| fault(format!("`{name}` is not interpreted")), Ok)
    })?;
    if result.is_some() || !matches!(args[0], Val::Many(_)) {
        return Ok(value);
    }
    let column = |index: usize| value.lanes().iter().map(move |pair| pair.lanes()[index].clone());
    Ok(Val::Many(vec![Val::Many(column(0).collect()), Val::Many(column(1).collect())]))
}

/// Two scalars joined by an instruction such as `add`, or by an intrinsic such as `umin`.
pub(super) fn combine(name: &str, left: &Val, right: &Val) -> Result<Val> {
    match BinaryOp::from_name(name) {
        Some(op) => binary(op, InstFlags::empty(), left, right),
        None => evaluate(name, &[left.clone(), right.clone()], None),
    }
}

/// Joins one or more scalars from the left.
pub(super) fn fold(name: &str, values: &[Val]) -> Result<Val> {
    values[1..].iter().try_fold(values[0].clone(), |sum, next| combine(name, &sum, next))
}

fn dot(left: &[Val], right: &[Val]) -> Result<Val> {
    let is_float = matches!(left[0], Val::Float(_));
    let (add, multiply) = if is_float { ("fadd", "fmul") } else { ("add", "mul") };
    let products = left.iter().zip(right).map(|(a, b)| combine(multiply, a, b));
    fold(add, &products.collect::<Result<Vec<_>>>()?)
}

fn across_lanes(name: &str, args: &[Val]) -> Result<Option<Val>> {
    let lanes = |index: usize| args[index].lanes();
    let size = |index: usize| args[index].u32() as usize;
    let is_set = |lane: &Val| match lane {
        Val::Float(float) => float.value() != 0.0,
        int => int.is_true(),
    };
    Ok(Some(match name {
        "vector.reduce.fadd" | "vector.reduce.fmul" => {
            fold(&name["vector.reduce.".len()..], &[lanes(0), lanes(1)].concat())?
        }
        "vector.reduce.fmin" => fold("minnum", lanes(0))?,
        "vector.reduce.fmax" => fold("maxnum", lanes(0))?,
        "vector.reduce.fminimum" => fold("minimum", lanes(0))?,
        "vector.reduce.fmaximum" => fold("maximum", lanes(0))?,
        "vector.reverse" => Val::Many(lanes(0).iter().rev().cloned().collect()),
        "dx.all" => Val::bool(lanes(0).iter().all(is_set)),
        "dx.any" => Val::bool(lanes(0).iter().any(is_set)),
        "dx.fdot" | "dx.sdot" | "dx.udot" => dot(lanes(0), lanes(1))?,
        "dx.dot2" | "dx.dot3" | "dx.dot4" => dot(&args[..args.len() / 2], &args[args.len() / 2..])?,
        "dx.normalize" => {
            let length = dot(lanes(0), lanes(0))?.float();
            let length = Val::round(length.width, length.value().sqrt());
            lanewise(args, |lane| combine("fdiv", &lane[0], &length))?
        }
        "dx.cross" => {
            let term = |a: usize, b: usize| combine("fmul", &lanes(0)[a % 3], &lanes(1)[b % 3]);
            let lane = |at: usize| combine("fsub", &term(at + 1, at + 2)?, &term(at + 2, at + 1)?);
            Val::Many((0..3).map(lane).collect::<Result<_>>()?)
        }
        // Matrices are stored column by column.
        "matrix.transpose" => {
            let (rows, columns) = (size(1), size(2));
            let cell = |at: usize| lanes(0)[at % columns * rows + at / columns].clone();
            Val::Many((0..rows * columns).map(cell).collect())
        }
        "matrix.multiply" => {
            let (rows, inner, columns) = (size(2), size(3), size(4));
            let cell = |at| {
                let row: Vec<_> = lanes(0).iter().skip(at % rows).step_by(rows).cloned().collect();
                dot(&row, &lanes(1)[at / rows * inner..][..inner])
            };
            Val::Many((0..rows * columns).map(cell).collect::<Result<_>>()?)
        }
        _ => match name.strip_prefix("vector.reduce.") {
            Some(operation) => fold(operation, lanes(0))?,
            None => return Ok(None),
        },
    }))
}

fn of_integers(name: &str, args: &[Val], result_width: u32) -> Option<Val> {
    let first = args[0].int();
    let width = first.width;
    let signed = name.trim_start_matches("dx.").starts_with('s');
    let arg = |index: usize| args[index].int().read(signed);
    let same = |number| Val::wrap(width, number);
    let saturated = |number: BigInt| {
        let (least, greatest) = range(width, signed);
        same(number.clamp(least, greatest))
    };
    let checked = |number: BigInt| {
        let overflows = Val::bool(!fits(&number, width, signed));
        Val::Many(vec![same(number), overflows])
    };
    let bits = || (0..width.into()).map(|index| first.bits.bit(index));
    let count = |found: Option<usize>| match found {
        None if args[1].is_true() => Val::Undefined,
        found => same(found.unwrap_or(width as usize).into()),
    };
    let position = |found: Option<usize>| Val::i32(found.map_or(-1, |index| index as i64));
    let joined = || arg(0) << width | arg(1);
    let turn = || (arg(2) % width).to_u32();
    Some(match name {
        "abs" if args[1].is_true() && !fits(&first.signed().abs(), width, true) => Val::Undefined,
        "abs" => same(first.signed().abs()),
        "smin" | "umin" => same(arg(0).min(arg(1))),
        "smax" | "umax" => same(arg(0).max(arg(1))),
        "scmp" | "ucmp" => Val::wrap(result_width, arg(0).cmp(&arg(1)) as i8),
        "sadd.sat" | "uadd.sat" => saturated(arg(0) + arg(1)),
        "ssub.sat" | "usub.sat" => saturated(arg(0) - arg(1)),
        "sshl.sat" | "ushl.sat" => match args[1].int().bits.to_u32() {
            Some(shift) if shift < width => saturated(arg(0) << shift),
            _ => Val::Undefined,
        },
        "sadd.with.overflow" | "uadd.with.overflow" => checked(arg(0) + arg(1)),
        "ssub.with.overflow" | "usub.with.overflow" => checked(arg(0) - arg(1)),
        "smul.with.overflow" | "umul.with.overflow" => checked(arg(0) * arg(1)),
        "fshl" => same(joined() << turn()? >> width),
        "fshr" => same(joined() >> turn()?),
        "ctpop" => Val::wrap(result_width, first.bits.count_ones()),
        "ctlz" => count(bits().rev().position(|bit| bit)),
        "cttz" => count(bits().position(|bit| bit)),
        "bitreverse" => same(bits().fold(BigInt::ZERO, |high, bit| high * 2 + u8::from(bit))),
        "bswap" => {
            let mut bytes = first.bits.to_bytes_le();
            bytes.resize(width as usize / 8, 0);
            same(BigUint::from_bytes_be(&bytes).into())
        }
        "expect" | "dx.resource.nonuniformindex" => args[0].clone(),
        "dx.firstbitlow" => position(bits().position(|bit| bit)),
        "dx.firstbituhigh" => position(bits().rev().position(|bit| bit)),
        "dx.firstbitshigh" => position(bits().rev().position(|bit| bit != first.is_negative())),
        "dx.imad" | "dx.umad" => same(arg(0) * arg(1) + arg(2)),
        "dx.sclamp" | "dx.uclamp" => same(arg(0).max(arg(1)).min(arg(2))),
        "dx.sign" => Val::i32(first.signed().signum()),
        "dx.imul" | "dx.umul" => {
            let read = |index: usize| args[index].int().read(name == "dx.imul");
            let product = read(0) * read(1);
            Val::Many(vec![same(&product >> width), same(product)])
        }
        "dx.asdouble" => {
            Val::Float(Float { width: 64, bits: (arg(1) << 32u32 | arg(0)).to_u64()? })
        }
        "dx.legacyf16tof32" => {
            Val::round(32, Float { width: 16, bits: (args[0].u32() & 0xffff).into() }.value())
        }
        "dx.dot4add.i8packed" | "dx.dot4add.u8packed" => {
            let byte = |index: usize, at: u32| {
                Val::wrap(8, arg(index) >> (at * 8)).int().read(name.ends_with("i8packed"))
            };
            same((0..4).fold(arg(0), |sum, at| sum + byte(1, at) * byte(2, at)))
        }
        _ => return None,
    })
}

fn of_floats(name: &str, args: &[Val], result_width: u32) -> Option<Val> {
    let first = args[0].float();
    let (width, x) = (first.width, first.value());
    let arg = |index: usize| args[index].float().value();
    let rounded = |number| Val::round(width, number).float().value();
    let is = |mask| Some(Val::bool(first.class() & mask != 0));
    let pick = |wanted| if x.total_cmp(&arg(1)) == wanted { x } else { arg(1) };
    let exponent = || args[1].int().signed().clamp((-4096).into(), 4096.into()).to_i32();
    let number = match name {
        "fabs" => return Some(first.with_sign(false)),
        "copysign" => return Some(first.with_sign(args[1].float().is_negative())),
        "is.fpclass" => return is(args[1].u32()),
        "dx.isnan" => return is(class::NAN),
        "dx.isinf" => return is(class::INFINITE),
        "dx.isfinite" => return is(class::FINITE),
        "dx.isnormal" => return is(class::NORMAL),
        "dx.sign" => return Some(Val::i32(i32::from(x > 0.0) - i32::from(x < 0.0))),
        "dx.splitdouble" => {
            return Some(Val::Many(vec![Val::i32(first.bits), Val::i32(first.bits >> 32)]));
        }
        "dx.legacyf32tof16" => return Some(Val::i32(Val::round(16, x).float().bits)),
        "fptosi.sat" | "fptoui.sat" => {
            let (least, greatest) = range(result_width, name == "fptosi.sat");
            let whole = BigInt::from_f64(x.clamp(f64::MIN, f64::MAX).trunc()).unwrap_or_default();
            return Some(Val::wrap(result_width, whole.clamp(least, greatest)));
        }
        "lround" | "llround" => return Some(whole(x.round(), result_width)),
        "lrint" | "llrint" => return Some(whole(x.round_ties_even(), result_width)),
        "modf" => {
            let fraction = if x.is_infinite() { 0.0 } else { x.fract() }.copysign(x);
            return Some(Val::Many(vec![
                Val::round(width, fraction),
                Val::round(width, x.trunc()),
            ]));
        }
        "frexp" => {
            let (fraction, exponent) = libm::frexp(x);
            let exponent = if x.is_finite() { Val::i32(exponent) } else { Val::Undefined };
            return Some(Val::Many(vec![Val::round(width, fraction), exponent]));
        }
        "sincos" => {
            return Some(Val::Many(vec![Val::round(width, x.sin()), Val::round(width, x.cos())]));
        }
        "minimum" | "maximum" if x.is_nan() || arg(1).is_nan() => f64::NAN,
        "minnum" | "maxnum" | "minimumnum" | "maximumnum" if x.is_nan() => arg(1),
        "minnum" | "maxnum" | "minimumnum" | "maximumnum" if arg(1).is_nan() => x,
        // These may give either zero when they compare the two.
        "minnum" | "maxnum" if x == arg(1) => x,
        "minnum" | "minimum" | "minimumnum" => pick(std::cmp::Ordering::Less),
        "maxnum" | "maximum" | "maximumnum" => pick(std::cmp::Ordering::Greater),
        "fma" => x.mul_add(arg(1), arg(2)),
        "fmuladd" => rounded(x * arg(1)) + arg(2),
        "ldexp" => libm::ldexp(x, exponent()?),
        "powi" => x.powi(exponent()?),
        "pow" => x.powf(arg(1)),
        "atan2" => x.atan2(arg(1)),
        "dx.nclamp" => x.max(arg(1)).min(arg(2)),
        "dx.lerp" => x + arg(2) * (arg(1) - x),
        "dx.step" => {
            if arg(1) < x {
                0.0
            } else {
                1.0
            }
        }
        "dx.dot2add" => x + arg(1) * arg(3) + arg(2) * arg(4),
        _ => function_of_one_float(name)?(x),
    };
    Some(Val::round(width, number))
}

fn whole(number: f64, width: u32) -> Val {
    let whole = BigInt::from_f64(number).filter(|whole| fits(whole, width, true));
    whole.map_or(Val::Undefined, |whole| Val::wrap(width, whole))
}

fn function_of_one_float(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "floor" => f64::floor,
        "ceil" => f64::ceil,
        "trunc" => f64::trunc,
        "round" => f64::round,
        "roundeven" | "rint" | "nearbyint" => f64::round_ties_even,
        "sqrt" => f64::sqrt,
        "sin" => f64::sin,
        "cos" => f64::cos,
        "tan" => f64::tan,
        "asin" => f64::asin,
        "acos" => f64::acos,
        "atan" => f64::atan,
        "sinh" => f64::sinh,
        "cosh" => f64::cosh,
        "tanh" => f64::tanh,
        "exp" => f64::exp,
        "exp2" => f64::exp2,
        "exp10" => libm::exp10,
        "log" => f64::ln,
        "log2" => f64::log2,
        "log10" => f64::log10,
        "canonicalize" | "arithmetic.fence" => |x| x,
        "dx.degrees" => f64::to_degrees,
        "dx.radians" => f64::to_radians,
        "dx.frac" => |x| x - x.floor(),
        "dx.rsqrt" => |x| x.sqrt().recip(),
        "dx.saturate" => |x| if x > 0.0 { x.min(1.0) } else { 0.0 },
        _ => return None,
    })
}
