// Text from kernels: sycl::stream and printf.
#include "tests/sycl/afar.hpp"
#include "tests/sycl/checks.hpp"

#include <unistd.h>

#include <cstdio>

namespace {

/// What a command group writes to the standard output.
template <class Submit> std::string printed_by(Submit submit) {
  std::FILE* const file = std::tmpfile();
  std::fflush(stdout);
  const int saved = dup(STDOUT_FILENO);
  dup2(fileno(file), STDOUT_FILENO);
  const auto restore = [&](std::FILE* opened) {
    dup2(saved, STDOUT_FILENO);
    close(saved);
    std::fclose(opened);
  };
  const std::unique_ptr<std::FILE, decltype(restore)> owner(file, restore);
  sycl::queue().submit(submit).wait();
  std::string text(lseek(fileno(file), 0, SEEK_END), '\0');
  text.resize(std::max<ssize_t>(pread(fileno(file), text.data(), text.size(), 0), 0));
  return text;
}

std::vector<std::string> sorted_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  std::sort(lines.begin(), lines.end());
  return lines;
}

struct Point {
  int x, y;
};
const sycl::stream& operator<<(const sycl::stream& out, Point point) { return out << point.x << '/' << point.y; }

} // namespace

TEST_CASE("a stream writes values as the host does, and takes a program's own operators") {
  CHECK(printed_by([](sycl::handler& group) {
          const sycl::stream out(1024, 256, group);
          group.single_task([=] {
            out << "100% " << -7 << ' ' << ~0ULL << ' ' << 1.5F << ' ' << sycl::half(0.25F) << ' ' << true
                << sycl::endl;
            out << sycl::hex << sycl::showbase << 255 << sycl::dec << sycl::setw(4) << 9 << ' ' << sycl::fixed
                << sycl::setprecision(2) << 3.14159F << '\n';
            out << sycl::int3(1, 2, 3) << ' ' << sycl::id(4, 5) << ' ' << Point{6, 7};
          });
        }) == "100% -7 18446744073709551615 1.5 0.25 true\n0xff   9 3.14\n1, 2, 3 {4, 5} 6/7");
}

TEST_CASE("the lines of work-items are not mixed, whichever file writes them") {
  const std::string text = printed_by([](sycl::handler& group) {
    const sycl::stream out(4096, 64, group);
    group.parallel_for(sycl::range(70), [=](sycl::id<1> i) {
      out << "item " << 100 + i[0];
      report_from_afar(out, static_cast<int>(i[0]));
    });
  });
  std::vector<std::string> expected(70);
  for (int i = 0; i < 70; ++i) expected[i] = "item " + std::to_string(100 + i) + " doubles to " + std::to_string(2 * i);
  CHECK(sorted_lines(text) == expected);
}

TEST_CASE("printf formats on the host, and its arguments stay text") {
  const std::string text = printed_by([](sycl::handler& group) {
    group.parallel_for(sycl::range(2), [](sycl::id<1> i) {
      const char word[] = {static_cast<char>('a' + i[0]), '%', 'n', '\0'};
      std::printf("%zu|%5.2f|%-4s|%c|%lld|%%\n", i[0], 0.5F + static_cast<float>(i[0]), word, 'z', -(1LL << 40));
      if (i[0] == 1) sycl::ext::oneapi::experimental::printf("last %x\n", 171U);
    });
  });
  CHECK(sorted_lines(text) ==
        std::vector<std::string>{"0| 0.50|a%n |z|-1099511627776|%", "1| 1.50|b%n |z|-1099511627776|%", "last ab"});
}

TEST_CASE("a stream at group scope writes once for each group") {
  CHECK(sorted_lines(printed_by([](sycl::handler& handler) {
          const sycl::stream out(256, 64, handler);
          handler.parallel_for_work_group(sycl::range(2), sycl::range(4), [=](sycl::group<1> group) {
            out << "group " << group.get_group_id(0) << sycl::endl;
          });
        })) == std::vector<std::string>{"group 0", "group 1"});
}

TEST_CASE("a stream at group scope writes once") {
  CHECK(sorted_lines(printed_by([](sycl::handler& handler) {
          const sycl::stream out(1024, 256, handler);
          handler.parallel_for_work_group(sycl::range(1), sycl::range(2), [=](sycl::group<1> group) {
            out << group << sycl::endl;
            group.parallel_for_work_item([&](sycl::h_item<1> item) { out << item.get_local_id() << sycl::endl; });
          });
        })) == std::vector<std::string>{"group(id: {0}, global_range: {2}, local_range: {2}, group_range: {1})", "{0}",
                                        "{1}"});
}
