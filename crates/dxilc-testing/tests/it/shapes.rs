//! Builds the text of large shaders, and compiles it on a small stack.

use dxilc::{Compiler, Diagnostic, Options, Shader, Source};

use crate::cases::with_prelude;

const STACK_BYTES: usize = 1 << 20;

pub(crate) fn compile(text: &str, options: Options) -> Result<Shader, Diagnostic> {
    let run = || Compiler::new(options).compile(Source::new("shader.ll", text));
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    std::thread::scope(|scope| thread.spawn_scoped(scope, run).unwrap().join().unwrap())
}

/// A shader whose `code` leaves its result in `%x`.
pub(crate) fn shader(declarations: &str, code: &str) -> String {
    with_prelude(&format!(
        "{declarations}
        define internal void @case(i32 %thread, i32 %zero) {{
        entry:
          {code}
          call void @put(i32 %x)
          ret void
        }}"
    ))
}

/// `template` for 1 to `count`, with `#` as the number, `<#` as the one before and `#>` the next.
pub(crate) fn repeat(count: usize, template: &str) -> String {
    let line = |at: usize| {
        let neighbours =
            template.replace("<#", &(at - 1).to_string()).replace("#>", &(at + 1).to_string());
        neighbours.replace('#', &at.to_string()) + "\n"
    };
    (1..=count).map(line).collect()
}

pub(crate) fn nest(depth: usize, open: &str, inner: &str, close: &str) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

/// Functions `@f1` to `@f<depth>`, each calling the one before as `calls` says.
pub(crate) fn call_tree(depth: usize, calls: &str) -> String {
    let leaf = "define internal i32 @f0(i32 %v) { call void @put(i32 %v) \n ret i32 %v }\n";
    leaf.to_string()
        + &repeat(depth, &format!("define internal i32 @f#(i32 %v) {{ {calls} \n ret i32 %r }}"))
}

/// A local that is indexed at run time, so that it cannot be split.
pub(crate) fn indexed_local(ty: &str, setup: &str) -> String {
    format!(
        "%p = alloca {ty} \n {setup} \n %q = getelementptr i32, ptr %p, i32 %thread \n store i32 1, ptr %q \n %x = load i32, ptr %p"
    )
}
