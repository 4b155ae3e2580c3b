//! A shader made with the builder: `cargo run --example builder > squares.dxil`
//!
//! Thread `i` stores `i * i` in element `i` of the structured buffer at `u0`.

use std::io::Write;

use dxilc::ir::{BinaryOp, Builder, Function, Module, Type, TypeData};

fn squares() -> Module {
    let mut module = Module::default();
    let cx = &mut module.cx;
    cx.triple = cx.strings.intern("dxil-pc-shadermodel6.0-compute");

    let mut main = Function::new(cx.strings.intern("main"), cx.types.function(Type::VOID, &[]));
    main.notes = cx.with_string_attribute(main.notes, "hlsl.shader", "compute");
    main.notes = cx.with_string_attribute(main.notes, "hlsl.numthreads", "64,1,1");
    let main = cx.functions.push(main);

    let (name, writable, ordered) = (cx.strings.intern("dx.RawBuffer"), 1, 0);
    let (types, ints) = ([Type::I32].into(), [writable, ordered].into());
    let buffer_type = cx.types.intern(TypeData::Target { name, types, ints });
    let pointer = cx.types.pointer(0, None);
    let no_name = cx.zero(pointer).into();

    let mut b = Builder::new(cx, &mut module.bodies[main]);
    let [space, register, count, index, x] = [0, 0, 1, 0, 0].map(|number| b.i32(number));
    let binding = [space, register, count, index, no_name];
    let buffer = b.intrinsic("llvm.dx.resource.handlefrombinding", buffer_type, &binding);
    let thread = b.intrinsic("llvm.dx.thread.id", Type::I32, &[x]);
    let square = b.binary(BinaryOp::Mul, thread, thread);
    let element = b.intrinsic("llvm.dx.resource.getpointer", pointer, &[buffer, thread]);
    b.store(element, square);
    b.ret(None);
    module
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let shader = dxilc::Compiler::default().compile_module(squares())?;
    Ok(std::io::stdout().write_all(&shader.container)?)
}

#[test]
fn the_shader_multiplies_and_stores() {
    let compiler = dxilc::Compiler::default();
    let shader = compiler.compile_module(squares()).unwrap();
    let listing = compiler.disassemble(dxilc::Source::new("squares", &shader.container)).unwrap();
    assert!(listing.contains("mul i32") && listing.contains("@dx.op.bufferStore.i32"), "{listing}");
}
