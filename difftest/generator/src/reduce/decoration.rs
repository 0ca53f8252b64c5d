//! What a program has besides its instructions: debug information, metadata and attributes.

use std::collections::{BTreeSet, HashSet};

use svesim_ir::{
    Attachment, Attribute, Attributes, Function, Metadata, MetadataId, Module, Op, Value,
};

use super::operation;
use super::tidy::listed;

fn each_attachment_list(module: &mut Module, mut work: impl FnMut(&mut Vec<Attachment>)) {
    module.globals.iter_mut().for_each(|global| work(&mut global.metadata));
    for function in &mut module.functions {
        work(&mut function.metadata);
        listed(function).into_iter().for_each(|id| work(&mut function[id].metadata));
    }
}

pub(crate) fn strip_debug_info(module: &mut Module) {
    let special = |node: &Metadata| matches!(node, Metadata::Specialized(_));
    let nodes = module.metadata.iter().filter(|(_, node)| special(&node.content));
    let debug: HashSet<MetadataId> = nodes.map(|(id, _)| *id).collect();
    let is_debug =
        |node: &Metadata| special(node) || matches!(node, Metadata::Ref(id) if debug.contains(id));
    module.named_metadata.retain(|(_, items)| !items.iter().any(is_debug));
    each_attachment_list(module, |list| list.retain(|attachment| !is_debug(&attachment.node)));
    for node in module.metadata.values_mut() {
        if let Metadata::Tuple(items) = &mut node.content {
            items.retain(|item| !is_debug(item));
        }
    }
    for Function { blocks, insts, .. } in &mut module.functions {
        insts.iter_mut().for_each(|inst| inst.debug_records.clear());
        for block in blocks {
            block.insts.retain(|id| !operation(&insts[id.index()]).starts_with("dbg."));
        }
    }
    drop_unused_metadata(module);
}

/// Everything that is said of the module and its symbols but the triple and the data layout.
pub(crate) fn strip_header(module: &mut Module) {
    (module.source_filename, module.asm, module.comdats) = Default::default();
    module.named_metadata.retain(|(name, _)| name == "llvm.dbg.cu");
    for global in &mut module.globals {
        global.properties.retain(|text| !text.starts_with("comdat"));
    }
    for function in &mut module.functions {
        function.properties.retain(|text| text.starts_with("personality"));
        (function.qualifiers, function.unnamed_addr) = Default::default();
        // LLVM knows an intrinsic's attributes.
        if function.name.starts_with("llvm.") {
            (function.attributes, function.return_attributes) = Default::default();
            function.params.iter_mut().for_each(|param| param.attributes = Attributes::default());
        }
    }
    drop_unused_metadata(module);
}

fn each_attribute_set(module: &mut Module, mut work: impl FnMut(&mut Attributes)) {
    module.globals.iter_mut().for_each(|global| work(&mut global.attributes));
    for function in &mut module.functions {
        work(&mut function.attributes);
        for id in listed(function) {
            if let Op::Call(call) | Op::Other { call: Some(call), .. } = &mut function[id].op {
                work(&mut call.attributes);
            }
        }
    }
}

/// Writes each function's attributes in its header, where they can be changed one by one.
pub(crate) fn inline_attribute_groups(module: &mut Module) {
    for function in &mut module.functions {
        let own = function.attributes.iter().cloned().collect();
        function.attributes = Attributes { own, groups: Vec::new() };
    }
    drop_unused(module);
}

pub(super) fn drop_unused(module: &mut Module) {
    let mut used = HashSet::new();
    each_attribute_set(module, |set| used.extend(set.groups.iter().map(|group| group.id)));
    module.attribute_groups.retain(|id, _| used.contains(id));
    drop_unused_metadata(module);
}

fn drop_unused_metadata(module: &mut Module) {
    let mut roots: Vec<Metadata> =
        module.named_metadata.iter().flat_map(|(_, items)| items).cloned().collect();
    each_attachment_list(module, |list| roots.extend(list.iter().map(|it| it.node.clone())));
    for (_, inst) in module.functions.iter().flat_map(|function| function.instructions()) {
        roots.extend(inst.debug_records.iter().flat_map(|record| &record.args).cloned());
        for operand in inst.op.operands() {
            if let Value::Metadata(node) = operand {
                roots.push((**node).clone());
            }
        }
    }
    let mut used = HashSet::new();
    while let Some(node) = roots.pop() {
        match node {
            Metadata::Ref(id) if used.insert(id) => {
                roots.extend(module.metadata.get(&id).map(|node| node.content.clone()));
            }
            Metadata::Tuple(items) | Metadata::ArgList(items) => roots.extend(items),
            Metadata::Specialized(text) => roots.extend(text.split('!').filter_map(|rest| {
                let number = rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
                Some(Metadata::Ref(MetadataId(number)))
            })),
            _ => {}
        }
    }
    module.metadata.retain(|id, _| used.contains(id));
}

/// Something that a function is valid without.
pub(super) enum Decoration {
    /// The attachments of one kind, such as `tbaa`.
    Attachments(String),
    /// A parameter or result attribute of this name, wherever it stands.
    OfValues(String),
    OfFunction(String),
    Feature(String),
}

const FEATURES: &str = "target-features";

/// Attributes of values are listed only if the signature is `free`, since callers repeat some.
pub(super) fn of(body: &Function, free: bool) -> Vec<Decoration> {
    let attachments = body.instructions().flat_map(|(_, inst)| &inst.metadata);
    let mut kinds: BTreeSet<_> = attachments.map(|it| it.kind.clone()).collect();
    kinds.remove("dbg");
    let sets = body.params.iter().map(|param| &param.attributes).chain([&body.return_attributes]);
    let of_values: BTreeSet<_> =
        sets.flat_map(|set| &set.own).filter(|_| free).map(|it| it.name().to_owned()).collect();
    let names = body.attributes.own.iter().map(Attribute::name).filter(|name| *name != FEATURES);
    let features = body.attributes.string(FEATURES).into_iter().flat_map(|list| list.split(','));
    // llc compiles a use of SME's interfaces without SME, into code that needs it.
    let calls = body.instructions().filter_map(|(_, inst)| match &inst.op {
        Op::Call(call) => Some(&call.attributes),
        _ => None,
    });
    let mut all = calls.chain([&body.attributes]).flat_map(Attributes::iter);
    let uses_sme = all.any(|it| it.name().starts_with("aarch64_"));
    let features = features.filter(|it| !(uses_sme && it.starts_with("+sme") && !it.contains('-')));
    (kinds.into_iter().map(Decoration::Attachments))
        .chain(of_values.into_iter().map(Decoration::OfValues))
        .chain(names.map(|name| Decoration::OfFunction(name.to_owned())))
        .chain(features.map(|feature| Decoration::Feature(feature.to_owned())))
        .collect()
}

impl Decoration {
    pub fn remove(&self, body: &mut Function) {
        // LLVM refuses the first of each pair without the second.
        const NEEDS: [(&str, &str); 2] =
            [("optnone", "noinline"), ("sign-return-address-key", "sign-return-address")];
        let remove = |set: &mut Attributes, name: &str| {
            set.own.retain(|it| it.name() != name && !NEEDS.contains(&(it.name(), name)));
        };
        match self {
            Self::Attachments(kind) => {
                body.insts.iter_mut().for_each(|inst| inst.metadata.retain(|it| it.kind != *kind));
            }
            Self::OfValues(name) => {
                remove(&mut body.return_attributes, name);
                body.params.iter_mut().for_each(|param| remove(&mut param.attributes, name));
            }
            Self::OfFunction(name) => remove(&mut body.attributes, name),
            Self::Feature(feature) => body.attributes.own.retain_mut(|attribute| match attribute {
                Attribute::String { key, value } if key == FEATURES => {
                    *value =
                        value.split(',').filter(|it| it != feature).collect::<Vec<_>>().join(",");
                    !value.is_empty()
                }
                _ => true,
            }),
        }
    }
}
