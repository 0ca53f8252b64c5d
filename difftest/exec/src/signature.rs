//! What a function takes and gives, and what its attributes promise of its arguments.

use std::ops::Range;
use std::sync::LazyLock;

use svesim_features::Mode;
use svesim_interp::interface::Interface;
use svesim_interp::{Form, LaneType, Leaf, Shape};
use svesim_ir::mir::REGISTER_ATTRIBUTE;
use svesim_ir::{Attribute, Function, Param, Type};
use svesim_lanes::VectorLength;
use svesim_memory::{Input, input_slot};

use crate::lengths::Lengths;
use crate::shared_za::{self, Shared};

/// It stands for ZA or ZT0, which are no parameters of IR.
static SHARED_STATE: LazyLock<Param> = LazyLock::new(|| {
    let mut param = Param { ty: Type::Void, name: None, attributes: Default::default() };
    param.attributes.own.push(Attribute::Flag("noundef".into()));
    param
});

/// A function's header at one vector length.
pub struct Signature<'a> {
    pub header: &'a Function,
    pub interface: Interface,
    /// On entry.
    pub mode: Mode,
    pub vl: VectorLength,
    /// The leaves of all the parameters, in order. Those of `shared` follow them, here and in the result.
    pub leaves: Vec<ParamLeaf>,
    pub result: Vec<Shape>,
    pub shared: Vec<Shared>,
}

pub struct ParamLeaf {
    pub param: usize,
    /// Such as `%n`, `$w0` for MIR, or `%pair.1` for part of an aggregate.
    pub name: String,
    pub shape: Shape,
    /// For pointers, the index of the input that is theirs.
    pub input: Option<usize>,
}

pub fn param_name(header: &Function, index: usize) -> String {
    header.params[index].name.clone().unwrap_or_else(|| index.to_string())
}

pub fn same_types(a: &Function, b: &Function) -> bool {
    let types = a.params.iter().map(|param| &param.ty).eq(b.params.iter().map(|param| &param.ty));
    types && a.return_type == b.return_type && a.variadic == b.variadic
}

/// Whether callers of one could call the other: the same types, passed in the same way.
pub fn same_interface(a: &Function, b: &Function) -> bool {
    let passing = |function: &Function| -> Vec<_> {
        let all = function
            .params
            .iter()
            .map(|param| &param.attributes)
            .chain([&function.return_attributes]);
        all.map(|attributes| {
            ["zeroext", "signext", "byval", "sret"].map(|name| attributes.has(name))
        })
        .collect()
    };
    // An optimiser may change how an internal function is called.
    same_types(a, b)
        && (!svesim_load::is_external(a.linkage)
            || passing(a) == passing(b) && a.calling_conv == b.calling_conv)
}

pub fn is_scalable(header: &Function) -> bool {
    header.return_type.is_scalable() || header.params.iter().any(|param| param.ty.is_scalable())
}

/// The bytes that exist behind a pointer that is not null.
fn promised_bytes(param: &Param, vl: VectorLength) -> u64 {
    let attributes = &param.attributes;
    let typed = ["byval", "sret", "byref"]
        .into_iter()
        .find_map(|name| attributes.type_of(name)?.alloc_size());
    let stated = attributes.dereferenceable().max(attributes.dereferenceable_or_null());
    stated.max(typed.map(|size| size.bytes(vl.vscale().into()))).unwrap_or(0).min(1 << 36)
}

impl<'a> Signature<'a> {
    /// `body` is the function, if it is IR. The error names what svesim lacks.
    pub fn new(
        header: &'a Function,
        body: Option<&Function>,
        lengths: Lengths,
    ) -> Result<Self, String> {
        let interface = Interface::of(&header.attributes);
        let interface = body.map_or(interface, |it| interface.with_body(it));
        let mode = interface.entry_mode(lengths.mode);
        let vl = lengths.of(mode);
        if header.variadic {
            return Err("variadic functions".into());
        }
        let (mut leaves, mut inputs) = (Vec::new(), 0..);
        for (param, shapes) in
            header.params.iter().map(|param| Shape::of(&param.ty, vl)).enumerate()
        {
            let (shapes, name) = (shapes?, param_name(header, param));
            for (at, &shape) in shapes.iter().enumerate() {
                let name = match shapes.len() {
                    _ if header.params[param].attributes.has(REGISTER_ATTRIBUTE) => {
                        format!("${name}")
                    }
                    1 => format!("%{name}"),
                    _ => format!("%{name}.{at}"),
                };
                let input = if shape.lane == LaneType::Ptr { inputs.next() } else { None };
                leaves.push(ParamLeaf { param, name, shape, input });
            }
        }
        let mut result = Shape::of(&header.return_type, vl)?;
        let shared =
            shared_za::of((interface, body), lengths.streaming, [leaves.len(), result.len()]);
        for (param, &Shared { storage, shape, argument, .. }) in
            (header.params.len()..).zip(&shared)
        {
            let name = format!("${}", storage.name());
            leaves.extend(argument.map(|_| ParamLeaf { param, name, shape, input: None }));
            result.push(shape);
        }
        Ok(Self { header, interface, mode, vl, leaves, result, shared })
    }

    /// Whether its inputs are other ones at another length.
    pub fn is_scalable(&self) -> bool {
        is_scalable(self.header) || !self.shared.is_empty()
    }

    /// The part of ZA's state that a leaf of the arguments is.
    pub fn shared_argument(&self, leaf: usize) -> Option<&Shared> {
        self.shared.iter().find(|it| it.argument == Some(leaf))
    }

    /// How many leaves of the result are the function's own.
    pub fn own_results(&self) -> usize {
        self.result.len() - self.shared.len()
    }

    pub fn param(&self, leaf: &ParamLeaf) -> &'a Param {
        self.header.params.get(leaf.param).unwrap_or(&SHARED_STATE)
    }

    pub fn promised_bytes(&self, leaf: &ParamLeaf, vl: VectorLength) -> u64 {
        promised_bytes(self.param(leaf), vl)
    }

    pub fn has(&self, leaf: &ParamLeaf, attribute: &str) -> bool {
        self.param(leaf).attributes.has(attribute)
    }

    /// The objects that these arguments point into, and whether any two share one.
    pub fn inputs(&self, args: &[Leaf], vl: VectorLength) -> (Vec<Input>, bool) {
        let pointers = || self.leaves.iter().zip(args).filter(|(leaf, _)| leaf.input.is_some());
        // A pointer below every input's slot is null, or points into a global.
        let mut overlapping =
            pointers().any(|(_, value)| (1..input_slot(0).start).contains(&value.get(0)));
        let inputs = pointers().enumerate().map(|(index, (own, _))| {
            let slot = input_slot(index);
            let mut users = pointers().filter(|(_, value)| slot.contains(&value.get(0)));
            let Some((first, value)) = users.next() else {
                return Input {
                    name: own.name.as_str().into(),
                    base: slot.start,
                    promised: slot.start..slot.start,
                };
            };
            let promise = |leaf, value: &Leaf| {
                value.get(0)..value.get(0) + promised_bytes(self.param(leaf), vl)
            };
            let promised = users.fold(promise(first, value), |all, (leaf, value)| {
                overlapping = true;
                all.start.min(value.get(0))..all.end.max(promise(leaf, value).end)
            });
            Input { name: first.name.as_str().into(), base: value.get(0), promised }
        });
        (inputs.collect(), overlapping)
    }

    /// The memory that `dead_on_return` speaks of. With no size, that is all of an object.
    pub fn dead_memory(&self, args: &[Leaf]) -> Vec<Range<u64>> {
        const REACH: u64 = 1 << 32;
        let dead =
            self.leaves.iter().zip(args).filter(|(leaf, _)| self.has(leaf, "dead_on_return"));
        dead.map(|(leaf, value)| {
            let (size, at) =
                (self.param(leaf).attributes.arguments("dead_on_return"), value.get(0));
            match size.and_then(|size| size.parse().ok()) {
                Some(size) => at..at.saturating_add(size),
                None => at.saturating_sub(REACH)..at.saturating_add(REACH),
            }
        })
        .collect()
    }

    /// The memory behind the pointer arguments that have one of these attributes.
    pub fn memory_with(
        &self,
        attributes: &[&str],
        args: &[Leaf],
        vl: VectorLength,
    ) -> Vec<Range<u64>> {
        let pointers = self
            .leaves
            .iter()
            .zip(args)
            .filter(|(leaf, _)| leaf.input.is_some() && leaf.shape.form == Form::Scalar);
        let chosen =
            pointers.filter(|(leaf, _)| attributes.iter().any(|name| self.has(leaf, name)));
        chosen
            .map(|(leaf, value)| {
                value.get(0)..value.get(0).saturating_add(promised_bytes(self.param(leaf), vl))
            })
            .collect()
    }
}

/// Whether a function's `vscale_range`, if it has one, includes a length.
pub fn in_range(header: &Function, vl: VectorLength) -> bool {
    header
        .attributes
        .vscale_range()
        .is_none_or(|(min, max)| (min..=max.unwrap_or(u32::MAX)).contains(&vl.vscale()))
}
