// Rounds of trials, in which the clearly slower drop out early.
#include "runtime/core/tuning/contest.hpp"

#include "spirv/record_codec.hpp"

#include <algorithm>

namespace spoke::spirv {

void fields(auto& code, KnownArgument& argument) { code(argument.index, argument.value); }

} // namespace spoke::spirv

namespace spoke::core {

static spirv::ByteRange range_of(Contest::Round) {
  return {static_cast<std::uint8_t>(Contest::Round::settled), "round"};
}

void fields(auto& code, Contestant& contestant) {
  auto& [rewrites, group] = contestant.choice;
  code(rewrites.no_alias, rewrites.aligned, rewrites.unchecked, rewrites.wide_indices, rewrites.scalar,
       rewrites.constants);
  for (std::size_t d = 0; d < 3; ++d) code(rewrites.merged[d], group[d]);
  code(contestant.cost, contestant.recent_cost, contestant.trials, contestant.misses, contestant.builds_begun,
       contestant.is_built, contestant.is_out, contestant.is_barred);
}

void fields(auto& code, Contest& contest) {
  code(contest.round, contest.contestants, contest.items_seen, contest.items, contest.steady);
}

namespace {

/// Timings on a busy machine are only good to a few hundredths.
constexpr double least_gain = 1.03;
/// How far behind the leader a contestant may be after one trial, and after two.
constexpr double first_cut = 1.6, second_cut = 1.1;
/// A lead this large is no accident of the launches that were timed.
constexpr double sure_gain = 3;
constexpr double long_launch_seconds = 1e-3;
constexpr std::uint32_t most_misses = 6;

bool anything(const Choice&) { return true; }

} // namespace

std::size_t Contest::leader(const Filter& fits) const {
  std::size_t best = as_written;
  double to_beat = contestants[as_written].cost / least_gain;
  for (std::size_t i = as_written + 1; i < contestants.size(); ++i) {
    const Contestant& contestant = contestants[i];
    if (contestant.is_barred || contestant.cost == 0 || contestant.cost >= to_beat || !fits(contestant.choice))
      continue;
    best = i;
    to_beat = contestant.cost;
  }
  return best;
}

std::uint32_t Contest::trials_owed(std::size_t index) const {
  const Contestant& contestant = contestants[index];
  if (contestant.is_out || contestant.is_barred || round == Round::settled) return 0;
  const bool is_long = seconds_per_launch(index) > long_launch_seconds;
  std::uint32_t wanted = is_long ? 2 : 3;
  if (round == Round::baseline) wanted = is_long ? 1 : 3;
  // The kernels as written go first and last, so launches that grow or shrink favour them.
  if (round == Round::confirmation) wanted = index == as_written ? 3 : 2;
  const auto is_rival = [&](const Contestant& other) {
    return &other != &contestant && !other.is_out && !other.is_barred;
  };
  if (round != Round::baseline && std::ranges::none_of(contestants, is_rival)) return 0;
  return wanted - std::min(wanted, contestant.trials);
}

std::optional<std::size_t> Contest::next_trial(const Filter& fits) {
  std::optional<std::size_t> next;
  const auto turns = [&](std::size_t i) { return contestants[i].trials + contestants[i].running; };
  for (std::size_t i = 0; i < contestants.size(); ++i) {
    Contestant& contestant = contestants[i];
    if (trials_owed(i) <= contestant.running || !contestant.is_built) continue;
    if (i != as_written && !fits(contestant.choice))
      contestant.is_out = ++contestant.misses >= most_misses;
    else if (!next || turns(i) < turns(*next))
      next = i;
  }
  return next;
}

void Contest::record(std::size_t index, double cost) {
  Contestant& timed = contestants[index];
  ++timed.trials;
  for (double* least : {&timed.cost, &timed.recent_cost}) *least = *least == 0 ? cost : std::min(*least, cost);
  const Contestant& first = contestants[leader(anything)];
  if (round == Round::confirmation) {
    Contestant& baseline = contestants[as_written];
    baseline.is_out |= first.trials != 0 && baseline.recent_cost > first.recent_cost * first_cut;
    return;
  }
  const double best = first.cost;
  for (Contestant& contestant : contestants)
    contestant.is_out |=
        contestant.trials != 0 && contestant.cost > best * (contestant.trials == 1 ? first_cut : second_cut);
}

bool Contest::is_round_over() const {
  for (std::size_t i = 0; i < contestants.size(); ++i)
    if (contestants[i].running != 0 || trials_owed(i) != 0) return false;
  return round != Round::settled;
}

void Contest::advance(std::span<const Choice> newcomers) {
  const std::size_t best = leader(anything);
  Contestant& baseline = contestants[as_written];
  if (round == Round::confirmation && contestants[best].recent_cost > baseline.recent_cost)
    for (Contestant& contestant : std::span(contestants).subspan(1)) contestant.is_barred = true;
  round = static_cast<Round>(static_cast<int>(round) + 1);
  if (round == Round::confirmation && (best == as_written || contestants[best].cost * sure_gain < baseline.cost))
    round = Round::settled;

  for (std::size_t i = 0; i < contestants.size(); ++i) {
    Contestant& contestant = contestants[i];
    contestant.is_out = i != best && !(i == as_written && round == Round::confirmation);
    contestant.trials = contestant.misses = 0;
    contestant.recent_cost = 0;
  }
  const std::size_t veterans = contestants.size();
  for (const Choice& choice : newcomers)
    if (std::ranges::count(std::span(contestants).subspan(1), choice, &Contestant::choice) == 0)
      contestants.push_back({choice});
  if (round < Round::confirmation && contestants.size() == veterans) advance({});
}

std::string Contest::encode() {
  spirv::Encoder encoder;
  encoder(*this);
  return {encoder.bytes.begin(), encoder.bytes.end()};
}

std::optional<Contest> Contest::decode(const std::string& bytes) {
  Contest contest;
  contest.contestants.clear();
  try {
    spirv::Decoder({reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()}, 0, "tuning record")(contest);
  } catch (const spirv::Error&) {
    return std::nullopt;
  }
  return contest.contestants.empty() ? std::nullopt : std::optional(std::move(contest));
}

} // namespace spoke::core
