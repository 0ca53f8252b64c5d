//! A function's IR as lines of text, read just far enough to find sites, and edits of those lines.

use std::collections::BTreeMap;

/// What stands in place of some lines of a module, by their numbers.
#[derive(Clone, Debug, Default)]
pub struct Edit(BTreeMap<usize, String>);

impl Edit {
    pub(super) fn with(mut self, line: usize, text: String) -> Self {
        self.0.insert(line, text);
        self
    }

    pub(super) fn line(&self, number: usize) -> Option<&str> {
        self.0.get(&number).map(String::as_str)
    }

    pub fn apply(&self, text: &str) -> String {
        let line = |(number, old)| self.line(number).unwrap_or(old);
        text.lines().enumerate().flat_map(|it| [line(it), "\n"]).collect()
    }

    /// The lines that go and come, marked `-` and `+`.
    pub fn show(&self, text: &str) -> String {
        let (lines, mut shown) = (Vec::from_iter(text.lines()), String::new());
        for (&number, new) in &self.0 {
            shown += &format!("-{}\n", lines[number]);
            shown.extend(new.lines().map(|line| format!("+{line}\n")));
        }
        shown
    }
}

#[derive(Clone, Copy)]
pub(super) struct Inst<'t> {
    pub line: usize,
    pub whole: &'t str,
    /// Without its `%`.
    pub block: &'t str,
    /// With its `%`, or empty if there is no result.
    pub name: &'t str,
    /// What follows the name, without metadata.
    pub text: &'t str,
}

/// A comparison or a binary operation. The `op` of a comparison is its predicate.
#[derive(Clone, Copy)]
pub(super) struct Binary<'t> {
    pub op: &'t str,
    pub ty: &'t str,
    pub lhs: &'t str,
    pub rhs: &'t str,
}

pub(super) struct Phi<'t> {
    pub ty: &'t str,
    /// Each value, and its block without the `%`.
    pub incoming: Vec<(&'t str, &'t str)>,
}

impl<'t> Inst<'t> {
    pub fn is_named(&self, stem: &str) -> bool {
        self.name.strip_prefix('%').is_some_and(|name| name.starts_with(stem))
    }

    pub fn uses(&self, value: &str) -> bool {
        self.text.split(|c| !is_in_name(c)).any(|word| word == value)
    }

    pub fn comparison(&self) -> Option<Binary<'t>> {
        binary(self.text.strip_prefix("icmp ")?.trim_start_matches("samesign "))
    }

    pub fn binary(&self) -> Option<Binary<'t>> {
        binary(self.text).filter(|it| ["add", "sub", "mul", "shl", "and"].contains(&it.op))
    }

    pub fn phi(&self) -> Option<Phi<'t>> {
        let (ty, rest) = self.text.strip_prefix("phi ")?.split_once(" [ ")?;
        let pairs = rest.strip_suffix(" ]")?.split(" ], [ ").map(|pair| pair.rsplit_once(", %"));
        Some(Phi { ty, incoming: pairs.collect::<Option<_>>()? })
    }

    /// The type that a load of a vector gives, masked or not.
    pub fn loaded_vector(&self) -> Option<&'t str> {
        let is_load = self.text.starts_with("load <") || self.text.contains("@llvm.masked.load");
        self.text.get(self.text.find('<')?..=self.text.find('>')?).filter(|_| is_load)
    }

    /// The count that `llvm.get.active.lane.mask` stops at, and its type.
    pub fn lane_mask_bound(&self) -> Option<(&'t str, &'t str)> {
        let (_, call) = self.text.split_once("@llvm.get.active.lane.mask")?;
        let (ty, bound) = call.split_once(", ")?.1.split_once(')')?.0.split_once(' ')?;
        Some((bound.rsplit(' ').next()?, ty))
    }

    /// Computes the result by `code`, whose last line has no name.
    pub fn becomes(&self, code: &str) -> Edit {
        let (first, last) = code.rsplit_once('\n').unwrap_or(("", code));
        Edit::default().with(self.line, format!("{}  {} = {last}", indented(first), self.name))
    }

    /// As [`Self::becomes`], where `code` has the old result as `%plant.old`.
    pub fn then(&self, code: &str) -> Edit {
        self.becomes(&format!("%plant.old = {}\n{code}", self.text))
    }

    /// Uses `new` for the operand `old`, after `code`.
    pub fn using(&self, code: &str, old: &str, new: &str) -> Edit {
        let line = renamed(self.whole, |word| (word == old).then(|| new.to_owned()));
        Edit::default().with(self.line, indented(code) + &line)
    }
}

fn binary(text: &str) -> Option<Binary<'_>> {
    let (op, mut rest) = text.split_once(' ')?;
    rest = rest.trim_start_matches("nuw ").trim_start_matches("nsw ");
    let (left, rhs) = rest.split_once(", ")?;
    let (ty, lhs) = left.rsplit_once(' ')?;
    Some(Binary { op, ty, lhs, rhs })
}

pub(super) struct Body<'t> {
    pub insts: Vec<Inst<'t>>,
    header: &'t str,
}

impl<'t> Body<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut lines = text.lines().enumerate().skip_while(|it| !it.1.starts_with("define "));
        let header = lines.next().map_or("", |it| it.1);
        let (mut insts, mut block) = (Vec::new(), "");
        for (line, whole) in lines.take_while(|it| it.1 != "}") {
            if let Some(inst) = whole.strip_prefix("  ") {
                let inst = inst.split_once(", !").map_or(inst, |it| it.0);
                let (name, text) = inst.split_once(" = ").unwrap_or(("", inst));
                insts.push(Inst { line, whole, block, name, text });
            } else if let Some((label, _)) = whole.split_once(':') {
                block = label;
            }
        }
        Self { insts, header }
    }

    pub fn definition(&self, value: &str) -> Option<&Inst<'t>> {
        self.insts.iter().find(|it| it.name == value)
    }

    pub fn is_parameter(&self, value: &str) -> bool {
        value.starts_with('%') && self.header.split(|c| !is_in_name(c)).any(|word| word == value)
    }

    pub fn blocks(&self) -> impl Iterator<Item = &[Inst<'t>]> {
        self.insts.chunk_by(|a, b| a.block == b.block)
    }

    /// The loops of one block, which is how the vectoriser leaves most.
    pub fn loops(&self) -> impl Iterator<Item = Loop<'_, 't>> {
        let repeats = |it: &&[Inst]| it[it.len() - 1].uses(&format!("%{}", it[0].block));
        self.blocks().filter(repeats).map(Loop)
    }

    /// The bytes in the narrowest lane that the function loads.
    pub fn element_bytes(&self) -> u32 {
        let loaded = self.insts.iter().filter_map(|it| lane_bits(it.loaded_vector()?));
        loaded.min().map_or(1, |bits| bits.div_ceil(8))
    }

    /// What a value comes to at vscale 1, if it depends on vscale and on nothing else.
    pub fn without_vscale(&self, value: &str) -> Option<i64> {
        self.definition(value).and_then(|_| self.at_vscale_one(value))
    }

    fn at_vscale_one(&self, value: &str) -> Option<i64> {
        let Some(inst) = self.definition(value) else { return value.parse().ok() };
        if inst.text.contains("@llvm.vscale") {
            return Some(1);
        }
        let it = inst.binary()?;
        let (lhs, rhs) = (self.at_vscale_one(it.lhs)?, self.at_vscale_one(it.rhs)?);
        match it.op {
            "add" => lhs.checked_add(rhs),
            "sub" => lhs.checked_sub(rhs),
            "mul" => lhs.checked_mul(rhs),
            "shl" => lhs.checked_shl(rhs.try_into().ok()?),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Loop<'b, 't>(pub &'b [Inst<'t>]);

impl<'b, 't> Loop<'b, 't> {
    pub fn label(self) -> &'t str {
        self.0[0].block
    }

    pub fn is_vector(self) -> bool {
        self.label().contains("vector.body")
    }

    pub fn definition(self, value: &str) -> Option<&'b Inst<'t>> {
        self.0.iter().find(|it| it.name == value)
    }

    /// Each phi, its type, and the instruction that gives its next value.
    pub fn carried(self) -> impl Iterator<Item = (&'b Inst<'t>, &'t str, &'b Inst<'t>)> {
        self.0.iter().filter_map(move |inst| {
            let phi = inst.phi()?;
            let next = phi.incoming.iter().find(|it| it.1 == self.label())?.0;
            Some((inst, phi.ty, self.definition(next).filter(|it| it.phi().is_none())?))
        })
    }

    /// The addition that advances a vector loop's index, and its step.
    pub fn step(self) -> Option<(&'b Inst<'t>, &'t str)> {
        let (index, _, next) = self.carried().find(|it| it.0.is_named("index"))?;
        let add = next.binary()?;
        Some((next, if add.lhs == index.name { add.rhs } else { add.lhs }))
    }

    /// The test that ends the loop when a counter reaches a bound, which is its `rhs`.
    pub fn exit_test(self) -> Option<(&'b Inst<'t>, Binary<'t>)> {
        let condition = self.0.last()?.text.strip_prefix("br i1 ")?.split_once(',')?.0;
        let inst = self.definition(condition)?;
        let test = inst.comparison()?;
        (test.op == "eq" && test.ty != "ptr" && self.definition(test.rhs).is_none())
            .then_some((inst, test))
    }
}

/// `i16` of `<vscale x 8 x i16>`, and a scalar type itself.
pub(super) fn lane(ty: &str) -> &str {
    ty.rsplit(' ').next().unwrap_or(ty).trim_end_matches('>')
}

pub(super) fn lane_bits(ty: &str) -> Option<u32> {
    match lane(ty) {
        "half" | "bfloat" => Some(16),
        "float" => Some(32),
        "double" => Some(64),
        other => other.strip_prefix('i')?.parse().ok(),
    }
}

pub(super) fn indented(code: &str) -> String {
    code.lines().map(|line| format!("  {line}\n")).collect()
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || "%@._$".contains(c)
}

/// `text` with each name changed that `new` has another for. This serves for assembly too.
pub(crate) fn renamed(text: &str, new: impl Fn(&str) -> Option<String>) -> String {
    let mut result = String::with_capacity(text.len());
    for piece in text.split_inclusive(|c| !is_in_name(c)) {
        let word = piece.trim_end_matches(|c| !is_in_name(c));
        result += new(word).as_deref().unwrap_or(word);
        result += &piece[word.len()..];
    }
    result
}

/// A module without its other functions, and without the globals that this one does not name.
pub fn cut_out(module: &str, function: &str) -> Option<String> {
    let (lines, named) = (Vec::from_iter(module.lines()), format!("@{function}("));
    let start = lines.iter().position(|it| it.starts_with("define ") && it.contains(&named))?;
    let own = start..=start + lines[start..].iter().position(|it| *it == "}")?;
    let words = lines[own.clone()].iter().flat_map(|it| it.split(|c| !is_in_name(c)));
    let used = Vec::from_iter(words.filter(|word| word.starts_with('@')));
    let is_needed = |line: &str| match line.split(|c| !is_in_name(c)).find(|it| it.starts_with('@'))
    {
        Some(global) if line.starts_with(['@', 'd']) => used.contains(&global),
        _ => {
            line.starts_with(['!', '%'])
                || line.starts_with("target ")
                || line.starts_with("attributes ")
        }
    };
    let kept = lines.iter().enumerate().filter(|(at, line)| own.contains(at) || is_needed(line));
    Some(kept.flat_map(|it| [*it.1, "\n"]).collect())
}
