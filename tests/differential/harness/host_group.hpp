// Runs one work-group on the host, each work-item as a coroutine that pauses at barriers.
#pragma once

#include "tests/differential/harness/case.hpp"
#include "tests/differential/harness/cooperation.hpp"

#include <ucontext.h>

#include <functional>
#include <map>

namespace differential {

class HostGroup {
public:
  /// Throws if the seats do not make up whole sub-groups.
  explicit HostGroup(std::vector<Seat> seats);

  /// Calls `body` with each local id. Throws if a work-item waits for one that never comes.
  void run(const std::function<void(u32)>& body);

  u32 size() const { return static_cast<u32>(seats_.size()); }
  const Seat& seat(u32 local_id) const { return seats_[local_id]; }

  /// Waits for the running work-item's team, and gives the values that all brought, in the team's order.
  template <class T> std::vector<T> gather(Team team, const T& value) {
    std::vector<T> values;
    for (const void* brought : meet(team, &value)) values.push_back(*static_cast<const T*>(brought));
    // The others' values live on their stacks, so they wait until all have read them.
    meet(team, nullptr);
    return values;
  }

  std::vector<const void*> meet(Team team, const void* value);

private:
  struct Meeting {
    std::vector<const void*> arriving;
    std::vector<const void*> complete;
    u32 arrived = 0;
    u32 round = 0;
  };

  static void start_item();

  std::vector<Seat> seats_;
  Meeting whole_;
  std::map<u32, Meeting> sub_groups_;
  const std::function<void(u32)>* body_ = nullptr;
  std::vector<ucontext_t> contexts_;
  std::vector<bool> finished_;
  ucontext_t scheduler_{};
  u32 running_ = 0;
  bool progressed_ = false;
};

} // namespace differential
