//! Intrinsics that look across the lanes of vectors and matrices.

use dxilc_ir::{BinaryOp, Type, Value};
use dxilc_spec::DxOp;

use super::Call;
use crate::edit::{Editor, Values};

/// `all` or `any`.
pub(super) fn test_lanes(ed: &mut Editor, call: &Call, combine: BinaryOp) -> Values {
    let test = |&x: &Value| if ed.ty(x).is_float() { ed.une(x, 0.0) } else { ed.ne(x, 0) };
    let flags: Values = call.arguments[0].iter().map(test).collect();
    flags.into_iter().reduce(|a, b| ed.binary(combine, a, b)).into_iter().collect()
}

/// The index of the first lane that is not zero, or else the number of lanes.
pub(super) fn count_zero_lanes(ed: &mut Editor, call: &mut Call) -> Values {
    let lanes = call.arguments[0].iter().enumerate().rev();
    let all = ed.i32(lanes.len() as u32);
    let first = lanes.fold(
        all,
        |later, (index, &lane)| build!(ed, (select (ne lane 0) {ed.i32(index as u32)} later)),
    );
    Values::from_slice(&[first])
}

/// The sum of products, where `mad` is the op that adds one of them.
fn dot(ed: &mut Editor, mad: DxOp, a: &[Value], b: &[Value]) -> Value {
    let ty = ed.ty(a[0]);
    if matches!(ty, Type::F16 | Type::F32) && (2..=4).contains(&a.len()) {
        return ed.op([DxOp::Dot2, DxOp::Dot3, DxOp::Dot4][a.len() - 2], &[a, b].concat());
    }
    let first = ed.binary(if ty.is_float() { BinaryOp::FMul } else { BinaryOp::Mul }, a[0], b[0]);
    a.iter().zip(b).skip(1).fold(first, |sum, (&a, &b)| ed.op(mad, &[a, b, sum]))
}

pub(super) fn dot_product(ed: &mut Editor, call: &Call, mad: DxOp) -> Values {
    Values::from_slice(&[dot(ed, mad, &call.arguments[0], &call.arguments[1])])
}

pub(super) fn cross(ed: &mut Editor, call: &mut Call) -> Values {
    let (&[ax, ay, az], &[bx, by, bz]) = (&call.arguments[0][..], &call.arguments[1][..]) else {
        return Values::new();
    };
    let minors = [(ay, bz, az, by), (az, bx, ax, bz), (ax, by, ay, bx)];
    minors.into_iter().map(|(a, b, c, d)| build!(ed, (fsub (fmul a b) (fmul c d)))).collect()
}

pub(super) fn normalize(ed: &mut Editor, call: &mut Call) -> Values {
    let lanes = &call.arguments[0];
    let squares = dot(ed, DxOp::FMad, lanes, lanes);
    let factor = ed.unary(DxOp::Rsqrt, squares);
    lanes.iter().map(|&lane| ed.fmul(lane, factor)).collect()
}

pub(super) fn make_doubles(ed: &mut Editor, call: &mut Call) -> Values {
    let words = call.arguments[0].iter().zip(&call.arguments[1]);
    words.map(|(&low, &high)| ed.op_for(DxOp::MakeDouble, Type::F64, &[low, high])).collect()
}

/// The last `N` arguments, which give a matrix's shape.
fn shape<const N: usize>(ed: &Editor, call: &Call) -> [usize; N] {
    let first = call.arguments.len() - N;
    let number = |index| ed.bits(call.scalar(first + index)).filter(|&it| it <= u16::MAX.into());
    std::array::from_fn(|index| number(index).unwrap_or(0) as usize)
}

/// Matrices lie column after column.
pub(super) fn multiply_matrices(ed: &mut Editor, call: &mut Call) -> Values {
    let ([rows, inner, columns], [a, b, ..]) = (shape(ed, call), call.arguments) else {
        return Values::new();
    };
    let fits =
        [a.len(), b.len(), call.results.len()] == [rows * inner, inner * columns, rows * columns];
    let mut product = Values::new();
    while fits && ed.ty(a[0]) == ed.ty(b[0]) && product.len() < rows * columns && !ed.is_doomed() {
        let row: Values = a.iter().skip(product.len() % rows).step_by(rows).copied().collect();
        let mad = if ed.ty(a[0]).is_float() { DxOp::FMad } else { DxOp::IMad };
        product.push(dot(ed, mad, &row, &b[product.len() / rows * inner..][..inner]));
    }
    product
}

pub(super) fn transpose(ed: &mut Editor, call: &mut Call) -> Values {
    let ([rows, columns], lanes) = (shape(ed, call), &call.arguments[0]);
    let count = if rows * columns == lanes.len() { lanes.len() } else { 0 };
    (0..count).map(|index| lanes[index % columns * rows + index / columns]).collect()
}

/// The address of each of `count` elements, whose columns start `stride` elements apart.
fn matrix_places(ed: &mut Editor, call: &Call, ty: Type, count: usize) -> Values {
    let ([rows, _], bytes) = (shape(ed, call), ed.size(ty));
    let first = call.arguments.len() - 5;
    let (start, stride) = (call.scalar(first), ed.resize(call.scalar(first + 1), Type::I32));
    let place = |index: usize| {
        let element =
            build!(ed, (add (mul stride {(index / rows) as u32}) {(index % rows) as u32}));
        ed.offset(start, element, bytes)
    };
    (0..if rows == 0 { 0 } else { count }).map(place).collect()
}

pub(super) fn load_matrix(ed: &mut Editor, call: &mut Call) -> Values {
    let Some(&ty) = call.results.first() else { return Values::new() };
    let places = matrix_places(ed, call, ty, call.results.len());
    places.into_iter().map(|pointer| ed.load(ty, pointer, 0)).collect()
}

pub(super) fn store_matrix(ed: &mut Editor, call: &mut Call) -> Values {
    let lanes = &call.arguments[0];
    for (pointer, &lane) in
        matrix_places(ed, call, ed.ty(lanes[0]), lanes.len()).into_iter().zip(lanes)
    {
        ed.store(pointer, lane, 0);
    }
    Values::new()
}

/// Signatures hold booleans as words.
fn signature_type(ty: Type) -> Type {
    if ty == Type::I1 { Type::I32 } else { ty }
}

pub(super) fn load_input(ed: &mut Editor, call: &mut Call) -> Values {
    let vertex = Some(call.scalar(3)).filter(|&it| !ed.is_poison(it));
    let vertex = vertex.unwrap_or_else(|| ed.unused(Type::I32));
    let lane = |(index, &ty): (u32, &Type)| {
        let operands = [call.scalar(0), call.scalar(1), ed.add(call.scalar(2), index), vertex];
        let value = ed.op_for(DxOp::LoadInput, signature_type(ty), &operands);
        if ty == Type::I1 { ed.ne(value, 0) } else { value }
    };
    (0..).zip(call.results).map(lane).collect()
}

pub(super) fn store_output(ed: &mut Editor, call: &mut Call) -> Values {
    for (index, &lane) in (0u32..).zip(&call.arguments[3]) {
        let lane = ed.resize(lane, signature_type(ed.ty(lane)));
        let operands = [call.scalar(0), call.scalar(1), ed.add(call.scalar(2), index), lane];
        ed.op(DxOp::StoreOutput, &operands);
    }
    Values::new()
}
