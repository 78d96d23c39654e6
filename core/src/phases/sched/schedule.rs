//! A schedule in the making: which units are placed, ready or delayed, and whose flags are live.

use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::units::{UnitId, Units, Urgency};
use crate::dag::NodeId;
use crate::phases::context::{Context, explain};
use crate::trace::{Delta, Kind, ScheduleEdit, UnitState};

pub struct Schedule {
    pub units: Units,
    /// The last instruction of the block is first.
    pub placed: Vec<Placed>,
    pub live: Option<LiveFlags>,
    pub delayed: Vec<UnitId>,
    /// Among equals the unit that became ready last goes first, which finishes one computation before starting another.
    /// An entry that is out of date stays until it comes to the top.
    ready: BinaryHeap<(Urgency, u32, UnitId)>,
    clock: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LiveFlags {
    /// LLVM's `LiveRegDefs`.
    pub producer: UnitId,
    /// The reader that made the flags live: LLVM's `LiveRegGens`. A whole carry chain has one.
    pub opener: UnitId,
}

pub struct Placed {
    pub unit: UnitId,
    live_before: Option<LiveFlags>,
}

impl Schedule {
    pub fn new(cx: &mut Context) -> Schedule {
        let units = Units::of(cx);
        let placed = Vec::with_capacity(units.count());
        let mut schedule =
            Schedule { units, placed, live: None, delayed: Vec::new(), ready: BinaryHeap::with_capacity(16), clock: 0 };
        for unit in schedule.units.ids() {
            schedule.update(cx, unit);
        }
        schedule
    }

    pub fn best_ready(&self) -> Option<UnitId> {
        self.ready.peek().map(|(_, _, unit)| *unit)
    }

    pub fn is_ready(&self, unit: UnitId) -> bool {
        self.units[unit].state == UnitState::Ready
    }

    pub fn is_placed(&self, unit: UnitId) -> bool {
        self.units[unit].state == UnitState::Placed
    }

    /// LLVM's `DelayForLiveRegsBottomUp`.
    pub fn would_clobber(&self, id: UnitId) -> bool {
        let unit = &self.units[id];
        self.live.is_some_and(|live| {
            id != live.producer && (unit.writes_flags || unit.reads.is_some_and(|other| other != live.producer))
        })
    }

    /// A unit that has all its users placed, and that must be placed before `waiting` can be.
    pub fn holding_up(&self, waiting: UnitId) -> UnitId {
        let next = |unit: &UnitId| self.units.users(*unit).find(|user| !self.is_placed(*user));
        std::iter::successors(Some(waiting), next).last().unwrap_or(waiting)
    }

    pub fn place(&mut self, cx: &mut Context, id: UnitId) {
        let (main, live_before) = (self.units[id].main, self.live);
        explain!(cx, "{main} ({op}) is placed above the rest.", main, op = cx.dag[main].op);
        self.set_state(cx, id, UnitState::Placed);
        self.units[id].stamp = self.placed.len() as u32;
        self.placed.push(Placed { unit: id, live_before });

        let opener = live_before.map_or(id, |live| live.opener);
        match self.units[id].reads {
            Some(producer) => {
                explain!(
                    cx,
                    "It reads the flags of {producer}, so nothing above it may write them until that is placed.",
                    producer = self.units[producer].main
                );
                self.set_live(cx, Some(LiveFlags { producer, opener }));
            }
            None if live_before.is_some_and(|live| live.producer == id) => {
                explain!(cx, "It makes the flags that were waited for, so they are free above it.");
                self.set_live(cx, None);
            }
            None => {}
        }
        // The last operand becomes ready last, so it is placed first and runs last.
        let mut sources: SmallVec<[UnitId; 8]> = SmallVec::new();
        self.units.sources(id).for_each(|source| sources.push(source));
        for &source in sources.iter().rev() {
            self.units[source].unplaced_users -= 1;
            self.update(cx, source);
        }
    }

    /// Takes the top unit off again.
    pub fn unplace(&mut self, cx: &mut Context) -> Option<UnitId> {
        let Placed { unit, live_before } = self.placed.pop()?;
        for source in self.units.sources(unit).collect::<Vec<UnitId>>() {
            self.units[source].unplaced_users += 1;
            self.update(cx, source);
        }
        self.set_state(cx, unit, UnitState::Ready);
        self.set_live(cx, live_before);
        Some(unit)
    }

    pub fn delay(&mut self, cx: &mut Context, id: UnitId) {
        let Some(live) = self.live else { return };
        let (main, harm) = (
            self.units[id].main,
            if self.units[id].writes_flags { "would overwrite" } else { "needs other flags than" },
        );
        cx.focus(main);
        explain!(
            cx,
            "{main} ({op}) is ready, but it {harm} the flags that {producer} makes for {opener}. It is delayed.",
            main,
            op = cx.dag[main].op,
            harm,
            producer = self.units[live.producer].main,
            opener = self.reader_of(live)
        );
        self.set_state(cx, id, UnitState::Delayed);
        cx.finish(Kind::Delay);
    }

    /// The placed unit nearest the top that reads the live flags.
    pub fn reader_of(&self, live: LiveFlags) -> NodeId {
        let readers = self
            .units
            .users(live.producer)
            .filter(|user| self.is_placed(*user) && self.units[*user].reads == Some(live.producer));
        self.units[readers.max_by_key(|reader| self.units[*reader].stamp).unwrap_or(live.opener)].main
    }

    /// An artificial edge: `first` must run before `second`.
    pub fn order(&mut self, cx: &mut Context, first: UnitId, second: UnitId) {
        self.units.connect(first, second);
        cx.recorder.change(|| {
            Delta::Schedule(ScheduleEdit::Order { first: self.units[first].main, second: self.units[second].main })
        });
        self.update(cx, first);
    }

    /// Makes a unit that is not placed ready or waiting, by its users.
    pub fn update(&mut self, cx: &mut Context, id: UnitId) {
        match (self.units[id].state, self.units[id].unplaced_users) {
            (UnitState::Waiting, 0) => self.set_state(cx, id, UnitState::Ready),
            (UnitState::Ready | UnitState::Delayed, 1..) => self.set_state(cx, id, UnitState::Waiting),
            _ => {}
        }
    }

    /// Other flags, or none, give the delayed units another chance.
    pub fn set_live(&mut self, cx: &mut Context, live: Option<LiveFlags>) {
        if std::mem::replace(&mut self.live, live) != live {
            cx.recorder
                .change(|| Delta::Schedule(ScheduleEdit::LiveFlags(live.map(|live| self.units[live.producer].main))));
            for unit in self.delayed.clone().into_iter().rev() {
                self.set_state(cx, unit, UnitState::Ready);
            }
        }
    }

    fn set_state(&mut self, cx: &mut Context, id: UnitId, state: UnitState) {
        let unit = &mut self.units[id];
        if std::mem::replace(&mut unit.state, state) == UnitState::Delayed {
            self.delayed.retain(|delayed| *delayed != id);
        }
        if state == UnitState::Ready {
            self.clock += 1;
            unit.stamp = self.clock;
            self.ready.push((unit.urgency, unit.stamp, id));
        } else if state == UnitState::Delayed {
            self.delayed.push(id);
        }
        cx.recorder.change(|| Delta::Schedule(ScheduleEdit::State { unit: unit.main, state }));
        while self.ready.peek().is_some_and(|&(_, stamp, top)| !self.is_ready(top) || self.units[top].stamp != stamp) {
            self.ready.pop();
        }
    }
}
