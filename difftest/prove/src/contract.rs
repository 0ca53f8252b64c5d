//! The user's contract as hypotheses. Leaving one out is sound, since more inputs are then covered.

use svesim_inputs::contract::{
    Arithmetic, Contract, ELEMENT, Elements, Expression, Number, Relation, Type,
};
use svesim_interp::{Form, LaneType};
use svesim_lanes::Bits;
use svesim_terms::Term;

use crate::lane::{Lane, all, any};
use crate::memory::Address;
use crate::objects::Owner;
use crate::walker::Touch;
use crate::world::World;

/// The most bytes of one access whose elements are constrained.
const MOST_BYTES: usize = 1024;

/// An integer with just the bits that it needs, as a signed one, so that nothing wraps.
fn constant(value: i128) -> Term {
    let bits = (129 - (value ^ value >> 127).leading_zeros()).min(128);
    Term::constant(bits, value as u128 & svesim_lanes::bits::ones(bits))
}

fn widened(terms: [Term; 2], more: u32) -> Option<[Term; 2]> {
    let bits = terms[0].width().max(terms[1].width()) + more;
    (bits <= 128).then(|| terms.map(|it| it.sext(bits)))
}

/// Gives the bits and the type of a variable.
type Variables<'a> = &'a dyn Fn(usize) -> Option<(Term, Type)>;

fn integer(expression: &Expression, variables: Variables) -> Option<Term> {
    let pair = |it: &[Expression], more| {
        widened([integer(&it[0], variables)?, integer(&it[1], variables)?], more)
    };
    Some(match expression {
        Expression::Number(it) => constant(it.integer()?),
        Expression::Variable(at) => match variables(*at)? {
            (_, Type { lane: LaneType::Float(_), .. }) => return None,
            (bits, ty) => bits.resize(bits.width() + u32::from(!ty.is_signed), ty.is_signed),
        },
        Expression::Abs(it) => widened([integer(it, variables)?; 2], 1)?[0].abs(),
        Expression::Choice(it) => {
            let [a, b] = pair(&it[1..], 0)?;
            truth(&it[0], variables)?.choose(a, b)
        }
        Expression::Arithmetic(operation, it) => {
            let by = it[1]
                .variables()
                .is_empty()
                .then(|| it[1].value(&|_| Number::Integer(0))?.integer())
                .flatten();
            let more = match operation {
                Arithmetic::Add | Arithmetic::Sub => 1,
                Arithmetic::Mul => {
                    integer(&it[0], variables)?.width().min(integer(&it[1], variables)?.width())
                }
                Arithmetic::Shl | Arithmetic::Shr => by.filter(|it| (0..64).contains(it))? as u32,
                Arithmetic::Div | Arithmetic::Rem => by.filter(|&it| it > 0).map(|_| 0)?,
                _ => 0,
            };
            let [a, b] = pair(&it[..], more)?;
            match operation {
                Arithmetic::Add => a + b,
                Arithmetic::Sub => a - b,
                Arithmetic::Mul => a * b,
                Arithmetic::Div => a.sdiv(b),
                Arithmetic::Rem => a.srem(b),
                Arithmetic::Shl => a.shl(b),
                Arithmetic::Shr => a.ashr(b),
                Arithmetic::And => a & b,
                Arithmetic::Or => a | b,
                Arithmetic::Xor => a ^ b,
                Arithmetic::Min => a.smin(b),
                Arithmetic::Max => a.smax(b),
            }
        }
        condition => truth(condition, variables)?.zext(2),
    })
}

/// A condition on one float alone is a set of its ranks.
fn of_float(condition: &Expression, variables: Variables) -> Option<Term> {
    let [variable] = condition.variables()[..] else { return None };
    let (bits, ty) = variables(variable).filter(|it| matches!(it.1.lane, LaneType::Float(_)))?;
    let domain =
        svesim_inputs::contract::Domain::of([condition], (variable, ty), &|_| Number::Integer(0));
    let rank = bits.sign().choose(bits ^ (svesim_lanes::bits::ones(bits.width()) >> 1), bits);
    let within = |&(low, high): &(i128, i128)| rank.sge(low as i64) & rank.sle(high as i64);
    domain.is_exact.then(|| any(domain.spans().iter().map(within)))
}

fn truth(condition: &Expression, variables: Variables) -> Option<Term> {
    let each =
        |all: &[Expression]| all.iter().map(|it| truth(it, variables)).collect::<Option<Vec<_>>>();
    of_float(condition, variables).or_else(|| {
        Some(match condition {
            Expression::Not(it) => !truth(it, variables)?,
            Expression::All(parts) => all(each(parts)?),
            Expression::Any(parts) => any(each(parts)?),
            Expression::Compare(relation, it) => {
                let [a, b] =
                    widened([integer(&it[0], variables)?, integer(&it[1], variables)?], 0)?;
                match relation {
                    Relation::Less => a.slt(b),
                    Relation::AtMost => a.sle(b),
                    Relation::Equal => a.equals(b),
                }
            }
            value => integer(value, variables)?.differs(0),
        })
    })
}

impl<'a> World<'a> {
    fn contract(&self) -> &'a Contract {
        &self.pair.contract
    }

    fn variable(&self, leaf: usize) -> Option<(Term, Type)> {
        Some((self.arguments.get(leaf)?[0].value, self.contract().types[leaf]?))
    }

    fn allows(&self, elements: &Elements, Lane { value, shadow }: Lane) -> Term {
        let variables =
            |at| if at == ELEMENT { Some((value, elements.ty)) } else { self.variable(at) };
        all(elements.conditions.iter().filter_map(|it| truth(it, &variables))) & shadow.equals(0)
    }

    /// The offsets of each extent from its pointer, where they are small enough to be true.
    fn extents(&self) -> impl Iterator<Item = (Term, [Term; 2], Term, bool)> {
        self.contract().extents.iter().filter_map(|extent| {
            let [start, end] =
                extent.bounds.each_ref().map(|it| integer(it, &|at| self.variable(at)));
            let [start, end] = widened([start?, end?], 0)?.map(|it| it.sext(it.width().max(64)));
            let is_true =
                start.slt(end) & start.sge(start.like(0) - (1u64 << 60)) & end.sle(1u64 << 60);
            let is_empty = end.sle(start);
            Some((
                self.arguments[extent.leaf][0].value,
                [start, end].map(|it| is_empty.choose(it.like(0), it).trunc(64)),
                is_true | is_empty,
                extent.is_writable,
            ))
        })
    }

    /// The length of a string in bytes, without its end.
    fn length(&mut self, leaf: usize) -> Term {
        self.names.variable(("length", leaf, 0), 60).zext(64)
    }

    /// What memory starts as at an address in the object of a pointer argument.
    fn initial(&mut self, leaf: usize, address: Address, bytes: usize) -> Option<Lane> {
        let contents =
            self.start_of(self.objects.by_base.get(&self.arguments[leaf][0].value)?.region);
        Some(Lane::of_bytes(
            &Vec::from_iter((0..bytes).map(|it| contents.read(address.plus(it)))),
            true,
        ))
    }

    /// What it says of the arguments and of the sizes of objects.
    pub fn assume_contract(&mut self) {
        let contract = self.contract();
        let mut facts = Vec::from_iter(
            contract.conditions.iter().filter_map(|it| truth(it, &|at| self.variable(at))),
        );
        let named = (0..self.arguments.len())
            .filter(|&it| contract.types.get(it).is_some_and(Option::is_some));
        facts.extend(named.map(|it| self.arguments[it][0].is_plain()));
        for elements in &contract.elements {
            let is_vector = self.pair.signature.leaves[elements.leaf].shape.form == Form::Vector;
            let lanes = (0..)
                .zip(&self.arguments[elements.leaf])
                .filter(|it| is_vector && elements.indices.contains(&it.0));
            facts.extend(lanes.map(|it| self.allows(elements, *it.1)));
        }
        for (pointer, [start, end], is_true, _) in self.extents() {
            let extent = self.objects.by_base.get(&pointer).map(|it| it.extent);
            facts.extend(
                extent.map(|[low, high]| {
                    is_true & (start.equals(end) | low.sle(start) & end.sle(high))
                }),
            );
        }
        for &(leaf, size) in &contract.strings {
            let (pointer, length) = (self.arguments[leaf][0].value, self.length(leaf));
            let end = self.initial(leaf, Address::of(pointer + length), size);
            let extent = self.objects.by_base.get(&pointer).map(|it| it.extent);
            facts.extend(extent.map(|[low, high]| {
                low.sle(0) & (length + size).sle(high) & (length & (size - 1)).equals(0)
            }));
            facts.extend(end.map(|it| it.value.equals(0) & it.is_plain()));
        }
        self.objects.facts.extend(facts);
    }

    /// What it says of the memory that an access reads. Elements that only the target reads are free.
    pub fn contract_on(&mut self, touch: &Touch, is_source: bool) -> Vec<Term> {
        let (contract, leaves) = (self.contract(), &self.pair.signature.leaves);
        let is_read = |leaf: usize| {
            !touch.writes
                && touch.object.owner == Owner::Parameter(leaves[leaf].param)
                && leaves[leaf].shape.form == Form::Scalar
        };
        let arrays = contract
            .elements
            .iter()
            .filter(|_| is_source)
            .map(|it| (it.leaf, it.ty.lane.bytes(), Some(it)));
        let strings = contract.strings.iter().map(|&(leaf, size)| (leaf, size, None));
        let mut facts = Vec::new();
        for (leaf, size, elements) in arrays.chain(strings).filter(|it| is_read(it.0)) {
            for at in (0..touch.bytes.min(MOST_BYTES)).step_by(size) {
                let address = touch.address.plus(at);
                let offset = address.term() - self.arguments[leaf][0].value;
                let Some(lane) = self.initial(leaf, address, size) else { continue };
                let (is_one, holds) = match elements {
                    Some(it) => {
                        let index = offset.ashr(size.ilog2());
                        (
                            index.sge(it.indices.start) & index.sle(it.indices.end - 1),
                            self.allows(it, lane),
                        )
                    }
                    None => {
                        (offset.ult(self.length(leaf)), lane.value.differs(0) & lane.is_plain())
                    }
                };
                facts.push((is_one & (offset & (size - 1)).equals(0)).implies(holds));
            }
        }
        facts
    }

    /// Whether the target may write at an address, though the source does not.
    pub fn is_scratch(&self, address: Term) -> Term {
        let writable = self.extents().filter(|it| it.3);
        any(writable
            .map(|(pointer, [start, end], ..)| (address - pointer - start).ult(end - start)))
    }
}
