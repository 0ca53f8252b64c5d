//! The names of functions as people write them, which for C++ are not their symbols.

use std::borrow::Cow;
use std::sync::Arc;

use cpp_demangle::{DemangleOptions, Symbol};
use svesim_tools::Error;
use svesim_tools::words::clip;

use crate::code::Code;
use crate::file::{File, read_assembly};
use crate::pasted;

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
    fn distance(&self, wanted: &str) -> Option<u8> {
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

impl File {
    /// Assembly whose names are demangled, with the symbols that the IR of `other` has for them.
    pub fn with_symbols_of(self: &Arc<Self>, other: &Self) -> Result<Arc<Self>, Error> {
        let Some(text) = self.text_with_symbols_of(other) else { return Ok(self.clone()) };
        let code = read_assembly(&self.name, &self.text, text.as_bytes(), self.is_expanded)?;
        let mut file = self.with_code(code);
        file.bytes = text.into_bytes();
        Ok(Arc::new(file))
    }

    fn text_with_symbols_of(&self, other: &Self) -> Option<String> {
        let Code::Machine(program, _) = &self.code else { return None };
        let names = program.functions.iter().map(|it| &*it.name);
        let names = names.chain(program.symbols.iter().map(|it| &*it.name));
        let names = names.chain(program.undefined.iter().map(|it| &*it.name));
        let names = Vec::from_iter(names.filter(|it| pasted::is_demangled(it)));
        let module = other.module().filter(|_| !names.is_empty() && !self.text.is_empty())?;
        let symbols = module.symbols().filter_map(|it| Some((it.0, squeezed(&demangled(it.0)?))));
        let symbols = Vec::from_iter(symbols);
        let text = std::str::from_utf8(&self.bytes).ok()?;
        let renamed = pasted::renamed(text, |shown| {
            let name = names.contains(&shown).then(|| squeezed(shown))?;
            // The name of a template starts with its result.
            let is_it = |it: &str| name == it || it.contains(">(") && name.ends_with(it);
            let mut found = symbols.iter().filter(|it| is_it(&it.1));
            found.next().filter(|_| found.next().is_none()).map(|it| it.0.to_owned())
        });
        (renamed != text).then_some(renamed)
    }

    /// The functions that fit a name best: a symbol, or a name of C++ that may lack its qualifiers,
    /// its template's arguments or its parameters.
    pub fn functions_named(&self, wanted: &str) -> Vec<&Named> {
        let all = self.all_functions();
        let is_exact = |it: &&Named| {
            let is_alike = |a: &str, b: &str| self.is_apple() && a.strip_prefix('_') == Some(b);
            it.symbol == wanted || is_alike(&it.symbol, wanted) || is_alike(wanted, &it.symbol)
        };
        if let Some(exact) = all.iter().filter(is_exact).min_by_key(|it| it.symbol != wanted) {
            return vec![exact];
        }
        let wanted = squeezed(wanted);
        let fits = Vec::from_iter(all.iter().filter_map(|it| Some((it.distance(&wanted)?, it))));
        let best = fits.iter().map(|it| it.0).min();
        fits.into_iter().filter(|it| Some(it.0) == best).map(|it| it.1).collect()
    }

    /// The symbol for a name that the user has given. One that is no function's stays as it is.
    pub fn symbol_for<'a>(&'a self, wanted: &'a str) -> Result<&'a str, Error> {
        if self.defines(wanted) {
            return Ok(wanted);
        }
        match self.functions_named(wanted)[..] {
            [] => Ok(wanted),
            [one] => Ok(&one.symbol),
            ref several => Err(Error::usage(format!(
                "{} has several functions named {wanted}; say which of {}",
                self.name,
                listed(several)
            ))),
        }
    }

    /// The function that stands for `name` of `source`, where only one of the two is C++ and no
    /// other function could be meant.
    pub fn counterpart(&self, source: &File, name: &str) -> Option<&str> {
        let ours = (!self.defines(name)).then(|| Named::new(name, false))?;
        let namesakes = |file: &'_ File| {
            let all = file.all_functions().iter();
            all.filter(|it| !it.is_helper && it.plain() == ours.plain()).count()
        };
        let mut all = self.all_functions().iter().filter(|it| !it.is_helper);
        let theirs = all.find(|it| it.plain() == ours.plain() && it.is_cpp() != ours.is_cpp())?;
        (namesakes(source) == 1 && namesakes(self) == 1).then_some(&theirs.symbol)
    }
}

pub fn listed(functions: &[&Named]) -> String {
    clip(&Vec::from_iter(functions.iter().map(|it| it.whole())).join("; "), 400)
}
