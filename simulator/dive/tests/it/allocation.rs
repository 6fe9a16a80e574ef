//! Checks that the engine does not allocate between the first minute of a dive and the last.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use crate::properties::Scrambler;
use creatures::{Board, Species};
use isnork_dive::Dive;
use isnork_snorkeler::{Action, Fault, Rules, Senses, Setting, Snorkeler, Team, View};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

/// The system allocator, with a count of each thread's allocations.
struct CountingAllocator;

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// A wrapper around a snorkeler that panics if her thread has allocated since her first minute.
struct Auditor {
    player: Box<dyn Snorkeler>,
    initial_count: Option<u64>,
}

impl Snorkeler for Auditor {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        let initial_count = *self.initial_count.get_or_insert(ALLOCATIONS.get());
        assert!(initial_count > 0, "the counter works");
        assert_eq!(ALLOCATIONS.get(), initial_count, "minute {}", view.minute());
        self.player.act(view)
    }
}

#[test]
fn no_minute_allocates() {
    let fish = |dangerous| {
        Species::new("Fish", 5)
            .dangerous(dangerous)
            .moves(true)
            .count(300, 300)
    };
    let board = Board::new([fish(false), fish(true)]).unwrap();
    for &rules in Rules::ALL {
        for senses in [Senses::Full, Senses::Blind] {
            let players = Scrambler::team();
            let team = Team::new(move |seat| Auditor {
                player: players.snorkeler(seat),
                initial_count: None,
            });
            let setting = Setting::new(15, 6.0, 7).unwrap().with_rules(rules);
            let dive = Dive::new(&board, setting, 1);
            dive.play(&team.with_senses(senses)).unwrap();
        }
    }
}
