//! Holds the graphs to the LangRef's words, where the interpreter could share a mistake with them.

use svesim_interp::meaning::Meaning;

use super::Loaded;
use super::trial::{Allowed, End};

#[test]
fn a_target_that_breaks_a_promise_is_never_defined() {
    let (loaded, mut failures) = (Loaded::new(include_str!("promises.ll"), 1), Vec::new());
    for (entry, name) in loaded.entries() {
        let Some((expected, _)) = name.split_once('.') else { continue };
        let meaning = Meaning::new(loaded.environment(), entry).unwrap();
        let ends = [true, false].map(|is_source| {
            match loaded.trial(entry, 0, 0).expand(&meaning, is_source, false).0 {
                End::Returned(lanes) if lanes.contains(&Allowed::Poison) => "poison",
                End::Returned(_) | End::Trapped => "defined",
                End::Undefined => "undefined",
                End::Unknown => "unmodelled",
            }
        });
        let expected =
            if expected == "doubted" { ["defined", "unmodelled"] } else { [expected; 2] };
        if ends != expected {
            failures
                .push(format!("@{name}: the source is {}, and the target {}", ends[0], ends[1]));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
