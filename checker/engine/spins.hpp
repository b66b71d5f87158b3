// Tells a thread that waits in a loop from one that works in a loop, for the deadlock watchdog.
//
// Both may read one address again and again, and write nothing. But checked code is not optimized,
// so every local variable is on the stack. A thread that comes back to the same read with the same
// stack will go round for ever, unless another changes what it reads. Two more kinds of loop count
// as waiting, if what they read is a flag: one that watches the time, and one that has done nothing
// but count for very many rounds.
#pragma once

#include "order.hpp"
#include "stacks.hpp"

namespace hip_check {

// Counts the thread's sleeps, and its readings of any clock.
inline thread_local std::uint32_t uses_of_time = 0;

// What a loop reads. A signal is an atomic, or volatile memory that host and device share.
enum class Polled { plain, other_volatile, signal };

// Counts a poll in the actor's activity if it is waiting, and a write if it has got further.
void look_for_spin(Actor& actor, Address address, const Caller& caller, Polled polled);

inline void note_read(Actor& actor, Address address, const Caller& caller) {
  if (--actor.activity.reads_until_look <= 0) look_for_spin(actor, address, caller, Polled::plain);
}
void note_flag_read(Actor& actor, Address flag, Caller caller, Polled polled);

}  // namespace hip_check
