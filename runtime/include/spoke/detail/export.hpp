// Marks what libspoke.so exports; all else in it is hidden.
#pragma once

#define SPOKE_API __attribute__((visibility("default")))
