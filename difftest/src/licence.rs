//! What the command that made a target was allowed to assume.

use svesim_features::Features;
use svesim_interp::Relaxation;
use svesim_ir::{Flags, Function};

use crate::command::Driver;

/// Marks a header whose streaming attribute is from [`Licence::streaming`].
pub(crate) const FORCED: &str = "svesim_forced_mode";

/// What the flags of an LLVM command let it assume, beyond what the source says.
pub(crate) struct Licence {
    /// A list that adds to the source's.
    pub features: String,
    /// It names a CPU or an architecture.
    pub any_feature: bool,
    pub vscales: std::ops::RangeInclusive<u32>,
    /// What it allows of every floating-point operation.
    pub fast_math: Relaxation,
    /// The attribute for streaming mode that it gives every function.
    pub streaming: Option<&'static str>,
    pub is_opt: bool,
    pub is_llc: bool,
    /// If it is llc and is told what to compile for, the CPU of a function that names none.
    cpu: Option<String>,
}

impl Licence {
    /// `origin` is a program's: a path, or `--with` and a command. `source` is what it was given.
    pub fn of(origin: &[String], source: &str) -> Self {
        let words = if let [flag, command] = origin
            && flag == "--with"
        {
            shell_words::split(command).unwrap_or_default()
        } else {
            Vec::new()
        };
        let mut licence = Self {
            features: String::new(),
            any_feature: false,
            vscales: 1..=16,
            fast_math: Relaxation::default(),
            streaming: None,
            is_opt: false,
            is_llc: false,
            cpu: None,
        };
        let (mut cpu, mut forces_width, mut hints_reorder) = (None, false, true);
        for (at, word) in words.iter().enumerate().filter(|(_, word)| word.starts_with('-')) {
            let flag = word.trim_start_matches('-');
            let (name, value) = flag
                .split_once('=')
                .unwrap_or((flag, words.get(at + 1).map_or("", String::as_str)));
            let vscale = value.parse::<u32>().ok().filter(|&bits| bits != 0).map(|bits| bits / 128);
            let (least, most) = licence.vscales.clone().into_inner();
            let is_on = !flag.contains('=') || !["false", "0"].contains(&&*value.to_lowercase());
            match name {
                "mattr" => licence.features += &format!(",{value}"),
                "mcpu" => (licence.any_feature, cpu) = (true, Some(value)),
                "force-streaming" if is_on => licence.streaming = Some("aarch64_pstate_sm_enabled"),
                "force-streaming-compatible" | "force-streaming-compatible-sve" if is_on => {
                    licence.streaming.get_or_insert("aarch64_pstate_sm_compatible");
                }
                "force-vector-width" => forces_width = !["0", "1"].contains(&value),
                "hints-allow-reordering" => hints_reorder = is_on,
                "march" => licence.any_feature |= value.starts_with("armv"),
                "aarch64-sve-vector-bits-min" => licence.vscales = vscale.unwrap_or(least)..=most,
                "aarch64-sve-vector-bits-max" => licence.vscales = least..=vscale.unwrap_or(most),
                "fp-contract" | "ffp-contract" if value.starts_with("fast") => {
                    licence.fast_math.flags |= Flags::CONTRACT
                }
                "ffp-model" if matches!(value, "fast" | "aggressive") => {
                    licence.fast_math.flags |= Flags::FAST
                }
                "denormal-fp-math" | "fdenormal-fp-math" | "denormal-fp-math-f32" => {
                    licence.fast_math.allow("denormal-fp-math", value)
                }
                _ => match name.strip_prefix("enable-") {
                    Some(attribute) => licence.fast_math.allow(attribute, value),
                    None => licence.fast_math.flags |= driver_flags(name),
                },
            }
        }
        let driver = Driver::of(&words);
        licence.is_opt = driver == Some(Driver::Opt);
        licence.is_llc = driver == Some(Driver::Llc);
        if licence.is_llc && (cpu.is_some() || !licence.features.is_empty()) {
            licence.cpu = Some(cpu.unwrap_or("generic").to_owned());
        }
        // The vectoriser takes a request to vectorise as leave to reorder floating point.
        let vectorises = matches!(driver, Some(Driver::Opt | Driver::Clang));
        if vectorises && hints_reorder && (forces_width || asks_for_vectors(source)) {
            licence.fast_math.flags |= Flags::REASSOC;
        }
        licence
    }

    /// All that llc may use for a function. `None` if it was not told, or we do not know a name.
    pub fn compiled_for(&self, header: &Function) -> Option<Features> {
        let stated = |name| header.attributes.string(name);
        let cpu = Features::of_cpu(stated("target-cpu").unwrap_or(self.cpu.as_ref()?))?;
        cpu.apply(stated("target-features").unwrap_or_default()).ok()?.apply(&self.features).ok()
    }
}

fn asks_for_vectors(source: &str) -> bool {
    source.split("!\"llvm.loop.vectorize.").skip(1).any(|hint| {
        let words: Vec<_> =
            hint.split([',', ' ', '}', '"']).filter(|it| !it.is_empty()).take(3).collect();
        match words[..] {
            ["enable", _, value] => !["false", "0"].contains(&value),
            ["width", _, value] => !["0", "1"].contains(&value),
            _ => false,
        }
    })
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
