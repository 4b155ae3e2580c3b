//! Matrices, which are arrays of column vectors.

use dxilc_ir::{BinaryOp, TypeData, Value};
use naga::{BinaryOperator, ScalarKind};

use crate::code::{Code, Values};

impl Code<'_> {
    /// Whether an operand of arithmetic is a matrix.
    pub(crate) fn is_matrix(&self, value: Value) -> bool {
        matches!(self.cx.types[self.type_of(value)], TypeData::Array { .. })
    }

    /// The matrix of what `each` makes of a matrix's columns and their indices.
    pub(crate) fn map_columns(
        &mut self,
        matrix: Value,
        mut each: impl FnMut(&mut Self, u32, Value) -> Value,
    ) -> Value {
        let columns = (0..).zip(self.members(matrix));
        let columns: Values = columns.map(|(index, column)| each(self, index, column)).collect();
        self.array(&columns)
    }

    pub(crate) fn matrix_operator(
        &mut self,
        operator: BinaryOperator,
        left: Value,
        right: Value,
    ) -> Value {
        let (matrix, other) = if self.is_matrix(left) { (left, right) } else { (right, left) };
        let on_columns =
            |code: &mut Self, left, right| code.operator(operator, ScalarKind::Float, left, right);
        if self.is_matrix(other) {
            self.map_columns(right, |code, index, column| {
                let left = if operator == BinaryOperator::Multiply {
                    left
                } else {
                    code.member(left, index)
                };
                on_columns(code, left, column)
            })
        } else if self.shape(other).1 == 1 {
            self.map_columns(matrix, |code, _, column| on_columns(code, column, other))
        } else if matrix == left {
            self.transform(matrix, other)
        } else {
            self.map_lanes(matrix, |code, column| code.dot(ScalarKind::Float, other, column))
        }
    }

    /// `matrix * vector`
    pub(crate) fn transform(&mut self, matrix: Value, vector: Value) -> Value {
        let columns = self.members(matrix);
        let rows = self.shape(columns[0]).1 as usize;
        let weight = self.swizzle(vector, &[0; 4][..rows]);
        let first = self.mul(columns[0], weight);
        (1..).zip(&columns[1..]).fold(first, |sum, (index, &column)| {
            let weight = self.swizzle(vector, &[index; 4][..rows]);
            self.mad(column, weight, sum)
        })
    }

    pub(crate) fn outer_product(&mut self, column: Value, row: Value) -> Value {
        self.map_columns(row, |code, _, weight| code.scale(column, weight))
    }

    pub(crate) fn transpose(&mut self, matrix: Value) -> Value {
        let columns = self.members(matrix);
        self.map_columns(columns[0], |code, row, _| {
            let lanes: Values = columns.iter().map(|&column| code.member(column, row)).collect();
            code.vector(&lanes)
        })
    }

    pub(crate) fn determinant(&mut self, matrix: Value) -> Value {
        let cells = self.cells(matrix);
        let all = (1 << cells.len()) - 1;
        self.minor(&cells, all, all)
    }

    pub(crate) fn inverse(&mut self, matrix: Value) -> Value {
        let (cells, determinant) = (self.cells(matrix), self.determinant(matrix));
        let all = (1 << cells.len()) - 1;
        let one = self.float_like(determinant, 1.0);
        let factor = self.div(one, determinant);
        let factors = [factor, self.negate(factor)];
        self.map_columns(matrix, |code, column, _| {
            let lanes = (0..cells.len() as u32).map(|row| {
                let minor = code.minor(&cells, all ^ (1 << row), all ^ (1 << column));
                code.mul(minor, factors[(row + column) as usize % 2])
            });
            let lanes: Values = lanes.collect();
            code.vector(&lanes)
        })
    }

    fn cells(&mut self, matrix: Value) -> Vec<Values> {
        self.members(matrix).into_iter().map(|column| self.members(column)).collect()
    }

    /// The determinant of the columns and rows in two bit sets, expanded along the first column.
    /// Value numbering later shares the smaller minors.
    fn minor(&mut self, cells: &[Values], columns: u32, rows: u32) -> Value {
        let column = &cells[columns.trailing_zeros() as usize];
        let other_columns = columns & (columns - 1);
        let mut terms = Values::new();
        for row in (0..column.len()).filter(|row| rows & (1 << row) != 0) {
            if other_columns == 0 {
                return column[row];
            }
            let minor = self.minor(cells, other_columns, rows ^ (1 << row));
            terms.push(self.mul(column[row], minor));
        }
        let signs = [BinaryOp::FSub, BinaryOp::FAdd].into_iter().cycle();
        signs.zip(&terms[1..]).fold(terms[0], |sum, (op, &term)| self.binary(op, sum, term))
    }
}
