//! `dxilc batch`.

use crate::{BAD_IR, Folder};

#[test]
fn failures_are_reported_in_order_and_the_rest_is_written() {
    let folder = Folder::new();
    let mut list = String::from("# Every tenth shader is bad.\n\n");
    let mut expected = Vec::new();
    for n in 0..40 {
        let name = format!("shader {n}.ll");
        folder.write(&name, if n % 10 == 0 { BAD_IR.into() } else { folder.read("blur.ll") });
        list += &format!("\"{name}\" -Fo {n}.dxil\n");
        expected.extend((n % 10 == 0).then(|| format!("{name}:2:3")));
    }
    folder.write("list", list + "blur.ll -Frobnicate\nblur.ll\n");
    expected.extend(["list:43".into(), "list:44".into()]);

    let messages = folder.messages("batch list -j 8", 1);
    let places = messages.lines().filter_map(|line| Some(line.split_once(": error: ")?.0));
    assert_eq!(places.collect::<Vec<_>>(), expected);
    assert!(messages.ends_with("dxilc: 6 of 42 compiles failed\n"), "{messages}");
    let alone = folder.container("blur.ll");
    for n in 0..40 {
        let written = std::fs::read(folder.path(&format!("{n}.dxil"))).ok();
        assert_eq!(written.as_ref(), (n % 10 != 0).then_some(&alone));
    }
}

#[test]
fn a_good_or_empty_list_says_nothing() {
    let folder = Folder::new();
    for list in ["", "blur.ll -Fo a\r\nblur.ll -Fo b -Od"] {
        folder.write("list", list);
        assert_eq!(folder.messages("batch list", 0), "");
    }
    assert_eq!(folder.read("b"), folder.container("blur.ll -Od"));
}
