//! What a widening sum adds in one step, in scalars or in vectors.

use crate::Dice;
use crate::shared::{Type, Value, Writer, edge_integer};

/// A way to make a wide integer from one or two narrow ones.
pub(crate) struct Addend {
    form: Form,
    signed: [bool; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Extended,
    Scaled,
    Square,
    Binary(&'static str),
    /// A product at twice the input's width, which is extended again, perhaps in the wrong way.
    NarrowProduct,
    AbsoluteDifference,
}

impl Addend {
    pub fn random(dice: &mut Dice) -> Self {
        let other = dice.pick(&["add", "sub", "and", "xor"]);
        let form = dice.weighted(&[
            (20, Form::Extended),
            (10, Form::Scaled),
            (6, Form::Square),
            (38, Form::Binary("mul")),
            (8, Form::Binary(other)),
            (10, Form::NarrowProduct),
            (8, Form::AbsoluteDifference),
        ]);
        let signed = dice.percent(50);
        Self { form, signed: [signed, signed != dice.percent(20)] }
    }

    pub fn inputs(&self) -> usize {
        if matches!(self.form, Form::Extended | Form::Scaled | Form::Square) { 1 } else { 2 }
    }

    pub fn write(&self, w: &mut Writer, dice: &mut Dice, inputs: &[Value], bits: u32) -> Value {
        let narrow = inputs.iter().map(|input| input.ty.bits()).fold(0, u32::max);
        let width = match self.form {
            Form::NarrowProduct | Form::AbsoluteDifference => bits.min(2 * narrow),
            _ => bits,
        };
        let wide: Vec<_> = inputs
            .iter()
            .zip(self.signed)
            .map(|(it, signed)| w.resize(it, width, signed))
            .collect();
        let a = &wide[0];
        let value = match self.form {
            Form::Extended => a.clone(),
            // Some factors are just too wide for the input's type.
            Form::Scaled => w.binary("mul", a, &a.ty.splat(edge_integer(dice, narrow))),
            Form::Square => w.binary("mul", a, a),
            Form::Binary(opcode) => w.binary(opcode, a, &wide[1]),
            Form::NarrowProduct => w.binary("mul", a, &wide[1]),
            Form::AbsoluteDifference => {
                let difference = w.binary("sub", a, &wide[1]);
                w.intrinsic("abs", &[&difference, &Type::I1.splat(0)])
            }
        };
        w.resize(&value, bits, self.signed[0] != dice.percent(25))
    }
}
