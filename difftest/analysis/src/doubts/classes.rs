//! What becomes of each attribute, flag, kind of metadata, operand bundle and calling convention
//! in a check. `classes.txt` has the list.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Trials hold the target to it.
    Checked,
    /// It cannot change what a program does.
    Harmless,
    /// It matters, in one or both of these directions, and trials do not show it. To change its
    /// value is to add it and to drop it.
    Doubted { if_added: bool, if_dropped: bool },
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// `attribute`, `feature`, `flag`, `metadata`, `loop`, `bundle` or `convention`.
    pub kind: &'static str,
    /// One that ends in `*` stands for all that start so.
    pub name: &'static str,
    pub class: Class,
    pub reason: &'static str,
}

/// In the order of the list.
pub fn entries() -> Vec<Entry> {
    let (mut all, mut kind, mut heading) = (Vec::new(), "", None);
    for line in include_str!("classes.txt").lines().filter(|it| !it.starts_with('#')) {
        if let Some(section) = line.strip_prefix('[') {
            kind = section.trim_end_matches(']');
        } else if let Some((class, reason)) = heading.filter(|_| line.starts_with(' ')) {
            all.extend(line.split_whitespace().map(|name| Entry { kind, name, class, reason }));
        } else if let Some((class, reason)) = line.split_once(": ") {
            let doubted = |if_added, if_dropped| Class::Doubted { if_added, if_dropped };
            let class = match class {
                "checked" => Class::Checked,
                "harmless" => Class::Harmless,
                "doubted" => doubted(true, true),
                "doubted if added" => doubted(true, false),
                "doubted if dropped" => doubted(false, true),
                _ => unreachable!("classes.txt has the class `{class}`"),
            };
            heading = Some((class, reason));
        }
    }
    all
}

/// `None` for a name that the list lacks.
pub fn find(kind: &str, name: &str) -> Option<Entry> {
    type Index = (FxHashMap<&'static str, Vec<Entry>>, Vec<Entry>);
    static INDEX: LazyLock<Index> = LazyLock::new(|| {
        let (mut by_name, mut families) = Index::default();
        for entry in entries() {
            match entry.name.ends_with('*') {
                true => families.push(entry),
                false => by_name.entry(entry.name).or_default().push(entry),
            }
        }
        (by_name, families)
    });
    let (by_name, families) = &*INDEX;
    let families = families.iter().filter(|it| name.starts_with(it.name.trim_end_matches('*')));
    by_name.get(name).into_iter().flatten().chain(families).find(|it| it.kind == kind).copied()
}
