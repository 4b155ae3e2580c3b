//! The files that a compile writes, and how.

use dxilc_container::{Container, FourCc};

use crate::{Folder, assert_has, is_signed, messages, parts};

#[test]
fn a_container_is_signed_only_if_validated() {
    let folder = Folder::new();
    assert!(is_signed(&folder.container("blur.ll")));
    for flags in ["-Vd", "-validator-version 0.0"] {
        assert_eq!(folder.container(&format!("blur.ll {flags}"))[4..20], [0; 16]);
    }
}

#[test]
fn the_listing_is_the_default_output() {
    let folder = Folder::new();
    folder.ok("blur.ll -Fc blur.txt");
    assert_has(&folder.text("blur.txt"), "@dx.op.barrier(i32 80, i32 9)");
    assert_eq!(folder.ok("blur.ll"), folder.text("blur.txt"));
}

#[test]
fn a_header_holds_the_container() {
    let folder = Folder::new();
    assert!(folder.ok("blur.ll -Fh -").starts_with("const unsigned char g_main[] = {\n"));
    let header = folder.ok("blur.ll -Fh - -Vn blur");
    assert!(header.starts_with("const unsigned char blur[] = {\n") && header.ends_with("};\n"));
    let numbers = header.split(" 0x").skip(1).map(|rest| u8::from_str_radix(&rest[..2], 16));
    assert_eq!(numbers.collect::<Result<_, _>>(), Ok(folder.container("blur.ll")));
}

#[test]
fn stripped_parts_still_reach_their_own_files() {
    let folder = Folder::new();
    let stripped = folder.container("blur.ll -Qstrip_reflect -Fre reflection -Fsh hash");
    assert_eq!(stripped, folder.container("blur.ll -Qstrip_reflect"));
    assert!(is_signed(&stripped) && !parts(&stripped).contains("STAT"));
    let (whole, reflection) = (folder.container("blur.ll"), folder.read("reflection"));
    let part = |bytes, name| Container::parse(bytes).unwrap().part(name).unwrap();
    assert_eq!(part(&reflection, FourCc::STAT), part(&whole, FourCc::STAT));
    assert_eq!(folder.read("hash"), part(&whole, FourCc::HASH));
}

#[test]
fn a_depfile_escapes_its_paths() {
    let folder = Folder::new();
    folder.write("a $#.ll", folder.read("blur.ll"));
    folder.ok("a+$#.ll -Fo b+c.dxil -MD");
    assert_eq!(folder.text("b c.dxil.d"), "b\\ c.dxil: a\\ $$\\#.ll\n");
    assert!(is_signed(&folder.read("b c.dxil")));
}

#[test]
fn messages_can_go_to_a_file() {
    let folder = Folder::new();
    assert_eq!(folder.messages("bad.ll -Fo a -Fe errors", 1), "");
    assert_has(&folder.text("errors"), "bad.ll:2:3: error: ");
}

#[test]
fn no_output_changes_unless_all_can() {
    let folder = Folder::new();
    folder.write("out.dxil", "old");
    let files = folder.file_count();
    for (flags, cause) in [("-Fc missing/listing", "cannot write"), ("-Frs rs", "no RTS0 part")] {
        assert_has(&folder.messages(&format!("blur.ll -Fo out.dxil {flags}"), 1), cause);
        assert_eq!((folder.text("out.dxil").as_str(), folder.file_count()), ("old", files));
    }
}

#[test]
fn a_closed_pipe_is_an_error_and_no_panic() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    // Enough for several pipes, in case a sibling test's child still holds the reading end.
    folder.write("big.ll", format!("source_filename = \"{}\"", "a".repeat(1 << 20)));
    let messages = messages(folder.dxilc("opt big.ll").stdout(writer), 1);
    assert!(messages.starts_with("<stdout>: error: cannot write"), "{messages}");
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("out.dxil", "old");
    let files = folder.file_count();
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" blur.ll -Fo out.dxil";
    assert_has(
        &messages(folder.program("sh", "-c").args([script, crate::DXILC]), 1),
        "cannot write",
    );
    assert_eq!((folder.text("out.dxil").as_str(), folder.file_count()), ("old", files));
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_permissions_are_the_usual_ones() {
    let folder = Folder::new();
    folder.write("target", "old");
    std::os::unix::fs::symlink("target", folder.path("link")).unwrap();
    folder.ok("blur.ll -Fo link");
    assert!(folder.path("link").is_symlink() && is_signed(&folder.read("target")));
    let permissions = |name| folder.path(name).metadata().unwrap().permissions();
    assert_eq!(permissions("target"), permissions("bad.ll"));
}
