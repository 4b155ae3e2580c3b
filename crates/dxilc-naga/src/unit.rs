//! What the functions of one translation share. Everything is made at its first use.

use dxilc_ir::{
    Const, ConstKind, Context, Error, Func, Function, GlobalVariable, Limits, Linkage, Origin,
    Result, Type, Value,
};
use dxilc_spec::{GROUPSHARED_SPACE, ShaderModel};
use naga::valid::ModuleInfo;
use naga::{AddressSpace, Expression, Handle};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::code::Code;
use crate::reflection::UniformLayouts;
use crate::types::TypeTable;
use crate::{Options, origin};

/// A function, made for one kind of memory for each of its large arguments.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub(crate) function: Handle<naga::Function>,
    /// The type of each parameter, and whether it points into a buffer. The home of a large result
    /// comes last.
    pub(crate) params: SmallVec<[(Type, bool); 8]>,
}

pub(crate) struct Unit<'m> {
    pub(crate) module: &'m naga::Module,
    pub(crate) info: &'m ModuleInfo,
    pub(crate) options: &'m Options,
    pub(crate) limits: &'m Limits,
    pub(crate) types: TypeTable<'m>,
    pub(crate) layouts: UniformLayouts,
    pub(crate) sizes: dxilc_ir::Layouts,
    /// The one asked for, or else the lowest that is needed so far.
    pub(crate) shader_model: ShaderModel,
    /// Whether float arithmetic must stay as it is written.
    pub(crate) precise: bool,
    /// Functions that are called but have no body yet.
    pub(crate) undefined: Vec<(Variant, Func)>,
    pub(crate) debug_types: FxHashMap<(Option<Handle<naga::Type>>, Type), dxilc_ir::Md>,
    functions: FxHashMap<Variant, Func>,
    variables: Vec<Option<Value>>,
    constants: Vec<Option<Value>>,
    tables: FxHashMap<Const, Value>,
    names: FxHashMap<dxilc_ir::Str, Value>,
}

impl<'m> Unit<'m> {
    pub(crate) fn new(
        module: &'m naga::Module,
        info: &'m ModuleInfo,
        options: &'m Options,
        limits: &'m Limits,
        precise: bool,
    ) -> Result<Self> {
        Ok(Self {
            module,
            info,
            options,
            limits,
            types: TypeTable::new(module, limits)?,
            layouts: UniformLayouts::default(),
            sizes: dxilc_ir::Layouts::natural(),
            shader_model: options.shader_model.unwrap_or(ShaderModel::new(6, 0)),
            precise,
            undefined: Vec::new(),
            debug_types: FxHashMap::default(),
            functions: FxHashMap::default(),
            variables: vec![None; module.global_variables.len()],
            constants: vec![None; module.global_expressions.len()],
            tables: FxHashMap::default(),
            names: FxHashMap::default(),
        })
    }

    /// Notes that `features` need shader model 6.`minor`.
    pub(crate) fn require(&mut self, minor: u32, features: &str, origin: Origin) -> Result<()> {
        let needed = ShaderModel::new(6, minor);
        if let Some(given) = self.options.shader_model.filter(|&given| given < needed) {
            let message = format!("{features} need shader model {needed}, not {given}");
            return Err(Error::new(origin, message));
        }
        self.shader_model = self.shader_model.max(needed);
        Ok(())
    }

    /// The declaration of a function, whose body is then due.
    pub(crate) fn function(&mut self, cx: &mut Context, variant: Variant) -> Result<Func> {
        if let Some(&func) = self.functions.get(&variant) {
            return Ok(func);
        }
        let (handle, source) = (variant.function, &self.module.functions[variant.function]);
        let params: SmallVec<[Type; 8]> = variant.params.iter().map(|param| param.0).collect();
        let result = source.result.as_ref().filter(|it| !self.types.is_large(it.ty));
        let result = result.map_or(Ok(Type::VOID), |it| self.types.value(cx, it.ty))?;
        let name = format!("{}.{}", name_of(&source.name), self.functions.len());
        let name = cx.strings.intern(&name);
        let func = cx.functions.push(Function {
            linkage: Linkage::Internal,
            origin: origin(self.module.functions.get_span(handle)),
            ..Function::new(name, cx.types.function(result, &params))
        });
        self.functions.insert(variant.clone(), func);
        self.undefined.push((variant, func));
        Ok(func)
    }

    /// The address of a private or workgroup variable.
    pub(crate) fn variable(
        &mut self,
        code: &mut Code,
        handle: Handle<naga::GlobalVariable>,
    ) -> Result<Value> {
        if let Some(address) = self.variables[handle.index()] {
            return Ok(address);
        }
        let source = &self.module.global_variables[handle];
        let ty = self.types.stored(code.cx, source.ty)?;
        let (space, initializer) = match (source.space, source.init) {
            (AddressSpace::WorkGroup, _) => (GROUPSHARED_SPACE, Some(code.cx.undef(ty))),
            (_, None) => (0, Some(code.cx.zero(ty))),
            (_, Some(init)) => {
                let value = self.constant(code, init, 0)?;
                (0, code.stored_form(value).as_const())
            }
        };
        let name =
            code.cx.strings.intern(&format!("{}.v{}", name_of(&source.name), handle.index()));
        let variable = GlobalVariable {
            initializer,
            linkage: Linkage::Internal,
            origin: origin(self.module.global_variables.get_span(handle)),
            ..GlobalVariable::new(name, ty, space)
        };
        let global = code.cx.globals.push(variable);
        let address = code.cx.global_address(global).into();
        self.variables[handle.index()] = Some(address);
        Ok(address)
    }

    /// The value of an expression of the module's own arena.
    pub(crate) fn constant(
        &mut self,
        code: &mut Code,
        handle: Handle<Expression>,
        depth: usize,
    ) -> Result<Value> {
        if let Some(value) = self.constants[handle.index()] {
            return Ok(value);
        }
        Limits::check(depth, self.limits.nesting, "nesting", code.origin)?;
        let expression = &self.module.global_expressions[handle];
        let parts = constructor_operands(expression).iter();
        let parts = parts.map(|&part| self.constant(code, part, depth + 1));
        let parts = parts.collect::<Result<SmallVec<[Value; 8]>>>()?;
        let value = self.construct(code, expression, &parts, depth)?;
        self.constants[handle.index()] = Some(value);
        Ok(value)
    }

    /// The value of a constant or a constructor, given its [`constructor_operands`].
    pub(crate) fn construct(
        &mut self,
        code: &mut Code,
        expression: &Expression,
        parts: &[Value],
        depth: usize,
    ) -> Result<Value> {
        Ok(match *expression {
            Expression::Literal(literal) => {
                self.types.scalar(literal.scalar());
                code.literal(literal)
            }
            Expression::Constant(it) => {
                self.constant(code, self.module.constants[it].init, depth + 1)?
            }
            Expression::ZeroValue(ty) => {
                let ty = self.types.value(code.cx, ty)?;
                code.cx.zero(ty).into()
            }
            Expression::Splat { size, .. } => code.splat(parts[0], size.into()),
            Expression::Compose { ty, .. } => {
                let ty = self.types.value(code.cx, ty)?;
                code.construct(ty, parts)
            }
            _ => return Err(Error::new(code.origin, "this constant has not been evaluated")),
        })
    }

    /// The address of read-only memory that holds a constant.
    pub(crate) fn table(&mut self, cx: &mut Context, contents: Const) -> Value {
        *self.tables.entry(contents).or_insert_with(|| constant_global(cx, contents))
    }

    /// The address of a resource's name, as a C string.
    pub(crate) fn name(&mut self, cx: &mut Context, name: &str) -> Value {
        *self.names.entry(cx.strings.intern(name)).or_insert_with(|| {
            let bytes: Box<[_]> =
                name.bytes().chain([0]).map(|it| cx.int(Type::I8, it.into())).collect();
            let ty = cx.types.array(Type::I8, bytes.len() as u32);
            let text = cx.constants.intern(ty, ConstKind::Aggregate(bytes));
            constant_global(cx, text)
        })
    }
}

fn constant_global(cx: &mut Context, contents: Const) -> Value {
    let name = cx.strings.intern(&format!("constant.{}", cx.globals.len()));
    let global = cx.globals.push(GlobalVariable {
        initializer: Some(contents),
        constant: true,
        linkage: Linkage::Private,
        ..GlobalVariable::new(name, cx.constants[contents].ty, 0)
    });
    cx.global_address(global).into()
}

/// What a constructor puts together; nothing for any other expression.
pub(crate) fn constructor_operands(expression: &Expression) -> &[Handle<Expression>] {
    match expression {
        Expression::Compose { components, .. } => components,
        Expression::Splat { value, .. } => std::slice::from_ref(value),
        _ => &[],
    }
}

/// The name of a declaration; those from SPIR-V may have none.
pub(crate) fn name_of(name: &Option<String>) -> &str {
    name.as_deref().unwrap_or("unnamed")
}
