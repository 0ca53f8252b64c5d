//! Generic MIR for the `extract` pass: the chains of the kind `extracts`, with GlobalISel's build
//! vectors, splats and copies.
//!
//! Inputs are X0 to X3, Q0, Z1 and memory at X4. Extracted lanes are mixed into X0, and other uses
//! of a vector are stores at X5.

use crate::Dice;
use crate::shared::{Element, Shape, Type, Value, edge_integer};

/// As a low-level type.
fn llt(ty: Type) -> String {
    let bits = ty.bits();
    match ty.shape {
        Shape::Scalar if ty.element == Element::Ptr => "p0".into(),
        Shape::Scalar => format!("s{bits}"),
        Shape::Fixed(lanes) => format!("<{lanes} x s{bits}>"),
        Shape::Scalable(lanes) => format!("<vscale x {lanes} x s{bits}>"),
    }
}

struct Body<'a> {
    dice: &'a mut Dice,
    lines: Vec<String>,
    scalars: Vec<Value>,
    results: Vec<Value>,
    stores: i128,
}

pub fn make(dice: &mut Dice) -> String {
    let bits = dice.pick(&[8, 16, 32, 32, 64, 64]);
    let shape = match dice.below(5) {
        0 => Shape::Scalable(128 / bits),
        _ => Shape::Fixed(dice.pick(&[2, 2, 3, 4, 4, 8]).min(256 / bits)),
    };
    let mut b =
        Body { dice, lines: Vec::new(), scalars: Vec::new(), results: Vec::new(), stores: 0 };
    let mut vector = b.start(shape.of(Element::Int(bits)));
    for _ in 0..b.dice.within(0..=4) {
        if b.dice.percent(12) {
            b.side_use(&vector);
        }
        vector = b.link(&vector);
    }
    for _ in 0..b.dice.pick(&[1, 1, 1, 2]) {
        b.extract(&vector);
    }
    b.finish()
}

impl Body<'_> {
    fn emit(&mut self, ty: Type, text: String) -> Value {
        let value = ty.value(format!("%v{}", self.lines.len()));
        self.lines.push(format!("{}:_({}) = {text}", value.text, llt(ty)));
        value
    }

    fn op(&mut self, ty: Type, opcode: &str, operands: &[&Value]) -> Value {
        let names: Vec<_> = operands.iter().map(|operand| operand.text.as_str()).collect();
        self.emit(ty, format!("{opcode} {}", names.join(", ")))
    }

    fn constant(&mut self, ty: Type, number: i128) -> Value {
        self.emit(ty, format!("G_CONSTANT {}", ty.splat(number)))
    }

    fn resize(&mut self, value: &Value, bits: u32) -> Value {
        let opcode = match value.ty.bits() {
            from if from == bits => return value.clone(),
            from if from > bits => "G_TRUNC",
            _ => self.dice.pick(&["G_ZEXT", "G_SEXT"]),
        };
        self.op(value.ty.with_bits(bits), opcode, &[value])
    }

    fn scalar(&mut self, bits: u32) -> Value {
        if self.dice.percent(15) {
            let number = edge_integer(self.dice, bits);
            return self.constant(Type::int(bits), number);
        }
        if self.scalars.len() < 4 && (self.scalars.is_empty() || self.dice.percent(80)) {
            let argument = self.emit(Type::I64, format!("COPY $x{}", self.scalars.len()));
            self.scalars.push(argument.clone());
            return self.resize(&argument, bits);
        }
        let earlier = self.dice.pick(&self.scalars);
        self.resize(&earlier, bits)
    }

    fn address(&mut self, register: &str, offset: i128) -> Value {
        let base = self.emit(Type::PTR, format!("COPY ${register}"));
        if offset == 0 {
            return base;
        }
        let offset = self.constant(Type::I64, offset);
        self.op(Type::PTR, "G_PTR_ADD", &[&base, &offset])
    }

    fn input(&mut self, ty: Type) -> Value {
        if ty.lanes() * ty.bits() == 128 && self.lines.is_empty() {
            return self
                .emit(ty, format!("COPY ${}", if ty.shape.is_scalable() { "z1" } else { "q0" }));
        }
        let offset = self.dice.pick(&[0, 0, 64]);
        let address = self.address("x4", offset);
        self.emit(ty, format!("G_LOAD {}(p0) :: (load ({}), align 1)", address.text, llt(ty)))
    }

    fn start(&mut self, ty: Type) -> Value {
        let wider = self.dice.percent(30) && ty.bits() < 64;
        let bits = if wider { 2 * ty.bits() } else { ty.bits() };
        match ty.shape {
            Shape::Scalable(_) if self.dice.percent(50) => {
                let lane = self.scalar(bits);
                self.op(ty, "G_SPLAT_VECTOR", &[&lane])
            }
            Shape::Fixed(count) if self.dice.percent(if count > 4 { 25 } else { 70 }) => {
                let mut lanes = vec![self.scalar(bits); count as usize];
                if self.dice.percent(80) {
                    lanes[1..].fill_with(|| self.scalar(bits));
                }
                let opcode = if wider { "G_BUILD_VECTOR_TRUNC" } else { "G_BUILD_VECTOR" };
                self.op(ty, opcode, &lanes.iter().collect::<Vec<_>>())
            }
            _ => self.input(ty),
        }
    }

    /// In range.
    fn index(&mut self, ty: Type) -> Value {
        let lane = self.dice.within(0..=ty.lanes() - 1).into();
        match self.dice.below(12) {
            0 | 1 => {
                let (any, low) = (self.scalar(64), (1 << ty.lanes().ilog2()) - 1);
                let low = self.constant(Type::I64, low);
                self.op(Type::I64, "G_AND", &[&any, &low])
            }
            2 => {
                let large = self.constant(Type::I32, 256 + lane);
                let byte = self.resize(&large, 8);
                self.resize(&byte, 64)
            }
            3 => {
                let index = self.constant(Type::I64, lane);
                self.op(Type::I64, "COPY", &[&index])
            }
            _ => self.constant(Type::I64, lane),
        }
    }

    fn shuffle(&mut self, a: &Value, b: &Value, mask: &[String]) -> Value {
        let text =
            format!("G_SHUFFLE_VECTOR {}, {}, shufflemask({})", a.text, b.text, mask.join(", "));
        self.emit(a.ty.with_lanes(mask.len() as u32), text)
    }

    fn link(&mut self, vector: &Value) -> Value {
        let ty = vector.ty;
        match (self.dice.below(14), ty.shape) {
            (0..=2, _) => self.op(ty, "G_FREEZE", &[vector]),
            (3 | 4, _) => self.op(ty, "COPY", &[vector]),
            (5 | 6, _) if ty.bits() > 8 => self.resize(vector, ty.bits() / 2),
            (7, _) => {
                let (other, opcode) =
                    (self.input(ty), self.dice.pick(&["G_ADD", "G_SUB", "G_XOR"]));
                self.op(ty, opcode, &[vector, &other])
            }
            (8..=10, Shape::Fixed(lanes)) => {
                let other = self.start(ty);
                let length = self.dice.pick(&[lanes, lanes, 2, 4]);
                let mask: Vec<_> =
                    (0..length).map(|_| self.dice.within(0..=2 * lanes - 1).to_string()).collect();
                self.shuffle(vector, &other, &mask)
            }
            _ => {
                let (lane, at) = (self.scalar(ty.bits()), self.index(ty));
                let inserted = self.op(ty, "G_INSERT_VECTOR_ELT", &[vector, &lane, &at]);
                if self.dice.percent(15) {
                    let lane = self.lane(&inserted, &at);
                    self.results.push(lane);
                }
                inserted
            }
        }
    }

    fn side_use(&mut self, vector: &Value) {
        if self.dice.percent(40) {
            return self.extract(vector);
        }
        let address = self.address("x5", 256 * self.stores);
        self.stores += 1;
        let (name, ty) = (&vector.text, llt(vector.ty));
        self.lines
            .push(format!("G_STORE {name}({ty}), {}(p0) :: (store ({ty}), align 1)", address.text));
    }

    fn lane(&mut self, vector: &Value, at: &Value) -> Value {
        self.op(vector.ty.element.scalar(), "G_EXTRACT_VECTOR_ELT", &[vector, at])
    }

    fn extract(&mut self, vector: &Value) {
        let (ty, at) = (vector.ty, self.index(vector.ty));
        let mut lane = self.lane(vector, &at);
        let doubtful = match (self.dice.below(14), ty.shape) {
            (0, _) => {
                let past = self.dice.pick(&[ty.lanes().into(), -1, 1 << 32]);
                Some((vector.clone(), self.constant(Type::I64, past)))
            }
            (1, Shape::Fixed(lanes)) => {
                let nothing = self.emit(ty, "G_IMPLICIT_DEF".into());
                let hole = self.dice.pick(&["undef".into(), lanes.to_string()]);
                let holed = self.shuffle(vector, &nothing, &[hole, "1".into()]);
                let at = self.index(holed.ty);
                Some((holed, at))
            }
            _ => None,
        };
        // A lane that may be undefined is chosen on some inputs only.
        if let Some((vector, at)) = doubtful {
            let (other, any) = (self.lane(&vector, &at), self.emit(Type::I64, "COPY $x3".into()));
            let condition = self.resize(&any, 1);
            lane = self.op(lane.ty, "G_SELECT", &[&condition, &other, &lane]);
        }
        self.results.push(lane);
    }

    fn finish(mut self) -> String {
        let results = std::mem::take(&mut self.results);
        let mut total = self.resize(&results[0], 64);
        for result in &results[1..] {
            let wide = self.resize(result, 64);
            total = self.op(Type::I64, "G_ADD", &[&total, &wide]);
        }
        format!(
            "--- |\n  target triple = \"aarch64-unknown-linux-gnu\"\n  \
             define void @f() \"target-features\"=\"+sve2\" {{\n    ret void\n  }}\n...\n\
             ---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    \
             liveins: $x0, $x1, $x2, $x3, $x4, $x5, $q0, $z1\n    {}\n    \
             $x0 = COPY {}\n    RET_ReallyLR implicit $x0\n...\n",
            self.lines.join("\n    "),
            total.text,
        )
    }
}
