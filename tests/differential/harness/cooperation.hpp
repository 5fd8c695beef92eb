// The names by which generated kernels pick a group and an operation, on the host and on the device alike.
#pragma once

#include <type_traits>

namespace differential {

enum class Team { work_group, sub_group };
template <Team Which> using TeamTag = std::integral_constant<Team, Which>;

constexpr TeamTag<Team::work_group> work_group;
constexpr TeamTag<Team::sub_group> sub_group;

enum class Operation { add, subtract, multiply, bit_and, bit_or, bit_xor, min, max, exchange };
template <Operation Which> using OperationTag = std::integral_constant<Operation, Which>;

namespace op {
constexpr OperationTag<Operation::add> add;
constexpr OperationTag<Operation::subtract> subtract;
constexpr OperationTag<Operation::multiply> multiply;
constexpr OperationTag<Operation::bit_and> bit_and;
constexpr OperationTag<Operation::bit_or> bit_or;
constexpr OperationTag<Operation::bit_xor> bit_xor;
constexpr OperationTag<Operation::min> min;
constexpr OperationTag<Operation::max> max;
constexpr OperationTag<Operation::exchange> exchange;
} // namespace op

} // namespace differential
