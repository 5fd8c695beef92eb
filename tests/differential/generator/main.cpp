// The generator's command line: writes the kernels of a range of seeds into one source file.
#include "tests/differential/generator/kernel.hpp"

#include <CLI/CLI.hpp>

#include <fstream>
#include <iostream>

int main(int argc, char** argv) {
  unsigned first = 0;
  unsigned count = 0;
  std::string path;
  std::set<unsigned> omitted;
  CLI::App app{"Writes random SYCL kernels for the differential test"};
  app.add_option("first", first, "The first seed")->required();
  app.add_option("count", count, "The number of kernels")->required()->check(CLI::Range(1, 1000));
  app.add_option("file", path, "The source file to write")->required();
  app.add_option("--omit", omitted, "Statements to leave out, by the numbers in their comments");
  CLI11_PARSE(app, argc, argv);

  std::ofstream file(path);
  file << "// Generated kernels. Build with -ffp-contract=off.\n"
          "#include \"tests/differential/harness/registration.hpp\"\n\n"
          "// NOLINT"
          "BEGIN\n#pragma clang diagnostic ignored \"-Weverything\"\nusing namespace differential;\n\n";
  for (unsigned index = 0; index < count; ++index) file << differential::write_kernel(first + index, omitted);
  file << "// NOLINT"
          "END\n";
  if (file.flush()) return 0;
  std::cerr << "cannot write " << path << '\n';
  return 1;
}
