//! The interpreter notices what is not well defined, or differential tests would prove little.

use dxilc_testing::differential::{Failure, Reference};

use crate::cases::with_prelude;

#[test]
fn undefined_shaders_are_noticed() {
    let shared = "ptr addrspace(3) @shared";
    for (code, reason) in [
        ("%x = shl i32 1, 32".to_string(), "word 0 of u0"),
        ("%x = add nsw i32 %thread, 2147483647".into(), "word 1 of u0"),
        ("%p = alloca i32 \n %x = load i32, ptr %p".into(), "word 0 of u0"),
        ("%x = udiv i32 1, %thread".into(), "division by zero"),
        ("%p = alloca i16 \n %x = load i32, ptr %p".into(), "outside its object"),
        (format!("store i32 1, {shared} \n %x = load i32, {shared}"), "two threads write"),
        (
            "br label %spin \n spin: %x = add i32 0, 0 \n br label %spin \n never:".into(),
            "does not finish",
        ),
    ] {
        let source = with_prelude(&format!(
            "@shared = external addrspace(3) global i32
            define void @case(i32 %thread, i32 %zero) {{
              {code}
              call void @put(i32 %x)
              ret void
            }}"
        ));
        let failure = Reference::new(source.as_bytes()).err();
        assert!(
            matches!(&failure, Some(Failure::Source(it)) if it.contains(reason)),
            "{code}: {failure:?}"
        );
    }
}
