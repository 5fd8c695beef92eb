// Ends the program, with the line, unless something holds.
#pragma once

#include <cstdio>
#include <cstdlib>

#define EXPECT(fact) ((fact) ? void() : (std::printf("%s:%d: not so: %s\n", __FILE__, __LINE__, #fact), std::exit(1)))
#define OK(call) EXPECT((call) == cudaSuccess)
