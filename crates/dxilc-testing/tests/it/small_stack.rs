//! Shaders that are deep or long in one way each compile on a stack of 1 MB.

use dxilc::{Limits, Options};

use crate::shapes::{call_tree, compile, indexed_local, nest, repeat, shader};

/// A pass that recursed this often would overflow the stack in a debug build.
const LENGTH: usize = 3000;

fn compiles(declarations: &str, code: &str) {
    let refusal = compile(&shader(declarations, code), Options::default()).err();
    assert_eq!(refusal.map(|it| it.message), None);
}

/// Code that starts with `%v0`, repeats `step` from the block `b1` on, and ends in `last`.
fn chain_compiles(count: usize, step: &str, last: &str) {
    let last = last.replace("#>", &(count + 1).to_string()).replace('#', &count.to_string());
    let start = "%v0 = add i32 %thread, 1
        %first = icmp eq i32 %zero, 0
        %p0 = alloca [8 x i32]
        %other = alloca [8 x i32]
        br label %b0
        b0: br label %b1";
    compiles("", &format!("{start}\n{}{last}", repeat(count, step)));
}

#[test]
fn values() {
    let step = "b#: %h# = mul i32 %v<#, %thread \n %v# = xor i32 %h#, # \n br label %b#>";
    chain_compiles(LENGTH, step, "b#>: %x = add i32 %v#, 0");
}

#[test]
fn branches_in_a_row() {
    let step = "b#: %c# = icmp ult i32 %v<#, #
        br i1 %c#, label %t#, label %j#
        t#: call void @put(i32 #)
        br label %j#
        j#: %v# = phi i32 [ #, %t# ], [ %v<#, %b# ]
        br label %b#>";
    chain_compiles(LENGTH, step, "b#>: %x = add i32 %v#, 0");
}

#[test]
fn nested_branches() {
    let step = "b#: %c# = icmp ne i32 %zero, #
        br i1 %c#, label %b#>, label %j#
        j#>: call void @put(i32 #)
        br label %j#";
    chain_compiles(LENGTH, step, "b#>: br label %j#> \n j1: %x = add i32 0, 0");
}

/// `depth` loops that each count to `end`.
fn nested_loops(depth: usize, end: &str, hint: &str) -> String {
    let level = format!(
        "b#: %i# = phi i32 [ 0, %b<# ], [ %n#, %j#> ]
        br label %b#>
        j#>: %n# = add i32 %i#, 1
        %c# = icmp ult i32 %n#, {end}
        br i1 %c#, label %b#, label %j#{hint}"
    );
    let (levels, inner) = (repeat(depth, &level), depth + 1);
    format!(
        "br label %b0 \n b0: br label %b1 \n {levels}
        b{inner}: call void @put(i32 %i{depth})
        br label %j{inner}
        j1: %x = add i32 0, 0"
    )
}

#[test]
fn loops_in_loops() {
    compiles("", &nested_loops(LENGTH / 3, "%zero", ""));
}

#[test]
fn unrolling_stops_short_of_the_limit() {
    let hint = "!0 = distinct !{!0, !1} \n !1 = !{!\"llvm.loop.unroll.full\"}";
    let text = shader(hint, &nested_loops(3, "500", ", !llvm.loop !0"));
    let limits = Limits { instructions: 100_000, ..Limits::default() };
    assert!(compile(&text, Options { limits, ..Options::default() }).is_ok());
}

#[test]
fn irreducible_cycles() {
    let step = "b#: br i1 %first, label %l#, label %r#
        l#: call void @put(i32 #)
        br i1 %first, label %r#, label %b#>
        r#: %c# = icmp ult i32 %thread, #
        br i1 %c#, label %l#, label %b#>";
    chain_compiles(LENGTH / 10, step, "b#>: %x = add i32 0, 0");
}

#[test]
fn a_wide_switch() {
    let [cases, arms, values] =
        ["i32 #, label %t#", "t#: %v# = mul i32 %thread, # \n br label %j", "[ %v#, %t# ],"]
            .map(|template| repeat(LENGTH, template));
    let switch = format!("switch i32 %zero, label %j [ {cases} ] \n {arms}");
    compiles("", &format!("{switch} j: %x = phi i32 {values} [ 0, %entry ]"));
}

#[test]
fn pointers() {
    for pointer in [
        "%p# = getelementptr i32, ptr %p<#, i32 %zero",
        "%c# = icmp ne i32 %zero, # \n %p# = select i1 %c#, ptr %p<#, ptr %other",
    ] {
        let last = "b#>: store i32 %thread, ptr %p# \n %x = load i32, ptr %p0";
        chain_compiles(LENGTH, &format!("b#: {pointer} \n br label %b#>"), last);
    }
}

#[test]
fn calls() {
    let functions = call_tree(LENGTH, "%h = call i32 @f<#(i32 %v) \n %r = mul i32 %h, %v");
    compiles(&functions, &format!("%x = call i32 @f{LENGTH}(i32 %thread)"));
}

#[test]
fn a_cycle_of_metadata() {
    let nodes = format!("{}!{} = !{{!1}}", repeat(LENGTH, "!# = !{!#>}"), LENGTH + 1);
    compiles(&format!("!llvm.ident = !{{!1}}\n{nodes}"), "%x = add i32 0, 0");
}

#[test]
fn types_and_constants_near_the_limit() {
    let depth = Limits::default().nesting - 4;
    let array = |depth| nest(depth, "[1 x ", "i32", "]");
    let constant = (0..depth).fold("7".to_string(), |inner, at| format!("[{} {inner}]", array(at)));
    let (ty, address) = (array(depth), nest(depth, "getelementptr (i8, ptr ", "@g", ", i32 0)"));
    let copy = format!("%d = load {ty}, ptr {address} \n store {ty} %d, ptr %p");
    compiles(
        &format!("@g = internal constant {ty} {constant}"),
        &indexed_local(&format!("[8 x {ty}]"), &copy),
    );
}

#[test]
fn a_long_fill() {
    let fill = "call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 16000000, i1 false)";
    compiles(
        "declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)",
        &indexed_local("[4000000 x i32]", fill),
    );
}
