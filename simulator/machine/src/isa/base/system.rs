//! Hints, barriers, traps, cache operations, the system registers and the switch to streaming mode.
//!
//! One thread needs no barrier. Branch target identification is off, which leaves `bti` a hint.
//! FPSR and changes of mode have no meaning: no graph keeps the cumulative flags, or says which
//! instructions are legal.

use svesim_features::{Feature, Mode, Requires};
use svesim_meaning::{Access, Bits, Failure, Place, Value};
use svesim_memory::{Memory, Stop};

use super::immediate::constant;
use crate::cpu::Cpu;
use crate::definition::system::{DCZID, FPCR, MONITOR, SVCR, TPIDR, TPIDR2};
use crate::op::{Exit, Op, Step, nothing, run};
use crate::table::{Branch, Decoded, families};

families! {
    {
        bits("1101010100 0 00 011 0010 imm:7 11111"),
        syntax("#<imm>"),
        alias("<nop|yield|wfe|wfi|sev|sevl|dgh|xpaclri imm>", "imm < 8"),
        alias("<pacia|pacib|autia|autib imm[2:1]>1716", "imm[6:3] == 1 && imm[0] == 0"),
        alias("<pacia|pacib|autia|autib imm[2:1]><z|sp imm[0]>", "imm[6:3] == 3"),
        alias("esb", "imm == 16"),
        alias("csdb", "imm == 20"),
        alias("bti <|c|j|jc imm[2:1]>", "imm[6:3] == 4 && imm[0] == 0"),
        needs(Requires::BASE),
        is(Operation::Hint),
        is_when(Operation::StripPointer, "imm == 7"),
        is_when(Operation::SignPointer, "imm[6:2] == 2 && imm[0] == 0 || imm[6:2] == 6"),
        is_when(Operation::AuthenticatePointer, "imm[6:2] == 3 && imm[0] == 0 || imm[6:2] == 7"),
        is_when(Operation::BranchTarget, "imm[6:3] == 4 && imm[0] == 0");
        "hint" "" => super::pointer_authentication::hint;
    }
    {
        bits("1101010100 0 00 011 0011 option:4 op2:3 11111"),
        names("domain", "#|oshld|oshst|osh|#|nshld|nshst|nsh|#|ishld|ishst|ish|#|ld|st|sy"),
        syntax("<domain option>"),
        needs(Requires::BASE),
        is(Operation::Barrier);
        "clrex" "op2=010" => |i| i.general(|_| Value::truth(false).write(MONITOR)), syntax("(#<option ?15>)"),
            is(Operation::ClearExclusive);
        "dsb" "op2=100" => nothing, alias("ssbb", "option == 0"), alias("pssbb", "option == 4");
        "dmb" "op2=101" => nothing;
        "isb" "op2=110" => nothing, syntax("(#<option ?15>)"), accepts("isb sy", "option == 15");
        "sb" "op2=111 option=0000" => nothing, syntax("");
    }
    {
        bits("1101010100 0 01 011 0111 crm:4 001 rt:5"),
        needs(Requires::BASE);
        "dc" "crm=0100" => zero_block, syntax("zva, <x rt>"), is(Operation::ZeroBlock);
        "ic" "crm=0101" => nothing, syntax("ivau, <x rt>"), is(Operation::CacheMaintenance);
        "dc" "crm=1xxx" => nothing, syntax("<-|-|cvac|cvau|-|-|civac crm[2:0]>, <x rt>"), is(Operation::CacheMaintenance);
    }
    {
        syntax("#<hex imm>"),
        branch(|_| Branch::Trap),
        needs(Requires::BASE);
        "udf" "" => trap, bits("0000000000000000 imm:16"), syntax("#<imm>"),
            is(Operation::Undefined);
        "brk" "" => trap, bits("11010100 001 imm:16 000 00"), is(Operation::Breakpoint);
    }
    {
        bits("1101010100 1 11 011 0100 register:7 rt:5"),
        needs(Requires::BASE),
        is(Operation::ReadSystemRegister);
        "mrs" "register=0010000" => read_flags,
            syntax("<x rt>, NZCV");
        "mrs" "register=0100000" => |i| read(i, FPCR),
            syntax("<x rt>, FPCR");
        "mrs" "register=0100001" => |i| Some(i.op(run!(read_fpsr))),
            syntax("<x rt>, FPSR");
        "mrs" "register=0010010" => |i| read(i, SVCR),
            syntax("<x rt>, SVCR");
    }
    {
        bits("1101010100 0 11 011 0100 register:7 rt:5"),
        needs(Requires::BASE),
        is(Operation::WriteSystemRegister);
        "msr" "register=0010000" => |i| i.general(|m| m.set_flags([31, 30, 29, 28].map(|bit| m.x(m.d, 32).bit(bit)))),
            syntax("NZCV, <x rt>"), has(Property::SetsFlags);
        "msr" "register=0100000" => set_fpcr, syntax("FPCR, <x rt>");
        "msr" "register=0100001" => |i| Some(i.op(run!(set_fpsr))),
            syntax("FPSR, <x rt>");
        "msr" "register=0010010" => |i| Some(i.op(run!(|cpu, _, op| set_svcr(cpu, cpu.x(op.d))))), syntax("SVCR, <x rt>");
    }
    {
        bits("1101010100 l 11 011 crn:4 0000 op2:3 rt:5"),
        needs(Requires::BASE),
        is(Operation::ReadSystemRegister);
        "mrs" "l=1 crn=0000 op2=001" => |i| constant(i, CTR), syntax("<x rt>, CTR_EL0");
        "mrs" "l=1 crn=0000 op2=111" => |i| read(i, DCZID), syntax("<x rt>, DCZID_EL0");
        "mrs" "l=1 crn=1101 op2=011" => |i| constant(i, 0), syntax("<x rt>, TPIDRRO_EL0");
        "mrs" "l=1 crn=1101 op2=010" => |i| read(i, TPIDR),
            syntax("<x rt>, TPIDR_EL0");
        "msr" "l=0 crn=1101 op2=010" => |i| i.general(|m| m.x(m.d, 64).write(TPIDR)),
            syntax("TPIDR_EL0, <x rt>"), is(Operation::WriteSystemRegister);
        "mrs" "l=1 crn=1101 op2=101" => |i| read(i, TPIDR2),
            syntax("<x rt>, TPIDR2_EL0"), needs(Requires::BASE.and(Feature::Sme));
        "msr" "l=0 crn=1101 op2=101" => |i| i.general(|m| m.x(m.d, 64).write(TPIDR2)),
            syntax("TPIDR2_EL0, <x rt>"), needs(Requires::BASE.and(Feature::Sme)), is(Operation::WriteSystemRegister);
    }
    {
        bits("1101010100 0 00 011 0100 001 imm 011 11111"),
        syntax("sm"),
        accepts("msr SVCRSM, #<imm>", ""),
        needs(Requires::BASE),
        is(Operation::SwitchMode);
        "smstop"  "imm=0" => |i| Some(i.op(run!(|cpu, _, _| switch(cpu, Mode::Normal))));
        "smstart" "imm=1" => |i| Some(i.op(run!(|cpu, _, _| switch(cpu, Mode::Streaming))));
    }
    {
        bits("1101010100 0 00 011 0100 010 imm 011 11111"),
        syntax("za"),
        accepts("msr SVCRZA, #<imm>", ""),
        needs(Requires::BASE),
        is(Operation::SwitchMode);
        "smstop"  "imm=0" => |i| Some(i.op(run!(|cpu, _, _| set_svcr(cpu, cpu.svcr() & 1))));
        "smstart" "imm=1" => |i| Some(i.op(run!(|cpu, _, _| set_svcr(cpu, cpu.svcr() | 2))));
    }
    {
        bits("1101010100 0 00 011 0100 011 imm 011 11111"),
        accepts("msr SVCRSMZA, #<imm>", ""),
        needs(Requires::BASE),
        is(Operation::SwitchMode);
        "smstop"  "imm=0" => |i| Some(i.op(run!(|cpu, _, _| set_svcr(cpu, 0))));
        "smstart" "imm=1" => |i| Some(i.op(run!(|cpu, _, _| set_svcr(cpu, 3))));
    }
}

/// The cache type register, as QEMU has it.
const CTR: u64 = 0x8003_8003;

/// AArch32's condition flags, QC, and the cumulative exception flags.
const FPSR_STORED: u32 = 0xf800_009f;
/// DN, FZ, RMode and FZ16, with AArch32's Stride and Len. Trap enables read as zero.
const FPCR_STORED: u32 = 0x03ff_0000;
/// AHP, EBF, NEP, AH and FIZ, each of which changes results.
const FPCR_LACKING: u32 = 0x0400_2007;

fn read(i: &Decoded, place: Place) -> Option<Op> {
    i.general(|m| m.set_x(m.d, Value::read(place, 64, 1)))
}

fn read_flags(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let [n, z, c, v] = m.flags();
        m.set_x(m.d, n.above(z).above(c).above(v).zext(32).shl(28));
    })
}

fn set_fpcr(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let (value, name) = (m.x(m.d, 32), "FPCR.AHP, EBF, NEP, AH or FIZ");
        (value & FPCR_LACKING).differs(0).fail(Failure::Unmodelled(name.into()));
        (value & FPCR_STORED).write(FPCR);
    })
}

fn read_fpsr(cpu: &mut Cpu, _: &mut Memory, op: &Op) -> Step {
    if cpu.fpsr_unknown {
        let name = "FPSR's cumulative flags".to_owned();
        return Err(Exit::Stop(Box::new(Stop::Unsupported(name))));
    }
    cpu.set_x(op.d, cpu.fpsr.into());
    Ok(())
}

fn set_fpsr(cpu: &mut Cpu, _: &mut Memory, op: &Op) -> Step {
    (cpu.fpsr, cpu.fpsr_unknown) = (cpu.x(op.d) as u32 & FPSR_STORED, false);
    Ok(())
}

fn trap(i: &Decoded) -> Option<Op> {
    i.general(|_| Value::truth(true).fail(Failure::Trap))
}

fn switch(cpu: &mut Cpu, mode: Mode) -> Step {
    cpu.switch_mode(mode);
    Err(Exit::ModeChanged)
}

fn set_svcr(cpu: &mut Cpu, value: u64) -> Step {
    let svl = cpu.svl();
    if value & 2 == 0 {
        cpu.za.disable()
    } else {
        cpu.za.enable(svl)
    }
    switch(cpu, if value & 1 == 0 { Mode::Normal } else { Mode::Streaming })
}

fn zero_block(i: &Decoded) -> Option<Op> {
    i.general(|m| {
        let bytes = Value::constant(64, 4).shl(Value::read(DCZID, 64, 1));
        let (start, lanes) = (m.x(m.d, 64) & -bytes, Cpu::ZERO_BLOCK as usize / 8);
        let mask = Value::steps(64, lanes).shl(3).ult(bytes.splat(lanes));
        Value::from_fn(64, lanes, |_| 0).store(Access { mask, ..m.at(start, lanes) }, None);
    })
}
