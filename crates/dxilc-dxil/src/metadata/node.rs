//! Taking metadata nodes apart with checks, and putting them together.

use dxilc_ir::{Const, ConstKind, Context, Error, Func, Md, MdData, Result, Type};
use smallvec::SmallVec;

/// The operands of a node within the named metadata `what`, which errors name.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub(crate) cx: &'a Context,
    what: &'static str,
    operands: &'a [Option<Md>],
}

impl<'a> Fields<'a> {
    /// Each operand of named metadata.
    pub fn all(
        cx: &'a Context,
        what: &'static str,
    ) -> impl ExactSizeIterator<Item = Self> + use<'a> {
        let fields = move |&md| Self { cx, what, operands: cx.metadata.operands(md) };
        cx.named_metadata(what).iter().map(fields)
    }

    /// The operand of named metadata that may have one at most.
    pub(crate) fn single(cx: &'a Context, what: &'static str) -> Result<Option<Self>> {
        let mut all = Self::all(cx, what);
        match (all.next(), all.next()) {
            (_, Some(second)) => Err(second.malformed("it has more than one operand")),
            (first, None) => Ok(first),
        }
    }

    #[cold]
    pub fn malformed(self, why: impl std::fmt::Display) -> Error {
        Error::unlocated(format!("malformed `{}` metadata: {why}", self.what))
    }

    #[cold]
    fn is_not(self, index: usize, what: &str) -> Error {
        self.malformed(format_args!("operand {index} of a node is not {what}"))
    }

    #[expect(clippy::len_without_is_empty)]
    pub fn len(self) -> usize {
        self.operands.len()
    }

    /// Demands exactly `len` operands.
    pub fn exactly(self, len: usize) -> Result<Self> {
        if self.len() == len {
            return Ok(self);
        }
        Err(self.malformed(format_args!("a node has {} operands, not {len}", self.len())))
    }

    pub(crate) fn get(self, index: usize) -> Option<Md> {
        *self.operands.get(index)?
    }

    pub fn constant(self, index: usize) -> Result<Const> {
        let constant = self.get(index).and_then(|md| self.cx.md_as_const(md));
        constant.ok_or_else(|| self.is_not(index, "a constant"))
    }

    #[inline]
    fn number(self, index: usize, is_float: bool) -> Option<u64> {
        let constant = self.cx.md_as_const(self.get(index)?)?;
        let fits = self.cx.constants[constant].ty.is_float() == is_float;
        self.cx.constants.bits(constant).filter(|_| fits)
    }

    #[inline]
    pub(crate) fn long(self, index: usize) -> Result<u64> {
        self.number(index, false).ok_or_else(|| self.is_not(index, "an integer"))
    }

    #[inline]
    pub fn int(self, index: usize) -> Result<u32> {
        self.long(index).map(|bits| bits as u32)
    }

    pub(crate) fn flag(self, index: usize) -> Result<bool> {
        self.long(index).map(|bits| bits != 0)
    }

    pub(crate) fn float(self, index: usize) -> Result<f32> {
        let bits = self.number(index, true).ok_or_else(|| self.is_not(index, "a float"))?;
        Ok(f32::from_bits(bits as u32))
    }

    /// `N` integers, from operand `first` on.
    pub fn ints<const N: usize>(self, first: usize) -> Result<[u32; N]> {
        let mut ints = [0; N];
        for (index, int) in ints.iter_mut().enumerate() {
            *int = self.int(first + index)?;
        }
        Ok(ints)
    }

    /// The value whose code an operand holds.
    pub(crate) fn coded<T>(self, index: usize, what: &str, of: fn(u32) -> Option<T>) -> Result<T> {
        let code = self.int(index)?;
        of(code).ok_or_else(|| self.malformed(format_args!("{code} is no {what}")))
    }

    pub fn string(self, index: usize) -> Result<&'a str> {
        let text = self.get(index).and_then(|md| self.cx.md_as_str(md));
        text.ok_or_else(|| self.is_not(index, "a string"))
    }

    /// A function, or `null`.
    pub fn function(self, index: usize) -> Result<Option<Func>> {
        let function = |_| match self.cx.constants[self.constant(index)?].kind {
            ConstKind::Function(func) => Ok(func),
            _ => Err(self.is_not(index, "a function")),
        };
        self.get(index).map(function).transpose()
    }

    /// The numbers in a constant array. One of zeros alone counts as empty.
    pub(crate) fn array(self, index: usize) -> Result<Vec<u32>> {
        let constants = &self.cx.constants;
        let numbers = match &constants[self.constant(index)?].kind {
            ConstKind::Null => Some(Vec::new()),
            ConstKind::Aggregate(all) => {
                all.iter().map(|&it| Some(constants.bits(it)? as u32)).collect()
            }
            _ => None,
        };
        numbers.ok_or_else(|| self.is_not(index, "an array of integers"))
    }

    pub fn node(self, index: usize) -> Result<Self> {
        match self.get(index).map(|md| &self.cx.metadata[md]) {
            Some(MdData::Node { operands, .. }) => Ok(Self { operands, ..self }),
            _ => Err(self.is_not(index, "a node")),
        }
    }

    /// A node, for which `null` stands if it is empty.
    pub(crate) fn list(self, index: usize) -> Result<Self> {
        self.get(index).map_or(Ok(Self { operands: &[], ..self }), |_| self.node(index))
    }

    /// Reads each operand from `first` on, all of which must be nodes.
    pub fn map_nodes<T>(
        self,
        first: usize,
        mut read: impl FnMut(Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        (first..self.len()).map(|index| read(self.node(index)?)).collect()
    }

    /// Visits a list of tags and values, with each tag and the index of its value.
    pub fn for_each_tag(self, mut visit: impl FnMut(u32, usize) -> Result<()>) -> Result<()> {
        if !self.len().is_multiple_of(2) {
            return Err(self.malformed("a tag has no value"));
        }
        (0..self.len()).step_by(2).try_for_each(|index| visit(self.int(index)?, index + 1))
    }
}

/// Nodes may be shared, so a small input can stand for a huge tree of them. This refuses named
/// metadata whose tree, to the depth that any record has, is beyond all real use.
pub(crate) fn check_expansion(cx: &Context, name: &str) -> Result<()> {
    const OPERANDS: usize = 4 << 20;
    const DEPTH: u32 = 7;
    fn spend(cx: &Context, md: Md, depth: u32, budget: usize) -> Option<usize> {
        match &cx.metadata[md] {
            MdData::Node { operands, .. } if depth < DEPTH => {
                let budget = budget.checked_sub(operands.len())?;
                operands
                    .iter()
                    .flatten()
                    .try_fold(budget, |left, &it| spend(cx, it, depth + 1, left))
            }
            MdData::String(text) => budget.checked_sub(cx.strings[*text].len() / 16),
            MdData::Value(constant) => budget.checked_sub(match &cx.constants[*constant].kind {
                ConstKind::Aggregate(members) => members.len(),
                ConstKind::Global(global) => cx.strings[cx.globals[*global].name].len() / 16,
                _ => 0,
            }),
            _ => Some(budget),
        }
    }
    let left =
        cx.named_metadata(name).iter().try_fold(OPERANDS, |left, &md| spend(cx, md, 0, left));
    let too_large = || Error::unlocated(format!("`{name}` expands to over {OPERANDS} operands"));
    left.map(drop).ok_or_else(too_large)
}

/// The operands of a node to be.
#[derive(Default)]
pub(crate) struct NodeBuilder(SmallVec<[Option<Md>; 16]>);

impl NodeBuilder {
    /// A node of `i32`s.
    pub(crate) fn of_ints(cx: &mut Context, values: &[u32]) -> Md {
        Self::default().ints(cx, values).finish(cx)
    }

    /// A node that holds one constant array.
    pub(crate) fn of_array(cx: &mut Context, ty: Type, values: impl Iterator<Item = u32>) -> Md {
        let members: Box<[_]> = values.map(|value| cx.int(ty, value.into())).collect();
        let ty = cx.types.array(ty, members.len() as u32);
        let array = cx.constants.intern(ty, ConstKind::Aggregate(members));
        Self::default().constant(cx, array).finish(cx)
    }

    pub(crate) fn md(&mut self, md: impl Into<Option<Md>>) -> &mut Self {
        self.0.push(md.into());
        self
    }

    pub(crate) fn constant(&mut self, cx: &mut Context, constant: Const) -> &mut Self {
        self.md(cx.md_value(constant))
    }

    pub(crate) fn number(&mut self, cx: &mut Context, ty: Type, bits: impl Into<u64>) -> &mut Self {
        let constant = cx.int(ty, bits.into());
        self.constant(cx, constant)
    }

    pub(crate) fn ints(&mut self, cx: &mut Context, values: &[u32]) -> &mut Self {
        self.0.extend(values.iter().map(|&value| Some(cx.md_i32(value))));
        self
    }

    pub(crate) fn string(&mut self, cx: &mut Context, text: &str) -> &mut Self {
        self.md(cx.md_string(text))
    }

    /// Adds a tag and a node as its value.
    pub(crate) fn tagged(&mut self, cx: &mut Context, tag: u32, value: Md) -> &mut Self {
        self.ints(cx, &[tag]).md(value)
    }

    pub(crate) fn finish(&self, cx: &mut Context) -> Md {
        cx.metadata.node(&self.0)
    }

    /// The node, or `null` in place of an empty one.
    pub(crate) fn finish_list(&self, cx: &mut Context) -> Option<Md> {
        self.0.iter().any(Option::is_some).then(|| self.finish(cx))
    }
}
