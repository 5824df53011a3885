//! Machine code must do what the interpreter does, whatever the code.

use super::interpreter::Interpreter;
use super::*;
use fastrand::Rng;

const BINARY: [Binary; 17] = {
    use Binary::*;
    [
        Add, Subtract, Multiply, Divide, Remainder, And, AndNot, Or, Xor, ShiftLeft, ShiftRight, Min, Max, Equal, Less,
        AtMost, Below,
    ]
};

struct Mixing;

impl Helpers for Mixing {
    fn help(&mut self, helper: usize, [a, b, c, d]: [i64; 4], heap: &mut Heap) -> i64 {
        heap.set(a, b);
        (helper as i64) ^ c.wrapping_sub(d)
    }
}

fn number(rng: &mut Rng) -> i64 {
    match rng.u8(..4) {
        0 => rng.i64(..),
        1 => [i64::MIN, i64::MAX, -1, 0, 64][rng.usize(..5)],
        _ => rng.i64(-20..300),
    }
}

/// It only jumps forwards, and leaves every register in the heap.
fn random_routine(rng: &mut Rng, callee: Option<usize>) -> Routine {
    let mut code = Builder::default();
    let registers = [(); 6].map(|()| code.variable(number(rng)));
    let mut next = code.label();
    for _ in 0..40 {
        let [a, b, c, d]: [Word; 4] = [(); 4].map(|()| match rng.u8(..4) {
            0 => number(rng).into(),
            _ => registers[rng.usize(..6)].into(),
        });
        let result = match rng.u8(..14) {
            0 => code.unary([Unary::CountOnes, Unary::TrailingZeros][rng.usize(..2)], a),
            1 => code.checked([Checked::Add, Checked::Subtract, Checked::Multiply][rng.usize(..3)], a, b, next),
            2 => code.select(a, b, c),
            3 => code.load(a),
            4 => code.help(rng.usize(..9), &[a, b, c, d]),
            5 => {
                code.store(a, b);
                code.copy(c, d, rng.i64(-2..30).into());
                code.branch(a, rng.bool(), next);
                continue;
            }
            6 => {
                if let Some(callee) = callee {
                    code.call(callee, a, next);
                }
                code.place(next);
                next = code.label();
                Builder::ARGUMENT
            }
            7 => code.look_up(Arc::new([1, 0, 1, 1].map(|used| [(); 256].map(|()| used * rng.u64(..)))), a),
            _ => code.binary(BINARY[rng.usize(..BINARY.len())], a, b),
        };
        code.set(registers[rng.usize(..6)], result);
    }
    code.place(next);
    code.store_all(100.into(), &registers.map(Word::from));
    code.finish("random")
}

#[test]
#[cfg(feature = "machine-code")]
fn machine_code_does_what_the_interpreter_does() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..150 {
        let routines = vec![random_routine(&mut rng, Some(1)), random_routine(&mut rng, None)];
        let words: Vec<i64> = (1..256).map(|_| number(&mut rng)).collect();
        let [mut interpreted, mut native] = [(); 2].map(|()| Heap::new(256));
        interpreted.slice_mut(1, 255).copy_from_slice(&words);
        native.slice_mut(1, 255).copy_from_slice(&words);
        native::Native::new(&routines).unwrap().run(0, &mut native, &mut Mixing);
        let text = listing(&routines, &|helper| (helper.to_string(), 4)).join("\n");
        Interpreter::new(routines).run(0, &mut interpreted, &mut Mixing, &mut Vec::new());
        assert_eq!(native.slice(0, 256), interpreted.slice(0, 256), "{text}");
    }
}

#[test]
fn a_recursion_without_end_stops_at_the_limit() {
    let mut code = Builder::default();
    let too_deep = code.label();
    code.call(0, 0.into(), too_deep);
    code.leave();
    code.place(too_deep);
    code.store(STATUS, 7);
    let routines = vec![code.finish("endless")];
    let mut heap = Heap::new(0);
    #[cfg(feature = "machine-code")]
    {
        native::Native::new(&routines).unwrap().run(0, &mut heap, &mut Mixing);
        assert_eq!(heap.get(STATUS), 7);
        heap.set(STATUS, 0);
    }
    Interpreter::new(routines).run(0, &mut heap, &mut Mixing, &mut Vec::new());
    assert_eq!(heap.get(STATUS), 7);
}
