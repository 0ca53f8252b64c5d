//! Imports run one way. Cargo holds the crates to that, and this holds the modules in each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use syn::visit::Visit;

type Imports = BTreeMap<String, BTreeSet<String>>;

/// The names that one file takes from the root of its crate.
struct Uses {
    /// How many `super`s lead to the root.
    depth: usize,
    names: BTreeSet<String>,
}

fn paths(tree: &syn::UseTree) -> Vec<Vec<String>> {
    match tree {
        syn::UseTree::Path(it) => {
            let prefixed = |rest| [vec![it.ident.to_string()], rest].concat();
            paths(&it.tree).into_iter().map(prefixed).collect()
        }
        syn::UseTree::Name(it) => vec![vec![it.ident.to_string()]],
        syn::UseTree::Rename(it) => vec![vec![it.ident.to_string()]],
        syn::UseTree::Glob(_) => vec![Vec::new()],
        syn::UseTree::Group(it) => it.items.iter().flat_map(paths).collect(),
    }
}

impl Uses {
    fn add(&mut self, path: &[String]) {
        let climbs = path.iter().take_while(|it| *it == "super").count();
        let skipped = if path[0] == "crate" { 1 } else { climbs };
        if path[0] == "crate" || climbs == self.depth {
            self.names.extend(path.get(skipped).cloned());
        }
    }
}

impl Visit<'_> for Uses {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        paths(&item.tree).iter().for_each(|path| self.add(path));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add(&path.segments.iter().map(|it| it.ident.to_string()).collect::<Vec<_>>());
        syn::visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.depth += 1;
        syn::visit::visit_item_mod(self, item);
        self.depth -= 1;
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    entries.flat_map(|it| if it.is_dir() { files_under(&it) } else { vec![it] }).collect()
}

fn parse(path: &Path) -> syn::File {
    syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// What each top-level module imports. A name that the root passes on counts for its own module.
fn imports(root: &Path) -> Imports {
    let (folder, mut homes) = (root.parent().unwrap(), BTreeMap::new());
    for item in parse(root).items {
        match item {
            syn::Item::Mod(it) => _ = homes.insert(it.ident.to_string(), it.ident.to_string()),
            syn::Item::Use(it) => paths(&it.tree).into_iter().for_each(|path| {
                homes.entry(path[path.len() - 1].clone()).or_insert(path[0].clone());
            }),
            _ => {}
        }
    }
    let mut imports = Imports::new();
    for file in files_under(folder) {
        let within = file.strip_prefix(folder).unwrap().with_extension("");
        let module = within.iter().next().unwrap().to_string_lossy().into_owned();
        if file.extension().is_some_and(|it| it == "rs") && homes.contains_key(&module) {
            let depth = within.iter().filter(|it| *it != "mod").count();
            let mut uses = Uses { depth, names: BTreeSet::new() };
            uses.visit_file(&parse(&file));
            let used = uses.names.iter().filter_map(|name| homes.get(name));
            imports
                .entry(module.clone())
                .or_default()
                .extend(used.filter(|it| **it != module).cloned());
        }
    }
    imports
}

/// What is left once every module that imports nothing else has been taken away, in turn.
fn circles(mut imports: Imports) -> Imports {
    loop {
        let is_free = |used: &BTreeSet<String>| !used.iter().any(|it| imports.contains_key(it));
        let Some((free, _)) = imports.iter().find(|(_, used)| is_free(used)) else {
            return imports;
        };
        imports.remove(&free.clone());
    }
}

#[test]
fn no_crate_has_a_circle_among_its_modules() {
    let all = files_under(Path::new(env!("CARGO_MANIFEST_DIR")));
    let is_root = |it: &&PathBuf| it.ends_with("src/lib.rs") || it.ends_with("bin/svesim/main.rs");
    let roots: Vec<_> = all.iter().filter(is_root).collect();
    assert!(roots.len() >= 10, "{roots:?}");
    for root in roots {
        assert_eq!(circles(imports(root)), Imports::new(), "{}", root.display());
    }
}

#[test]
fn a_circle_is_seen_through_the_root_and_through_super() {
    let place = svesim_oracle::tempdir().unwrap();
    for (name, text) in [
        ("lib.rs", "mod a; mod b; mod c; pub use b::B;"),
        ("a.rs", "use crate::{B, c};"),
        ("b.rs", "fn f() { super::a::g() }"),
        ("c.rs", ""),
    ] {
        std::fs::write(place.path().join(name), text).unwrap();
    }
    let left = circles(imports(&place.path().join("lib.rs")));
    assert_eq!(Vec::from_iter(left.keys()), ["a", "b"]);
}
