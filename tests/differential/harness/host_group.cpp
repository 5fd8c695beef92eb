// Runs one work-group on the host, each work-item as a coroutine that pauses at barriers.
#include "tests/differential/harness/host_group.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <string>

namespace differential {
namespace {

constexpr std::size_t stack_size = std::size_t{256} * 1024;

/// makecontext cannot portably pass a pointer.
HostGroup* active_group = nullptr;

} // namespace

HostGroup::HostGroup(std::vector<Seat> seats) : seats_(std::move(seats)) {
  whole_.arriving.resize(size());
  for (const Seat& seat : seats_) sub_groups_[seat.sub_group].arriving.push_back(nullptr);
  std::set<std::pair<u32, u32>> taken;
  for (const auto [id, lane, lanes] : seats_)
    if (lanes != sub_groups_[id].arriving.size() || lane >= lanes || !taken.emplace(id, lane).second)
      throw std::runtime_error("the device reports lane " + std::to_string(lane) + " of " + std::to_string(lanes) +
                               " in sub-group " + std::to_string(id) + ", which does not fit its other lanes");
}

void HostGroup::start_item() {
  HostGroup& group = *active_group;
  (*group.body_)(group.running_);
  group.finished_[group.running_] = true;
  group.progressed_ = true;
}

void HostGroup::run(const std::function<void(u32)>& body) {
  static std::vector<char> stacks;
  stacks.resize(std::max(stacks.size(), size() * stack_size));
  active_group = this;
  body_ = &body;
  contexts_.resize(size());
  finished_.assign(size(), false);
  for (u32 item = 0; item < size(); ++item) {
    getcontext(&contexts_[item]);
    contexts_[item].uc_stack.ss_sp = &stacks[item * stack_size];
    contexts_[item].uc_stack.ss_size = stack_size;
    contexts_[item].uc_link = &scheduler_;
    makecontext(&contexts_[item], start_item, 0);
  }
  while (std::ranges::count(finished_, false) != 0) {
    progressed_ = false;
    for (running_ = 0; running_ < size(); ++running_)
      if (!finished_[running_]) swapcontext(&scheduler_, &contexts_[running_]);
    if (!progressed_) throw std::logic_error("the generator wrote a barrier that not all work-items reach");
  }
}

std::vector<const void*> HostGroup::meet(Team team, const void* value) {
  const Seat& mine = seats_[running_];
  Meeting& meeting = team == Team::work_group ? whole_ : sub_groups_[mine.sub_group];
  meeting.arriving[team == Team::work_group ? running_ : mine.lane] = value;
  progressed_ = true;
  const u32 round = meeting.round;
  if (++meeting.arrived == meeting.arriving.size()) {
    meeting.complete = meeting.arriving;
    meeting.arrived = 0;
    ++meeting.round;
  }
  while (meeting.round == round) swapcontext(&contexts_[running_], &scheduler_);
  return meeting.complete;
}

} // namespace differential
