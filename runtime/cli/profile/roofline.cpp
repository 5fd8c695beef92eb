// Each kernel's speed against its arithmetic intensity, under the device's roofs. Both axes are logarithmic.
#include "runtime/cli/profile/drawings.hpp"

#include <cmath>
#include <sstream>

namespace spoke::cli {
namespace {

constexpr double left = 70, right = 860, top = 20, bottom = 400;
constexpr std::size_t most_points = 30;

struct Axis {
  double from, to;
  /// Powers of ten.
  double lowest = HUGE_VAL, highest = -HUGE_VAL;

  void cover(double value) {
    lowest = std::min(lowest, std::floor(std::log10(value) - 0.1));
    highest = std::max(highest, std::ceil(std::log10(value) + 0.1));
  }
  double operator()(double value) const {
    return from + (to - from) * (std::log10(value) - lowest) / (highest - lowest);
  }
};

struct Point {
  std::size_t row;
  double intensity, speed;
};

void draw_axes(std::ostream& out, const Axis& x, const Axis& y) {
  for (auto power = static_cast<int>(x.lowest); power <= x.highest; ++power) {
    const double value = std::pow(10, power);
    out << "<path class='grid' d='M" << x(value) << ' ' << top << 'V' << bottom << "'/><text x='" << x(value) << "' y='"
        << bottom + 18 << "'>" << value << "</text>";
  }
  for (auto power = static_cast<int>(y.lowest); power <= y.highest; ++power) {
    const double value = std::pow(10, power);
    out << "<path class='grid' d='M" << left << ' ' << y(value) << 'H' << right << "'/><text class='end' x='"
        << left - 8 << "' y='" << y(value) + 4 << "'>" << value << "</text>";
  }
  out << "<text x='" << (left + right) / 2 << "' y='" << bottom + 42
      << "'>FLOP for each byte (estimate)</text><text transform='translate(14 " << (top + bottom) / 2
      << ") rotate(-90)'>GFLOP/s (estimate)</text>\n";
}

void draw_roofs(std::ostream& out, const Axis& x, const Axis& y, const Peaks& peaks) {
  const double slope = 1e-9 * peaks.bytes, start = std::max(std::pow(10, x.lowest), std::pow(10, y.lowest) / slope);
  for (const auto& [flops, type] : {std::pair{peaks.flops, "float"}, {peaks.double_flops, "double"}}) {
    if (flops == 0) continue;
    const double roof = 1e-9 * flops;
    out << "<path class='roof " << type << "' d='M" << x(start) << ' ' << y(start * slope) << 'L' << x(roof / slope)
        << ' ' << y(roof) << 'H' << right << "'/><text class='end' x='" << right - 6 << "' y='"
        << y(roof) + (*type == 'f' ? -7 : 16) << "'>" << type << ": " << rounded(roof) << " GFLOP/s</text>";
  }
  const double middle = peaks.flops / peaks.bytes / 4;
  out << "<text class='end' x='" << x(middle) - 10 << "' y='" << y(middle * slope) - 10
      << "'>memory: " << rounded(slope) << " GB/s</text>\n";
}

} // namespace

std::string roofline(const Profile& profile, std::size_t device) {
  const Peaks& peaks = profile.devices[device].second.peaks;
  const std::vector<Activity>& kernels = profile.activities[Span::kernel];
  std::vector<Point> points;
  for (std::size_t row = 0; row < kernels.size() && points.size() < most_points; ++row)
    if (const Activity& kernel = kernels[row]; kernel.device == device && kernel.work && kernel.work->flops > 0 &&
                                               kernel.work->bytes > 0 && kernel.seconds > 0)
      points.push_back({row, kernel.work->flops / kernel.work->bytes, 1e-9 * kernel.work->flops / kernel.seconds});
  const bool has_roofs = peaks.bytes > 0 && peaks.flops > 0;
  if (points.empty() && !has_roofs) return "<p class='note'>There is nothing to plot.</p>\n";

  Axis x{left, right}, y{bottom, top};
  for (const double share : {0.05, 1.0, 4.0}) {
    if (!has_roofs) break;
    x.cover(share * peaks.flops / peaks.bytes);
    y.cover(std::min(share, 1.0) * 1e-9 * peaks.flops);
  }
  for (const Point& point : points) {
    x.cover(point.intensity);
    y.cover(point.speed);
  }
  std::ostringstream out;
  out << "<svg class='roofline' role='img' aria-label='Roofline' viewBox='0 0 890 452'>\n";
  draw_axes(out, x, y);
  if (has_roofs) draw_roofs(out, x, y, peaks);
  // The longest are drawn last, on top.
  for (; !points.empty(); points.pop_back()) {
    const auto [row, intensity, speed] = points.back();
    const spirv::Work& work = *kernels[row].work;
    out << "<g transform='translate(" << x(intensity) << ' ' << y(speed) << ")'><title>" << escaped(kernels[row].name)
        << ": " << rounded(speed) << " GFLOP/s" << (2 * work.double_flops > work.flops ? " in double, " : ", ")
        << rounded(intensity) << " FLOP for each byte</title><circle r='10' class='" << colour_of(Span::kernel, row)
        << (work.is_lower_bound ? " low" : "") << "'/><text class='" << (work.is_lower_bound ? "" : "mark")
        << "' y='4'>" << row + 1 << "</text></g>\n";
  }
  return out.str() + "</svg>\n";
}

} // namespace spoke::cli
