//! An instruction's graph, recorded again with a call's operands for its registers, and with
//! shadows. Both the steps and the meaning of the call are made so.

use svesim_lanes::float::{FloatBinary, FloatTernary};
use svesim_lanes::{ElementSize, Format, Primitive, VectorLength};
use svesim_meaning::{Access, Bits, Call, Float, Function, Graph, Node, Place, Value};

use super::operands::Operand;
use super::shadows::{Kinds, Shadowed, moves_bytes};
use crate::LaneType;
use crate::interface::Storage;
use crate::shadow::POISON;

/// Where lanes lie that outlast a call.
#[derive(Clone, Copy)]
pub(super) enum Location {
    /// At these offsets.
    Za(Value),
    Zt0,
    Memory(Access),
}

/// Where a routine runs.
pub(super) trait Surroundings {
    fn kinds(&self) -> Kinds;
    /// In the lanes of its type.
    fn argument(&mut self, at: usize) -> Shadowed;
    fn read(&mut self, from: Location, bits: u32, lanes: usize) -> Shadowed;
    fn write(&mut self, to: Location, value: Shadowed);
    /// Lets a NaN be any, where the reading leaves that open.
    fn any_nan(&mut self, format: Format, value: Shadowed) -> Shadowed;
}

pub(super) struct Routine {
    graph: Graph,
    vl: VectorLength,
    pub args: Vec<Operand>,
    pub results: Vec<Operand>,
    /// What it reads or writes of ZA and ZT0, which is never both.
    pub storage: Option<Storage>,
    pub writes_storage: bool,
    pub gives_floats: bool,
    /// For each node, whether some of its lanes may be written as they are.
    is_kept: Vec<bool>,
    /// Whether it computes on floats, and cannot tell one NaN from another.
    takes_numbers: bool,
}

/// `fmaxnm` and `fminnm` give a number for a quiet NaN, and not for one that signals.
fn tells_nans_apart(call: Call) -> bool {
    matches!(call, Call::Float(Float::Binary(FloatBinary::Fmaxnm | FloatBinary::Fminnm, _)))
}

/// The format of the floats that a function gives, and of its first operand.
fn formats(call: Call) -> [Option<Format>; 2] {
    match call {
        Call::Float(Float::Unary(_, it) | Float::Binary(_, it) | Float::Ternary(_, it)) => {
            [Some(it); 2]
        }
        Call::Float(Float::Compare(_, from) | Float::ToInteger { from, .. }) => [None, Some(from)],
        Call::Float(Float::Convert { from, to }) => [Some(to), Some(from)],
        Call::Float(Float::FromInteger { to, .. }) => [Some(to), None],
        Call::Opaque(_) => [None; 2],
    }
}

impl Routine {
    /// `None` if the graph has a part that no intrinsic is known to need.
    pub fn new(
        graph: Graph,
        vl: VectorLength,
        args: Vec<Operand>,
        results: Vec<Operand>,
    ) -> Option<Self> {
        let (mut is_kept, mut calls) = (vec![false; graph.nodes.len()], Vec::new());
        for (value, node) in graph.nodes.iter().rev() {
            let (moved, is_written): (&[Value], _) = match node {
                Node::Read(place)
                    if *place != Place::Zt0 && !args.iter().any(|it| it.is_in(*place)) =>
                {
                    return None;
                }
                Node::Write(place, _)
                    if *place != Place::Zt0 && !results.iter().any(|it| it.is_in(*place)) =>
                {
                    return None;
                }
                Node::Write(_, value) | Node::WriteZa { value, .. } | Node::Store { value, .. } => {
                    (&[*value], true)
                }
                Node::Apply(Function::Call(call), _) => {
                    calls.push(*call);
                    continue;
                }
                Node::Apply(Function::Choose, operands) => (&operands[1..], false),
                Node::Apply(function, it) if moves_bytes(*function, it[0].width()) => (it, false),
                Node::Pick(sources, _) => (sources, false),
                Node::LookUp { table, otherwise, .. } => (&[*table, *otherwise], false),
                Node::Reinterpret(from) => (&[*from], false),
                Node::Constant(_) | Node::Read(_) | Node::ReadZa(_) | Node::Load(_) => continue,
                Node::Apply(..) | Node::Reduce(..) | Node::Scan(..) | Node::Fail(..) => continue,
                _ => return None,
            };
            if is_written || is_kept[value.index()] {
                moved.iter().for_each(|it| is_kept[it.index()] = true);
            }
        }
        let takes_numbers = !calls.is_empty() && !calls.into_iter().any(tells_nans_apart);
        let has = |is: fn(&Node) -> bool| graph.nodes.iter().any(|it| is(&it.1));
        let writes_storage =
            has(|it| matches!(it, Node::WriteZa { .. } | Node::Write(Place::Zt0, _)));
        let storage =
            match has(|it| matches!(it, Node::Read(Place::Zt0) | Node::Write(Place::Zt0, _))) {
                true => Some(Storage::Zt0),
                false => has(|it| matches!(it, Node::ReadZa(_) | Node::WriteZa { .. }))
                    .then_some(Storage::Za),
            };
        let gives_floats = results.iter().any(|it| matches!(it.shape.lane, LaneType::Float(_)));
        Some(Self {
            graph,
            vl,
            args,
            results,
            storage,
            writes_storage,
            gives_floats,
            is_kept,
            takes_numbers,
        })
    }

    /// For each node, whether it is true in every lane if every predicate is.
    fn follows_predicates(&self) -> Vec<bool> {
        let mut holds: Vec<bool> = Vec::with_capacity(self.graph.nodes.len());
        for (_, node) in &self.graph.nodes {
            holds.push(match node {
                Node::Read(place @ Place::P(_, size)) => self.args.iter().any(|it| {
                    it.is_predicate() && it.is_in(*place) && it.shape.lanes >= self.vl.lanes(*size)
                }),
                Node::Pick(operands, _)
                | Node::Apply(Function::Primitive(Primitive::And | Primitive::Or), operands) => {
                    operands.iter().all(|it| holds[it.index()])
                }
                _ => false,
            });
        }
        holds
    }

    /// Gives all the results, one after another. If `all_are_active`, it leaves out the merging.
    pub fn record(&self, around: &mut dyn Surroundings, all_are_active: bool) -> Option<Shadowed> {
        let (kinds, mut results) = (around.kinds(), vec![None; self.results.len()]);
        let holds = self.follows_predicates();
        let holds = |it: &Value| all_are_active && holds[it.index()];
        let mut values: Vec<Option<Shadowed>> = Vec::with_capacity(self.graph.nodes.len());
        for ((own, node), &is_kept) in self.graph.nodes.iter().zip(&self.is_kept) {
            let of = |it: &Value| values[it.index()].expect("an operand has lanes");
            let all = |them: &[Value]| Vec::from_iter(them.iter().map(of));
            let memory = |it: &Access| {
                Location::Memory(Access {
                    addresses: of(&it.addresses).value,
                    mask: of(&it.mask).value,
                    ..*it
                })
            };
            let (bits, lanes) = (own.width(), own.lanes());
            let value = match node {
                _ if holds(own) => Value::from_fn(1, lanes, |_| 1).into(),
                Node::Apply(Function::Choose, it) if holds(&it[0]) => {
                    Shadowed::moved(&[of(&it[1])], &|it| it[0].splat(lanes))
                }
                Node::Constant(all) => Value::from_fn(bits, lanes, |lane| all[lane]).into(),
                Node::Read(Place::Zt0) => around.read(Location::Zt0, bits, lanes),
                Node::Read(place) => self.register(around, *place, *own, is_kept),
                Node::ReadZa(offsets) => around.read(Location::Za(of(offsets).value), bits, lanes),
                Node::Load(access) => {
                    // Only the target reading gets here with a mask that is in doubt.
                    let mask = of(&access.mask);
                    let is_known = mask.shadow.map_or(mask.value, |it| mask.value & it.equals(0));
                    let access = Access {
                        addresses: of(&access.addresses).value,
                        mask: is_known,
                        ..*access
                    };
                    let loaded = around.read(Location::Memory(access), bits, lanes);
                    kinds.apply(Function::Choose, &[mask, loaded, loaded.value.like(0).into()])
                }
                Node::Apply(Function::Call(call), operands) => {
                    self.call(around, *call, all(operands), is_kept)
                }
                Node::Apply(function, operands) => kinds.apply(*function, &all(operands)),
                Node::Pick(sources, table) => {
                    let each = sources
                        .iter()
                        .enumerate()
                        .flat_map(|(at, it)| (0..it.lanes()).map(move |lane| (at, lane)));
                    let each = Vec::from_iter(each);
                    Shadowed::moved(&all(sources), &|it| {
                        Value::permute(it, lanes, |lane| each[table[lane] as usize])
                    })
                }
                Node::LookUp { table, indices, otherwise } => {
                    kinds.look_up(of(table), of(indices), of(otherwise))
                }
                Node::Reinterpret(from) => kinds.reinterpret(of(from), bits),
                Node::Reduce(function, from) => kinds.fold(of(from), *function, Value::reduce),
                Node::Scan(function, from) => kinds.fold(of(from), *function, Value::scan),
                effect => {
                    match effect {
                        Node::Write(Place::Zt0, value) => around.write(Location::Zt0, of(value)),
                        Node::Write(place, value) => {
                            let at = self.results.iter().position(|it| it.is_in(*place));
                            results[at.expect("`new` has found it")] = Some(of(value));
                        }
                        Node::WriteZa { offsets, value } => {
                            around.write(Location::Za(of(offsets).value), of(value))
                        }
                        Node::Store { access, value, .. } => {
                            around.write(memory(access), of(value))
                        }
                        Node::Fail(when, failure) => of(when).value.fail(failure.clone()),
                        _ => unreachable!("`new` has refused it"),
                    }
                    values.push(None);
                    continue;
                }
            };
            values.push(Some(value));
        }
        let results = self.results.iter().zip(results).map(|(Operand { shape, .. }, written)| {
            // A graph that always fails writes nothing.
            let written = written.unwrap_or_else(|| Value::constant(8, 0).into());
            resized(kinds, written, (shape.lane.bits(), shape.lanes), None)
        });
        let results = Vec::from_iter(results);
        (!results.is_empty()).then(|| Shadowed::moved(&results, &Value::concatenate))
    }

    /// What a node reads of the register that holds an argument.
    fn register(
        &self,
        around: &mut dyn Surroundings,
        place: Place,
        read: Value,
        is_kept: bool,
    ) -> Shadowed {
        let at = self.args.iter().position(|it| it.is_in(place)).expect("`new` has found it");
        let (kinds, mut argument) = (around.kinds(), around.argument(at));
        match (place, self.args[at].shape.lane) {
            (Place::P(_, size), _) => return self.predicate(argument, size, read),
            // What indexes ZA or addresses memory has been checked by now.
            (Place::X(_), _) => argument.shadow = None,
            (_, LaneType::Float(format))
                if self.takes_numbers && !is_kept && kinds == Kinds::All =>
            {
                argument = argument.as_numbers(format);
            }
            _ => {}
        }
        // A vector of 64 bits says nothing of the rest of its register.
        resized(kinds, argument, (read.width(), read.lanes()), Some(POISON))
    }

    /// A predicate's register has a bit for each byte, and zeros between its lanes.
    fn predicate(&self, argument: Shadowed, size: ElementSize, read: Value) -> Shadowed {
        let step = self.vl.bytes() / argument.value.lanes();
        let source = |lane: usize| match lane * size.bytes() {
            bit if bit % step == 0 => (0, bit / step),
            _ => (1, 0),
        };
        let sources = [argument, Value::truth(false).into()];
        Shadowed::moved(&sources, &|it| Value::permute(it, read.lanes(), source))
    }

    /// Arithmetic into ZA always gives the default NaN, so only a result has one that is open.
    fn call(
        &self,
        around: &mut dyn Surroundings,
        call: Call,
        mut operands: Vec<Shadowed>,
        is_kept: bool,
    ) -> Shadowed {
        let ([result, operand], kinds) = (formats(call), around.kinds());
        if let Some(format) = operand.filter(|_| self.takes_numbers && kinds == Kinds::All) {
            operands.iter_mut().for_each(|it| *it = it.as_numbers(format));
        }
        if let Call::Float(Float::Ternary(FloatTernary::Long(product), _)) = call {
            // Each factor is one half of its lane.
            let half = |it: Value| it.extract(16 * u32::from(product.top), 16).zext(32);
            operands[1..].iter_mut().for_each(|it| it.shadow = it.shadow.map(half));
        }
        let value = kinds.apply(call.into(), &operands);
        result
            .filter(|_| is_kept && self.gives_floats)
            .map_or(value, |it| around.any_nan(it, value))
    }
}

/// The lowest bits of `a` as other lanes. Past its end they are zeros, with the shadow `beyond`.
fn resized(kinds: Kinds, a: Shadowed, (bits, lanes): (u32, usize), beyond: Option<u8>) -> Shadowed {
    let (own, wanted) = (a.value.width() as usize * a.value.lanes(), bits as usize * lanes);
    if own == wanted {
        return kinds.reinterpret(a, bits);
    }
    let filler = Shadowed::flagged(
        Value::constant(8, 0),
        beyond.filter(|_| own < wanted).map(|it| Value::constant(8, it.into())),
    );
    let source = |byte: usize| if byte < own / 8 { (0, byte) } else { (1, 0) };
    let bytes = Shadowed::moved(&[kinds.reinterpret(a, 8), filler], &|it| {
        Value::permute(it, wanted / 8, source)
    });
    kinds.reinterpret(bytes, bits)
}
