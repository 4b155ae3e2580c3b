//! The checked-in header is the generated one.

use std::path::Path;

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    let mut generated = Vec::new();
    builder.generate().unwrap().write(&mut generated);

    let path = root.join("include/dxilc.h");
    if std::env::var_os("DXILC_BLESS").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    let header = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(header.as_bytes() == generated, "dxilc.h is stale; run again with DXILC_BLESS=1");
}
