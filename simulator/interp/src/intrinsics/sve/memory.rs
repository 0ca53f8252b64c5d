//! Loads and stores. Each is a masked access, with the lanes rearranged before or after.

use svesim_features::{Feature, Requires};
use svesim_ir::Flags;
use svesim_lanes::Counter;
use svesim_memory::first_fault::Speculation;
use svesim_memory::{Access, Stop};

use super::first_fault::FIRST_FAULT;
use super::predicate::counter_lanes;
use super::{SVE, SVE2};
use crate::compile::{Compiled, Compiler, Refusal};
use crate::frame::Slot;
use crate::intrinsics::signature::require;
use crate::intrinsics::{Intrinsic, Lowered, one};
use crate::{LaneType, Shape};

const GATHER: Requires = SVE.not_streaming();
const QUADWORDS: Requires = Requires::BASE.and(Feature::Sve2p1).not_streaming();
const QUADWORD_RECORDS: Requires = Requires::either(Feature::Sve2p1, Feature::Sme2p1);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// Records with a lane from each of this many vectors.
    Records(usize),
    /// Likewise, with the vectors as one long result, as before LLVM 16.
    Tuple(usize),
    /// Records with a quadword from each of this many vectors.
    QuadwordRecords(usize),
    /// This many vectors, one after another, under a counter.
    Counted(usize),
    /// This many granules, repeated to fill the vector.
    Repeated(usize),
    /// Consecutive lanes of this width, each the first of a quadword in the register.
    FirstLanes(u32),
    Speculative(Speculation),
}

/// `(data..., pg, pointer)`. Those that start with `ld` have the data as their result.
const CONTIGUOUS: &[(&[&str], Requires, Layout)] = &[
    (&["ld1", "ldnt1", "st1", "stnt1"], SVE, Layout::Records(1)),
    (&["ld2.sret", "st2"], SVE, Layout::Records(2)),
    (&["ld3.sret", "st3"], SVE, Layout::Records(3)),
    (&["ld4.sret", "st4"], SVE, Layout::Records(4)),
    (&["ld2"], SVE, Layout::Tuple(2)),
    (&["ld3"], SVE, Layout::Tuple(3)),
    (&["ld4"], SVE, Layout::Tuple(4)),
    (&["ld2q.sret", "st2q"], QUADWORD_RECORDS, Layout::QuadwordRecords(2)),
    (&["ld3q.sret", "st3q"], QUADWORD_RECORDS, Layout::QuadwordRecords(3)),
    (&["ld4q.sret", "st4q"], QUADWORD_RECORDS, Layout::QuadwordRecords(4)),
    (
        &["ld1.pn.x2", "ldnt1.pn.x2", "st1.pn.x2", "stnt1.pn.x2"],
        Requires::COUNTER,
        Layout::Counted(2),
    ),
    (
        &["ld1.pn.x4", "ldnt1.pn.x4", "st1.pn.x4", "stnt1.pn.x4"],
        Requires::COUNTER,
        Layout::Counted(4),
    ),
    (&["ld1rq"], SVE, Layout::Repeated(1)),
    (&["ld1ro"], GATHER.and(Feature::F64mm), Layout::Repeated(2)),
    (&["ld1uwq", "st1wq"], QUADWORDS, Layout::FirstLanes(32)),
    (&["ld1udq", "st1dq"], QUADWORDS, Layout::FirstLanes(64)),
    (&["ldff1"], FIRST_FAULT, Layout::Speculative(Speculation::Contiguous)),
    (&["ldnf1"], FIRST_FAULT, Layout::Speculative(Speculation::NonFaulting)),
];

/// What may follow the name of a gather or a scatter.
const ADDRESSING: &[&str] =
    &["", ".index", ".sxtw", ".sxtw.index", ".uxtw", ".uxtw.index", ".scalar.offset"];
const NON_TEMPORAL: &[&str] = &["", ".index", ".uxtw", ".scalar.offset"];
const BY_QUADWORD: &[&str] = &[".index", ".vector.offset", ".scalar.offset"];
const PREFETCH: &[&str] = &[".index", ".sxtw.index", ".uxtw.index", ".scalar.offset"];

/// `(data, pg, pointer, offsets)`, or with `.scalar.offset`, `(data, pg, addresses, offset)`.
const SCATTERED: &[(&[&str], Requires, &[&str])] = &[
    (&["ld1.gather", "st1.scatter", "ldff1.gather"], GATHER, ADDRESSING),
    (&["ldnt1.gather", "stnt1.scatter"], SVE2.not_streaming(), NON_TEMPORAL),
    (&["ld1q.gather", "st1q.scatter"], QUADWORDS, BY_QUADWORD),
    (&["prfb.gather", "prfh.gather", "prfw.gather", "prfd.gather"], GATHER, PREFETCH),
];

/// Checks a call that moves `vectors` vectors and has `operands` besides, and gives their type.
fn data_shape(call: &Intrinsic, loads: bool, vectors: usize, operands: &str) -> Compiled<Shape> {
    let data = "V".repeat(vectors);
    call.check(&if loads { format!("{operands}>{data}") } else { format!("{data}{operands}>") })?;
    Ok(if loads { call.results[0] } else { call.args[0].shape() })
}

fn prefetch(call: &Intrinsic, signature: &str) -> Lowered {
    call.check(signature)?;
    call.immediate_among(call.args.len() - 1, &Vec::from_iter(0..16))?;
    Ok(Some(Vec::new()))
}

impl Compiler<'_> {
    pub(super) fn sve_memory(&mut self, name: &str, call: &Intrinsic) -> Lowered {
        if let Some(&(_, requires, layout)) = CONTIGUOUS.iter().find(|row| row.0.contains(&name)) {
            self.needs(requires)?;
            let results = self.contiguous(name.starts_with("ld"), layout, call)?;
            if let ("ld1" | "st1", Some(&pointer)) = (name, call.args.last()) {
                let size = self.environment.vl.bytes() as u64;
                self.emit_note(move |state| {
                    let start = state.frame.word(pointer);
                    crate::choices::cover(&mut state.choices.usage.contiguous, start, size);
                });
            }
            return Ok(results);
        }
        for &(stems, requires, forms) in SCATTERED {
            let mut endings = stems.iter().filter_map(|stem| name.strip_prefix(stem));
            if let Some(addressing) = endings.find(|ending| forms.contains(ending)) {
                self.needs(requires)?;
                return self.scattered(name, addressing, call);
            }
        }
        match name {
            "prf" => self.needs(SVE).and_then(|()| prefetch(call, "Bpw>")),
            _ => match name.strip_prefix("tuple.") {
                Some(operation) => self.tuple(operation, call),
                None => self.first_fault_register(name, call),
            },
        }
    }

    /// Before LLVM 16 the vectors of a structured access travelled as one long one.
    fn tuple(&mut self, operation: &str, call: &Intrinsic) -> Lowered {
        let (whole, part) = match operation {
            "get" => call.take("vw>v").map(|[whole]| (whole.shape(), call.results[0]))?,
            "set" => call.take("Vwv>V").map(|[whole, _, part]| (whole.shape(), part.shape()))?,
            "create2" => call.take("VV>v").map(|[part]| (call.results[0], part.shape()))?,
            "create3" => call.take("VVV>v").map(|[part]| (call.results[0], part.shape()))?,
            "create4" => call.take("VVVV>v").map(|[part]| (call.results[0], part.shape()))?,
            _ => return Ok(None),
        };
        let creates = operation.starts_with("create");
        let count = if creates { call.args.len() } else { whole.lanes / part.lanes };
        let fits = whole == Shape::vector(part.lane, count * part.lanes);
        require(fits, "the tuple must be made of such vectors")?;
        if creates {
            return one(self.concatenate(&call.args));
        }
        let index = call.immediate_among(1, &Vec::from_iter(0..count as u64))?;
        let mut parts = self.split(call.args[0], count);
        let Some(&new) = call.args.get(2) else { return one(parts[index]) };
        parts[index] = new;
        one(self.concatenate(&parts))
    }

    /// The lanes of a vector in one quadword. The vector must fill a register.
    fn quadword_lanes(&self, shape: Shape) -> Compiled<usize> {
        Ok(16 / self.packed(Slot::new(0, shape))?.bytes())
    }

    fn require_quadword_predicate(&self, pg: Slot) -> Compiled<()> {
        let shape = Shape::vector(LaneType::BOOL, self.environment.vl.granules());
        require(pg.shape() == shape, "the predicate must be a <vscale x 1 x i1>")
    }

    fn contiguous(&mut self, loads: bool, layout: Layout, call: &Intrinsic) -> Lowered {
        let (vectors, operands) = match layout {
            Layout::Records(vectors) | Layout::QuadwordRecords(vectors) => (vectors, "Pp"),
            Layout::Counted(vectors) => (vectors, "cp"),
            Layout::Tuple(_) | Layout::FirstLanes(_) => (1, "vp"),
            Layout::Repeated(_) | Layout::Speculative(_) => (1, "Pp"),
        };
        let (shape, pointer) = (data_shape(call, loads, vectors, operands)?, call.args.len() - 1);
        let (pg, granules) = (call.args[pointer - 1], self.environment.vl.granules());
        let mut access = self.masked_access(call, pointer, pg, 1);
        match layout {
            Layout::Records(_) => self.transfer_vectors(call, access, vectors, true),
            Layout::Counted(_) => {
                let (mark, size) = (self.mark(), self.container(shape)?);
                access.mask = self.expand_counter(pg, size, 0..vectors);
                let results = self.transfer_vectors(call, access, vectors, false)?;
                let (plain, parts) = match results.clone().filter(|_| loads) {
                    Some(results) => (access.plain(Access::Read), results),
                    None => (access.plain(Access::Write), call.args[..vectors].to_vec()),
                };
                self.plain_counted(mark, plain, (pg, counter_lanes(Counter::all(size).0)), parts);
                Ok(results)
            }
            Layout::Speculative(kind) => one(self.speculative_load(kind, access, shape)?),
            Layout::Tuple(fields) => {
                let fits = pg.lane == LaneType::BOOL && fields * pg.lanes() == shape.lanes;
                require(fits, "argument 1 has the wrong type")?;
                let records = self.zeroing_load(access, shape)?;
                let parts = self.deinterleave(records, fields);
                one(self.concatenate(&parts))
            }
            Layout::QuadwordRecords(_) => {
                let n = self.quadword_lanes(shape)?;
                access.mask = self.pick_lanes(pg, granules, |granule| granule * n);
                let all = Shape::vector(shape.lane, vectors * shape.lanes);
                if !loads {
                    let records = self.permute(all, &call.args, |lane| {
                        Some((lane / n % vectors, lane / n / vectors * n + lane % n))
                    });
                    return self.masked_store(access, records);
                }
                let records = self.zeroing_load(access, all)?;
                let place = |field, lane| (lane / n * vectors + field) * n + lane % n;
                let field = |at| self.pick_lanes(records, shape.lanes, |lane| place(at, lane));
                Ok(Some((0..vectors).map(field).collect()))
            }
            Layout::Repeated(copied) => {
                let lanes = copied * 16 / self.container(shape)?.bytes();
                if granules < copied {
                    let what = "loads an octaword into a vector of 128 bits";
                    return Err(Refusal::Stop(Stop::Undefined(what.into())));
                }
                access.mask = self.pick_lanes(pg, lanes, |lane| lane);
                let part = self.zeroing_load(access, Shape::vector(shape.lane, lanes))?;
                // What is too short for another copy is zero.
                let (zeros, filled) = (self.computed(shape, |_| 0), shape.lanes / lanes * lanes);
                one(self.permute(shape, &[part, zeros], |lane| {
                    Some((usize::from(lane >= filled), lane % lanes))
                }))
            }
            Layout::FirstLanes(bits) => {
                let n = self.quadword_lanes(shape)?;
                self.require_quadword_predicate(pg)?;
                require(shape.lane.bits() == bits, &format!("its lanes must have {bits} bits"))?;
                if !loads {
                    let firsts = self.pick_lanes(call.args[0], granules, |granule| granule * n);
                    return self.masked_store(access, firsts);
                }
                let firsts = self.zeroing_load(access, Shape::vector(shape.lane, granules))?;
                let zeros = self.computed(shape, |_| 0);
                one(self.permute(shape, &[firsts, zeros], |lane| {
                    Some((usize::from(lane % n != 0), lane / n))
                }))
            }
        }
    }

    fn scattered(&mut self, name: &str, addressing: &str, call: &Intrinsic) -> Lowered {
        let (loads, by_quadword) = (name.starts_with("ld"), name[3..].starts_with('q'));
        let has_bases = addressing == ".scalar.offset";
        if name.starts_with("prf") {
            return prefetch(call, if has_bases { "BIxw>" } else { "BpIw>" });
        }
        let operands = [["PpI", "PIx"], ["vpv", "vvx"]];
        let shape =
            data_shape(call, loads, 1, operands[usize::from(by_quadword)][usize::from(has_bases)])?;
        let at = usize::from(!loads);
        let (pg, mut base, mut offsets) = (call.args[at], call.args[at + 1], call.args[at + 2]);
        let mut access = self.masked_access(call, at + 1, pg, 1);
        if has_bases {
            (base, offsets) = (offsets, base);
        }
        require(offsets.bits() <= 64, "an offset has at most 64 bits")?;
        let (size, mut terms) = (shape.lane.bytes() as u64, Vec::new());
        if by_quadword {
            // The lanes of a quadword share its predicate and its address, which is in an even lane.
            let (n, granules) = (self.quadword_lanes(shape)?, self.environment.vl.granules());
            self.require_quadword_predicate(pg)?;
            let doublewords = Shape::vector(LaneType::I64, 2 * granules);
            require(offsets.shape() == doublewords, "the offsets must be a <vscale x 2 x i64>")?;
            access.mask = self.pick_lanes(pg, shape.lanes, |lane| lane / n);
            offsets = self.pick_lanes(offsets, shape.lanes, |lane| lane / n * 2);
            terms.push((self.computed(offsets.shape(), |lane| (lane % n) as u64), size));
        }
        let offsets =
            self.resize(addressing.starts_with(".sxtw"), Flags::empty(), offsets, LaneType::I64);
        terms.push((offsets, if addressing.ends_with(".index") { size } else { 1 }));
        access.pointers = self.slot(shape.with_lane(LaneType::Ptr));
        self.offset_pointers(access.pointers, base, terms, Flags::empty());
        match loads {
            true if name.starts_with("ldff1") => {
                one(self.speculative_load(Speculation::Gather, access, shape)?)
            }
            true => one(self.zeroing_load(access, shape)?),
            false => self.masked_store(access, call.args[0]),
        }
    }
}
