//! Finds a function by a name that a user has given, or by that of the other side.

use std::sync::Arc;

use svesim_tools::Error;

use super::{File, read_assembly};
use crate::code::Code;
use crate::names::{Named, demangled, listed, squeezed};
use crate::pasted;

impl File {
    /// The symbol of a variable that its IR defines, given its name in C or C++.
    pub fn variable_named(&self, wanted: &str) -> Option<&str> {
        let defined = self.module()?.globals.iter().filter(|it| it.initializer.is_some());
        let fits = defined
            .filter_map(|it| Some((Named::new(&it.name, false).distance(wanted)?, &*it.name)));
        fits.min().map(|it| it.1)
    }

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
