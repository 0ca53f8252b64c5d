//! The blocks around a loop, scalar or vector.
//!
//! ```text
//! entry -> loop ... latch -> after -> exit
//!     `-> if a guard fails -----------^
//! ```

use crate::Dice;
use crate::shared::{Header, Type, Value, Writer, constant};

pub(crate) struct Frame {
    pub w: Writer,
    /// The rest of the loop's metadata, if it has any.
    pub hints: Option<String>,
    /// The phis of the header, with what each starts as and gets from the latch. They are written
    /// last, so that any statement can add one.
    phis: Vec<[Value; 3]>,
    is_guarded: bool,
    /// How many pointers in a hundred are `noalias`.
    apart: u32,
}

impl Frame {
    pub fn new(dice: &mut Dice) -> Self {
        let mut w = Writer::default();
        w.label("entry");
        let apart = dice.weighted(&[(6, 100), (2, 50), (2, 0)]);
        Self { w, hints: None, phis: Vec::new(), is_guarded: false, apart }
    }

    pub fn pointer(&mut self, dice: &mut Dice) -> Value {
        self.w.parameter(Type::PTR, if dice.percent(self.apart) { "noalias" } else { "" })
    }

    pub fn private_pointer(&mut self) -> Value {
        self.w.parameter(Type::PTR, "noalias")
    }

    /// A scalar parameter or constant.
    pub fn invariant(&mut self, dice: &mut Dice, ty: Type) -> Value {
        match dice.below(10) {
            0 => self.w.parameter(ty, ""),
            1..=3 => self.w.parameter(ty, "noundef"),
            _ => constant(dice, ty),
        }
    }

    pub fn enter(&mut self, guard: Option<Value>) {
        self.is_guarded = guard.is_some();
        self.w.line(match guard {
            Some(guard) => format!("br {guard}, label %loop, label %exit"),
            None => "br label %loop".into(),
        });
        self.w.label("loop");
    }

    /// Makes a name from [`Writer::fresh`] a phi of the header.
    pub fn carry(&mut self, phi: &Value, start: &Value, next: &Value) {
        self.phis.push([phi, start, next].map(Value::clone));
    }

    pub fn carries_float(&self) -> bool {
        self.phis.iter().any(|[phi, ..]| phi.ty.element.is_float())
    }

    /// Ends the latch. The loop goes on while `condition` is `when`.
    pub fn repeat(&mut self, condition: &Value, when: bool) {
        let (if_true, if_false) = if when { ("loop", "after") } else { ("after", "loop") };
        let metadata = if self.hints.is_some() { ", !llvm.loop !0" } else { "" };
        self.w.line(format!("br {condition}, label %{if_true}, label %{if_false}{metadata}"));
        self.w.label("after");
    }

    /// Sometimes passes values of the loop through phis, as LCSSA form does.
    pub fn close(&mut self, dice: &mut Dice, latch: &str, values: &mut [Value]) {
        if dice.percent(35) {
            for value in values {
                let phi = format!("phi {} [ {}, %{latch} ]", value.ty, value.text);
                *value = self.w.emit(value.ty, phi);
            }
        }
    }

    /// Returns the first result and stores the others.
    pub fn finish(mut self, header: &Header, latch: &str, results: &[Value]) -> String {
        for result in results.iter().skip(1) {
            let out = self.private_pointer();
            self.w.store(result, &out);
        }
        let mut result = results.first().cloned();
        if self.is_guarded {
            self.w.line("br label %exit");
            self.w.label("exit");
            result = result.map(|Value { ty, text }| {
                let skipped = ty.zero().text;
                self.w.emit(ty, format!("phi {ty} [ {skipped}, %entry ], [ {text}, %after ]"))
            });
        }
        let mut top = String::from("\nloop:\n");
        for [Value { ty, text }, start, next] in &self.phis {
            let (start, next) = (&start.text, &next.text);
            top += &format!("  {text} = phi {ty} [ {start}, %entry ], [ {next}, %{latch} ]\n");
        }
        let metadata = self.hints.map(|hints| format!("\n!0 = distinct !{{!0{hints}}}\n"));
        self.w.finish(header, result.as_ref()).replacen("\nloop:\n", &top, 1)
            + &metadata.unwrap_or_default()
    }
}
