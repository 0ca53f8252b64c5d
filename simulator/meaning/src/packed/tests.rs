//! Random graphs do the same to a state whether they are compiled or expanded.

use svesim_lanes::float::{FloatBinary, FloatCompare};
use svesim_lanes::integer::{IntBinary, IntTernary, IntUnary};
use svesim_lanes::{Bits, ElementSize, Format, Fpcr, Primitive, Rounding, junk};

use super::{Lane, Packed, Program};
use crate::{Access, Call, Choice, Failure, Float, Graph, Lanes, Place, State, Value};

/// Its contents are a function of position, and it records what is done to it.
#[derive(Default)]
struct Recorder(Vec<String>);

/// Often small, or with many ones, since few functions do anything notable on other values.
fn content(seed: u64, position: u64, bits: u32) -> Lane {
    let [kind, low, high] = [0, 1, 2].map(|it| u128::from(junk::word(seed, 3 * position + it)));
    Lane::constant(bits, [low % 9, !(low % 9), high << 64 | low][kind as usize % 3])
}

/// The lanes of an access, with the addresses of those that are active.
fn addresses(access: Access<&[Lane]>, bits: u32) -> impl Iterator<Item = Option<u64>> {
    (0..access.mask.len()).map(move |lane| {
        let address = match access.addresses {
            [first] => *first + lane * bits as usize / 8,
            each => each[lane],
        };
        (access.mask[lane].value == 1).then_some(address.value as u64)
    })
}

impl State<Lane> for Recorder {
    type Stop = ();

    fn read(&mut self, place: Place, bits: u32, lanes: usize) -> Result<Lanes<Lane>, ()> {
        let seed = format!("{place:?}").bytes().fold(0, |seed, it| junk::word(seed, it.into()));
        Ok((0..lanes as u64).map(|lane| content(seed, lane, bits)).collect())
    }

    fn write(&mut self, place: Place, value: &[Lane]) -> Result<(), ()> {
        self.0.push(format!("{place:?} = {value:x?}"));
        Ok(())
    }

    fn call(&mut self, call: Call, operands: &[Lane]) -> Lane {
        call.of(operands, self.fpcr())
    }

    fn load(&mut self, access: Access<&[Lane]>, bits: u32) -> Result<[Lanes<Lane>; 2], ()> {
        self.0.extend(addresses(access, bits).flatten().map(|at| format!("load {at:x}")));
        let lane =
            |at: Option<u64>, bits| at.map_or(Lane::constant(bits, 0), |it| content(it, 0, bits));
        Ok([bits, 2].map(|width| addresses(access, bits).map(|at| lane(at, width)).collect()))
    }

    fn store(&mut self, at: Access<&[Lane]>, value: &[Lane], _: Option<&[Lane]>) -> Result<(), ()> {
        let lanes = addresses(at, value[0].width()).zip(value);
        self.0.extend(lanes.filter_map(|(at, lane)| Some(format!("[{:x}] = {lane:x?}", at?))));
        Ok(())
    }

    fn fail(&mut self, when: Lane, _: &Failure) -> Result<(), ()> {
        if when.value == 1 { Err(()) } else { Ok(()) }
    }

    fn jump(&mut self, condition: Lane, target: Lane) {
        self.0.push(format!("jump {condition:?} {target:?}"));
    }

    fn any(&mut self, _: Choice, usual: &[Lane]) -> Lanes<Lane> {
        usual.iter().map(|&it| !it).collect()
    }

    fn in_bounds(&mut self, a: Lane, b: Lane) -> Lane {
        a.ult(b)
    }

    fn allocate(&mut self, bytes: u64, _: u64) -> Result<Lane, ()> {
        Ok(Lane::constant(64, bytes.into()))
    }
}

impl Packed for Recorder {
    fn fpcr(&self) -> Fpcr {
        Fpcr::with_mode(1)
    }
}

const WIDTHS: &[u32] = &[1, 1, 2, 7, 8, 8, 16, 16, 24, 32, 32, 64, 64, 65, 128];

struct Draw {
    seed: u64,
    position: u64,
}

impl Draw {
    fn below(&mut self, limit: usize) -> usize {
        self.position += 1;
        junk::word(self.seed, self.position) as usize % limit
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())]
    }

    fn access(&mut self, lanes: usize, depth: u32) -> Access {
        let places = self.pick(&[1, lanes]);
        let (addresses, mask) = (self.value(64, places, 0), self.value(1, lanes, depth));
        Access { addresses, mask, align: self.pick(&[1, 1, 4]) }
    }

    fn leaf(&mut self, bits: u32, lanes: usize) -> Value {
        let (seed, size) = (self.below(1000), self.pick(&[ElementSize::H, ElementSize::Q]));
        match self.below(4) {
            0 => Value::from_fn(bits, lanes, |at| content(seed as u64, at as u64, bits).value),
            1 => Value::read(Place::P(seed as u8, size), bits, lanes),
            _ => Value::read(Place::Value(seed as u32), bits, lanes),
        }
    }

    fn value(&mut self, bits: u32, lanes: usize, depth: u32) -> Value {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(bits, lanes) };
        std::iter::repeat_with(|| self.node(bits, lanes, depth)).flatten().next().unwrap()
    }

    /// `None` if the kind that it draws cannot give such a value.
    fn node(&mut self, bits: u32, lanes: usize, depth: u32) -> Option<Value> {
        use Primitive::*;
        let (other, some, signed) = (self.pick(WIDTHS), self.pick(&[1, lanes]), self.below(2) == 1);
        let (count, seed) = (self.pick(&[1, 2, 5, 16, 40]), self.below(1000) as u64);
        let arithmetic =
            self.pick(&[Add, Sub, Mul, And, Or, Xor, Shl, Lshr, Ashr, Udiv, Sdiv, Srem]);
        let (fold, comparison) = (self.pick(&[Add, Mul, And, Or, Xor]), self.pick(&[Eq, Ult, Slt]));
        let format = |bits| Format::of(ElementSize::from_bits(bits)?);
        let kind = self.below(23);
        let mut of = |bits, lanes| self.value(bits, lanes, depth);
        Some(match kind {
            0 => of(bits, lanes).primitive(arithmetic, of(bits, some)),
            1 if bits == 1 => of(other, some).primitive(comparison, of(other, lanes)),
            2 => of(1, some).choose(of(bits, lanes), of(bits, some)),
            3 if other > bits => of(other, lanes).extract(seed as u32 % (other - bits + 1), bits),
            4 => of(other, lanes).resize(bits, signed),
            5 => Value::permute(&[of(bits, count), of(bits, count)], lanes, |lane| {
                let word = junk::word(seed, lane as u64) as usize;
                (word % 2, word / 2 % count)
            }),
            6 => of(bits, count).look_up(of(other, lanes), of(bits, some)),
            7 if (bits * lanes as u32).is_multiple_of(other) => {
                of(other, (bits * lanes as u32 / other) as usize).reinterpret(bits)
            }
            8 => of(bits, count).reduce(fold).splat(lanes),
            9 => of(bits, count).reduce(IntBinary::Smin).splat(lanes),
            10 => of(bits, lanes).scan(fold),
            11 => Value::apply(IntUnary::Clz, &[of(bits, lanes)]),
            12 => Value::apply(IntTernary::Mla, &[of(bits, some), of(bits, lanes), of(bits, some)]),
            13 if bits == 1 => of(other, lanes).mul_overflows(of(other, some), signed),
            14 => {
                let add = Float::Binary(FloatBinary::Fadd, format(bits)?);
                Value::apply(add, &[of(bits, lanes), of(bits, some)])
            }
            15 if bits == 1 => {
                let compare = Float::Compare(FloatCompare::GE, format(other)?);
                Value::apply(compare, &[of(other, lanes), of(other, some)])
            }
            16 if other != bits => {
                let convert = Float::Convert { from: format(other)?, to: format(bits)? };
                Value::apply(convert, &[of(other, lanes)])
            }
            17 if bits <= 64 => {
                let (from, bits, rounding) = (format(other)?, bits as u8, Rounding::TowardZero);
                let convert = Float::ToInteger { from, signed, bits, fraction: 0, rounding };
                Value::apply(convert, &[of(other, lanes)])
            }
            18 if other <= 64 => {
                let convert = Float::FromInteger { to: format(bits)?, signed, fraction: 0 };
                Value::apply(convert, &[of(other, lanes)])
            }
            19 => of(bits, lanes).or_any(Choice::Freeze),
            20 if bits == 1 => of(64, lanes).in_bounds(Value::allocate(seed, 8)),
            21 if bits.is_multiple_of(8) => Value::load(self.access(lanes, depth), bits),
            22 if bits == 2 => Value::load(self.access(lanes, depth), 32).loaded_shadow(),
            _ => return None,
        })
    }

    fn effect(&mut self) {
        let (bits, lanes) = (self.pick(WIDTHS), self.pick(&[1, 2, 3, 8, 16, 33]));
        let value = self.value(bits, lanes, 3);
        match self.below(8) {
            0 if bits.is_multiple_of(8) => value.store(self.access(lanes, 1), None),
            1 => value.equals(3).fail(Failure::Trap),
            2 => value.lane(0).sign().jump(self.value(64, 1, 1)),
            3 => value.write(Place::P(0, ElementSize::S)),
            _ => value.write(Place::Value(0)),
        }
    }
}

#[test]
fn a_program_does_what_its_graph_does() {
    for seed in 0..10_000 {
        let mut draw = Draw { seed, position: 0 };
        let graph = Graph::record(|| (0..2).for_each(|_| draw.effect()));
        let (mut expanded, mut program) = (Recorder::default(), Program::new(&graph));
        let expected = graph.expand(&mut expanded);
        // The second run finds what the first has left in the buffer.
        for _ in 0..2 {
            let mut run = Recorder::default();
            let outcome = program.run(&mut run);
            assert_eq!((outcome, &run.0), (expected, &expanded.0), "seed {seed}: {graph:?}");
        }
    }
}
