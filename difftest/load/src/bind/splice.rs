//! Writes the IR of a closure as one module. The text is copied, so each line is one of the user's.

use std::fmt::Write;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_ir::outline::{Entity, Namespace, spelling};

use super::Pool;
use super::closure::{Closure, Item};
use crate::file::File;
use crate::file::joined::Stretch;
use crate::file::unit::Outline;

#[derive(Default)]
pub(super) struct Spliced {
    pub text: String,
    pub stretches: Vec<Stretch>,
    /// Each symbol that it defines, with its unit.
    pub definitions: Vec<(String, usize)>,
    lines: u32,
}

impl Spliced {
    fn push(&mut self, text: &str, file: &Arc<str>, line: u32) {
        self.stretches.push(Stretch { start: self.lines + 1, file: file.clone(), line });
        self.lines += 1 + text.matches('\n').count() as u32;
        self.text.extend([text, "\n"]);
    }
}

fn outline(file: &File) -> &Outline {
    file.outline().expect("a closure's IR has an outline")
}

/// `name`, with a number after it if it is taken.
fn fresh(name: &str, taken: &mut FxHashSet<String>) -> String {
    let mut all = std::iter::once(name.to_owned()).chain((1..).map(|it| format!("{name}.{it}")));
    all.find(|it| taken.insert(it.clone())).expect("there is no end to them")
}

/// A name for each definition. Those that others can name have the first claim, and the `side`'s
/// own before the other side's.
fn symbol_names(
    closure: &Closure,
    pool: &Pool,
    side: usize,
    roots: &[Item],
) -> FxHashMap<Item, String> {
    let outside = closure.outside.keys().chain(closure.copied.keys()).copied();
    let machine = closure.machine.iter().flat_map(|&it| &pool.units[it].exports.defined);
    let machine = machine.filter(|it| !it.is_weak).map(|it| &*it.name);
    let mut taken = outside.chain(machine).map(str::to_owned).collect();
    let mut all = Vec::new();
    for (unit, file, entities) in &closure.ir {
        for (item, entity) in entities.iter().map(|&at| ((*unit, at), &outline(file).entities[at]))
        {
            if entity.namespace == Namespace::Symbol
                && closure.outside.get(&*entity.name) != Some(&item)
            {
                let is_local = outline(file).is_local(&entity.name);
                all.push((
                    (!roots.contains(&item), is_local, pool.side_of(*unit) != side),
                    item,
                    entity,
                ));
            }
        }
    }
    all.sort_by_key(|it| it.0);
    all.into_iter().map(|(_, item, entity)| (item, fresh(&entity.name, &mut taken))).collect()
}

/// Whether two files mean the same by the name of a type.
fn is_same_type(files: [&File; 2], name: &str, depth: u32) -> bool {
    let entities =
        files.map(|it| Some(&outline(it).entities[outline(it).find(Namespace::Type, name)?]));
    let [Some(ours), Some(theirs)] = entities else { return false };
    let mut members = ours.mentions.iter().filter(|it| it.name != name);
    files[0].text[ours.span.clone()] == files[1].text[theirs.span.clone()]
        && depth < 8
        && members.all(|it| is_same_type(files, &it.name, depth + 1))
}

/// For each type that an earlier unit has too, `None` if it is the same, and otherwise a new name.
fn type_names<'a>(closure: &Closure<'a>) -> FxHashMap<(usize, &'a str), Option<String>> {
    let types = closure.ir.iter().flat_map(|&(unit, file, ref entities)| {
        let all = entities.iter().map(|&at| &outline(file).entities[at]);
        all.filter(|it| it.namespace == Namespace::Type).map(move |it| (unit, file, &*it.name))
    });
    let mut taken = types.clone().map(|it| it.2.to_owned()).collect();
    let (mut owners, mut names) = (FxHashMap::default(), FxHashMap::default());
    for (unit, file, name) in types {
        let (owner, first) = *owners.entry(name).or_insert((unit, file));
        if owner != unit {
            let is_same = is_same_type([first, file], name, 0);
            names.insert((unit, name), (!is_same).then(|| fresh(name, &mut taken)));
        }
    }
    names
}

/// A local function among `roots` is made external, since it is to be called from outside.
pub(super) fn splice(closure: &Closure, pool: &Pool, side: usize, roots: &[Item]) -> Spliced {
    let (symbols, types) = (symbol_names(closure, pool, side, roots), type_names(closure));
    let mut spliced = Spliced::default();
    // Each unit's metadata and groups of attributes are numbered after those of the one before.
    let (mut first_number, mut next_number) = (0, 0);
    for &(unit, file, ref entities) in &closure.ir {
        let name: Arc<str> = file.name[..].into();
        for &at in entities {
            let entity: &Entity = &outline(file).entities[at];
            if entity.namespace == Namespace::Type
                && types.get(&(unit, &entity.name)) == Some(&None)
            {
                continue;
            }
            let (mut text, mut done) = (String::new(), entity.span.start);
            if let Some(linkage) =
                entity.local_linkage.as_ref().filter(|_| roots.contains(&(unit, at)))
            {
                text += file.text[done..linkage.start].trim_end_matches(' ');
                done = linkage.end;
            }
            for mention in &entity.mentions {
                text += &file.text[done..mention.span.start];
                done = mention.span.end;
                let key = (unit, &*mention.name);
                let old = &file.text[mention.span.clone()];
                let renamed = match mention.namespace {
                    Namespace::Symbol => closure.bindings.get(&key).and_then(|it| symbols.get(it)),
                    Namespace::Type => types.get(&key).and_then(Option::as_ref),
                    // The choice among definitions has been made.
                    Namespace::Comdat => continue,
                    _ => {
                        let number = first_number + mention.name.parse::<u64>().unwrap_or(0);
                        next_number = next_number.max(number + 1);
                        _ = write!(text, "{}{number}", &old[..1]);
                        continue;
                    }
                };
                match renamed.filter(|it| **it != mention.name) {
                    Some(new) => _ = write!(text, "{}{}", &old[..1], spelling(new)),
                    None => text += old,
                }
            }
            text += &file.text[done..entity.span.end];
            spliced.push(&text, &name, entity.line);
            spliced.definitions.extend(symbols.get(&(unit, at)).map(|it| (it.clone(), unit)));
        }
        first_number = next_number;
    }
    for (name, (unit, text)) in &closure.copied {
        spliced.push(text, &pool.units[*unit].name[..].into(), 0);
        spliced.definitions.push((name.to_string(), *unit));
    }
    spliced
}
