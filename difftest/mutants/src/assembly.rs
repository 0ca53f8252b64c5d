//! Faults in AArch64 assembly. These rules know no encoding: they propose text, and the assembler
//! throws out what does not exist.

use super::listing::{Instruction, Listing, predicate_number, words};
use super::{Fault, other_sign, others};

/// Those whose last two register operands do not commute.
const ORDERED: &str = "sub subs fsub sqsub uqsub shsub uhsub sdiv udiv fdiv lsl lsr asr ror bic orn
    cmp fcmp cmpgt cmpge cmplt cmple cmphi cmphs cmplo cmpls fcmgt fcmge cmgt cmge cmhi cmhs
    whilelo whilels whilelt whilele sel csel fcsel csinc csinv csneg uzp1 uzp2 zip1 zip2 trn1 trn2
    splice ext extr histcnt usdot tbl index mad msb fmad madd msub fmadd addp uaddwb uaddwt stp";
const REVERSED: &str = "sub subr, fsub fsubr, sdiv sdivr, udiv udivr, fdiv fdivr, lsl lslr,
    lsr lsrr, asr asrr, sqsub sqsubr, uqsub uqsubr";
const SIGNS: &str = "lsr asr, lsrr asrr, ld1b ld1sb, ld1h ld1sh, ld1w ld1sw, ldrb ldrsb, ldrh ldrsh,
    whilelo whilelt, whilels whilele, cmpgt cmphi, cmpge cmphs, cmplt cmplo, cmple cmpls,
    cmgt cmhi, cmge cmhs, fcvtzs fcvtzu, lt lo, le ls, gt hi, ge hs, sxtw uxtw, sxth uxth, sxtb uxtb";
const CONDITIONS: &str = "eq ne, lt le, gt ge, lo ls, hi hs, lt ge, gt le, lo hs, mi pl, vs vc";
const COMPARISONS: &str = "whilelo whilels, whilelt whilele, cbz cbnz, tbz tbnz, cmpeq cmpne,
    cmpgt cmpge, cmplt cmple, cmphi cmphs, cmplo cmpls, cmpeq cmpge, fcmgt fcmge, fcmlt fcmle,
    fcmeq fcmne, cmgt cmge, cmhi cmhs, cmeq cmhs";
const SIZES: &str = "cntb cnth, cnth cntw, cntw cntd, incb inch, inch incw, incw incd, decb dech,
    dech decw, decw decd, addvl addpl, ldrb ldrh, strb strh, uxtb uxth, uxth uxtw, sxtb sxth,
    sxth sxtw, revb revh, ld1b ld1h, ld1h ld1w, ld1w ld1d, st1b st1h, st1h st1w, st1w st1d";
/// Those that do the same at every element size, or nearly always have it from their neighbours.
const SIZELESS: &str = "mov movprfx and orr eor bic not pfalse ptest";
const OPERATIONS: &str = "add sub, add orr, adds subs, and orr eor, mul add, mla mls, mad msb,
    madd msub, lsl lsr, smax smin, umax umin, smaxv sminv, umaxv uminv, uaddv umaxv, andv orv eorv,
    sqadd add, uqadd add, sqsub sub, uqsub sub, abs neg, clz cls cnt, rbit revb, fadd fsub,
    fmul fdiv, fmla fmls, fmad fmsb, fmadd fmsub, fabs fneg, fmaxnm fminnm, fmaxnm fmax, fminnm fmin,
    zip1 zip2 trn1, uzp1 uzp2, trn1 trn2, uunpklo uunpkhi, sunpklo sunpkhi, punpklo punpkhi,
    lasta lastb, clasta clastb, brka brkb, csel csinc csinv, cset csetm, uaddwb uaddwt, saddwb saddwt,
    uhadd urhadd, shadd srhadd, uabd sub, sabd sub, umulh mul, smulh mul, incb decb, incw decw, incd decd";

/// The operand that holds a governing predicate.
const GOVERNING: usize = 1;

/// An instruction, and those round it in the text.
struct Site<'a> {
    listing: &'a Listing<'a>,
    earlier: &'a [Instruction],
    it: &'a Instruction,
    later: &'a [Instruction],
    has_loop: bool,
}

/// Each is a line, and the text to put there.
pub(super) fn edits(listing: &Listing) -> Vec<(Fault, (usize, String))> {
    let (all, has_loop, mut edits) = (&listing.instructions, listing.has_loop(), Vec::new());
    for (at, it) in all.iter().enumerate() {
        let site = Site { listing, earlier: &all[..at], it, later: &all[at + 1..], has_loop };
        let texts = |changed: Vec<Instruction>| changed.iter().map(ToString::to_string).collect();
        let found: [(Fault, Vec<String>); 10] = [
            (Fault::SwappedOperands, texts(site.swapped())),
            (Fault::Signedness, texts(site.signs())),
            (
                Fault::Comparison,
                texts([site.renamed(COMPARISONS), site.reworded(CONDITIONS)].concat()),
            ),
            (Fault::GoverningPredicate, texts(site.other_predicates())),
            (Fault::ElementSize, texts(site.sizes())),
            (Fault::VectorCount, texts(site.reworded("vlx2 vlx4"))),
            (Fault::NoVscale, Vec::from_iter(site.without_vscale())),
            (Fault::DroppedMask, Vec::from_iter(site.unmasked())),
            (Fault::OffByOne, texts(site.off_by_one())),
            (Fault::OtherOperation, texts(site.renamed(OPERATIONS))),
        ];
        for (fault, texts) in found {
            edits.extend(texts.into_iter().map(|text| (fault, (it.line, text))));
        }
    }
    edits
}

fn is_data_register(operand: &str) -> bool {
    let mut letters = operand.chars();
    let is_numbered = letters.next().is_some_and(|bank| "xwzvdshbqp".contains(bank))
        && letters.next().is_some_and(|digit| digit.is_ascii_digit());
    is_numbered && !operand.contains('/') || ["xzr", "wzr"].contains(&operand)
}

fn number(text: &str) -> Option<i128> {
    text.strip_prefix("0x").map_or(text.parse().ok(), |hex| i128::from_str_radix(hex, 16).ok())
}

/// `add` of a constant of either sign.
fn add(to: &str, from: &str, amount: i128) -> String {
    format!("{} {to}, {from}, #{}", if amount < 0 { "sub" } else { "add" }, amount.abs())
}

impl Site<'_> {
    fn renamed(&self, groups: &str) -> Vec<Instruction> {
        others(groups, &self.it.mnemonic).map(|name| self.it.named(name)).collect()
    }

    /// With another condition or keyword, in an operand or after `b.`.
    fn reworded(&self, groups: &str) -> Vec<Instruction> {
        let it = self.it;
        if let Some(condition) = it.mnemonic.strip_prefix("b.") {
            return others(groups, condition).map(|new| it.named(&format!("b.{new}"))).collect();
        }
        let changes = it.words().flat_map(|old| others(groups, old).map(move |new| (old, new)));
        changes.map(|(old, new)| it.map_words(|word| (word == old).then(|| new.into()))).collect()
    }

    fn swapped(&self) -> Vec<Instruction> {
        let it = self.it;
        let tests_equality = || {
            let reader = self.later.iter().find(|next| !next.is("mov"));
            reader.is_some_and(|next| {
                next.is("b.eq b.ne") || next.words().any(|word| ["eq", "ne"].contains(&word))
            })
        };
        if it.operands.iter().any(|operand| operand.ends_with("/m")) && !it.is("mad msb fmad") {
            return self.renamed(REVERSED);
        }
        let mut registers = (0..it.operands.len()).filter(|&at| is_data_register(&it.operands[at]));
        match (registers.next_back(), registers.next_back()) {
            (Some(b), Some(a))
                if it.is(ORDERED)
                    && (a > 0 || it.is("cmp fcmp stp"))
                    && !(it.is("cmp fcmp") && tests_equality()) =>
            {
                vec![it.with(a, &it.operands[b]).with(b, &it.operands[a])]
            }
            _ => Vec::new(),
        }
    }

    fn signs(&self) -> Vec<Instruction> {
        // vscale is positive, and no loop that ends counts to 2^63.
        let is_vscale = self.earlier.last().is_some_and(|last| last.is("cntd rdvl"));
        if is_vscale && self.it.is("lsr") || self.has_loop && self.it.is("whilelo whilels b.lo") {
            return Vec::new();
        }
        let prefixed = other_sign(&self.it.mnemonic).map(|name| self.it.named(&name));
        [self.renamed(SIGNS), self.reworded(SIGNS), Vec::from_iter(prefixed)].concat()
    }

    /// The number of the governing predicate.
    fn governing(&self) -> Option<u32> {
        let operand = self.it.operands.get(GOVERNING).filter(|it| !it.contains(['.', '[']))?;
        predicate_number(words(operand).next()?)
    }

    /// Whether the nearest write above makes a predicate all true.
    fn is_all_true(&self, number: u32) -> bool {
        let writer = self.earlier.iter().rfind(|it| it.predicates_written().contains(&number));
        writer.is_some_and(|it| it.is("ptrue") && it.operands.len() == 1)
    }

    fn governed_by(&self, number: u32) -> Instruction {
        let old = &self.it.operands[GOVERNING];
        let bank = if old.starts_with("pn") { "pn" } else { "p" };
        self.it
            .with(GOVERNING, format!("{bank}{number}{}", old.find('/').map_or("", |at| &old[at..])))
    }

    fn other_predicates(&self) -> Vec<Instruction> {
        let Some(old) = self.governing() else { return Vec::new() };
        let operand = &self.it.operands[GOVERNING];
        let recent = self.earlier.iter().rev().flat_map(Instruction::predicates_written);
        // Some other register is live on entry or holds junk, even where none is written.
        let mut numbers: Vec<u32> = recent.filter(|&new| new != old).take(2).collect();
        numbers.extend(numbers.is_empty().then_some(old ^ 1));
        numbers.retain(|&new| !self.is_all_true(new));
        let mut changed: Vec<_> = numbers.into_iter().map(|new| self.governed_by(new)).collect();
        if !self.is_all_true(old) {
            changed.extend(
                operand.strip_suffix("/m").map(|it| self.it.with(GOVERNING, format!("{it}/z"))),
            );
            changed.extend(
                operand.strip_suffix("/z").map(|it| self.it.with(GOVERNING, format!("{it}/m"))),
            );
        }
        changed
    }

    fn unmasked(&self) -> Option<String> {
        self.governing().filter(|&old| !self.is_all_true(old))?;
        let (bank, range) =
            if self.it.operands[GOVERNING].starts_with("pn") { ("pn", 8..16) } else { ("p", 0..8) };
        let spare = self.listing.spare_predicate(range)?;
        Some(format!("ptrue {bank}{spare}.b\n\t{}", self.governed_by(spare)))
    }

    fn sizes(&self) -> Vec<Instruction> {
        let (it, mut changed) = (self.it, self.renamed(SIZES));
        // A loop's latch looks at its first lane alone, which is alike at every size.
        if self.has_loop && it.is("pext") && !it.operands[0].starts_with('{') {
            return changed;
        }
        let is_sizeless = it.is(SIZELESS)
            && it
                .operands
                .last()
                .is_some_and(|last| !last.starts_with(['#', 'w', 'x']) || last == "#0");
        // All true at a narrower size is all true at this one.
        let steps: &[isize] = if it.is("ptrue") { &[1] } else { &[1, -1] };
        for &step in steps.iter().filter(|_| !is_sizeless) {
            changed.push(it.map_words(|word| {
                let sizes = ["b", "h", "s", "d"];
                let at = sizes.iter().position(|size| *size == word)?.checked_add_signed(step)?;
                sizes.get(at).map(|size| (*size).to_owned())
            }));
        }
        // In a loop this nearly always needs 2^32 iterations to show.
        if !self.has_loop
            && it.is("add sub mul lsl lsr asr cmp csel whilelo whilels whilelt whilele")
        {
            let narrow = |word: &str| word.strip_prefix('x').map(|rest| format!("w{rest}"));
            changed.push(it.map_words(narrow));
        }
        changed
    }

    /// As if vscale were 1.
    fn without_vscale(&self) -> Option<String> {
        let (it, last) = (self.it, self.it.operands.last()?);
        if let Some(address) = last.strip_suffix(", mul vl]") {
            let (base, vectors) = address.strip_prefix('[')?.split_once(", #")?;
            let (bytes, access) =
                (16 * number(vectors)?, it.with(it.operands.len() - 1, format!("[{base}]")));
            // A spill slot may lie anywhere.
            return (!["sp", "x29"].contains(&base)).then(|| {
                format!("{}\n\t{access}\n\t{}", add(base, base, bytes), add(base, base, -bytes))
            });
        }
        let (to, factor) =
            (&it.operands[0], last.split_once('#').map_or(Some(1), |it| number(it.1))?);
        let (stem, size) = it.mnemonic.split_at_checked(3)?;
        let amount = factor
            * match size {
                "b" | "vl" | "l" => 16,
                "h" => 8,
                "w" => 4,
                "d" | "pl" => 2,
                _ => return None,
            };
        match stem {
            "cnt" | "rdv" => Some(format!("mov {to}, #{amount}")),
            "inc" => Some(add(to, to, amount)),
            "dec" => Some(add(to, to, -amount)),
            "add" if it.is("addvl addpl") => Some(add(to, it.operands.get(1)?, amount)),
            _ => None,
        }
    }

    fn off_by_one(&self) -> Vec<Instruction> {
        let mut changed = Vec::new();
        for (at, operand) in self.it.operands.iter().enumerate() {
            for (mark, _) in operand.match_indices(['#', '[']) {
                let (head, rest) = operand.split_at(mark + 1);
                let (digits, tail) = rest.split_at(rest.find([',', ']']).unwrap_or(rest.len()));
                let values = number(digits).into_iter().flat_map(|value| [value - 1, value + 1]);
                changed
                    .extend(values.map(|value| self.it.with(at, format!("{head}{value}{tail}"))));
            }
        }
        changed
    }
}
