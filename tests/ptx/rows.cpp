#include "tests/ptx/rows.hpp"

#include "tests/ptx/rig.hpp"

#include <cmath>
#include <span>
#include <sstream>

// NOLINTBEGIN(performance-inefficient-string-concatenation): PTX is put together from pieces.
namespace {

constexpr std::size_t edges = Type::edge_count, cases = 2 * edges * edges, rows_in_kernel = 48;

/// Every pair of edges comes first.
std::array<Int, 4> operands_for(const Row& row, std::size_t index) {
  std::array<Int, 4> values{};
  for (std::size_t i = 0; i < row.operands.size(); ++i) {
    const std::uint64_t random = scramble(4 * index + i);
    const bool is_edge = index < edges * edges && (row.operands.size() > 1 || index < edges);
    values[i] = row.operands[i].sample(!is_edge ? (random >> 61 == 0 ? random >> 8 & 31 : random)
                                                : (i == 0   ? index
                                                   : i == 1 ? index / edges
                                                            : random >> 32) %
                                                      edges);
  }
  // A sum that all but cancels.
  if (const Type& type = row.result; row.operands.size() == 3 && type.is_real() && type.lanes == 1 &&
                                     row.operands[2].name == type.name && index % 8 == 7)
    values[2] = type.encode(-type.decode(values[0]) * type.decode(values[1]));
  return values;
}

/// Each case has four words of input and one of output, and a row's cases are together.
std::string text_of(const Row& row, std::size_t position) {
  const auto declared = [](const Type& type, char name) {
    return (type.bits == 1 ? ".reg .pred " : ".reg .b" + std::to_string(std::max(type.width(), 16U)) + ' ') + name +
           "; ";
  };
  std::string text = "{ " + declared(row.result, 'd'), list = " d";
  for (std::size_t i = 0; i < row.operands.size(); ++i) {
    const Type& type = row.operands[i];
    const std::string name(1, "abce"[i]),
        address = ", [%d0 + " + std::to_string(8 * cases * (4 * position + i)) + "]; ";
    text += declared(type, name[0]);
    text += type.bits == 1 ? "ld.global.b32 %r0" + address + "setp.ne.b32 " + name + ", %r0, 0; "
                           : "ld.global.b" + std::to_string(std::max(type.width(), 16U)) + ' ' + name + address;
    list += ", " + name;
  }
  text += row.code.ends_with(';') ? row.code : row.code + list + ';';
  const std::string address = " [%own + " + std::to_string(8 * cases * position) + "], ";
  return text +
         (row.result.bits == 1 ? " selp.b32 %r0, 1, 0, d; st.global.b32" + address + "%r0"
                               : " st.global.b" + std::to_string(row.result.width()) + address + 'd') +
         "; }\n";
}

bool agrees(const Row& row, Int found, Int wanted) {
  if (!row.result.is_real()) return row.result.wrapped(found) == row.result.wrapped(wanted);
  for (unsigned i = 0; i < row.result.lanes; ++i) {
    const Int x = row.result.lane_of(found, i), y = row.result.lane_of(wanted, i);
    const Real real_x = row.result.decode(x), real_y = row.result.decode(y);
    if (std::isnan(real_x) != std::isnan(real_y)) return false;
    if (!std::isnan(real_x) && (x > y ? x - y : y - x) > row.ulps && !(std::fabs(real_x - real_y) < row.absolute_error))
      return false;
  }
  return true;
}

void check_row(const Row& row, const std::uint64_t* results) {
  std::size_t compared = 0;
  for (std::size_t index = 0; index < cases; ++index) {
    const std::array<Int, 4> operands = operands_for(row, index);
    const std::optional<Int> wanted = row.expected(operands);
    compared += wanted.has_value();
    if (!wanted || agrees(row, results[index], *wanted)) continue;
    std::ostringstream message;
    message << row.code << " of" << std::hex;
    for (std::size_t i = 0; i < row.operands.size(); ++i) message << ' ' << static_cast<std::uint64_t>(operands[i]);
    message << " gave " << results[index] << ", not " << static_cast<std::uint64_t>(row.result.wrapped(*wanted));
    FAIL_CHECK(message.str());
    return;
  }
  CHECK_MESSAGE(compared >= edges, row.code);
}

void check_together(std::span<const Row> rows) {
  auto in = shared<std::uint64_t>(4 * cases * rows.size()), out = shared<std::uint64_t>(cases * rows.size());
  std::string body = "mad.wide.u32 %d0, %id, 8, %in;\n";
  for (std::size_t position = 0; position < rows.size(); ++position) {
    body += text_of(rows[position], position);
    for (std::size_t index = 0; index < cases; ++index) {
      const std::array<Int, 4> operands = operands_for(rows[position], index);
      for (std::size_t i = 0; i < 4; ++i) in[(4 * position + i) * cases + index] = operands[i];
    }
  }
  spoke::module::from_ptx(test_queue(), kernel_text(body, "", 2))
      .get_kernel("k")
      .launch(test_queue(), sycl::nd_range<1>(cases, 64), in.data(), out.data());
  test_queue().wait_and_throw();
  for (std::size_t position = 0; position < rows.size(); ++position) check_row(rows[position], &out[position * cases]);
}

bool uses_double(const Row& row) { return row.code.find("f64") != std::string::npos; }

} // namespace

void Rows::check() const {
  std::vector<Row> rows = rows_;
  if (!test_queue().get_device().has(sycl::aspect::fp64) && std::erase_if(rows, uses_double) != 0)
    std::puts("skipped the forms for f64: the device has no double");
  for (std::size_t first = 0; first < rows.size(); first += rows_in_kernel)
    check_together(std::span(rows).subspan(first, std::min(rows_in_kernel, rows.size() - first)));
}
// NOLINTEND(performance-inefficient-string-concatenation)
