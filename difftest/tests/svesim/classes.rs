//! The list of what is checked, harmless or doubted, against LLVM's own lists.

use std::collections::BTreeSet;
use std::path::Path;

use regex_lite::Regex;
use svesim_analysis::doubts::classes::{entries, find};
use svesim_ir::Flags;
use svesim_oracle::{llvm, text};

/// Fails unless there are `least` names, and each has a class.
fn assert_classed<'a>(kind: &str, names: impl Iterator<Item = &'a str>, least: usize) {
    let names: Vec<_> = names.collect();
    assert!(names.len() >= least, "only {} names of kind {kind} were found", names.len());
    let missing: Vec<_> = names.iter().filter(|name| find(kind, name).is_none()).collect();
    assert!(missing.is_empty(), "classes.txt lacks, under [{kind}]: {missing:?}");
}

#[test]
fn each_name_has_one_class_and_a_reason() {
    let mut seen = BTreeSet::new();
    for entry in entries() {
        assert!(seen.insert((entry.kind, entry.name)), "{entry:?} is listed twice");
        assert!(!entry.kind.is_empty() && !entry.reason.is_empty(), "{entry:?}");
    }
    assert!(find("attribute", "no-builtin-memcpy").is_some());
    assert!(find("metadata", "nounwind").is_none());
}

#[test]
fn each_flag_that_is_read_has_a_class() {
    let names: Vec<_> = Flags::all().iter_names().map(|it| it.0.to_lowercase()).collect();
    assert_classed("flag", names.iter().map(String::as_str), 15);
}

#[test]
#[ignore = "needs LLVM 22 and its headers"]
fn all_that_llvm_lists_has_a_class() {
    let folder = text(llvm("llvm-config").arg("--includedir"), "");
    let lists = [
        (
            "attribute",
            "Attributes.td",
            r#":\s*(?:Enum|Int|Type|Constant\w+|StrBool|ComplexStr)Attr<"([^"]+)""#,
            100,
        ),
        ("metadata", "FixedMetadataKinds.def", r#"MD_KIND\(\w+,\s*"([^"]+)""#, 45),
        ("bundle", "LLVMContext.h", r#"OB_\w+ = \d+,\s*// "([^"]+)""#, 12),
    ];
    for (kind, file, pattern, least) in lists {
        let header = Path::new(folder.trim()).join("llvm/IR").join(file);
        let (header, pattern) =
            (std::fs::read_to_string(header).unwrap(), Regex::new(pattern).unwrap());
        assert_classed(
            kind,
            pattern.captures_iter(&header).map(|it| it.extract::<1>().1[0]),
            least,
        );
    }

    // The printer spells each convention that has a name.
    let numbered: String = (1..1024).map(|it| format!("declare cc {it} void @f{it}()\n")).collect();
    let printed = text(llvm("opt").args(["-S", "-disable-verify"]), &numbered);
    let words = printed.lines().filter_map(|it| it.strip_prefix("declare ")?.split(' ').next());
    let named =
        words.filter(|it| it.strip_prefix("cc").is_none_or(|it| it.parse::<u32>().is_err()));
    assert_classed("convention", named, 60);
}
