//! Turns each node of a graph into views and steps.

use svesim_lanes::ElementSize::B;
use svesim_lanes::Primitive;

use super::buffer::{Buffer, View};
use super::{Computation, Effect, Program, Shape, Slot, Work};
use crate::{Access, Function, Graph, Node, Place, Value};

struct Compiler<'a> {
    graph: &'a Graph,
    buffer: Buffer,
    /// For each node so far.
    views: Vec<View>,
    /// Of each checked load.
    shadows: Vec<(Value, Slot)>,
}

pub(super) fn compile(graph: &Graph) -> Program {
    let mut it = Compiler { graph, buffer: Buffer::new(), views: Vec::new(), shadows: Vec::new() };
    for (value, node) in &graph.nodes {
        let view = it.node(*value, node);
        it.views.push(view);
    }
    it.buffer.finish()
}

/// How the lanes of a place are read and written.
fn at_place(place: Place, shape: Shape) -> Shape {
    match place {
        Place::P(_, size) if shape.bits == 1 => Shape { size, ..shape },
        _ => Shape::new(shape.bits, shape.lanes),
    }
}

impl Compiler<'_> {
    fn node(&mut self, value: Value, node: &Node) -> View {
        let shape = Shape::new(value.bits, value.lanes());
        let (buffer, of) = (&mut self.buffer, |it: &Value| self.views[it.index()].clone());
        match node {
            Node::Constant(lanes) => buffer.constant(shape, |at| lanes[at]),
            Node::Read(place) => buffer.effect(Effect::Read(*place), &[], at_place(*place, shape)),
            Node::Write(place, from) => {
                let from = of(from);
                let written = at_place(*place, from.shape);
                let mut from = from.as_shape(written);
                if written.lanes > 1 {
                    from = buffer.padded(&from, 0);
                }
                let from = Slot { shape: written, ..buffer.slot(&from) };
                buffer.step(Work::Effect(Effect::Write(*place)), vec![from], shape)
            }
            Node::ReadZa(offsets) => buffer.effect(Effect::ReadZa, &[of(offsets)], shape),
            Node::WriteZa { offsets, value } => {
                buffer.effect(Effect::WriteZa, &[offsets, value].map(of), shape)
            }
            Node::Apply(function, operands) => {
                buffer.apply(*function, &Vec::from_iter(operands.iter().map(of)), shape)
            }
            Node::Pick(sources, table) => {
                let sources = Vec::from_iter(sources.iter().map(of));
                let lanes =
                    sources.iter().flat_map(|it| (0..it.shape.lanes).map(move |at| (it, at)));
                let lanes = Vec::from_iter(lanes);
                View::from_fn(
                    Shape { size: buffer.common_size(&sources), ..shape },
                    |lane, byte| {
                        let (source, lane) = lanes[table[lane] as usize];
                        source.byte(lane, byte)
                    },
                )
            }
            Node::LookUp { table, indices, otherwise } => {
                buffer.look_up([table, indices, otherwise].map(of), shape)
            }
            Node::Reinterpret(from) => match of(from) {
                from if from.shape.is_native() && shape.is_native() => View { shape, ..from },
                from => buffer.compute(Computation::Reinterpret, &[from], shape),
            },
            Node::Reduce(function, from) => buffer.reduce(*function, &of(from), shape),
            Node::Scan(Function::Primitive(Primitive::Or), from) if shape.bits == 1 => {
                buffer.compute(Computation::AnySoFar, &[of(from).as_shape(shape)], shape)
            }
            Node::Scan(function, from) => {
                buffer.compute(Computation::Fold(*function), &[of(from)], shape)
            }
            Node::Load(access) => self.load(value, access, shape),
            Node::LoadedShadow(load) => {
                View::of(self.shadows.iter().find(|it| it.0 == *load).expect("it is of a load").1)
            }
            Node::Store { access, value, shadow } => {
                let stored = Vec::from_iter([value].into_iter().chain(shadow).map(of));
                let (mut inputs, is_whole) = self.access(access, value.lanes());
                let effect = match shadow.is_none() && is_plain(access, stored[0].shape) {
                    true => Effect::Store { is_whole },
                    false => Effect::CheckedStore { align: access.align },
                };
                inputs.extend(stored);
                self.buffer.effect(effect, &inputs, shape)
            }
            Node::Fail(when, _) if buffer.is_always(&of(when), 0) => {
                View::of(buffer.allocate(shape))
            }
            Node::Derives(..) => View::of(buffer.allocate(shape)),
            Node::Fail(when, failure) => {
                buffer.effect(Effect::Fail(failure.clone()), &[of(when)], shape)
            }
            Node::Jump { condition, target } => {
                buffer.effect(Effect::Jump, &[condition, target].map(of), shape)
            }
            Node::Any(choice, usual) => buffer.effect(Effect::Any(*choice), &[of(usual)], shape),
            Node::InBounds(a, b) => buffer.effect(Effect::InBounds, &[a, b].map(of), shape),
            &Node::Allocate { bytes, align } => {
                buffer.effect(Effect::Allocate { bytes, align }, &[], shape)
            }
        }
    }

    /// Its addresses and its mask, and whether it is always one run.
    fn access(&self, access: &Access, lanes: usize) -> (Vec<View>, bool) {
        let addresses = self.views[access.addresses.index()].clone();
        let mask = self.views[access.mask.index()].fitted(lanes, B);
        let is_whole = addresses.shape.lanes == 1 && self.buffer.is_always(&mask, u8::MAX);
        (vec![addresses, mask], is_whole)
    }

    fn load(&mut self, value: Value, access: &Access, shape: Shape) -> View {
        let (inputs, is_whole) = self.access(access, shape.lanes);
        let has_shadow = self.graph.nodes.iter().any(|it| it.1 == Node::LoadedShadow(value));
        if !has_shadow && is_plain(access, shape) {
            return self.buffer.effect(Effect::Load { is_whole }, &inputs, shape);
        }
        let shadow = self.buffer.allocate(Shape::new(2, shape.lanes));
        self.shadows.push((value, shadow));
        self.buffer.effect(Effect::CheckedLoad { align: access.align, shadow }, &inputs, shape)
    }
}

fn is_plain(access: &Access, shape: Shape) -> bool {
    access.align == 1 && access.addresses.bits == 64 && shape.is_native()
}
