//! Ties clauses to the arguments of one function, and gives each variable a type.

use std::cell::OnceCell;

use svesim_analysis::{Use, Uses};
use svesim_exec::signature::Signature;
use svesim_exec::{Engine, Lengths};
use svesim_interp::{Form, LaneType};
use svesim_ir::Function;
use svesim_lanes::{Format, VectorLength};
use svesim_tools::Error;

use super::syntax::{EVERY, Flaw, Name, Statement};
use super::{
    Arithmetic, Clause, Clauses, Contract, Domain, ELEMENT, Elements, Expression, Extent, Flag,
    Number, Relation, Type,
};
use crate::arguments::find;

/// A variable that is no argument: the length that the function runs at.
const VSCALE: &str = "vscale";

struct Binder<'a> {
    signature: &'a Signature<'a>,
    source: &'a Engine<'a>,
    /// The side that is IR, if either is.
    typed: Option<&'a Engine<'a>>,
    /// In a sweep, the larger of the two.
    vscale: u32,
    uses: OnceCell<Uses>,
    contract: Contract,
    /// Each condition on elements, with its leaf and how that was named.
    of_elements: Vec<(usize, Name, Expression)>,
    /// By leaf, the type that a clause states for it.
    stated: Vec<Option<(LaneType, bool)>>,
}

impl Clause {
    /// Says which of its names is no argument of a function. It then does not apply to that.
    pub fn applies_to(&self, signature: &Signature) -> Result<(), Error> {
        let mut names = self.names.iter().filter(|it| it.text != VSCALE);
        let flaw = names.find_map(|it| Some((it.at, find(signature, &it.text).err()?)));
        flaw.map_or(Ok(()), |it| Err(self.error(&signature.header.name, it)))
    }
}

impl Clauses {
    /// Each clause must apply to one of these functions, if there are any.
    pub fn apply_to_some(&self, headers: &[Function]) -> Result<(), Error> {
        let signatures = headers
            .iter()
            .filter_map(|it| Signature::new(it, None, Lengths::alike(VectorLength::MIN)).ok());
        let signatures = Vec::from_iter(signatures);
        self.all.iter().try_for_each(|clause| {
            signatures
                .iter()
                .map(|it| clause.applies_to(it))
                .reduce(|first, next| first.or_else(|it| next.map_err(|_| it)))
                .unwrap_or(Ok(()))
        })
    }
}

/// What conditions compare a variable with.
#[derive(Default)]
struct Bounds {
    constants: Vec<Number>,
    has_upper: bool,
    /// Whether one is `n>=0`.
    is_not_negative: bool,
}

impl Bounds {
    fn of<'e>(conditions: impl IntoIterator<Item = &'e Expression>, variable: usize) -> Self {
        let mut bounds = Self::default();
        for node in conditions.into_iter().flat_map(Expression::nodes) {
            let Expression::Compare(relation, sides) = node else { continue };
            let Some(side) = sides.iter().position(|it| *it == Expression::Variable(variable))
            else {
                continue;
            };
            let other = Some(&sides[1 - side]).filter(|it| it.variables().is_empty());
            // `n<128` speaks of 127.
            let less = if *relation == Relation::Less && side == 0 { 1 } else { 0 };
            let constant = other.and_then(|it| it.value(&|_| Number::Integer(0)));
            bounds.constants.extend(
                constant.map(|it| {
                    it.integer().map_or(it, |it| Number::Integer(it.saturating_sub(less)))
                }),
            );
            bounds.is_not_negative |=
                (side, *relation, constant) == (1, Relation::AtMost, Some(Number::Integer(0)));
            bounds.has_upper |= side == 0 && *relation != Relation::Equal;
        }
        bounds
    }

    /// IR has no signs, so this goes by C's type if that is known, and else by whether the code
    /// `seems_unsigned`. A bound that would say nothing of that type overrules it.
    fn are_signed(&self, bits: u32, in_c: Option<bool>, seems_unsigned: bool) -> bool {
        let integers = || self.constants.iter().filter_map(|it| it.integer());
        let is_large = bits == 1 || integers().any(|it| it >> (bits - 1) == 1);
        let is_unsigned =
            in_c.map_or(is_large || seems_unsigned && (bits <= 16 || self.has_upper), |it| !it);
        !is_unsigned || integers().any(|it| it < 0) || self.is_not_negative && !self.has_upper
    }

    /// The narrowest type that holds them, for memory that is only copied.
    fn lane(&self) -> LaneType {
        let sizes = self
            .constants
            .iter()
            .map(|it| it.integer().map(|it| 128 - it.unsigned_abs().leading_zeros()));
        match sizes.collect::<Option<Vec<_>>>() {
            Some(sizes) => {
                LaneType::Int(sizes.into_iter().max().unwrap_or(0).clamp(8, 64).next_power_of_two())
            }
            None => LaneType::Float(Format::Single),
        }
    }
}

/// `x<=0.1` speaks of the float that C would make of 0.1.
fn round_constants(condition: &mut Expression, variable: usize, ty: Type) {
    let LaneType::Float(format) = ty.lane else { return };
    condition.rewrite(&mut |node| {
        if let Expression::Compare(_, sides) = node
            && sides.contains(&Expression::Variable(variable))
        {
            for side in sides.iter_mut() {
                if let Expression::Number(Number::Float(it)) = side {
                    let near = format.to_f64(format.nearest(*it));
                    *it = if near.is_finite() && near != 0.0 { near } else { *it };
                }
            }
        }
    });
}

impl Contract {
    /// Of the clauses that apply to a signature. `sides` start with the source.
    pub fn new(clauses: &Clauses, signature: &Signature, sides: &[&Engine]) -> Result<Self, Error> {
        let leaves = signature.leaves.len();
        let contract = Self {
            types: vec![None; leaves],
            domains: vec![None; leaves],
            is_disjoint: clauses.is_disjoint,
            ulp: clauses.ulp,
            ..Self::default()
        };
        let typed = sides.iter().copied().find(|it| it.ir().is_some());
        let (uses, of_elements, stated) = (OnceCell::new(), Vec::new(), vec![None; leaves]);
        let mut binder = Binder {
            vscale: sides.iter().map(|it| it.vl.vscale()).fold(signature.vl.vscale(), u32::max),
            signature,
            source: sides[0],
            typed,
            uses,
            contract,
            of_elements,
            stated,
        };
        for clause in clauses.all.iter().filter(|it| it.applies_to(signature).is_ok()) {
            binder.add(clause).map_err(|it| clause.error(&signature.header.name, it))?;
            binder.contract.stated.push((clause.flag, clause.text.clone()));
        }
        binder.settle_arguments();
        binder.settle_elements();
        Ok(binder.contract)
    }
}

impl Binder<'_> {
    fn use_of(&self, leaf: usize) -> Use {
        let uses = self.typed.map(|it| self.uses.get_or_init(|| Uses::of(it)));
        uses.and_then(|it| it.params.get(self.signature.leaves[leaf].param).copied())
            .unwrap_or_default()
    }

    /// What C says of an argument or its elements, if the source is C.
    fn is_signed_in_c(&self, leaf: usize) -> Option<bool> {
        let (translation, name) =
            (self.source.file.translation.as_ref()?, &self.signature.leaves[leaf].name);
        translation.is_signed(&self.signature.header.name, &name[1..])
    }

    fn pointer(&self, name: &Name) -> Result<usize, Flaw> {
        let leaf = find(self.signature, &name.text).map_err(|it| (name.at, it))?;
        match self.signature.leaves[leaf].shape == svesim_interp::Shape::scalar(LaneType::Ptr) {
            true => Ok(leaf),
            false => Err((name.at, format!("{} is no pointer", name.text))),
        }
    }

    /// What a name stands for, and its leaf if that is the elements or the lanes of one.
    fn variable(&mut self, name: &Name) -> Result<(Expression, Option<usize>), Flaw> {
        let Ok(leaf) = find(self.signature, &name.text) else {
            return Ok((Expression::integer(self.vscale.into()), None));
        };
        let shape = self.signature.leaves[leaf].shape;
        let is_behind = shape.form == Form::Scalar && name.elements.is_some();
        let refusal = match shape.lane {
            _ if shape.form == Form::Counter => "is a counter, which has no order",
            LaneType::Ptr if shape.form != Form::Scalar => "is a vector of pointers",
            LaneType::Int(65..) => "has more than 64 bits",
            LaneType::Ptr if is_behind && self.typed.is_none() && name.ty.is_none() => {
                "has elements of no known type; state one, as in `p[*]:u16`"
            }
            LaneType::Int(_) | LaneType::Float(_) if is_behind => {
                "is neither a pointer nor a vector"
            }
            lane if !is_behind && name.ty.is_some_and(|it| it.0 != lane) => "has another type",
            _ if is_behind || shape.form == Form::Vector => {
                return Ok((Expression::Variable(ELEMENT), Some(leaf)));
            }
            lane => {
                self.contract.types[leaf] = Some(Type { lane, is_signed: lane != LaneType::Ptr });
                self.stated[leaf] = self.stated[leaf].or(name.ty);
                return Ok((Expression::Variable(leaf), None));
            }
        };
        Err((name.at, format!("{} {refusal}", name.text)))
    }

    /// With leaves for names. Also gives the one array that it may speak of.
    fn bound(
        &mut self,
        written: &Expression,
        names: &[Name],
    ) -> Result<(Expression, Option<(usize, Name)>), Flaw> {
        let (mut meanings, mut array) = (vec![Expression::integer(0); names.len()], None);
        for index in written.variables() {
            let leaf;
            (meanings[index], leaf) = self.variable(&names[index])?;
            if leaf.is_some_and(|it| array.replace((it, names[index].clone())).is_some()) {
                return Err((
                    names[index].at,
                    "a condition can speak of one element at a time".into(),
                ));
            }
        }
        let mut expression = written.clone();
        expression.rewrite(&mut |node| {
            if let Expression::Variable(index) = *node {
                *node = meanings[index].clone();
            }
        });
        Ok((expression, array))
    }

    fn add(&mut self, Clause { flag, statement, names, .. }: &Clause) -> Result<(), Flaw> {
        match statement {
            Statement::Condition(condition) => {
                for condition in condition.clone().conjuncts() {
                    match self.bound(&condition, names)? {
                        (condition, Some((leaf, name))) => {
                            self.of_elements.push((leaf, name, condition))
                        }
                        (condition, None) => self.contract.conditions.push(condition),
                    }
                }
            }
            Statement::Extent(bounds) => {
                let leaf = self.pointer(&names[0])?;
                let bounds = [self.offset(&bounds[0], names)?, self.offset(&bounds[1], names)?];
                let constants = bounds
                    .each_ref()
                    .map(|it| it.variables().is_empty().then(|| it.value(&|_| Number::Integer(0))));
                if let [Some(start), Some(end)] = constants
                    && start.zip(end).is_none_or(|it| it.0.float() > it.1.float())
                {
                    return Err((names[0].at, "these bytes end before they start".into()));
                }
                self.contract.extents.push(Extent {
                    leaf,
                    bounds,
                    is_writable: *flag == Flag::Writable,
                });
            }
            Statement::Pointer => {
                let leaf = self.pointer(&names[0])?;
                let size =
                    self.use_of(leaf).element.filter(|it| matches!(it, LaneType::Int(16 | 32)));
                self.contract.strings.push((leaf, size.map_or(1, LaneType::bytes)));
            }
            Statement::Contents(globals) => {
                let leaf = self.pointer(&names[0])?;
                let bytes =
                    globals.iter().map(|(name, at)| self.bytes_of(name).map_err(|it| (*at, it)));
                let bytes = bytes.collect::<Result<_, _>>()?;
                self.contract.contents.retain(|it| it.0 != leaf);
                self.contract.contents.push((leaf, bytes));
            }
        }
        Ok(())
    }

    fn offset(&mut self, written: &Expression, names: &[Name]) -> Result<Expression, Flaw> {
        let (offset, array) = self.bound(written, names)?;
        let is_float = |node: &Expression| match *node {
            Expression::Number(it) => it.integer().is_none(),
            Expression::Variable(at) => self
                .contract
                .types
                .get(at)
                .copied()
                .flatten()
                .is_some_and(|it| matches!(it.lane, LaneType::Float(_))),
            _ => false,
        };
        let divides_by_zero = |node: &Expression| matches!(node, Expression::Arithmetic(Arithmetic::Div | Arithmetic::Rem, it) if it[1] == Expression::integer(0));
        match array {
            Some((_, name)) => Err((name.at, "a bound can speak only of scalar arguments".into())),
            None if offset.nodes().any(is_float) => {
                Err((names[0].at, "a bound must be an integer".into()))
            }
            None if offset.nodes().any(divides_by_zero) => {
                Err((names[0].at, "a bound divides by zero".into()))
            }
            None => Ok(offset),
        }
    }

    /// Of a global that the source defines.
    fn bytes_of(&self, name: &str) -> Result<Vec<u8>, String> {
        let file = self.source.file;
        let symbol = if file.module().is_some() { file.variable_named(name) } else { Some(name) };
        let mut regions = self.source.side.regions.iter();
        let Some(region) = regions.find(|it| Some(it.name.trim_start_matches('@')) == symbol)
        else {
            return Err(format!("{} defines no global {name}", file.name));
        };
        let mut bytes = region.bytes.clone();
        bytes.resize((region.addresses.end - region.addresses.start) as usize, 0);
        Ok(bytes)
    }

    fn settle_arguments(&mut self) {
        for leaf in 0..self.signature.leaves.len() {
            let Some(mut ty) = self.contract.types[leaf] else { continue };
            if let LaneType::Int(bits) = ty.lane {
                let guess = || {
                    Bounds::of(&self.contract.conditions, leaf).are_signed(
                        bits,
                        self.is_signed_in_c(leaf),
                        false,
                    )
                };
                ty.is_signed = self.stated[leaf].map_or_else(guess, |it| it.1);
            }
            let conditions = &mut self.contract.conditions;
            conditions.iter_mut().for_each(|it| round_constants(it, leaf, ty));
            let own = Vec::from_iter(conditions.iter().filter(|it| it.variables() == [leaf]));
            let domain =
                (!own.is_empty()).then(|| Domain::of(own, (leaf, ty), &|_| Number::Integer(0)));
            (self.contract.types[leaf], self.contract.domains[leaf]) = (Some(ty), domain);
        }
    }

    /// A rule for all the elements of a leaf is part of each rule for some of them.
    fn settle_elements(&mut self) {
        let all = std::mem::take(&mut self.of_elements);
        let indices = |name: &Name| name.elements.clone().unwrap_or(EVERY);
        for (leaf, name, _) in &all {
            let (leaf, own) = (*leaf, indices(name));
            if self.contract.elements.iter().any(|it| it.leaf == leaf && it.indices == own) {
                continue;
            }
            let of_leaf = || all.iter().filter(|it| it.0 == leaf);
            let covers = |it: &Name| indices(it).start <= own.start && own.end <= indices(it).end;
            let mut conditions =
                Vec::from_iter(of_leaf().filter(|it| covers(&it.1)).map(|it| it.2.clone()));
            let (shape, usage) = (self.signature.leaves[leaf].shape, self.use_of(leaf));
            let bounds = Bounds::of(of_leaf().map(|it| &it.2), ELEMENT);
            let (lane, is_signed) = of_leaf().find_map(|it| it.1.ty).unwrap_or_else(|| {
                let lane = if shape.form == Form::Vector {
                    shape.lane
                } else {
                    usage.element.unwrap_or_else(|| bounds.lane())
                };
                (
                    lane,
                    !matches!(lane, LaneType::Int(_))
                        || bounds.are_signed(
                            lane.bits(),
                            self.is_signed_in_c(leaf),
                            usage.sign <= 0,
                        ),
                )
            });
            let ty = Type { lane, is_signed };
            conditions.iter_mut().for_each(|it| round_constants(it, ELEMENT, ty));
            self.contract.elements.push(Elements { leaf, ty, indices: own, conditions });
        }
        // The narrowest has the last word.
        self.contract
            .elements
            .sort_by_key(|it| std::cmp::Reverse(it.indices.end.abs_diff(it.indices.start)));
    }
}
