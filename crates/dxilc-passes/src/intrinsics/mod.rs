//! Intrinsics: which function is which, and what each one becomes.

mod bits;
mod float;
mod handles;
mod integer;
mod table;
mod textures;
mod transfer;
mod vector;
mod wide;

use dxilc_ir::{
    AttributeTarget, AttributeValue, Context, Func, Inst, InstFlags, Op, SecondaryMap, Type,
    TypeData, Value,
};
use dxilc_spec::DxOp;
use smallvec::SmallVec;

pub(crate) use self::wide::{wide_binary, wide_cast};
use crate::edit::{Editor, Values};
use crate::resources::Bindings;

/// How an intrinsic is expanded.
#[derive(Clone, Copy)]
enum Rule {
    /// A hint or a marker, which gives nothing that matters.
    Ignore,
    /// One op, on the arguments and then these constants. It runs once for each lane, unless it
    /// has an operand for every lane.
    Op(DxOp, &'static [u32]),
    /// These three run on each lane of the first arguments.
    Unary(fn(&mut Editor, Value) -> Value),
    Binary(fn(&mut Editor, Value, Value) -> Value),
    Ternary(fn(&mut Editor, Value, Value, Value) -> Value),
    /// Gives, for each lane, the two fields of a struct.
    Pair(fn(&mut Editor, &[Value]) -> [Value; 2]),
    /// Combines every lane of every argument, from the left.
    Reduce(fn(&mut Editor, Value, Value) -> Value),
    /// An op on a texture; see [`textures::sample`].
    Sample(DxOp, &'static [(usize, usize)]),
    Whole(fn(&mut Editor, &mut Call) -> Values),
}

/// A rule, and the arguments that it takes. Each letter of the signature is one argument:
///
/// - `F`, `I`, `N`: floats, integers, either; all capitals stand for the same type
/// - `f`, `i`, `n`: the same, of any type
/// - `h` a handle, `p` a pointer, `_` anything, and a last `*` any further arguments
type Entry = (&'static str, Rule);

/// A call of an intrinsic, with its arguments as scalars.
pub(crate) struct Call<'a> {
    pub inst: Inst,
    pub arguments: &'a [Values],
    /// The types of the scalars that it must give.
    pub results: &'a [Type],
    pub bindings: &'a mut Bindings,
}

impl Call<'_> {
    /// The first scalar of an argument.
    pub(crate) fn scalar(&self, index: usize) -> Value {
        self.arguments[index][0]
    }

    /// The alignment that the call promises for a pointer.
    fn alignment(&self, ed: &Editor, index: u32) -> u32 {
        match ed.cx.attribute(ed.body[self.inst].notes, AttributeTarget::Param(index), "align") {
            Some(AttributeValue::Int(bytes)) => bytes.min(16) as u32,
            _ => 1,
        }
    }
}

/// A module's intrinsics, and the bindings that their calls have named.
#[derive(Default)]
pub(crate) struct Intrinsics {
    entries: SecondaryMap<Func, Option<Option<Entry>>>,
    pub bindings: Bindings,
}

impl Intrinsics {
    fn entry(&mut self, cx: &Context, func: Func) -> Option<Entry> {
        *self.entries[func].get_or_insert_with(|| identify(cx.function_name(func)))
    }

    pub(crate) fn is_known(&mut self, cx: &Context, func: Func) -> bool {
        self.entry(cx, func).is_some()
    }

    pub(crate) fn is_ignored(&mut self, cx: &Context, func: Func) -> bool {
        matches!(self.entry(cx, func), Some((_, Rule::Ignore)))
    }

    /// Whether a call says something that DXIL must say in another way.
    pub(crate) fn becomes_ops(&mut self, cx: &Context, func: Func) -> bool {
        self.is_known(cx, func) && !self.is_ignored(cx, func)
    }

    pub(crate) fn is_wave_op(&mut self, cx: &Context, func: Func) -> bool {
        matches!(self.entry(cx, func), Some((_, Rule::Op(op, _))) if op.depends_on_active_lanes())
    }

    /// The scalars that a call of an intrinsic gives.
    pub(crate) fn expand(
        &mut self,
        ed: &mut Editor,
        inst: Inst,
        arguments: &[Values],
        results: &[Type],
    ) -> Values {
        let Op::Call(callee) = ed.body[inst].op else { return Values::new() };
        let entry = self.entry(ed.cx, callee).filter(|entry| fits(ed, entry.0, arguments));
        let call = &mut Call { inst, arguments, results, bindings: &mut self.bindings };
        ed.precise = ed.body[inst].flags & InstFlags::PRECISE;
        let mut lanes = entry.map(|(_, rule)| apply(ed, rule, call)).unwrap_or_default();
        ed.precise = InstFlags::empty();
        // Ops count in words, where an intrinsic may have another width.
        for (lane, &ty) in lanes.iter_mut().zip(results) {
            if ed.cx.types.int_bits(ed.ty(*lane)).and(ed.cx.types.int_bits(ty)).is_some() {
                *lane = ed.resize(*lane, ty);
            }
        }
        if entry.is_none() || !lanes.iter().map(|&lane| ed.ty(lane)).eq(results.iter().copied()) {
            let name = ed.cx.function_name(callee);
            ed.refuse(Type::I32, format!("`{name}` does not have the type of that intrinsic"));
            return results.iter().map(|&ty| ed.poison(ty)).collect();
        }
        lanes
    }
}

pub(crate) fn is_intrinsic(name: &str) -> bool {
    identify(name).is_some()
}

fn identify(name: &str) -> Option<Entry> {
    if let Some(mangled) = name.strip_prefix("_ZN6__dxil") {
        let (length, rest) = mangled.split_at(mangled.find(|it: char| !it.is_ascii_digit())?);
        let name = rest.get(..length.parse().ok()?)?;
        if name == "StructPointer" {
            return Some(("hih", Rule::Whole(textures::struct_pointer)));
        }
        return Some(match DxOp::from_name(name)? {
            DxOp::CreateHandleFromHeap => ("ii", Rule::Whole(handles::header_heap_handle)),
            op => ("*", Rule::Op(op, &[])),
        });
    }
    // The types that follow the name say nothing that the function's type does not.
    let mut name = name.strip_prefix("llvm.")?;
    loop {
        if let Some(entry) = table::entry(name) {
            return Some(entry);
        }
        name = name.rsplit_once('.')?.0;
    }
}

fn fits(ed: &Editor, signature: &str, arguments: &[Values]) -> bool {
    let letters = signature.trim_end_matches('*');
    let has_more = letters.len() < signature.len() && arguments.len() > letters.len();
    let mut shared = None;
    let mut fits = |(letter, lanes): (u8, &Values)| {
        let ty = ed.ty(lanes[0]);
        let is_int = ed.cx.types.int_bits(ty).is_some();
        let is_kind = match letter.to_ascii_lowercase() {
            b'f' => ty.is_float(),
            b'i' => is_int,
            b'n' => is_int || ty.is_float(),
            b'h' => matches!(ed.cx.types[ty], TypeData::Target { .. }),
            b'p' => ed.cx.types.address_space(ty).is_some(),
            _ => return true,
        };
        let shape = (ty, lanes.len());
        is_kind
            && lanes.iter().all(|&lane| ed.ty(lane) == ty)
            && (letter.is_ascii_lowercase() || *shared.get_or_insert(shape) == shape)
    };
    (has_more || arguments.len() == letters.len())
        && arguments.iter().all(|lanes| !lanes.is_empty())
        && letters.bytes().zip(arguments).all(&mut fits)
}

fn apply(ed: &mut Editor, rule: Rule, call: &mut Call) -> Values {
    let arguments = call.arguments;
    let lanes = 0..arguments.iter().map(|it| it.len()).max().unwrap_or(1);
    let at = |argument: usize, lane: usize| arguments[argument][lane % arguments[argument].len()];
    let row = |lane| (0..arguments.len()).map(|argument| at(argument, lane)).collect::<Values>();
    match rule {
        Rule::Ignore => call.results.iter().map(|&ty| ed.poison(ty)).collect(),
        // One lane of a wide integer can take thousands of instructions.
        Rule::Unary(expand) => {
            lanes.map_while(|it| (!ed.is_doomed()).then(|| expand(ed, at(0, it)))).collect()
        }
        Rule::Binary(expand) => lanes.map(|it| expand(ed, at(0, it), at(1, it))).collect(),
        Rule::Ternary(expand) => {
            lanes.map(|it| expand(ed, at(0, it), at(1, it), at(2, it))).collect()
        }
        Rule::Pair(expand) => by_field(&lanes.map(|it| expand(ed, &row(it))).collect::<Vec<_>>()),
        Rule::Reduce(combine) => {
            let all = arguments.iter().flatten().copied();
            all.reduce(|so_far, lane| combine(ed, so_far, lane)).into_iter().collect()
        }
        Rule::Op(op, constants) => {
            let wanted = call.results.first().copied().unwrap_or(Type::I32);
            let mut run = |mut operands: Values| {
                constants.iter().for_each(|&constant| operands.push(ed.i32(constant)));
                let result = ed.op_for(op, wanted, &operands);
                match ed.cx.types.member_count(ed.ty(result)) {
                    Some(count) => (0..count).map(|index| ed.field(result, index)).collect(),
                    None => Values::from_slice(&[result]),
                }
            };
            let is_per_lane = arguments.len() + constants.len() == op.info().class.params.len();
            let mut results = match lanes.len() {
                1 => run(row(0)),
                _ if is_per_lane => {
                    by_field(&lanes.map(|lane| run(row(lane))).collect::<SmallVec<[_; 4]>>())
                }
                _ => run(arguments.iter().flatten().copied().collect()),
            };
            results.truncate(call.results.len());
            results
        }
        Rule::Sample(op, slots) => textures::sample(ed, call, op, slots),
        Rule::Whole(expand) => expand(ed, call),
    }
}

/// From a struct for each lane to a struct of vectors.
fn by_field(lanes: &[impl AsRef<[Value]>]) -> Values {
    let fields = 0..lanes.first().map_or(0, |first| first.as_ref().len());
    fields
        .flat_map(|field| lanes.iter().filter_map(move |it| it.as_ref().get(field).copied()))
        .collect()
}
