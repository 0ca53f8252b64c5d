//! The names of functions as people write them, which for C++ are not their symbols.

use std::borrow::Cow;

use cpp_demangle::{DemangleOptions, Symbol};
use svesim_tools::words::clip;

/// A function that a side has, in its own file or in one that is linked with it.
#[derive(Clone, Debug)]
pub struct Named {
    pub symbol: String,
    /// Such as `ns::add`. For C it is the symbol.
    pub stem: String,
    /// Such as `<8>` and `(int, int)`.
    pub template: String,
    pub parameters: String,
    /// It is local or inline, and only called, so it is there for the file's other functions.
    pub is_helper: bool,
}

fn print(symbol: &str, options: DemangleOptions) -> Option<String> {
    symbol.starts_with("_Z").then_some(())?;
    Symbol::new(symbol).ok()?.demangle_with_options(&options.no_return_type()).ok()
}

/// Such as `ns::add(int, int)`. `None` if it is not a name of C++.
pub fn demangled(symbol: &str) -> Option<String> {
    print(symbol, DemangleOptions::new())
}

/// With each symbol of C++ in a message demangled.
pub fn demangled_within(text: &str) -> Cow<'_, str> {
    if !text.contains("_Z") {
        return text.into();
    }
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let pieces = text.split_inclusive(|c| !is_name(c)).map(|piece| {
        let word = piece.trim_end_matches(|c| !is_name(c));
        demangled(word).map_or(piece.to_owned(), |name| name + &piece[word.len()..])
    });
    pieces.collect::<String>().into()
}

/// Where the `<...>` that ends a name starts.
fn template_start(name: &str) -> Option<usize> {
    let mut depth = 0;
    let closes = |&(_, c): &(usize, char)| {
        depth += i32::from(c == '>') - i32::from(c == '<');
        depth == 0
    };
    name.ends_with('>').then(|| Some(name.char_indices().rev().find(closes)?.0))?
}

/// Spaces mean nothing in a name that a user gives, nor does `void` for no parameters.
pub fn squeezed(name: &str) -> String {
    name.split_whitespace().collect::<String>().replace("(void)", "()")
}

impl Named {
    pub fn new(symbol: &str, is_helper: bool) -> Self {
        let bare = print(symbol, DemangleOptions::new().no_params()).unwrap_or(symbol.to_owned());
        let whole = demangled(symbol).unwrap_or_default();
        let (stem, template) = bare.split_at(template_start(&bare).unwrap_or(bare.len()));
        Self {
            symbol: symbol.to_owned(),
            stem: stem.to_owned(),
            template: template.to_owned(),
            parameters: whole.strip_prefix(&bare).unwrap_or_default().to_owned(),
            is_helper,
        }
    }

    pub fn is_cpp(&self) -> bool {
        self.stem != self.symbol
    }

    /// Without its namespaces and classes.
    pub fn plain(&self) -> &str {
        self.stem.rsplit("::").next().unwrap_or_default()
    }

    pub fn whole(&self) -> String {
        format!("{}{}{}", self.stem, self.template, self.parameters)
    }

    /// 0 if `wanted` is its symbol, 1 if it has all its qualifiers, and 2 if it lacks some.
    pub(crate) fn distance(&self, wanted: &str) -> Option<u8> {
        if self.symbol == wanted || !self.is_cpp() {
            return (self.symbol == wanted).then_some(0);
        }
        let (stem, template, parameters) = (&self.stem, &self.template, &self.parameters);
        let forms = [stem.clone(), format!("{stem}{template}"), format!("{stem}{parameters}")];
        let distances =
            forms.into_iter().chain([self.whole()]).filter_map(|form| {
                match squeezed(&form).strip_suffix(wanted)? {
                    "" => Some(1),
                    scope => scope.ends_with("::").then_some(2),
                }
            });
        distances.min()
    }
}

pub fn listed(functions: &[&Named]) -> String {
    clip(&Vec::from_iter(functions.iter().map(|it| it.whole())).join("; "), 400)
}
