//! Exceptions from a callee that the test plays reach the right landing pads.

use svesim_lanes::VectorLength;
use svesim_machine::{Cpu, LR, Options, Program, RETURN_ADDRESS, SP, Unwound};
use svesim_memory::{Exception, Memory, STACK_TOP, STATIC_BASE, Stop};

/// `inner` has a scalable frame and a signed return address, and changes X19 and D8. `outer` catches
/// `known`, and cleans up after anything else. Its second call is not listed.
const TEXT: &str = "
outer:
  .cfi_startproc
  .cfi_personality 0, personality
  .cfi_lsda 28, .Ltable
  stp x30, x19, [sp, #-16]!
  .cfi_def_cfa_offset 16
  .cfi_offset w30, -16
  .cfi_offset 19, -8
  mov x19, #19
  cbz x0, .Lunlisted
.Lcall:
  bl inner
.Lunlisted:
  bl inner
.Lpad:
  bl _Unwind_Resume
.Lend:
  .cfi_endproc
inner:
  .cfi_startproc
  paciasp
  .cfi_negate_ra_state
  stp x30, x19, [sp, #-32]!
  .cfi_adjust_cfa_offset 32
  .cfi_rel_offset x30, 0
  .cfi_rel_offset x19, 8
  str d8, [sp, #16]
  .cfi_offset b8, -16
  addvl sp, sp, #-1
  .cfi_escape 0x0f, 0x08, 0x8f, 0x20, 0x92, 0x2e, 0x00, 0x38, 0x1e, 0x22
  .cfi_remember_state
  .cfi_def_cfa sp, 0
  .cfi_restore x19
  mov x19, #0
  .cfi_restore_state
  fmov d8, xzr
  bl throws
  .cfi_def_cfa sp, 0
  ret
  .cfi_endproc
.section .gcc_except_table, \"a\"
.Ltable:
  .byte 255, 155
  .uleb128 .Ltypes - 1f
1: .byte 1
  .uleb128 3f - 2f
2: .uleb128 .Lcall - outer, 4, .Lpad - outer, 3
  .uleb128 .Lpad - outer, .Lend - .Lpad, 0, 0
3: .byte 0, 0, 1, 125
  .p2align 2
  .word .Lknown - .
.Ltypes:
.data
.Lknown: .xword known
";

/// Runs `outer` with `argument`, and gives each landing pad that it enters, with its selector.
fn throw(
    program: &Program,
    argument: u64,
    thrown: Option<&str>,
) -> Result<Vec<(Unwound, u64)>, Stop> {
    let (executable, vl) = (program.executable(), VectorLength::MAX);
    let (mut cpu, mut memory) = (Cpu::new(vl), Memory::with_regions(Vec::new()));
    cpu.reset(svesim_features::Mode::Normal, [vl; 2], 1);
    memory.allocate(STACK_TOP - 4096..STACK_TOP);
    cpu.keys = Some(1);
    for (n, value) in [(0, argument), (SP, STACK_TOP), (LR, RETURN_ADDRESS)] {
        cpu.set_x(n, value);
    }
    let kept = |cpu: &Cpu| (cpu.x(SP), cpu.x(19), cpu.v(8) as u64);
    let (before, exception) =
        (kept(&cpu), Exception { pointer: 64, type_info: thrown.map(str::to_owned) });
    let (mut pc, mut stops) = (program.code.address, Vec::new());
    loop {
        let outcome = executable.resume(&mut cpu, &mut memory, &mut pc, &Options::default(), None);
        assert!(matches!(outcome.result.unwrap_err().stop, Stop::Unsupported(_)));
        let unwound = program.unwind(&exception, &mut cpu, &mut memory, 2)?;
        let Unwound::Pad(pad) = unwound else {
            assert_eq!((unwound, kept(&cpu)), (Unwound::Caller, before));
            return Ok(stops);
        };
        assert_eq!((cpu.x(0), kept(&cpu)), (64, (STACK_TOP - 16, 19, before.2)));
        stops.push((unwound, cpu.x(1)));
        pc = pad;
    }
}

fn check(program: &Program) {
    let pad = Unwound::Pad(program.code.address + 20);
    assert_eq!(throw(program, 1, Some("known")), Ok(vec![(pad, 1)]));
    assert_eq!(throw(program, 1, Some("personality")), Ok(vec![(pad, 0)]));
    assert_eq!(throw(program, 1, None), Ok(vec![(pad, 0)]));
    assert!(
        matches!(throw(program, 0, None), Err(Stop::Undefined(what)) if what.contains("terminates"))
    );
}

#[test]
fn an_exception_unwinds_by_directives() {
    check(&Program::assemble(TEXT, STATIC_BASE, &mut |_| None).unwrap());
}

#[test]
fn a_frame_that_does_not_say_where_its_link_is_cannot_be_unwound() {
    let text = TEXT.replace(".cfi_rel_offset x30, 0", "");
    let program = Program::assemble(text, STATIC_BASE, &mut |_| None).unwrap();
    assert!(
        matches!(throw(&program, 1, None), Err(Stop::Undefined(what)) if what.contains("its caller"))
    );
}

#[test]
#[ignore = "needs LLVM 22"]
fn an_exception_unwinds_by_eh_frame() {
    let mut assembler = svesim_oracle::llvm("llvm-mc");
    assembler.args(["-triple=aarch64", "-mattr=+sve", "-filetype=obj"]);
    let object = svesim_oracle::output(&mut assembler, format!(".file \"a.c\"{TEXT}").as_bytes());
    let program = Program::from_elf(&object, STATIC_BASE, &mut |_| None).unwrap();
    assert_eq!(program.source_file.as_deref(), Some("a.c"));
    check(&program);
}
