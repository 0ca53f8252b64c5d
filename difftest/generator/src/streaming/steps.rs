//! What a body does besides its frame and its calls.

use super::interface::{Interface, State};
use super::intrinsics;
use crate::frames::{Body, Extra};
use crate::shared::{Element, Header, Type, Value};

/// The longest vector of ZA.
const ROW_BYTES: i128 = 256;
const TABLE_BYTES: i128 = 64;

pub struct Steps<'a> {
    pub interface: Interface,
    pub header: &'a Header,
}

impl Extra for Steps<'_> {
    fn start(&self, body: &mut Body) {
        let Interface { za, zt0, .. } = self.interface;
        let zeros = [(za, "aarch64.sme.zero", 255), (zt0, "aarch64.sme.zero.zt", 0)];
        for (_, name, all) in zeros.into_iter().filter(|it| it.0 == State::Out) {
            body.w.call_void(name, &[], &[&Type::I32.splat(all)]);
        }
        if matches!(za, State::New | State::Out) && body.dice.percent(70) {
            each_row(body, load_row);
        }
        if matches!(zt0, State::New | State::Out) && body.dice.percent(70) {
            load_table(body);
        }
    }

    fn step(&self, body: &mut Body) {
        let Interface { za, zt0, .. } = self.interface;
        let row = |body: &mut Body| body.derive(Type::I32);
        match body.dice.below(20) {
            0..=8 if self.interface.streams() => {
                for _ in 0..body.dice.within(1..=4) {
                    intrinsics::call(body, self.interface, self.header);
                }
            }
            0..=2 | 9 if za.may_write() => {
                let row = row(body);
                load_row(body, &row);
            }
            0..=4 | 10 if za.may_read() => {
                let row = row(body);
                read_row(body, &row);
            }
            5 | 11 if zt0.may_write() => load_table(body),
            5 | 6 | 12 if zt0.may_read() => read_table(body),
            7 | 13 => self.query(body),
            8 | 14 => library(body),
            15 | 16 if !body.is_nested() => {
                let last = body.bits_of_digest(3);
                body.repeat(&last, &|body, _| self.round_a_call(body));
            }
            17 if !body.is_nested() => body.region(&|body| self.round_a_call(body)),
            _ => body.any_call(),
        }
    }

    /// New state is lost on return, so only the digest can show it.
    fn finish(&self, body: &mut Body) {
        if self.interface.za == State::New {
            each_row(body, read_row);
        }
        if self.interface.zt0 == State::New {
            read_table(body);
        }
    }
}

impl Steps<'_> {
    fn round_a_call(&self, body: &mut Body) {
        if body.dice.percent(70) {
            self.step(body);
        }
        body.any_call();
        if body.dice.percent(70) {
            self.step(body);
        }
    }

    fn query(&self, body: &mut Body) {
        let value = match body.dice.below(3) {
            0 if self.interface.has_scalable(self.header) => {
                body.w.call("vscale", &[Type::I64], Type::I64, &[])
            }
            0 | 1 => body.w.call("aarch64.sme.cntsd", &[], Type::I64, &[]),
            _ => body.w.call("aarch64.sme.in.streaming.mode", &[], Type::I1, &[]),
        };
        body.live.push(value);
    }
}

/// An operation that becomes a call to the C library or to the compiler's helpers.
fn library(body: &mut Body) {
    let value = match body.dice.below(3) {
        0 => {
            let [a, b] = [(); 2].map(|()| body.derive(Type::int(128)));
            let divisor = body.w.binary("or", &b, &b.ty.splat(1));
            body.w.binary("udiv", &a, &divisor)
        }
        1 => {
            let number = body.derive(Type::I32);
            let dividend = body.w.cast("sitofp", &number, Element::Double.scalar());
            body.w.binary("frem", &dividend, &dividend.ty.value("7.0"))
        }
        _ => {
            let [from, to] = [(); 2].map(|()| filled(body, 128));
            let (length, name) = (body.bits_of_digest(127), body.dice.pick(&["memcpy", "memmove"]));
            body.w.call_void(
                name,
                &[Type::PTR, Type::PTR, Type::I64],
                &[&to, &from, &length, &Type::I1.splat(0)],
            );
            return read_some(body, &to, &Type::I64.splat(128));
        }
    };
    body.live.push(value);
}

fn buffer(body: &mut Body, bytes: i128) -> Value {
    body.w.at_entry(|w| w.emit(Type::PTR, format!("alloca [{bytes} x i8], align 16")))
}

/// A buffer that has a byte throughout, and then a word at its start.
pub fn filled(body: &mut Body, bytes: i128) -> Value {
    let (buffer, byte, word) =
        (buffer(body, bytes), body.derive(Type::int(8)), body.derive(Type::I64));
    body.w.call_void(
        "memset",
        &[Type::PTR, Type::I64],
        &[&buffer, &byte, &Type::I64.splat(bytes), &Type::I1.splat(0)],
    );
    body.w.store(&word, &buffer);
    buffer
}

/// Reads the first word of a buffer, and another of its `bytes`, which is a power of two.
pub fn read_some(body: &mut Body, buffer: &Value, bytes: &Value) {
    let (last, any) = (body.w.binary("sub", bytes, &Type::I64.splat(8)), body.derive(Type::I64));
    let offset = body.w.binary("and", &any, &last);
    let other = body.w.gep("inbounds", Type::int(8), buffer, &offset);
    for address in [buffer, &other] {
        let word = body.w.load(Type::I64, address);
        body.absorb(&word);
    }
}

/// The streaming length in bytes, whatever the mode.
pub fn row_bytes(body: &mut Body) -> Value {
    let doublewords = body.w.call("aarch64.sme.cntsd", &[], Type::I64, &[]);
    body.w.binary("shl", &doublewords, &Type::I64.splat(3))
}

/// Sixteen rows, from the first of ZA to near its last, with some in each tile.
fn each_row(body: &mut Body, visit: fn(&mut Body, &Value)) {
    let rows = row_bytes(body);
    let stride = body.w.binary("lshr", &rows, &Type::I64.splat(4));
    let stride = body.w.binary("or", &stride, &Type::I64.splat(1));
    body.repeat(&Type::I64.splat(15), &|body, index| {
        let row = body.w.binary("mul", index, &stride);
        let row = body.w.resize(&row, 32, false);
        visit(body, &row);
    });
}

/// The arguments of `ldr` or `str` that name the start of `buffer`, by some number of vectors.
/// llc cannot compile a constant one that is negative.
fn row_operands(body: &mut Body, row: &Value, buffer: &Value) -> [Value; 3] {
    let vectors = match body.dice.below(4) {
        0 => return [row.clone(), buffer.clone(), Type::I32.zero()],
        1 => body.bits_of_digest(31),
        _ => Type::I64.splat(body.dice.pick(&[1, 7, 15, 16, 17, 40])),
    };
    let each = row_bytes(body);
    let offset = body.w.binary("mul", &vectors, &each);
    let back = body.w.binary("sub", &Type::I64.zero(), &offset);
    let base = body.w.gep("", Type::int(8), buffer, &back);
    let vectors = if vectors.is_constant() {
        Type::I32.value(vectors.text)
    } else {
        body.w.resize(&vectors, 32, true)
    };
    [body.w.binary("sub", row, &vectors), base, vectors]
}

fn load_row(body: &mut Body, row: &Value) {
    let buffer = filled(body, ROW_BYTES);
    let operands = row_operands(body, row, &buffer);
    body.w.call_void("aarch64.sme.ldr", &[], &operands.each_ref());
}

fn read_row(body: &mut Body, row: &Value) {
    let buffer = buffer(body, ROW_BYTES);
    let operands = row_operands(body, row, &buffer);
    body.w.call_void("aarch64.sme.str", &[], &operands.each_ref());
    let bytes = row_bytes(body);
    read_some(body, &buffer, &bytes);
}

fn load_table(body: &mut Body) {
    let buffer = filled(body, TABLE_BYTES);
    body.w.call_void("aarch64.sme.ldr.zt", &[], &[&Type::I32.zero(), &buffer]);
}

fn read_table(body: &mut Body) {
    let buffer = buffer(body, TABLE_BYTES);
    body.w.call_void("aarch64.sme.str.zt", &[], &[&Type::I32.zero(), &buffer]);
    read_some(body, &buffer, &Type::I64.splat(TABLE_BYTES));
}
