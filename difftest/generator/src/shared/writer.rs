//! Writes the function `f`, a line at a time.
//!
//! The writer follows which values may be poison, so that a generator can keep them from where
//! poison is undefined behaviour, and which are still unused, so that none is computed in vain.

use std::collections::BTreeSet;

use super::header::PREAMBLE;
use super::{Element, Header, Type, Value};

#[derive(Default)]
pub struct Writer {
    parameters: Vec<String>,
    lines: Vec<String>,
    declarations: BTreeSet<String>,
    names: u32,
    used: BTreeSet<String>,
    tainted: BTreeSet<String>,
    results: Vec<Value>,
}

/// The names and keywords in a line.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', ',', '(', ')', '[', ']', '<', '>'])
}

fn joined(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Writer {
    /// A name that nothing else has, to be defined later by [`Self::define`].
    pub fn fresh(&mut self, ty: Type) -> Value {
        self.names += 1;
        ty.value(format!("%v{}", self.names))
    }

    /// `attributes` may be empty.
    pub fn parameter(&mut self, ty: Type, attributes: &str) -> Value {
        let letter = if ty == Type::PTR { 'p' } else { 'a' };
        let value = ty.value(format!("%{letter}{}", self.parameters.len()));
        let gap = if attributes.is_empty() { "" } else { " " };
        self.parameters.push(format!("{ty}{gap}{attributes} {}", value.text));
        value
    }

    pub fn label(&mut self, name: &str) {
        self.lines.push(format!("{name}:"));
    }

    /// An instruction that has no result.
    pub fn line(&mut self, text: impl AsRef<str>) {
        let text = text.as_ref();
        self.used.extend(words(text).filter(|word| word.starts_with('%')).map(String::from));
        self.lines.push(format!("  {text}"));
    }

    /// Gives a name from [`Self::fresh`] its instruction.
    pub fn define(&mut self, value: &Value, text: impl AsRef<str>) {
        self.assign(&value.text, text.as_ref());
        self.results.push(value.clone());
    }

    fn assign(&mut self, name: &str, text: &str) {
        const FLAGS: [&str; 6] = ["nuw", "nsw", "exact", "disjoint", "nneg", "samesign"];
        if words(text).any(|word| FLAGS.contains(&word) || self.tainted.contains(word)) {
            self.tainted.insert(name.into());
        }
        self.line(text);
        self.lines.pop();
        self.lines.push(format!("  {name} = {text}"));
    }

    pub fn emit(&mut self, ty: Type, text: impl AsRef<str>) -> Value {
        let value = self.fresh(ty);
        self.define(&value, text);
        value
    }

    /// Notes that a value may be poison or open for a reason other than its flags and operands.
    pub fn taint(&mut self, value: Value) -> Value {
        self.tainted.insert(value.text.clone());
        value
    }

    pub fn is_tainted(&self, value: &Value) -> bool {
        self.tainted.contains(&value.text)
    }

    /// The results that no instruction has read yet, oldest first.
    pub fn unused(&self) -> Vec<Value> {
        self.results.iter().filter(|value| !self.used.contains(&value.text)).cloned().collect()
    }

    /// Lines so far.
    pub fn size(&self) -> usize {
        self.lines.len()
    }

    /// `opcode` includes any flags.
    pub fn binary(&mut self, opcode: &str, a: &Value, b: &Value) -> Value {
        self.emit(a.ty, format!("{opcode} {a}, {}", b.text))
    }

    /// `icmp` or `fcmp`, as the type needs.
    pub fn compare(&mut self, predicate: &str, a: &Value, b: &Value) -> Value {
        let opcode = if a.ty.element.is_float() { "fcmp" } else { "icmp" };
        self.emit(a.ty.mask(), format!("{opcode} {predicate} {a}, {}", b.text))
    }

    pub fn select(&mut self, condition: &Value, a: &Value, b: &Value) -> Value {
        self.emit(a.ty, format!("select {condition}, {a}, {b}"))
    }

    pub fn cast(&mut self, opcode: &str, value: &Value, to: Type) -> Value {
        self.emit(to, format!("{opcode} {value} to {to}"))
    }

    /// Extends or truncates integers, if they are not that wide already.
    pub fn resize(&mut self, value: &Value, bits: u32, signed: bool) -> Value {
        let opcode = match value.ty.bits() {
            from if from == bits => return value.clone(),
            from if from > bits => "trunc",
            _ if signed => "sext",
            _ => "zext",
        };
        self.cast(opcode, value, value.ty.with_bits(bits))
    }

    pub fn extract(&mut self, vector: &Value, index: &Value) -> Value {
        self.emit(vector.ty.element.scalar(), format!("extractelement {vector}, {index}"))
    }

    pub fn insert(&mut self, vector: &Value, lane: &Value, index: &Value) -> Value {
        self.emit(vector.ty, format!("insertelement {vector}, {lane}, {index}"))
    }

    /// Of fixed vectors. `None` is a poison lane.
    pub fn shuffle(&mut self, a: &Value, b: &Value, mask: &[Option<u32>]) -> Value {
        let ty = a.ty.with_lanes(mask.len() as u32);
        let lanes = mask.iter().map(|lane| lane.map_or("poison".into(), |lane| lane.to_string()));
        let value =
            self.emit(ty, format!("shufflevector {a}, {b}, {}", ty.with_bits(32).list(lanes)));
        if mask.contains(&None) { self.taint(value) } else { value }
    }

    /// A scalar in every lane of `ty`.
    pub fn splat(&mut self, scalar: &Value, ty: Type) -> Value {
        if !ty.is_vector() {
            return scalar.clone();
        }
        let first = self.insert(&ty.poison(), scalar, &Type::I64.splat(0));
        self.emit(
            ty,
            format!("shufflevector {first}, {}, {}", ty.poison(), ty.with_bits(32).zero()),
        )
    }

    /// `flags` is empty, or such as `inbounds`. A vector of indices gives a vector of pointers.
    pub fn gep(&mut self, flags: &str, stride: Type, base: &Value, index: &Value) -> Value {
        let shape = if index.ty.is_vector() { index.ty.shape } else { base.ty.shape };
        let opcode = format!("getelementptr {flags}");
        self.emit(
            shape.of(Element::Ptr),
            format!("{} {stride}, {base}, {index}", opcode.trim_end()),
        )
    }

    pub fn load(&mut self, ty: Type, pointer: &Value) -> Value {
        self.emit(ty, format!("load {ty}, {pointer}, align {}", ty.align()))
    }

    pub fn store(&mut self, value: &Value, pointer: &Value) {
        self.line(format!("store {value}, {pointer}, align {}", value.ty.align()));
    }

    /// A gather, if `pointer` is a vector.
    pub fn masked_load(&mut self, pointer: &Value, mask: &Value, passthru: &Value) -> Value {
        let name = if pointer.ty.is_vector() { "masked.gather" } else { "masked.load" };
        let ty = passthru.ty;
        self.call(name, &[ty, pointer.ty], ty, &[&aligned(pointer, ty), mask, passthru])
    }

    /// A scatter, if `pointer` is a vector.
    pub fn masked_store(&mut self, value: &Value, pointer: &Value, mask: &Value) {
        let name = if pointer.ty.is_vector() { "masked.scatter" } else { "masked.store" };
        self.call_void(name, &[value.ty, pointer.ty], &[value, &aligned(pointer, value.ty), mask]);
    }

    /// Calls and declares `llvm.NAME`, mangled with the types in `overloads`.
    pub fn call(
        &mut self,
        name: &str,
        overloads: &[Type],
        result: Type,
        arguments: &[&Value],
    ) -> Value {
        let text = self.call_text(name, overloads, &result.to_string(), arguments);
        self.emit(result, text)
    }

    /// An intrinsic whose result, and one overloaded type, is that of its first argument.
    pub fn intrinsic(&mut self, name: &str, arguments: &[&Value]) -> Value {
        self.call(name, &[arguments[0].ty], arguments[0].ty, arguments)
    }

    pub fn call_void(&mut self, name: &str, overloads: &[Type], arguments: &[&Value]) {
        let text = self.call_text(name, overloads, "void", arguments);
        self.line(text);
    }

    /// Calls an intrinsic that returns a struct of `fields`.
    pub fn call_struct(
        &mut self,
        name: &str,
        overloads: &[Type],
        fields: &[Type],
        arguments: &[&Value],
    ) -> Struct {
        let ty = format!("{{ {} }}", joined(fields.iter()));
        let text = self.call_text(name, overloads, &ty, arguments);
        let name = self.fresh(fields[0]).text;
        self.assign(&name, &text);
        Struct { typed: format!("{ty} {name}"), fields: fields.to_vec() }
    }

    pub fn interleave(&mut self, fields: &[Value]) -> Value {
        let ty = fields[0].ty.with_lanes(fields[0].ty.lanes() * fields.len() as u32);
        let name = format!("vector.interleave{}", fields.len());
        self.call(&name, &[ty], ty, &fields.iter().collect::<Vec<_>>())
    }

    pub fn deinterleave(&mut self, whole: &Value, factor: u32) -> Struct {
        let fields = vec![whole.ty.with_lanes(whole.ty.lanes() / factor); factor as usize];
        self.call_struct(&format!("vector.deinterleave{factor}"), &[whole.ty], &fields, &[whole])
    }

    pub fn field(&mut self, of: &Struct, index: usize) -> Value {
        self.emit(of.fields[index], format!("extractvalue {}, {index}", of.typed))
    }

    fn call_text(
        &mut self,
        name: &str,
        overloads: &[Type],
        result: &str,
        arguments: &[&Value],
    ) -> String {
        let suffix: String = overloads.iter().map(|ty| format!(".{}", ty.mangled())).collect();
        let callee = format!("{result} @llvm.{name}{suffix}");
        let types = joined(arguments.iter().map(|argument| argument.ty));
        self.declarations.insert(format!("declare {callee}({types})\n"));
        format!("call {callee}({})", joined(arguments.iter()))
    }

    /// Ends the current block with a `ret`, and gives the whole file.
    pub fn finish(mut self, header: &Header, result: Option<&Value>) -> String {
        self.line(result.map_or("ret void".into(), |value| format!("ret {value}")));
        let definition = format!(
            "\ndefine {} @f({}){} {{\n{}\n}}\n",
            result.map_or("void".into(), |value| value.ty.to_string()),
            self.parameters.join(", "),
            header.attributes(),
            self.lines.join("\n"),
        );
        self.module(&definition)
    }

    /// Writes lines at the start of the first block, which has a label.
    pub fn at_entry<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let rest = self.lines.split_off(1);
        let written = write(self);
        self.lines.extend(rest);
        written
    }

    /// Gives the lines so far, and starts another function.
    pub fn take_body(&mut self) -> String {
        std::mem::take(&mut self.lines).join("\n")
    }

    /// The whole file, with the declarations that `definitions` need.
    pub fn module(self, definitions: &str) -> String {
        let mut text = format!("{PREAMBLE}{definitions}");
        if !self.declarations.is_empty() {
            text.push('\n');
            text.extend(self.declarations);
        }
        text
    }
}

/// What [`Writer::call_struct`] gives and [`Writer::field`] takes.
pub struct Struct {
    typed: String,
    fields: Vec<Type>,
}

/// The pointer as an argument of a masked access to `ty`.
fn aligned(pointer: &Value, ty: Type) -> Value {
    pointer.ty.value(format!("align {} {}", ty.align(), pointer.text))
}
