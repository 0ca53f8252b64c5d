//! Addresses, loads and stores.

use svesim_ir::{ConstKind, Type, Value};

use super::Result;
use super::data::{Step, steps};
use super::home::{File, Kind, Lanes, Reg, size_letter};
use super::writer::{Writer, put};

/// Whether zeros are a right reading of a value.
fn may_be_zero(value: &Value) -> bool {
    value.as_constant().is_some_and(|constant| {
        matches!(constant.kind, ConstKind::Zero | ConstKind::Undef | ConstKind::Poison)
    })
}

impl Writer<'_> {
    pub fn gep(&mut self, source: &Type, base: &Value, indices: &[Value]) -> Result<()> {
        let steps = steps(source, indices.iter().map(|index| index.as_constant()?.uniform_u64()))?;
        let on_vectors = self.ty().is_vector();
        let d = self.result(if on_vectors { File::Z } else { File::X });
        let taken = self.taken;
        if on_vectors && self.kind(base)? == Kind::Int {
            let n = self.x(base)?;
            put!(self, "mov {d}.d, {n}");
        } else {
            self.fill(d, base)?;
        }
        for (step, index) in steps.into_iter().zip(indices) {
            self.taken = taken;
            let (Step::Field(bytes) | Step::Scaled { bytes, .. }) = step;
            let size = self.number(bytes);
            if let Step::Scaled { scalable: true, .. } = step {
                self.need(self.target.has_sve(), "SVE")?;
                let vscale = self.scratch(File::X);
                put!(self, "cntd {vscale}", "lsr {vscale}, {vscale}, #1");
                put!(self, "mul {size}, {size}, {vscale}");
            }
            if matches!(step, Step::Scaled { .. }) {
                if self.kind(index)? != Kind::Int {
                    let (n, m) = (self.z_extended(index, true)?, self.scratch(File::Z));
                    let all = self.all(self.lanes(index)?);
                    put!(self, "mov {m}.d, {size}", "mla {d}.d, {all}/m, {n}.d, {m}.d");
                    continue;
                }
                let n = self.extended(index, true)?;
                put!(self, "mul {size}, {size}, {n}");
            }
            if on_vectors {
                let m = self.scratch(File::Z);
                put!(self, "mov {m}.d, {size}", "add {d}.d, {d}.d, {m}.d");
            } else {
                put!(self, "add {d}, {d}, {size}");
            }
        }
        Ok(())
    }

    /// A store of `stored`, or else a load.
    pub fn scalar_access(&mut self, ptr: &Value, stored: Option<&Value>) -> Result<()> {
        let ty = stored.map_or(self.ty(), |value| self.function.type_of(value));
        let (kind, bits) = (Kind::of(ty)?, ty.scalar_bits().unwrap_or(0));
        let size = match bits {
            _ if kind == Kind::Float => "",
            1 | 8 => "b",
            16 => "h",
            32 | 64 => "",
            _ => return Err(format!("`{ty}` in memory")),
        };
        let (op, reg) = match stored {
            None => ("ldr", self.result(kind.file())),
            Some(value) if kind == Kind::Float => ("str", self.z(value)?),
            Some(value) if bits == 1 => ("str", self.extended(value, false)?),
            Some(value) => ("str", self.x(value)?),
        };
        let (reg, base) = (reg.low(bits), self.x(ptr)?);
        put!(self, "{op}{size} {reg}, [{base}]");
        Ok(())
    }

    /// The address operand for a pointer, or for a vector of them.
    fn pointer(&mut self, ptr: &Value) -> Result<String> {
        if self.kind(ptr)? == Kind::Int {
            return Ok(self.x(ptr)?.to_string());
        }
        self.need_non_streaming()?;
        Ok(format!("{}.d", self.z(ptr)?))
    }

    pub fn is_non_streaming(&self) -> bool {
        self.target.sve && !self.target.streaming && !self.target.streaming_compatible
    }

    fn need_non_streaming(&self) -> Result<()> {
        self.need(self.is_non_streaming(), "non-streaming SVE")
    }

    /// `ld1` or `st1` of one vector. It gives the data's register and the predicate's.
    fn access_lanes(
        &mut self,
        address: &str,
        mask: Option<&Value>,
        stored: Option<&Value>,
    ) -> Result<(Reg, Reg)> {
        let ty = stored.map_or(self.ty(), |value| self.function.type_of(value));
        if Kind::of(ty)? != Kind::Vector {
            return Err(format!("`{ty}` in memory"));
        }
        let lanes = Lanes::of(ty)?;
        let (size, c) = (size_letter(lanes.bits), lanes.c);
        let g = match mask {
            Some(mask) => self.governing(mask)?,
            None => self.all(lanes),
        };
        let (op, t, zeroing) = match stored {
            Some(value) => ("st1", self.z(value)?, ""),
            None => ("ld1", self.result(File::Z), "/z"),
        };
        put!(self, "{op}{size} {{ {t}.{c} }}, {g}{zeroing}, [{address}]");
        Ok((t, g))
    }

    /// A whole or masked store of `stored`, or else a load.
    pub fn vector_access(
        &mut self,
        ptr: &Value,
        mask: Option<&Value>,
        stored: Option<&Value>,
    ) -> Result<(Reg, Reg)> {
        let address = self.pointer(ptr)?;
        self.access_lanes(&address, mask, stored)
    }

    pub fn masked_load(&mut self, ptr: &Value, mask: &Value, passthru: &Value) -> Result<()> {
        let (d, g) = self.vector_access(ptr, Some(mask), None)?;
        if !may_be_zero(passthru) {
            let (m, c) = (self.z(passthru)?, self.lanes(passthru)?.c);
            put!(self, "sel {d}.{c}, {g}, {d}.{c}, {m}.{c}");
        }
        Ok(())
    }

    /// `ld1.gather` and `st1.scatter`. `form` is the rest of the name, such as `.sxtw.index`.
    pub fn indexed_access(&mut self, form: &str, args: &[&Value]) -> Result<()> {
        self.need_non_streaming()?;
        let (stored, mask, mut base, mut offsets) = match *args {
            [mask, base, offsets] => (None, mask, base, offsets),
            [value, mask, base, offsets] => (Some(value), mask, base, offsets),
            _ => return self.unsupported(),
        };
        let Lanes { bits, c, .. } = stored.map_or(Lanes::of(self.ty()), |v| self.lanes(v))?;
        let shift = if form.ends_with(".index") { (bits / 8).ilog2() } else { 0 };
        let extension = match form.trim_end_matches(".index") {
            "" => "lsl",
            ".sxtw" => "sxtw",
            ".uxtw" => "uxtw",
            ".scalar.offset" => {
                (base, offsets) = (offsets, base);
                if self.bits(offsets) == 64 { "lsl" } else { "uxtw" }
            }
            _ => return self.unsupported(),
        };
        let modifier = match (extension, shift) {
            ("lsl", 0) => String::new(),
            (_, 0) => format!(", {extension}"),
            _ => format!(", {extension} #{shift}"),
        };
        let address = format!("{}, {}.{c}{modifier}", self.x(base)?, self.z(offsets)?);
        self.access_lanes(&address, Some(mask), stored).map(drop)
    }

    /// An access to `count` vectors, such as `ld3` or a multi-vector `st1`. They pass through Z0-Z3,
    /// which are consecutive and aligned.
    pub fn tuple_access(&mut self, op: &str, count: u8, args: &[&Value]) -> Result<()> {
        let [stored @ .., mask, ptr] = args else { return self.unsupported() };
        let is_load = op.starts_with("ld");
        let ty = stored.first().map_or(self.ty().member(0), |v| Some(self.function.type_of(v)));
        let lanes = ty.map(Lanes::of).transpose()?.filter(|lanes| lanes.bits == lanes.container);
        let (Some(Lanes { bits, t, .. }), true) =
            (lanes, stored.len() == if is_load { 0 } else { count.into() })
        else {
            return self.unsupported();
        };
        let mut list = Vec::new();
        for field in 0..count {
            let reg = self.scratch(File::Z);
            match stored.get(usize::from(field)) {
                Some(value) => self.fill(reg, value)?,
                None => self.pending.push((field.into(), reg)),
            }
            list.push(format!("{reg}.{t}"));
        }
        let g = match self.kind(mask)? {
            Kind::Counter => self.counter(mask)?,
            _ => self.governing(mask)?.to_string(),
        };
        let (list, size, base) = (list.join(", "), size_letter(bits), self.x(ptr)?);
        let zeroing = if is_load { "/z" } else { "" };
        put!(self, "{op}{size} {{ {list} }}, {g}{zeroing}, [{base}]");
        Ok(())
    }
}
