// The tuner's arithmetic and its contest, with no device.
#include "runtime/core/tuning/contest.hpp"
#include "runtime/core/tuning/footprint.hpp"

#include <doctest/doctest.h>
#include <random>

using namespace spoke;
using core::Contest;
using spirv::Op;
using spirv::Term;

namespace {

std::uint64_t cut(std::uint64_t word, unsigned bits) { return word << (64 - bits) >> (64 - bits); }
std::int64_t extend(std::uint64_t word, unsigned bits) { return std::int64_t(word << (64 - bits)) >> (64 - bits); }

std::uint64_t compute(const Term& term, std::uint64_t left, std::uint64_t right) {
  switch (term.op) {
  case Op::OpSConvert: return extend(left, term.operand_bits);
  case Op::OpIAdd: return left + right;
  case Op::OpISub: return left - right;
  case Op::OpIMul: return left * right;
  case Op::OpBitwiseAnd: return left & right;
  case Op::OpBitwiseOr: return left | right;
  case Op::OpShiftLeftLogical: return left << right % 64;
  case Op::OpShiftRightLogical: return left >> right % 64;
  case Op::OpShiftRightArithmetic: return extend(left, term.bits) >> right % 64;
  default: return left;
  }
}

std::vector<Term> random_terms(std::mt19937_64& random) {
  const auto global_id = static_cast<std::uint64_t>(spv::BuiltIn::GlobalInvocationId);
  std::vector<Term> terms{{.kind = Term::Kind::builtin, .value = global_id},
                          {.kind = Term::Kind::builtin, .value = global_id, .left = 1}};
  const auto one_of = [&](const auto& values) { return values[random() % values.size()]; };
  while (terms.size() < 16) {
    const auto left = std::uint32_t(random() % terms.size());
    const unsigned bits = terms[left].bits;
    const Op op = one_of(std::array{Op::OpSConvert, Op::OpUConvert, Op::OpIAdd, Op::OpISub, Op::OpIMul,
                                    Op::OpBitwiseAnd, Op::OpBitwiseOr, Op::OpShiftLeftLogical, Op::OpShiftRightLogical,
                                    Op::OpShiftRightArithmetic});
    if (op == Op::OpSConvert || op == Op::OpUConvert) {
      terms.push_back({Term::Kind::operation, op, one_of(std::array{8U, 32U, 64U}), bits, 0, left, left});
      continue;
    }
    auto right = std::uint32_t(random() % terms.size());
    if (terms[right].bits != bits || random() % 4 != 0) {
      right = terms.size();
      const auto value = one_of(
          std::array<std::int64_t, 14>{0, 1, 2, 3, 4, 7, 32, -1, -4, 120, 255, 0x7FFFFFFC, 0xFFFFFFFF, INT64_MIN});
      terms.push_back({.bits = bits, .value = cut(value, bits)});
    }
    terms.push_back({Term::Kind::operation, op, bits, bits, 0, left, right});
  }
  return terms;
}

bool anything(const core::Choice&) { return true; }

/// Returns the number of trials. `cost_of` gets the contestant and the number of the trial.
template <class Cost> int run_to_the_end(Contest& contest, Cost cost_of) {
  const std::array<core::Choice, 2> field{{{{.no_alias = true}}, {{.merged = {4, 1, 1}}}}};
  contest.items = 1;
  int trials = 0;
  while (contest.round != Contest::Round::settled) {
    for (core::Contestant& contestant : contest.contestants) contestant.is_built = true;
    if (const auto next = contest.next_trial(anything))
      contest.record(*next, cost_of(*next, trials++));
    else
      contest.advance(std::span(field).first(contest.round == Contest::Round::baseline ? 2 : 0));
    // As between two runs of a program.
    contest = Contest::decode(contest.encode()).value_or(Contest());
  }
  return trials;
}

} // namespace

TEST_CASE("a linear address is the one that each work-item computes, wrapping and all") {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat
  const spirv::Grid grid{4, 3, 1, 3, 1, 1};
  int linear = 0, wrong = 0;
  for (int round = 0; round < 4000; ++round) {
    const std::vector<Term> terms = random_terms(random);
    std::vector<std::optional<spirv::Affine>> values;
    spirv::evaluate(terms, {}, grid, values);
    for (std::uint64_t item = 0; item < 36; ++item) {
      const std::uint64_t x = item % 12, y = item / 12;
      std::vector<std::uint64_t> actual{x, y};
      for (const Term& term : std::span(terms).subspan(2)) {
        const bool is_constant = term.kind == Term::Kind::constant;
        actual.push_back(
            cut(is_constant ? term.value : compute(term, actual[term.left], actual[term.right]), term.bits));
        const std::optional<spirv::Affine>& value = values[actual.size() - 1];
        if (!value) continue;
        linear += value->is_constant() ? 0 : 1;
        const std::uint64_t claimed =
            value->base + value->steps[0] * (x % 4) + value->steps[3] * (x / 4) + value->steps[1] * y;
        wrong += cut(claimed, term.bits) == actual.back() ? 0 : 1;
      }
    }
  }
  CHECK(wrong == 0);
  CHECK(linear > 100'000);
}

TEST_CASE("work-items are said to be apart only if their cells are") {
  std::mt19937_64 random(2); // NOLINT(bugprone-random-generator-seed): a failure must repeat
  int apart = 0;
  for (int round = 0; round < 4000; ++round) {
    const spirv::Grid grid{std::int64_t(1 + random() % 4), std::int64_t(1 + random() % 3), 1, 1, 1, 1};
    const spirv::Grid steps{std::int64_t(random() % 25) - 12, std::int64_t(random() % 81) - 40};
    const auto width = std::int64_t(1 + random() % 8);
    if (!spirv::keeps_items_apart(steps, grid, width)) continue;
    ++apart;
    std::set<std::int64_t> bytes;
    for (std::int64_t i = 0; i < grid[0] * grid[1] * width; ++i)
      bytes.insert(i / width % grid[0] * steps[0] + i / width / grid[0] * steps[1] + i % width);
    REQUIRE(std::ssize(bytes) == grid[0] * grid[1] * width);
  }
  CHECK(apart > 1000);
}

TEST_CASE("the fastest contestant wins, and the trials end") {
  Contest contest;
  CHECK(run_to_the_end(contest, [](std::size_t who, int) { return std::array{1.0, 0.9, 0.5}.at(who); }) < 20);
  CHECK(contest.leader(anything) == 2);
  CHECK(contest.leader([](const core::Choice& choice) { return choice.rewrites.no_alias; }) == 1);
  CHECK(!contest.next_trial(anything));
}

TEST_CASE("a variant wins neither by a hair, nor because later launches do less") {
  Contest close, shrinking;
  run_to_the_end(close, [](std::size_t who, int) { return who == 0 ? 1.0 : 0.99; });
  CHECK(close.leader(anything) == Contest::as_written);
  run_to_the_end(shrinking, [](std::size_t who, int trial) { return (who == 0 ? 1 : 1.05) * std::pow(0.9, trial); });
  CHECK(shrinking.leader(anything) == Contest::as_written);
}

TEST_CASE("a record that is cut short is refused") {
  const std::string bytes = Contest().encode();
  for (std::size_t size = 0; size < bytes.size(); ++size) CHECK(!Contest::decode(bytes.substr(0, size)));
}
