//! Finds what the roots can reach, compiles it, and leaves the rest out of the program.

use super::Compiler;
use crate::machine::THROWN;
use crate::program::{ClassId, FIRST_CLASSES, Field, STRING, Signature, SignatureId};

impl Compiler<'_> {
    pub(super) fn link(&mut self, roots: &[(String, String)], thrown: &[&str]) {
        for name in FIRST_CLASSES.iter().chain(&THROWN).chain(thrown) {
            self.instantiates(self.library_class(name));
        }
        self.want(STRING, "$concat");
        self.invoked.insert("$missing".to_owned());
        for (class, method) in roots {
            let class = self.program.class_named(class).expect("a root's class is declared");
            self.want(class, method);
        }
        while self.compile_wanted() {}
        for id in 0..self.classes.len() as ClassId {
            self.finish_class(id);
        }
    }

    /// Notes that there may be objects of this class.
    pub(super) fn instantiates(&mut self, class: ClassId) {
        for ancestor in self.program.class(class).ancestors.clone() {
            self.class_mut(ancestor).is_instantiated = true;
        }
    }

    /// Notes that a method is called through this class, and not through an object.
    pub(super) fn want(&mut self, class: ClassId, name: &str) {
        self.class_mut(class).is_called = true;
        for ancestor in self.program.class(class).ancestors.clone() {
            for method in &mut self.class_mut(ancestor).methods {
                method.is_wanted |= method.name == name;
            }
        }
    }

    pub(super) fn signature_id(&mut self, signature: &Signature) -> SignatureId {
        let signatures = &mut self.program.signatures;
        let known = signatures.iter().position(|known| known == signature);
        known.unwrap_or_else(|| {
            signatures.push(signature.clone());
            signatures.len() - 1
        }) as SignatureId
    }

    /// Says whether anything was left to compile.
    fn compile_wanted(&mut self) -> bool {
        let mut has_compiled = false;
        for id in 0..self.classes.len() as ClassId {
            for index in 0..self.class(id).methods.len() {
                let class = self.class(id);
                let method = &class.methods[index];
                let is_reached = method.is_wanted
                    || class.is_instantiated && self.invoked.contains(&method.name);
                if method.function.is_none() && !method.is_abstract() && is_reached {
                    self.compile_method(id, index);
                    has_compiled = true;
                }
            }
        }
        has_compiled
    }

    fn finish_class(&mut self, id: ClassId) {
        let info = self.class_mut(id);
        let is_instantiated = info.is_instantiated;
        let layout = if is_instantiated { std::mem::take(&mut info.layout) } else { Vec::new() };
        let compiled = std::mem::take(&mut info.methods).into_iter();
        let compiled = compiled.filter_map(|method| Some((method.name, method.function?)));
        let mut methods: Vec<_> =
            compiled.map(|(name, function)| (self.intern(&name), function)).collect();
        methods.sort();
        let fields =
            layout.iter().map(|(name, shape)| Field { name: self.intern(name), shape: *shape });
        let fields = fields.collect();
        let is_named = is_instantiated || !methods.is_empty() || !self.class(id).is_library;
        let is_used = is_named || self.class(id).is_called;
        let class = &mut self.program.classes[id as usize];
        class.fields = fields;
        class.methods = methods;
        if !is_named {
            class.name.clear();
        }
        if !is_used {
            class.ancestors.clear();
        }
    }
}
