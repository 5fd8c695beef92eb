// The numbers that the translator passes to the device library.
#pragma once

namespace spoke::ptx {

/// `odd` is toward zero, with the last bit set if anything was lost: such a result can be rounded again.
enum class Rounding : unsigned { nearest, zero, up, down, odd, nearest_away };

/// What a thread of a state machine waits for. `voted` is added to `at_meeting`.
enum Status : unsigned { exited, at_barrier, at_meeting, at_step, voted };

/// The bytes of a round's stamps: these, and then one for each warp.
enum Stamp : unsigned { someone_lives, someone_is_not_at_barrier, someone_ran, first_warp_stamp };

} // namespace spoke::ptx
