//! The translation of one function: its state, its start and its end.

use dxilc_ir::{
    Block, Body, Builder, Context, Error, Func, InstFlags, Op, Origin, Result, Type, Value,
};
use naga::valid::FunctionInfo;
use naga::{AddressSpace, EntryPoint, Expression, Handle, ScalarKind, Statement, TypeInner};
use rustc_hash::FxHashMap;

use crate::code::{Code, Values};
use crate::memory::Address;
use crate::origin;
use crate::signature::Signatures;
use crate::statement::Flow;
use crate::unit::{Unit, Variant, constructor_operands};

/// An expression of the function at hand.
pub(crate) type Expr = Handle<Expression>;

/// What is known of an expression.
#[derive(Clone, Copy, Default)]
pub(crate) struct Slot {
    pub(crate) value: Option<Value>,
    /// Whether the value is an array or matrix that is indexed at run time.
    pub(crate) indexed: bool,
    /// Memory that holds the value for as long as that is in use.
    pub(crate) home: Option<Address>,
    /// How often the expression, a pointer, was stored to or passed on so far.
    pub(crate) writes: u32,
}

pub(crate) struct Emitter<'a, 'm> {
    pub(crate) code: Code<'a>,
    pub(crate) unit: &'a mut Unit<'m>,
    pub(crate) module: &'m naga::Module,
    pub(crate) function: &'m naga::Function,
    pub(crate) info: &'m FunctionInfo,
    pub(crate) slots: Vec<Slot>,
    pub(crate) flow: Flow,
    /// The statements of the block after the one at hand.
    pub(crate) upcoming: &'m [Statement],
    /// Where a large result goes.
    pub(crate) result_home: Option<Address>,
    /// For each local variable, the first expression that points to it.
    pub(crate) local_pointers: Vec<Option<Expr>>,
    /// The addresses and handles of the global variables, made once.
    globals: FxHashMap<Handle<naga::GlobalVariable>, Option<Value>>,
}

/// The body of an entry point, which reads its inputs and writes its outputs itself.
pub(crate) fn define_entry<'m>(
    cx: &mut Context,
    unit: &mut Unit<'m>,
    entry: &'m EntryPoint,
    info: &'m FunctionInfo,
    signatures: &Signatures,
    start: Origin,
) -> Result<Body> {
    let mut body = Body::default();
    let mut emitter = Emitter::new(cx, &mut body, unit, &entry.function, info, start);
    let arguments = emitter.read_inputs(entry, signatures)?;
    emitter.zero_workgroup_memory(entry)?;
    if let Some(result) = emitter.run(&arguments)? {
        emitter.write_outputs(signatures, result);
    }
    emitter.code.ret(None);
    Ok(body)
}

/// The body of any other function.
pub(crate) fn define_function(
    cx: &mut Context,
    unit: &mut Unit,
    variant: &Variant,
    func: Func,
) -> Result<Body> {
    let start = cx.functions[func].origin;
    let mut body = Body::new(cx.types.signature(cx.functions[func].ty).1, start);
    let arguments: Values = body.params.iter().map(|&param| param.into()).collect();
    let (function, info) = (&unit.module.functions[variant.function], &unit.info[variant.function]);
    let mut emitter = Emitter::new(cx, &mut body, unit, function, info, start);
    emitter.result_home = arguments.get(function.arguments.len()).copied().map(Address::plain);
    for (handle, expression) in function.expressions.iter() {
        if let Expression::FunctionArgument(index) = *expression
            && emitter.is_large(handle)
        {
            let (pointer, (_, in_buffer)) =
                (arguments[index as usize], variant.params[index as usize]);
            emitter.slots[handle.index()].home = Some(Address { pointer, in_buffer });
        }
    }
    let result = emitter.run(&arguments)?;
    emitter.code.ret(result);
    Ok(body)
}

impl<'a, 'm> Emitter<'a, 'm> {
    fn new(
        cx: &'a mut Context,
        body: &'a mut Body,
        unit: &'a mut Unit<'m>,
        function: &'m naga::Function,
        info: &'m FunctionInfo,
        origin: Origin,
    ) -> Self {
        body.reserve(function.expressions.len() * 2 + 16);
        let fast_math = if unit.precise { InstFlags::PRECISE } else { InstFlags::FAST };
        Self {
            code: Code(Builder { origin, fast_math, ..Builder::new(cx, body) }),
            module: unit.module,
            unit,
            function,
            info,
            slots: vec![Slot::default(); function.expressions.len()],
            flow: Flow::default(),
            upcoming: &[],
            result_home: None,
            globals: FxHashMap::default(),
            local_pointers: vec![None; function.local_variables.len()],
        }
    }

    /// Translates the function's statements, and gives its result.
    fn run(&mut self, arguments: &[Value]) -> Result<Option<Value>> {
        let start = self.code.origin;
        self.start(arguments)?;
        self.block(&self.function.body)?;
        if self.unit.options.describe_variables {
            self.describe_variables(arguments);
        }
        self.code.origin = start;
        let result = self.function.result.as_ref().filter(|_| self.result_home.is_none());
        let ty = result.map(|it| self.unit.types.value(self.code.cx, it.ty)).transpose()?;
        Ok(self.join_returns(ty))
    }

    /// Evaluates all that no `Emit` statement has to cover, and initializes the local variables.
    fn start(&mut self, arguments: &[Value]) -> Result<()> {
        let function = self.function;
        for (_, expression) in function.expressions.iter() {
            if let Expression::Access { base, .. } = *expression {
                self.slots[base.index()].indexed =
                    matches!(self.inner(base), TypeInner::Array { .. } | TypeInner::Matrix { .. });
            }
        }
        for (handle, expression) in function.expressions.iter() {
            if self.is_known_at_start(expression) && self.slots[handle.index()].home.is_none() {
                self.locate(function.expressions.get_span(handle));
                self.evaluate_at_start(handle, arguments)?;
            }
        }
        for (handle, local) in function.local_variables.iter() {
            let Some(pointer) = self.local_pointers[handle.index()] else { continue };
            self.locate(function.local_variables.get_span(handle));
            match local.init {
                Some(init) => self.store(pointer, init)?,
                None => {
                    let ty = self.unit.types.value(self.code.cx, local.ty)?;
                    let (address, zero) = (self.value(pointer)?, self.code.cx.zero(ty));
                    self.code.store_value(address, zero.into());
                }
            }
        }
        Ok(())
    }

    fn is_known_at_start(&self, expression: &Expression) -> bool {
        let is_constant =
            |part: &Expr| self.slots[part.index()].value.and_then(Value::as_const).is_some();
        match (expression, constructor_operands(expression)) {
            // naga's SPIR-V reader emits nothing for the members of its output blocks.
            (&Expression::AccessIndex { base, .. }, _) => {
                self.inner(base).pointer_space() == Some(AddressSpace::Private)
                    && is_constant(&base)
            }
            (_, []) => expression.needs_pre_emit(),
            (_, parts) => parts.iter().all(is_constant),
        }
    }

    fn evaluate_at_start(&mut self, handle: Expr, arguments: &[Value]) -> Result<()> {
        let value = match self.function.expressions[handle] {
            Expression::FunctionArgument(index) => arguments[index as usize],
            Expression::LocalVariable(local) => match self.local_pointers[local.index()] {
                Some(first) => self.value(first)?,
                None => {
                    self.local_pointers[local.index()] = Some(handle);
                    self.locate(self.function.local_variables.get_span(local));
                    let ty = self
                        .unit
                        .types
                        .local(self.code.cx, self.function.local_variables[local].ty)?;
                    self.code.alloca(ty)
                }
            },
            Expression::GlobalVariable(global) => {
                let value =
                    self.globals.get(&global).copied().map_or_else(|| self.global(global), Ok)?;
                self.globals.insert(global, value);
                let Some(value) = value else { return Ok(()) };
                value
            }
            _ => self.expression(handle)?,
        };
        self.define(handle, value);
        Ok(())
    }

    pub(crate) fn call(
        &mut self,
        function: Handle<naga::Function>,
        arguments: &[Expr],
        result: Option<Expr>,
    ) -> Result<()> {
        let mut variant = Variant { function, params: Default::default() };
        let mut operands = Values::new();
        let large_result = result.filter(|&result| self.is_large(result));
        large_result.map(|result| self.new_home(result)).transpose()?;
        for &argument in arguments.iter().chain(&large_result) {
            self.note_write(argument);
            let (operand, in_buffer) = match self.is_large(argument) {
                true => self.home(argument).map(|home| (home.pointer, home.in_buffer))?,
                false => (self.value(argument)?, false),
            };
            variant.params.push((self.code.type_of(operand), in_buffer));
            operands.push(operand);
        }
        let callee = self.unit.function(self.code.cx, variant)?;
        let value = self.code.call(callee, &operands);
        if let (Some(result), None) = (result, large_result) {
            self.define(result, value);
        }
        Ok(())
    }

    /// Brings every return, and the end of the statements, to one block.
    fn join_returns(&mut self, ty: Option<Type>) -> Option<Value> {
        let mut returns = std::mem::take(&mut self.flow.returns);
        let zero = ty.map(|ty| Value::from(self.code.cx.zero(ty)));
        if !self.flow.ended {
            returns.push((self.code.block, None));
        }
        if let [(block, value)] = returns[..]
            && self.code.body.layout.last() == Some(&block)
        {
            return value.or(zero);
        }
        let exit = self.code.body.create_block();
        let mut incoming = Vec::new();
        for (block, value) in returns {
            self.code.block = block;
            self.code.jump(exit);
            incoming.extend(value.or(zero).into_iter().flat_map(|value| [value, block.into()]));
        }
        self.code.start(exit);
        if incoming.is_empty() {
            zero
        } else {
            Some(self.code.inst(Op::Phi, ty?, &incoming).into())
        }
    }

    /// Gives an expression its value.
    pub(crate) fn define(&mut self, handle: Expr, value: Value) {
        let slot = &mut self.slots[handle.index()];
        slot.value = Some(value);
        if slot.indexed && slot.home.is_none() {
            self.slots[handle.index()].home = Some(self.spill(value));
        }
    }

    pub(crate) fn value(&self, handle: Expr) -> Result<Value> {
        let value = self.slots[handle.index()].value;
        value.ok_or_else(|| self.error("an expression is used where it has no value"))
    }

    pub(crate) fn optional(&self, handle: Option<Expr>) -> Result<Option<Value>> {
        handle.map(|handle| self.value(handle)).transpose()
    }

    pub(crate) fn values(&self, handles: impl IntoIterator<Item = Expr>) -> Result<Values> {
        handles.into_iter().map(|handle| self.value(handle)).collect()
    }

    /// An expression's type, as naga has it.
    pub(crate) fn inner(&self, handle: Expr) -> &'m TypeInner {
        self.info[handle].ty.inner_with(&self.module.types)
    }

    /// The kind of an expression's scalars.
    pub(crate) fn kind(&self, handle: Expr) -> ScalarKind {
        self.inner(handle).scalar_kind().unwrap_or(ScalarKind::Uint)
    }

    /// An expression's type.
    pub(crate) fn type_of(&mut self, handle: Expr) -> Result<Type> {
        self.unit.types.resolve(self.code.cx, &self.info[handle].ty)
    }

    /// Makes `span`, if it is known, the origin of what comes next.
    pub(crate) fn locate(&mut self, span: naga::Span) {
        if span.is_defined() {
            self.code.origin = origin(span);
        }
    }

    pub(crate) fn error(&self, message: &str) -> Error {
        Error::new(self.code.origin, message)
    }

    pub(crate) fn unsupported(&self, features: &str) -> Error {
        crate::unsupported(self.code.origin, features)
    }

    pub(crate) fn new_block(&mut self) -> Block {
        self.code.body.create_block()
    }
}
