//! What the command that made a target was allowed to assume.

use svesim_features::Features;
use svesim_interp::Relaxation;
use svesim_ir::{Flags, Function};

use crate::driver::Driver;

/// What the flags of an LLVM command let it assume, beyond what the source says.
#[derive(Clone)]
pub struct CommandFlags {
    /// A list that adds to the source's.
    pub features: String,
    /// The triple that it compiles for, in place of the source's.
    pub triple: Option<String>,
    /// It names a CPU or an architecture.
    pub any_feature: bool,
    pub vscales: std::ops::RangeInclusive<u32>,
    /// What it allows of every floating-point operation.
    pub fast_math: Relaxation,
    /// The attribute for streaming mode that it gives every function.
    pub streaming: Option<&'static str>,
    pub driver: Option<Driver>,
    /// It tells the vectoriser to vectorise every loop.
    pub forces_vectors: bool,
    pub hints_allow_reordering: bool,
    /// Whether it, or the user, lets ELF code use the 128 bytes below SP.
    pub red_zone: bool,
    /// If it is llc and is told what to compile for, the CPU of a function that names none.
    cpu: Option<String>,
}

impl CommandFlags {
    /// The flags of a `--with` command. An empty one assumes nothing.
    pub fn of(command: &str) -> Self {
        let words = shell_words::split(command).unwrap_or_default();
        let mut flags = Self {
            features: String::new(),
            triple: None,
            any_feature: false,
            vscales: 1..=16,
            fast_math: Relaxation::default(),
            streaming: None,
            driver: None,
            forces_vectors: false,
            hints_allow_reordering: true,
            red_zone: false,
            cpu: None,
        };
        let mut cpu = None;
        for (at, word) in words.iter().enumerate().filter(|(_, word)| word.starts_with('-')) {
            let flag = word.trim_start_matches('-');
            let (name, value) = flag
                .split_once('=')
                .unwrap_or((flag, words.get(at + 1).map_or("", String::as_str)));
            let vscale = value.parse::<u32>().ok().filter(|&bits| bits != 0).map(|bits| bits / 128);
            let (least, most) = flags.vscales.clone().into_inner();
            let is_on = !flag.contains('=') || !["false", "0"].contains(&&*value.to_lowercase());
            match name {
                "mattr" => flags.features += &format!(",{value}"),
                "mtriple" | "target" => flags.triple = Some(value.to_owned()),
                "mstrict-align" | "mno-unaligned-access" => flags.features += ",+strict-align",
                _ if name.starts_with("ffixed-x") => {
                    flags.features += &name.replace("ffixed-", ",+reserve-")
                }
                _ if name.starts_with("fcall-saved-x") => {
                    flags.features += &format!(",+{}", &name[1..])
                }
                "mcpu" => (flags.any_feature, cpu) = (true, Some(value)),
                "force-streaming" if is_on => flags.streaming = Some("aarch64_pstate_sm_enabled"),
                "force-streaming-compatible" | "force-streaming-compatible-sve" if is_on => {
                    flags.streaming.get_or_insert("aarch64_pstate_sm_compatible");
                }
                "force-vector-width" => flags.forces_vectors = !["0", "1"].contains(&value),
                "hints-allow-reordering" => flags.hints_allow_reordering = is_on,
                "aarch64-redzone" => flags.red_zone = is_on,
                "march" => flags.any_feature |= value.starts_with("armv"),
                "aarch64-sve-vector-bits-min" => flags.vscales = vscale.unwrap_or(least)..=most,
                "aarch64-sve-vector-bits-max" => flags.vscales = least..=vscale.unwrap_or(most),
                "fp-contract" | "ffp-contract" if value.starts_with("fast") => {
                    flags.fast_math.flags |= Flags::CONTRACT
                }
                "ffp-model" if matches!(value, "fast" | "aggressive") => {
                    flags.fast_math.flags |= Flags::FAST
                }
                "denormal-fp-math" | "fdenormal-fp-math" | "denormal-fp-math-f32" => {
                    flags.fast_math.allow("denormal-fp-math", value)
                }
                _ => match name.strip_prefix("enable-") {
                    Some(attribute) => flags.fast_math.allow(attribute, value),
                    None => flags.fast_math.flags |= driver_flags(name),
                },
            }
        }
        let contraction = words.iter().rev().find_map(|it| it.strip_prefix("-ffp-contract="));
        if contraction.is_none() && crate::driver::contracts_freely(&words) {
            flags.fast_math.flags |= Flags::CONTRACT;
        }
        let driver = Driver::of(&words);
        if driver == Some(Driver::Llc) && (cpu.is_some() || !flags.features.is_empty()) {
            flags.cpu = Some(cpu.unwrap_or("generic").to_owned());
        }
        flags.driver = driver;
        flags
    }

    /// All that llc may use for a function. `None` if it was not told, or we do not know a name.
    pub fn compiled_for(&self, header: &Function) -> Option<Features> {
        let stated = |name| header.attributes.string(name);
        let cpu = Features::of_cpu(stated("target-cpu").unwrap_or(self.cpu.as_ref()?))?;
        cpu.apply(stated("target-features").unwrap_or_default()).ok()?.apply(&self.features).ok()
    }
}

/// What an option of clang or GCC allows. One that takes a freedom back is ignored, which can only
/// leave more open.
fn driver_flags(option: &str) -> Flags {
    match option {
        "ffast-math" | "Ofast" => Flags::FAST,
        "funsafe-math-optimizations" => Flags::FAST - Flags::NNAN - Flags::NINF,
        "ffinite-math-only" => Flags::NNAN | Flags::NINF,
        "fno-honor-nans" => Flags::NNAN,
        "fno-honor-infinities" => Flags::NINF,
        "fno-signed-zeros" => Flags::NSZ,
        "fassociative-math" => Flags::REASSOC,
        "freciprocal-math" => Flags::ARCP,
        "fapprox-func" => Flags::AFN,
        _ => Flags::empty(),
    }
}
