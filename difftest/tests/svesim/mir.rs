//! Generic MIR: against IR that says the same, against LLVM's translator and combiner, and damaged.

use rand::{Rng, SeedableRng};
use svesim::{Program, Report, Verdict};
use svesim_ir::mir;
use svesim_oracle::{clang, corpus, llvm, text};

fn read(name: &str) -> String {
    std::fs::read_to_string(corpus().join(name)).unwrap()
}

fn check(source: &str, target: &str) -> Report {
    let [source, target] = [("source", source), ("target", target)]
        .map(|(name, text)| Program::from_text(name, text).unwrap());
    let mut options = crate::without_remedies();
    options.vscales = vec![1, 4];
    svesim::check(&source, &target, &options).unwrap()
}

fn assert_agree(source: &str, target: &str, functions: usize) {
    let report = check(source, target);
    assert_eq!((report.verdict(), report.functions.len()), (Verdict::Agree, functions), "{report}");
}

#[test]
fn each_opcode_means_what_its_ir_does() {
    let (ir, mir) = (read("mir/opcodes.ll"), read("mir/opcodes.mir"));
    assert_agree(&ir, &mir, 17);
    assert_agree(&mir, &ir, 17);
}

#[test]
fn what_the_tree_does_not_model_is_printed_as_written() {
    let text = read("mir/kept.mir");
    assert_eq!(mir::parse(&text).unwrap().to_string(), text);
}

#[test]
fn damaged_mir_is_refused_or_run_without_a_panic() {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let (opcodes, kept) = (read("mir/opcodes.mir"), read("mir/kept.mir"));
    let texts: Vec<&str> = opcodes.split_inclusive("...\n").chain([&*kept; 8]).collect();
    let words: Vec<&str> =
        texts.iter().flat_map(|text| text.split_inclusive([' ', '(', ')', '\n'])).collect();
    let mut options = crate::without_remedies();
    (options.vscales, options.trials) = (vec![1], 2);
    let mut counts = [0; 2];
    for _ in 0..5000 {
        let whole = texts[random.random_range(0..texts.len())];
        let mut damaged: Vec<&str> = whole.split_inclusive([' ', '(', ')', '\n']).collect();
        let at = random.random_range(0..damaged.len());
        // A word that starts alike is likelier to get past the reader.
        let like: Vec<_> =
            words.iter().filter(|word| word.get(..1) == damaged[at].get(..1)).collect();
        damaged[at] = match random.random_range(0..4) {
            0 => "",
            1 => words[random.random_range(0..words.len())],
            _ => like[random.random_range(0..like.len())],
        };
        let program = Program::from_text("damaged.mir", &damaged.concat());
        counts[usize::from(program.is_ok())] += 1;
        if let Ok(program) = program {
            _ = svesim::check(&Program::from_text("whole.mir", whole).unwrap(), &program, &options);
        }
    }
    assert!(counts.iter().all(|&count| count > 250), "{counts:?} were refused and read");
}

fn translate(ir: &str, flags: &[&str]) -> String {
    let stop = ["-global-isel", "-aarch64-enable-gisel-sve=1", "-stop-after=irtranslator"];
    text(llvm("llc").args(stop).args(flags), ir)
}

fn run_pass(pass: &str, mir: &str, flags: &[&str]) -> String {
    text(llvm("llc").args(["-mtriple=aarch64", "-x", "mir", "-run-pass", pass]).args(flags), mir)
}

fn assert_llc_reads_back(mir: &str) {
    let printed = mir::parse(mir).unwrap().to_string();
    // llc cannot read its own spelling of the second result.
    let mended = mir.replace(":_ = G_SDIVREM", ":_(s64) = G_SDIVREM");
    assert_eq!(run_pass("none", &printed, &[]), run_pass("none", &mended, &[]));
}

/// Swaps one operation for another in each function that has one, and gives those functions' names.
fn mutate(file: &mut mir::File) -> Vec<String> {
    const SWAPS: [(&str, &str); 7] = [
        ("G_STORE", ""),
        ("G_FADD", "G_FSUB"),
        ("G_FSUB", "G_FADD"),
        ("G_SUB", "G_ADD"),
        ("G_XOR", "G_AND"),
        ("G_MUL", "G_ADD"),
        ("G_ADD", "G_SUB"),
    ];
    let mutant = |function: &mut mir::Function| {
        let (id, to) = SWAPS.into_iter().find_map(|(from, to)| {
            function
                .instructions()
                .filter(|(_, inst)| inst.opcode == from)
                .last()
                .map(|(id, _)| (id, to))
        })?;
        if to.is_empty() {
            function.erase(id)
        } else {
            function[id].opcode = to.to_owned()
        }
        Some(function.name.clone())
    };
    file.functions.iter_mut().filter_map(mutant).collect()
}

fn assert_pipeline_holds(ir: &str, functions: usize, least_mutants: usize) {
    for flags in [&[][..], &["-simplify-mir"]] {
        let translated = translate(ir, flags);
        let combined = run_pass("aarch64-prelegalizer-combiner", &translated, flags);
        assert_agree(ir, &translated, functions);
        assert_agree(&translated, &combined, functions);
        assert_llc_reads_back(&translated);
        assert_llc_reads_back(&combined);
    }
    let translated = translate(ir, &[]);
    let mut file = mir::parse(&translated).unwrap();
    let mutants = mutate(&mut file);
    assert!(mutants.len() >= least_mutants, "only {} mutants", mutants.len());
    for source in [ir, &translated] {
        let report = check(source, &file.to_string());
        let differing = report.functions.iter().filter(|it| it.verdict == Verdict::Differ);
        assert_eq!(differing.map(|it| it.name.clone()).collect::<Vec<_>>(), mutants);
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn translator_and_combiner_agree_on_varied_functions() {
    let ir = read("mir/varied.ll");
    assert_pipeline_holds(&ir, 46, 36);
    assert_agree(&translate(&ir, &[]), &text(&mut llvm("llc"), &ir), 46);
}

#[test]
#[ignore = "needs LLVM 22"]
fn translator_and_combiner_agree_on_ordinary_loops() {
    // A pragma would vectorise its loop in spite of the flags.
    let source: Vec<_> = read("programs/loops.c")
        .lines()
        .filter(|line| !line.starts_with("#pragma"))
        .map(str::to_owned)
        .collect();
    let flags = [
        "-O1",
        "-g",
        "-fno-vectorize",
        "-fno-slp-vectorize",
        "-S",
        "-emit-llvm",
        "-x",
        "c",
        "-",
        "-o",
        "-",
    ];
    assert_pipeline_holds(&text(clang().args(flags), &source.join("\n")), 34, 28);
}

#[test]
#[ignore = "needs LLVM 22"]
fn llc_accepts_the_hand_written_mir() {
    assert_llc_reads_back(&read("mir/opcodes.mir"));
    assert_llc_reads_back(&read("mir/kept.mir"));
}
