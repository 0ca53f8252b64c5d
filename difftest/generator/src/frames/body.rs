//! One function: it parks values in its frame and in registers, makes calls, and reads them back.

use super::digest::{absorb, derive};
use super::signature::{Param, Passing, Signature, any_type};
use crate::Dice;
use crate::shared::{Type, Value, Writer};

/// A stack object, and the places in it that are used.
struct Object {
    base: Value,
    ty: Type,
    /// Indices of elements.
    places: Vec<Value>,
    has_lifetime: bool,
}

/// What another kind of program adds to a body.
pub trait Extra {
    /// Before any way out.
    fn start(&self, body: &mut Body);
    fn step(&self, body: &mut Body);
    /// On each way out.
    fn finish(&self, body: &mut Body);
}

pub struct Body<'a> {
    pub w: &'a mut Writer,
    pub dice: &'a mut Dice,
    extra: Option<&'a dyn Extra>,
    /// How many loops and conditions lie round this point.
    depth: u32,
    scalable: bool,
    callees: &'a [Signature],
    /// Depends on every value that has been read.
    digest: Value,
    /// The values that are yet to be read.
    pub live: Vec<Value>,
    /// The objects that are yet to be written, and those that are yet to be read.
    spare: Vec<Object>,
    full: Vec<Object>,
    block: String,
}

impl<'a> Body<'a> {
    pub fn new(
        w: &'a mut Writer,
        dice: &'a mut Dice,
        scalable: bool,
        callees: &'a [Signature],
    ) -> Self {
        let (digest, block) = (Type::I64.splat(dice.bits().into()), "entry".to_owned());
        w.label(&block);
        let (live, spare, full) = Default::default();
        Self { w, dice, extra: None, depth: 0, scalable, callees, digest, live, spare, full, block }
    }

    pub fn with(self, extra: &'a dyn Extra) -> Self {
        Self { extra: Some(extra), ..self }
    }

    /// Parameter `i` is `%ai`. `tail` is a callee with the same result and no pointer.
    pub fn write(mut self, own: &Signature, tail: Option<&Signature>) {
        for _ in 0..self.dice.pick(&[0, 1, 1, 2, 3, 5]) {
            let object = self.fixed_object();
            self.spare.push(object);
        }
        for (index, param) in own.params.iter().enumerate() {
            self.receive(param, &format!("%a{index}"));
        }
        self.read_one();
        if let Some(extra) = self.extra {
            extra.start(&mut self);
        }
        // A quick way out lets the prologue sink.
        if self.dice.percent(20) {
            let [leave, stay] = self.branch(3);
            let digest = self.digest.clone();
            self.enter(leave);
            self.publish();
            self.leave(own);
            self.digest = digest;
            self.enter(stay);
        }
        for _ in 0..self.dice.within(0..=2) {
            self.step();
        }
        if let Some(next) = self.callees.first().filter(|_| tail.is_none()) {
            self.park_object();
            self.call(next);
        }
        for _ in 0..self.dice.within(0..=2) {
            self.step();
        }
        while !self.spare.is_empty() {
            self.park_object();
        }
        self.read_all();
        self.publish();
        let Some(callee) = tail else { return self.leave(own) };
        let call = format!("tail {}", self.call_text(callee).0);
        match own.result {
            None => [call, "ret void".into()],
            Some(result) => {
                [format!("%tail = {call}"), format!("ret {} %tail", result.passed_type())]
            }
        }
        .iter()
        .for_each(|line| self.w.line(line));
    }

    fn step(&mut self) {
        if let Some(extra) = self.extra {
            (0..self.dice.within(1..=2)).for_each(|_| extra.step(self));
        }
        match self.dice.below(12) {
            0..=3 => self.park_object(),
            4 => {
                let object = self.dynamic_object();
                self.fill(object);
            }
            5 | 6 => {
                let ty = any_type(self.dice, self.scalable);
                for _ in 0..self.dice.pick(&[1, 2, 3, 10]) {
                    let value = self.derive(ty);
                    self.live.push(value);
                }
            }
            7 => self.read_one(),
            8 | 9 => self.region(&Self::any_call),
            _ => self.any_call(),
        }
    }

    pub fn derive(&mut self, ty: Type) -> Value {
        derive(self.w, self.dice, &self.digest, ty)
    }

    /// One that is live, or else a new one.
    pub fn any_value(&mut self, ty: Type) -> Value {
        let known: Vec<_> = self.live.iter().filter(|it| it.ty == ty).cloned().collect();
        let reused = !known.is_empty() && self.dice.percent(70);
        if reused { self.dice.pick(&known) } else { self.derive(ty) }
    }

    pub fn bits_of_digest(&mut self, mask: i128) -> Value {
        self.w.binary("and", &self.digest, &Type::I64.splat(mask))
    }

    pub fn absorb(&mut self, value: &Value) {
        self.digest = absorb(self.w, &self.digest, value);
    }

    fn read_one(&mut self) {
        if !self.live.is_empty() {
            let value = self.live.remove(self.dice.below(self.live.len()));
            self.absorb(&value);
        }
    }

    fn read_all(&mut self) {
        while let Some(mut object) = self.full.pop() {
            // A wrong offset shows only if the read does not share it.
            let named = object.base.clone();
            if self.dice.percent(40) {
                let cell = self.w.at_entry(|w| w.emit(Type::PTR, "alloca ptr, align 8"));
                self.w.line(format!("store{} {named}, {cell}, align 8", self.volatile()));
                object.base = self.load(Type::PTR, &cell);
            }
            for index in &object.places {
                let address = self.w.gep("inbounds", object.ty, &object.base, index);
                let value = self.load(object.ty, &address);
                self.absorb(&value);
            }
            if object.has_lifetime {
                self.w.call_void("lifetime.end", &[Type::PTR], &[&named]);
            }
        }
        while !self.live.is_empty() {
            self.read_one();
        }
    }

    /// Keeps an object in memory whatever the compiler, but a check then takes over twice as long.
    fn volatile(&self) -> &'static str {
        if self.extra.is_some() { "" } else { " volatile" }
    }

    fn load(&mut self, ty: Type, address: &Value) -> Value {
        self.w.emit(ty, format!("load{} {ty}, {address}, align {}", self.volatile(), ty.align()))
    }

    fn store(&mut self, ty: Type, address: &Value) {
        let value = self.derive(ty);
        self.w.line(format!("store{} {value}, {address}, align {}", self.volatile(), ty.align()));
    }

    fn stored_type(&mut self) -> Type {
        let ty = any_type(self.dice, self.scalable);
        // A part of a register puts the objects after it between two of an instruction's offsets.
        if ty.shape.is_scalable() && ty.element.is_int() && self.dice.percent(40) {
            return ty
                .with_lanes(self.dice.pick(&[2, 2, 4]))
                .with_bits(self.dice.pick(&[8, 16, 32]));
        }
        if ty == Type::I1 { Type::I64 } else { ty }
    }

    fn allocate(&mut self, ty: Type, count: &Value) -> Value {
        let align = self.dice.weighted(&[(12, ty.align()), (5, 16), (1, 32), (1, 64), (1, 4096)]);
        // llc cannot align a scalable object further than the stack.
        let align = if ty.shape.is_scalable() { align.min(16) } else { align };
        self.w.emit(Type::PTR, format!("alloca {ty}, {count}, align {align}"))
    }

    /// Its size is near the reach of an addressing mode or the distance between probes.
    fn fixed_object(&mut self) -> Object {
        let ty = self.stored_type();
        let count = match self.dice.percent(55) {
            true => 1,
            false if ty.shape.is_scalable() => self.dice.pick(&[2, 7, 9, 33, 70, 260]),
            false => {
                let bytes = self.dice.pick(&[48, 250, 520, 1030, 4090, 4200, 33000, 70000]);
                (8 * bytes / (ty.bits() * ty.lanes())).max(2)
            }
        };
        let base = self.allocate(ty, &Type::I32.splat(count.into()));
        let mut places = vec![0, self.dice.within(0..=count - 1), count - 1];
        places.dedup();
        let places = places.into_iter().map(|at| Type::I64.splat(at.into())).collect();
        Object { base, ty, places, has_lifetime: self.dice.percent(40) }
    }

    fn dynamic_object(&mut self) -> Object {
        let (ty, most) = (self.stored_type(), self.dice.pick(&[3, 7, 63]));
        let last = self.bits_of_digest(most);
        let count = self.w.binary("add", &last, &Type::I64.splat(1));
        let base = self.allocate(ty, &count);
        Object { base, ty, places: vec![Type::I64.zero(), last], has_lifetime: false }
    }

    fn park_object(&mut self) {
        if let Some(object) = self.spare.pop() {
            self.fill(object);
        }
    }

    fn fill(&mut self, object: Object) {
        if object.has_lifetime {
            self.w.call_void("lifetime.start", &[Type::PTR], &[&object.base]);
        }
        for index in &object.places {
            let address = self.w.gep("inbounds", object.ty, &object.base, index);
            self.store(object.ty, &address);
        }
        self.full.push(object);
    }

    /// Ends the block, and gives the two that follow. The first is taken if the digest has none of
    /// the bits of `mask`.
    fn branch(&mut self, mask: i128) -> [String; 2] {
        let bits = self.bits_of_digest(mask);
        let is_clear = self.w.compare("eq", &bits, &Type::I64.zero());
        let [then, next] = ["then", "next"].map(|name| format!("{name}{}", self.w.size()));
        self.w.line(format!("br {is_clear}, label %{then}, label %{next}"));
        [then, next]
    }

    fn enter(&mut self, block: String) {
        self.w.label(&block);
        self.block = block;
    }

    pub fn is_nested(&self) -> bool {
        self.depth > 1
    }

    /// The values and objects that `inner` makes are read before it ends.
    fn scope(&mut self, inner: &dyn Fn(&mut Self)) {
        let outer = (std::mem::take(&mut self.live), std::mem::take(&mut self.full));
        self.depth += 1;
        inner(self);
        self.read_all();
        self.depth -= 1;
        (self.live, self.full) = outer;
    }

    /// Does `inner` on a condition, with objects that last only as long.
    pub fn region(&mut self, inner: &dyn Fn(&mut Self)) {
        let skipped = format!("[ {}, %{} ]", self.digest.text, self.block);
        let [then, next] = self.branch(1);
        self.enter(then);
        let saved =
            self.dice.percent(40).then(|| self.w.call("stacksave", &[Type::PTR], Type::PTR, &[]));
        self.scope(&|body| {
            if saved.is_some() {
                let object = body.dynamic_object();
                body.fill(object);
            }
            body.park_object();
            inner(body);
        });
        if let Some(saved) = saved {
            self.w.call_void("stackrestore", &[Type::PTR], &[&saved]);
        }
        self.w.line(format!("br label %{next}"));
        let taken = format!("[ {}, %{} ]", self.digest.text, self.block);
        self.enter(next);
        self.digest = self.w.emit(Type::I64, format!("phi i64 {skipped}, {taken}"));
    }

    /// Does `inner` for each index from 0 to `last`.
    pub fn repeat(&mut self, last: &Value, inner: &dyn Fn(&mut Self, &Value)) {
        let [head, latch, next] =
            ["head", "latch", "next"].map(|it| format!("{it}{}", self.w.size()));
        let ([stepped, carried], before) =
            ([(); 2].map(|()| self.w.fresh(Type::I64)), self.block.clone());
        self.w.line(format!("br label %{head}"));
        self.enter(head.clone());
        let [index, digest] =
            [("0", &stepped), (&self.digest.text, &carried)].map(|(first, later)| {
                self.w.emit(
                    Type::I64,
                    format!("phi i64 [ {first}, %{before} ], [ {}, %{latch} ]", later.text),
                )
            });
        self.digest = digest;
        self.scope(&|body| inner(body, &index));
        self.w.line(format!("br label %{latch}"));
        self.enter(latch);
        self.w.define(&carried, format!("add {}, {}", self.digest, index.text));
        self.w.define(&stepped, format!("add {index}, 1"));
        let is_last = self.w.compare("eq", &index, last);
        self.w.line(format!("br {is_last}, label %{next}, label %{head}"));
        self.enter(next);
        self.digest = carried;
    }

    /// Takes in a parameter, or the result of a call.
    fn receive(&mut self, param: &Param, name: &str) {
        match param.passing {
            Passing::Direct(_) => self.live.push(param.ty.value(name)),
            Passing::Array(count) => {
                for at in 0..count {
                    let text = format!("extractvalue {} {name}, {at}", param.passed_type());
                    self.live.push(self.w.emit(param.ty, text));
                }
            }
            Passing::Pointer | Passing::ByVal => {
                let address = Type::PTR.value(name);
                let value = self.load(param.ty, &address);
                self.live.push(value);
                self.store(param.ty, &address);
            }
        }
    }

    /// Makes an argument or a result, and gives its name.
    fn supply(&mut self, param: &Param) -> String {
        match param.passing {
            Passing::Direct(_) => self.any_value(param.ty).text,
            Passing::Array(count) => (0..count).fold("poison".to_owned(), |array, at| {
                let (member, name) = (self.derive(param.ty), self.w.fresh(param.ty).text);
                self.w.line(format!(
                    "{name} = insertvalue {} {array}, {member}, {at}",
                    param.passed_type()
                ));
                name
            }),
            Passing::Pointer | Passing::ByVal => {
                let base = self
                    .w
                    .at_entry(|w| w.emit(Type::PTR, format!("alloca {}, align 16", param.ty)));
                let (name, places) = (base.text.clone(), vec![Type::I64.zero()]);
                self.fill(Object { base, ty: param.ty, places, has_lifetime: false });
                name
            }
        }
    }

    /// The call, and a name for its result.
    fn call_text(&mut self, callee: &Signature) -> (String, String) {
        let arguments =
            callee.params.iter().map(|it| format!("{} {}", it.spelt(), self.supply(it)));
        let arguments = arguments.collect::<Vec<_>>().join(", ");
        (
            format!("call {}({arguments}){}", callee.head(), callee.interface),
            self.w.fresh(Type::I64).text,
        )
    }

    fn call(&mut self, callee: &Signature) {
        let (call, name) = self.call_text(callee);
        let Some(result) = &callee.result else { return self.w.line(call) };
        self.w.line(format!("{name} = {call}"));
        self.receive(result, &name);
    }

    pub fn any_call(&mut self) {
        let callees = self.callees;
        if !callees.is_empty() {
            let index = self.dice.below(callees.len());
            self.call(&callees[index]);
        }
    }

    /// Adds the digest to the global one, which a narrow result could not carry.
    fn publish(&mut self) {
        if let Some(extra) = self.extra {
            extra.finish(self);
        }
        let global = Type::PTR.value("@digest");
        let old = self.w.load(Type::I64, &global);
        let new = absorb(self.w, &old, &self.digest);
        self.w.store(&new, &global);
    }

    fn leave(&mut self, own: &Signature) {
        let result = own.result.map(|it| format!("{} {}", it.passed_type(), self.supply(&it)));
        self.w.line(format!("ret {}", result.as_deref().unwrap_or("void")));
    }
}
