//! Arrays of structures: wide loads taken apart into fields, and fields woven into wide stores.
//! About one access in five has a flaw for which the `interleave` pass must leave it alone.

use crate::Dice;
use crate::shared::{Element, Header, Pool, Shape, Type, Value, constant, lanewise};

#[derive(Clone, Copy)]
struct Group {
    field: Type,
    factor: u32,
}

impl Group {
    fn wide(self) -> Type {
        self.field.with_lanes(self.field.lanes() * self.factor)
    }

    /// Whether to write an intrinsic rather than a shuffle. llc lowers few fixed ones whose length
    /// is no power of two.
    fn takes_intrinsic(self, dice: &mut Dice) -> bool {
        let chance = if self.wide().lanes().is_power_of_two() { 22 } else { 2 };
        self.field.shape.is_scalable() || dice.percent(chance)
    }
}

pub fn make(dice: &mut Dice) -> String {
    let field = field_type(dice);
    let needs_sve = field.shape.is_scalable() || dice.percent(85);
    let header = Header::random(dice, needs_sve);
    let mut p = Pool::new(dice, header);
    let mut group = Group { field, factor: factor(p.dice, field) };
    let (loads, stores) =
        p.dice.weighted(&[(4, (true, false)), (2, (false, true)), (4, (true, true))]);
    let mut fields = if loads { load(&mut p, group) } else { vec![p.input(field)] };
    for _ in 0..p.dice.within(0..=3) {
        let at = p.dice.below(fields.len());
        let b = p.partner(&fields[at]);
        let value = lanewise::binary(&mut p.w, p.dice, &fields[at], &b);
        fields[at] = p.keep(value);
    }
    if stores {
        if p.dice.percent(25) {
            group.factor = factor(p.dice, field);
        }
        while fields.len() < group.factor as usize {
            fields.push(p.partner(&fields[0]));
        }
        p.dice.shuffle(&mut fields);
        store(&mut p, group, &fields[..group.factor as usize]);
    }
    p.finish()
}

fn field_type(dice: &mut Dice) -> Type {
    use Element::{Double, Float, Half, Int};
    let scalable = dice.percent(35);
    let odd = if scalable { 0 } else { 1 };
    let element = dice.weighted(&[
        (10, Int(8)),
        (10, Int(16)),
        (12, Int(32)),
        (8, Int(64)),
        (2, Half),
        (5, Float),
        (3, Double),
        (odd, Int(128)),
    ]);
    let full = (128 / element.bits()).max(2);
    let lanes = dice.weighted(&[(5, full), (3, full / 2), (2, full * 2)]).clamp(2, 16);
    let shape = match dice.below(4) {
        _ if scalable => Shape::Scalable(lanes),
        0 => Shape::Fixed(dice.within(2..=9)),
        _ => Shape::Fixed(lanes),
    };
    shape.of(element)
}

fn factor(dice: &mut Dice, field: Type) -> u32 {
    // llc has no scalable type that is three times a part of a register.
    let (three, more) = match field.shape {
        Shape::Scalable(lanes) => (if lanes * field.bits() < 128 { 0 } else { 4 }, 0),
        _ => (8, 1),
    };
    dice.weighted(&[(12, 2), (three, 3), (7, 4), (more, 5)])
}

/// Usually each lane of one mask, repeated for each field.
fn wide_mask(p: &mut Pool, group: Group) -> Value {
    let (mask, wide) = (p.mask(group.field.shape), group.wide());
    if group.takes_intrinsic(p.dice) {
        let mut masks = vec![mask; group.factor as usize];
        if group.factor != 3 && p.dice.percent(15) {
            masks[1] = p.mask(group.field.shape);
        }
        return p.w.interleave(&masks);
    }
    let mut lanes: Vec<_> = (0..wide.lanes()).map(|lane| Some(lane / group.factor)).collect();
    if p.dice.percent(15) {
        lanes.swap(0, group.factor as usize);
    }
    p.w.shuffle(&mask, &mask.ty.poison(), &lanes)
}

fn wide_load(p: &mut Pool, group: Group) -> Value {
    let (ty, address) = (group.wide(), p.address(group.field));
    match p.dice.below(40) {
        0..=7 => {
            let mask = wide_mask(p, group);
            let any = constant(p.dice, ty);
            let passthru = p.dice.weighted(&[(5, ty.zero()), (3, any)]);
            p.w.masked_load(&address, &mask, &passthru)
        }
        8 if !ty.shape.is_scalable() => {
            p.w.emit(ty, format!("load volatile {ty}, {address}, align {}", ty.align()))
        }
        9 | 10 => p.w.emit(ty, format!("load {ty}, {address}, align 1")),
        _ => p.w.load(ty, &address),
    }
}

/// Some fields of a load.
fn load(p: &mut Pool, group: Group) -> Vec<Value> {
    let loaded = wide_load(p, group);
    if p.dice.percent(12) {
        // The fields must be read before this, which may write over them.
        let (value, pointer) = (constant(p.dice, group.field), p.pointer());
        p.w.store(&value, &pointer);
    }
    let mut wanted: Vec<_> = (0..group.factor).collect();
    p.dice.shuffle(&mut wanted);
    wanted.truncate(p.dice.within(1..=group.factor + 2) as usize);
    let fields: Vec<_> = if group.takes_intrinsic(p.dice) {
        let all = p.w.deinterleave(&loaded, group.factor);
        wanted.iter().map(|&field| p.w.field(&all, field as usize)).collect()
    } else {
        let combined = p.dice.percent(35).then(|| combine(p, group, &loaded));
        let fields = wanted.iter().map(|&field| {
            let from = combined.as_ref().filter(|_| p.dice.percent(85)).unwrap_or(&loaded);
            let mask = (0..group.field.lanes()).map(|lane| lane * group.factor + field);
            let mask = marred(p.dice, mask.collect(), loaded.ty.lanes());
            p.w.shuffle(from, &from.ty.poison(), &mask)
        });
        fields.collect()
    };
    if loaded.ty.lanes().is_power_of_two() || !loaded.ty.shape.is_scalable() {
        other_users(p, &loaded);
    }
    fields.into_iter().map(|field| p.keep(field)).collect()
}

/// One lane-wise operation on the whole of a load.
fn combine(p: &mut Pool, group: Group, loaded: &Value) -> Value {
    let other = match p.dice.below(6) {
        0..=2 => wide_load(p, group),
        3 => loaded.clone(),
        _ => constant(p.dice, loaded.ty),
    };
    let (a, b) = p.dice.pick(&[(loaded, &other), (&other, loaded)]);
    match p.dice.below(12) {
        _ if a.ty.element.is_float() => {
            p.w.binary(p.dice.pick(&["fadd", "fsub", "fmul", "fdiv"]), a, b)
        }
        0 | 1 => lanewise::divide(&mut p.w, p.dice, a, b),
        2 => lanewise::shift(&mut p.w, p.dice, a, b),
        _ => {
            let opcode = p.dice.pick(&["add", "sub", "mul", "and", "or", "xor"]);
            p.w.binary(&lanewise::flagged(p.dice, opcode), a, b)
        }
    }
}

fn other_users(p: &mut Pool, loaded: &Value) {
    for _ in 0..p.dice.weighted(&[(7, 0), (2, 1), (1, 2)]) {
        let lane = p.dice.within(0..=loaded.ty.lanes() - 1);
        let index = match p.dice.below(8) {
            0 => p.lane_index(loaded.ty, true),
            // So narrow that its top bit is set.
            1 | 2 => Type::int(lane.max(1).ilog2() + 1).splat(lane.into()),
            _ => Type::I64.splat(lane.into()),
        };
        p.w.extract(loaded, &index);
    }
    if p.dice.percent(4) {
        p.output(loaded);
    }
}

/// A shuffle mask, sometimes with poison lanes or with one lane that is anything below `limit`.
fn marred(dice: &mut Dice, mask: Vec<u32>, limit: u32) -> Vec<Option<u32>> {
    let mut mask: Vec<_> = mask.into_iter().map(Some).collect();
    if dice.percent(20) {
        for _ in 0..dice.within(1..=mask.len().div_ceil(3) as u32) {
            let at = dice.below(mask.len());
            mask[at] = None;
        }
    }
    if dice.percent(5) {
        let at = dice.below(mask.len());
        mask[at] = Some(dice.within(0..=limit - 1));
    }
    mask
}

/// Two vectors that hold the fields end to end, as the loop vectoriser joins them.
fn halves(p: &mut Pool, fields: &[Value]) -> (Value, Value) {
    if let [a, b] = fields {
        return (a.clone(), b.clone());
    }
    let pairs: Vec<_> = (fields.chunks(2))
        .map(|pair| {
            let (lanes, nothing) = (pair[0].ty.lanes(), pair[0].ty.zero());
            let mask: Vec<_> = (0..2 * lanes).map(Some).collect();
            p.w.shuffle(&pair[0], pair.get(1).unwrap_or(&nothing), &mask)
        })
        .collect();
    halves(p, &pairs)
}

fn store(p: &mut Pool, group: Group, fields: &[Value]) {
    let (lanes, factor) = (group.field.lanes(), group.factor);
    let woven = if group.takes_intrinsic(p.dice) {
        p.w.interleave(fields)
    } else {
        let (a, b) = halves(p, fields);
        let limit = 2 * a.ty.lanes();
        let mut starts: Vec<_> = (0..factor).map(|field| field * lanes).collect();
        if p.dice.percent(20) {
            starts[p.dice.below(factor as usize)] = p.dice.within(0..=limit - lanes);
        }
        let mask = (0..lanes * factor).map(|at| starts[(at % factor) as usize] + at / factor);
        let mask = marred(p.dice, mask.collect(), limit);
        p.w.shuffle(&a, &b, &mask)
    };
    let address = p.address(group.field);
    let is_usual = !woven.ty.shape.is_scalable() || factor != 3;
    match p.dice.below(40) {
        0..=7 => {
            let mask = wide_mask(p, group);
            p.w.masked_store(&woven, &address, &mask);
        }
        8 if is_usual => p.w.line(format!("store volatile {woven}, {address}, align 1")),
        _ => p.w.store(&woven, &address),
    }
    if is_usual && p.dice.percent(5) {
        p.output(&woven);
    }
}
