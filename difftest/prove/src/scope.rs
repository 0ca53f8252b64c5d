//! What a proof cannot speak for, because the graphs leave it out.
//!
//! Most of it is promises. Leaving out the source's is sound, since it is then defined on more
//! inputs. A target may keep those, and add the ones that hold of anything that has been proved.

use svesim_inputs::Sampler;
use svesim_inputs::arguments::Known;
use svesim_ir::{Attribute, Attributes, Function, Inst, Op};
use svesim_refine::Pair;

use crate::provenance::{self, compares_pointers, instructions, moves_pointer};

/// Attributes that the graphs hold, that promise nothing, or that no code with a proof can break.
const HARMLESS: [&str; 36] = [
    "align",
    "alignstack",
    "alwaysinline",
    "cold",
    "dereferenceable",
    "dereferenceable_or_null",
    "elementtype",
    "hot",
    "immarg",
    "inlinehint",
    "inreg",
    "minsize",
    "mustprogress",
    "nobuiltin",
    "nocallback",
    "nofpclass",
    "nofree",
    "noimplicitfloat",
    "noinline",
    "nomerge",
    "nonnull",
    "norecurse",
    "noredzone",
    "nosync",
    "noundef",
    "nounwind",
    "optnone",
    "optsize",
    "range",
    "signext",
    "ssp",
    "sspstrong",
    "uwtable",
    "vscale_range",
    "willreturn",
    "zeroext",
];
/// Those that every access of the target is held to.
const OF_ACCESSES: [&str; 5] = ["argmemonly", "memory", "readnone", "readonly", "writeonly"];
/// Those that hold if no pointer gets out.
const OF_CAPTURES: [&str; 2] = ["captures", "nocapture"];
const ALIASING_METADATA: [&str; 8] = [
    "captures",
    "tbaa",
    "tbaa.struct",
    "alias.scope",
    "noalias",
    "invariant.load",
    "invariant.group",
    "llvm.access.group",
];

/// The first attribute in `new` that is neither in `old` nor `allowed`.
fn added(new: &Attributes, old: Option<&Attributes>, allowed: &[&str]) -> Option<String> {
    let is_harmless = |it: &Attribute| match it {
        Attribute::String { key, value } => {
            !key.contains("fp-math") || ["false", "ieee", "ieee,ieee"].contains(&&**value)
        }
        _ => HARMLESS.contains(&it.name()) || allowed.contains(&it.name()),
    };
    let attribute = new.iter().find(|it| {
        !is_harmless(it) && old.is_none_or(|old| !old.iter().any(|other| other == *it))
    })?;
    Some(format!("a target that adds `{}`", attribute.name()))
}

fn added_promise(pair: &Pair, target: &Function) -> Option<String> {
    let (theirs, source) = (instructions(&pair.target), pair.signature.header);
    let lets_out = theirs.iter().any(moves_pointer);
    if let Some(kind) = ALIASING_METADATA
        .iter()
        .find(|kind| theirs.iter().any(|it| it.1.attachment(kind).is_some()))
    {
        let is_ours = pair.target.file.is_c() && kind.starts_with("tbaa");
        let cure = if is_ours { ", which `--cflags -fno-strict-aliasing` leaves out" } else { "" };
        return Some(format!("a target with `!{kind}`{cure}"));
    }
    let keeps = !lets_out && !theirs.iter().any(compares_pointers);
    // Uses of ZA are not among those accesses.
    let of_accesses = if pair.signature.shared.is_empty() { &OF_ACCESSES[..] } else { &[] };
    let allowed = [of_accesses, if keeps { &OF_CAPTURES } else { &[] }].concat();
    let places = |it: &'_ Function| -> Vec<Attributes> {
        it.params
            .iter()
            .map(|it| &it.attributes)
            .chain([&it.attributes, &it.return_attributes])
            .cloned()
            .collect()
    };
    // A promise that is kept can still be broken.
    let is_kept = |it: &&Attributes| {
        !keeps && OF_CAPTURES.iter().any(|name| it.has(name))
            || it.has("initializes")
            || it.has("returned")
    };
    if places(target).iter().any(|it| is_kept(&it)) && pair.target.file.mir().is_none() {
        return Some(
            "a target with `captures` that lets a pointer out, or with `initializes` or `returned`"
                .into(),
        );
    }
    let own = places(target)
        .iter()
        .zip(&places(source))
        .find_map(|(new, old)| added(new, Some(old), &allowed));
    let callees = pair.target.functions().into_iter().skip(1);
    let has_allocas = theirs.iter().any(|it| matches!(it.1.op, Op::Alloca { .. }));
    own.or_else(|| {
        (has_allocas && callees.len() > 0).then(|| "a target with both calls and `alloca`".into())
    })
    .or_else(|| callees.flat_map(|it| places(it.1)).find_map(|it| added(&it, None, &[])))
    .or_else(|| {
        let calls = theirs
            .iter()
            .filter_map(|it| if let Op::Call(call) = &it.1.op { Some(call) } else { None });
        let mut stated = calls.flat_map(|it| {
            it.args.iter().map(|it| &it.attributes).chain([&it.attributes, &it.return_attributes])
        });
        stated.find_map(|it| added(it, None, &[]))
    })
}

/// What keeps even the inputs from being terms.
pub fn obstacle(pair: &Pair, sampler: &Sampler) -> Option<String> {
    let signature = &pair.signature;
    let own = signature.leaves.iter().filter(|it| it.param < signature.header.params.len());
    let shapes = own.map(|it| &it.shape).chain(&signature.result[..signature.own_results()]);
    let has = |name| signature.leaves.iter().any(|it| signature.has(it, name));
    let what = match () {
        () if shapes.clone().any(|it| it.lane.bits() > 128) => "integers of more than 128 bits",
        () if shapes.clone().any(|it| it.lanes == 0 || it.lanes > 4096) => "so long a vector",
        () if has("byval") => "`byval`",
        () if has("nofpclass") && pair.source.ir().is_none() => {
            "`nofpclass` in the signature of machine code"
        }
        () if sampler.known.iter().any(|it| matches!(it, Known::Buffer(_))) => {
            "memory that --arg gives"
        }
        () if !pair.contract.contents.is_empty() => "a pointer to a global that --assume names",
        () if pair.contract.is_disjoint
            && (sampler.ranges.is_some() || pair.contract.related_pointers().next().is_some()) =>
        {
            "--disjoint for pointers that belong together"
        }
        () => crate::za::obstacle(pair)?,
    };
    Some(what.into())
}

/// What would make a proof wrong, though a model may still show a difference.
pub fn gap(pair: &Pair) -> Option<String> {
    let engines = [&pair.source, &pair.target];
    let is_ordered = |inst: &Inst| matches!(&inst.op, Op::Load { access, .. } | Op::Store { access, .. } if access.volatile || access.atomic.is_some());
    if engines.into_iter().flat_map(instructions).any(|it| is_ordered(it.1)) {
        return Some("volatile and atomic accesses".into());
    }
    // A store of a type that does not fill its bytes leaves the other bits open.
    let [ours, theirs] = engines.map(|engine| {
        let stored =
            instructions(engine).into_iter().filter_map(|(function, inst)| match &inst.op {
                Op::Store { value, .. } => Some(function.type_of(value)),
                _ => None,
            });
        Vec::from_iter(stored.filter(|it| it.scalar_bits().is_some_and(|bits| bits % 8 != 0)))
    });
    if let Some(odd) = theirs.iter().find(|it| !ours.contains(it)) {
        return Some(format!("a target that adds a store of {odd}"));
    }
    provenance::gap(pair).or_else(|| added_promise(pair, pair.target.entry()?))
}
