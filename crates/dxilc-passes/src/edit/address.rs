//! A pointer as an object plus a byte offset.

use dxilc_ir::{BinaryOp, CastOp, ConstKind, Global, Inst, IntPredicate, Op, Type, Value};
use smallvec::SmallVec;

use super::Editor;

pub(crate) fn gcd(mut a: u32, mut b: u32) -> u32 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// Where a byte offset, which may be negative, falls within its `step`.
pub(crate) fn within_step(offset: i32, step: u32) -> u32 {
    i64::from(offset).rem_euclid(step.into()) as u32
}

/// `root + constant + sum(index * scale)`, in bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    /// A variable, an element of a resource, or a pointer that is not understood yet.
    pub root: Value,
    pub constant: i32,
    pub terms: SmallVec<[(Value, u32); 2]>,
}

impl Address {
    /// What the variable part is always a multiple of; zero if there is none.
    pub(crate) fn step(&self) -> u32 {
        self.terms.iter().fold(0, |step, term| gcd(step, term.1))
    }

    pub(crate) fn moved(&self, bytes: u32) -> Self {
        let constant = self.constant.wrapping_add_unsigned(bytes);
        Self { root: self.root, constant, terms: SmallVec::from_slice(&self.terms) }
    }
}

impl Editor<'_> {
    /// Takes a pointer apart. Folding keeps the chains that this walks short.
    pub(crate) fn address(&self, pointer: Value) -> Address {
        let mut address = Address { root: pointer, constant: 0, terms: SmallVec::new() };
        loop {
            let base = match self.definition(address.root) {
                Some((Op::Offset(scale), &[base, index])) => {
                    match self.bits(index) {
                        Some(index) => {
                            let bytes = scale.wrapping_mul(index as u32);
                            address.constant = address.constant.wrapping_add_unsigned(bytes);
                        }
                        None => address.terms.insert(0, (index, scale)),
                    }
                    base
                }
                Some((Op::Cast(CastOp::AddrSpace), &[base])) => base,
                _ => return address,
            };
            address.root = base;
        }
    }

    /// The variable whose address this is.
    pub(crate) fn global(&self, value: Value) -> Option<Global> {
        match self.cx.constants[value.as_const()?].kind {
            ConstKind::Global(global) => Some(global),
            _ => None,
        }
    }

    pub(crate) fn is_local(&self, root: Value) -> bool {
        matches!(self.definition(root), Some((Op::Alloca(_), _)))
    }

    /// The type of the local or global variable whose address this is.
    pub(crate) fn object_type(&self, root: Value) -> Option<Type> {
        match self.definition(root) {
            Some((Op::Alloca(ty), _)) => Some(ty),
            _ => Some(self.cx.globals[self.global(root)?].ty),
        }
    }

    /// `pointer + index * scale`.
    pub(crate) fn offset(&mut self, pointer: Value, index: Value, scale: u32) -> Value {
        self.emit(Op::Offset(scale), self.ty(pointer), &[pointer, index])
    }

    pub(crate) fn offset_bytes(&mut self, pointer: Value, bytes: u32) -> Value {
        if bytes == 0 {
            return pointer;
        }
        let bytes = self.i32(bytes);
        self.offset(pointer, bytes, 1)
    }

    /// The offset of an address in steps of `unit` bytes, rounded down.
    pub(crate) fn offset_in(&mut self, address: &Address, unit: u32) -> Value {
        let (mut whole, mut rest) = (Value::ZERO, Value::ZERO);
        for &(index, scale) in &address.terms {
            match scale % unit {
                0 => whole = build!(self, (add whole (mul index {scale / unit}))),
                _ => rest = build!(self, (add rest (mul index scale))),
            }
        }
        let constant = i64::from(address.constant);
        if (whole, rest) == (Value::ZERO, Value::ZERO) {
            return self.i32(constant.div_euclid(unit.into()) as u32);
        }
        if rest == Value::ZERO {
            return self.add(whole, constant.div_euclid(unit.into()) as i32);
        }
        // The rest alone may be negative, so it is divided as a signed number.
        let rest = self.add(rest, address.constant);
        if unit.is_power_of_two() {
            build!(self, (add whole (ashr rest {unit.ilog2()})))
        } else {
            build!(self, (udiv (add (mul whole unit) rest) unit))
        }
    }

    /// Only pointers into one object have an order, but any two may be tested for equality.
    pub(crate) fn compare_pointers(&mut self, test: IntPredicate, a: Value, b: Value) -> Value {
        let [x, y] = [a, b].map(|it| self.cast(CastOp::PtrToInt, it, Type::I32));
        let by_address = self.icmp(test, x, y);
        let join = match test {
            IntPredicate::Eq => BinaryOp::And,
            IntPredicate::Ne => BinaryOp::Or,
            _ => return by_address,
        };
        (0..4).fold(by_address, |so_far, word| {
            let [x, y] = [a, b].map(|it| self.emit(Op::ElementKey(word), Type::I32, &[it]));
            build!(self, (binary join so_far (icmp test x y)))
        })
    }

    /// The value of [`Op::ElementKey`], once the pointer's root is known.
    pub(crate) fn element_key(&mut self, pointer: Value, word: u32) -> Option<Value> {
        let (handle, coordinates) = match self.definition(self.address(pointer).root) {
            Some((Op::ElementPointer, &[handle, ref coordinates @ ..])) => (handle, coordinates),
            None | Some((Op::Alloca(_), _)) => return Some(Value::ZERO),
            _ => return None,
        };
        let (Op::Handle(binding), &[index, _]) = self.definition(handle)? else { return None };
        let coordinate = coordinates.get((word as usize).saturating_sub(1)).copied();
        Some(match word {
            0 => self.i32(binding + 1),
            1 => index,
            _ => coordinate.filter(|&it| self.ty(it) == Type::I32).unwrap_or(Value::ZERO),
        })
    }

    /// A load that is aligned to `align` bytes.
    pub(crate) fn load(&mut self, ty: Type, pointer: Value, align: u32) -> Value {
        if let Some(known) = self.fold(Op::Load, ty, &[pointer]) {
            return known;
        }
        let load = self.append(Op::Load, ty, &[pointer]);
        self.body[load].set_align(align);
        load.into()
    }

    /// A store that is aligned to `align` bytes.
    pub(crate) fn store(&mut self, pointer: Value, value: Value, align: u32) -> Inst {
        let store = self.append(Op::Store, Type::VOID, &[pointer, value]);
        self.body[store].set_align(align);
        store
    }
}
