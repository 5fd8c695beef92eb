// A row for each queue and thread. The drawing's unit is a microsecond, and page.js moves its view.
#include "runtime/cli/profile/drawings.hpp"

#include <sstream>

namespace spoke::cli {
namespace {

/// Past this many, short neighbours are drawn as one, which keeps the page small.
constexpr std::size_t most_boxes = 12'000;

void draw_lane(std::ostream& out, const Profile& profile, std::size_t row, double grain) {
  const std::vector<Span>& spans = profile.lanes[row].spans;
  for (std::size_t first = 0, next = 0; first < spans.size(); first = next) {
    const Span* longest = &spans[first];
    double end = 0, busy = 0;
    do {
      end = std::max(end, spans[next].start + spans[next].seconds);
      busy += spans[next].seconds;
      if (spans[next].seconds > longest->seconds) longest = &spans[next];
      ++next;
    } while (next < spans.size() && spans[next].start + spans[next].seconds < spans[first].start + grain);
    out << "<rect class='" << colour_of(longest->kind, longest->activity) << "' x='" << 1e6 * spans[first].start
        << "' y='" << 10 * row + 1 << "' width='" << std::max(1e6 * (end - spans[first].start), 0.01)
        << "' height='8'><title>" << escaped(profile.activities[longest->kind][longest->activity].name.substr(0, 200))
        << (next - first > 1 ? " and " + std::to_string(next - first - 1) + " more" : "") << ": "
        << describe_seconds(busy) << "</title></rect>\n";
  }
}

} // namespace

std::string timeline(const Profile& profile) {
  double end = 1e-6;
  std::size_t count = 0;
  std::ostringstream out;
  out.precision(2);
  out << std::fixed << "<div class='timeline'><div class='lanes'>";
  for (const Lane& lane : profile.lanes) {
    out << "<div>" << escaped(lane.name) << "</div>";
    count += lane.spans.size();
    for (const Span& span : lane.spans) end = std::max(end, span.start + span.seconds);
  }
  const std::size_t rows = profile.lanes.size();
  out << "</div><div><svg id='timeline' role='img' aria-label='Timeline' preserveAspectRatio='none' height='"
      << 30 * rows << "' viewBox='0 0 " << 1e6 * end << ' ' << 10 * rows << "'>\n";
  for (std::size_t row = 0; row < rows; ++row)
    draw_lane(out, profile, row, count > most_boxes ? end * static_cast<double>(rows) / most_boxes : 0);
  out << "</svg><div id='axis'><span>0</span><span style='right:0'>" << describe_seconds(end)
      << "</span></div></div></div>\n"
      << "<p class='note'>Kernels have the colours of the table. <i class='transfer'></i> transfer <i "
         "class='build'></i> building "
         "<i class='host'></i> waiting, or a host task. Point at a box for its name. Scroll to zoom, drag to move, and "
         "double-click to see all."
      << (count > most_boxes ? " Short commands are drawn together here; the trace has each one." : "") << "</p>\n";
  return out.str();
}

} // namespace spoke::cli
