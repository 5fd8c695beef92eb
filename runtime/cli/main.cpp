// The `spoke` command's arguments.
#include "runtime/cli/commands.hpp"

#include <CLI/CLI.hpp>

#include <iostream>

int main(int argc, char** argv) {
  CLI::App app("Looks at this machine's devices and at programs built with spoke++.", "spoke");
  app.set_version_flag("--version", "Spoke " SPOKE_VERSION);
  app.require_subcommand(0, 1);

  app.add_subcommand("devices", "List each device with its route and features, and why any is unusable")
      ->callback(spoke::cli::list_devices);

  spoke::cli::InspectOptions options;
  CLI::App* inspect = app.add_subcommand("inspect", "List the kernels in a file, or show their code");
  inspect->add_option("FILE", options.file, "An executable, shared library, object file or static archive")->required();
  inspect->add_option("--kernel", options.kernel, "Only kernels whose name contains this, or matches it with * and ?")
      ->type_name("PATTERN");
  CLI::Option* spirv = inspect->add_flag("--spirv", options.spirv, "Show the SPIR-V that the file holds");
  inspect->add_flag("--source", options.source, "Show OpenCL C; without --for, that for a device with no sub-groups")
      ->excludes(spirv);
  CLI::Option* vendor = inspect->add_option("--for", options.vendor, "Show the code that this kind of driver is given")
                            ->check(CLI::IsMember({"nvidia", "amd", "intel-laptop", "cl12"}))
                            ->excludes(spirv);
  inspect->add_flag("--portable", options.portable, "Do without the fast paths, as when their probes fail")
      ->needs(vendor);
  inspect->add_option("--output", options.output, "Write a file for each kernel, and list them in kernels.tsv")
      ->type_name("FOLDER")
      ->needs(vendor);
  inspect->callback([&] { spoke::cli::inspect(options); });

  spoke::cli::SelftestOptions test;
  CLI::App* selftest = app.add_subcommand("selftest", "Check and time each device, and print a report for a bug");
  selftest->add_option("--device", test.device, "Only devices with this index, this type, or this in their name")
      ->type_name("DEVICE")
      ->envname("SPOKE_DEVICE");
  selftest->add_flag("!--no-benchmark", test.benchmark, "Leave out the timings");
  selftest->add_option("--timeout", test.timeout_seconds, "How long one check may take; 120 by default")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 86400).description(""));
  selftest->callback([&] { spoke::cli::run_selftest(test); });

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    std::cout.flush();
    std::cerr << "spoke: " << error.what() << '\n';
    return 1;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return 2;
  }
  if (std::cout.flush()) return 0;
  std::cerr << "spoke: cannot write the output\n";
  return 1;
}
