//! The text of a lifted function: a loop that calls the scalar one for each active lane.
//!
//! The lanes of the result start as poison, which leaves the inactive ones to the target.

use std::collections::BTreeSet;

use svesim_ir::print::{Name, attributes, calling_conv};
use svesim_ir::{Attribute, Module, Type, Value, mangle};

use super::shape::{Carrier, Passing, Shape, Step, leaves};
use crate::libc;

struct Writer<'a> {
    module: &'a Module,
    shape: &'a Shape<'a>,
    /// The types and intrinsics that the module lacks.
    needs: BTreeSet<String>,
    body: String,
    values: usize,
}

impl Writer<'_> {
    fn line(&mut self, text: impl AsRef<str>) {
        self.body += &format!("  {}\n", text.as_ref());
    }

    fn label(&mut self, name: &str) {
        self.body += &format!("lift.{name}:\n");
    }

    fn value(&mut self, text: String) -> String {
        self.values += 1;
        let name = format!("%lift.{}", self.values);
        self.line(format!("{name} = {text}"));
        name
    }

    fn intrinsic(&mut self, result: &Type, name: &str, argument: Option<(&Type, &str)>) -> String {
        let callee = format!("{result} @{name}");
        let (ty, value) = argument.map_or((String::new(), ""), |it| (it.0.to_string(), it.1));
        if self.module.function(name).is_none() {
            self.needs.insert(format!("declare {callee}({ty})\n"));
        }
        format!("call {callee}({})", format!("{ty} {value}").trim())
    }

    fn assume(&mut self, condition: &str) {
        let call = self.intrinsic(&Type::Void, "llvm.assume", Some((&Type::I1, condition)));
        self.line(call);
    }

    fn name_types(&mut self, ty: &Type) {
        let Type::Struct(body) = ty else { return };
        let is_new = |name: &String| self.module.named_types.iter().all(|it| it.0 != *name);
        if body.name.as_ref().is_some_and(is_new) {
            self.needs.insert(format!("{ty} = type {body}\n"));
        }
        body.fields.iter().for_each(|it| self.name_types(it));
    }

    /// The variant's parameter with this index.
    fn param(&self, at: usize) -> (&Type, String) {
        let header = &self.shape.header;
        (&header.params[at].ty, header.display_value(&Value::Param(at as u32)).to_string())
    }

    /// The index of the variant's parameter for one of the scalar's.
    fn place(&self, at: usize) -> usize {
        at + usize::from(self.shape.mask.as_ref().is_some_and(|it| it.0 <= at))
    }

    /// The index of this lane within its part, and for each part but the first whether it is that.
    fn position(&mut self, carrier: &Carrier) -> (String, Vec<String>) {
        let (stride, each) = (self.shape.stride(carrier), carrier.part_lanes());
        match carrier.0.len() {
            1 if stride == 1 => ("%lift.lane".into(), Vec::new()),
            1 => (self.value(format!("mul i64 %lift.lane, {stride}")), Vec::new()),
            parts => {
                let part = self.value(format!("udiv i64 %lift.lane, {each}"));
                let tests = (0..parts).map(|at| self.value(format!("icmp eq i64 {part}, {at}")));
                let tests = tests.collect();
                (self.value(format!("urem i64 %lift.lane, {each}")), tests)
            }
        }
    }

    fn member(&mut self, (ty, whole): (&Type, &str), path: &str) -> String {
        if path.is_empty() {
            whole.to_owned()
        } else {
            self.value(format!("extractvalue {ty} {whole}{path}"))
        }
    }

    /// This lane of the variant's parameter `at`.
    fn extract(&mut self, at: usize, carrier: &Carrier) -> String {
        let ((index, tests), part) = (self.position(carrier), carrier.part());
        let (ty, name) = (self.shape.header.params[at].ty.clone(), self.param(at).1);
        let mut vector = self.member((&ty, &name), &carrier.0[0].path);
        for (leaf, test) in carrier.0.iter().zip(tests).skip(1) {
            let other = self.member((&ty, &name), &leaf.path);
            vector = self.value(format!("select i1 {test}, {part} {other}, {part} {vector}"));
        }
        self.value(format!("extractelement {part} {vector}, i64 {index}"))
    }

    /// The ABI sets only the lowest bit of a lane of a predicate.
    fn assume_predicate(&mut self, at: usize, carrier: &Carrier) {
        let (stride, ty, name) = (self.shape.stride(carrier), carrier.part(), self.param(at).1);
        if stride > 1 {
            let bytes = ty.with_scalar(Type::I8);
            let call = self.intrinsic(&bytes, &mangle("stepvector", &[&bytes]), None);
            let steps = self.value(call);
            let within = self.value(format!("and {bytes} {steps}, splat (i8 {})", stride - 1));
            let upper = self.value(format!("icmp ne {bytes} {within}, zeroinitializer"));
            let stray = self.value(format!("and {ty} {name}, {upper}"));
            let reduce = mangle("vector.reduce.or", &[ty]);
            let call = self.intrinsic(&Type::I1, &reduce, Some((ty, &stray)));
            let any = self.value(call);
            let none = self.value(format!("xor i1 {any}, true"));
            self.assume(&none);
        }
    }

    fn is_active(&mut self, at: usize, carrier: &Carrier) -> String {
        let (lane, ty) = (self.extract(at, carrier), carrier.part().scalar());
        if *ty == Type::I1 {
            return lane;
        }
        let next = self.value(format!("add {ty} {lane}, 1"));
        let is_whole = self.value(format!("icmp ult {ty} {next}, 2"));
        self.assume(&is_whole);
        self.value(format!("icmp ne {ty} {lane}, 0"))
    }

    fn converted(&mut self, value: String, from: &Type, to: &Type) -> String {
        match from.scalar_bits().cmp(&to.scalar_bits()) {
            std::cmp::Ordering::Less => self.value(format!("sext {from} {value} to {to}")),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.value(format!("trunc {from} {value} to {to}")),
        }
    }

    /// What this lane passes for the scalar's parameter `at`.
    fn argument(&mut self, at: usize) -> String {
        let (shape, place) = (self.shape, self.place(at));
        let step = match &shape.params[at] {
            Passing::Vector(carrier) => return self.extract(place, carrier),
            Passing::Uniform => return self.param(place).1,
            Passing::Returned(_) => return format!("%lift.out{at}"),
            Passing::Linear(Step::Constant(step)) => step.to_string(),
            Passing::Linear(Step::Scaled(scale, by)) => {
                let name = self.param(self.place(*by)).1;
                let wide = self.converted(name, &shape.scalar.params[*by].ty, &Type::I64);
                self.value(format!("mul i64 {wide}, {scale}"))
            }
        };
        let (ty, start) = (&shape.scalar.params[at].ty, self.param(place).1);
        let offset = self.value(format!("mul i64 %lift.lane, {step}"));
        if ty.is_ptr() {
            return self.value(format!("getelementptr i8, {ty} {start}, i64 {offset}"));
        }
        let offset = self.converted(offset, &Type::I64, ty);
        self.value(format!("add {ty} {start}, {offset}"))
    }

    /// Calls the scalar function, and gives its outputs.
    fn call(&mut self) -> Vec<String> {
        let Shape { scalar, params, .. } = self.shape;
        let arguments = scalar.params.iter().enumerate().map(|(at, param)| {
            let extension = ["zeroext", "signext"].into_iter().find(|it| param.attributes.has(it));
            let extension = extension.map_or(String::new(), |it| format!("{it} "));
            format!("{} {extension}{}", param.ty, self.argument(at))
        });
        let (arguments, ty) = (Vec::from_iter(arguments).join(", "), &scalar.return_type);
        let convention = calling_conv(&scalar.calling_conv);
        let call = format!("call{convention} {ty} @{}({arguments})", Name(&scalar.name));
        let mut outputs = Vec::new();
        if *ty == Type::Void {
            self.line(call);
        } else {
            let result = self.value(call);
            outputs.extend(leaves(ty).iter().map(|it| self.member((ty, &result), &it.path)));
        }
        for (at, passing) in params.iter().enumerate() {
            if let Passing::Returned(ty) = passing {
                outputs.push(self.value(format!("load {ty}, ptr %lift.out{at}")));
            }
        }
        outputs
    }

    /// Puts this lane's outputs in the vectors of the result, and gives those.
    fn insert(&mut self, outputs: &[String]) -> Vec<String> {
        let mut vectors = Vec::new();
        for (carrier, output) in self.shape.results.iter().zip(outputs) {
            let ((index, tests), part) = (self.position(carrier), carrier.part());
            for at in 0..carrier.0.len() {
                let (old, element) = (format!("{part} %lift.old{}", vectors.len()), part.scalar());
                let new =
                    self.value(format!("insertelement {old}, {element} {output}, i64 {index}"));
                vectors.push(match tests.get(at) {
                    Some(test) => self.value(format!("select i1 {test}, {part} {new}, {old}")),
                    None => new,
                });
            }
        }
        vectors
    }

    /// Gives the number of lanes.
    fn entry(&mut self) -> String {
        let shape = self.shape;
        self.label("entry");
        for (at, passing) in shape.params.iter().enumerate() {
            if let Passing::Returned(ty) = passing {
                self.line(format!("%lift.out{at} = alloca {ty}"));
            }
        }
        shape.mask.iter().for_each(|(at, carrier)| self.assume_predicate(*at, carrier));
        if !shape.is_scalable {
            return shape.lanes.to_string();
        }
        let call = self.intrinsic(&Type::I64, "llvm.vscale.i64", None);
        let vscale = self.value(call);
        self.value(format!("mul i64 {vscale}, {}", shape.lanes))
    }

    fn blocks(&mut self) {
        let (shape, lanes) = (self.shape, self.entry());
        let (ty, parts) = (&shape.header.return_type, leaves(&shape.header.return_type));
        self.line("br label %lift.test");

        self.label("test");
        self.line("%lift.lane = phi i64 [ 0, %lift.entry ], [ %lift.later, %lift.next ]");
        for (at, part) in parts.iter().enumerate() {
            let from = format!("[ poison, %lift.entry ], [ %lift.new{at}, %lift.next ]");
            self.line(format!("%lift.old{at} = phi {} {from}", part.ty));
        }
        match shape.mask.as_ref().map(|(at, carrier)| self.is_active(*at, carrier)) {
            Some(is_active) => {
                self.line(format!("br i1 {is_active}, label %lift.call, label %lift.next"))
            }
            None => self.line("br label %lift.call"),
        }

        self.label("call");
        let outputs = self.call();
        let vectors = self.insert(&outputs);
        self.line("br label %lift.next");

        self.label("next");
        for (at, (part, vector)) in parts.iter().zip(vectors).enumerate() {
            let kept = shape
                .mask
                .as_ref()
                .map_or(String::new(), |_| format!(", [ %lift.old{at}, %lift.test ]"));
            self.line(format!("%lift.new{at} = phi {} [ {vector}, %lift.call ]{kept}", part.ty));
        }
        self.line("%lift.later = add i64 %lift.lane, 1");
        let more = self.value(format!("icmp ult i64 %lift.later, {lanes}"));
        self.line(format!("br i1 {more}, label %lift.test, label %lift.done"));

        self.label("done");
        let mut result = if *ty == Type::Void { "" } else { "poison" }.to_owned();
        for (at, part) in parts.iter().enumerate() {
            result = match &*part.path {
                "" => format!("%lift.new{at}"),
                path => self
                    .value(format!("insertvalue {ty} {result}, {} %lift.new{at}{path}", part.ty)),
            };
        }
        self.line(format!("ret {ty} {result}").trim_end());
    }
}

pub(super) fn function(module: &Module, shape: &Shape, name: &str) -> String {
    let Shape { scalar, header, .. } = shape;
    let mut writer =
        Writer { module, shape, needs: BTreeSet::new(), body: String::new(), values: 0 };
    header
        .params
        .iter()
        .map(|it| &it.ty)
        .chain([&header.return_type])
        .for_each(|it| writer.name_types(it));
    writer.blocks();
    let params = header.params.iter().enumerate().map(|(at, param)| {
        format!("{}{} {}", param.ty, attributes(&param.attributes), writer.param(at).1)
    });
    let mut own = header.attributes.clone();
    own.own.push(Attribute::Flag("mustprogress".into()));
    // How its arguments are to be drawn is said of the scalar's alone.
    own.own.extend(
        scalar
            .attributes
            .has(libc::ATTRIBUTE)
            .then(|| Attribute::String { key: libc::ATTRIBUTE.into(), value: String::new() }),
    );
    own.own
        .extend(scalar.attributes.iter().filter(|it| it.name() == libc::FIXED_ATTRIBUTE).cloned());
    format!(
        "{}\n; @{} on each active lane.\ndefine{} {} @{}({}){} {{\n{}}}\n",
        String::from_iter(writer.needs.iter().cloned()),
        Name(&scalar.name),
        calling_conv(&header.calling_conv),
        header.return_type,
        Name(name),
        Vec::from_iter(params).join(", "),
        attributes(&own),
        writer.body
    )
}
