//! A function without loops, grown from the values that it has so far.
//!
//! Inputs are made on demand, as arguments while registers last and otherwise as loads. At the end
//! every value that nothing reads is returned or stored, so a fault anywhere can be seen.

use super::{Element, Header, Shape, Type, Value, Writer, constant, lanewise, short_count};
use crate::Dice;

pub struct Pool<'a> {
    pub w: Writer,
    pub dice: &'a mut Dice,
    pub header: Header,
    values: Vec<Value>,
    pointers: Vec<Value>,
    /// How many of the X, Z and P registers arguments have taken.
    taken: [u32; 3],
}

/// Whether a lane has the width of one of the machine's.
pub fn is_regular(ty: Type) -> bool {
    matches!(ty.bits(), 8 | 16 | 32 | 64)
}

/// The width of the integer that carries an odd one in and out of a function.
fn carrier(ty: Type) -> u32 {
    ty.bits().next_power_of_two().max(8)
}

/// Which of the X, Z and P files passes this type, and in how many registers.
fn registers(ty: Type) -> Option<(usize, u32)> {
    match ty.shape {
        Shape::Scalar if ty.element.is_float() => Some((1, 1)),
        Shape::Scalar => Some((0, ty.bits().div_ceil(64))),
        _ if !ty.lanes().is_power_of_two() => None,
        Shape::Scalable(2..=16) | Shape::Fixed(2..=16) if ty.bits() == 1 => {
            Some((if ty.shape.is_scalable() { 2 } else { 1 }, 1))
        }
        _ => is_regular(ty).then_some((1, (ty.lanes() * ty.bits()).div_ceil(128))),
    }
}

impl<'a> Pool<'a> {
    pub fn new(dice: &'a mut Dice, header: Header) -> Self {
        let (values, pointers) = (Vec::new(), Vec::new());
        Self { w: Writer::default(), dice, header, values, pointers, taken: [0; 3] }
    }

    /// Offers a value to later instructions.
    pub fn keep(&mut self, value: Value) -> Value {
        if !value.is_constant() {
            self.values.push(value.clone());
        }
        value
    }

    /// One of the values on offer that suit, most often one that nothing reads yet.
    pub fn find(&mut self, suits: impl Fn(&Writer, &Value) -> bool) -> Option<Value> {
        let unused = self.w.unused();
        let weighted: Vec<_> = (self.values.iter())
            .filter(|value| suits(&self.w, value))
            .map(|value| (if unused.contains(value) { 12 } else { 1 }, value.clone()))
            .collect();
        (!weighted.is_empty()).then(|| self.dice.weighted(&weighted))
    }

    pub fn new_pointer(&mut self) -> Value {
        let attributes = self.dice.pick(&["", "", "noalias", "noundef"]);
        self.taken[0] += 1;
        let pointer = self.w.parameter(Type::PTR, attributes);
        self.pointers.push(pointer.clone());
        pointer
    }

    /// A new pointer, or one that other accesses use.
    pub fn pointer(&mut self) -> Value {
        if self.pointers.is_empty() || (self.taken[0] < 5 && self.dice.percent(65)) {
            return self.new_pointer();
        }
        self.dice.pick(&self.pointers)
    }

    /// Where to access a `ty`: a pointer, sometimes offset in one of the machine's addressing modes.
    pub fn address(&mut self, ty: Type) -> Value {
        let base = self.pointer();
        let lane = Type::int(carrier(ty));
        let (stride, index) = match self.dice.below(12) {
            0 | 1 if ty.bits() == lane.bits() => {
                (ty, Type::I64.splat(self.dice.pick(&[1, 1, 2, 3, -1, 7, 8, -8, -9])))
            }
            2 => (lane, Type::I64.splat(self.dice.pick(&[1, 2, 4, -1, 31, 32, 256]))),
            3 => {
                let index = self.clean(Type::int(8));
                (lane, self.w.resize(&index, 64, self.dice.percent(50)))
            }
            _ => return base,
        };
        self.w.gep(self.dice.pick(&["", "inbounds"]), stride, &base, &index)
    }

    /// An argument, if registers are left for it.
    pub fn argument(&mut self, ty: Type) -> Option<Value> {
        let (file, count) = registers(ty)?;
        if self.taken[file] + count > [6, 8, 4][file] {
            return None;
        }
        self.taken[file] += count;
        let value = self.w.parameter(ty, self.dice.pick(&["", "", "noundef"]));
        Some(self.keep(value))
    }

    /// A value that owes nothing to the others.
    pub fn input(&mut self, ty: Type) -> Value {
        if self.dice.percent(if ty.is_vector() { 60 } else { 90 })
            && let Some(argument) = self.argument(ty)
        {
            return argument;
        }
        let value = if ty.bits() == carrier(ty) {
            let address = self.address(ty);
            self.w.load(ty, &address)
        } else {
            let wide = self.input(ty.with_bits(carrier(ty)));
            self.w.resize(&wide, ty.bits(), false)
        };
        self.keep(value)
    }

    /// A value that is no constant: an earlier one other than `but`, converted if need be, or an input.
    pub fn other(&mut self, ty: Type, but: &Value) -> Value {
        if self.dice.percent(65)
            && let Some(value) = self.find(|_, value| value.ty == ty && value != but)
        {
            return value;
        }
        if self.dice.percent(35)
            && let Some(value) = self.find(|_, value| value.ty.shape == ty.shape && value != but)
        {
            return lanewise::convert(&mut self.w, self.dice, &value, ty.element);
        }
        if ty.is_vector() && self.dice.percent(12) {
            let scalar = self.other(ty.element.scalar(), but);
            return self.w.splat(&scalar, ty);
        }
        self.input(ty)
    }

    /// A second operand for `first`, which may be a constant.
    pub fn partner(&mut self, first: &Value) -> Value {
        match self.dice.below(30) {
            0 => first.clone(),
            1..=9 => constant(self.dice, first.ty),
            _ => self.other(first.ty, first),
        }
    }

    /// A value that is poison only if an input is.
    pub fn clean(&mut self, ty: Type) -> Value {
        let found = self.find(|w, value| value.ty == ty && !w.is_tainted(value));
        found.filter(|_| self.dice.percent(70)).unwrap_or_else(|| self.input(ty))
    }

    /// A clean value of `i1`s.
    pub fn mask(&mut self, shape: Shape) -> Value {
        let ty = shape.of(Element::Int(1));
        let mask = match self.dice.below(12) {
            0..=2 => return self.clean(ty),
            3 if matches!(shape, Shape::Fixed(_)) => {
                let sure = self.dice.within(0..=ty.lanes() - 1);
                return ty.list(
                    (0..ty.lanes()).map(|at| (at == sure || self.dice.percent(50)).to_string()),
                );
            }
            4 | 5 if ty.is_vector() && ty.lanes().is_power_of_two() => self.lane_mask(ty),
            6 => {
                let (a, b) = (self.mask(shape), self.clean(ty));
                match self.dice.below(6) {
                    0 => self.w.select(&a, &b, &ty.zero()),
                    1 => self.w.select(&a, &ty.splat(1), &b),
                    _ => self.w.binary(self.dice.pick(&["and", "or", "xor"]), &a, &b),
                }
            }
            7 => {
                let a = self.mask(shape);
                self.w.binary("xor", &a, &ty.splat(1))
            }
            _ => {
                let found = self.find(|w, a| a.ty.shape == shape && a.ty != ty && !w.is_tainted(a));
                let bits = (128 / shape.lanes().next_power_of_two()).clamp(8, 64);
                let a = found.unwrap_or_else(|| self.input(ty.with_bits(bits)));
                let b = match self.dice.below(4) {
                    0 => a.ty.zero(),
                    1 => constant(self.dice, a.ty),
                    _ => self
                        .find(|w, b| b.ty == a.ty && *b != a && !w.is_tainted(b))
                        .unwrap_or_else(|| self.input(a.ty)),
                };
                lanewise::compare(&mut self.w, self.dice, &a, &b)
            }
        };
        self.keep(mask)
    }

    fn lane_mask(&mut self, ty: Type) -> Value {
        let index = Type::int(self.dice.pick(&[64, 64, 64, 32, 32, 16, 8]));
        let [base, bound] = [(); 2].map(|()| match self.dice.below(5) {
            0 => index.splat(self.dice.within(0..=2 * ty.lanes()).into()),
            1 => constant(self.dice, index),
            _ => self.clean(index),
        });
        let base = if base == bound { index.zero() } else { base };
        let [base, bound] = match self.dice.percent(30) {
            true => short_count(self.dice, index, ty.lanes()),
            false => [base, bound],
        };
        self.w.call("get.active.lane.mask", &[ty, index], ty, &[&base, &bound])
    }

    /// A lane of `ty` that exists at every vscale, as a constant or computed.
    pub fn lane_index(&mut self, ty: Type, variable: bool) -> Value {
        let index = Type::int(self.dice.pick(&[64, 64, 32]));
        if !variable {
            return index.splat(self.dice.below(ty.lanes() as usize) as i128);
        }
        let any = self.clean(index);
        self.w.binary("and", &any, &index.splat((1 << ty.lanes().ilog2()) - 1))
    }

    /// The value in a form that memory holds byte for byte.
    pub fn storable(&mut self, value: &Value) -> Value {
        self.w.resize(value, carrier(value.ty), self.dice.percent(50))
    }

    /// Stores a value where nothing else does.
    pub fn output(&mut self, value: &Value) {
        let (value, pointer) = (self.storable(value), self.new_pointer());
        self.w.store(&value, &pointer);
    }

    /// The whole file.
    pub fn finish(mut self) -> String {
        let mut unused = self.w.unused();
        let mut result = unused.pop_if(|last| {
            registers(last.ty).is_some_and(|(_, count)| count <= 4) && self.dice.percent(70)
        });
        for value in unused {
            match &result {
                // Past the argument registers, pointers are spared.
                Some(sum)
                    if self.taken[0] >= 8 && sum.ty == value.ty && sum.ty.element.is_int() =>
                {
                    result = Some(self.w.binary("xor", sum, &value));
                }
                _ => self.output(&value),
            }
        }
        self.w.finish(&self.header, result.as_ref())
    }
}
