//! Runs a meaning on terms. All that it reads is a variable, and what it writes is worked out from
//! the values that those have in a concrete state.

use svesim_lanes::{Bits, Fpcr, Host};
use svesim_machine::Concrete;
use svesim_meaning::{Access, Call, Choice, Failure, Graph, Place, State};
use svesim_memory::Stop;
use svesim_terms::{Model, Term, Values, float, scope};

type Lane = Host<u128>;

struct Symbolic<'s, 'a> {
    state: &'s mut Concrete<'a>,
    values: Values,
}

pub fn run(graph: &Graph, state: &mut Concrete) -> Result<(), Box<Stop>> {
    scope(|| graph.expand(&mut Symbolic { state, values: Values::new(Model::default()) }))
}

impl Symbolic<'_, '_> {
    fn variables(&mut self, lanes: &[Lane]) -> Vec<Term> {
        let variable = |lane: &Lane| {
            let variable = Term::variable(lane.width());
            self.values.assume(variable, lane.value);
            variable
        };
        lanes.iter().map(variable).collect()
    }

    fn lanes(&mut self, terms: &[Term]) -> Vec<Lane> {
        terms.iter().map(|&it| Lane::new(it.width(), self.values.of(it))).collect()
    }
}

impl State<Term> for Symbolic<'_, '_> {
    type Stop = Box<Stop>;

    fn read(&mut self, place: Place, bits: u32, lanes: usize) -> Result<Vec<Term>, Box<Stop>> {
        self.state.read(place, bits, lanes).map(|it| self.variables(&it))
    }

    fn write(&mut self, place: Place, value: &[Term]) -> Result<(), Box<Stop>> {
        let lanes = self.lanes(value);
        self.state.write(place, &lanes)
    }

    fn read_za(
        &mut self,
        offsets: &[Term],
        bits: u32,
        lanes: usize,
    ) -> Result<Vec<Term>, Box<Stop>> {
        let offsets = self.lanes(offsets);
        self.state.read_za(&offsets, bits, lanes).map(|it| self.variables(&it))
    }

    fn write_za(&mut self, offsets: &[Term], value: &[Term]) -> Result<(), Box<Stop>> {
        let [offsets, value] = [offsets, value].map(|it| self.lanes(it));
        self.state.write_za(&offsets, &value)
    }

    /// Terms speak only of the default FPCR.
    fn call(&mut self, call: Call, operands: &[Term]) -> Term {
        if self.state.cpu.fpcr == Fpcr::DEFAULT {
            return float::call(call, operands);
        }
        let operands = self.lanes(operands);
        let result = self.state.call(call, &operands);
        self.variables(&[result])[0]
    }

    fn load(&mut self, access: Access<&[Term]>, bits: u32) -> Result<[Vec<Term>; 2], Box<Stop>> {
        let [addresses, mask] = &[access.addresses, access.mask].map(|it| self.lanes(it));
        let loaded = self.state.load(Access { addresses, mask, align: access.align }, bits)?;
        Ok(loaded.map(|it| self.variables(&it)))
    }

    fn store(
        &mut self,
        access: Access<&[Term]>,
        value: &[Term],
        _: Option<&[Term]>,
    ) -> Result<(), Box<Stop>> {
        let [addresses, mask, value] =
            &[access.addresses, access.mask, value].map(|it| self.lanes(it));
        self.state.store(Access { addresses, mask, align: access.align }, value, None)
    }

    fn fail(&mut self, when: Term, failure: &Failure) -> Result<(), Box<Stop>> {
        let when = self.lanes(&[when])[0];
        self.state.fail(when, failure)
    }

    fn jump(&mut self, condition: Term, target: Term) {
        let lanes = self.lanes(&[condition, target]);
        self.state.jump(lanes[0], lanes[1]);
    }

    fn any(&mut self, _: Choice, _: &[Term]) -> Vec<Term> {
        unreachable!("only IR has choices")
    }

    fn in_bounds(&mut self, _: Term, _: Term) -> Term {
        unreachable!("only IR has objects")
    }

    fn allocate(&mut self, _: u64, _: u64) -> Result<Term, Box<Stop>> {
        unreachable!("only IR has objects")
    }
}
