//! Which of LLVM's programs a command runs.

/// The words that may name a program: those before the first option, or any after a known wrapper.
fn programs(words: &[String]) -> impl Iterator<Item = &String> {
    let wrappers = ["env", "ionice", "nice", "prlimit", "stdbuf", "taskset", "time", "timeout"];
    let first = words.first().and_then(|word| word.rsplit('/').next());
    let is_wrapped = first.is_some_and(|name| wrappers.contains(&name));
    let is_option = |word: &&String| word.starts_with('-');
    words
        .iter()
        .take_while(move |word| is_wrapped || !is_option(word))
        .filter(move |word| !is_option(word))
}

/// The programs of LLVM whose options we know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    Opt,
    Llc,
    Clang,
}

impl Driver {
    /// By its name, which may follow a wrapper such as `nice`.
    pub fn of(words: &[String]) -> Option<Self> {
        let programs = programs(words);
        let names = programs.filter_map(|word| word.rsplit(['/', '\\']).next());
        names.flat_map(|name| name.split(['-', '_', '.'])).find_map(|part| match part {
            "opt" => Some(Self::Opt),
            "llc" => Some(Self::Llc),
            "clang" | "clang++" => Some(Self::Clang),
            _ => None,
        })
    }
}

/// The major release of LLVM that a command's name states, as `llc-16` and `llvm-16/bin/llc` do.
pub fn release(words: &[String]) -> Option<u32> {
    Driver::of(words)?;
    let programs = programs(words);
    programs.flat_map(|word| word.rsplit(['/', '\\'])).find_map(|name| {
        let (tool, version) = name.rsplit_once('-')?;
        let major = version.split('.').next()?.parse().ok().filter(|it| (7..100).contains(it))?;
        ["opt", "llc", "clang", "llvm"].contains(&tool).then_some(major)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_release_is_read_from_a_name_or_its_folder() {
        for (command, major) in [
            ("llc-16 -O2", Some(16)),
            ("nice -n 5 /usr/lib/llvm-19/bin/opt -S", Some(19)),
            ("/src/llvm-15.0.7/clang-23 -S", Some(23)),
            ("/builds/llvm-2026/bin/llc -mcpu=cortex-a-53", None),
            ("/src/llvm-15/wrapper", None),
        ] {
            let words = shell_words::split(command).unwrap();
            assert_eq!(super::release(&words), major, "{command}");
        }
    }
}
