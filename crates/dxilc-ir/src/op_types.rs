//! The IR types of DXIL ops' operands and results.

use dxilc_spec::OpType;
use smallvec::{SmallVec, smallvec};

use crate::{Context, Type, TypeData};

impl Context {
    /// The type that `ty` stands for in an op with this overload.
    pub fn op_type(&mut self, ty: OpType, overload: Type) -> Type {
        match ty {
            OpType::Void => Type::VOID,
            OpType::Overload => overload,
            OpType::Element => self.types.lanes(overload).0,
            OpType::LanesI1 => self.types.with_lanes_of(overload, Type::I1),
            OpType::LanesI32 => self.types.with_lanes_of(overload, Type::I32),
            OpType::I1 => Type::I1,
            OpType::I8 => Type::I8,
            OpType::I16 => Type::I16,
            OpType::I32 => Type::I32,
            OpType::I64 => Type::I64,
            OpType::F16 => Type::F16,
            OpType::F32 => Type::F32,
            OpType::F64 => Type::F64,
            OpType::F32Pointer => self.pointer_to(Type::F32, 0),
            _ => self.op_struct(ty, overload),
        }
    }

    fn op_struct(&mut self, ty: OpType, overload: Type) -> Type {
        let overload = if ty.fixed_struct().is_some() { Type::VOID } else { overload };
        if let Some(&known) = self.op_structs.get(&(ty, overload)) {
            return known;
        }
        let (name, fields) = self.describe_op_struct(ty, overload);
        let made = self.named_struct(&name, &fields);
        self.op_structs.insert((ty, overload), made);
        made
    }

    fn describe_op_struct(&mut self, ty: OpType, overload: Type) -> (String, SmallVec<[Type; 8]>) {
        if let Some((name, fields)) = ty.fixed_struct() {
            let fields = match fields {
                [] => smallvec![self.types.pointer(0, Some(Type::I8))],
                _ => fields.iter().map(|&field| self.op_type(field, overload)).collect(),
            };
            return (name.to_owned(), fields);
        }
        let suffix = self.overload_suffix(overload);
        match ty {
            OpType::CBufRet => match self.types.bits(overload) {
                Some(16) => (format!("dx.types.CBufRet.{suffix}.8"), smallvec![overload; 8]),
                Some(64) => (format!("dx.types.CBufRet.{suffix}"), smallvec![overload; 2]),
                _ => (format!("dx.types.CBufRet.{suffix}"), smallvec![overload; 4]),
            },
            OpType::ResRet => {
                let is_vector = self.types.lanes(overload).0 != overload;
                let mut fields = smallvec![overload; if is_vector { 1 } else { 4 }];
                fields.push(Type::I32);
                (format!("dx.types.ResRet.{suffix}"), fields)
            }
            _ => (format!("dx.types.four{suffix}"), smallvec![overload; 4]),
        }
    }

    /// How DXIL spells an overload in the names of functions and structs, such as `f32`.
    pub fn overload_suffix(&self, overload: Type) -> String {
        match self.types[overload] {
            TypeData::Int(bits) => format!("i{bits}"),
            TypeData::Half => "f16".to_owned(),
            TypeData::Float => "f32".to_owned(),
            TypeData::Double => "f64".to_owned(),
            TypeData::Vector { element, len } => format!("v{len}{}", self.overload_suffix(element)),
            TypeData::Pointer { pointee: Some(pointee), .. } => self.overload_suffix(pointee),
            TypeData::Struct { name, .. } | TypeData::Opaque(name) => self.strings[name].to_owned(),
            _ => String::new(),
        }
    }
}
