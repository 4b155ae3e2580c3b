//! Keeps the list of rules in `docs/validation.md` that of the table.

use dxilc_validate::Rule;

use crate::assemble::in_crate;

const HEADING: &str = "## Checked rules\n\n| Rule | What it demands |\n| --- | --- |\n";

/// With `DXILC_BLESS=1`, rewrites the list.
#[test]
fn the_manual_lists_every_rule() {
    let path = in_crate("../../docs/validation.md");
    let page = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let mut expected = page.split_once(HEADING).unwrap().0.to_owned() + HEADING;
    for rule in Rule::ALL {
        let since = if rule.since().minor > 0 {
            format!(" (from {})", rule.since())
        } else {
            String::new()
        };
        expected += &format!("| `{rule}`{since} | {} |\n", rule.text());
    }
    if std::env::var_os("DXILC_BLESS").is_some() {
        std::fs::write(path, expected).unwrap();
    } else {
        assert!(page == expected, "run the test with DXILC_BLESS=1 to rewrite {}", path.display());
    }
}
