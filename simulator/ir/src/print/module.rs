//! Modules, globals and functions.

use std::fmt::{self, Display, Formatter};

use super::attributes::{attributes, calling_conv};
use super::constants::untyped;
use super::inst::Printer;
use super::names::Local;
use super::{Name, Quoted, address_space, commas, each, show, when};
use crate::{Alias, Function, Global, Linkage, Module, Type};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let settings = [
            ("source_filename", &self.source_filename),
            ("target datalayout", &self.data_layout),
            ("target triple", &self.triple),
        ];
        let mut sections = Sections { f, started: false };
        let present = settings.iter().filter_map(|(key, value)| Some((key, value.as_ref()?)));
        sections.write(present, |f, (key, value)| write!(f, "{key} = {}", Quoted(value)))?;
        sections.write(&self.asm, |f, line| write!(f, "module asm {}", Quoted(line)))?;
        sections.write(&self.named_types, |f, (name, ty)| match ty {
            Type::Struct(body) if body.name.as_ref() == Some(name) => {
                write!(f, "%{} = type {body}", Name(name))
            }
            _ => write!(f, "%{} = type {ty}", Name(name)),
        })?;
        sections.write(&self.comdats, |f, (name, selection)| {
            match super::names::as_number(name) {
                Some(_) => write!(f, "${} = comdat {selection}", Quoted(name)),
                None => write!(f, "${} = comdat {selection}", Name(name)),
            }
        })?;

        // Metadata outside a function names no local.
        let outside = Function::new("", Type::Void);
        let printer = Printer::plain(&outside);
        sections.write(&self.globals, |f, variable| global(f, variable, &printer))?;
        sections.write(&self.aliases, alias)?;
        self.functions
            .iter()
            .try_for_each(|function| sections.write([function], |f, function| function.fmt(f)))?;
        sections.write(self.attribute_groups.values(), |f, group| group.fmt(f))?;
        sections.write(&self.named_metadata, |f, (name, nodes)| {
            write!(f, "!{name} = !{{{}}}", printer.metadata(nodes))
        })?;
        sections.write(&self.metadata, |f, (id, node)| {
            write!(f, "!{} = {}", id.0, when(node.distinct, "distinct "))?;
            printer.write_metadata(f, &node.content)
        })
    }
}

/// Groups of lines with a blank line between them.
struct Sections<'a, 'f> {
    f: &'a mut Formatter<'f>,
    started: bool,
}

impl Sections<'_, '_> {
    fn write<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        line: impl Fn(&mut Formatter<'_>, T) -> fmt::Result,
    ) -> fmt::Result {
        for (i, item) in items.into_iter().enumerate() {
            self.f.write_str(when(i == 0 && self.started, "\n"))?;
            self.started = true;
            line(self.f, item)?;
            self.f.write_str("\n")?;
        }
        Ok(())
    }
}

/// External linkage is the default, and is left out.
fn linkage(linkage: Linkage) -> impl Display {
    each(" ", (linkage != Linkage::External).then_some(linkage))
}

fn global(f: &mut Formatter<'_>, global: &Global, printer: &Printer) -> fmt::Result {
    let declared = global.initializer.is_none() && global.linkage == Linkage::External;
    write!(
        f,
        "@{} ={}{}",
        Name(&global.name),
        when(declared, " external"),
        linkage(global.linkage)
    )?;
    let (late, early): (Vec<_>, Vec<_>) =
        global.qualifiers.iter().partition(|word| *word == "externally_initialized");
    write!(
        f,
        "{}{}{}",
        each(" ", early),
        address_space("", global.address_space),
        each(" ", late)
    )?;
    write!(f, " {} {}", if global.constant { "constant" } else { "global" }, global.ty)?;
    global.initializer.iter().try_for_each(|constant| write!(f, " {}", untyped(constant)))?;
    write!(f, "{}{}", each(", ", &global.properties), each(", align ", global.align))?;
    write!(f, "{}{}", printer.attachments(", ", &global.metadata), attributes(&global.attributes))
}

fn alias(f: &mut Formatter<'_>, alias: &Alias) -> fmt::Result {
    write!(
        f,
        "@{} ={}{}",
        Name(&alias.name),
        linkage(alias.linkage),
        each(" ", &alias.qualifiers)
    )?;
    let keyword = if alias.ifunc { "ifunc" } else { "alias" };
    write!(f, " {keyword} {}, {}{}", alias.value_type, alias.target, each(", ", &alias.properties))
}

impl Function {
    /// As [`parse_signature`](crate::parse_signature) reads it, and so with no name that needs a
    /// module: attributes are in place, and a type in one is given by its size.
    pub fn signature(&self) -> String {
        let plain = |all: &crate::Attributes| {
            let size = |name| Some((name, all.type_of(name)?.alloc_size()?.min_bytes));
            let words = all.iter().map(|it| match size(it.name()) {
                Some((name, bytes)) => format!(" {name}([{bytes} x i8])"),
                None => format!(" {it}"),
            });
            words.collect::<String>()
        };
        let params = self.params.iter().map(|it| {
            let name = it.name.as_ref().filter(|it| super::names::as_number(it).is_none());
            let name = name.map_or(String::new(), |it| format!(" %{}", Name(it)));
            format!("{}{}{name}", it.ty.literal(), plain(&it.attributes))
        });
        let (result, params) = (self.return_type.literal(), Vec::from_iter(params).join(", "));
        let start =
            format!("{}{}", calling_conv(&self.calling_conv), plain(&self.return_attributes));
        format!("{start} {result} ({params}){}", plain(&self.attributes)).trim_start().to_owned()
    }
}

impl Type {
    /// With the body of each named struct.
    fn literal(&self) -> String {
        match self {
            Type::Struct(body) => {
                let fields = (0..).map_while(|at| Some(self.member(at)?.literal()));
                let [open, close] = if body.packed { ["<{", "}>"] } else { ["{", "}"] };
                format!("{open}{}{close}", Vec::from_iter(fields).join(", "))
            }
            Type::Array { len, elem } => format!("[{len} x {}]", elem.literal()),
            other => other.to_string(),
        }
    }
}

/// With no newline at the end.
impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let printer = &Printer::new(self);
        let metadata = printer.attachments(" ", &self.metadata);
        if self.is_declaration() {
            write!(f, "declare{metadata}")?;
            return header(f, self, printer);
        }
        f.write_str("define")?;
        header(f, self, printer)?;
        writeln!(f, "{metadata} {{")?;
        for block in self.block_ids() {
            writeln!(f, "{}{}:", when(block.index() > 0, "\n"), printer.name(Local::Block(block)))?;
            for (id, inst) in self.block_insts(block) {
                for record in &inst.debug_records {
                    writeln!(f, "    #{}({})", record.kind, printer.metadata(&record.args))?;
                }
                writeln!(f, "  {}", show(|f| printer.instruction(f, id)))?;
            }
        }
        f.write_str("}")
    }
}

fn header(f: &mut Formatter<'_>, function: &Function, printer: &Printer) -> fmt::Result {
    write!(
        f,
        "{}{}{}",
        linkage(function.linkage),
        each(" ", &function.qualifiers),
        calling_conv(&function.calling_conv)
    )?;
    write!(
        f,
        "{} {} @{}",
        attributes(&function.return_attributes),
        function.return_type,
        Name(&function.name)
    )?;
    let params = (0..).zip(&function.params).map(|(index, param)| {
        show(move |f| {
            write!(f, "{}{}", param.ty, attributes(&param.attributes))?;
            if function.is_declaration() {
                Ok(())
            } else {
                write!(f, " %{}", printer.name(Local::Param(index)))
            }
        })
    });
    let comma = when(function.variadic && !function.params.is_empty(), ", ");
    write!(f, "({}{comma}{})", commas(params), when(function.variadic, "..."))?;
    write!(
        f,
        "{}{}",
        each(" ", &function.unnamed_addr),
        address_space("", function.address_space)
    )?;
    write!(f, "{}{}", attributes(&function.attributes), each(" ", &function.properties))
}
