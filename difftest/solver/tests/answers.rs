//! Holds the solver's answers to a search of all values, and to z3's.

use svesim_lanes::{Bits, Host, Primitive, junk};
use svesim_solver::{Answer, Budget, Settings, Solver};
use svesim_terms::{Term, Values, scope};

const CONFLICTS: u64 = 100_000;
const BITS: u32 = 5;

fn solver(command: &[&str]) -> Solver {
    let command = command.iter().map(|&it| it.to_owned()).collect();
    Solver::new(
        Settings { command, ..Settings::default() },
        Budget { size: u64::MAX, conflicts: u64::MAX },
    )
}

/// The same seed gives the same question of two values, over any kind of integer.
fn question<B: Bits>(seed: u64, inputs: [B; 2]) -> B {
    use Primitive::*;
    let mut words = (0..).map(|at| junk::word(seed, at) as usize);
    let (mut below, mut all) = (|limit| words.next().unwrap() % limit, inputs.to_vec());
    for _ in 0..7 {
        let constant = B::constant(BITS, below(1 << BITS) as u128);
        let (a, b) = (all[all.len() - 1 - below(2)], [all[below(all.len())], constant][below(2)]);
        let operations =
            [Add, Sub, Mul, Mul, And, Or, Xor, Shl, Lshr, Ashr, Udiv, Sdiv, Urem, Srem];
        all.push(match below(8) {
            0 => a.slt(b).choose(constant, all[0]),
            1 => {
                let [a, b] = [a, b].map(|it| it.extend(2 * BITS, seed & 1 == 1));
                (a * b).extract(below(BITS as usize) as u32, BITS)
            }
            _ => a.primitive(operations[below(operations.len())], b),
        });
    }
    all[8].equals(below(1 << BITS)) & all[below(8)].ult(all[below(8)])
}

/// Gives whether it can hold.
fn decide(solver: &mut Solver, wanted: Term, recasts: bool) -> bool {
    let answers = match recasts {
        true => Vec::from_iter(
            solver.recast(wanted, &[], CONFLICTS).unwrap().into_iter().map(|it| it.1),
        ),
        false => vec![solver.solve(wanted, &[], CONFLICTS).unwrap()],
    };
    answers.into_iter().any(|answer| match answer {
        Answer::Impossible => false,
        Answer::Model(model) => {
            assert!(Values::new(model).holds(wanted), "{wanted:?}");
            true
        }
        Answer::Unknown => panic!("no answer for {wanted:?}"),
    })
}

fn matches_a_search(seeds: u64, answer: impl Fn(Term) -> bool) {
    let words = || (0..1 << BITS).map(|it| Host::<u128>::new(BITS, it));
    let possible = (0..seeds).filter(|&seed| {
        let expected = words().any(|a| words().any(|b| question(seed, [a, b]).value == 1));
        assert_eq!(
            scope(|| answer(question(seed, [BITS; 2].map(Term::variable)))),
            expected,
            "seed {seed}"
        );
        expected
    });
    assert!((seeds / 10..seeds * 9 / 10).contains(&(possible.count() as u64)));
}

#[test]
fn answers_match_a_search() {
    for recasts in [false, true] {
        matches_a_search(1500, |wanted| decide(&mut solver(&[]), wanted, recasts));
    }
}

#[test]
#[ignore = "needs z3"]
fn z3_gives_the_same_answers() {
    matches_a_search(400, |wanted| decide(&mut solver(&["z3", "-in"]), wanted, false));
}

/// Whether a division differs from a product that is rounded as compilers do it.
fn magic<B: Bits>(x: B, divisor: u128, factor: u128, shift: u32, is_signed: bool) -> B {
    let bits = x.width();
    let high = (x.extend(2 * bits + 1, is_signed) * B::constant(2 * bits + 1, factor))
        .extract(shift, bits.min(2 * bits + 1 - shift));
    match is_signed {
        true => x.sdiv(x.like(divisor)).differs(high.sext(bits) + x.lshr(bits - 1)),
        false => x.udiv(x.like(divisor)).differs(high.zext(bits)),
    }
}

#[test]
fn only_right_magic_products_are_divisions() {
    for (divisor, shift, is_signed) in
        (3..40).flat_map(|it| (8..14).map(move |shift| (it, shift, it & 4 == 0)))
    {
        for factor in [0, 1, 2].map(|more| (1 << shift) / divisor + more) {
            let differs =
                |x| magic(Host::<u128>::new(8, x), divisor, factor, shift, is_signed).value == 1;
            let answer = scope(|| {
                decide(
                    &mut solver(&[]),
                    magic(Term::variable(8), divisor, factor, shift, is_signed),
                    true,
                )
            });
            assert_eq!(answer, (0..256).any(differs), "{divisor} {factor} {shift}");
        }
    }
}

/// The factors are those that llc 22 takes for a division by 10 and by 7.
#[test]
fn wide_divisions_take_no_search() {
    for (bits, divisor, factor, shift, is_signed) in
        [(32, 10, 0xcccc_cccd, 35, false), (32, 7, 0x9249_2493, 34, true)]
    {
        scope(|| {
            let wanted = magic(Term::variable(bits), divisor, factor, shift, is_signed);
            assert!(solver(&[]).recast(wanted, &[], 0).unwrap().is_empty(), "{divisor}");
        });
    }
}
