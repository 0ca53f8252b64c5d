//! Calls llc's code under QEMU as the pieces say, with junk in every other bit.
//!
//! Registers, stack, blocks and the callee's slots all lie in one arena, so that every place is an
//! offset into one image.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use svesim_abi::{Argument, Call, Convention, Extension, Piece, Place};
use svesim_ir::Function;
use svesim_oracle as oracle;

use crate::callee::{Callee, MAX_VSCALE, Slot};
use crate::{signature, table};

const ARENA: usize = 0x2000_0000;
const ARENA_BYTES: usize = 0x1_0000;
const BEFORE: usize = 0;
const AFTER: usize = 0x1000;
const STACK: usize = 0x6000;
const BLOCKS: usize = 0x7000;
const SLOTS: usize = 0xa000;

struct Case {
    header: String,
    function: Function,
    call: Call,
    callee: Callee,
}

impl Case {
    /// `None` if the signature is unsupported, too large for the arena, or beyond llc.
    fn new(convention: Convention, result: &str, parameters: &[String]) -> Option<Self> {
        let named = parameters.iter().enumerate().map(|(i, ty)| format!("{ty} %a{i}"));
        let header = format!("{result} @f({})", named.collect::<Vec<_>>().join(", "));
        let function = table::parse(&header);
        let call = Call::on(convention, &function, None).ok()?;
        // llc 22 crashes on a callee that takes this type on the stack.
        if header.contains("<3 x float>") && call.stack_size != 0 {
            return None;
        }
        // It also misplaces an SVE frame under this convention: see `preserve-all-sve-frame`.
        if header.contains("preserve_allcc") && header.contains("vscale") {
            return None;
        }
        // It overlooks an `svcount` result when it picks what to save: see `svcount-result-saves`.
        if result.contains("svcount") && !result.contains("vscale") {
            return None;
        }
        // It refuses this convention by name for Apple, though it takes SVE arguments there.
        if convention == Convention::Apple && header.contains("aarch64_sve_vector_pcs") {
            return None;
        }
        let callee = Callee::new(&function, ARENA + SLOTS);
        let fits = callee.next_address <= ARENA + ARENA_BYTES && callee.body.lines().count() < 500;
        fits.then_some(Self { header, function, call, callee })
    }
}

/// One call at one vscale.
struct Trial<'a> {
    case: &'a Case,
    vscale: u32,
    image: Vec<u8>,
    blocks: Vec<usize>,
    /// The bits that the callee's slots must hold afterwards, by bit offset.
    expected: Vec<(usize, bool)>,
}

fn bit(image: &[u8], at: usize) -> bool {
    image[at / 8] >> (at % 8) & 1 == 1
}

fn set_bit(image: &mut [u8], at: usize, value: bool) {
    image[at / 8] = image[at / 8] & !(1 << (at % 8)) | u8::from(value) << (at % 8);
}

impl<'a> Trial<'a> {
    fn new(case: &'a Case, index: usize, vscale: u32, rng: &mut impl Rng) -> Self {
        let mut image = vec![0; ARENA_BYTES];
        rng.fill(&mut image[..]);
        let mut trial = Self { case, vscale, image, blocks: Vec::new(), expected: Vec::new() };
        trial.put(Place::X(30), index);
        let mut free = BLOCKS;
        for block in &case.call.blocks {
            trial.blocks.push(free);
            trial.put(block.pointer, ARENA + free);
            free += block.size.bytes(vscale.into()).next_multiple_of(16) as usize;
        }
        assert!(free <= SLOTS && STACK + case.call.stack_size as usize <= BLOCKS);
        (0..case.call.arguments.len()).for_each(|argument| trial.pass(argument));
        trial
    }

    fn offset(&self, place: Place, registers: usize) -> usize {
        let vector = 16 * self.vscale as usize;
        match place {
            Place::X(n) => registers + 8 * usize::from(n),
            Place::Z(n) => registers + 256 + vector * usize::from(n),
            Place::P(n) => registers + 256 + vector * 32 + vector / 8 * usize::from(n),
            Place::Stack(offset) => {
                assert!(offset < self.case.call.stack_size, "{}", self.case.header);
                STACK + offset as usize
            }
            Place::Block { index, offset } => {
                self.blocks[index] + offset.bytes(self.vscale.into()) as usize
            }
        }
    }

    fn put(&mut self, place: Place, value: usize) {
        let at = self.offset(place, BEFORE);
        self.image[at..at + 8].copy_from_slice(&(value as u64).to_le_bytes());
    }

    /// Pairs each bit that `pieces` place with its bit in `slots`, and checks that they cover those.
    fn pairs(&self, pieces: &[Piece], slots: &[Slot], registers: usize) -> Vec<(usize, usize)> {
        let in_slot = |slot: &Slot, lane: u32, bit: u32| {
            8 * (slot.address - ARENA) + (lane * slot.stride + bit) as usize
        };
        let mut pairs = Vec::new();
        for piece in pieces {
            let start = 8 * self.offset(piece.place, registers);
            for (i, lane) in piece.lanes_at(self.vscale).enumerate() {
                let placed = start + i * piece.stride as usize..;
                let slot = &slots[piece.leaf as usize];
                pairs.extend(placed.zip(piece.bits.clone().map(|bit| in_slot(slot, lane, bit))));
            }
        }
        let all = slots.iter().flat_map(|slot| {
            let lanes = slot.lanes * if slot.scalable { self.vscale } else { 1 };
            (0..lanes)
                .flat_map(move |lane| (0..slot.width).map(move |bit| in_slot(slot, lane, bit)))
        });
        assert!(pairs.iter().map(|pair| pair.1).eq(all), "coverage of {}", self.case.header);
        pairs
    }

    /// The bits above `piece` that its extension fixes, and their value given `image`.
    fn extension(&self, piece: &Piece, image: &[u8], registers: usize) -> (Range<usize>, bool) {
        let start = 8 * self.offset(piece.place, registers);
        let end = start + piece.bits.len();
        match piece.extension {
            Extension::None => (end..end, false),
            Extension::Zero(width) => (end..start + width as usize, false),
            Extension::Sign(width) => (end..start + width as usize, bit(image, end - 1)),
        }
    }

    /// The junk already in place serves as the argument's value.
    fn pass(&mut self, argument: usize) {
        let Case { function, call, callee, .. } = self.case;
        let (param, slots) = (&function.params[argument], &callee.arguments[argument]);
        let first = slots.first().map_or(0, |slot| 8 * (slot.address - ARENA));
        let pieces = match &call.arguments[argument] {
            Argument::Pieces(pieces) => pieces,
            Argument::ByVal { offset, .. } => {
                let address = ARENA + self.offset(Place::Stack(*offset), BEFORE);
                return self
                    .expected
                    .extend((0..64).map(|i| (first + i, address as u64 >> i & 1 == 1)));
            }
        };
        for piece in pieces {
            let (bits, value) = self.extension(piece, &self.image, BEFORE);
            bits.for_each(|at| set_bit(&mut self.image, at, value));
        }
        for (placed, in_slot) in self.pairs(pieces, slots, BEFORE) {
            self.expected.push((in_slot, bit(&self.image, placed)));
        }
        // The callee extends a scalar integer, and must get that right from what we guarantee.
        if param.ty.is_int() {
            let fill = param.attributes.has("signext") && self.expected.last().unwrap().1;
            self.expected
                .extend((slots[0].width..slots[0].stride).map(|i| (first + i as usize, fill)));
        }
    }

    /// What is wrong with `after`, the image that the call left.
    fn fault(&self, after: &[u8]) -> Option<String> {
        let Case { call, callee, .. } = self.case;
        if let Some((at, _)) = self.expected.iter().find(|&&(at, value)| bit(after, at) != value) {
            let holds =
                |slots: &Vec<Slot>| slots.first().is_some_and(|it| it.address <= ARENA + at / 8);
            return Some(format!("argument {}", callee.arguments.iter().rposition(holds).unwrap()));
        }
        let pairs = self.pairs(&call.result, &callee.result, AFTER);
        if pairs
            .into_iter()
            .any(|(placed, in_slot)| bit(after, placed) != bit(&self.image, in_slot))
        {
            return Some("result".into());
        }
        for piece in &call.result {
            let (mut bits, value) = self.extension(piece, after, AFTER);
            if bits.any(|at| bit(after, at) != value) {
                return Some("extension of the result".into());
            }
        }

        // The callee clobbers everything, so exactly the callee-saved bytes survive.
        let survives = |place: Place, bytes: Range<usize>| {
            after[self.offset(place, AFTER)..][bytes.clone()]
                == self.image[self.offset(place, BEFORE)..][bytes]
        };
        let (saved, vector) = (call.callee_saved, 16 * self.vscale as usize);
        let x = (9..30).all(|n| survives(Place::X(n), 0..8) == saved.x().any(|it| it == n));
        let p = (0..16).all(|n| survives(Place::P(n), 0..vector / 8) == saved.p().contains(&n));
        let z = (0..32).all(|n| {
            let kept = if saved.z().contains(&n) { saved.z_bytes(self.vscale) } else { 0 };
            (0..vector).step_by(8).all(|at| survives(Place::Z(n), at..at + 8) == (at < kept))
        });
        (!(x && z && p)).then(|| format!("callee-saved registers, not {saved:?}"))
    }
}

fn check(convention: Convention, cases: &[Case], rng: &mut impl Rng) {
    // A known vscale lets llc keep long fixed vectors in Z registers, which must change nothing.
    let pinned = |index: usize| index % 3 == 2;
    let mut module = "declare void @store_byte(i1, ptr)\n".to_owned();
    let mut driver =
        format!("ARENA={ARENA}; ARENA_BYTES={ARENA_BYTES}; AFTER={AFTER}; STACK={STACK}\n");
    driver += include_str!("driver.s");
    for (index, Case { header, callee, .. }) in cases.iter().enumerate() {
        let header = header.replace("@f", &format!("@f{index}"));
        let range =
            if pinned(index) { format!("vscale_range({MAX_VSCALE})") } else { String::new() };
        module += &format!("define {header} nounwind {range} {{\n{}}}\n", callee.body);
        driver += &format!(".xword f{index}\n");
    }
    let folder = oracle::tempdir().unwrap();
    let (object, program) = (folder.path().join("callees.o"), folder.path().join("driver"));
    // This triple has Apple's convention in an object that Linux can run.
    let triple = match convention {
        Convention::Aapcs => "-mtriple=aarch64-linux-gnu",
        Convention::Apple => "-mtriple=arm64-apple-macos-elf",
    };
    let target = [triple, "-mattr=+sve2p1,+bf16", "-filetype=obj", "-o"];
    oracle::text(oracle::llvm("llc").args(target).arg(&object), &module);
    let link = ["-nostdlib", "-static", "-fuse-ld=lld", "-x", "assembler", "-", "-o"];
    oracle::text(oracle::clang().arg(&object).args(link).arg(&program), &driver);

    let mut faults = Vec::new();
    for vscale in [1, MAX_VSCALE] {
        let runnable =
            cases.iter().enumerate().filter(|(i, _)| vscale == MAX_VSCALE || !pinned(*i));
        let trials: Vec<_> = runnable.map(|(i, case)| Trial::new(case, i, vscale, rng)).collect();
        let images: Vec<_> = trials.iter().map(|trial| &trial.image[..]).collect();
        let cpu = format!("max,sve-default-vector-length={}", 16 * vscale);
        let run =
            oracle::attempt(oracle::qemu().args(["-cpu", &cpu]).arg(&program), &images.concat());
        if let Some(Trial { case, .. }) = trials.get(run.stdout.len() / ARENA_BYTES) {
            faults.push(format!(
                "{} at vscale {vscale}: {}\n  {}",
                run.status,
                case.header,
                table::show(&case.call)
            ));
        }
        for (trial, after) in trials.iter().zip(run.stdout.chunks(ARENA_BYTES)) {
            let Case { header, call, .. } = trial.case;
            let report =
                |fault| format!("{fault} at vscale {vscale}: {header}\n  {}", table::show(call));
            faults.extend(trial.fault(after).map(report));
        }
    }
    assert!(faults.is_empty(), "{} calls are wrong:\n{}", faults.len(), faults.join("\n"));
}

fn check_random(convention: Convention, count: usize) {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let signatures = std::iter::repeat_with(|| signature::random(&mut rng)).take(2000);
    let cases =
        signatures.filter_map(|(result, parameters)| Case::new(convention, &result, &parameters));
    let cases: Vec<_> = cases.take(count).collect();
    assert_eq!(cases.len(), count);
    assert!(cases.iter().filter(|case| case.call.stack_size != 0).count() > count / 6);
    assert!(cases.iter().filter(|case| !case.call.blocks.is_empty()).count() > count / 6);
    check(convention, &cases, &mut rng);
}

#[test]
#[ignore = "needs LLVM 22 and QEMU"]
fn random_signatures_match_llc() {
    check_random(Convention::Aapcs, 600);
}

#[test]
#[ignore = "needs LLVM 22 and QEMU"]
fn random_signatures_match_llc_for_apple() {
    check_random(Convention::Apple, 300);
}

#[test]
#[ignore = "needs LLVM 22 and QEMU"]
fn the_table_matches_llc() {
    let case = |(signature, _): (&str, &str)| {
        let (result, parameters) = signature.split_once(" <- ").unwrap();
        let parameters: Vec<_> = parameters.split("; ").map(str::to_owned).collect();
        Case::new(Convention::Aapcs, result, &parameters).unwrap()
    };
    // llc saves too little there: see `svcount-result-saves`.
    let rows = table::rows().filter(|row| !row.0.starts_with("target(\"aarch64.svcount\") <-"));
    check(
        Convention::Aapcs,
        &rows.map(case).collect::<Vec<_>>(),
        &mut ChaCha8Rng::seed_from_u64(0),
    );
}
