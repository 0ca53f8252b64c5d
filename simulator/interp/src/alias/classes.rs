//! What each access promises about aliasing, and which pairs of accesses that keeps apart.

use rustc_hash::FxHashMap;
use svesim_ir::{Inst, Metadata, Module};
use svesim_memory::Access;

use super::Permission;
use super::provenance::Roots;
use crate::Site;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ClassId(u32);

impl ClassId {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A scope and its domain.
type Scope = (Metadata, Metadata);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Class {
    /// The access tag's type and offset, then those of its parents up to the root.
    tbaa: Vec<(Metadata, u64)>,
    scopes: Vec<Scope>,
    not_in: Vec<Scope>,
    /// The function's `noalias` parameters that the pointer is sure to be based on, as bits.
    surely_based: u64,
    maybe_based: u64,
    /// `!invariant.load`: nothing may write what it reads.
    invariant: bool,
    permission: Permission,
    /// Loads have classes of their own, so that the first access of a class shows a forbidden write.
    is_load: bool,
    has_noalias: bool,
    in_entry: bool,
}

#[derive(Default)]
pub(crate) struct Classes {
    classes: Vec<(Class, Site)>,
    ids: FxHashMap<Class, ClassId>,
    /// Whether metadata keeps each class apart from any other.
    has_rival: Vec<bool>,
}

fn tbaa_path(module: &Module, tag: &Metadata) -> Option<Vec<(Metadata, u64)>> {
    let number = |item: &Metadata| item.as_constant()?.as_int()?.to_u64();
    let [base, _, offset, ..] = module.tuple(tag)? else { return None };
    let mut path = vec![(base.clone(), number(offset)?)];
    // The bound stops a cycle, which LLVM's verifier would refuse.
    while path.len() < 256 {
        let (node, offset) = &path[path.len() - 1];
        let fields = module.tuple(node)?.get(1..).unwrap_or_default().chunks(2);
        let mut fields =
            fields.map(|field| (&field[0], field.get(1).and_then(number).unwrap_or(0)));
        match fields.rfind(|(_, start)| start <= offset) {
            Some((field, start)) => path.push((field.clone(), offset - start)),
            None => return Some(path),
        }
    }
    None
}

fn scopes(module: &Module, list: Option<&Metadata>) -> Vec<Scope> {
    let list = list.and_then(|list| module.tuple(list)).unwrap_or_default();
    list.iter()
        .filter_map(|scope| Some((scope.clone(), module.tuple(scope)?.get(1)?.clone())))
        .collect()
}

impl Class {
    fn types_differ(&self, other: &Self) -> bool {
        let (Some(ours), Some(theirs)) = (self.tbaa.first(), other.tbaa.first()) else {
            return false;
        };
        let root = |class: &'_ Self| class.tbaa.last().map(|(node, _)| node.clone());
        root(self) == root(other) && !self.tbaa.contains(theirs) && !other.tbaa.contains(ours)
    }

    /// Whether, in some domain, `other` lists all of our scopes as ones that it is not in.
    fn is_excluded_by(&self, other: &Self) -> bool {
        self.scopes.iter().any(|(_, domain)| {
            self.scopes
                .iter()
                .filter(|scope| scope.1 == *domain)
                .all(|scope| other.not_in.contains(scope))
        })
    }

    fn metadata_apart(&self, other: &Self, scopes: bool) -> Option<&'static str> {
        if self.invariant || other.invariant {
            return Some("!invariant.load");
        }
        if self.types_differ(other) {
            return Some("!tbaa");
        }
        (scopes && (self.is_excluded_by(other) || other.is_excluded_by(self))).then_some("!noalias")
    }
}

impl Classes {
    /// The class of an access by `inst` through a pointer with these roots.
    pub fn intern(
        &mut self,
        module: &Module,
        inst: &Inst,
        site: Site,
        (roots, permission): (Roots, Permission),
        noalias: u64,
        in_entry: bool,
    ) -> ClassId {
        let class = Class {
            tbaa: inst
                .attachment("tbaa")
                .and_then(|tag| tbaa_path(module, tag))
                .unwrap_or_default(),
            scopes: scopes(module, inst.attachment("alias.scope")),
            not_in: scopes(module, inst.attachment("noalias")),
            surely_based: roots.only_param() & noalias,
            maybe_based: roots.possible_params() & noalias,
            invariant: inst.attachment("invariant.load").is_some(),
            permission,
            is_load: inst.ty != svesim_ir::Type::Void,
            has_noalias: noalias != 0,
            in_entry,
        };
        *self.ids.entry(class).or_insert_with_key(|class| {
            let mut has_rival = class.metadata_apart(class, true).is_some();
            for ((other, _), other_has) in self.classes.iter().zip(&mut self.has_rival) {
                if class.metadata_apart(other, true).is_some() {
                    (has_rival, *other_has) = (true, true);
                }
            }
            self.has_rival.push(has_rival);
            self.classes.push((class.clone(), site));
            ClassId(self.classes.len() as u32 - 1)
        })
    }

    /// The first access of a class.
    pub fn site(&self, class: ClassId) -> Site {
        self.classes[class.index()].1
    }

    /// For the reads and then the writes of each class, whether they can take part in a broken promise.
    pub fn promising(&self, overlapping: bool) -> impl Iterator<Item = bool> {
        let classes = self.classes.iter().zip(&self.has_rival);
        classes.flat_map(move |((class, _), &rival)| {
            let aliasing = rival || class.has_noalias && (overlapping || !class.in_entry);
            [Access::Read, Access::Write].map(|access| aliasing || class.permission.forbids(access))
        })
    }

    pub fn forbids(&self, class: ClassId, writes: bool) -> bool {
        let access = if writes { Access::Write } else { Access::Read };
        self.classes[class.index()].0.permission.forbids(access)
    }

    /// The kind of promise that keeps two classes apart, given whether scopes and `noalias` hold
    /// between them. With `doubt`, a pointer is based on a parameter or not as suits the promise.
    pub fn keeps_apart(
        &self,
        a: ClassId,
        b: ClassId,
        (scopes, noalias): (bool, bool),
        doubt: bool,
    ) -> Option<&'static str> {
        let (a, b) = (&self.classes[a.index()].0, &self.classes[b.index()].0);
        let only_first = |a: &Class, b: &Class| match doubt {
            true => a.maybe_based & !b.surely_based != 0,
            false => a.surely_based & !b.maybe_based != 0,
        };
        let by_parameter = noalias && (only_first(a, b) || only_first(b, a));
        a.metadata_apart(b, scopes).or(by_parameter.then_some("noalias"))
    }
}
