//! `docs/ops.md` is the op table as a page. `DXILC_BLESS=1 cargo test -p dxilc-spec` rewrites it.

use dxilc_spec::{DxOp, Effects, OpInfo, OpTraits, Overloads, Stage, Stages};

const HEAD: &str = "\
# DXIL ops

The ops that dxilc reads, validates and writes. This page is generated from the table in
`crates/dxilc-spec/src/op/table.rs`, where a new op is one row.

An op is a call of `dx.op.FUNCTION.OVERLOAD` with its code as the first argument. Operands in bold
must be constants. Overloads in angle brackets are vectors, from shader model 6.9. `-enable-precise`
marks the float results of the ops noted as precise. A convergent op's result depends on which
lanes run it together, so no pass moves it across control flow. Reserved codes are left out.

| Code | Op | Function | Overloads | Since | Stages | Notes |
| --- | --- | --- | --- | --- | --- | --- |
";

fn overloads(set: Overloads) -> String {
    set.iter_names().map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>().join(" ")
}

fn row(op: DxOp) -> String {
    let &OpInfo { name, class, stages, since, effects, traits, .. } = op.info();
    let operands = class.params.iter().enumerate().map(|(index, (name, _))| {
        if class.must_be_constant(index) { format!("**{name}**") } else { (*name).to_owned() }
    });
    let function = format!("{}({})", class.name, operands.collect::<Vec<_>>().join(", "));
    let mut types = overloads(op.info().overloads);
    if !op.info().vector_overloads.is_empty() {
        types += &format!(" &lt;{}&gt;", overloads(op.info().vector_overloads));
    }
    let allowed = Stage::ALL.iter().filter(|&&stage| op.info().allowed_in(stage));
    let allowed: Vec<_> = allowed.map(|stage| stage.name()).collect();
    let stages = if stages == Stages::ANY { "all".to_owned() } else { allowed.join(", ") };
    let notes = [
        (effects == Effects::Reads, "reads memory"),
        (effects == Effects::Writes, "has effects"),
        (traits.intersects(OpTraits::CONVERGENT), "convergent"),
        (traits.contains(OpTraits::PRECISE), "precise"),
    ];
    let notes: Vec<_> = notes.iter().filter(|note| note.0).map(|note| note.1).collect();
    let (code, notes) = (op.code(), notes.join(", "));
    format!("| {code} | {name} | {function} | {} | {since} | {stages} | {notes} |\n", types.trim())
}

#[test]
fn the_page_follows_the_table() {
    let ops = DxOp::ALL.iter().filter(|op| !op.info().traits.contains(OpTraits::RESERVED));
    let page = ops.fold(HEAD.to_owned(), |page, &op| page + &row(op));
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/ops.md");
    if std::env::var_os("DXILC_BLESS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap();
    assert!(stored.lines().eq(page.lines()), "docs/ops.md is stale: run with DXILC_BLESS=1");
}
