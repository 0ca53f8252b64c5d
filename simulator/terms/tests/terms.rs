//! Holds the rules that build terms, and the circuits for floats, to arithmetic on the host.

use svesim_lanes::bits::ones;
use svesim_lanes::float::{FloatBinary, FloatCompare, FloatTernary, FloatUnary};
use svesim_lanes::{Bits, Format, Fpcr, Host, Primitive, Rounding, junk};
use svesim_meaning::{Call, Float};
use svesim_terms::{Bounds, Model, Term, Values, cone, float, scope};

type Word = Host<u128>;

struct Dice(u64, u64);

impl Dice {
    fn word(&mut self) -> u64 {
        self.1 += 1;
        junk::word(self.0, self.1)
    }

    fn below(&mut self, limit: u32) -> u32 {
        (self.word() % u64::from(limit)) as u32
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.below(all.len() as u32) as usize]
    }

    fn number(&mut self, bits: u32) -> u128 {
        let random = u128::from(self.word()) << 64 | u128::from(self.word());
        let (a, b) = (ones(self.below(bits + 1)), ones(self.below(bits + 1)));
        self.pick(&[0, 1, a, !a, a.wrapping_add(1), a ^ b, random & a, random & !a, random])
            & ones(bits)
    }
}

const PRIMITIVES: [Primitive; 22] = {
    use Primitive::*;
    [
        Add, Add, Add, Sub, Sub, Mul, Mul, And, And, Or, Or, Xor, Shl, Lshr, Ashr, Udiv, Sdiv,
        Urem, Srem, Eq, Ult, Slt,
    ]
};

/// The same dice give the same expressions, over any kind of integer.
fn expressions<B: Bits>(dice: &mut Dice, mut all: Vec<B>) -> Vec<B> {
    for _ in 0..40 {
        let operand = |dice: &mut Dice, bits: Option<u32>| {
            let start = if dice.below(2) == 0 { all.len().saturating_sub(4) } else { 0 };
            let it = dice.pick(&all[start..]);
            match bits {
                Some(bits) if dice.below(4) == 0 => B::constant(bits, dice.number(bits)),
                Some(bits) => it.resize(bits, dice.below(2) == 0),
                None => it,
            }
        };
        let a = operand(dice, None);
        let (bits, b) = (a.width(), operand(dice, Some(a.width())));
        let low = dice.below(bits);
        all.push(match dice.below(16) {
            0 | 1 => operand(dice, Some(1)).choose(a, b),
            2 => a.extract(low, 1 + dice.below(bits - low)),
            3 => a.resize(dice.pick(&[2, 4, 8, 16, 64, 128]), dice.below(2) == 0),
            4 if bits <= 64 => a.above(b),
            4 if low > 0 => a.extract(low, bits - low).above(a.trunc(low)),
            5 => dice.pick(&[a.shl(low), a.lshr(low), a.ashr(low), !a]),
            6 => dice.pick(&[a.umin(b), b.smax(a), b.differs(0).select(a, 0)]),
            _ => a.primitive(dice.pick(&PRIMITIVES), b),
        });
    }
    all
}

#[test]
fn every_rule_keeps_the_value() {
    for seed in 0..6000 {
        scope(|| {
            let widths = [1, 1, 3, 4, 8, [4, 8, 32, 64][seed as usize % 4]];
            let variables = widths.map(Term::variable);
            let terms = expressions(&mut Dice(seed, 0), variables.to_vec());
            let mut dice = Dice(!seed, 0);
            for _ in 0..6 {
                let inputs = widths.map(|bits| Word::new(bits, dice.number(bits)));
                let variables =
                    variables.iter().zip(inputs).map(|(&it, input)| (it, input.value)).collect();
                let mut values = Values::new(Model { variables, ..Model::default() });
                for (term, expected) in
                    terms.iter().zip(expressions(&mut Dice(seed, 0), inputs.to_vec()))
                {
                    assert_eq!(values.of(*term), expected.value, "seed {seed}: {term:?}");
                }
                for term in cone(terms.iter().copied(), |_| true) {
                    assert!(
                        term.bounds().holds(values.of(term)),
                        "seed {seed}: {term:?} {:x?}",
                        term.bounds()
                    );
                }
            }
        });
    }
}

#[test]
fn groupings_of_a_dot_product_are_one_term() {
    scope(|| {
        let lanes = Vec::from_iter((0..16).map(|_| [1, 8, 8].map(Term::variable)));
        let wide = lanes.iter().fold(Term::constant(32, 0), |sum, &[m, a, b]| {
            m.choose(sum + a.zext(32) * b.zext(32), sum)
        });
        let products =
            lanes.iter().rev().map(|&[m, a, b]| (m.select(b, 0).zext(16) * a.zext(16)).zext(64));
        assert_eq!(products.reduce(|a, b| a + b).unwrap().trunc(32), wide);
    });
}

#[test]
fn groups_cover_every_grouping_and_keep_the_sum() {
    for seed in 0..600 {
        scope(|| {
            let (mut dice, mut free) = (Dice(seed, 0), Vec::new());
            let (narrow, is_signed) = (dice.pick(&[4, 8, 13, 16]), seed % 2 == 0);
            let inputs = [narrow; 8].map(Term::variable);
            let parts = inputs.map(|it| it.extend(16, is_signed));
            let groups = Term::groups(&parts, 3, |bounds| {
                free.push(Term::variable_within(16, bounds));
                free[free.len() - 1]
            });
            let mut model = Model::default();
            model.variables.extend(inputs.map(|it| (it, dice.number(narrow))));
            let (mut expected, mut values) = ([Word::new(16, 0); 3], Values::new(model.clone()));
            for part in parts {
                let group = &mut expected[dice.below(3) as usize];
                *group = *group + values.of(part);
            }
            for ((variable, group), expected) in free.iter().zip(&groups).zip(expected) {
                let value = (expected - group.parts().1).value;
                assert!(variable.bounds().holds(value), "seed {seed}");
                model.variables.insert(*variable, value);
            }
            let mut values = Values::new(model);
            for (group, expected) in groups.into_iter().zip(expected) {
                assert_eq!(
                    values.of(group.extend(32, is_signed)),
                    expected.extend(32, is_signed).value
                );
            }
        });
    }
}

#[test]
fn a_read_gives_the_last_store() {
    scope(|| {
        let [p, q] = [64; 2].map(Term::variable);
        let (byte, always) = (|value| Term::constant(8, value), Term::truth(true));
        let memory =
            Term::memory(8, Bounds::all(8)).store(always, q, byte(1)).store(always, p + 1, byte(2));
        assert_eq!(memory.read(p + 1), byte(2));
        for (at, expected) in [(7, 1), (8, 0)] {
            let mut values = Values::new(Model {
                variables: [(p, 7), (q, at)].into_iter().collect(),
                ..Model::default()
            });
            assert_eq!(
                [memory.read(p), memory.read_through(p)].map(|it| values.of(it)),
                [expected; 2]
            );
        }
    });
}

fn float_value(dice: &mut Dice, format: Format, near: u128) -> u128 {
    let (bits, fraction) = (format.size().bits(), format.fraction_bits());
    let one = u128::from(format.nearest(1.0)) >> fraction;
    let (small, any) = (u128::from(dice.below(70)), dice.number(bits - fraction - 1));
    let exponent = dice.pick(&[
        any,
        any,
        one + small % 14,
        one + small,
        one - small % 3,
        (near >> fraction) + small % 3,
    ]);
    let made = exponent << fraction | dice.number(fraction);
    (dice.pick(&[made, made, made, near, near + 1]) ^ u128::from(dice.below(2)) << (bits - 1))
        & ones(bits)
}

fn float_functions(format: Format) -> Vec<(Float, Vec<u32>)> {
    use FloatBinary::*;
    use Rounding::*;
    let (bits, mut all) = (format.size().bits(), Vec::new());
    all.extend(
        [Fadd, Fsub, Fmul, Fdiv, Fabd, Fmax, Fmin, Fmaxnm, Fminnm]
            .map(|it| (Float::Binary(it, format), vec![bits; 2])),
    );
    all.extend(
        [FloatTernary::Fmla, FloatTernary::Fnmls]
            .map(|it| (Float::Ternary(it, format), vec![bits; 3])),
    );
    all.extend(
        [FloatCompare::GE, FloatCompare::NE, FloatCompare::GT.absolute()]
            .map(|it| (Float::Compare(it, format), vec![bits; 2])),
    );
    all.push((Float::Unary(FloatUnary::Fsqrt, format), vec![bits]));
    for rounding in [TiesToEven, TowardPositive, TowardNegative, TowardZero, TiesAway] {
        all.push((Float::Unary(FloatUnary::Frint(Some(rounding)), format), vec![bits]));
        for (signed, to, fraction) in
            [(true, 8, 0), (false, 32, 0), (true, 64, 0), (true, 32, 20), (false, 64, 64)]
        {
            all.push((
                Float::ToInteger { from: format, signed, bits: to, fraction, rounding },
                vec![bits],
            ));
        }
    }
    for (signed, from, fraction) in [(true, 64, 0), (false, 64, 0), (true, 16, 0), (false, 32, 32)]
    {
        all.push((Float::FromInteger { to: format, signed, fraction }, vec![from]));
    }
    let others = FORMATS.into_iter().filter(|&it| it != format);
    all.extend(others.map(|to| (Float::Convert { from: format, to }, vec![bits])));
    all
}

const FORMATS: [Format; 4] = [Format::Half, Format::BFloat, Format::Single, Format::Double];

#[test]
fn floats_match_their_scalar_definitions() {
    for (format, (function, widths)) in
        FORMATS.into_iter().flat_map(|it| float_functions(it).into_iter().map(move |f| (it, f)))
    {
        scope(|| {
            let (call, mut dice) = (Call::Float(function), Dice(1, 0));
            let variables = Vec::from_iter(widths.iter().map(|&bits| Term::variable(bits)));
            let term = float::call(call, &variables);
            let cores =
                Vec::from_iter(cone([term], |_| true).into_iter().filter_map(
                    |it| match it.node().op {
                        svesim_terms::Op::Call(core) => Some((it, core)),
                        _ => None,
                    },
                ));
            let definitions =
                Vec::from_iter(cores.iter().map(|it| float::definition(it.0).unwrap()));
            for round in 0..2000 {
                let mut near = 0;
                let inputs = Vec::from_iter(widths.iter().map(|&bits| {
                    near = match function {
                        Float::FromInteger { .. } => dice.number(bits),
                        _ => float_value(&mut dice, format, near),
                    };
                    Word::new(bits, near)
                }));
                let variables =
                    variables.iter().zip(&inputs).map(|(&it, input)| (it, input.value)).collect();
                let mut values = Values::new(Model { variables, ..Model::default() });
                assert_eq!(
                    values.of(term),
                    call.of(&inputs, Fpcr::DEFAULT).value,
                    "{function:?} {inputs:x?}"
                );
                for &(term, core) in &cores {
                    let operands = Vec::from_iter(
                        term.node().operands.iter().map(|&it| Word::new(it.width(), values.of(it))),
                    );
                    assert_eq!(
                        float::circuit(core, &operands).unwrap().value,
                        values.of(term),
                        "{core:?} {operands:x?}"
                    );
                }
                if round % 16 == 0 {
                    assert!(
                        definitions.iter().all(|&it| values.holds(it)),
                        "{function:?} {inputs:x?}"
                    );
                }
            }
        });
    }
}
