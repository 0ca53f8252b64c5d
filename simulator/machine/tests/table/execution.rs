//! Whole runs: steps, stops, calls, features and coverage.

use svesim_features::Features;
use svesim_lanes::VectorLength;
use svesim_machine::{
    Branch, Coverage, Cpu, Executable, LR, Options, Outcome, RETURN_ADDRESS, Register, SP, Stopped,
    encode,
};
use svesim_memory::{Content, Memory, Region, Stop};

use crate::Bare;

const BASE: u64 = 0x1000;
const DATA: u64 = 0x8000;
/// The addresses of `memcpy`, `sqrtf` and `puts` are 0x100, 0x104 and 0x108 past the code's.
const EXTERNALS: [&str; 3] = ["memcpy", "sqrtf", "puts"];

fn build(lines: &str) -> Executable {
    let word = |line: &str| match line.trim().strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).unwrap(),
        None => encode(line, &Bare).unwrap(),
    };
    let words: Vec<u32> = lines.split(';').map(word).collect();
    Executable::new(BASE, &words, (BASE + 0x100..).step_by(4).zip(EXTERNALS.map(String::from)), [])
}

struct Machine {
    cpu: Cpu,
    memory: Memory,
    options: Options,
}

impl Machine {
    /// 64 bytes of data count up from zero.
    fn new(arguments: &[u64]) -> Self {
        let mut cpu = Cpu::new(VectorLength::MIN);
        cpu.reset(svesim_features::Mode::Normal, [VectorLength::from_vscale(2).unwrap(); 2], 7);
        cpu.set_x(SP, cpu.x(SP) & !15);
        (0..).zip(arguments).for_each(|(n, &value)| cpu.set_x(n, value));
        let (name, bytes) = ("data".to_owned(), (0..64).collect());
        let data =
            Region { name, addresses: DATA..DATA + 64, bytes, shadow: Vec::new(), writable: true };
        let options = Options { max_steps: 1000, ..Options::default() };
        Machine { cpu, memory: Memory::with_regions(vec![data]), options }
    }

    fn run(&mut self, lines: &str) -> Outcome {
        build(lines).run(&mut self.cpu, &mut self.memory, BASE, &self.options, None)
    }

    /// The stop, and the number of the instruction where it arose.
    fn stop(&mut self, lines: &str) -> (Stop, u64) {
        let Stopped { stop, pc } = self.run(lines).result.unwrap_err();
        (stop, (pc - BASE) / 4)
    }
}

const SUM: &str =
    "mov x1, #0; cbz x0, #16; add x1, x1, x0; subs x0, x0, #1; b.ne #-8; mov x0, x1; ret";

#[test]
fn steps_are_counted_exactly() {
    let mut machine = Machine::new(&[10]);
    machine.options.max_steps = 34;
    assert_eq!(machine.run(SUM), Outcome { steps: 34, result: Ok(()) });
    assert_eq!(machine.cpu.x(0), 55);
    machine.cpu.set_x(0, 10);
    machine.options.max_steps = 33;
    assert_eq!(machine.stop(SUM), (Stop::OutOfSteps, 6));
    assert_eq!(machine.stop("b #0"), (Stop::OutOfSteps, 0));
}

#[test]
fn stepping_follows_the_same_path() {
    let (executable, Machine { mut cpu, mut memory, options }) = (build(SUM), Machine::new(&[2]));
    cpu.set_x(LR, RETURN_ADDRESS);
    let next = |&pc: &u64| {
        Some(executable.step(&mut cpu, &mut memory, pc, &options).unwrap())
            .filter(|&pc| pc != RETURN_ADDRESS)
    };
    let path: Vec<_> = std::iter::successors(Some(BASE), next).map(|pc| (pc - BASE) / 4).collect();
    assert_eq!(path, [0, 1, 2, 3, 4, 2, 3, 4, 5, 6]);
}

#[test]
fn coverage_accumulates() {
    let executable = build(SUM);
    let cover = |argument| {
        let (Machine { mut cpu, mut memory, options }, mut coverage) =
            (Machine::new(&[argument]), Coverage::new(&executable));
        executable.run(&mut cpu, &mut memory, BASE, &options, Some(&mut coverage));
        coverage
    };
    let numbers =
        |coverage: &Coverage| coverage.reached().map(|pc| (pc - BASE) / 4).collect::<Vec<_>>();
    let mut coverage = cover(0);
    assert_eq!(numbers(&coverage), [0, 1, 5, 6]);
    coverage.merge(&std::thread::scope(|scope| scope.spawn(|| cover(3)).join().unwrap()));
    assert_eq!(numbers(&coverage), [0, 1, 2, 3, 4, 5, 6]);
}

#[test]
fn each_way_to_go_wrong_has_its_own_stop() {
    let undefined = |text: &str| Stop::Undefined(text.to_owned());
    let unsupported = |text: &str| Stop::Unsupported(text.to_owned());
    for (lines, stop, at) in [
        ("nop; b #-8", undefined("jumps to 0xffc, which is outside its code"), 1),
        ("nop; nop", undefined("jumps to 0x1008, which is outside its code"), 1),
        ("adr x0, #2; br x0", undefined("jumps to 0x1002, which is outside its code"), 1),
        ("nop; 0xffffffff", undefined("runs into the unallocated word 0xffffffff"), 1),
        ("nop; 0x80a00000", unsupported("fmopa za.s, p/m, p/m, z.b, z.b (sme-f8f32)"), 1),
        ("nop; bl #260", unsupported("call to puts"), 1),
        ("brk #1", Stop::Ended(svesim_memory::Ending::Trap), 0),
        (
            "sub sp, x0, #8; ldr x1, [sp, #8]",
            undefined("uses sp as a base while it is 8 past a multiple of 16"),
            1,
        ),
        (
            "ldr x0, [x0], #8",
            undefined(
                "is unpredictable: an instruction names one register twice, or one that it must not",
            ),
            0,
        ),
        (
            "movprfx z0, z1; ret",
            undefined("is unpredictable: the instruction after `movprfx` is not destructive"),
            0,
        ),
        (
            "movprfx z0, z1; 0x80a00000",
            unsupported("fmopa za.s, p/m, p/m, z.b, z.b (sme-f8f32)"),
            1,
        ),
        ("mov x0, #2; msr fpcr, x0", unsupported("FPCR.AHP, EBF, NEP, AH or FIZ"), 1),
    ] {
        assert_eq!(Machine::new(&[DATA]).stop(lines), (stop, at), "{lines}");
    }
    let (stop, at) = Machine::new(&[DATA]).stop("ldr x1, [x0, #56]; ldur x1, [x0, #57]");
    assert!(
        matches!((&stop, at), (Stop::Fault(fault), 1) if fault.address == DATA + 57),
        "{stop:?}"
    );
}

#[test]
fn fpsr_can_be_read_only_while_it_is_known() {
    let unknown = (Stop::Unsupported("FPSR's cumulative flags".to_owned()), 1);
    for raiser in ["fadd s0, s0, s0", "scvtf z0.s, p0/m, z0.s", "uqadd b0, b0, b0", "bl #260"] {
        assert_eq!(Machine::new(&[]).stop(&format!("{raiser}; mrs x0, fpsr")), unknown, "{raiser}");
    }
    for lines in [
        "mrs x0, fpsr; fadd s0, s0, s0; ret",
        "fadd s0, s0, s0; msr fpsr, xzr; mrs x0, fpsr; ret",
        "fmov s0, s1; uqadd z0.b, z0.b, z0.b; bfi x1, x2, #1, #2; mrs x0, fpsr; ret",
    ] {
        let mut machine = Machine::new(&[1]);
        assert_eq!((machine.run(lines).result, machine.cpu.x(0)), (Ok(()), 0), "{lines}");
    }
}

#[test]
fn an_instruction_that_the_assembler_lacked_stops_only_when_reached() {
    let words = ["cbz x0, #8", "nop", "ret"].map(|line| encode(line, &Bare).unwrap());
    let executable = Executable::new(BASE, &words, [], [(BASE + 4, "fmopa".to_owned())]);
    let run = |argument| {
        let Machine { mut cpu, mut memory, options } = Machine::new(&[argument]);
        executable.run(&mut cpu, &mut memory, BASE, &options, None).result
    };
    assert_eq!(run(0), Ok(()));
    assert_eq!(run(1), Err(Stopped { stop: Stop::Unsupported("fmopa".to_owned()), pc: BASE + 4 }));
}

#[test]
fn features_are_checked_when_reached_and_in_the_current_mode() {
    let mut machine = Machine::new(&[0]);
    machine.options.features = Features::NONE.apply("+sve").unwrap();
    assert_eq!(machine.run("cbz x0, #8; whilehi p0.b, x0, x1; ret").result, Ok(()));
    let refused = Stop::Illegal("`whilehi p0.b, x0, x1` needs +sve2".to_owned());
    assert_eq!(machine.stop("nop; whilehi p0.b, x0, x1; ret"), (refused.clone(), 1));
    machine.options.features = Features::NONE.apply("+sme").unwrap();
    let lines = "smstart sm; whilehi p0.b, x0, x1; smstop sm; whilehi p0.b, x0, x1; ret";
    assert_eq!(machine.stop(lines), (refused, 3));
}

#[test]
fn a_builtin_keeps_only_what_the_aapcs_promises() {
    let mut machine = Machine::new(&[DATA, DATA + 32, 4]);
    let before = machine.cpu.clone();
    assert_eq!(machine.run("mov x19, x30; bl #252; ret x19"), Outcome { steps: 8, result: Ok(()) });
    let (cpu, mut bytes) = (&machine.cpu, [0; 5]);
    machine.memory.read(DATA, &mut bytes, Content::Bytes).unwrap();
    assert_eq!((cpu.x(0), bytes), (DATA, [32, 33, 34, 35, 4]));
    assert!((1..=18).all(|n| cpu.x(n) != before.x(n)));
    assert!((20..LR).chain([SP]).all(|n| cpu.x(n) == before.x(n)));
    for n in 0..32 {
        assert_eq!(cpu.v(n) as u64 == before.v(n) as u64, (8..16).contains(&n));
        assert_ne!(cpu.v(n) >> 64, before.v(n) >> 64);
    }
    assert!((0..16).all(|n| cpu.p(n) != before.p(n)));
}

#[test]
fn builtins_take_their_arguments_by_the_aapcs() {
    let mut machine = Machine::new(&[]);
    machine.cpu.set_v(0, u128::MAX << 32 | u128::from(9f32.to_bits()));
    assert_eq!(machine.run("b #260").result, Ok(()));
    assert_eq!(machine.cpu.v(0) as u32, 3f32.to_bits());
    let overlap = Stop::Undefined("calls memcpy on bytes that overlap".to_owned());
    assert_eq!(Machine::new(&[DATA, DATA + 3, 4]).stop("b #256"), (overlap, 0));
    assert_eq!(Machine::new(&[DATA, DATA, u64::MAX]).stop("b #256"), (Stop::OutOfSteps, 0));
}

/// QEMU's tests run one instruction, which cannot both open the monitor and use it.
#[test]
fn an_exclusive_store_succeeds_once_after_its_load() {
    let mut machine = Machine::new(&[DATA, 5, 6]);
    let lines = "ldxp w3, w4, [x0]; stxp w5, w1, w2, [x0]; stxr w6, x3, [x0]; \
                 ldxr x7, [x0]; clrex; stxr w8, x3, [x0]; ldr x9, [x0]; ret";
    assert_eq!(machine.run(lines).result, Ok(()));
    assert_eq!(
        [3, 4, 5, 6, 8, 9].map(|n| machine.cpu.x(n)),
        [0x0302_0100, 0x0706_0504, 0, 1, 1, 6 << 32 | 5]
    );
}

#[test]
fn instructions_describe_themselves() {
    let executable = build("b.ne #8; b.lt #-4; bl #8; ret; st1h {z3.s}, p1, [sp, x2, lsl #1]");
    let branch = |number: u64| executable.instruction(BASE + 4 * number).unwrap().branch();
    assert_eq!(branch(0), Branch::Conditional { target: BASE + 8 });
    assert_eq!(branch(1), Branch::Conditional { target: BASE });
    let successors = [0, 8, 12].map(|offset| executable.successors(BASE + offset));
    assert_eq!(successors, [vec![BASE + 8, BASE + 4], vec![BASE + 12], vec![]]);
    let registers = executable.instruction(BASE + 16).unwrap().registers();
    let described: Vec<_> = registers
        .iter()
        .map(|it| (it.register, it.size.map(|size| size.suffix()), it.in_address))
        .collect();
    assert_eq!(
        described,
        [
            (Register::Z(3), Some('s'), false),
            (Register::P(1), None, false),
            (Register::Sp, Some('d'), true),
            (Register::X(2), Some('d'), true)
        ]
    );
}

/// The data ends `readable` halfwords after the first lane.
#[test]
fn a_speculative_load_stops_at_the_first_lane_that_memory_refuses() {
    for (load, size, lanes, may_fault) in [
        ("ldff1h {z0.h}, p0/z, [x0]", 'h', 16, true),
        ("ldnf1h {z0.h}, p0/z, [x0]", 'h', 16, false),
        ("index z0.s, #0, #1; ldff1h {z0.s}, p0/z, [x0, z0.s, uxtw #1]", 's', 8, true),
    ] {
        let lines = format!("ptrue p0.b; setffr; {load}; rdffr p1.b; cntp x0, p0, p1.{size}; ret");
        for readable in 0..=lanes {
            let mut machine = Machine::new(&[DATA + 64 - 2 * readable]);
            let result = machine.run(&lines).result.map_err(|stopped| stopped.stop);
            if readable == 0 && may_fault {
                assert!(matches!(result, Err(Stop::Fault(_))), "{load}");
                continue;
            }
            assert_eq!((result, machine.cpu.x(0)), (Ok(()), readable), "{load}");
            let loaded = machine.cpu.z_bytes(0);
            for (lane, bytes) in (0..).zip(loaded.chunks(32 / lanes as usize)) {
                let expected = if lane < readable { 65 - 2 * (readable - lane) } else { 0 };
                assert_eq!(u64::from(bytes[1]), expected, "{load}: lane {lane} of {readable}");
            }
        }
    }
}

#[test]
fn probing_an_input_that_can_grow_comes_to_an_end() {
    let base = svesim_memory::input_slot(0).start + (1 << 30);
    let input = svesim_memory::Input { name: "%p".into(), base, promised: base..base };
    let mut machine = Machine::new(&[base]);
    machine.memory.start_trial(&[input], 0, None);
    machine.memory.start_run(Default::default());
    machine.options.max_steps = 100_000;
    let lines = "ptrue p0.b; setffr; ldnf1b {z0.b}, p0/z, [x0]; rdffrs p1.b, p0/z; \
                 incp x0, p1.b; b.ne #-16; ret";
    assert_eq!((machine.run(lines).result, machine.cpu.x(0) - base), (Ok(()), 1 << 16));
}

#[test]
fn system_registers_keep_what_is_written() {
    let mut machine = Machine::new(&[42]);
    let lines = "msr tpidr_el0, x0; mrs x1, tpidr_el0; smstart; mrs x2, svcr; smstop sm; \
                 mrs x3, svcr; smstop; mrs x4, svcr; ret";
    assert_eq!(machine.run(lines).result, Ok(()));
    assert_eq!([1, 2, 3, 4].map(|n| machine.cpu.x(n)), [42, 3, 2, 0]);
}

#[test]
fn compilers_support_routines_run() {
    let call = |name: &str, first: &str, [a, b]: [i128; 2]| {
        let words = [first, "b #252"].map(|line| encode(line, &Bare).unwrap());
        let executable = Executable::new(BASE, &words, [(BASE + 0x100, name.to_owned())], []);
        let halves = [a, a >> 64, b, b >> 64].map(|half| half as u64);
        let Machine { mut cpu, mut memory, options } = Machine::new(&halves);
        let result = executable.run(&mut cpu, &mut memory, BASE, &options, None).result;
        result.ok().map(|()| i128::from(cpu.x(1)) << 64 | i128::from(cpu.x(0)))
    };
    for (name, arguments, result) in [
        ("__multi3", [3 << 64, -5], Some(-15 << 64)),
        ("__divti3", [-7 << 64, 2 << 64], Some(-3)),
        ("__modti3", [-7 << 64, 2 << 64], Some(-1 << 64)),
        ("__udivti3", [-1, 1 << 126], Some(3)),
        ("__umodti3", [-1, 1 << 70], Some((1 << 70) - 1)),
        ("__udivti3", [1, 0], None),
        ("__ashlti3", [3, 1 << 32 | 100], Some(3 << 100)),
        ("__lshrti3", [-1, 126], Some(3)),
        ("__ashrti3", [-4 << 100, 101], Some(-2)),
        ("__arm_get_current_vg", [7 << 64, 0], Some(7 << 64 | 4)),
        ("__arm_sme_state", [-1, 0], Some(3 << 62)),
    ] {
        assert_eq!(call(name, "nop", arguments), result, "{name}");
    }
    assert_eq!(call("__arm_sme_state", "smstart sm", [0, 0]), Some(3 << 62 | 1));
}

/// The three instructions of a copy or a set, and a return.
fn staged(name: &str, operands: &str) -> String {
    ["p", "m", "e"].map(|stage| format!("{name}{stage} {operands};")).concat() + "ret"
}

#[test]
fn a_copy_or_a_set_costs_a_step_for_each_byte() {
    let mut machine = Machine::new(&[DATA + 1, DATA, 40]);
    let outcome = machine.run(&staged("cpy", "[x0]!, [x1]!, x2!"));
    assert_eq!((outcome.result.is_ok(), outcome.steps), (true, 44));
    let mut bytes = [0; 43];
    machine.memory.read(DATA, &mut bytes, Content::Bytes).unwrap();
    assert!(bytes.into_iter().eq([0].into_iter().chain(0..40).chain([41, 42])));

    let set = staged("set", "[x0]!, x1!, xzr");
    assert_eq!(Machine::new(&[DATA, u64::MAX]).stop(&set), (Stop::OutOfSteps, 0));
    assert!(matches!(Machine::new(&[DATA, 65]).stop(&set), (Stop::Fault(_), 0)));
}

#[test]
fn a_copy_or_a_set_must_be_whole_and_in_order() {
    let (set, copy) = (staged("set", "[x0]!, x2!, x1"), staged("cpyf", "[x0]!, [x1]!, x2!"));
    for (lines, part, at) in [
        (set.replace("setm [x0]!, x2!, x1;", ""), "out of order, or unlike", 0),
        (set.replace("sete [x0]!, x2!, x1;", ""), "out of order, or unlike", 1),
        (set.replace("setm [x0]", "setm [x3]"), "out of order, or unlike", 0),
        (set.replace("sete", "seten"), "out of order, or unlike", 1),
        (set.replace("setp [x0]!, x2!, x1", "nop"), "whose prologue it has not run", 1),
        (copy, "bytes that it has still to read", 0),
    ] {
        let stop = Machine::new(&[DATA + 1, DATA, 8]).stop(&lines);
        let is_expected = matches!(&stop.0, Stop::Undefined(what) if what.ends_with(part));
        assert!(is_expected && stop.1 == at, "{lines}: {stop:?}");
    }
}
