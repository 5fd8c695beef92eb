// The `spoke` command's arguments.
#include "runtime/cli/commands.hpp"

#include <CLI/CLI.hpp>

#include <iostream>

int main(int argc, char** argv) {
  CLI::App app("Looks at devices and at programs built with spoke++, and runs CUDA programs.", "spoke");
  app.set_version_flag("--version", "Spoke " SPOKE_VERSION);
  app.require_subcommand(0, 1);

  app.add_subcommand("devices", "List each device with its route and features, and why any is unusable")
      ->callback(spoke::cli::list_devices);

  spoke::cli::InspectOptions options;
  CLI::App* inspect = app.add_subcommand("inspect", "List the kernels in a file, or show their code");
  inspect->add_option("FILE", options.file, "An executable, shared library, object file or static archive")->required();
  inspect->add_option("--with", options.libraries, "A library that defines SYCL_EXTERNAL functions for the kernels")
      ->allow_extra_args(false);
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

  spoke::cli::RunOptions start;
  // All from the program's name on is the program's, whatever it looks like.
  int own_count = argc;
  if (argc > 1 && std::string_view(argv[1]) == "run") {
    own_count = std::find_if(argv + 2, argv + argc,
                             [](std::string_view word) { return !word.starts_with('-') || word == "--"; }) -
                argv;
    start.command.assign(argv + own_count + (own_count < argc && std::string_view(argv[own_count]) == "--" ? 1 : 0),
                         argv + argc);
  }
  CLI::App* run = app.add_subcommand("run", "Run a CUDA program on Spoke: spoke run [--trace] PROGRAM [ARGUMENT...]");
  run->add_flag("--trace", start.trace, "Log each CUDA call, with its arguments and result, to standard error");
  run->callback([&] {
    if (start.command.empty()) throw CLI::RequiredError("PROGRAM");
    spoke::cli::run(start);
  });

  spoke::cli::PtxOptions translation;
  CLI::App* ptx = app.add_subcommand("ptx", "Translate PTX to SPIR-V");
  ptx->add_option("FILE", translation.files, "PTX, or a file that holds some; several are linked")->required();
  ptx->add_option("-o,--output", translation.output, "Where to write it; the first file's name with .spv by default")
      ->type_name("FILE");
  ptx->add_option("--kernel", translation.kernel, "Only kernels whose name contains this, or matches it with * and ?")
      ->type_name("PATTERN");
  ptx->callback([&] { spoke::cli::translate_ptx(translation); });

  spoke::cli::PrecompileOptions ahead;
  CLI::App* precompile =
      app.add_subcommand("precompile", "Put CUDA kernels in the cache, so that running them needs no LLVM");
  precompile->add_option("PATH", ahead.paths, "PTX, a program or a library, or a folder to search")->required();
  precompile->add_option("-j,--jobs", ahead.jobs, "How many kernels at once; one for each core by default")
      ->check(CLI::Range(1, 1024).description(""));
  precompile->add_flag("!--no-build", ahead.builds, "Only translate, and leave the driver's build to the first launch");
  precompile->callback([&] { spoke::cli::precompile(ahead); });

  try {
    app.parse(own_count, argv);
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
