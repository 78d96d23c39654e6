//! Which of the ready units is best to place next: LLVM's `AvailableQueue`.
//!
//! This decides only how good the code is. Any order of the ready units would be right.

use std::collections::BinaryHeap;

use super::sunit::SUnitId;

/// The greatest is placed next, and so runs latest. The fields are compared in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority {
    /// What needs no operand or makes no code goes directly above its first user, and so holds a register briefly.
    pub stays_by_user: bool,
    /// The place in the block of the IR instruction that it came from.
    pub source_order: u32,
    /// The loads of a cluster wait for each other, and then go by their offsets.
    pub is_unclustered: bool,
    pub cluster_offset: i32,
    /// A reader of flags is placed after their producer's other users, so that the producer is ready to follow it.
    pub leaves_flags_free: bool,
}

impl Priority {
    pub fn at(source_order: u32) -> Priority {
        Priority {
            stays_by_user: false,
            source_order,
            is_unclustered: true,
            cluster_offset: 0,
            leaves_flags_free: true,
        }
    }
}

pub struct AvailableQueue {
    /// A heap cannot give up an entry from its middle, so one that is out of date stays until it comes to the top.
    heap: BinaryHeap<Entry>,
    /// By unit, the ticket of its entry that is up to date, if it is in the queue.
    tickets: Vec<Option<u32>>,
    next_ticket: u32,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    priority: Priority,
    /// Among equals the unit that became ready last is best, which finishes one computation before starting another.
    ticket: u32,
    unit: SUnitId,
}

impl AvailableQueue {
    pub fn new(unit_count: usize) -> AvailableQueue {
        AvailableQueue { heap: BinaryHeap::with_capacity(16), tickets: vec![None; unit_count], next_ticket: 0 }
    }

    pub fn best(&self) -> Option<SUnitId> {
        self.heap.peek().map(|entry| entry.unit)
    }

    pub fn push(&mut self, unit: SUnitId, priority: Priority) {
        if unit.index() >= self.tickets.len() {
            self.tickets.resize(unit.index() + 1, None);
        }
        self.tickets[unit.index()] = Some(self.next_ticket);
        self.heap.push(Entry { priority, ticket: self.next_ticket, unit });
        self.next_ticket += 1;
    }

    pub fn remove(&mut self, unit: SUnitId) {
        self.tickets[unit.index()] = None;
        while let Some(top) = self.heap.peek()
            && self.tickets[top.unit.index()] != Some(top.ticket)
        {
            self.heap.pop();
        }
    }
}
