//! Objects. Each belongs to the thread that made it until it is stored where another thread could
//! reach it, and then moves to the process's [`Memory`]. So a thread hashes alike however it was
//! interleaved with others, and one that keeps nothing leaves the memory untouched.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Host, Machine, Reference, Stop, Thread, Trap, Value, code_of};
use crate::program::{ARRAY, ClassId, FunctionId, Program, STATIC_INITIALIZER, Shape};
use crate::{Reason, limits};

/// The heap is measured each time that this much more has been allocated.
const MEASURE_EVERY: usize = limits::HEAP_BYTES / 8;
/// Fewer shared objects than this are collected at every chance, so that equal heaps hash alike.
const SMALL_HEAP: usize = 256;
/// Shared objects are collected only while no thread waits, so their garbage has a limit of its own.
const MOST_UNCOLLECTED: usize = 16 * limits::HEAP_BYTES;

#[derive(Clone, Hash)]
pub(super) struct Object {
    pub class: ClassId,
    /// For an array, the shape of its elements.
    pub element: Shape,
    pub values: Vec<Value>,
}

impl Object {
    pub fn array(element: Shape, values: Vec<Value>) -> Self {
        Self { class: ARRAY, element, values }
    }

    fn bytes(&self) -> usize {
        16 + self.values.iter().map(Value::bytes).sum::<usize>()
    }
}

#[derive(Clone, Hash)]
enum LocalObject {
    Here(Object),
    Moved(u32),
}

#[derive(Clone, Default)]
pub(super) struct LocalObjects {
    objects: Vec<LocalObject>,
    /// Bytes since the last collection, as of the thread's last stop.
    allocated: usize,
}

impl Hash for LocalObjects {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.objects.hash(hasher);
    }
}

/// A process's static fields, and every object that they lead to. Clones share it until one writes.
#[derive(Clone)]
pub struct Memory(Arc<Shared>);

#[derive(Clone)]
struct Shared {
    statics: Vec<Value>,
    is_initialized: Vec<bool>,
    objects: Vec<Arc<Object>>,
    /// Bytes stored since the heap was last measured.
    stored: usize,
    /// Bytes of the objects that have been added since the last collection.
    uncollected: usize,
    /// Whether nothing has been written since the last collection.
    is_collected: bool,
    /// How many objects the last collection left.
    survivors: usize,
}

impl Hash for Memory {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.0.statics, &self.0.is_initialized, &self.0.objects).hash(hasher);
    }
}

impl Memory {
    pub fn new(program: &Program) -> Self {
        Self(Arc::new(Shared {
            statics: program.statics.iter().map(|shape| Value::default_of(*shape)).collect(),
            is_initialized: vec![false; program.classes.len()],
            objects: Vec::new(),
            stored: 0,
            uncollected: 0,
            is_collected: true,
            survivors: 0,
        }))
    }

    /// Whether neither has been written since one was cloned from the other.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Initializes the library's classes now, so that a later first use of one writes nothing.
    pub fn initialize_library(&mut self, program: &Program, host: &mut dyn Host) {
        for (index, class) in program.classes.iter().enumerate() {
            let is_library = |function: &FunctionId| code_of(program, *function).lines.is_empty();
            let initializer = class.methods_named(STATIC_INITIALIZER).find(is_library);
            let Some(initializer) = initializer.filter(|_| !self.0.is_initialized[index]) else {
                continue;
            };
            let mut after = self.clone();
            after.edit().is_initialized[index] = true;
            if let Stop::Returned(_) =
                Thread::new(program, initializer).resume(program, &mut after, host, None)
            {
                *self = after;
            }
        }
    }

    fn edit(&mut self) -> &mut Shared {
        let shared = Arc::make_mut(&mut self.0);
        shared.is_collected = false;
        shared
    }

    /// Drops what no static field leads to. No thread of the process may be waiting.
    pub fn collect(&mut self) {
        let Shared { objects, is_collected, survivors, uncollected, .. } = &*self.0;
        let has_grown_little = (SMALL_HEAP..2 * survivors).contains(&objects.len());
        if *is_collected || has_grown_little && *uncollected < limits::HEAP_BYTES {
            return;
        }
        let shared = self.edit();
        let old = std::mem::take(&mut shared.objects);
        let mut numbering = Renumbering::new(old.len());
        let renumber = |values: &mut [Value], numbering: &mut Renumbering| {
            for value in values {
                if let Value::Object(Reference::Shared(index)) = value {
                    *index = numbering.of(*index);
                }
            }
        };
        renumber(&mut shared.statics, &mut numbering);
        while let Some(index) = numbering.order.get(shared.objects.len()) {
            let mut object = Object::clone(&old[*index as usize]);
            renumber(&mut object.values, &mut numbering);
            shared.objects.push(Arc::new(object));
        }
        shared.survivors = shared.objects.len();
        shared.uncollected = 0;
        shared.is_collected = true;
    }

    /// The size of what the static fields lead to.
    fn live_bytes(&self) -> usize {
        let mut reached = Renumbering::new(self.0.objects.len());
        let mut values = &self.0.statics;
        let mut bytes = 0;
        for visited in 0.. {
            for value in values {
                bytes += value.bytes();
                if let Value::Object(Reference::Shared(index)) = value {
                    reached.of(*index);
                }
            }
            let Some(index) = reached.order.get(visited) else { break };
            values = &self.0.objects[*index as usize].values;
            bytes += 16;
        }
        bytes
    }
}

/// Numbers objects in the order in which they are first reached.
struct Renumbering {
    new: Vec<Option<u32>>,
    order: Vec<u32>,
}

impl Renumbering {
    fn new(objects: usize) -> Self {
        Self { new: vec![None; objects], order: Vec::new() }
    }

    fn of(&mut self, old: u32) -> u32 {
        *self.new[old as usize].get_or_insert_with(|| {
            self.order.push(old);
            self.order.len() as u32 - 1
        })
    }
}

impl Thread {
    /// The reference under which an object is now found.
    pub(super) fn follow(&self, reference: Reference) -> Reference {
        match reference {
            Reference::Local(index) => match self.objects.objects[index as usize] {
                LocalObject::Moved(shared) => Reference::Shared(shared),
                LocalObject::Here(_) => reference,
            },
            Reference::Shared(_) => reference,
        }
    }

    pub(super) fn object<'a>(&'a self, reference: Reference, memory: &'a Memory) -> &'a Object {
        match reference {
            Reference::Local(index) => match &self.objects.objects[index as usize] {
                LocalObject::Here(object) => object,
                LocalObject::Moved(shared) => &memory.0.objects[*shared as usize],
            },
            Reference::Shared(index) => &memory.0.objects[index as usize],
        }
    }

    /// Drops the objects that the stack does not lead to, and returns the size of the rest.
    fn collect(&mut self) -> usize {
        let old = std::mem::take(&mut self.objects.objects);
        let mut numbering = Renumbering::new(old.len());
        let renumber = |values: &mut [Value], numbering: &mut Renumbering| {
            for value in values {
                if let Value::Object(reference) = value
                    && let Reference::Local(index) = *reference
                {
                    *reference = match old[index as usize] {
                        LocalObject::Moved(shared) => Reference::Shared(shared),
                        LocalObject::Here(_) => Reference::Local(numbering.of(index)),
                    };
                }
            }
        };
        renumber(&mut self.stack, &mut numbering);
        let mut bytes = self.stack.iter().map(Value::bytes).sum();
        while let Some(index) = numbering.order.get(self.objects.objects.len()) {
            let mut survivor = old[*index as usize].clone();
            if let LocalObject::Here(object) = &mut survivor {
                renumber(&mut object.values, &mut numbering);
                bytes += object.bytes();
            }
            self.objects.objects.push(survivor);
        }
        bytes
    }
}

impl Machine<'_> {
    pub(super) fn object(&self, reference: Reference) -> &Object {
        self.thread.object(reference, self.memory)
    }

    pub(super) fn allocate(&mut self, object: Object) -> Value {
        self.allocated += 16 + 4 * object.values.len();
        let objects = &mut self.thread.objects.objects;
        objects.push(LocalObject::Here(object));
        Value::Object(Reference::Local(objects.len() as u32 - 1))
    }

    pub(super) fn instantiate(&mut self, class: ClassId) -> Value {
        let fields = &self.program.class(class).fields;
        let values = fields.iter().map(|field| Value::default_of(field.shape)).collect();
        self.allocate(Object { class, element: Shape::Inferred, values })
    }

    pub(super) fn new_string(&mut self, text: &str) -> Result<Value, Trap> {
        if text.len() > limits::HEAP_BYTES {
            return Err(Reason::HeapTooLarge.into());
        }
        self.allocated += text.len();
        Ok(text.into())
    }

    pub(super) fn store(&mut self, reference: Reference, index: usize, value: Value) {
        match self.thread.follow(reference) {
            Reference::Local(local) => {
                if let LocalObject::Here(object) = &mut self.thread.objects.objects[local as usize]
                {
                    object.values[index] = value;
                }
            }
            Reference::Shared(shared) => {
                let value = self.share(value);
                let object = &mut self.memory.edit().objects[shared as usize];
                Arc::make_mut(object).values[index] = value;
            }
        }
    }

    pub(super) fn static_field(&self, index: u32) -> &Value {
        &self.memory.0.statics[index as usize]
    }

    pub(super) fn store_static(&mut self, index: u32, value: Value) {
        let value = self.share(value);
        self.memory.edit().statics[index as usize] = value;
    }

    /// Marks a class as initialized, and says whether it was not.
    pub(super) fn begin_initializing(&mut self, class: ClassId) -> bool {
        let is_first = !self.memory.0.is_initialized[class as usize];
        if is_first {
            self.memory.edit().is_initialized[class as usize] = true;
        }
        is_first
    }

    /// Moves what a value leads to into the memory.
    fn share(&mut self, mut value: Value) -> Value {
        let shared = self.memory.edit();
        let locals = &mut self.thread.objects.objects;
        let first = shared.objects.len();
        let mut moved: Vec<Object> = Vec::new();
        let mut forward = |value: &mut Value, moved: &mut Vec<Object>| {
            let Value::Object(reference) = value else { return };
            let Reference::Local(index) = *reference else { return };
            let local = &mut locals[index as usize];
            let target = match local {
                LocalObject::Moved(target) => *target,
                LocalObject::Here(_) => (first + moved.len()) as u32,
            };
            if let LocalObject::Here(object) = std::mem::replace(local, LocalObject::Moved(target))
            {
                moved.push(object);
            }
            *reference = Reference::Shared(target);
        };
        forward(&mut value, &mut moved);
        let mut done = 0;
        while let Some(object) = moved.get_mut(done) {
            let mut values = std::mem::take(&mut object.values);
            for value in &mut values {
                forward(value, &mut moved);
            }
            moved[done].values = values;
            done += 1;
        }
        let bytes: usize = moved.iter().map(Object::bytes).sum();
        shared.stored += value.bytes() + bytes;
        shared.uncollected += bytes;
        shared.objects.extend(moved.into_iter().map(Arc::new));
        value
    }

    /// Collects and measures the heap if enough has been allocated. Every value that is in use must
    /// be on the stack.
    #[inline]
    pub(super) fn check_heap(&mut self) -> Result<(), Trap> {
        if self.allocated < MEASURE_EVERY { Ok(()) } else { self.measure() }
    }

    fn measure(&mut self) -> Result<(), Trap> {
        let allocated = std::mem::take(&mut self.allocated);
        self.thread.objects.allocated = 0;
        if self.memory.0.stored > 0 {
            Arc::make_mut(&mut self.memory.0).stored = 0;
        }
        let live = self.thread.collect() + self.memory.live_bytes();
        self.charge(allocated + live);
        if live > limits::HEAP_BYTES || self.memory.0.uncollected > MOST_UNCOLLECTED {
            return Err(Reason::HeapTooLarge.into());
        }
        Ok(())
    }

    /// Counts what was allocated before this run, so that many short runs reach the limit too.
    pub(super) fn restore_allocated(&mut self) {
        self.allocated = self.thread.objects.allocated.max(self.memory.0.stored);
    }

    pub(super) fn save_allocated(&mut self) {
        self.thread.objects.allocated = self.allocated;
    }
}
