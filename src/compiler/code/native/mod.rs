//! Machine code, made by Cranelift. It runs the rules of a game about ten times as fast as the interpreter runs their code.
//!
//! Calling it is `unsafe`, and rests on one invariant, which `translation.rs` keeps for any routine whatever: machine code
//! touches only its own stack, its tables and the heap that it is given, since every address is masked to the size of that.

mod translation;

use super::{HELPER_ARGUMENTS, Heap, Helpers, Instruction, Routine, STATUS, Table};
use crate::base::deeper;
use crate::solve::kernel::marks::mark;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};
use translation::{signature, translate};

/// How much of the stack a recursion may take. `deeper` leaves twice as much.
const STACK_BYTES: usize = 128 << 10;

/// A routine takes the words of the heap, the mask for addresses, the link, and its own argument.
type Entry = unsafe extern "C" fn(*mut i64, i64, *mut Link, i64);

/// What machine code needs to call a helper.
#[repr(C)]
struct Link {
    /// A `trampoline`, which knows the type of the helpers.
    trampoline: extern "C" fn(*mut Link, usize, i64, i64, i64, i64) -> i64,
    /// No routine is called once the stack has grown past this address.
    stack_limit: usize,
    helpers: *mut (),
    heap: *mut Heap,
    /// A panic cannot unwind through machine code, so it waits here.
    panic: Option<Box<dyn Any + Send>>,
}

pub struct Native {
    entries: Vec<Entry>,
    is_recursive: bool,
    /// The code has the addresses of these.
    _tables: Vec<Arc<Table>>,
    /// It owns the memory of the entries.
    module: Mutex<Option<JITModule>>,
}

impl Native {
    /// Gives `None` on an unknown processor, or where the system forbids executable memory.
    pub fn new(routines: &[Routine]) -> Option<Self> {
        let mut flags = settings::builder();
        flags.set("opt_level", "speed").ok()?;
        flags.set("enable_verifier", if cfg!(test) { "true" } else { "false" }).ok()?;
        flags.set("enable_probestack", "true").ok()?;
        flags.set("probestack_strategy", "inline").ok()?;
        let processor = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        if processor.pointer_bits() != 64 {
            return None;
        }
        let mut module = JITModule::new(JITBuilder::with_isa(processor, default_libcall_names()));
        let entries = define(&mut module, routines);
        let instructions = || routines.iter().flat_map(|routine| &routine.instructions);
        let mut native = Self {
            entries: Vec::new(),
            is_recursive: instructions().any(|instruction| matches!(instruction, Instruction::Call { .. })),
            _tables: instructions().filter_map(table_of).collect(),
            module: Mutex::new(Some(module)),
        };
        native.entries = entries?;
        mark("machine code");
        Some(native)
    }

    #[inline]
    pub fn run<H: Helpers>(&self, routine: usize, heap: &mut Heap, helpers: &mut H) {
        if self.is_recursive {
            deeper(|| self.enter(routine, heap, helpers));
        } else {
            self.enter(routine, heap, helpers);
        }
    }

    #[inline]
    #[expect(unsafe_code, reason = "machine code cannot be called otherwise")]
    fn enter<H: Helpers>(&self, routine: usize, heap: &mut Heap, helpers: &mut H) {
        let words = heap.as_mut_ptr();
        let mask = heap.size() as i64 - 1;
        let mut link = Link {
            trampoline: trampoline::<H>,
            stack_limit: (&raw const mask).addr().saturating_sub(STACK_BYTES),
            helpers: std::ptr::from_mut(helpers).cast(),
            heap,
            panic: None,
        };
        // SAFETY: The entry has this signature, and lives as long as the module. It keeps within the heap, which no helper
        // may move or resize, as `trampoline` checks.
        unsafe { self.entries[routine](words, mask, &raw mut link, 0) };
        if let Some(panic) = link.panic {
            resume_unwind(panic);
        }
    }
}

#[expect(unsafe_code, reason = "machine code has no type until it is given one")]
fn define(module: &mut JITModule, routines: &[Routine]) -> Option<Vec<Entry>> {
    let signature = signature(module, 4, false);
    let mut ids = Vec::new();
    for _ in routines {
        ids.push(module.declare_anonymous_function(&signature).ok()?);
    }
    let mut context = module.make_context();
    let mut scratch = FunctionBuilderContext::new();
    for (routine, &id) in routines.iter().zip(&ids) {
        context.func.signature = signature.clone();
        translate(routine, &ids, module, &mut context.func, &mut scratch);
        let defined = module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.clear_context(&mut context);
    }
    module.finalize_definitions().ok()?;
    // SAFETY: Each function has four words as its parameters and no result, in the platform's convention for C.
    let entry = |&id| unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
    Some(ids.iter().map(entry).collect())
}

#[expect(
    unsafe_code,
    reason = "machine code can only hand back the pointers that it was given"
)]
extern "C" fn trampoline<H: Helpers>(link: *mut Link, helper: usize, a: i64, b: i64, c: i64, d: i64) -> i64 {
    // SAFETY: `enter` made the link from exclusive references to a heap and an `H`, and waits for the code to return.
    let (link, heap, helpers) = unsafe { (&mut *link, &mut *(*link).heap, &mut *(*link).helpers.cast::<H>()) };
    let before = (heap.as_mut_ptr(), heap.size());
    let arguments: [i64; HELPER_ARGUMENTS] = [a, b, c, d];
    let result = catch_unwind(AssertUnwindSafe(|| helpers.help(helper, arguments, heap)));
    // A failure here ends the process, since the code would go on with a stale address.
    assert!(before == (heap.as_mut_ptr(), heap.size()), "a helper has moved the heap");
    result.unwrap_or_else(|panic| {
        link.panic = Some(panic);
        heap.set(STATUS, 1);
        0
    })
}

impl Drop for Native {
    #[expect(unsafe_code, reason = "otherwise each compilation would leak its pages")]
    fn drop(&mut self) {
        if let Some(module) = crate::base::lock(&self.module).take() {
            // SAFETY: The entries are only called through `&self`, so none is running or will be.
            unsafe { module.free_memory() };
        }
    }
}

fn table_of(instruction: &Instruction) -> Option<Arc<Table>> {
    if let Instruction::LookUp { table, .. } = instruction {
        Some(table.clone())
    } else {
        None
    }
}
