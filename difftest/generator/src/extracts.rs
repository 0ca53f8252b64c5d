//! Chains of inserts, shuffles, truncations and freezes that end in extracts, for the `extract`
//! pass. A link sometimes has a second use, an index that varies, or a loop after it.

use crate::Dice;
use crate::shared::{Element, Header, Pool, Shape, Type, Value, constant, lanewise};

pub fn make(dice: &mut Dice) -> String {
    use Element::{Double, Float, Half, Int};
    let shape = match dice.below(4) {
        0 => Shape::Scalable(dice.pick(&[2, 4, 4, 8])),
        _ => Shape::Fixed(dice.pick(&[1, 2, 2, 2, 3, 4, 4, 4, 4, 5, 8])),
    };
    let element = dice.weighted(&[
        (4, Int(8)),
        (5, Int(16)),
        (10, Int(32)),
        (8, Int(64)),
        (1, Int(1)),
        (1, Int(24)),
        (1, Half),
        (3, Float),
        (2, Double),
    ]);
    let needs_sve = shape.is_scalable() || dice.percent(60);
    let header = Header::random(dice, needs_sve);
    let mut p = Pool::new(dice, header);
    p.w.label("entry");
    let mut vector = start(&mut p, shape.of(element));
    for _ in 0..p.dice.within(1..=5) {
        if p.dice.percent(12) {
            side_use(&mut p, &vector);
        }
        vector = link(&mut p, &vector);
    }
    if p.dice.percent(12) {
        extract_in_loop(&mut p, &vector);
    } else {
        for _ in 0..p.dice.weighted(&[(6, 1), (2, 2), (1, 3)]) {
            extract(&mut p, &vector);
        }
    }
    p.finish()
}

fn scalar(p: &mut Pool, vector: Type) -> Value {
    let ty = vector.element.scalar();
    match p.dice.below(10) {
        0 => constant(p.dice, ty),
        1 => {
            let a = p.clean(ty);
            let b = p.partner(&a);
            lanewise::binary(&mut p.w, p.dice, &a, &b)
        }
        2..=4 => p.clean(ty),
        _ => p.input(ty),
    }
}

fn start(p: &mut Pool, ty: Type) -> Value {
    match p.dice.below(8) {
        0 => constant(p.dice, ty),
        1 => {
            let lane = scalar(p, ty);
            p.w.splat(&lane, ty)
        }
        2..=4 if matches!(ty.shape, Shape::Fixed(..=5)) => {
            let mut lanes: Vec<_> = (0..ty.lanes()).collect();
            if p.dice.percent(30) {
                p.dice.shuffle(&mut lanes);
            }
            lanes.into_iter().fold(ty.poison(), |vector, at| {
                let lane = scalar(p, ty);
                p.w.insert(&vector, &lane, &Type::I64.splat(at.into()))
            })
        }
        _ => p.input(ty),
    }
}

/// In range, though a constant may seem not to be until it is read as unsigned or cast.
fn index(p: &mut Pool, ty: Type) -> Value {
    let lane = p.dice.within(0..=ty.lanes() - 1);
    match p.dice.below(20) {
        0..=2 => p.lane_index(ty, true),
        3 | 4 => Type::int(lane.max(1).ilog2() + 1).splat(lane.into()),
        5 => p.w.resize(&Type::I32.splat((256 + lane).into()), 8, false),
        6 => p.w.resize(&Type::int(8).splat(lane.into()), 64, p.dice.percent(50)),
        _ => p.lane_index(ty, false),
    }
}

fn link(p: &mut Pool, vector: &Value) -> Value {
    let ty = vector.ty;
    match (p.dice.below(20), ty.shape) {
        (0..=3, _) => p.w.emit(ty, format!("freeze {vector}")),
        (4, _) => p.w.cast("bitcast", vector, ty),
        (5 | 6, _) if ty.element.is_int() && ty.bits() > 8 => {
            let opcode = lanewise::flagged(p.dice, "trunc");
            p.w.cast(&opcode, vector, ty.with_bits(ty.bits().next_power_of_two() / 2))
        }
        (7, _) => {
            let b = p.partner(vector);
            lanewise::binary(&mut p.w, p.dice, vector, &b)
        }
        (8..=12, Shape::Fixed(lanes)) => {
            let (b, inputs) =
                if p.dice.percent(70) { (p.partner(vector), 2) } else { (ty.poison(), 1) };
            let length = p.dice.pick(&[lanes, lanes, 2, 3, 4, 8]);
            let mask: Vec<_> =
                (0..length).map(|_| Some(p.dice.within(0..=inputs * lanes - 1))).collect();
            p.w.shuffle(vector, &b, &mask)
        }
        (13, _) => {
            // The lane goes in and comes out at one index, which may vary.
            let variable = p.dice.percent(70);
            let (lane, at) = (scalar(p, ty), p.lane_index(ty, variable));
            let inserted = p.w.insert(vector, &lane, &at);
            p.w.extract(&inserted, &at);
            inserted
        }
        _ => {
            let (lane, at) = (scalar(p, ty), index(p, ty));
            p.w.insert(vector, &lane, &at)
        }
    }
}

fn side_use(p: &mut Pool, vector: &Value) {
    if p.dice.percent(50) { p.output(vector) } else { extract(p, vector) }
}

fn extract(p: &mut Pool, vector: &Value) {
    let ty = vector.ty;
    let doubtful = match (p.dice.below(16), ty.shape) {
        (0, _) => {
            let past = p.dice.pick(&[ty.lanes().into(), (2 * ty.lanes() - 1).into(), -1, 1 << 32]);
            p.w.extract(vector, &Type::I64.splat(past))
        }
        (1, Shape::Fixed(lanes)) => {
            let mask = [p.dice.pick(&[None, Some(lanes)]), Some(p.dice.within(0..=lanes - 1))];
            let holed = p.w.shuffle(vector, &ty.poison(), &mask);
            let at = index(p, holed.ty);
            p.w.extract(&holed, &at)
        }
        _ => {
            let at = index(p, ty);
            p.w.extract(vector, &at);
            return;
        }
    };
    // A lane that may be poison is chosen on some inputs only, so that the others say something.
    let (condition, at) = (p.input(Type::I1), p.lane_index(ty, false));
    let sure = p.w.extract(vector, &at);
    p.w.select(&condition, &doubtful, &sure);
}

/// Stores one lane in each of up to four turns.
fn extract_in_loop(p: &mut Pool, vector: &Value) {
    let (any, out) = (p.clean(Type::I64), p.new_pointer());
    let last = p.w.binary("and", &any, &Type::I64.splat(3));
    let frozen = p.w.emit(vector.ty, format!("freeze {vector}"));
    p.w.line("br label %loop");
    p.w.label("loop");
    let next = p.w.fresh(Type::I64);
    let turn = p.w.emit(Type::I64, format!("phi i64 [ 0, %entry ], [ {}, %loop ]", next.text));
    let at = if p.dice.percent(35) {
        p.w.binary("urem", &turn, &Type::I64.splat(vector.ty.lanes().into()))
    } else {
        index(p, vector.ty)
    };
    let lane = p.w.extract(&frozen, &at);
    let lane = p.storable(&lane);
    let place = p.w.gep("inbounds", lane.ty, &out, &turn);
    p.w.store(&lane, &place);
    p.w.define(&next, format!("add {turn}, 1"));
    let done = p.w.compare("eq", &turn, &last);
    p.w.line(format!("br {done}, label %exit, label %loop"));
    p.w.label("exit");
}
