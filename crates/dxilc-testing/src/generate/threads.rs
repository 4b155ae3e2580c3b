//! What threads do together: wave operations, and exchanges through groupshared memory.

use super::emit::Value;
use super::types::{I1, I32, Ty};
use super::{Feature, Generator};

impl Generator<'_> {
    pub(super) fn may_use_waves(&self) -> bool {
        self.has(Feature::Waves) && self.function.converges
    }

    pub(super) fn wave_value(&mut self, ty: &Ty) -> Option<Value> {
        let (names, args) = match self.choices.below(6) {
            _ if ty.width() != 1 && !self.is_native(ty.lane()) => return None,
            0 if self.function.is_uniform => {
                let lane = self.number_below(self.threads.min(8));
                ("wave.readlane", vec![self.value(ty), lane])
            }
            1 if self.function.is_uniform && ty.width() != 1 => (
                "quad.read.across.x quad.read.across.y quad.read.across.diagonal",
                vec![self.value(ty)],
            ),
            2 if *ty == I1 => ("wave.is.first.lane", vec![]),
            3 | 4 if *ty == I1 => ("wave.any wave.all", vec![self.value(&I1)]),
            _ if ty.width() == 1 => {
                let word = self.value(&ty.with_lane(I32));
                ("wave.all.equal", vec![self.with_int("and", &word, 1)])
            }
            // The order of a float reduction is open, so this one is exact in any order.
            _ if ty.is_float() => {
                let word = self.value(&ty.with_lane(I32));
                let small = self.with_int("srem", &word, 50);
                let names = "wave.reduce.sum wave.reduce.min wave.reduce.max";
                (names, vec![self.cast("sitofp", &small, ty)])
            }
            2 if *ty == I32 => {
                ("wave.active.countbits wave.prefix.bit.count", vec![self.value(&I1)])
            }
            3 if *ty == I32 => {
                let (condition, words) = (self.value(&I1), Ty::Struct(vec![I32; 4]));
                let ballot = self.intrinsic("dx.wave.ballot", &words, &[condition]);
                let lane = self.intrinsic("dx.wave.getlaneindex", &I32, &[]);
                let low = self.extract(&ballot, 0);
                return Some(self.binary("add", &low, &lane));
            }
            _ => {
                let names = "wave.reduce.sum wave.reduce.usum wave.reduce.min wave.reduce.umin \
                    wave.reduce.max wave.reduce.umax wave.reduce.and wave.reduce.or wave.reduce.xor \
                    wave.product wave.uproduct wave.prefix.sum wave.prefix.usum wave.prefix.product \
                    wave.prefix.uproduct";
                (names, vec![self.value(ty)])
            }
        };
        let name = format!("dx.{}", self.choices.word(names));
        Some(self.intrinsic(&name, ty, &args))
    }

    fn barrier(&mut self) {
        let name =
            format!("dx.{}.memory.barrier.with.group.sync", self.choices.word("group group all"));
        self.intrinsic(&name, &Ty::Void, &[]);
    }

    /// Each thread's part of an array is written by it, then by a neighbour, and read by both.
    pub(super) fn exchange(&mut self) {
        let ty = if self.has(Feature::Atomics) { self.atomic_type() } else { self.storable_type() };
        let all = self.groupshared(&ty.clone().array(self.threads));
        let next = self.with_int("add", &Value::thread(), 1);
        let neighbour = self.with_int("urem", &next, self.threads);
        let (own, other) = (self.element(&all, &Value::thread()), self.element(&all, &neighbour));
        let value = self.value(&ty);
        let value = self.settled(&value);
        self.store(&own, &value);
        self.barrier();
        if self.has(Feature::Atomics) {
            let index = self.index_below(2);
            let contended = self.element(&all, &index);
            self.commutative_atomic(&contended);
        } else {
            let seen = self.load(&other);
            self.observe(&seen);
            self.store(&other, &value);
        }
        self.barrier();
        let seen = self.load(&own);
        self.observe(&seen);
        // In a loop, the next round must not write before this one has read.
        self.barrier();
    }
}
