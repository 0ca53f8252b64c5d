//! Addresses in a loop, and the statements that store.

use super::Body;
use crate::shared::{Element, Type, Value, constant};

/// In elements. A vector at vscale 16 has 32 lanes or more, so a dependence is safe from there up.
const DISTANCES: [i128; 12] = [1, 1, 2, 3, 4, 16, 31, 32, 33, 64, 127, 256];

#[derive(Clone)]
pub(super) struct Array {
    base: Value,
    ty: Type,
}

impl Body<'_> {
    fn gep(&mut self, ty: Type, base: &Value, index: &Value) -> Value {
        let flags = if self.dice.percent(80) { "inbounds" } else { "" };
        self.frame.w.gep(flags, ty, base, index)
    }

    /// Arithmetic on an index, with the flag that lets a narrow one be extended.
    fn offset(&mut self, opcode: &str, index: &Value, by: i128) -> Value {
        let flags = if self.dice.percent(80) { " nsw" } else { "" };
        self.frame.w.binary(&format!("{opcode}{flags}"), index, &index.ty.splat(by))
    }

    fn new_array(&mut self, ty: Type) -> Value {
        let base = self.frame.pointer(self.dice);
        self.arrays.push(Array { base: base.clone(), ty });
        base
    }

    /// Sometimes in an array that is in use, so that the accesses may depend on each other.
    fn address(&mut self, ty: Type, reuse: u32) -> Value {
        let index = self.index.clone();
        let known: Vec<_> = self.arrays.iter().filter(|array| array.ty == ty).cloned().collect();
        if !known.is_empty() && self.dice.percent(reuse) {
            let base = self.dice.pick(&known).base;
            let distance = self.dice.pick(&DISTANCES) * self.dice.pick(&[-1, 0, 1]);
            let index = if distance == 0 { index } else { self.offset("add", &index, distance) };
            return self.gep(ty, &base, &index);
        }
        let index = match self.dice.below(if self.is_consecutive { 12 } else { 22 }) {
            0..=9 => index,
            10 => {
                let by = self.dice.pick(&[-1, 1, 2, 17]);
                self.offset("add", &index, by)
            }
            11 => return self.walking_pointer(ty),
            12..=14 => {
                let last = index.ty.splat(self.dice.pick(&[0, -1, 100]));
                self.frame.w.binary("sub nsw", &last, &index)
            }
            15 | 16 => {
                let stride = self.dice.pick(&[2, 3, 4, 5, -2, 16]);
                self.offset("mul", &index, stride)
            }
            17 => index.ty.splat(self.dice.pick(&[0, 3])),
            varying => {
                let index = if varying < 20 { self.key() } else { self.strided() };
                let base = self.table();
                return self.gep(ty, &base, &index);
            }
        };
        let base = self.new_array(ty);
        self.gep(ty, &base, &index)
    }

    /// Nothing bounds the accesses to a table, so it is mostly `noalias`.
    fn table(&mut self) -> Value {
        match self.dice.percent(75) {
            true => self.frame.private_pointer(),
            false => self.frame.pointer(self.dice),
        }
    }

    /// A pointer induction.
    fn walking_pointer(&mut self, ty: Type) -> Value {
        let (base, phi) = (self.new_array(ty), self.frame.w.fresh(Type::PTR));
        // Every iteration must take the step.
        if self.block != "loop" {
            return self.gep(ty, &base, &self.index.clone());
        }
        let step = if self.is_consecutive { 1 } else { self.dice.pick(&[1, -1, 2]) };
        let next = self.gep(ty, &phi, &Type::I64.splat(step));
        self.frame.carry(&phi, &base, &next);
        phi
    }

    /// The counter times a stride that is known only at run time, and may be zero.
    fn strided(&mut self) -> Value {
        let stride = self.frame.w.parameter(Type::int(8), "noundef");
        let stride = self.frame.w.resize(&stride, self.index.ty.bits(), true);
        self.frame.w.binary("mul", &self.index, &stride)
    }

    /// An index from memory.
    fn key(&mut self) -> Value {
        let ty = Type::int(self.dice.weighted(&[(4, 8), (2, 16), (4, 32), (2, 64)]));
        let mut key = self.load_fresh(ty);
        if self.dice.percent(if ty.bits() > 16 { 70 } else { 20 }) {
            let (opcode, by) =
                self.dice.pick(&[("and", 3), ("and", 63), ("urem", 10), ("lshr", ty.bits() - 5)]);
            key = self.frame.w.binary(opcode, &key, &ty.splat(by.into()));
        }
        let bits = if self.dice.percent(85) { 64 } else { ty.bits().max(32) };
        self.frame.w.resize(&key, bits, self.dice.percent(30))
    }

    pub(super) fn load(&mut self, ty: Type) -> Value {
        let pointer = self.address(ty, 15);
        let value = self.frame.w.load(ty, &pointer);
        self.scope.push(value.clone());
        value
    }

    /// From an array that no other access names.
    pub(super) fn load_fresh(&mut self, ty: Type) -> Value {
        let (base, index) = (self.frame.pointer(self.dice), self.index.clone());
        let pointer = self.gep(ty, &base, &index);
        self.frame.w.load(ty, &pointer)
    }

    pub(super) fn store(&mut self) {
        let ty = self.any_type();
        let value = self.expression(ty);
        self.store_value(&value);
    }

    pub(super) fn store_value(&mut self, value: &Value) {
        let pointer = self.address(value.ty, 28);
        self.frame.w.store(value, &pointer);
    }

    /// The fields of this iteration's structure in any order, sometimes with a gap.
    fn fields(&mut self, ty: Type) -> Vec<Value> {
        let factor = self.dice.weighted(&[(10, 2), (5, 3), (4, 4), (1, 5)]);
        self.some_fields(ty, factor)
    }

    fn some_fields(&mut self, ty: Type, factor: i128) -> Vec<Value> {
        let mut fields: Vec<i128> = (0..factor).collect();
        if self.dice.percent(35) {
            self.dice.shuffle(&mut fields);
        }
        if self.dice.percent(20) {
            fields.remove(self.dice.below(fields.len()));
        }
        let (base, index) = (self.new_array(ty), self.index.clone());
        if self.dice.percent(40) {
            let gep = format!("getelementptr inbounds [{factor} x {ty}], {base}, {index}, i64");
            let field = |field| self.frame.w.emit(Type::PTR, format!("{gep} {field}"));
            return fields.into_iter().map(field).collect();
        }
        let first = self.offset("mul", &index, factor);
        let first = self.gep(ty, &base, &first);
        fields.into_iter().map(|field| self.gep(ty, &first, &Type::I64.splat(field))).collect()
    }

    /// Combines the fields of a structure.
    pub(super) fn load_group(&mut self) -> Value {
        let ty = self.any_type();
        let fields = self.fields(ty);
        let values: Vec<_> = fields.iter().map(|field| self.frame.w.load(ty, field)).collect();
        self.scope.extend(values.iter().cloned());
        let opcode = if ty.element.is_float() { "fsub" } else { "sub" };
        let w = &mut self.frame.w;
        values[1..].iter().fold(values[0].clone(), |all, value| w.binary(opcode, &all, value))
    }

    /// Writes a structure: from another, from its own fields, or from one value.
    pub(super) fn store_group(&mut self) {
        let ty = self.any_type();
        let to = self.fields(ty);
        let from = match self.dice.below(3) {
            0 => self.fields(ty),
            1 => to.iter().rev().cloned().collect(),
            _ => vec![self.address(ty, 0)],
        };
        // If each load waits for the store before it, a group cannot always move them together.
        let loads_first = self.dice.percent(70);
        let early: Vec<_> =
            from.iter().filter(|_| loads_first).map(|it| self.frame.w.load(ty, it)).collect();
        for (place, field) in to.iter().enumerate() {
            let mut value = match early.get(place % from.len()) {
                Some(value) => value.clone(),
                None => self.frame.w.load(ty, &from[place % from.len()]),
            };
            if place >= from.len() || self.dice.percent(25) {
                let opcode = if ty.element.is_float() { "fmul" } else { "add" };
                let by = constant(self.dice, ty);
                value = self.frame.w.binary(opcode, &value, &by);
            }
            self.frame.w.store(&value, field);
        }
    }

    /// One operation on every field of a structure, which often just fills a vector.
    pub(super) fn map_group(&mut self) {
        let bits = self.dice.pick(&[32, 64, 64]);
        let float = if bits == 32 { Element::Float } else { Element::Double };
        let ty = self.dice.weighted(&[(3, Type::int(bits)), (1, float.scalar())]);
        let factor = self.dice.weighted(&[(5, 128 / i128::from(bits)), (1, 2), (1, 4)]);
        let to = self.some_fields(ty, factor);
        let from = if self.dice.percent(50) { to.clone() } else { self.some_fields(ty, factor) };
        let mut others = match self.dice.below(4) {
            0 => vec![self.invariant(ty)],
            1 => self.some_fields(ty, factor).iter().map(|it| self.frame.w.load(ty, it)).collect(),
            _ => vec![self.load_fresh(ty)],
        };
        if self.is_near_miss() {
            others.push(self.leaf(ty));
        }
        let opcodes =
            if ty.element.is_float() { ["fadd", "fmul", "fsub"] } else { ["add", "mul", "xor"] };
        let (opcode, swaps) = (self.dice.pick(&opcodes), self.dice.percent(50));
        for ((to, from), other) in to.iter().zip(from.iter().cycle()).zip(others.iter().cycle()) {
            let own = self.frame.w.load(ty, from);
            let (a, b) = if swaps { (other, &own) } else { (&own, other) };
            let value = self.frame.w.binary(opcode, a, b);
            self.frame.w.store(&value, to);
        }
    }

    pub(super) fn histogram(&mut self) {
        let ty = self.integer_type();
        let miss = self.is_near_miss().then(|| self.dice.below(4));
        let amount = match miss {
            Some(0) => self.leaf(ty),
            _ if self.dice.percent(50) => ty.splat(1),
            _ => self.invariant(ty),
        };
        let (key, base) = (self.key(), self.table());
        let bucket = match self.dice.percent(12) {
            true => self.frame.w.emit(
                Type::PTR,
                format!("getelementptr inbounds [3 x {ty}], {base}, {key}, i64 1"),
            ),
            false => self.gep(ty, &base, &key),
        };
        let old = self.frame.w.load(ty, &bucket);
        let w = &mut self.frame.w;
        let new = match (miss, self.dice.below(6)) {
            (Some(1), _) => w.binary("sub", &amount, &old),
            (Some(2), _) => w.intrinsic("uadd.sat", &[&old, &amount]),
            (_, 0) => w.binary("sub", &old, &amount),
            (_, 1) => w.binary("add", &amount, &old),
            (_, 2) => w.binary("add nsw", &old, &amount),
            _ => w.binary("add", &old, &amount),
        };
        w.store(&new, &bucket);
        if miss == Some(3) {
            let seen = self.dice.pick(&[old, new]);
            self.store_value(&seen);
        }
    }
}
