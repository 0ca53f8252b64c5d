//! What a vector loop does under its masks.

use super::{Body, Outflow, Parts, combine};
use crate::loops::addend::Addend;
use crate::shared::{Element, Type, Value, constant, lanewise};

impl Body<'_> {
    /// Of the mask's own element size, but for a near miss.
    fn any_type(&mut self) -> Type {
        let bits = if self.dice.percent(88) { self.ty.bits() } else { 8 << self.dice.below(4) };
        self.ty.shape.of(match bits {
            16 if self.dice.percent(15) => Element::Half,
            32 if self.dice.percent(30) => Element::Float,
            64 if self.dice.percent(30) => Element::Double,
            _ => Element::Int(bits),
        })
    }

    /// The address of each part in an array. A near miss has them out of order.
    fn addresses(&mut self, ty: Type, base: &Value) -> Parts {
        let (w, lane) = (&mut self.frame.w, ty.element.scalar());
        let flags = self.dice.pick(&["inbounds", ""]);
        let first = w.gep(flags, lane, base, &self.control.index);
        let by_vectors = self.dice.percent(30);
        let mut addresses = vec![first.clone()];
        for (part, offset) in (1..).zip(&self.control.offsets) {
            addresses.push(match by_vectors {
                true => w.gep(flags, ty, &first, &Type::I64.splat(part)),
                false => w.gep(flags, lane, &first, offset),
            });
        }
        if self.dice.percent(5) {
            self.dice.shuffle(&mut addresses);
        }
        addresses
    }

    /// The inactive lanes are poison, unless they are to be `defined`.
    fn load_from(&mut self, ty: Type, base: &Value, defined: bool) -> Parts {
        let (addresses, masks) = (self.addresses(ty, base), self.control.masks.clone());
        let passthru = match self.dice.below(if defined { 2 } else { 10 }) {
            0 => ty.zero(),
            1 => constant(self.dice, ty),
            _ => ty.poison(),
        };
        self.each(|w, _, part| {
            let value = w.masked_load(&addresses[part], &masks[part], &passthru);
            if passthru == ty.poison() { w.taint(value) } else { value }
        })
    }

    fn load(&mut self, ty: Type, defined: bool) -> Parts {
        let base = self.frame.pointer(self.dice);
        self.load_from(ty, &base, defined)
    }

    /// The loop's masks, or sometimes those of their lanes in which a loaded value passes a test.
    fn masks(&mut self, chance: u32) -> Parts {
        let masks = self.control.masks.clone();
        if !self.dice.percent(chance) {
            return masks;
        }
        let values = self.load(self.ty, false);
        self.each(|w, dice, part| {
            let (value, mask) = (&values[part], &masks[part]);
            let passes = w.compare(dice.pick(&["slt", "sgt"]), value, &value.ty.zero());
            w.select(mask, &passes, &mask.ty.zero())
        })
    }

    fn operation(&mut self, values: &Parts) -> Parts {
        let ty = values[0].ty;
        let others = match self.dice.below(5) {
            0 => return self.each(|w, dice, part| lanewise::unary(w, dice, &values[part])),
            1 | 2 => self.load(ty, false),
            _ => {
                let scalar = self.frame.invariant(self.dice, ty.element.scalar());
                let splat = match scalar.is_constant() {
                    true => ty.repeat(scalar.text),
                    false => self.frame.w.splat(&scalar, ty),
                };
                vec![splat; values.len()]
            }
        };
        self.each(|w, dice, part| lanewise::binary(w, dice, &values[part], &others[part]))
    }

    pub(super) fn store(&mut self) {
        let (ty, from) = (self.any_type(), self.frame.pointer(self.dice));
        let mut values = self.load_from(ty, &from, false);
        for _ in 0..self.dice.weighted(&[(2, 0), (6, 1), (1, 2)]) {
            values = self.operation(&values);
        }
        if ty.element.is_int() && self.dice.percent(15) {
            let element = self.any_type().element;
            values = self.each(|w, dice, part| lanewise::convert(w, dice, &values[part], element));
        }
        let to = if self.dice.percent(25) { from.clone() } else { self.frame.pointer(self.dice) };
        let (addresses, masks) = (self.addresses(values[0].ty, &to), self.masks(12));
        // A load between the stores keeps them from being merged.
        let interrupts = self.dice.percent(10);
        for (part, value) in values.iter().enumerate() {
            self.frame.w.masked_store(value, &addresses[part], &masks[part]);
            if interrupts && part == 0 {
                let seen = self.load_from(ty.with_bits(ty.bits()), &to, true);
                self.accumulate("xor", seen, false);
            }
        }
    }

    /// Accumulators, with what they start as.
    fn accumulators(&mut self, ty: Type) -> (Parts, Value) {
        let start = match self.dice.below(5) {
            0 => constant(self.dice, ty),
            _ => ty.zero(),
        };
        (self.each(|w, _, _| w.fresh(ty)), start)
    }

    fn carry_out(&mut self, (phis, start): (Parts, Value), parts: Parts, reduce: &'static str) {
        phis.iter().zip(&parts).for_each(|(phi, next)| self.frame.carry(phi, &start, next));
        self.outflows.push(Outflow { parts, reduce });
    }

    fn select(&mut self, masks: &Parts, active: &Parts, inactive: &Parts) -> Parts {
        self.each(|w, _, part| w.select(&masks[part], &active[part], &inactive[part]))
    }

    fn accumulate(&mut self, reduce: &'static str, terms: Parts, selects: bool) {
        let (phis, start) = self.accumulators(terms[0].ty);
        let mut next = self.each(|w, _, part| combine(w, reduce, &phis[part], &terms[part]));
        if selects {
            next = self.select(&self.control.masks.clone(), &next, &phis);
        }
        self.carry_out((phis, start), next, reduce);
    }

    /// With no select, the passthru of the load counts.
    pub(super) fn reduction(&mut self) {
        let (ty, selects) = (self.any_type(), self.dice.percent(50));
        let terms = self.load(ty.with_bits(ty.bits()), !selects);
        let reduce = self.dice.pick(&["add", "add", "xor", "or", "smax", "umax", "smin"]);
        self.accumulate(reduce, terms, selects);
    }

    /// Uses the mask as data.
    pub(super) fn read_mask(&mut self) {
        let (masks, bits) = (self.control.masks.clone(), self.ty.bits());
        let lanes = masks[0].ty.lanes();
        let lane = self.dice.pick(&[0, 1, lanes / 4, lanes / 2, lanes - 1]);
        let mask = self.dice.pick(&masks);
        self.results.push(self.frame.w.extract(&mask, &Type::I64.splat(lane.into())));
        let ones = self.each(|w, dice, part| w.resize(&masks[part], bits, dice.percent(50)));
        self.accumulate("add", ones, false);
    }

    /// Dot products and the like, into an accumulator with as many lanes as the mask.
    pub(super) fn widening_sum(&mut self) {
        let narrow = self.ty.bits();
        let wide = (narrow * self.dice.weighted(&[(4, 2), (14, 4), (1, 8)])).min(64);
        let ty = self.ty.with_bits(wide);
        let (phis, start) = self.accumulators(ty);
        let place = self.dice.weighted(&[
            (5, Mask::Chain),
            (2, Mask::Link),
            (3, Mask::Addend),
            (1, Mask::None),
        ]);
        let mut sums = phis.clone();
        for _ in 0..self.dice.weighted(&[(14, 1), (5, 2), (1, 3)]) {
            let addend = Addend::random(self.dice);
            let input = |_| {
                let bits = if self.dice.percent(5) { 8 } else { narrow };
                self.load(ty.with_bits(bits), place == Mask::None)
            };
            let inputs: Vec<_> = (0..addend.inputs()).map(input).collect();
            let mut terms = self.each(|w, dice, part| {
                let inputs: Vec<_> = inputs.iter().map(|input| input[part].clone()).collect();
                addend.write(w, dice, &inputs, wide)
            });
            if place == Mask::Addend {
                let masks = self.masks(15);
                terms = self.select(&masks, &terms, &vec![ty.zero(); terms.len()]);
            }
            let opcode = self.dice.weighted(&[(12, "add"), (3, "add nsw"), (4, "sub")]);
            let swaps = self.dice.percent(if opcode == "sub" { 6 } else { 40 });
            let next = self.each(|w, _, part| match swaps {
                true => w.binary(opcode, &terms[part], &sums[part]),
                false => w.binary(opcode, &sums[part], &terms[part]),
            });
            sums = match place == Mask::Link || self.dice.percent(6) {
                true => {
                    let masks = self.masks(30);
                    self.select(&masks, &next, &sums)
                }
                false => next,
            };
        }
        if place == Mask::Chain {
            sums = self.select(&self.control.masks.clone(), &sums, &phis);
        }
        // Near misses, in which more than the sum of the lanes is seen.
        let miss = self.dice.below(40);
        if miss == 0 {
            self.results.push(self.frame.w.extract(&sums[0], &Type::I64.splat(1)));
        }
        self.carry_out((phis, start), sums, if miss == 1 { "umax" } else { "add" });
    }

    pub(super) fn histogram(&mut self) {
        // llc 22 cannot select 64-bit buckets under narrower keys, so those are rare.
        let wide = if self.ty.bits() == 64 { 16 } else { 1 };
        let bucket = Type::int(self.dice.weighted(&[(2, 8), (3, 16), (9, 32), (wide, 64)]));
        let amount = match self.dice.percent(40) {
            true => bucket.splat(1),
            false => self.frame.invariant(self.dice, bucket),
        };
        let (keys, masks) = (self.load(self.ty, false), self.masks(25));
        let base = self.frame.pointer(self.dice);
        let buckets = self.each(|w, dice, part| {
            let mut key = keys[part].clone();
            let mut flags = dice.pick(&["inbounds", "inbounds", ""]);
            if key.ty.bits() == 64 && dice.percent(40) {
                // Keys that differ only in their top bit name one bucket, unless it is a byte.
                let top = if bucket.bits() > 8 { 1 << 63 } else { 0 };
                (key, flags) = (w.binary("and", &key, &key.ty.splat(top | 3)), "");
            } else if dice.percent(if key.ty.bits() > 16 { 70 } else { 20 }) {
                key = w.binary("and", &key, &key.ty.splat(dice.pick(&[1, 7, 63])));
            }
            let bits = dice.pick(&[8, 32, 32, 64, 64]).max(key.ty.bits());
            let key = w.resize(&key, bits, dice.percent(30));
            w.gep(flags, bucket, &base, &key)
        });
        for (buckets, mask) in buckets.iter().zip(&masks) {
            let name = "experimental.vector.histogram.add";
            self.frame.w.call_void(name, &[buckets.ty, bucket], &[buckets, &amount, mask]);
        }
    }
}

/// Where a sum has the select that keeps inactive lanes out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mask {
    Chain,
    Link,
    Addend,
    None,
}
