//! Past a limit, the refusal is quick and names it.

use dxilc::{Compiler, Limits, Options};
use dxilc_ir::{BinaryOp, ConstKind, Module, Op, Type};

use crate::shapes::{call_tree, compile, indexed_local, nest, repeat, shader};

#[test]
fn tiny_files_that_ask_for_much_are_refused_by_name() {
    let zero = "%x = add i32 0, 0";
    let doubling_types =
        |leaf| format!("%t0 = type {leaf}\n{}", repeat(60, "%t# = type { %t<#, %t<# }"));
    let copy_whole = |ty| indexed_local(ty, &format!("store {ty} zeroinitializer, ptr %p"));
    let twice = "%h = call i32 @f<#(i32 %v) \n %r = call i32 @f<#(i32 %h)";
    for (name, text) in [
        (
            "`nesting`",
            shader(&format!("@g = global {} undef", nest(100_000, "[1 x ", "i32", "]")), zero),
        ),
        (
            "`nesting`",
            shader(
                &format!("%t0 = type {{ i32 }}\n{}", repeat(50_000, "%t# = type { %t<# }")),
                zero,
            ),
        ),
        (
            "`nesting`",
            shader("%a = type { %b } \n %b = type { i32, [2 x %a] }", &indexed_local("%a", "")),
        ),
        (
            "`nesting`",
            shader("", &format!("%x = add i32 0, {}", nest(100_000, "add (i32 1, i32 ", "1", ")"))),
        ),
        ("`nesting`", shader(&format!("!0 = {}", nest(100_000, "!{", "", "}")), zero)),
        (
            "`integer_bits`",
            shader("", "%w = zext i32 %zero to i8000000 \n %x = trunc i8000000 %w to i32"),
        ),
        ("`object_bytes`", shader("", &indexed_local("[1000000000 x i32]", ""))),
        ("`object_bytes`", shader("", &indexed_local("i32, i32 1000000000", ""))),
        ("`object_bytes`", shader("", &indexed_local("[65536 x [65536 x [65536 x i32]]]", ""))),
        ("`object_bytes`", shader(&doubling_types("{ i32 }"), &indexed_local("%t60", ""))),
        (
            "`object_bytes`",
            shader(
                "@g = internal global [1000000000 x i32] zeroinitializer",
                "%p = getelementptr i32, ptr @g, i32 %thread \n store i32 1, ptr %p \n %x = load i32, ptr @g",
            ),
        ),
        ("`value_scalars`", shader("", &copy_whole("[1000000 x i32]"))),
        (
            "`value_scalars`",
            shader("", "%x = extractelement <2000000000 x i32> splat (i32 1), i32 %thread"),
        ),
        (
            "`value_scalars`",
            shader("", "%x = extractelement <2000000000 x i32> zeroinitializer, i32 %thread"),
        ),
        (
            "`value_scalars`",
            shader(
                &doubling_types("{}"),
                &indexed_local("[8 x i32]", "store %t60 zeroinitializer, ptr %p"),
            ),
        ),
        (
            "`object_bytes`",
            shader(
                "",
                &(repeat(
                    1000,
                    "%p# = alloca [4000000 x i32] \n %q# = getelementptr i32, ptr %p#, i32 %thread \n store i32 %zero, ptr %q# \n %v# = load i32, ptr %p# \n call void @put(i32 %v#)",
                ) + zero),
            ),
        ),
        ("`instructions`", shader(&call_tree(60, twice), "%x = call i32 @f60(i32 %thread)")),
        (
            "recurs",
            shader(&call_tree(1, "%r = call i32 @f#(i32 %v)"), "%x = call i32 @f1(i32 %thread)"),
        ),
    ] {
        let message = compile(&text, Options::default()).err().map(|it| it.message);
        assert!(
            message.as_ref().is_some_and(|it| it.contains(name)),
            "{message:?} for\n{}",
            &text[text.len() - 400..]
        );
    }
}

#[test]
fn limits_can_be_set() {
    let code = repeat(100, "%v# = urem i32 %thread, # \n call void @put(i32 %v#)")
        + &indexed_local("[2 x [8 x i32]]", "store <8 x i48> zeroinitializer, ptr %p, align 4");
    let (text, usual) = (shader("", &code), Limits::default());
    assert!(compile(&text, Options::default()).is_ok());
    for (name, limits) in [
        ("`input_bytes`", Limits { input_bytes: 100, ..usual }),
        ("`nesting`", Limits { nesting: 2, ..usual }),
        ("`integer_bits`", Limits { integer_bits: 32, ..usual }),
        ("`object_bytes`", Limits { object_bytes: 32, ..usual }),
        ("`value_scalars`", Limits { value_scalars: 4, ..usual }),
        ("`instructions`", Limits { instructions: 100, ..usual }),
    ] {
        let message =
            compile(&text, Options { limits, ..Options::default() }).err().map(|it| it.message);
        assert!(message.as_ref().is_some_and(|it| it.contains(name)), "{name}: {message:?}");
    }
}

#[test]
fn one_instruction_cannot_grow_far_past_the_limit() {
    let ty = "<65536 x i4096>";
    let code = format!(
        "%wide = zext i32 %thread to i4096
        %first = insertelement {ty} poison, i4096 %wide, i32 0
        %all = shufflevector {ty} %first, {ty} poison, <65536 x i32> zeroinitializer
        %swapped = call {ty} @llvm.bswap({ty} %all)
        %x = add i32 0, 0"
    );
    let limits = Limits { instructions: 300_000, ..Limits::default() };
    let text = shader(&format!("declare {ty} @llvm.bswap({ty})"), &code);
    let refusal = compile(&text, Options { limits, ..Options::default() }).unwrap_err();
    assert!(refusal.message.contains("`instructions`"), "{}", refusal.message);
}

#[test]
fn a_constant_that_shares_its_parts_counts_each_use() {
    let mut module = Module::default();
    (0..100).fold(module.cx.i32(1), |half, _| {
        let (op, operands) = (Op::Binary(BinaryOp::Add), [half, half].into());
        module.cx.constants.intern(Type::I32, ConstKind::Expr { op, inbounds: false, operands })
    });
    let refusal = Compiler::default().compile_module(module).unwrap_err();
    assert!(refusal.message.contains("`value_scalars`"), "{}", refusal.message);
}

/// Runs the refusals again in a process with little memory and time.
#[test]
#[cfg(target_os = "linux")]
fn refusals_need_little_memory() {
    let output = std::process::Command::new("sh")
        .args(["-c", "ulimit -v 1000000 && exec timeout 120 \"$@\"", "sh"])
        .arg(std::env::current_exe().unwrap())
        .arg("tiny_files_that_ask_for_much")
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains(" 1 passed"), "{output:?}");
}

#[test]
fn loops_that_nest_thousands_deep_are_refused() {
    let depth = 5000;
    let heads = (0..depth).map(|level| format!("br label %head{level}\nhead{level}:\n"));
    let latches = (0..depth).rev().map(|level| {
        format!("br i1 %again, label %head{level}, label %after{level}\nafter{level}:\n")
    });
    let body = format!(
        "%p = alloca i32\n{}store i32 %zero, ptr %p\n%again = icmp ne i32 %zero, 0\n{}%x = load i32, ptr %p",
        heads.collect::<String>(),
        latches.collect::<String>()
    );
    let refusal = compile(&shader("", &body), Options::default());
    assert!(refusal.unwrap_err().message.contains("`instructions`"));
}
