//! Runs a graph lane by lane, on host integers or on a solver's terms. This defines its nodes.

use svesim_lanes::Bits;

use crate::{Access, Call, Choice, Failure, Graph, Node, Place, Value};

pub type Lanes<B> = Vec<B>;

/// All that a graph can touch. [`Node`] says what each method stands for.
pub trait State<B> {
    type Stop;

    fn read(&mut self, place: Place, bits: u32, lanes: usize) -> Result<Lanes<B>, Self::Stop>;
    fn write(&mut self, place: Place, value: &[B]) -> Result<(), Self::Stop>;
    /// Only a state that has ZA is given graphs that use it.
    fn read_za(
        &mut self,
        _offsets: &[B],
        _bits: u32,
        _lanes: usize,
    ) -> Result<Lanes<B>, Self::Stop> {
        unreachable!("this state has no ZA")
    }
    fn write_za(&mut self, _offsets: &[B], _value: &[B]) -> Result<(), Self::Stop> {
        unreachable!("this state has no ZA")
    }
    fn call(&mut self, call: Call, operands: &[B]) -> B;
    /// The lanes, and their shadows.
    fn load(&mut self, access: Access<&[B]>, bits: u32) -> Result<[Lanes<B>; 2], Self::Stop>;
    fn store(
        &mut self,
        access: Access<&[B]>,
        value: &[B],
        shadow: Option<&[B]>,
    ) -> Result<(), Self::Stop>;
    fn fail(&mut self, when: B, failure: &Failure) -> Result<(), Self::Stop>;
    fn jump(&mut self, condition: B, target: B);
    fn any(&mut self, choice: Choice, usual: &[B]) -> Lanes<B>;
    fn in_bounds(&mut self, a: B, b: B) -> B;
    /// Only a state that tells objects by their addresses need hear of it.
    fn derives(&mut self, _from: B, _to: B) {}
    fn allocate(&mut self, bytes: u64, align: u64) -> Result<B, Self::Stop>;
}

/// The first `count` lanes of `bits` bits in the bits of `lanes`, which zeros follow.
pub fn reinterpret<B: Bits>(lanes: &[B], bits: u32, count: usize) -> Lanes<B> {
    let from = lanes.first().map_or(bits, |it| it.width());
    let lane = |start: u32| {
        let (mut whole, mut at) = (None, start);
        while at < start + bits {
            let taken = (from - at % from).min(start + bits - at);
            let source = lanes.get((at / from) as usize);
            let part =
                source.map_or_else(|| B::constant(taken, 0), |it| it.extract(at % from, taken));
            (whole, at) = (Some(whole.map_or(part, |low| part.above(low))), at + taken);
        }
        whole.expect("a lane has bits")
    };
    (0..count as u32).map(|at| lane(at * bits)).collect()
}

impl Graph {
    pub fn expand<B: Bits, S: State<B>>(&self, state: &mut S) -> Result<(), S::Stop> {
        let mut values: Vec<Lanes<B>> = Vec::with_capacity(self.nodes.len());
        let mut shadows = Vec::new();
        for (value, node) in &self.nodes {
            let all = |of: &Value| &values[of.index()][..];
            let at = |of: &Value, lane: usize| all(of)[lane.min(of.lanes() - 1)];
            let each = 0..value.lanes();
            let of = |it: &Access| Access {
                addresses: all(&it.addresses),
                mask: all(&it.mask),
                align: it.align,
            };
            let lanes = match node {
                Node::Constant(lanes) => {
                    lanes.iter().map(|&it| B::constant(value.bits, it)).collect()
                }
                Node::Read(place) => state.read(*place, value.bits, value.lanes())?,
                Node::Write(place, from) => state.write(*place, all(from)).map(|()| Vec::new())?,
                Node::ReadZa(offsets) => state.read_za(all(offsets), value.bits, value.lanes())?,
                Node::WriteZa { offsets, value } => {
                    state.write_za(all(offsets), all(value)).map(|()| Vec::new())?
                }
                Node::Apply(function, operands) => {
                    let mut lanes = Vec::new();
                    let apply = |lane| {
                        lanes.clear();
                        lanes.extend(operands.iter().map(|it| at(it, lane)));
                        function.of(&lanes, |call, it| state.call(call, it))
                    };
                    each.map(apply).collect()
                }
                Node::Pick(sources, table) => {
                    let joined = Vec::from_iter(sources.iter().flat_map(all));
                    table.iter().map(|&index| *joined[index as usize]).collect()
                }
                Node::LookUp { table, indices, otherwise } => each
                    .map(|lane| look_up(all(table), at(indices, lane), at(otherwise, lane)))
                    .collect(),
                Node::Reinterpret(from) => reinterpret(all(from), value.bits, value.lanes()),
                Node::Reduce(function, from) | Node::Scan(function, from) => {
                    let mut lanes = all(from).to_vec();
                    for lane in 1..lanes.len() {
                        lanes[lane] =
                            function.of(&lanes[lane - 1..=lane], |call, it| state.call(call, it));
                    }
                    lanes.split_off(lanes.len() - value.lanes())
                }
                Node::Load(access) => {
                    let [lanes, shadow] = state.load(of(access), value.bits)?;
                    shadows.push((*value, shadow));
                    lanes
                }
                Node::LoadedShadow(load) => {
                    shadows.iter().rfind(|it| it.0 == *load).expect("it is of a load").1.clone()
                }
                Node::Store { access, value, shadow } => state
                    .store(of(access), all(value), shadow.as_ref().map(all))
                    .map(|()| Vec::new())?,
                Node::Fail(when, failure) => all(when)
                    .iter()
                    .try_for_each(|&it| state.fail(it, failure))
                    .map(|()| Vec::new())?,
                Node::Jump { condition, target } => {
                    state.jump(at(condition, 0), at(target, 0));
                    Vec::new()
                }
                Node::Any(choice, usual) => state.any(*choice, all(usual)),
                Node::InBounds(a, b) => {
                    each.map(|lane| state.in_bounds(at(a, lane), at(b, lane))).collect()
                }
                Node::Derives(a, b) => {
                    (0..b.lanes()).for_each(|lane| state.derives(at(a, lane), at(b, lane)));
                    Vec::new()
                }
                Node::Allocate { bytes, align } => vec![state.allocate(*bytes, *align)?],
            };
            values.push(lanes);
        }
        Ok(())
    }
}

/// Halves the table by each bit of the index in turn, unless that is known.
fn look_up<B: Bits>(table: &[B], index: B, otherwise: B) -> B {
    if let Some(index) = index.known() {
        return usize::try_from(index)
            .ok()
            .and_then(|at| table.get(at))
            .map_or(otherwise, |it| *it);
    }
    let depth = table.len().next_power_of_two().ilog2().min(index.width());
    let mut left = table[..table.len().min(1 << depth)].to_vec();
    for bit in 0..depth {
        let pick = |pair: &[B]| index.bit(bit).choose(*pair.get(1).unwrap_or(&otherwise), pair[0]);
        left = left.chunks(2).map(pick).collect();
    }
    index.lshr(depth).equals(0).choose(left[0], otherwise)
}
