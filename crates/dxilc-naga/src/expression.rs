//! Expressions: the choice of translation for each kind.

use dxilc_ir::{BinaryOp, CastOp, Result, Type, Value};
use naga::{DerivativeAxis, DerivativeControl, Expression, RelationalFunction, TypeInner};

use crate::code::Code;
use crate::function::{Emitter, Expr};
use crate::unit::constructor_operands;

impl Emitter<'_, '_> {
    /// Evaluates an expression where its `Emit` statement stands.
    pub(crate) fn emit(&mut self, handle: Expr) -> Result<()> {
        if self.slots[handle.index()].value.is_some() {
            return Ok(());
        }
        self.locate(self.function.expressions.get_span(handle));
        let home = self.find_home(handle)?;
        self.slots[handle.index()].home = home;
        let value = match home {
            Some(_) if self.is_large(handle) => return Ok(()),
            Some(home) => self.read(home, &self.info[handle].ty)?,
            None => self.expression(handle)?,
        };
        self.define(handle, value);
        Ok(())
    }

    pub(crate) fn expression(&mut self, handle: Expr) -> Result<Value> {
        let expression = &self.function.expressions[handle];
        Ok(match *expression {
            Expression::Access { base, index } => self.access(handle, base, index)?,
            Expression::AccessIndex { base, index } => self.access_member(handle, base, index)?,
            Expression::Swizzle { size, vector, pattern } => {
                let vector = self.value(vector)?;
                self.code.swizzle(vector, &pattern.map(|it| it.index())[..size as usize])
            }
            Expression::Load { pointer } => self.load(handle, pointer)?,
            Expression::ArrayLength(array) => self.array_length(array)?,
            Expression::Unary { op, expr } => {
                let value = self.value(expr)?;
                self.code.unary(op, value)
            }
            Expression::Binary { op, left, right } => {
                let (kind, left, right) = (self.kind(left), self.value(left)?, self.value(right)?);
                self.code.operator(op, kind, left, right)
            }
            Expression::Select { condition, accept, reject } => {
                let operands = self.values([condition, accept, reject])?;
                self.code.select(operands[0], operands[1], operands[2])
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let arguments = self.values([Some(arg), arg1, arg2, arg3].into_iter().flatten())?;
                let kind = self.kind(arg);
                self.code.math(fun, kind, &arguments, self.unit.shader_model)
            }
            Expression::Relational { fun, argument } => {
                let value = self.value(argument)?;
                self.code.relational(fun, value)
            }
            Expression::Derivative { axis, ctrl, expr } => {
                let value = self.value(expr)?;
                self.code.derivative(axis, ctrl, value)
            }
            Expression::As { expr, target } => self.conversion(expr, target)?,
            Expression::Bitcast { expr, .. } => {
                let (value, ty) = (self.value(expr)?, self.type_of(handle)?);
                if self.code.type_of(value) == ty {
                    value
                } else {
                    self.code.cast(CastOp::Bitcast, value, ty)
                }
            }
            Expression::ImageSample { .. }
            | Expression::ImageLoad { .. }
            | Expression::ImageQuery { .. } => self.image_expression(handle)?,
            Expression::CooperativeLoad { .. } | Expression::CooperativeMultiplyAdd { .. } => {
                return Err(self.unsupported("cooperative matrices"));
            }
            Expression::RayQueryGetIntersection { .. }
            | Expression::RayQueryVertexPositions { .. }
            | Expression::HitObjectQuery { .. } => return Err(self.unsupported("ray queries")),
            _ => {
                let parts = self.values(constructor_operands(expression).iter().copied())?;
                self.unit.construct(&mut self.code, expression, &parts, 0)?
            }
        })
    }

    fn conversion(&mut self, source: Expr, target: naga::Scalar) -> Result<Value> {
        let value = self.value(source)?;
        self.unit.types.scalar(target);
        match *self.inner(source) {
            TypeInner::Matrix { scalar, .. } => Ok(self
                .code
                .map_columns(value, |code, _, column| code.convert(column, scalar, target))),
            TypeInner::Scalar(scalar) | TypeInner::Vector { scalar, .. } => {
                Ok(self.code.convert(value, scalar, target))
            }
            _ => Err(self.unsupported("conversions of this type")),
        }
    }
}

impl Code<'_> {
    fn relational(&mut self, function: RelationalFunction, value: Value) -> Value {
        match function {
            RelationalFunction::All => self.reduce(BinaryOp::And, value),
            RelationalFunction::Any => self.reduce(BinaryOp::Or, value),
            RelationalFunction::IsNan => self.apply_as("llvm.dx.isnan", Type::I1, value),
            RelationalFunction::IsInf => self.apply_as("llvm.dx.isinf", Type::I1, value),
        }
    }

    fn derivative(
        &mut self,
        axis: DerivativeAxis,
        control: DerivativeControl,
        value: Value,
    ) -> Value {
        let [along_x, along_y] = match control {
            DerivativeControl::Fine => ["llvm.dx.ddx.fine", "llvm.dx.ddy.fine"],
            _ => ["llvm.dx.ddx.coarse", "llvm.dx.ddy.coarse"],
        };
        match axis {
            DerivativeAxis::X => self.apply(along_x, &[value]),
            DerivativeAxis::Y => self.apply(along_y, &[value]),
            DerivativeAxis::Width => {
                let [x, y] = [along_x, along_y].map(|name| {
                    let slope = self.apply(name, &[value]);
                    self.apply("llvm.fabs", &[slope])
                });
                self.add(x, y)
            }
        }
    }
}
